//! Strengthens a linear program with rounds of cuts.

pub(crate) mod clash;
pub(crate) mod clique;
pub(crate) mod gomory;
pub(crate) mod zero_half;

use super::tuning::{
    ENOUGH_CLIQUES, LIKELY_GAP, LIKELY_PACKING_GAP, OVERLAP_RARITY, PROMISING_GOMORY_CUTS, ROUNDS,
    SHORT_OVERLAPPING_ITEM, SHORT_UNIT_COST_ITEM, SHORT_WEIGHTED_ITEM, WORTH_A_ROUND, WORTH_KEEPING,
};
use crate::optimize::lp::cut::{Cut, deepest};
use crate::optimize::lp::program::Program;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::Partial;

use crate::{Limits, Meter, Stop};

/// Which cuts are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinds {
    All,
    /// These hold whatever options a reduction has left out.
    Clashes,
    /// Those that a proof can derive, which are all others.
    Explained,
}

/// How the rounds ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gain {
    /// Too little to pay for slower nodes, so the program is as it was.
    Slight,
    Great,
    /// The bound was still rising at the deadline.
    Growing,
}

/// Sums of long items are longer still, and cost more at each node than they save in nodes. That sets in later
/// with equal costs, where the plain relaxation is weaker, and where items overlap, as on a map or a board.
fn suits_halves(matrix: &Matrix, limits: &Limits) -> bool {
    const SAMPLES: usize = 100;
    let length = matrix.one_count().div_ceil(matrix.item_count());
    let rng = &mut limits.random(0);
    let is_shared = |_| {
        let item = rng.u32(matrix.item_numbers());
        let [first, second] = [(); 2].map(|()| rng.choice(matrix.options_of(item)).copied());
        let neighbour = *rng.choice(matrix.items_of(first?))?;
        (first != second && neighbour != item)
            .then_some(matrix.items_of(second?).binary_search(&neighbour).is_ok())
    };
    let short = if matrix.has_equal_costs() { SHORT_UNIT_COST_ITEM } else { SHORT_WEIGHTED_ITEM };
    let overlaps = (0..20 * SAMPLES).filter_map(is_shared).take(SAMPLES).filter(|&is| is);
    length <= short || (length <= SHORT_OVERLAPPING_ITEM && overlaps.count() >= SAMPLES / OVERLAP_RARITY)
}

/// Cuts stand in for the rows that colours lack, so those need more.
fn most_in_a_round(own: &Matrix) -> usize {
    own.item_count() / if own.has_colours() { 1 } else { 4 } + 10
}

/// `own` is the program's matrix without its cuts.
fn separate(own: &Matrix, program: &mut Program, kinds: Kinds, meter: &mut Meter) -> Result<Vec<Cut>, Stop> {
    let values = program.relaxation.values();
    let mut cuts = Vec::new();
    if kinds != Kinds::Explained && !own.has_no_clashes() {
        let reduced = &program.relaxation.exact.reduced;
        cuts.extend(clash::separate(own, &values, reduced, most_in_a_round(own), meter)?);
    }
    if kinds == Kinds::Clashes {
        return Ok(cuts);
    }
    cuts.extend(clique::separate(program.with_edges.unwrap_or(own), &values, meter)?);
    // Cliques are sparse and strong, so other cuts wait until those run short.
    if cuts.len() >= ENOUGH_CLIQUES {
        return Ok(cuts);
    }
    let mut others = gomory::separate(&program.matrix, &mut program.relaxation, &values, meter)?;
    if others.len() >= PROMISING_GOMORY_CUTS || suits_halves(own, meter.limits()) {
        others.extend(zero_half::separate(&program.matrix, &values, meter)?);
    }
    cuts.extend(deepest(others, &values));
    Ok(cuts)
}

/// Adds cuts to a solved program for the matrix `own`, and leaves it solved.
pub(crate) fn strengthen<'a>(
    own: &'a Matrix,
    program: &mut Program<'a>,
    cutoff: u128,
    deadline: u64,
    kinds: Kinds,
    meter: &mut Meter,
) -> Result<Gain, Stop> {
    strengthen_in_view(own, program, cutoff, deadline, kinds, |_| (), meter)
}

/// The same, and it shows the cuts of each round. Those that are new were found on the program of the round before.
pub(crate) fn strengthen_in_view<'a>(
    own: &'a Matrix,
    program: &mut Program<'a>,
    cutoff: u128,
    deadline: u64,
    kinds: Kinds,
    mut show: impl FnMut(&[Cut]),
    meter: &mut Meter,
) -> Result<Gain, Stop> {
    let first = program.relaxation.exact.estimate();
    // A cutoff that is far off comes from a poor solution, or none, and says little about the true gap.
    let is_packing = !own.has_no_clashes() && !own.has_colours() && kinds != Kinds::Explained;
    let likely_gap = if is_packing { LIKELY_PACKING_GAP } else { LIKELY_GAP };
    let gap = (cutoff as f64 - 1.0 - first).min(likely_gap * first + 1.0).max(0.0);
    let mut reached = first;
    let mut stalls = 0;
    let mut gain = Gain::Great;
    let mut latest: Option<Program> = None;
    for round in 0..=ROUNDS {
        let current = latest.as_mut().unwrap_or(program);
        if meter.work() > deadline && stalls == 0 {
            gain = Gain::Growing;
            break;
        }
        let is_last =
            round == ROUNDS || meter.work() > deadline || stalls == 2 || (round == 1 && stalls == 1);
        let found = if is_last { Vec::new() } else { separate(own, current, kinds, meter)? };
        let is_last = found.is_empty();
        if is_last && reached - first <= WORTH_KEEPING * gap {
            return Ok(Gain::Slight);
        }
        let mut room = own.one_count() / 2 + 200;
        let fits = |cut: &Cut| room.checked_sub(cut.options.len()).inspect(|&left| room = left).is_some();
        let mut next = current.with(own, found.into_iter().filter(fits).take(most_in_a_round(own)), meter);
        show(&next.cuts);
        let is_open =
            next.relaxation.solve(&Partial::new(&next.matrix), cutoff, deadline.saturating_mul(2), meter)?;
        let bound = next.relaxation.exact.estimate();
        latest = Some(next);
        if is_open && meter.work() > deadline.saturating_mul(2) {
            gain = Gain::Growing;
            break;
        }
        if !is_open || is_last {
            break;
        }
        stalls = if bound - reached > WORTH_A_ROUND * (first + gap - reached) { 0 } else { stalls + 1 };
        reached = bound;
    }
    if let Some(latest) = latest {
        *program = latest;
    }
    Ok(gain)
}
