//! `pavane estimate`

use std::io::Write;

use pavane::{Estimate, Guess};

use super::Forced;
use crate::exit::Exit;
use crate::output::note;
use crate::session::SearchArgs;
use crate::source::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane estimate problem.dlx
  pavane estimate problem.dlx --json --seed 2

The error is one standard error. The time is that of `count --enumerate` on one thread; `count` is
often far faster.")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    forced: Forced,
    #[command(flatten)]
    search: SearchArgs,
}

fn rounded(value: f64) -> String {
    match value {
        0.0 | 100.0..1e9 => format!("{value:.0}"),
        0.1..100.0 => format!("{value:.2}"),
        ..0.1 => format!("{value:.4}"),
        _ => format!("{value:.2e}"),
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let problem = self.source.read()?;
        let session = self.search.start();
        let Estimate { solutions, nodes, seconds, is_exact } =
            self.forced.search(&problem, &session.settings)?.estimate()?;
        session.finish();
        let (rows, mut out) =
            ([("solutions", solutions), ("nodes", nodes), ("seconds", seconds)], std::io::stdout());
        if self.json {
            let mut object = serde_json::json!({"exact": is_exact});
            for (name, Guess { mean, error }) in rows {
                (object[name], object[format!("{name}_error")]) = (mean.into(), error.into());
            }
            writeln!(out, "{object}")?;
            return Ok(Exit::Done);
        }
        for (name, Guess { mean, error }) in rows {
            match mean {
                f64::INFINITY => writeln!(out, "{name}: over 1e308"),
                _ if is_exact && name != "seconds" => writeln!(out, "{name}: {mean} (exact)"),
                _ => writeln!(out, "{name}: {} ± {}", rounded(mean), rounded(error)),
            }?;
        }
        if !is_exact && solutions.mean == 0.0 {
            note("no random path reached a solution: they are rare, or there is none");
        }
        Ok(Exit::Done)
    }
}
