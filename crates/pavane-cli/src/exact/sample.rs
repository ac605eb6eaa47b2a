//! `pavane sample`

use pavane::report::Report;

use crate::exit::Exit;
use crate::flags::Forced;
use crate::printer::{Layout, Printer};
use crate::session::SearchArgs;
use crate::source::Source;
use crate::verdict::after_listing;

/// Draws are made in rounds of about this many options in all, so that memory stays bounded.
const ROUND: usize = 1 << 25;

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
        let problem = self.source.read()?;
        let session = self.search.start_streaming();
        let (started, mut settings) = (std::time::Instant::now(), session.settings.clone());
        let mut printer = Printer::new(&problem, self.layout);
        let round = (ROUND / (16 + problem.item_count().min(problem.option_count()))).max(1) as u64;
        let (search, mut stop) = (self.forced.search(&problem, &settings)?, None);
        while printer.printed < self.draws && stop.is_none() {
            match search.clone().settings(&settings).sample(round.min(self.draws - printer.printed) as usize)
            {
                Ok(drawn) if drawn.is_empty() => break,
                Ok(drawn) => drawn.iter().try_for_each(|solution| printer.print(solution, &mut out))?,
                Err(reason) => stop = Some(reason),
            }
            settings.seed = fastrand::Rng::with_seed(settings.seed).u64(..);
            settings.time_limit = self.search.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        }
        session.finish();
        let printed = printer.printed;
        printer.finish(&Report::listed(printed, stop), out)?;
        Ok(after_listing(&problem, stop, printed))
    }
}
