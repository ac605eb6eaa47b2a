//! The problem file that a command reads.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pavane::Problem;
use pavane::format::{self, Format};

use crate::output::{Files, note};

#[derive(clap::Args)]
pub struct Source {
    /// The problem, perhaps gzipped; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// The file's format [default: by its extension, then its content]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
}

impl Source {
    pub fn files(&self) -> Files {
        Files::reading([&self.file])
    }

    /// Reads the problem, and shows the reader's warnings.
    pub fn read(&self) -> anyhow::Result<Problem> {
        if self.file.as_os_str() == "-" && std::io::stdin().is_terminal() {
            note("reading the problem from standard input");
        }
        let parsed = format::read(&self.file, self.format)?;
        parsed.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(parsed.problem)
    }
}

/// Parses one of the library's named choices, and lists them in help and completions.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = pavane::UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Says that there is no solution, and names an item that is to blame if one plainly is.
pub fn no_solution(problem: &Problem) -> String {
    let Some(item) = problem.starved_item() else { return "no solution".into() };
    let name = problem.item_name(item);
    match problem.kind(item).bounds().0 {
        1 => format!("no solution: item `{name}` is in no option"),
        min => format!("no solution: item `{name}` is in fewer than the {min} options that it needs"),
    }
}
