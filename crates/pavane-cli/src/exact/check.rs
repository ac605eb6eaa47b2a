//! `pavane check`

use std::io::Write;
use std::path::PathBuf;

use pavane::{format, input, report};

use crate::exit::Exit;
use crate::flags::{Forced, Json};
use crate::source::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane check problem.dlx solution.txt
  pavane solve problem.dlx | pavane check problem.dlx")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Option numbers or names, or what `solve` or `solve --explain` printed; `-` is standard input
    #[arg(default_value = "-")]
    solution: PathBuf,
    /// Allow overlaps, as `pavane cover` does
    #[arg(long)]
    cover: bool,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    forced: Forced,
}

#[derive(serde::Serialize)]
struct Verdict<'a> {
    valid: bool,
    reason: &'a Option<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let both_piped = self.source.file.as_os_str() == "-" && self.solution.as_os_str() == "-";
        anyhow::ensure!(!both_piped, "name the problem or the solution: only one can be standard input");
        let problem = self.source.read()?;
        let text = input::read_text(&self.solution)?;
        let in_file = |error: input::ReadError| error.in_file(&self.solution);
        let (fault, detail) = if let Some(refutation) =
            format::parse_refutation(&problem, &text).map_err(in_file)?
        {
            anyhow::ensure!(!self.cover, "an explanation speaks of exact covers; leave out --cover");
            let search = self.forced.search(&problem, &Default::default())?;
            (search.verify(&refutation)?.err().map(|flaw| flaw.to_string()), ", there is no solution".into())
        } else {
            anyhow::ensure!(
                self.forced.is_empty(),
                "--include and --exclude go with an explanation, not a solution"
            );
            let options = format::parse_solution(&problem, &text).map_err(in_file)?;
            let verdict = if self.cover { problem.check_cover(&options) } else { problem.check(&options) };
            let cost = (problem.has_costs() && verdict.is_ok())
                .then(|| format!(", cost {}", problem.total_cost(&options)));
            (verdict.err().map(|violation| violation.to_string()), cost.unwrap_or_default())
        };
        let mut out = std::io::stdout();
        match &fault {
            _ if self.json.is_on => {
                report::write_line(&mut out, &Verdict { valid: fault.is_none(), reason: &fault })
            }
            Some(fault) => writeln!(out, "invalid: {fault}"),
            None => writeln!(out, "valid{detail}"),
        }?;
        Ok(if fault.is_none() { Exit::Done } else { Exit::NoSolution })
    }
}
