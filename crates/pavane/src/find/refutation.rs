//! Proofs that a problem has no solution, and their checker. Weightings are checked by arithmetic alone.

use crate::{ItemId, ItemKind, OptionId, Problem, Search, Stop, Subproblem};

/// Why a problem has no solution. An option weighs the sum of its uncoloured items' weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refutation {
    /// Every option weighs a multiple of `modulus`, but the items, each as often as it is covered, do not.
    Residues {
        /// At least 2.
        modulus: u32,
        /// The items that are not listed weigh 0.
        weights: Vec<(ItemId, i64)>,
    },
    /// The items, each covered within its bounds, weigh more than all options of positive weight together.
    Shortage(Vec<(ItemId, i64)>),
    /// These items cannot all be covered, even if no other need be. Upper bounds and colours all hold.
    Conflict(Vec<ItemId>),
}

/// What is wrong with a claimed [`Refutation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The problem has no item with this number, counted from 1.
    #[error("there is no item {0}")]
    UnknownItem(usize),
    /// A residue argument weighs an item that may be covered more or less often.
    #[error("item `{0}` is not covered a fixed number of times, so its weight must be 0")]
    LooseItem(String),
    /// An option does not weigh a multiple of the modulus.
    #[error("option {0} does not weigh a multiple of the modulus")]
    OddOption(String),
    /// The items weigh a multiple of the modulus too.
    #[error("the items weigh a multiple of the modulus too")]
    EvenTotal,
    /// The options can bring what the items need.
    #[error("the items weigh at least {0}, which the options can reach: they have {1}")]
    NoShortage(i128, i128),
    /// The items can be covered together.
    #[error("these items can all be covered")]
    NoConflict,
}

/// The options that are neither forced nor unusable, and each item's bounds less the included options.
pub(super) fn after_forcing(problem: &Problem, subproblem: &Subproblem) -> (Vec<OptionId>, Vec<(u32, u32)>) {
    let mut is_free: Vec<bool> = problem.options().map(|option| problem.is_usable(option)).collect();
    let mut bounds: Vec<(u32, u32)> = problem.items().map(|item| problem.kind(item).bounds()).collect();
    for (number, &option) in subproblem.included.iter().chain(&subproblem.excluded).enumerate() {
        if is_free.get_mut(option.index()).is_some_and(std::mem::take) && number < subproblem.included.len() {
            for (item, _) in problem.entries(option).filter(|entry| entry.1.is_none()) {
                let (min, max) = &mut bounds[item.index()];
                *min = min.saturating_sub(1);
                *max = if *max == ItemKind::UNBOUNDED { *max } else { max.saturating_sub(1) };
            }
        }
    }
    (problem.options().filter(|option| is_free[option.index()]).collect(), bounds)
}

/// The problem in which only `items` need be covered. Upper bounds all stay.
pub(super) fn relaxed(problem: &Problem, items: &[ItemId]) -> Problem {
    let mut relaxed = problem.clone();
    let mut kept = vec![false; problem.item_count()];
    for item in items.iter() {
        kept[item.index()] = true;
    }
    for item in problem.items().filter(|&item| !kept[item.index()] && problem.kind(item).is_primary()) {
        relaxed.set_bounds(item, 0, problem.kind(item).bounds().1);
    }
    relaxed
}

impl Search<'_> {
    /// Checks a claim that there is no solution. Only a [`Refutation::Conflict`] takes a search.
    pub fn verify(&self, refutation: &Refutation) -> Result<Result<(), Flaw>, Stop> {
        let problem = self.problem;
        let items = match refutation {
            Refutation::Conflict(items) => items.clone(),
            Refutation::Residues { weights, .. } | Refutation::Shortage(weights) => {
                weights.iter().map(|it| it.0).collect()
            }
        };
        if let Some(item) = items.iter().find(|item| item.index() >= problem.item_count()) {
            return Ok(Err(Flaw::UnknownItem(item.index() + 1)));
        }
        Ok(match refutation {
            Refutation::Residues { modulus, weights } => {
                check_weights(self, weights, Some((*modulus).max(1).into()))
            }
            Refutation::Shortage(weights) => check_weights(self, weights, None),
            Refutation::Conflict(items) => {
                let search = Search { problem: &relaxed(problem, items), ..self.clone() };
                search.solve().complete()?.map_or(Ok(()), |_| Err(Flaw::NoConflict))
            }
        })
    }
}

fn check_weights(search: &Search, listed: &[(ItemId, i64)], modulus: Option<i128>) -> Result<(), Flaw> {
    let problem = search.problem;
    let (free, bounds) = after_forcing(search.problem, &search.subproblem);
    let mut weights = vec![0i128; problem.item_count()];
    for &(item, weight) in listed.iter() {
        weights[item.index()] = weight.into();
    }
    let weigh = |&option: &OptionId| {
        problem.entries(option).filter(|it| it.1.is_none()).map(|it| weights[it.0.index()]).sum::<i128>()
    };
    let least = |(&weight, &(min, max)): (&i128, &(u32, u32))| {
        weight * i128::from(if weight > 0 { min } else { max })
    };
    let total: i128 = weights.iter().zip(&bounds).map(least).sum();
    let Some(modulus) = modulus else {
        let reach = free.iter().map(|option| weigh(option).max(0)).sum();
        return if total > reach { Ok(()) } else { Err(Flaw::NoShortage(total, reach)) };
    };
    let is_loose = |item: &ItemId| {
        weights[item.index()] % modulus != 0 && bounds[item.index()].0 != bounds[item.index()].1
    };
    if let Some(item) = problem.items().find(is_loose) {
        return Err(Flaw::LooseItem(problem.item_name(item).into()));
    }
    match free.iter().find(|option| weigh(option) % modulus != 0) {
        Some(&option) => Err(Flaw::OddOption(problem.option_name(option).into())),
        None if total % modulus == 0 => Err(Flaw::EvenTotal),
        None => Ok(()),
    }
}
