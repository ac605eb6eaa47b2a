//! What each budget buys.

mod grid;
pub(crate) mod survey;

use std::fmt;

use super::question::Question;
use crate::core::settings::Extensible;
use crate::{Cost, Solution, Weights};

/// The budgets that a curve is drawn for, and what they are spent on.
///
/// Later releases may add fields, so end a literal with `..Budgets::default()`.
#[derive(Clone, Debug)]
pub struct Budgets {
    /// The greatest. By default it is one that buys all there is.
    pub most: Option<Cost>,
    /// The most steps. A curve that has more is taken at round budgets. The default is 100.
    pub steps: usize,
    /// What the items are worth.
    pub weights: Weights,
    /// An item is covered once it is in so many options.
    pub demand: u32,
    #[doc(hidden)]
    pub more: Extensible,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { most: None, steps: 100, weights: Weights::default(), demand: 1, more: Extensible }
    }
}

impl Budgets {
    /// No more round budgets are taken, however many steps are allowed.
    pub const MOST_STEPS: usize = 10_000;

    /// The question for the greatest budget.
    fn question(&self) -> Question {
        let most = self.most.unwrap_or(Cost::new(u128::MAX, 0));
        Question::budget(most).weights(self.weights.clone()).demand(self.demand)
    }
}

/// The budgets as a command line, with a hash in place of the weights.
impl fmt::Display for Budgets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let question = self.question();
        write!(f, "{} --curve --steps {}{}", question.goal, self.steps, question.weights_flag())?;
        self.most.map_or(Ok(()), |most| write!(f, " --budget {most}"))
    }
}

/// What one budget buys.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The budget.
    pub budget: Cost,
    /// The most weight that was found for it.
    pub covered: Cost,
    /// It buys no more. After a complete search this is `covered`.
    pub bound: Cost,
    /// Options within the budget that cover that weight.
    pub options: Solution,
}

/// The weight that each budget buys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Curve {
    /// By rising budget. If a complete search leaves this empty, no budget has a solution.
    pub steps: Vec<Step>,
    /// Whether every step is here, so that a budget between two buys what the lower one does.
    pub is_whole: bool,
    /// The weight of all items.
    pub total: Cost,
}
