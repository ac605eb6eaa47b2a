//! The steps of a sweep. They speak of two kinds of new variable:
//!
//! ```text
//! y   for an item and one of its options    neither that option nor a later one covers the item
//! g   for a stage and a cost                the options before the stage cost at least so much
//! ```
//!
//! Each state is a clause: if so much is spent, some item that it leaves uncovered gets no later option. That follows
//! from the clauses of its two successors, by unit propagation on a few constraints that the step names.

use foldhash::HashMap;

use super::course::{BITS, Decision};
use super::{State, Sweep, TOO_DEAR, UNCOVERED};
use crate::core::bitset::set_bits;
use crate::format::opb::{ConstraintId, Term};
use crate::proof::tuning::{PRICE_PARTS, TERM_WORK};
use crate::{Meter, Stop};

/// The definition of a `y`.
#[derive(Clone, Copy)]
struct Tail {
    /// An item's first option needs none, since the item's own bound says that some option covers it.
    term: Option<Term>,
    /// `y`, or one of the options.
    covered: ConstraintId,
    /// `y`, or the first of the options, or not the next `y`.
    passed: ConstraintId,
}

/// The definition of a `g`.
#[derive(Clone, Copy)]
struct Spending {
    term: Term,
    /// It holds only if that much is spent, and it holds if that much is.
    only_if: ConstraintId,
    whenever: ConstraintId,
}

struct Writer<'s, 'a, 'l> {
    sweep: &'s mut Sweep<'a, 'l>,
    /// Beside the values of the course's `stages_of`.
    tails: Vec<Tail>,
    /// By stage and cost.
    spendings: HashMap<(usize, u64), Spending>,
    /// For the present stage: what links a cost before it to one after it, and the bound at each cost after it.
    links: HashMap<(u64, u64), ConstraintId>,
    bounds: HashMap<u64, ConstraintId>,
    /// What the next stage no longer needs.
    spent: Vec<ConstraintId>,
}

pub(super) fn refutation(sweep: &mut Sweep, meter: &mut Meter) -> Result<(), Stop> {
    let stages = sweep.layers.len() - 1;
    let (spendings, links, bounds) = Default::default();
    let mut writer = Writer { sweep, tails: Vec::new(), spendings, links, bounds, spent: Vec::new() };
    // Definitions come first, since the checker indexes all that it holds to check one.
    writer.define_tails(meter)?;
    writer.define_spending(0, 0);
    for stage in 0..stages {
        for cost in writer.sweep.costs_after(stage) {
            writer.define_spending(stage + 1, cost);
            meter.spend(TERM_WORK * stage as u64)?;
        }
    }
    let mut clauses = Vec::new();
    for stage in (0..stages).rev() {
        clauses = writer.refute_layer(stage, &clauses, meter)?;
    }
    Ok(())
}

