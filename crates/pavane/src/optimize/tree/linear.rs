//! Branch and bound on the linear relaxation, with reduced-cost fixing at every node.

use fastrand::Rng;

use super::branching::Branching;
use super::dive::{Branched, Brancher};
use super::orbital::Excluding;
use super::tuning::{BLUR, GREATEST_GAIN, TAKING_SHARE};
use crate::Stop;
use crate::optimize::bound::exact::Combination;
use crate::optimize::context::Context;
use crate::optimize::heuristics::bargains::bargains;
use crate::optimize::lp::relaxation::{LpRelaxation, WHOLE};
use crate::optimize::lp::simplex::Basis;
use crate::optimize::memory::fits;
use crate::optimize::partial::{Fate, Partial};

/// What a dive is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// Branch so that the tree is small.
    Prove,
    /// Take what the relaxation likes best, to reach solutions soon. A seed other than 0 blurs its
    /// likes, so that dives differ.
    Find(u64),
}

pub(crate) struct Linear<'a> {
    partial: Partial<'a>,
    relaxation: LpRelaxation,
    pub branching: Branching,
    aim: Aim,
    is_covering: bool,
    /// The branch that led to this node, to learn from.
    latest: Option<LpBranch>,
    /// Saved bases that are not in use, and the bytes of all that were made.
    spare_bases: Vec<Basis>,
    basis_bytes: usize,
    is_first: bool,
    /// For a proof: the bounds that have closed a node or decided an option.
    pub combinations: Option<Vec<Combination>>,
}

#[derive(Clone, Copy)]
struct LpBranch {
    option: u32,
    /// The option's value and the bound before the branch, if the value was fractional.
    before: Option<(f64, f64)>,
}

/// The node in which the branch's option is dropped.
pub(crate) struct LinearSibling {
    mark: usize,
    branch: LpBranch,
    basis: Option<Basis>,
}

impl LinearSibling {
    pub fn option(&self) -> u32 {
        self.branch.option
    }
}

impl<'a> Linear<'a> {
    pub fn new(partial: Partial<'a>, relaxation: LpRelaxation, branching: Branching, aim: Aim) -> Self {
        let is_covering = partial.matrix.is_covering();

        Self {
            partial,
            relaxation,
            branching,
            aim,
            is_covering,
            latest: None,
            spare_bases: Vec::new(),
            basis_bytes: 0,
            is_first: true,
            combinations: None,
        }
    }

    /// Solves and tightens the node until nothing changes. Gives the free columns in the relaxed solution,
    /// with their values, or `None` if the node is closed.
    fn bound(&mut self, context: &mut Context) -> Result<Option<Vec<(usize, f64)>>, Stop> {
        loop {
            let cutoff = context.cutoff();
            let is_consistent = self.partial.propagate() && self.partial.cost() < cutoff;
            let is_open =
                is_consistent && self.relaxation.solve(&self.partial, cutoff, u64::MAX, context.meter)?;
            self.learn(is_open, cutoff);
            if !is_open {
                self.record_if(is_consistent);
                return Ok(None);
            }
            let mut support = self.relaxation.support();
            let solved_at = self.partial.mark();
            self.round(&support, context);
            let is_open = self.relaxation.exact.tighten(&mut self.partial, context.cutoff());
            self.record_if(!is_open || self.partial.mark() > solved_at);
            context
                .meter
                .spend(std::mem::take(&mut self.partial.work) + 3 * self.partial.free().len() as u64 + 500)?;
            if !is_open {
                return Ok(None);
            }
            let fate = |column: usize| self.partial.fate(self.relaxation.options[column]);
            let whole =
                support.iter().filter(|&&(column, value)| fate(column) == Fate::Taken && value > 1.0 - WHOLE);
            let is_stale = whole.count() < self.partial.taken().len()
                || support.iter().any(|&(column, _)| fate(column) == Fate::Dropped);
            if !is_stale || self.partial.mark() == solved_at {
                support.retain(|&(column, _)| fate(column) == Fate::Free);
                return Ok(Some(support));
            }
        }
    }

    fn record_if(&mut self, was_used: bool) {
        if let Some(combinations) = self.combinations.as_mut().filter(|_| was_used) {
            combinations.push(self.relaxation.exact.combination());
        }
    }

    fn learn(&mut self, is_open: bool, cutoff: u128) {
        if let Some(LpBranch { option, before: Some((value, before)) }) = self.latest.take() {
            let after = if is_open { self.relaxation.exact.estimate() } else { cutoff as f64 - 1.0 };
            // With no solution known, the cutoff says nothing of how much the branch gained.
            let gain = (after - before).min(GREATEST_GAIN * before.abs() + 1.0);
            self.branching.note(option, self.partial.fate(option) == Fate::Taken, value, gain);
        }
    }

