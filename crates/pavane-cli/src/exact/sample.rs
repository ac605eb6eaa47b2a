//! `pavane sample`

use pavane::report::Report;

use crate::exit::Exit;
use crate::flags::Forced;
use crate::output::flow;
use crate::printer::{Layout, Printer};
use crate::session::SearchArgs;
use crate::source::Source;
use crate::verdict::after_listing;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane sample problem.dlx -n 10
  pavane sample problem.dlx -n 1000 --numbers --seed 7")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// How many solutions to draw; one may come up twice
    #[arg(short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    draws: u64,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    forced: Forced,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut out = self.source.files().stdout()?;
        let parsed = self.source.read(&self.search.limits)?;
        let problem = &parsed.problem;
        let session = self.search.start_streaming();
        let mut printer = Printer::new(problem, self.layout);
        let mut written = Ok(());
        let outcome =
            self.forced.search(problem, &session.settings)?.for_each_sample(self.draws, |solution| {
                written = printer.print(solution, &mut out);
                flow(&written, false)
            });
        session.finish();
        written?;
        let (printed, stop) = outcome.into_parts();
        printer.finish(&Report::listed(problem, printed, stop), out)?;
        Ok(after_listing(&parsed, stop, printed))
    }
}
