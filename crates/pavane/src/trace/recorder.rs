//! Drives the links engine, and notes each of its moves.

use super::album::Album;
use super::stage::Stage;
use super::window::{Window, column, is_small};
use super::words::{counted, in_its_way};
use super::{Kind, Mode, Moment, Trace};
use crate::Problem;
use crate::optimize::Goal;
use crate::search::moves::{Choice, Moves};

/// The search recurses, so it ends at this depth.
const MOST_DEPTH: usize = 500;
/// All steps together visit at most about this many ones: a few seconds.
const MOST_WORK: u64 = 500_000_000;
/// So many steps are recorded whatever they cost.
const FEWEST_STEPS: usize = 20;
/// A window holds at most so many options that were set aside, and so many of the item's live ones.
const SHOWN_ASIDE: usize = 2;
const SHOWN_RIVALS: usize = 5;

/// `None` ends the recording.
type Going = Option<()>;

#[derive(Clone, Copy)]
struct Attempt {
    option: u32,
    /// The item that is branched on, unless the option is only added to a solution.
    branch: Option<u32>,
    /// The part of the matrix that its steps show.
    part: usize,
}

struct Recorder<'a> {
    stage: Stage<'a>,
    mode: Mode,
    album: Album,
    steps: Vec<Moment>,
    limit: usize,
    work: u64,
    solutions: usize,
    /// The cheapest cover so far, with its cost.
    best: Option<(u128, Vec<u32>)>,
    /// Options that were set aside, and have come back since the last step.
    back: Vec<u32>,
}

pub(super) fn record(problem: &Problem, mode: Mode, limit: usize) -> Trace {
    let relaxed = (mode == Mode::Cover).then(|| Goal::cover().apply(problem));
    let stage = Stage::new(relaxed.as_ref().unwrap_or(problem));
    let size = (stage.engine.instance().item_count(), stage.engine.instance().option_count());
    let mut notices = Vec::new();
    if !is_small(stage.links()) {
        notices.push(format!(
            "The matrix of {} and {} is too large to draw whole: each step shows the part that it touches.",
            counted(size.0, "item"),
            counted(size.1, "option")
        ));
    }
    let mut recorder = Recorder {
        stage,
        mode,
        album: Album::default(),
        steps: Vec::new(),
        limit,
        work: 0,
        solutions: 0,
        best: None,
        back: Vec::new(),
    };
    if recorder.run().is_none() {
        let steps = counted(recorder.steps.len(), "step");
        notices
            .push(format!("The search is too long to show: the page stops after {steps}, before its end."));
    }
    Trace { mode, size, album: recorder.album, steps: recorder.steps, notices }
}

