//! `pavane check`

use std::io::Write;
use std::path::PathBuf;

use pavane::{format, input};

use crate::exit::Exit;
use crate::source::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane check problem.dlx solution.txt
  pavane solve problem.dlx | pavane check problem.dlx")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Option numbers or names, or what `solve` printed; `-` is standard input
    #[arg(default_value = "-")]
    solution: PathBuf,
    /// Allow overlaps, as `pavane cover` does
    #[arg(long)]
    cover: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let both_piped = self.source.file.as_os_str() == "-" && self.solution.as_os_str() == "-";
        anyhow::ensure!(!both_piped, "name the problem or the solution: only one can be standard input");
        let problem = self.source.read()?;
        let text = input::read_text(&self.solution)?;
        let options =
            format::parse_solution(&problem, &text).map_err(|error| error.in_file(&self.solution))?;
        let verdict = if self.cover { problem.check_cover(&options) } else { problem.check(&options) };
        let fault = verdict.err().map(|violation| violation.to_string());
        let mut out = std::io::stdout();
        match &fault {
            _ if self.json => {
                writeln!(out, "{}", serde_json::json!({"valid": fault.is_none(), "reason": fault}))
            }
            Some(fault) => writeln!(out, "invalid: {fault}"),
            None if problem.has_costs() => writeln!(out, "valid, cost {}", problem.total_cost(&options)),
            None => writeln!(out, "valid"),
        }?;
        Ok(if fault.is_none() { Exit::Done } else { Exit::NoSolution })
    }
}
