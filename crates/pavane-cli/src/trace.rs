//! `pavane trace`

use std::io::Write;
use std::path::PathBuf;

use pavane::trace::{Mode, Trace};

use crate::exit::Exit;
use crate::flags::LimitArgs;
use crate::output::{Kind, note};
use crate::source::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane trace problem.dlx -o page.html
  pavane trace tests.csv --cover -o page.html")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Show the search for a minimum cover, with the bound that cuts each branch
    #[arg(long)]
    cover: bool,
    /// Record at most this many steps
    #[arg(long, value_name = "N", default_value_t = Trace::STEPS as u64)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Trace::MAX_STEPS as u64))]
    steps: u64,
    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut out = self.source.files().create(Some(&self.output), &[Kind::Html])?;
        let problem = self.source.read(&self.limits)?.problem;
        let trace =
            Trace::record(&problem, if self.cover { Mode::Cover } else { Mode::Exact }, self.steps as usize);
        for notice in trace.notices() {
            note(notice);
        }
        let name = self.source.file.file_name().filter(|&name| name != "-");
        let title = name.map_or("A search".into(), |name| name.to_string_lossy());
        out.write_all(trace.to_html(&title).as_bytes())?;
        out.finish()?;
        Ok(Exit::Done)
    }
}