    /// Rounds the relaxed solution, and suggests that if it is a solution.
    fn round(&self, support: &[(usize, f64)], context: &mut Context) {
        let matrix = context.matrix;
        let is_whole = support.iter().all(|&(_, value)| value > 1.0 - WHOLE);
        if !self.is_covering && !is_whole && matrix.knapsack.is_none() {
            return;
        }
        let mut support: Vec<_> =
            support.iter().map(|&(column, value)| (self.relaxation.options[column], value)).collect();
        if self.is_covering || is_whole {
            support.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            let mut options: Vec<u32> = support.iter().map(|&(option, _)| option).collect();
            context
                .meter
                .charge(options.iter().map(|&option| 30 + 3 * matrix.items_of(option).len() as u64).sum());
            if matrix.is_solution(&options) {
                matrix.trim(&mut options);
                context.suggest(&options);
            }
        } else {
            support.retain(|&(option, value)| value > 0.5 - WHOLE && !matrix.is_waiver(option));
            support.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
            let liked: Vec<u32> = support.iter().map(|&(option, _)| option).collect();
            if let Some(solution) = bargains(Partial::new(matrix), &liked, context.meter) {
                context.suggest(&solution);
            }
        }
    }

    fn save_basis(&mut self, context: &mut Context) -> Option<Basis> {
        let bytes = self.relaxation.simplex.basis_bytes();
        if self.spare_bases.is_empty() && fits(2 * (self.basis_bytes + bytes), context.meter.limits()) {
            self.basis_bytes += bytes;
            self.spare_bases.push(Basis::default());
        }
        let mut basis = self.spare_bases.pop()?;
        self.relaxation.simplex.save(&mut basis);
        context.meter.charge(bytes as u64 / 16);
        Some(basis)
    }

    /// An option to branch on where the relaxation is whole and yet does not close the node.
    fn any_option(&self, support: &[(usize, f64)], context: &Context) -> Option<u32> {
        let is_needy = |&item: &u32| self.partial.need(item) > 0;
        let is_useful = |&option: &u32| self.partial.matrix.items_of(option).iter().any(is_needy);
        let relaxed = support.iter().map(|&(column, _)| self.relaxation.options[column]).find(is_useful);
        let needed = || self.partial.free_options_of(*self.partial.needy().first()?).next();
        relaxed.or_else(needed).or(self.partial.free().first().copied().filter(|_| context.wants_supersets()))
    }
}

impl Brancher for &mut Linear<'_> {
    type Sibling = LinearSibling;

    fn step(&mut self, context: &mut Context) -> Result<Branched<LinearSibling>, Stop> {
        let Some(mut support) = self.bound(context)? else { return Ok(Branched::Closed) };
        if std::mem::take(&mut self.is_first) {
            self.relaxation.prune(&self.partial);
            let Some(renumbered) = self.bound(context)? else { return Ok(Branched::Closed) };
            support = renumbered;
        }
        let bound = self.relaxation.exact.bound();
        let estimate = self.relaxation.exact.estimate();
        let mut fractional: Vec<_> =
            support.iter().copied().filter(|&(_, value)| value < 1.0 - WHOLE).collect();
        // Taking a waiver decides next to nothing, so those come last.
        let spends = |&(column, _): &(usize, f64)| !context.matrix.is_waiver(self.relaxation.options[column]);
        if fractional.iter().any(spends) {
            fractional.retain(spends);
        }
        let is_done = self.partial.needy().is_empty();
        let basis = if is_done { None } else { self.save_basis(context) };
        let branch = if fractional.is_empty() || is_done {
            let Some(option) = self.any_option(&support, context) else {
                context.offer(self.partial.taken());
                return Ok(Branched::Closed);
            };
            LpBranch { option, before: None }
        } else {
            self.relaxation.follow(&self.partial);
            let (column, value) = match self.aim {
                Aim::Find(seed) => {
                    let blur =
                        |column| if seed == 0 { 0.0 } else { Rng::with_seed(seed ^ column << 32).f64() };
                    let liking = |&(column, value): &(usize, f64)| value + BLUR * blur(column as u64);
                    *fractional
                        .iter()
                        .min_by(|a, b| liking(b).total_cmp(&liking(a)))
                        .expect("one is fractional")
                }
                Aim::Prove => self.branching.choose(
                    &mut self.relaxation,
                    &fractional,
                    basis.as_ref(),
                    context.cutoff(),
                    context.meter,
                )?,
            };
            LpBranch { option: self.relaxation.options[column], before: Some((value, estimate)) }
        };
        let other = LinearSibling { mark: self.partial.mark(), branch, basis };
        self.partial.decide(branch.option, Fate::Taken);
        self.latest = Some(branch);
        Ok(Branched::Split { other, bound, share: TAKING_SHARE })
    }

    fn resume(&mut self, open: LinearSibling) {
        self.partial.undo(open.mark);
        self.partial.decide(open.branch.option, Fate::Dropped);
        self.latest = Some(open.branch);
        if let Some(basis) = open.basis {
            self.relaxation.simplex.restore(&basis);
            self.spare_bases.push(basis);
        }
    }

    fn describe(&self, open: Option<&LinearSibling>) -> (Vec<u32>, Vec<u32>) {
        self.partial.describe(open.map(|open| (open.mark, open.branch.option)))
    }
}

impl Excluding for &mut Linear<'_> {
    fn exclude(&mut self, option: u32) {
        self.partial.decide(option, Fate::Dropped);
    }
}
