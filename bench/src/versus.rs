//! The tables of Pavane against the fastest of its peers.

use anyhow::{Context, ensure};
use fastrand::Rng;

use crate::case::{Answer, Case, Question};
use crate::families::model::Model;
use crate::families::{self, Family};
use crate::runner::{Runner, geometric_mean};

#[derive(clap::Args)]
pub struct Draw {
    /// The size, in place of the family's own
    #[arg(long)]
    size: Option<usize>,
    /// Shuffle items and options, as `solve` always does
    #[arg(long)]
    shuffle: bool,
}

impl Draw {
    fn model(&self, question: Question, family: Family, seed: u64) -> Model {
        let mut model = family.make(self.size, seed);
        if self.shuffle || question == Question::Solve {
            model.shuffle(&mut Rng::with_seed(seed));
        }
        model
    }

    /// Writes the problems of a table into a folder.
    pub fn write(&self, runner: &Runner, question: Question, folder: &std::path::Path) -> anyhow::Result<()> {
        std::fs::create_dir_all(folder)?;
        for family in selected(runner, question)? {
            let model = self.model(question, family, runner.seed);
            std::fs::write(folder.join(format!("{}.dlx", family.name)), model.text())?;
            if question == Question::Budget {
                std::fs::write(folder.join(format!("{}.weights.csv", family.name)), model.weights_csv())?;
            }
        }
        Ok(())
    }

    pub fn print(&self, runner: &Runner, question: Question, runs: u64) -> anyhow::Result<()> {
        let mut table = Table::begin();
        for family in selected(runner, question)? {
            let seeds = runner.seed..runner.seed + runs;
            let cases = seeds.map(|seed| Case::of(question, &self.model(question, family, seed)));
            let name = format!("{} {}", family.name, self.size.unwrap_or(family.size));
            table.row(runner, &name, &cases.collect::<Result<Vec<_>, _>>()?)?;
        }
        table.end();
        Ok(())
    }
}

pub fn families(question: Question) -> &'static [Family] {
    match question {
        Question::List => families::LIST,
        Question::Count => families::COUNT,
        Question::Solve => families::SOLVE,
        Question::Optimize => families::OPTIMIZE,
        Question::Budget => families::BUDGET,
    }
}

fn selected(runner: &Runner, question: Question) -> anyhow::Result<Vec<Family>> {
    let selected: Vec<_> =
        families(question).iter().copied().filter(|it| runner.is_selected(it.name)).collect();
    ensure!(!selected.is_empty(), "no family's name holds `{}`", runner.only.join("` or `"));
    Ok(selected)
}

/// The fastest peer on one case. Each gets only as long as the best so far, and must agree with Pavane.
fn race(runner: &Runner, case: &Case, own: Option<&Answer>) -> anyhow::Result<Option<(&'static str, f64)>> {
    let mut fastest = None;
    for peer in case.peers().into_iter().filter(|_| !runner.no_peers) {
        let runner = runner.within(fastest.map_or(runner.limit, |(_, seconds)| seconds));
        let Some(theirs) = case.peer(&runner, peer)? else { continue };
        if let Some(own) = own {
            ensure!(own.agrees_with(peer, &theirs), "Pavane says {}, and {peer} {}", own.value, theirs.value);
        }
        if theirs.seconds < runner.limit {
            fastest = Some((peer, theirs.seconds));
        }
    }
    Ok(fastest)
}

/// A run that passes the limit counts as the limit, and a mean that holds one is marked.
pub struct Table {
    ratios: Vec<(f64, String)>,
}

impl Table {
    pub fn begin() -> Self {
        println!("| problem | Pavane, ms | fastest peer | its ms | ratio |\n|---|--:|---|--:|--:|");
        Self { ratios: Vec::new() }
    }

    /// Prints the geometric means over some cases, each against the peer that is fastest on it.
    pub fn row(&mut self, runner: &Runner, name: &str, cases: &[Case]) -> anyhow::Result<()> {
        let mut own = Vec::new();
        let mut theirs = Vec::new();
        let mut winners = Vec::new();
        for case in cases {
            let answer = case.pavane(runner).with_context(|| name.to_owned())?;
            let fastest = race(runner, case, answer.as_ref()).with_context(|| name.to_owned())?;
            own.push(answer.map(|answer| answer.seconds));
            theirs.push(fastest.map(|(_, seconds)| seconds));
            winners.extend(fastest.map(|(peer, _)| peer).filter(|peer| !winners.contains(peer)));
        }
        let mean = |times: &[Option<f64>]| {
            let seconds =
                geometric_mean(&times.iter().map(|time| time.unwrap_or(runner.limit)).collect::<Vec<_>>());
            let mark = if times.contains(&None) { "> " } else { "" };
            (seconds, format!("{mark}{:.*}", usize::from(seconds < 0.1), 1e3 * seconds))
        };
        let own = mean(&own);
        let theirs = mean(&theirs);
        if runner.no_peers {
            println!("| {name} | {} | | | |", own.1);
            return Ok(());
        }
        let ratio = theirs.0 / own.0;
        println!("| {name} | {} | {} | {} | {} |", own.1, winners.join(", "), theirs.1, shown(ratio));
        self.ratios.push((ratio, name.into()));
        Ok(())
    }

    pub fn end(self) {
        if let Some((worst, name)) = self.ratios.iter().min_by(|one, other| one.0.total_cmp(&other.0)) {
            let mean = geometric_mean(&self.ratios.iter().map(|row| row.0).collect::<Vec<_>>());
            println!("\nThe geometric mean is {}, and the least {} ({name}).", shown(mean), shown(*worst));
        }
    }
}

fn shown(ratio: f64) -> String {
    format!("{ratio:.*}", usize::from(ratio < 10.0) + usize::from(ratio < 1.0))
}
