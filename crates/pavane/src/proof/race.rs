//! Chooses the method that refutes the premises, and has it write its steps.

use std::cell::OnceCell;

use super::ProofError;
use super::counting::Counting;
use super::learning::{Learning, Scribe};
use super::log::Log;
use super::sweep::Sweep;
use super::tree::Tree;
use super::tuning::{MATRIX_BYTES, TURN};
use crate::core::instance::Instance;
use crate::core::scheduler::{Method, Status};
use crate::format::opb::{ConstraintId, Formula};
use crate::optimize::replay::{Matrix, Replay, Root, common_divisor};
use crate::{Limits, Meter, Stop};

/// A constraint that says that a solution costs less than `cost`.
#[derive(Clone, Copy)]
pub(super) struct Cutoff {
    pub cost: u128,
    pub id: ConstraintId,
}

/// What is to lead to a contradiction.
pub(super) struct Premises<'a> {
    pub formula: &'a Formula,
    /// In the costs of the matrix.
    pub cutoff: Option<Cutoff>,
    pub limits: &'a Limits,
    divisor: u128,
    matrix: OnceCell<Matrix>,
    root: OnceCell<Root>,
}

impl<'a> Premises<'a> {
    /// Divides the cutoff by what all costs have in common, so that bounds round up to that.
    pub fn new(formula: &'a Formula, cutoff: Option<Cutoff>, log: &mut Log, limits: &'a Limits) -> Self {
        let divisor = common_divisor(formula.instance.costs.iter().copied());
        let cutoff = cutoff.map(|Cutoff { cost, id }| Cutoff {
            cost: cost.div_ceil(divisor),
            id: if divisor > 1 { log.derive(format_args!("pol {id} {divisor} d")) } else { id },
        });
        Self { formula, cutoff, limits, divisor, matrix: OnceCell::new(), root: OnceCell::new() }
    }

    pub fn matrix(&self) -> &Matrix {
        self.matrix.get_or_init(|| {
            let instance = &self.formula.instance;
            let costs = instance.costs.iter().map(|cost| cost / self.divisor).collect();
            Matrix::new(Instance { costs, ..instance.clone() })
        })
    }

    pub fn root(&self, meter: &mut Meter) -> Result<&Root, Stop> {
        if let Some(root) = self.root.get() {
            return Ok(root);
        }
        // A rounding takes an option and its complement for two variables, where the checker has one.
        let takes_cuts = self.formula.knapsack.is_none() && self.formula.least_objective() == 0;
        let root = Root::new(self.matrix(), self.cutoff.filter(|_| takes_cuts).map(|it| it.cost), meter)?;
        Ok(self.root.get_or_init(|| root))
    }

