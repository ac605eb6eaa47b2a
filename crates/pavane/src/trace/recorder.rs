//! Drives the links engine, and puts each of its moves into words.

use super::window::Window;
use super::{Kind, Mode, Moment, Trace};
use crate::core::restrict::Whole;
use crate::optimize::Goal;
use crate::optimize::textbook::Bounded;
use crate::search::moves::{Choice, Moves};
use crate::{ItemId, Problem, Subproblem};

/// The search recurses, so it ends at this depth.
const MOST_DEPTH: usize = 500;
/// A step may pass over the whole problem. All steps together visit at most about this many ones.
const MOST_WORK: u64 = 500_000_000;
/// A sentence lists at most this many names.
const MOST_NAMES: usize = 8;

/// `None` ends the recording.
type Going = Option<()>;

struct Recorder<'a> {
    problem: &'a Problem,
    mode: Mode,
    engine: Bounded<fn() -> u128>,
    /// The problem's item for each of the engine's.
    items: Vec<ItemId>,
    window: Window,
    steps: Vec<Moment>,
    limit: usize,
    chosen: Vec<u32>,
    solutions: u64,
    /// The cheapest cover so far, with its cost.
    best: Option<(u128, Vec<u32>)>,
}

pub(super) fn record(problem: &Problem, mode: Mode, limit: usize) -> Trace {
    let relaxed = (mode == Mode::Cover).then(|| Goal::cover().apply(problem));
    let problem = relaxed.as_ref().unwrap_or(problem);
    let instance = problem.part(&Subproblem::default());
    let limit = limit.min((MOST_WORK / (instance.size() + 1)).max(20) as usize);
    let cost = |option| problem.cost_units(option);
    let engine = Bounded::new(instance.with_costs(cost), (|| u128::MAX) as _, false);
    let items: Vec<_> = problem.items().filter(|&item| problem.kind(item).bounds().1 > 0).collect();
    let window = Window::new(problem, &engine.links, &items);
    let mut notices = Vec::from_iter(window.notice(&engine.links));
    let steps = Vec::new();
    let chosen = Vec::new();
    let mut recorder =
        Recorder { problem, mode, engine, items, window, steps, limit, chosen, solutions: 0, best: None };
    if recorder.run().is_none() {
        let steps = recorder.steps.len();
        notices.push(format!(
            "The search is too long to show: the page stops after {steps} steps, before its end."
        ));
    }
    Trace { mode, window: recorder.window, steps: recorder.steps, notices }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_NAMES);
    let mut names: Vec<_> = names.take(MOST_NAMES).collect();
    names.extend((more > 0).then(|| format!("{more} more")));
    match names.pop() {
        None => "no options".into(),
        Some(only) if names.is_empty() => only,
        Some(last) => format!("{} and {last}", names.join(", ")),
    }
}

