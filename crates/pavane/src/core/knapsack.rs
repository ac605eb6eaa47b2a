//! One more constraint on an instance: a budget, or a limit on the weight that stays uncovered.
//!
//! An item that may stay uncovered has a *waiver*: an option that holds it alone, at the price of its weight. So
//! a solution has two totals, what it spends on other options and what it waives. One is its cost, and the other
//! is its *load*.

#[derive(Clone, Debug)]
pub(crate) struct Knapsack {
    /// By option.
    pub loads: Vec<u128>,
    /// The most that a solution's loads add up to.
    pub capacity: u128,
    /// Whether the loads are what is spent, and the costs what is waived. If not, it is the reverse.
    pub is_budget: bool,
}

impl Knapsack {
    /// `None` if it is no budget and holds no waiver. A budget stays even if all fits, since it tells what is dear.
    pub fn unless_idle(self) -> Option<Self> {
        let total: u128 = self.loads.iter().sum();
        (total > 0 || self.is_budget).then(|| Self { capacity: self.capacity.min(total), ..self })
    }

    pub fn load_of(&self, options: &[u32]) -> u128 {
        options.iter().map(|&option| self.loads[option as usize]).sum()
    }
}