    /// The constraint that a price presses on, and how many times it is taken. After the items come the `cuts`.
    pub fn pressed(&self, item: u32, price: i64, cuts: &[ConstraintId]) -> Option<(ConstraintId, u128)> {
        let rows = &self.formula.rows;
        let id = match rows.get(item as usize) {
            Some(row) if price > 0 => row.at_least?,
            Some(row) => row.at_most?,
            None => cuts[item as usize - rows.len()],
        };
        Some((id, price.unsigned_abs().into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Technique {
    Backtracking,
    Shortage,
    Residues,
    Learning,
    LinearTree,
    Sweep,
}

/// It is exhausted once unit propagation gives a contradiction, and has found something if the claim is false.
type Prover<'a> = Box<dyn Method<Answer = ()> + 'a>;

impl Technique {
    /// Backtracking comes first, and so the others never see what unit propagation settles.
    pub const ALL: [Self; 6] =
        [Self::Backtracking, Self::Shortage, Self::Residues, Self::Learning, Self::LinearTree, Self::Sweep];

    /// `None` if it does not apply.
    fn start<'a>(
        self,
        premises: &'a Premises,
        has_solution: bool,
        scribe: &'a mut Scribe,
        meter: &mut Meter<'a>,
    ) -> Result<Option<Prover<'a>>, Stop> {
        let limits = premises.limits;
        let ceiling = premises.cutoff.map_or(u128::MAX, |cutoff| cutoff.cost);
        let has_knapsack = premises.formula.knapsack.is_some();
        Ok(Some(match (self, premises.cutoff) {
            (Self::Backtracking, _) => Box::new(Tree::new(
                premises,
                Replay::plain(premises.matrix(), ceiling, limits),
                &[],
                scribe.log,
            )),
            (Self::Learning, _) if has_knapsack => return Ok(None),
            (Self::LinearTree, None) if !has_knapsack => return Ok(None),
            // These three know nothing of costs.
            (Self::Shortage | Self::Residues | Self::Learning, _) if has_solution => return Ok(None),
            (Self::Shortage, _) => Box::new(Counting::shortage(premises, scribe.log)),
            (Self::Residues, _) => Box::new(Counting::residues(premises, scribe.log)?),
            (Self::Learning, _) => Box::new(Learning::new(premises, scribe, meter)?),
            (Self::LinearTree, _) => {
                let root = premises.root(meter)?;
                let Some(replay) = Replay::linear(premises.matrix(), root, ceiling, meter) else {
                    return Ok(None);
                };
                Box::new(Tree::new(premises, replay, &root.cuts, scribe.log))
            }
            (Self::Sweep, Some(cutoff)) => match Sweep::new(premises, cutoff, scribe.log, meter)? {
                Some(sweep) => Box::new(sweep),
                None => return Ok(None),
            },
            (Self::Sweep, None) => return Ok(None),
        }))
    }
}

/// Derives a contradiction, and says how.
pub(super) fn refute(
    premises: &Premises,
    techniques: &[Technique],
    has_solution: bool,
    log: &mut Log,
) -> Result<Technique, ProofError> {
    let limits = premises.limits;
    let _memory = limits.reserve(MATRIX_BYTES * premises.formula.instance.size() as usize)?;
    let winner = rehearse(premises, techniques, has_solution)?;
    let mut meter = limits.meter();
    let mut scribe = Scribe::new(premises.formula, log);
    let prover = winner.start(premises, has_solution, &mut scribe, &mut meter)?;
    let status = prover.map(|mut prover| prover.advance(&mut meter, u64::MAX)).transpose()?;
    match status {
        Some(Status::Exhausted) => _ = log.clause([], &[]),
        Some(Status::Found(())) => return Err(ProofError::False),
        _ => return Err(Stop::MemoryLimit.into()),
    }
    Ok(winner)
}

/// Runs the techniques in silence, each for as long as the others, until one ends.
fn rehearse(
    premises: &Premises,
    techniques: &[Technique],
    has_solution: bool,
) -> Result<Technique, ProofError> {
    let limits = premises.limits;
    let mut logs: Vec<Log> = techniques.iter().map(|_| Log::silent(limits)).collect();
    let mut scribes: Vec<Scribe> = logs.iter_mut().map(|log| Scribe::new(premises.formula, log)).collect();
    let mut waiting = techniques.iter().zip(&mut scribes);
    let mut running: Vec<(Technique, Prover, Meter)> = Vec::new();
    loop {
        limits.check()?;
        let laggard = (0..running.len()).min_by_key(|&place| running[place].2.work());
        if laggard.is_none_or(|place| running[place].2.work() > 0)
            && let Some((&technique, scribe)) = waiting.next()
        {
            let mut meter = limits.meter();
            match technique.start(premises, has_solution, scribe, &mut meter) {
                Err(Stop::MemoryLimit) => {}
                started => running.extend(started?.map(|prover| (technique, prover, meter))),
            }
            continue;
        }
        let place = laggard.ok_or(Stop::MemoryLimit)?;
        let (technique, prover, meter) = &mut running[place];
        let until = meter.work() + TURN;
        match prover.advance(meter, until) {
            Ok(Status::Paused) => {}
            Ok(Status::Exhausted) => return Ok(*technique),
            Ok(Status::Found(())) => return Err(ProofError::False),
            Ok(Status::Retired) | Err(Stop::MemoryLimit) => drop(running.remove(place)),
            Err(stop) => return Err(stop.into()),
        }
    }
}
