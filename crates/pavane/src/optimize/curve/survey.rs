//! Draws a curve by asking about one budget after another.
//!
//! One greedy pass gives every budget of a grid something. Then they take turns, with more effort in each round,
//! so that a hard one holds up no other. A solution counts for all budgets above its cost and a bound for all
//! below, which settles many with no search. Last, if the steps are few, the budget just below each is tried
//! until none is missing.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::grid::{coarse_to_fine, grid};
use super::{Budgets, Curve, Step};
use crate::optimize::coverage::Coverage;
use crate::optimize::heuristics::bargains::bargains;
use crate::optimize::plan::Plan;
use crate::optimize::presolve::scale::common_divisor;
use crate::optimize::question::{Objective, Question};
use crate::optimize::resume::Saver;
use crate::optimize::run::CheapestRun;
use crate::optimize::snapshot::{MISFIT, Refusal, Snapshot};
use crate::{Limits, OptionId, Outcome, Search, Solution};

/// The effort of the second round, for each one in the matrix and at least, and its growth from round to round.
const FIRST_EFFORT: (u64, u64) = (100, 200_000_000);
const EFFORT_GROWTH: u64 = 4;

/// All that is known of a curve. Budgets and weights are in units of their last decimal places.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Knowledge {
    /// The greatest budget, once it is chosen.
    top: Option<u128>,
    /// By cost, with the weight that each covers. That rises too.
    solutions: BTreeMap<u128, (u128, Solution)>,
    /// What some budgets buy at most, which rises too. `None` is for one that has no solution.
    bounds: BTreeMap<u128, Option<u128>>,
    /// The searches that have begun and not ended, by budget, each with its number of turns.
    open: BTreeMap<u128, (u32, Snapshot)>,
}

impl Knowledge {
    fn best(&self, budget: u128) -> Option<(u128, &(u128, Solution))> {
        self.solutions.range(..=budget).next_back().map(|(&cost, found)| (cost, found))
    }

    fn covered(&self, budget: u128) -> Option<u128> {
        self.best(budget).map(|(_, found)| found.0)
    }

    fn bound(&self, budget: u128) -> Option<u128> {
        self.bounds.range(budget..).next().map_or(Some(u128::MAX), |(_, &bound)| bound)
    }

    fn is_settled(&self, budget: u128) -> bool {
        self.covered(budget) >= self.bound(budget)
    }

    fn add_bound(&mut self, budget: u128, bound: Option<u128>) {
        if bound < self.bound(budget) {
            self.bounds.retain(|&other, known| other > budget || *known < bound);
            self.bounds.insert(budget, bound);
        }
    }

    fn add(&mut self, cost: u128, covered: u128, options: Solution) {
        if self.covered(cost) < Some(covered) {
            self.solutions.retain(|&other, found| other < cost || found.0 > covered);
            self.solutions.insert(cost, (covered, options));
        }
    }
}

struct Survey<'a> {
    search: &'a Search<'a>,
    question: Question,
    limits: &'a Limits,
    known: Mutex<Knowledge>,
    saver: Option<&'a dyn Saver<Knowledge>>,
}

/// Keeps the snapshots of one budget's search with the rest.
struct Turn<'a> {
    survey: &'a Survey<'a>,
    budget: u128,
    turns: u32,
}

impl Saver<Snapshot> for Turn<'_> {
    fn is_due(&self) -> bool {
        self.survey.saver.is_some_and(|saver| saver.is_due())
    }

    fn save(&self, snapshot: &Snapshot) {
        self.survey.known.lock().open.insert(self.budget, (self.turns, snapshot.clone()));
        self.survey.save_if_due();
    }
}

/// Goes on from what is `known`.
pub(crate) fn survey(
    search: &Search,
    budgets: &Budgets,
    known: Knowledge,
    saver: Option<&dyn Saver<Knowledge>>,
    limits: &Limits,
) -> Result<Outcome<Curve>, Refusal> {
    let problem = search.problem;
    if known
        .solutions
        .values()
        .flat_map(|found| &found.1)
        .any(|option| option.index() >= problem.option_count())
    {
        return Err(MISFIT);
    }
    let survey = Survey { search, question: budgets.question(), limits, known: known.into(), saver };
    let unit = common_divisor(problem.options().map(|option| problem.cost_units(option)));
    let most = budgets.most.and_then(|most| most.floor_units(problem.cost_decimals()));
    let grid = survey.begin(most, unit, budgets.steps)?;
    let order: Vec<u128> = coarse_to_fine(grid.len()).into_iter().map(|place| grid[place]).collect();
    let is_proved = survey.settle(&order)?;
    let is_whole = is_proved && survey.find_every_step(unit, budgets.steps)?;
    let ending = if is_whole { Ok(()) } else { limits.check() };
    let curve = survey.curve(&grid, is_whole);
    if let Some(saver) = saver {
        saver.save(&survey.known.lock());
    }
    limits.update(|progress| progress.method = "branch and bound");
    Ok(limits.finish(curve, ending))
}

