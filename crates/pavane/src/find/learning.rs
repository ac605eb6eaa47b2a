//! Conflict-driven clause learning, directly on the items.
//!
//! Items are never turned into clauses: [`Sparse`] propagates them, and a reason is read off the
//! matrix when a conflict asks for it. Each conflict yields a clause at its first unique implication
//! point (Marques-Silva and Sakallah, 1999), and weighs on the items that took part.

use fastrand::Rng;

use super::clauses::{Clauses, Literal, Visit};
use super::dives::luby;
use super::seeker::Seeker;
use super::tuning::{
    FADING, JUDGED_AFTER, KEPT_CLAUSES, LONGEST_RUN, MAX_LITERALS, MINIMISING_DEPTH, MORE_CLAUSES, PROMISE,
    PROMISE_FALL, PROMISE_RISE, RESTART_CONFLICTS, SETTLING,
};
use super::weights::Weights;
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::search::moves::Moves;
use crate::search::sparse::Sparse;
use crate::{Meter, Solution, Stop};

/// With room to grow, and to be copied when clauses are dropped.
const LITERAL_BYTES: usize = 12;

/// Why an option is chosen or not.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Decision,
    /// It clashes with this option, which was chosen.
    Rival(u32),
    /// This item cannot spare it.
    Item(u32),
    Clause(u32),
}

#[derive(Clone, Copy)]
struct Fact {
    reason: Reason,
    level: u32,
    /// Its place on the trail.
    place: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Analysed {
    None,
    /// In the clause, or resolved away.
    Seen,
    Redundant,
    Needed,
}

pub(super) struct Learning {
    state: Sparse,
    has_counts: bool,
    clauses: Clauses,
    /// By literal: 1 if it is true, -1 if it is false.
    truth: Vec<i8>,
    facts: Vec<Fact>,
    /// The true literals in order, and how many of them the clauses have seen.
    trail: Vec<Literal>,
    propagated: usize,
    /// Where each decision stands on the trail.
    decisions: Vec<u32>,
    weights: Weights,
    marks: Vec<Analysed>,
    marked: Vec<u32>,
    random: Rng,
    conflicts: u32,
    runs: u64,
    restart_at: u32,
    reduce_at: usize,
    /// The options that were settled for good, and the conflicts, when its promise was last judged.
    judged_at: (usize, u32),
    promise: f64,
    /// Whether the clauses take more memory than they may.
    is_crowded: bool,
    is_over: bool,
    work: u64,
}

impl Learning {
    pub fn new(instance: &Instance, seed: u64) -> Self {
        let options = instance.option_count();
        Self {
            state: Sparse::new(instance.clone()),
            has_counts: instance.bounds.iter().any(|bounds| bounds.max > 1),
            clauses: Clauses::new(options),
            truth: vec![0; 2 * options],
            facts: vec![Fact { reason: Reason::Decision, level: 0, place: 0 }; options],
            trail: Vec::new(),
            propagated: 0,
            decisions: Vec::new(),
            weights: Weights::new(instance),
            marks: vec![Analysed::None; options],
            marked: Vec::new(),
            random: Rng::with_seed(seed),
            conflicts: 0,
            runs: 0,
            restart_at: 0,
            reduce_at: KEPT_CLAUSES,
            judged_at: (0, 0),
            promise: 1.0,
            is_crowded: false,
            is_over: false,
            work: 0,
        }
    }

    fn assign(&mut self, literal: Literal, reason: Reason) {
        let option = literal.option() as u32;
        let level = self.decisions.len() as u32;
        self.state.make(option, literal.is_chosen());
        let rivals = self.state.killed()[self.trail.len() + 1..].iter();
        let rivals = rivals.map(|&rival| (Literal::new(rival, false), Reason::Rival(option)));
        for (literal, reason) in std::iter::once((literal, reason)).chain(rivals) {
            self.truth[literal.index()] = 1;
            self.truth[(!literal).index()] = -1;
            self.facts[literal.option()] = Fact { reason, level, place: self.trail.len() as u32 };
            self.trail.push(literal);
            self.work += 5;
        }
    }

    fn undo_to(&mut self, level: usize) {
        let Some(&len) = self.decisions.get(level) else { return };
        for literal in self.trail.drain(len as usize..).rev() {
            self.truth[literal.index()] = 0;
            self.truth[(!literal).index()] = 0;
            if !matches!(self.facts[literal.option()].reason, Reason::Rival(_)) {
                self.state.unmake(literal.option() as u32, literal.is_chosen());
            }
        }
        self.decisions.truncate(level);
        self.propagated = self.trail.len();
    }

