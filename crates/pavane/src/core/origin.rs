//! How an instance lies in the whole that it was cut from.

use super::subproblem::Subproblem;
use crate::problem::OptionId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The number that each item has in the whole.
    pub items: Vec<u32>,
    /// The number that each option has in the whole.
    pub options: Vec<u32>,
    /// The options of the whole that every solution holds besides.
    pub fixed: Vec<u32>,
    /// What they cost.
    pub paid: u128,
}

impl Origin {
    pub fn identity(items: usize, options: usize) -> Self {
        Self { items: (0..items as u32).collect(), options: (0..options as u32).collect(), ..Self::default() }
    }

    #[inline]
    pub fn id(&self, option: u32) -> OptionId {
        OptionId::new(self.options[option as usize] as usize)
    }

    /// The options of the whole that are taken when `chosen` are.
    #[inline]
    pub fn lift(&self, chosen: impl IntoIterator<Item = u32>) -> impl Iterator<Item = u32> {
        self.fixed.iter().copied().chain(chosen.into_iter().map(|option| self.options[option as usize]))
    }

    #[inline]
    pub fn solution(&self, chosen: impl IntoIterator<Item = u32>) -> impl Iterator<Item = OptionId> {
        self.lift(chosen).map(|option| OptionId::new(option as usize))
    }

    /// For an instance that was cut from a detached one: how it lies in the whole that `outer` speaks of.
    pub fn restate(&mut self, outer: &Self) {
        for item in &mut self.items {
            *item = outer.items[*item as usize];
        }
        for option in self.options.iter_mut().chain(&mut self.fixed) {
            *option = outer.options[*option as usize];
        }
    }

    /// The same conditions in the numbers of the whole.
    pub fn subproblem(&self, own: &Subproblem) -> Subproblem {
        let lifted = |options: &[OptionId]| options.iter().map(|it| self.id(it.index() as u32)).collect();
        Subproblem { included: lifted(&own.included), excluded: lifted(&own.excluded) }
    }
}
