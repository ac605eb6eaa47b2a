//! What surrounds every search: limits from the command line, Ctrl-C, the progress bar and statistics.

use std::io::IsTerminal;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use pavane::{Engine, Interrupt, Progress, Settings};

use crate::exit::Exit;
use crate::flags::{one_of, seconds};
use crate::output::note;

/// A search that ends sooner shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(400);

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Stop searching after this long, with exit code 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The most memory for tables, such as 500M or 4G [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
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

fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .map_err(|_| "expected a size, such as 500M or 4G")
}

/// The first SIGINT or SIGTERM stops the search in good order; a second ends the process.
static INTERRUPT: LazyLock<Interrupt> = LazyLock::new(|| {
    let interrupt = Interrupt::default();
    let handle = interrupt.clone();
    _ = ctrlc::set_handler(move || {
        if handle.is_triggered() {
            std::process::exit(Exit::Interrupted as i32);
        }
        handle.trigger();
    });
    interrupt
});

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
    pub fn start(&self) -> Session {
        let screen =
            Arc::new(Mutex::new(Screen { shows_bar: std::io::stderr().is_terminal(), ..Screen::default() }));
        let listener = screen.clone();
        let settings = Settings {
            threads: self.threads.unwrap_or(0),
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            seed: self.seed.unwrap_or(0),
            engine: self.engine,
            interrupt: Some(INTERRUPT.clone()),
            progress: Some(Arc::new(move |progress| lock(&listener).show(progress))),
            ..Settings::default()
        };
        Session { settings, screen, stats: self.stats }
    }

    /// Like [`Self::start`], for a command that prints while it searches: a bar would garble that.
    pub fn start_streaming(&self) -> Session {
        let session = self.start();
        lock(&session.screen).shows_bar &= !std::io::stdout().is_terminal();
        session
    }
}

fn lock(screen: &Mutex<Screen>) -> std::sync::MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// Clears the progress bar, prints statistics if they were asked for, and gives the last report.
    pub fn finish(self) -> Progress {
        let latest = lock(&self.screen).latest.clone();
        let stats = self.stats;
        drop(self);
        if stats {
            let Progress { method, threads, nodes, elapsed, .. } = latest;
            note(format_args!(
                "method {method}, threads {threads}, nodes {nodes}, seconds {:.6}",
                elapsed.as_secs_f64()
            ));
        }
        latest
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        lock(&self.screen).bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Screen {
    fn show(&mut self, progress: &Progress) {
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
        parts.extend(progress.cost.map(|cost| format!("cost {cost}")));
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
