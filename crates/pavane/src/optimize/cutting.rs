//! Strengthens a relaxation with rounds of cuts.
//!
//! A cut is one more item of the matrix, in which an option with coefficient 2 is listed twice. Propagation,
//! the ledger and the simplex method all take that as it is; reductions and heuristics never see it.

use super::matrix::{Matrix, UNBOUNDED, transposed};
use super::meter::Meter;
use super::partial::Partial;
use super::relaxation::Relaxation;
use super::{clique, zero_half};

const ROUNDS: usize = 30;
/// Rounds go on while they close this share of the gap.
const WORTH_A_ROUND: f64 = 0.03;
/// Cuts make every node slower, so they stay only if they close this share of the gap.
const WORTH_KEEPING: f64 = 0.2;

/// An inequality that every solution meets: at least `low` of `options`, which may repeat.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub options: Vec<u32>,
    pub low: u32,
}

/// Cliques are sparse and strong, so other cuts wait until those run short.
fn separate(matrix: &Matrix, values: &[f64], meter: &mut Meter) -> Vec<Cut> {
    let mut cuts = clique::separate(matrix, values, meter);
    if cuts.len() < 10 {
        cuts.extend(zero_half::separate(matrix, values, meter));
    }
    cuts
}

fn with_cuts(matrix: &Matrix, cuts: &[Cut]) -> Matrix {
    let mut options_of = matrix.options_of.clone();
    cuts.iter().for_each(|cut| _ = options_of.push(cut.options.iter().copied()));
    Matrix {
        items_of: transposed(&options_of, matrix.option_count()),
        options_of,
        low: matrix.low.iter().copied().chain(cuts.iter().map(|cut| cut.low)).collect(),
        high: matrix.high.iter().copied().chain(cuts.iter().map(|_| UNBOUNDED)).collect(),
        costs: matrix.costs.clone(),
        colours_of: matrix.colours_of.clone(),
        wearers: matrix.wearers.clone(),
    }
}

/// Solves `relaxation`, and gives the matrix with cuts and its relaxation if they are much stronger.
pub(super) fn strengthen(
    matrix: &Matrix,
    relaxation: &mut Relaxation,
    cutoff: u128,
    meter: &mut Meter,
) -> Option<(Matrix, Relaxation)> {
    // Sums of long items are longer still, and cost more at each node than they save in nodes. That sets in
    // later with equal costs, where the plain relaxation is weaker.
    let longest = if matrix.has_equal_costs() { 12 } else { 5 };
    (matrix.items_of.values().len() <= longest * matrix.item_count()).then_some(())?;
    relaxation.solve(&Partial::new(matrix), cutoff, meter).then_some(())?;
    let deadline = 12 * meter.work() + 100_000_000;
    let first = relaxation.ledger.estimate();
    // A cutoff that is far off comes from a poor solution, or none, and says little about the true gap.
    let gap = (cutoff as f64 - 1.0 - first).min(0.3 * first + 1.0).max(0.0);
    let (mut cuts, mut reached, mut stalls) = (Vec::<Cut>::new(), first, 0);
    let mut latest: Option<(Matrix, Relaxation)> = None;
    for round in 0..=ROUNDS {
        let (current, solved) =
            latest.as_ref().map_or((matrix, &*relaxation), |(matrix, solved)| (matrix, solved));
        let is_last =
            round == ROUNDS || meter.work() > deadline || stalls == 2 || (round == 1 && stalls == 1);
        let found = if is_last { Vec::new() } else { separate(current, &solved.values(), meter) };
        if meter.stopped() || (found.is_empty() && reached - first <= WORTH_KEEPING * gap) {
            return None;
        }
        // Cuts that no longer press go, and the tight items are numbered to match.
        let mut tight = solved.simplex.tight_rows().to_vec();
        tight.sort_unstable();
        let own = tight.partition_point(|&item| (item as usize) < matrix.item_count());
        cuts = tight.drain(own..).map(|item| cuts[item as usize - matrix.item_count()].clone()).collect();
        tight.extend((matrix.item_count() as u32..).take(cuts.len()));
        let is_last = found.is_empty();
        let mut room = matrix.items_of.values().len() / 2 + 200;
        let fits = |cut: &Cut| room.checked_sub(cut.options.len()).inspect(|&left| room = left).is_some();
        cuts.extend(found.into_iter().filter(fits).take(matrix.item_count() / 4 + 10));
        let stronger = with_cuts(matrix, &cuts);
        meter.spend(6 * stronger.size());
        let mut next = solved.carry_over(&stronger, tight, meter);
        let is_open = next.solve(&Partial::new(&stronger), cutoff, meter);
        let bound = next.ledger.estimate();
        latest = Some((stronger, next));
        if !is_open || is_last {
            break;
        }
        let left = first + gap - reached;
        stalls = if bound - reached > WORTH_A_ROUND * left { 0 } else { stalls + 1 };
        reached = bound;
    }
    latest
}
