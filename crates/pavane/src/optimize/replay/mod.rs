//! What a proof needs of the optimiser: a tree on a matrix that is not reduced, which tells how each node was closed.

mod root;

pub(crate) use self::root::Root;
pub(crate) use super::bound::exact::Combination;
use super::context::Context;
use super::incumbents::Incumbents;
pub(crate) use super::lp::cut::{Cut, Rounding};
use super::lp::relaxation::LpRelaxation;
pub(crate) use super::matrix::Matrix;
use super::partial::Partial;
use super::plan::{Keep, Plan};
pub(crate) use super::presolve::scale::common_divisor;
use super::presolve::{translate, waivers};
use super::question::Question;
use super::tree::branching::{Branching, Pseudocost};
use super::tree::dive::{Branched, Brancher};
use super::tree::linear::{Aim, Linear, LinearSibling};
use super::tree::plain::{Plain, PlainSibling};
use crate::core::instance::{Bounds, Entry, Instance};
use crate::{Limits, Meter, Problem, Stop, Subproblem};

/// The question with nothing reduced or merged, less the options that no solution may hold. Its costs are still values
/// where the most of those is sought.
pub(crate) fn restated(problem: &Problem, subproblem: &Subproblem, question: &Question) -> Instance {
    let mut whole = translate::written(problem, subproblem, question);
    // These have one option each. A parity argument can use them only as equations.
    whole.bounds[problem.item_count()..].fill(Bounds::ONCE);
    let mut is_allowed = translate::allowed(problem, subproblem, question);
    if question.objective.is_partial() {
        whole = waivers::restate_apart(whole, &is_allowed, problem, question).instance;
        is_allowed.resize(whole.option_count(), true);
    }
    whole.detach();
    let options: Vec<u32> = whole.option_numbers().filter(|&option| is_allowed[option as usize]).collect();
    whole.select(&whole.origin.items, &options)
}

/// The most value as the least cost. Each option gets an item of its own, and a complement that takes that item at the
/// cost of the option's value.
pub(crate) fn with_complements(valued: &Instance) -> Instance {
    let first = valued.item_count() as u32;
    let count = valued.option_count();
    let mut instance = Instance {
        bounds: [&valued.bounds[..], &vec![Bounds::ONCE; count]].concat(),
        costs: [&vec![0; count][..], &valued.costs].concat(),
        colour_count: valued.colour_count,
        ..Instance::default()
    };
    for option in valued.option_numbers() {
        instance.push_option(valued.entries(option).chain([Entry::plain(first + option)]));
    }
    for option in valued.option_numbers() {
        instance.push_option([Entry::plain(first + option)]);
    }
    instance.detach();
    instance
}

/// What became of a node.
pub(crate) enum Visit {
    /// The search goes on with this option taken, and later with it dropped.
    Split(u32),
    /// It goes on with the last option that was taken dropped, if there is one.
    Closed,
    /// A solution costs less than the cutoff.
    Solved,
}

enum Branches<'a> {
    Plain(Box<Plain<'a>>, Vec<PlainSibling>),
    Linear(Box<Linear<'a>>, Vec<LinearSibling>, &'a Root),
}

/// A depth-first search. Apart from its splits, each decision follows by unit propagation from the items' bounds and
/// colours, the knapsack, the cutoff, the cuts, and the combinations that were given at the node and above it.
pub(crate) struct Replay<'a> {
    matrix: &'a Matrix,
    incumbents: Incumbents<'a>,
    branches: Branches<'a>,
}

impl<'a> Replay<'a> {
    /// Backtracking, with no bound but the cost so far.
    pub fn plain(matrix: &'a Matrix, cutoff: u128, limits: &'a Limits) -> Self {
        let plain = Plain::new(matrix, &vec![0.0; matrix.item_count()]);
        Self::new(matrix, cutoff, Branches::Plain(Box::new(plain), Vec::new()), limits)
    }

    /// Branch and bound on the linear relaxation. `None` if its bounds would round the loads.
    pub fn linear(matrix: &'a Matrix, root: &'a Root, cutoff: u128, meter: &mut Meter<'a>) -> Option<Self> {
        let strengthened = root.strengthened.as_ref().unwrap_or(matrix);
        let mut prices = root.prices.clone();
        prices.resize(strengthened.item_count(), 0.0);
        let relaxation = LpRelaxation::new(strengthened, &prices, meter);
        if relaxation.exact.rounds_loads() {
            return None;
        }
        let branching = Branching::new(vec![Pseudocost::default(); matrix.option_count()]);
        let mut linear = Linear::new(Partial::new(strengthened), relaxation, branching, Aim::Prove);
        linear.combinations = Some(Vec::new());
        Some(Self::new(matrix, cutoff, Branches::Linear(Box::new(linear), Vec::new(), root), meter.limits()))
    }

    fn new(matrix: &'a Matrix, ceiling: u128, branches: Branches<'a>, limits: &'a Limits) -> Self {
        let plan = Plan {
            keep: Keep::Cheapest,
            wanted: 1,
            ceiling,
            is_content: true,
            effort: u64::MAX,
            filter: None,
            sink: None,
        };
        Self { matrix, incumbents: Incumbents::new(plan, &matrix.origin, limits), branches }
    }

    /// Visits the next node.
    pub fn step(&mut self, meter: &mut Meter) -> Result<(Vec<Combination>, Visit), Stop> {
        let context = &mut Context::new(self.matrix, self.matrix, &self.incumbents, meter);
        let (combinations, visit) = match &mut self.branches {
            Branches::Plain(plain, open) => {
                (None, visit(plain.as_mut(), open, PlainSibling::option, context)?)
            }
            Branches::Linear(linear, open, root) => {
                let visit = visit(&mut linear.as_mut(), open, LinearSibling::option, context)?;
                let mut combinations = linear.combinations.replace(Vec::new());
                for (item, _) in combinations.iter_mut().flatten().flat_map(|sum| &mut sum.prices) {
                    *item = root.items[*item as usize];
                }
                (combinations, visit)
            }
        };
        let is_solved = self.incumbents.cost().is_some();
        Ok((combinations.unwrap_or_default(), if is_solved { Visit::Solved } else { visit }))
    }
}

fn visit<B: Brancher>(
    brancher: &mut B,
    open: &mut Vec<B::Sibling>,
    option_of: fn(&B::Sibling) -> u32,
    context: &mut Context,
) -> Result<Visit, Stop> {
    if let Branched::Split { other, .. } = brancher.step(context)? {
        let option = option_of(&other);
        open.push(other);
        return Ok(Visit::Split(option));
    }
    if let Some(other) = open.pop() {
        brancher.resume(other);
    }
    Ok(Visit::Closed)
}