impl Recorder<'_> {
    fn note(&mut self, kind: Kind, snapshot: usize, text: String) -> Option<&mut Moment> {
        self.work += self.stage.engine.take_work();
        if self.steps.len() >= self.limit || (self.work > MOST_WORK && self.steps.len() >= FEWEST_STEPS) {
            return None;
        }
        let back = std::mem::take(&mut self.back);
        self.steps.push(Moment { kind, text, snapshot, back, ..Moment::default() });
        self.steps.last_mut()
    }

    /// A step that takes an option out or puts it back: `snapshots` are its own, and that across the move.
    fn note_move(&mut self, kind: Kind, attempt: Attempt, snapshots: [usize; 2], text: String) -> Going {
        let step = self.note(kind, snapshots[0], text)?;
        step.option = Some(attempt.option);
        step.branch = attempt.branch;
        step.across = Some(snapshots[1]);
        Some(())
    }

    fn part_around(&mut self, items: &[u32], options: &[u32]) -> usize {
        let window = Window::around(self.stage.links(), items, options);
        let instance = self.stage.engine.instance();
        self.work += window.options.iter().map(|&option| instance.items_of(option).len() as u64).sum::<u64>();
        self.album.part(&self.stage, window)
    }

    fn snapshot_around(&mut self, items: &[u32], options: &[u32]) -> usize {
        let part = self.part_around(items, options);
        self.album.snapshot(&self.stage, part)
    }

    fn run(&mut self) -> Going {
        let first = match self.stage.engine.choose() {
            Choice::Item(item) => Some(item),
            _ => self.stage.engine.instance().item_numbers().next(),
        };
        let untouched = self.snapshot_around(first.as_slice(), &[]);
        self.note(Kind::Start, untouched, self.stage.say_start(self.mode))?;
        self.visit()?;
        let verdict = match (self.mode, &self.best) {
            (Mode::Exact, _) if self.solutions == 0 => "There is no solution.".into(),
            (Mode::Exact, _) => format!("The search found {}.", counted(self.solutions, "solution")),
            (Mode::Cover, None) => "There is no cover.".into(),
            (Mode::Cover, Some((cost, cover))) => {
                let names = self.stage.option_names(cover);
                format!("The cheapest cover is {names}, at cost {}.", self.stage.cost(*cost))
            }
        };
        let text = format!("Every branch is closed and every link is back. {verdict}");
        self.note(Kind::End, untouched, text).map(drop)
    }

    fn visit(&mut self) -> Going {
        let Choice::Item(item) = self.stage.engine.choose() else { return self.arrive(0) };
        let kept = self.stage.aside.len();
        loop {
            let Some((option, branches)) = self.stage.engine.links.candidate(item) else {
                self.dead_end(item)?;
                break;
            };
            if self.is_cut()? {
                break;
            }
            let rivals = column(self.stage.links(), item).take(SHOWN_RIVALS);
            let tried = self.stage.aside[kept..].iter().rev().take(SHOWN_ASIDE).copied();
            let part = self.part_around(&[item], &rivals.chain(tried).collect::<Vec<_>>());
            if self.stage.aside.len() == kept {
                let snapshot = self.album.snapshot(&self.stage, part);
                self.note(Kind::Choose, snapshot, self.stage.say_choice(item))?.items = vec![item];
            }
            self.attempt(Attempt { option, branch: Some(item), part }, Self::visit)?;
            if branches == 1 {
                break;
            }
            self.set_aside(option, item, part)?;
        }
        self.back = self.stage.bring_back(kept);
        Some(())
    }

    fn set_aside(&mut self, option: u32, item: u32, part: usize) -> Going {
        self.stage.set_aside(option);
        let text = format!(
            "Set {} aside while the other options of item {} have their turn.",
            self.stage.option_name(option),
            self.stage.item_name(item)
        );
        let snapshot = self.album.snapshot(&self.stage, part);
        let step = self.note(Kind::Aside, snapshot, text)?;
        step.option = Some(option);
        step.items = vec![item];
        Some(())
    }

    /// Shows the options that the item has lost, beside the last choice.
    fn dead_end(&mut self, item: u32) -> Going {
        let lost = self.stage.holders[item as usize].iter().take(2 * SHOWN_RIVALS);
        let options: Vec<u32> = self.stage.chosen.last().into_iter().chain(lost).copied().collect();
        let snapshot = self.snapshot_around(&[item], &options);
        self.note(Kind::Dead, snapshot, self.stage.say_dead_end(item))?.items = vec![item];
        Some(())
    }

    /// Whether the bound closes the present node.
    fn is_cut(&mut self) -> Option<bool> {
        let Some((best, _)) = self.best else { return Some(false) };
        let bound = self.stage.engine.bound();
        self.work += self.stage.left.0 as u64;
        if bound < best {
            return Some(false);
        }
        let apart: Vec<u32> = self.stage.engine.apart.iter().take(2 * SHOWN_RIVALS).copied().collect();
        let snapshot = self.snapshot_around(&apart, &[]);
        let cost = self.stage.cost(bound);
        let step = self.note(Kind::Cut, snapshot, self.stage.say_cut(bound, best))?;
        step.items = apart;
        step.cost = Some(cost);
        Some(true)
    }

    /// Chooses the option, searches `below` it, and puts it back.
    fn attempt(&mut self, attempt: Attempt, below: impl FnOnce(&mut Self) -> Going) -> Going {
        let Attempt { option, part, .. } = attempt;
        if self.stage.chosen.len() >= MOST_DEPTH {
            return None;
        }
        let left = self.stage.left;
        let before = self.album.snapshot(&self.stage, part);
        let clashes = self.stage.include(option);
        let after = self.album.snapshot(&self.stage, part);
        self.note_move(Kind::Try, attempt, [before, after], self.stage.say_try(option, &clashes))?;
        let moved = self.stage.option_name(option) + &in_its_way(clashes.len());
        drop(clashes);
        let text = format!("Unlink {moved}. Neighbours now point past each node, which keeps its own links.");
        self.note_move(Kind::Unlink, attempt, [after, before], text)?;
        below(self)?;
        self.stage.undo_include(left);
        let back = self.stage.say_return(&self.back);
        let text =
            format!("Back up, and relink {moved} in reverse order. Each node still knows its place.{back}");
        self.note_move(Kind::Relink, attempt, [before, after], text)
    }

    /// No item needs more. Options from `first` on may still fit, and give further solutions.
    fn arrive(&mut self, first: u32) -> Going {
        let names = self.stage.option_names(&self.stage.chosen);
        let latest: Vec<u32> = self.stage.chosen.iter().rev().copied().collect();
        let snapshot = self.snapshot_around(&[], &latest);
        if self.mode == Mode::Cover {
            let paid = self.stage.engine.paid;
            let cost = self.stage.cost(paid);
            let is_better = self.best.as_ref().is_none_or(|(best, _)| paid < *best);
            if is_better {
                self.best = Some((paid, self.stage.chosen.clone()));
            }
            let (kind, verdict) =
                if is_better { (Kind::Solution, "the best so far") } else { (Kind::Cut, "no better") };
            let text = format!("Every item is covered by {names}, at cost {cost}: {verdict}.");
            self.note(kind, snapshot, text)?.cost = Some(cost);
            return Some(());
        }
        self.solutions += 1;
        let text = format!("No item needs more. This is solution {}: {names}.", self.solutions);
        self.note(Kind::Solution, snapshot, text)?;
        if self.stage.left.1 == 0 {
            return Some(());
        }
        self.work += self.stage.engine.instance().size();
        for option in first..self.stage.engine.instance().option_count() as u32 {
            if self.stage.links().is_live(option) {
                let part = self.part_around(&[], &[option]);
                self.attempt(Attempt { option, branch: None, part }, |recorder| recorder.arrive(option + 1))?;
            }
        }
        Some(())
    }
}
