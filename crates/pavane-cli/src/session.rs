//! What surrounds every search: its settings from the command line, the progress bar and statistics.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use pavane::{Engine, Progress, Settings};

use crate::flags::{LimitArgs, one_of};
use crate::output::note;
use crate::stopping;

/// A search that ends sooner shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub limits: LimitArgs,
    /// Seed every random choice
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How to search; `links` is Dancing Links
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = one_of::<Engine>(Engine::NAMES))]
    pub engine: Engine,
    /// Print the method, nodes and time on standard error
    #[arg(long)]
    pub stats: bool,
}

#[derive(Default)]
struct Screen {
    latest: Progress,
    bar: Option<ProgressBar>,
    shows_bar: bool,
}

/// One command's searching. Start it after reading the input, and finish it before printing results.
pub struct Session {
    pub settings: Settings,
    screen: Arc<Mutex<Screen>>,
    stats: bool,
}

impl SearchArgs {
    /// Starts a search that is always left to stop in good order.
    pub fn start(&self) -> Session {
        stopping::keep_results();
        self.start_expendable()
    }

    /// Starts a search that prints or saves nothing before its end. If it is slow to stop, and knows no cheapest
    /// solution yet, it is ended with the command's empty answer.
    pub fn start_expendable(&self) -> Session {
        let screen =
            Arc::new(Mutex::new(Screen { shows_bar: std::io::stderr().is_terminal(), ..Screen::default() }));
        let listener = screen.clone();
        let settings = Settings {
            threads: self.threads.unwrap_or(0),
            seed: self.seed.unwrap_or(0),
            engine: self.engine,
            progress: Some(Arc::new(move |progress| lock(&listener).show(progress))),
            ..self.limits.settings()
        };
        Session { settings, screen, stats: self.stats }
    }

    /// Like [`Self::start`], for a command that prints while it searches: a bar would garble that.
    pub fn start_streaming(&self) -> Session {
        self.start().without_bar()
    }
}

fn lock(screen: &Mutex<Screen>) -> std::sync::MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// Shows no progress bar where it would mix with the output.
    pub fn without_bar(self) -> Self {
        lock(&self.screen).shows_bar &= !std::io::stdout().is_terminal();
        self
    }

    /// Clears the progress bar, and prints statistics if they were asked for.
    pub fn finish(self) {
        let Progress { method, threads, nodes, elapsed, .. } = lock(&self.screen).latest.clone();
        let stats = self.stats;
        drop(self);
        if stats {
            note(format_args!(
                "method {method}, threads {threads}, nodes {nodes}, seconds {:.6}",
                elapsed.as_secs_f64()
            ));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        stopping::keep_results();
        if let Some(bar) = lock(&self.screen).bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Screen {
    fn show(&mut self, progress: &Progress) {
        if progress.cost.is_some() && self.latest.cost.is_none() {
            stopping::keep_results();
        }
        self.latest = progress.clone();
        if !self.shows_bar || progress.elapsed < QUIET_TIME {
            return;
        }
        let mut parts = vec![format!("{:#}", HumanDuration(progress.elapsed))];
        let fraction = progress.fraction.filter(|&fraction| fraction > 0.0);
        if let Some(fraction) = fraction {
            let left =
                Duration::try_from_secs_f64(progress.elapsed.as_secs_f64() * (1.0 - fraction) / fraction);
            parts.push(match left.ok().filter(|left| left.as_secs() < 1 << 35) {
                Some(left) => format!("about {} left", HumanDuration(left)),
                None => "over a thousand years left".into(),
            });
        }
        parts.extend(progress.cost.map(|cost| format!("best {cost}")));
        parts.extend(progress.bound.map(|bound| format!("bound {bound}")));
        parts.extend(
            (progress.solutions > 0).then(|| format!("{} solutions", HumanCount(progress.solutions))),
        );
        parts.push(format!("{} nodes", HumanCount(progress.nodes)));
        let template =
            if fraction.is_some() { "{bar:20} {percent:>2}% {wide_msg}" } else { "{spinner} {wide_msg}" };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(1000));
        bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        bar.set_position((fraction.unwrap_or(0.0) * 1000.0) as u64);
        bar.set_message(parts.join(", "));
    }
}