    /// Makes every forced move. Fails with the item or the clause that cannot be satisfied.
    fn propagate(&mut self) -> Result<(), Reason> {
        let mut place = 0;
        loop {
            if let Some(item) = self.state.urgent_item() {
                let (option, _) = self.state.candidate(item).ok_or(Reason::Item(item))?;
                self.assign(Literal::new(option, true), Reason::Item(item));
                continue;
            }
            let clause = loop {
                let Some(&literal) = self.trail.get(self.propagated) else { return Ok(()) };
                match self.clauses.revisit(!literal, &mut place, &self.truth, &mut self.work) {
                    Visit::Done => (self.propagated, place) = (self.propagated + 1, 0),
                    Visit::Unit(clause) => break clause,
                }
            };
            match self.clauses.literals(clause)[0] {
                literal if self.truth[literal.index()] < 0 => return Err(Reason::Clause(clause)),
                literal => self.assign(literal, Reason::Clause(clause)),
            }
        }
    }

    /// Appends the options whose values brought `reason` into force before this place on the trail.
    fn causes(&self, reason: Reason, place: u32, causes: &mut Vec<u32>) {
        let earlier = |chosen: bool| {
            move |&option: &u32| {
                self.truth[Literal::new(option, chosen).index()] > 0
                    && self.facts[option as usize].place < place
            }
        };
        match reason {
            Reason::Decision => {}
            Reason::Item(item) => {
                causes.extend(self.state.columns[item as usize].iter().copied().filter(earlier(false)))
            }
            Reason::Clause(clause) => {
                let options = self.clauses.literals(clause).iter().map(|literal| literal.option() as u32);
                causes.extend(options.filter(|&option| self.facts[option as usize].place < place));
            }
            Reason::Rival(rival) if self.has_counts => {
                causes.push(rival);
                let instance = &self.state.instance;
                let own = self.trail[place as usize].option();
                for item in instance.options[own].iter().map(|&item| item as usize) {
                    let max = instance.bounds[item].max;
                    let before = causes.len();
                    if max > 1 && self.state.used[item] == max {
                        causes.extend(self.state.columns[item].iter().copied().filter(earlier(true)));
                        if causes.len() - before == max as usize {
                            return;
                        }
                        causes.truncate(before);
                    }
                }
            }
            Reason::Rival(rival) => causes.push(rival),
        }
    }

    fn mark(&mut self, option: u32, mark: Analysed) {
        self.marks[option as usize] = mark;
        self.marked.push(option);
    }

    /// Whether an option's value follows from the rest of the clause.
    fn is_redundant(&mut self, option: u32, depth: u32, causes: &mut Vec<u32>) -> bool {
        let Fact { reason, level, place } = self.facts[option as usize];
        let mark = self.marks[option as usize];
        if depth > 0 && (level == 0 || mark != Analysed::None) {
            return level == 0 || mark != Analysed::Needed;
        }
        if reason == Reason::Decision || depth > MINIMISING_DEPTH {
            return false;
        }
        let start = causes.len();
        self.causes(reason, place, causes);
        self.work += 10 + 3 * (causes.len() - start) as u64;
        let follows = (start..causes.len()).all(|at| self.is_redundant(causes[at], depth + 1, causes));
        causes.truncate(start);
        if depth > 0 {
            self.mark(option, if follows { Analysed::Redundant } else { Analysed::Needed });
        }
        follows
    }

    /// The options whose present values the learnt clause forbids together. The first is the only one
    /// of the present level.
    fn analyse(&mut self, mut reason: Reason) -> Vec<u32> {
        let level = self.decisions.len() as u32;
        let mut place = self.trail.len();
        let mut lower = vec![0];
        let mut causes = Vec::new();
        let mut pending = 0;
        loop {
            match reason {
                Reason::Item(item) => self.weights.blame(item),
                Reason::Clause(clause) => self.clauses.touch(clause, self.conflicts),
                _ => {}
            }
            self.causes(reason, place as u32, &mut causes);
            self.work += 20 + 5 * causes.len() as u64;
            for option in causes.drain(..) {
                let own = self.facts[option as usize].level;
                if own > 0 && self.marks[option as usize] == Analysed::None {
                    self.mark(option, Analysed::Seen);
                    if own == level { pending += 1 } else { lower.push(option) }
                }
            }
            place = self.trail[..place]
                .iter()
                .rposition(|it| self.marks[it.option()] == Analysed::Seen)
                .expect("a cause");
            pending -= 1;
            if pending == 0 {
                break;
            }
            reason = self.facts[self.trail[place].option()].reason;
        }
        lower[0] = self.trail[place].option() as u32;
        let first = lower[0];
        lower.retain(|&option| option == first || !self.is_redundant(option, 0, &mut causes));
        for option in self.marked.drain(..) {
            self.marks[option as usize] = Analysed::None;
        }
        lower
    }