impl Survey<'_> {
    fn save_if_due(&self) {
        if let Some(saver) = self.saver.filter(|saver| saver.is_due()) {
            saver.save(&self.known.lock());
        }
    }

    fn question(&self, budget: u128) -> Question {
        let objective = Objective::Budget(self.search.problem.cost_from_units(budget));
        Question { objective, ..self.question.clone() }
    }

    fn note(&self, options: Solution) {
        let problem = self.search.problem;
        let cost = options.iter().map(|&option| problem.cost_units(option)).sum();
        let covered = Coverage::new(problem, &self.question, &options).units;
        self.known.lock().add(cost, covered, options);
    }

    /// Chooses the grid, and gives each of its budgets what a greedy pass has bought by then.
    fn begin(&self, most: Option<u128>, unit: u128, steps: usize) -> Result<Vec<u128>, Refusal> {
        if let Some(top) = self.known.lock().top {
            return Ok(grid(top, unit, steps));
        }
        let problem = self.search.problem;
        let all: u128 = problem.options().map(|option| problem.cost_units(option)).sum();
        let most = all.min(most.unwrap_or(all)) / unit * unit;
        let question = self.question(most);
        let (run, translation) = CheapestRun::new(self.search, &question, self.limits);
        let matrix = &translation.matrix;
        let coverable = run.scale.score(0).floor_units(question.weights.decimals());
        self.known.lock().add_bound(most, coverable);
        let mut bought = bargains(translation.start(), &[], &mut self.limits.meter()).unwrap_or_default();
        bought.retain(|&option| (option as usize) < problem.option_count());
        let note_purchase = |options: &[u32]| {
            if let Some(solution) = matrix.completed(options.to_vec()) {
                self.note(run.scored(&solution).options);
            }
        };
        note_purchase(&bought);
        let enough =
            self.known.lock().best(most).filter(|best| Some(best.1.0) == coverable).map(|best| best.0);
        let top = enough.unwrap_or(most);
        let grid = grid(top, unit, steps);
        let spent = bought.iter().scan(0, |spent, &option| {
            *spent += problem.cost_units(OptionId::new(option as usize));
            Some(*spent)
        });
        let spent: Vec<u128> = spent.collect();
        let mut counts =
            Vec::from_iter(grid.iter().map(|budget| spent.partition_point(|spent| spent <= budget)));
        counts.dedup();
        for place in coarse_to_fine(counts.len()).into_iter().take_while(|_| self.limits.check().is_ok()) {
            note_purchase(&bought[..counts[place]]);
        }
        // A pass that was cut short is better made again.
        self.known.lock().top = self.limits.check().ok().map(|()| top);
        Ok(grid)
    }

    /// Gives turns to these budgets until all are settled, or else `false` at a limit.
    fn settle(&self, budgets: &[u128]) -> Result<bool, Refusal> {
        loop {
            let known = self.known.lock();
            let turns = |budget: &u128| known.open.get(budget).map_or(0, |open| open.0);
            let open = budgets.iter().copied().filter(|&budget| !known.is_settled(budget));
            let Some(budget) = open.clone().min_by_key(turns) else { return Ok(true) };
            let fraction = 1.0 - open.count() as f64 / budgets.len() as f64;
            drop(known);
            if self.limits.check().is_err() {
                return Ok(false);
            }
            self.limits.update(|progress| {
                progress.fraction = (budgets.len() > 1).then_some(fraction);
                progress.bound = None;
            });
            self.take_turn(budget)?;
        }
    }

    fn take_turn(&self, budget: u128) -> Result<(), Refusal> {
        let question = self.question(budget);
        let (run, translation) = CheapestRun::new(self.search, &question, self.limits);
        let known = self.known.lock();
        let (turns, mut snapshot) = known.open.get(&budget).cloned().unwrap_or_default();
        if let Some((_, (_, options))) = known.best(budget) {
            let options = options.iter().map(|option| option.index() as u32).collect();
            snapshot.solutions.extend(translation.matrix.completed(options));
        }
        drop(known);
        let first = FIRST_EFFORT.1.max(FIRST_EFFORT.0 * translation.matrix.size());
        let plan = Plan { effort: first.saturating_mul(EFFORT_GROWTH.saturating_pow(turns)), ..run.plan() };
        let found = run.go_on(translation, plan, snapshot, &Turn { survey: self, budget, turns })?;
        let mut answer = run.answer(&found);
        if let Some(best) = answer.solutions.pop() {
            self.note(best.options);
        }
        let known = &mut *self.known.lock();
        known
            .add_bound(budget, answer.bound.and_then(|bound| bound.floor_units(question.weights.decimals())));
        if let Some(open) = known.open.get_mut(&budget).filter(|_| self.limits.check().is_ok()) {
            open.0 += 1;
        }
        let open = std::mem::take(&mut known.open);
        known.open = open.into_iter().filter(|&(budget, _)| !known.is_settled(budget)).collect();
        Ok(())
    }

    /// Settles the budget below each step. `false` if there are more than `most` steps, or at a limit.
    fn find_every_step(&self, unit: u128, most: usize) -> Result<bool, Refusal> {
        loop {
            let known = self.known.lock();
            if known.solutions.len() > most.saturating_add(1) {
                return Ok(false);
            }
            let mut below = known.solutions.keys().filter_map(|cost| cost.checked_sub(unit));
            let Some(budget) = below.find(|&budget| !known.is_settled(budget)) else { return Ok(true) };
            drop(known);
            if !self.settle(&[budget])? {
                return Ok(false);
            }
        }
    }

    fn curve(&self, grid: &[u128], is_whole: bool) -> Curve {
        let known = self.known.lock();
        let problem = self.search.problem;
        let weights = &self.question.weights;
        let budgets = if is_whole { known.solutions.keys().copied().collect() } else { grid.to_vec() };
        let step = |budget: u128| {
            let (_, (covered, options)) = known.best(budget)?;
            Some(Step {
                budget: problem.cost_from_units(budget),
                covered: weights.amount(*covered),
                bound: weights.amount(known.bound(budget)?),
                options: options.clone(),
            })
        };
        let mut steps: Vec<Step> = budgets.into_iter().filter_map(step).collect();
        // Past the first that buys all there is, there is nothing to say.
        let most = steps.last().map(|step| step.bound);
        let end = steps.iter().position(|step| Some(step.covered) == most);
        steps.truncate(end.map_or(usize::MAX, |end| end + 1));
        Curve { steps, is_whole, total: weights.total(problem) }
    }
}
