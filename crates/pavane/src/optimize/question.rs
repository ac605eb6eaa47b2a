//! Everything that the optimiser can be asked.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::answer::Scored;
use super::coverage::Coverage;
use super::goal::Goal;
use super::share::Share;
use crate::{Cost, ItemId, OptionId, Problem, Violation, Weights};

/// What is to be as low or as high as it can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The least cost.
    Cheapest,
    /// The most value, where costs are read as values.
    Maximize,
    /// The most weight covered within this cost.
    Budget(Cost),
    /// The least cost that covers this share of the weight.
    Reach(Share),
}

impl Objective {
    /// Whether more is better, so that a bound is an upper one.
    pub fn wants_most(self) -> bool {
        matches!(self, Self::Maximize | Self::Budget(_))
    }

    /// Whether items may stay uncovered.
    pub fn is_partial(self) -> bool {
        matches!(self, Self::Budget(_) | Self::Reach(_))
    }
}

/// A question for [`Search::answer`](crate::Search::answer). Any [`Goal`] converts into one.
#[derive(Clone, Debug)]
pub struct Question {
    pub(crate) goal: Goal,
    pub(crate) objective: Objective,
    pub(crate) weights: Arc<Weights>,
    /// Whether items may have fewer options than they ask for, where the most value is sought.
    pub(crate) is_packing: bool,
}

impl From<Goal> for Question {
    fn from(goal: Goal) -> Self {
        Self { goal, objective: Objective::Cheapest, weights: Arc::default(), is_packing: false }
    }
}

impl Question {
    /// The solution whose costs, read as values, add up to the most. It may hold options with no primary item.
    pub fn maximize() -> Self {
        Self { objective: Objective::Maximize, ..Goal::default().into() }
    }

    /// As [`Self::maximize`], but items may stay uncovered: only the upper ends of their ranges bind.
    pub fn packing() -> Self {
        Self { is_packing: true, ..Self::maximize() }
    }

    /// The options within `cost` that cover the most weight.
    pub fn budget(cost: Cost) -> Self {
        Self { objective: Objective::Budget(cost), ..Goal::cover().into() }
    }

    /// The cheapest options that cover at least this share of the weight.
    pub fn reach(share: Share) -> Self {
        Self { objective: Objective::Reach(share), ..Goal::cover().into() }
    }

    /// Weighs the items of a budget or a reach.
    #[must_use]
    pub fn weights(self, weights: Weights) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// Counts an item as covered only once it is in so many options.
    #[must_use]
    pub fn demand(mut self, demand: u32) -> Self {
        self.goal.demand = demand;
        self
    }

    /// Asks for so many of the best.
    #[must_use]
    pub fn best(mut self, count: usize) -> Self {
        self.goal.best = count;
        self
    }

    /// What is sought.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The rest of what is asked.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The weight of all items, for a budget or a reach.
    pub fn total_weight(&self, problem: &Problem) -> Option<Cost> {
        self.objective.is_partial().then(|| self.weights.total(problem))
    }

    /// The fewest and the most options that an item has in any solution.
    pub(crate) fn binding_bounds(&self, problem: &Problem, item: ItemId) -> (u32, u32) {
        let kind = problem.kind(item);
        match problem.has_weight(item) {
            true if self.is_packing => (0, kind.bounds().1),
            true if self.objective.is_partial() => (0, kind.in_cover().bounds().1),
            _ => self.goal.bounds(problem, item),
        }
    }

    /// Checks that `options` meet the question, best or not, and gives what they cost and cover.
    pub fn check(&self, problem: &Problem, options: &[OptionId]) -> Result<Scored, Violation> {
        let mut restated = problem.clone();
        for item in problem.items().filter(|&item| problem.kind(item).is_primary()) {
            let (min, max) = self.binding_bounds(problem, item);
            restated.set_bounds(item, min, max);
        }
        restated.check_with(options, false, self.objective == Objective::Maximize)?;
        let cost = problem.total_cost(options);
        let coverage = self.objective.is_partial().then(|| Coverage::new(problem, self, options));
        let covered = coverage.as_ref().map(|coverage| self.weights.amount(coverage.units));
        match (self.objective, coverage) {
            (Objective::Budget(budget), _) if cost > budget => Err(Violation::OverBudget { cost, budget }),
            (_, Some(coverage)) if coverage.units < coverage.target() => Err(Violation::ShortOfReach {
                covered: self.weights.amount(coverage.units),
                needed: self.weights.amount(coverage.target()),
            }),
            _ => Ok(Scored { cost, options: options.to_vec(), covered }),
        }
    }

    /// The question that [displays](fmt::Display) so, but for its weights and the number of solutions.
    pub(crate) fn from_command_line(line: &str) -> Self {
        fn value<T: std::str::FromStr>(line: &str, flag: &str) -> Option<T> {
            line.split(' ').skip_while(|&word| word != flag).nth(1)?.parse().ok()
        }
        let has = |flag: &str| line.split(' ').any(|word| word == flag);
        let objective = match (value(line, "--budget"), value(line, "--reach")) {
            (Some(cost), _) => Objective::Budget(cost),
            (_, Some(share)) => Objective::Reach(share),
            _ if has("--maximize") => Objective::Maximize,
            _ => Objective::Cheapest,
        };
        let demand = value(line, "--demand").unwrap_or(1);
        Self {
            objective,
            is_packing: has("--packing"),
            ..Goal { overlaps: line.starts_with("cover"), demand, ..Goal::default() }.into()
        }
    }

    /// A hash of the weights, if they are not the default.
    pub(crate) fn weights_flag(&self) -> String {
        let mut hash = Xxh3::new();
        hash.update(&[self.weights.decimals()]);
        let mut is_given = false;
        for units in self.weights.given() {
            hash.update(&units.to_le_bytes());
            is_given = true;
        }
        if is_given { format!(" --weights #{:016x}", hash.digest()) } else { String::new() }
    }
}

/// The question as a command line, with a hash in place of the weights.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = &self.goal;
        match self.objective {
            Objective::Cheapest => write!(f, "{goal}"),
            Objective::Maximize if self.is_packing => write!(f, "{goal} --maximize --packing"),
            Objective::Maximize => write!(f, "{goal} --maximize"),
            Objective::Budget(cost) => write!(f, "{goal} --budget {cost}{}", self.weights_flag()),
            Objective::Reach(share) => write!(f, "{goal} --reach {share}{}", self.weights_flag()),
        }
    }
}