    /// Forbids the present values of `options`, goes back to where all but the first hold, and flips that.
    fn forbid(&mut self, mut options: Vec<u32>, lasts: bool) {
        options.sort_unstable_by_key(|&option| u32::MAX - self.facts[option as usize].place);
        let level = |option: &u32| self.facts[*option as usize].level;
        let glue = options.chunk_by(|a, b| level(a) == level(b)).count() as u32;
        let literals: Vec<Literal> =
            options.iter().map(|&it| !self.trail[self.facts[it as usize].place as usize]).collect();
        self.work += 200 + 15 * literals.len() as u64;
        self.undo_to(options.get(1).map_or(0, level) as usize);
        let reason = match literals.len() {
            1 => Reason::Decision,
            _ => Reason::Clause(self.clauses.add(&literals, if lasts { 0 } else { glue }, self.conflicts)),
        };
        self.assign(literals[0], reason);
    }

    fn restart(&mut self) {
        self.undo_to(0);
        self.runs += 1;
        self.restart_at = self.conflicts + (RESTART_CONFLICTS * luby(self.runs)).min(LONGEST_RUN) as u32;
        // A unit that was just learnt is propagated by now, as reducing needs.
        if self.clauses.len() > self.reduce_at || self.is_crowded {
            self.work += 3 * self.clauses.literal_count() as u64;
            self.clauses.reduce(&self.truth);
            self.reduce_at += MORE_CLAUSES;
        }
    }

    fn decide(&mut self) -> Option<Literal> {
        if self.state.open_items().is_empty() {
            return self.state.spare_option(&mut self.work).map(|option| Literal::new(option, true));
        }
        let item = self.weights.item(&mut self.state, &mut self.random, &mut self.work);
        // The option whose items are the most troubled fails soonest.
        let state = &self.state;
        let weights = &self.weights;
        let trouble = |&option: &u32| {
            state
                .instance
                .items_of(option)
                .iter()
                .map(|&item| 1.0 / weights.ease(state, item))
                .sum::<f32>()
                .to_bits()
        };
        self.work += 4 * state.columns[item as usize].len() as u64;
        state.live_options(item).max_by_key(trouble).map(|option| Literal::new(option, true))
    }

    fn step(&mut self) -> Option<Vec<u32>> {
        if let Err(conflict) = self.propagate() {
            self.is_over = self.decisions.is_empty();
            if !self.is_over {
                self.conflicts += 1;
                let options = self.analyse(conflict);
                self.forbid(options, false);
                self.weights.fade(FADING);
            }
        } else if self.conflicts >= self.restart_at {
            self.restart();
        } else if let Some(literal) = self.decide() {
            self.decisions.push(self.trail.len() as u32);
            self.assign(literal, Reason::Decision);
        } else {
            let solution =
                self.trail.iter().filter(|it| it.is_chosen()).map(|it| it.option() as u32).collect();
            self.is_over = self.decisions.is_empty();
            if !self.is_over {
                self.forbid(
                    self.decisions.iter().map(|&it| self.trail[it as usize].option() as u32).collect(),
                    true,
                );
            }
            return Some(solution);
        }
        None
    }
}

impl Seeker for Learning {
    /// Learning is worth much more time while it keeps settling options for good.
    fn promise(&mut self) -> f64 {
        let settled = self.decisions.first().map_or(self.trail.len(), |&first| first as usize);
        if self.conflicts > JUDGED_AFTER + self.judged_at.1 / 2 * 3 {
            let gain = (settled - self.judged_at.0) as f64 / (self.facts.len() - self.judged_at.0) as f64;
            let change = if gain > SETTLING { PROMISE_RISE } else { PROMISE_FALL };
            self.promise = (self.promise * change).clamp(PROMISE.start, PROMISE.end);
            self.judged_at = (settled, self.conflicts);
        }
        self.promise
    }
}

impl Method for Learning {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        let bytes = LITERAL_BYTES * self.clauses.literal_count();
        self.is_crowded = meter.limits().room(bytes.min(LITERAL_BYTES * MAX_LITERALS), 4) < bytes;
        while meter.work() < until && !self.is_over {
            if self.conflicts > u32::MAX / 2 {
                return Ok(Status::Retired);
            }
            let found = self.step();
            meter.charge(20 + std::mem::take(&mut self.work) + self.state.take_work());
            if let Some(chosen) = found {
                return Ok(Status::Found(self.state.instance.origin.solution(chosen).collect()));
            }
            meter.check()?;
        }
        Ok(if self.is_over { Status::Exhausted } else { Status::Paused })
    }
}
