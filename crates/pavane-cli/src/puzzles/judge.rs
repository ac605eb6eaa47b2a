//! `pavane judge`

use std::io::Write;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use pavane_puzzles::judge::{JUDGES, Judge};

use super::{Run, blame, emit};
use crate::exit::Exit;
use crate::output::Files;
use crate::session::SearchArgs;
use crate::source::read_text;
use crate::stopping;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane judge
  pavane judge poj3074 < puzzles.in
  pavane judge poj1084 --emit --case 2 < grids.in")]
pub struct Args {
    /// The problem; without it, all are listed
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(JUDGES.iter().map(|judge| judge.id)))]
    id: Option<String>,
    /// The judge's input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print one case as a dlx problem instead
    #[arg(long, requires = "id")]
    emit: bool,
    /// The case to emit [default: 1]
    #[arg(long, value_name = "N", requires = "emit")]
    case: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut out = Files::reading([&self.file]).stdout()?;
        let Some(judge) = self.id.as_deref().and_then(Judge::find) else {
            for judge in &JUDGES {
                writeln!(out, "{}  {}", judge.id, judge.summary)?;
            }
            out.finish()?;
            return Ok(Exit::Done);
        };
        let text = read_text(&self.file, &self.search.limits)?;
        let run = Run::new(&self.search);
        let cases = blame(judge.read_within(&text, &run.limits), Some(&self.file))??;
        if self.emit {
            let problem = cases.problem(self.case.map_or(0, |case| case.get() - 1), &run.settings());
            return emit(&blame(problem, Some(&self.file))??, out);
        }
        stopping::keep_results();
        let (text, stop) =
            cases.answer(&run.settings()).map_err(|error| error.in_file(&self.file))?.into_parts();
        run.session.finish();
        out.write_all(text.as_bytes())?;
        out.finish()?;
        Ok(stop.map_or(Exit::Done, |stop| Exit::stopped(stop, "the answers are partial")))
    }
}
