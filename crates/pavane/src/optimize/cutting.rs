//! Strengthens a linear program with rounds of cuts.

use fastrand::Rng;

use super::cut::{Cut, deepest};
use super::matrix::Matrix;
use super::partial::Partial;
use super::program::Program;
use super::{clique, gomory, zero_half};
use crate::Meter;

const ROUNDS: usize = 30;
/// Rounds go on while they close this share of the gap.
const WORTH_A_ROUND: f64 = 0.03;
/// Cuts make every node slower, so they stay only if they close this share of the gap.
const WORTH_KEEPING: f64 = 0.2;
/// The gap is taken to be at most this share of the bound.
const LIKELY_GAP: f64 = 0.05;

/// How the rounds ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gain {
    /// Too little to pay for slower nodes, so the program is as it was.
    Slight,
    Great,
    /// The bound was still rising at the deadline.
    Growing,
}

/// Sums of long items are longer still, and cost more at each node than they save in nodes. That sets in later
/// with equal costs, where the plain relaxation is weaker, and where items overlap, as on a map or a board.
fn suits_halves(matrix: &Matrix) -> bool {
    const SAMPLES: usize = 100;
    let length = matrix.one_count().div_ceil(matrix.item_count());
    let rng = &mut Rng::with_seed(0);
    let is_shared = |_| {
        let item = rng.u32(matrix.item_numbers());
        let [first, second] = [(); 2].map(|()| rng.choice(matrix.options_of(item)).copied());
        let neighbour = *rng.choice(matrix.items_of(first?))?;
        (first != second && neighbour != item)
            .then_some(matrix.items_of(second?).binary_search(&neighbour).is_ok())
    };
    length <= if matrix.has_equal_costs() { 12 } else { 5 }
        || (length <= 40
            && (0..20 * SAMPLES).filter_map(is_shared).take(SAMPLES).filter(|&is| is).count() >= SAMPLES / 7)
}

/// `own` is the program's matrix without its cuts.
fn separate(own: &Matrix, program: &mut Program, meter: &mut Meter) -> Vec<Cut> {
    let values = program.relaxation.values();
    let mut cuts = clique::separate(own, &values, meter);
    // Cliques are sparse and strong, so other cuts wait until those run short.
    if cuts.len() >= 10 {
        return cuts;
    }
    let mut others = gomory::separate(&program.matrix, &mut program.relaxation, &values, meter);
    if others.len() >= 3 || suits_halves(own) {
        others.extend(zero_half::separate(&program.matrix, &values, meter));
    }
    cuts.extend(deepest(others, &values));
    cuts
}

/// Adds cuts to a solved program for the matrix `own`, and leaves it solved.
pub(super) fn strengthen<'a>(
    own: &'a Matrix,
    program: &mut Program<'a>,
    cutoff: u128,
    deadline: u64,
    memory: usize,
    meter: &mut Meter,
) -> Gain {
    let first = program.relaxation.ledger.estimate();
    // A cutoff that is far off comes from a poor solution, or none, and says little about the true gap.
    let gap = (cutoff as f64 - 1.0 - first).min(LIKELY_GAP * first + 1.0).max(0.0);
    let (mut reached, mut stalls, mut gain) = (first, 0, Gain::Great);
    let mut latest: Option<Program> = None;
    for round in 0..=ROUNDS {
        let current = latest.as_mut().unwrap_or(program);
        if meter.work() > deadline && stalls == 0 {
            gain = Gain::Growing;
            break;
        }
        let is_last =
            round == ROUNDS || meter.work() > deadline || stalls == 2 || (round == 1 && stalls == 1);
        let found = if is_last { Vec::new() } else { separate(own, current, meter) };
        let is_last = found.is_empty();
        if meter.check().is_err() || (is_last && reached - first <= WORTH_KEEPING * gap) {
            return Gain::Slight;
        }
        let mut room = own.one_count() / 2 + 200;
        let fits = |cut: &Cut| room.checked_sub(cut.options.len()).inspect(|&left| room = left).is_some();
        let mut next =
            current.with(own, found.into_iter().filter(fits).take(own.item_count() / 4 + 10), memory, meter);
        let is_open =
            next.relaxation.solve(&Partial::new(&next.matrix), cutoff, deadline.saturating_mul(2), meter);
        let bound = next.relaxation.ledger.estimate();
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
    gain
}
