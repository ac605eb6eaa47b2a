//! `pavane estimate`

use std::io::Write;

use pavane::{Estimate, Guess, report};

use crate::exit::Exit;
use crate::flags::{Forced, Json};
use crate::output::note;
use crate::session::SearchArgs;
use crate::source::Source;
use crate::verdict::{no_solution, note_none};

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
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    forced: Forced,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(serde::Serialize)]
struct Figures {
    exact: bool,
    solutions: f64,
    solutions_error: f64,
    nodes: f64,
    nodes_error: f64,
    seconds: f64,
    seconds_error: f64,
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
        let mut out = self.source.files().stdout()?;
        let parsed = self.source.read(&self.search.limits)?;
        let problem = &parsed.problem;
        let session = self.search.start_expendable();
        let Estimate { solutions, nodes, seconds, is_exact } =
            self.forced.search(problem, &session.settings)?.estimate()?;
        session.finish();
        if self.json.is_on {
            let figures = Figures {
                exact: is_exact,
                solutions: solutions.mean,
                solutions_error: solutions.error,
                nodes: nodes.mean,
                nodes_error: nodes.error,
                seconds: seconds.mean,
                seconds_error: seconds.error,
            };
            report::write_line(&mut out, &figures)?;
            out.finish()?;
            return Ok(Exit::Done);
        }
        for (name, Guess { mean, error }) in
            [("solutions", solutions), ("nodes", nodes), ("seconds", seconds)]
        {
            match mean {
                f64::INFINITY => writeln!(out, "{name}: over 1e308"),
                _ if is_exact && name != "seconds" => writeln!(out, "{name}: {mean} (exact)"),
                _ => writeln!(out, "{name}: {} ± {}", rounded(mean), rounded(error)),
            }?;
        }
        out.finish()?;
        if is_exact && solutions.mean == 0.0 && parsed.is_guessed {
            note_none(&parsed, &no_solution(problem));
        } else if !is_exact && solutions.mean == 0.0 {
            note("no random path reached a solution: they are rare, or there is none");
        }
        Ok(Exit::Done)
    }
}