impl Recorder<'_> {
    fn item(&self, item: u32) -> String {
        self.problem.item_name(self.items[item as usize]).into()
    }

    fn option(&self, option: u32) -> String {
        self.problem.option_name(self.engine.instance().origin.id(option)).into()
    }

    fn options(&self, options: &[u32]) -> String {
        listed(options.iter().map(|&option| self.option(option)))
    }

    fn cost(&self, units: u128) -> String {
        self.problem.cost_from_units(units).to_string()
    }

    fn note(&mut self, kind: Kind, text: String) -> Option<&mut Moment> {
        if self.steps.len() >= self.limit {
            return None;
        }
        let changes = self.window.changes(&self.engine.links);
        self.steps.push(Moment { kind, text, changes, ..Moment::default() });
        self.steps.last_mut()
    }

    fn note_option(&mut self, kind: Kind, option: u32, text: String) -> Going {
        self.note(kind, text)?.option = Some((option, self.option(option)));
        Some(())
    }

    fn run(&mut self) -> Going {
        let instance = self.engine.instance();
        let items = counted(instance.item_count() as u64, "item");
        let options = counted(instance.option_count() as u64, "option");
        let aim = match self.mode {
            Mode::Exact => "every set of options that covers each item just as often as it should",
            Mode::Cover => "the cheapest set of options that covers every item, overlaps allowed",
        };
        self.note(
            Kind::Start,
            format!("The columns are {items} and the rows are {options}. We look for {aim}."),
        )?;
        self.visit()?;
        let verdict = match (self.mode, &self.best) {
            (Mode::Exact, _) if self.solutions == 0 => "There is no solution.".into(),
            (Mode::Exact, _) => format!("The search found {}.", counted(self.solutions, "solution")),
            (Mode::Cover, None) => "There is no cover.".into(),
            (Mode::Cover, Some((cost, cover))) => {
                format!("The cheapest cover is {}, at cost {}.", self.options(cover), self.cost(*cost))
            }
        };
        self.note(Kind::End, format!("Every branch is closed and every link is back. {verdict}")).map(drop)
    }

    fn visit(&mut self) -> Going {
        let Choice::Item(item) = self.engine.choose() else { return self.arrive(0) };
        let name = self.item(item);
        let mut tried = Vec::new();
        loop {
            let size = self.engine.links.heads[item as usize].size.into();
            let Some((option, branches)) = self.engine.links.candidate(item) else {
                let left = if size == 0 { "no option" } else { "too few options" };
                self.note(Kind::Dead, format!("Item {name} has {left} left: a dead end."))?.items =
                    vec![item];
                break;
            };
            if self.is_cut()? {
                break;
            }
            if tried.is_empty() {
                let text = format!(
                    "Item {name} has {} left, and no item leaves less choice. Branch on it.",
                    counted(size, "option")
                );
                self.note(Kind::Choose, text)?.items = vec![item];
            }
            self.attempt(option, Self::visit)?;
            if branches == 1 {
                break;
            }
            self.engine.exclude(option);
            tried.push(option);
            let text = format!(
                "Set {} aside while the other options of item {name} have their turn.",
                self.option(option)
            );
            self.note_option(Kind::Aside, option, text)?;
        }
        for option in tried.into_iter().rev() {
            self.engine.undo_exclude(option);
        }
        Some(())
    }

    /// Whether the bound closes the present node.
    fn is_cut(&mut self) -> Option<bool> {
        let Some((best, _)) = self.best else { return Some(false) };
        let bound = self.engine.bound();
        let paid = self.engine.paid;
        if bound < best {
            return Some(false);
        }
        let apart = self.engine.apart.clone();
        let cost = self.cost(bound);
        let names = listed(apart.iter().map(|&item| self.item(item)));
        let reason = match apart.len() {
            1 => format!("item {names} adds"),
            _ => format!("items {names} share no option, so they add"),
        };
        let (paid, more, best) = (self.cost(paid), self.cost(bound - paid), self.cost(best));
        let text = format!(
            "Cut: {paid} is spent, and {reason} at least {more}. The bound {cost} cannot beat {best}."
        );
        let step = self.note(Kind::Cut, text)?;
        step.items = apart;
        step.cost = Some(cost);
        Some(true)
    }

    /// Chooses `option`, searches `below` it, and puts it back.
    fn attempt(&mut self, option: u32, below: impl FnOnce(&mut Self) -> Going) -> Going {
        if self.chosen.len() >= MOST_DEPTH {
            return None;
        }
        let name = self.option(option);
        let links = &self.engine.links;
        let covered = listed(links.row(option).map(|node| self.item(links.nodes[node].item)));
        let others = 0..links.instance().option_count() as u32;
        let mut clashes: Vec<u32> = others.filter(|&other| other != option && links.is_live(other)).collect();
        self.engine.include(option);
        clashes.retain(|&other| !self.engine.links.is_live(other));
        self.engine.undo_include(option);
        let (clash, gone) = match clashes.len() {
            0 => (String::new(), String::new()),
            count => (
                format!(", and clashes with {}", self.options(&clashes)),
                format!(" and the {} in its way", counted(count as u64, "option")),
            ),
        };
        self.note_option(Kind::Try, option, format!("Try option {name}. It covers {covered}{clash}."))?;
        self.engine.include(option);
        self.chosen.push(option);
        let text =
            format!("Unlink {name}{gone}. Neighbours now point past each node, which keeps its own links.");
        self.note_option(Kind::Unlink, option, text)?;
        below(self)?;
        self.chosen.pop();
        self.engine.undo_include(option);
        let text =
            format!("Back up, and relink {name}{gone} in reverse order. Each node still knows its place.");
        self.note_option(Kind::Relink, option, text)
    }

    /// No item needs more. Options from `first` on may still fit, and give further solutions.
    fn arrive(&mut self, first: u32) -> Going {
        let names = self.options(&self.chosen);
        if self.mode == Mode::Cover {
            let paid = self.engine.paid;
            let cost = self.cost(self.engine.paid);
            let is_better = self.best.as_ref().is_none_or(|(best, _)| paid < *best);
            if is_better {
                self.best = Some((paid, self.chosen.clone()));
            }
            let (kind, verdict) =
                if is_better { (Kind::Solution, "the best so far") } else { (Kind::Cut, "no better") };
            let text = format!("Every item is covered by {names}, at cost {cost}: {verdict}.");
            self.note(kind, text)?.cost = Some(cost);
            return Some(());
        }
        self.solutions += 1;
        self.note(
            Kind::Solution,
            format!("No item needs more. This is solution {}: {names}.", self.solutions),
        )?;
        for option in first..self.engine.instance().option_count() as u32 {
            if self.engine.links.is_live(option) {
                self.attempt(option, |recorder| recorder.arrive(option + 1))?;
            }
        }
        Some(())
    }
}