impl Writer<'_, '_, '_> {
    fn define_tails(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Sweep { premises, course, log, .. } = self.sweep;
        let term_of = |&stage: &u32| premises.formula.option(course.stages[stage as usize].option);
        for (stages, row) in course.stages_of.iter().zip(&premises.formula.rows) {
            let Some(covered) = row.at_least else { continue };
            self.tails.push(Tail { term: None, covered, passed: covered });
            for place in 1..stages.len() {
                let later = || stages[place..].iter().map(term_of);
                let term = Term::new('y', self.tails.len());
                let covered = log.define(term, later().map(|option| (1, option)), 1);
                let none = log.define(!term, later().map(|option| (1, !option)), later().len() as u128);
                let before = self.tails.last_mut().expect("the first has been added");
                let terms = before.term.into_iter().chain([term_of(&stages[place - 1]), !term]);
                before.passed = log.clause(terms, &[none, before.covered]);
                self.tails.push(Tail { term: Some(term), covered, passed: covered });
                meter.spend(TERM_WORK * stages.len() as u64)?;
            }
        }
        Ok(())
    }

    fn define_spending(&mut self, stage: usize, cost: u64) {
        let Sweep { premises, matrix, course, log, .. } = self.sweep;
        let options = course.stages[..stage].iter().map(|stage| stage.option);
        let terms = options.map(|option| (matrix.costs[option as usize], premises.formula.option(option)));
        let total: u128 = terms.clone().map(|(cost, _)| cost).sum();
        let term = Term::new('g', self.spendings.len());
        let only_if = log.define(!term, terms.clone(), cost.into());
        let whenever =
            log.define(term, terms.map(|(cost, term)| (cost, !term)), total + 1 - u128::from(cost));
        self.spendings.insert((stage, cost), Spending { term, only_if, whenever });
    }

    /// The definition for an item's first option from a stage on, if it has any.
    fn tail(&self, item: usize, stage: usize) -> Option<Tail> {
        let stages_of = &self.sweep.course.stages_of;
        let passed = stages_of[item].partition_point(|&other| (other as usize) < stage);
        self.tails[stages_of.span(item)].get(passed).copied()
    }

    /// Derives what the options before a stage may cost, less the prices of the items that they leave to the others.
    fn price_the_rest(&mut self, stage: usize) -> ConstraintId {
        let priced = |(item, &price): (usize, &i128)| Some((self.tail(item, stage)?.covered, price as u128));
        let multiples: Vec<_> = self.sweep.prices.iter().enumerate().filter_map(priced).collect();
        let Sweep { premises, course, log, cutoff, .. } = self.sweep;
        log.put(format_args!("pol"));
        log.put_sum(multiples.into_iter().chain([(cutoff.id, PRICE_PARTS as u128)]));
        for later in &course.stages[stage..] {
            log.put(format_args!(" {} w", premises.formula.option(later.option)));
        }
        log.derive(format_args!(""))
    }

    /// Derives a clause for each state before a stage, from those of the states after it.
    fn refute_layer(
        &mut self,
        stage: usize,
        after: &[ConstraintId],
        meter: &mut Meter,
    ) -> Result<Vec<ConstraintId>, Stop> {
        let Sweep { matrix, course, .. } = &*self.sweep;
        let mut terms = [None; BITS];
        for (item, &bit) in course.bits.iter().enumerate() {
            if let Some((bit, term)) = bit.zip(self.tail(item, stage).and_then(|tail| tail.term)) {
                terms[bit] = Some(term);
            }
        }
        let mut passed = [0; BITS];
        for (item, bit) in course.items(matrix, stage) {
            passed[bit] = self.tail(item, stage).expect("the stage's option holds it").passed;
        }
        let Decision { covers, arriving, .. } = course.stages[stage];
        meter.spend(TERM_WORK * matrix.size())?;
        let rest = self.price_the_rest(stage + 1);
        let mut clauses = Vec::new();
        let mut hints = Vec::new();
        for place in 0..self.sweep.layers[stage].len() {
            let state = self.sweep.layers[stage][place];
            hints.clear();
            hints.extend(self.rule_out(stage, state, true, after, rest).into_iter().flatten());
            hints.extend(set_bits((state.uncovered | arriving) & covers).map(|bit| passed[bit]));
            hints.extend(self.rule_out(stage, state, false, after, rest).into_iter().flatten().rev());
            let uncovered = set_bits(state.uncovered).filter_map(|bit| terms[bit]);
            let spending = self.spendings[&(stage, state.cost)].term;
            clauses.push(self.sweep.log.clause(uncovered.chain([!spending]), &hints));
            meter.spend(TERM_WORK * BITS as u64)?;
        }
        self.links.clear();
        self.bounds.clear();
        self.sweep.log.delete(self.spent.drain(..).chain([rest]).chain(after.iter().copied()));
        Ok(clauses)
    }

    /// What refutes a successor of a state, and what links the costs of the two. `None` if it needs no refuting.
    fn rule_out(
        &mut self,
        stage: usize,
        state: State,
        takes: bool,
        after: &[ConstraintId],
        rest: ConstraintId,
    ) -> Option<[ConstraintId; 2]> {
        let successor = state.successors[usize::from(takes)];
        let cost = match successor {
            UNCOVERED => return None,
            TOO_DEAR => state.cost + if takes { self.sweep.cost_of(stage) } else { 0 },
            _ => self.sweep.layers[stage + 1][successor as usize].cost,
        };
        let before = self.spendings[&(stage, state.cost)];
        let later = self.spendings[&(stage + 1, cost)];
        let mut add_up = |first: ConstraintId, factor: i128, second: ConstraintId| {
            let id = self.sweep.log.derive(format_args!("pol {first} {factor} * {second} +"));
            self.spent.push(id);
            id
        };
        let refutation = match successor {
            TOO_DEAR => *self.bounds.entry(cost).or_insert_with(|| add_up(later.only_if, PRICE_PARTS, rest)),
            _ => after[successor as usize],
        };
        let link =
            self.links.entry((state.cost, cost)).or_insert_with(|| add_up(before.only_if, 1, later.whenever));
        Some([refutation, *link])
    }
}
