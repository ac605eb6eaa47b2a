//! Shares effort among the methods that work on one component.
//!
//! No method suits every problem, so they take turns. Two trees race to the proof, one with cheap nodes and
//! one with linear programs, and the one that looks closer to its end gets most of the time. Heuristics get
//! much while they find things or no proof is in sight, and little otherwise.

use super::tuning::{
    ENUMERATION_SHARE, FAR, FAR_HEURISTIC_SHARE, FORECAST_MARGIN, FRUITFUL_HEURISTIC_SHARE, HEURISTIC_SHARE,
    LEADING_SWEEP_SHARE, LEAST_TREE_SHARE, LINEAR_BESIDE_BITS, LONG_WAIT, LONGEST_SLICE, NEAR,
    PLAIN_BESIDE_LINEAR, PRICE_SHARE, SEEKING_ENUMERATION_SHARE, SWEEP_SHARE, TRAILING_POWER,
};
use crate::core::scheduler::{Account, Policy, Scheduler, Turn};
use crate::optimize::tree::node::OpenNode;
use crate::optimize::tree::queue::NodeQueue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    /// The tree of bit sets, of gains or of plain backtracking.
    CheapTree,
    /// Lagrangian prices, and greedy covers from them.
    Price,
    Local,
    /// Dynamic programming, where the problem is narrow.
    Sweep,
    /// The root's linear program, and a dive from it.
    RootDive,
    /// Solves a region of the best solution again.
    Region,
    LinearTree,
    /// Visits every solution.
    Enumeration,
}

use Technique::{CheapTree, Enumeration, LinearTree, Local, Price, Region, RootDive, Sweep};

/// In the order of their first turns.
const METHODS: [Technique; 8] = [CheapTree, Price, Local, Sweep, RootDive, Region, LinearTree, Enumeration];

#[derive(Clone, Copy, Default)]
pub(crate) struct MethodRecord {
    pub enabled: bool,
    /// The work that all methods had spent when this one last found a better solution.
    succeeded_at: u64,
    /// Its own work by then.
    spent_to_succeed: u64,
    /// A tree's work and searched weight at two earlier times. They move on whenever its work has doubled.
    milestones: [(u64, f64); 2],
}

/// The policy for one component, and the trees whose progress it weighs.
#[derive(Default)]
pub(crate) struct Effort {
    pub scheduler: Scheduler,
    standings: [MethodRecord; METHODS.len()],
    /// As of the latest turn: whether there is a solution, the cost to beat, and whether that turn beat it.
    has_solution: bool,
    cutoff: u128,
    has_improved: bool,
    /// The shortest useful slice.
    least_slice: u64,
    /// Whether the cheap tree runs on bit sets.
    pub has_bits: bool,
    /// Whether the linear program is so large that it waits until the prices have settled.
    pub prices_first: bool,
    cheap_tree: NodeQueue,
    linear_tree: NodeQueue,
    /// A bound on the whole component, from outside the trees.
    pub floor: u128,
    /// The bound from the sweep's last pass.
    pub sweep_bound: u128,
    /// The share of the enumeration that is left.
    pub enumeration_left: f64,
    /// Whether cuts were raising the bound when their turn ended.
    pub is_cutting: bool,
}

impl Effort {
    pub fn new(least_slice: u64) -> Self {
        Self {
            scheduler: Scheduler::new(METHODS.len()),
            least_slice,
            enumeration_left: 1.0,
            ..Self::default()
        }
    }

    pub fn standing(&mut self, method: Technique) -> &mut MethodRecord {
        &mut self.standings[method as usize]
    }

    pub fn account(&self, method: Technique) -> &Account {
        &self.scheduler.accounts[method as usize]
    }

    fn is_enabled(&self, method: Technique) -> bool {
        self.standings[method as usize].enabled
    }

    pub fn tree(&mut self, method: Technique) -> &mut NodeQueue {
        if method == CheapTree { &mut self.cheap_tree } else { &mut self.linear_tree }
    }

    /// Lets the other methods do some work before this one starts.
    pub fn postpone(&mut self, method: Technique, work: u64) {
        self.scheduler.postpone(method as usize, work);
    }

    /// Starts one of the trees afresh, from these nodes.
    pub fn plant(&mut self, method: Technique, nodes: impl IntoIterator<Item = OpenNode>) {
        self.standing(method).enabled = true;
        *self.tree(method) = NodeQueue::default();
        for node in nodes {
            self.tree(method).push(node);
        }
    }

    pub fn trees(&self) -> impl Iterator<Item = (Technique, &NodeQueue)> {
        let both = [(CheapTree, &self.cheap_tree), (LinearTree, &self.linear_tree)];
        both.into_iter().filter(|&(method, _)| self.is_enabled(method))
    }

    /// No solution that is still to be found costs less.
    pub fn bound(&self) -> u128 {
        self.trees().map(|(_, tree)| tree.bound()).fold(self.floor, u128::max)
    }

    /// A guess at the work that a tree has left, at its recent pace. Early weights flatter a tree.
    fn forecast(&self, method: Technique, tree: &NodeQueue) -> f64 {
        let account = self.account(method);
        let (spent, searched) = self.standings[method as usize].milestones[0];
        let pace = (tree.searched - searched).max(1e-12) / (account.spent - spent + 1) as f64;
        (1.0 - tree.searched).max(1e-9) / pace + FORECAST_MARGIN * account.spent as f64
    }

    /// The tree that looks closest to its end, and the forecast for it.
    pub fn leader(&self) -> (Technique, f64) {
        let forecasts = self.trees().map(|(method, tree)| (method, self.forecast(method, tree)));
        forecasts.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((LinearTree, f64::INFINITY))
    }

    fn share_of(&self, method: Technique) -> f64 {
        let account = self.account(method);
        let (_, nearest) = self.leader();
        let has_tried = self.account(LinearTree).turns > 0 || self.scheduler.spent > LONG_WAIT;
        let is_far = has_tried && nearest > FAR * self.scheduler.spent as f64;
        match method {
            LinearTree if self.is_cutting => 1.0,
            CheapTree | LinearTree => {
                let tree = if method == CheapTree { &self.cheap_tree } else { &self.linear_tree };
                let share =
                    (nearest / self.forecast(method, tree)).powf(TRAILING_POWER).max(LEAST_TREE_SHARE);
                // A distant forecast is a poor guess, and then it is the linear programs that raise the bound.
                match method {
                    _ if nearest < NEAR * self.scheduler.spent as f64 => share,
                    LinearTree => share.max(if self.has_bits { LINEAR_BESIDE_BITS } else { 1.0 }),
                    _ => share.min(if self.has_bits { 1.0 } else { PLAIN_BESIDE_LINEAR }),
                }
            }
            Price if self.prices_first => 1.0,
            Price => PRICE_SHARE,
            RootDive => 1.0,
            Enumeration
                if account.spent as f64 * self.enumeration_left
                    < self.scheduler.spent as f64 * (1.0 - self.enumeration_left) =>
            {
                1.0
            }
            Enumeration if !self.has_solution => SEEKING_ENUMERATION_SHARE,
            Enumeration => ENUMERATION_SHARE,
            Sweep if self.sweep_bound >= self.bound() => LEADING_SWEEP_SHARE,
            Sweep => SWEEP_SHARE,
            Local | Region => {
                let is_fruitful = !self.has_solution
                    || 4 * self.standings[method as usize].succeeded_at > self.scheduler.spent;
                let keenness = if is_fruitful { FRUITFUL_HEURISTIC_SHARE } else { HEURISTIC_SHARE };
                keenness + if is_far { FAR_HEURISTIC_SHARE } else { 0.0 }
            }
        }
    }

    fn has_work(&self, method: Technique) -> bool {
        let account = self.account(method);
        let is_past = |method: Technique| {
            !self.is_enabled(method)
                || (self.account(method).turns > 0 && !(method == Price && self.prices_first))
        };
        self.is_enabled(method)
            && match method {
                CheapTree => self.cheap_tree.has_work(self.cutoff),
                Enumeration => is_past(LinearTree) && account.running == 0,
                Price => account.running == 0,
                Local => is_past(Price),
                Sweep | RootDive => is_past(Price) && account.running == 0,
                Region if self.prices_first => self.account(Price).turns > 0 && self.has_solution,
                Region => {
                    is_past(Price) && is_past(RootDive) && (self.has_solution || !self.is_enabled(RootDive))
                }
                LinearTree => {
                    let is_priced = is_past(Price) && !self.is_enabled(RootDive);
                    let may_start = is_priced && self.has_local_search_stalled();
                    (may_start || account.spent > 0) && self.linear_tree.has_work(self.cutoff)
                }
            }
    }

    /// The first dive of the linear tree is long, and far shorter under a good solution, so it waits for this.
    fn has_local_search_stalled(&self) -> bool {
        let patience =
            2 * self.standings[Local as usize].spent_to_succeed + 2 * self.account(RootDive).spent / 5;
        !self.is_enabled(Local) || self.account(Local).spent >= patience
    }

    pub fn begin(&mut self, cutoff: u128, has_solution: bool) -> Option<(Technique, Turn)> {
        self.cutoff = cutoff;
        self.has_solution = has_solution;
        Turn::begin(self).map(|turn| (METHODS[turn.method], turn))
    }

    pub fn end(&mut self, turn: Turn, work: u64, has_improved: bool) {
        self.has_improved = has_improved;
        turn.end(self, work);
    }
}

impl Policy for Effort {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.scheduler
    }

    fn is_ready(&mut self, method: usize) -> bool {
        self.has_work(METHODS[method])
    }

    fn share(&self, method: usize) -> f64 {
        self.share_of(METHODS[method])
    }

    fn slice(&self, _: usize, share: f64) -> u64 {
        ((self.scheduler.spent as f64 * share.min(1.0) / 4.0) as u64).max(self.least_slice).min(LONGEST_SLICE)
    }

    fn review(&mut self, method: usize) {
        let spent = self.scheduler.accounts[method].spent;
        let searched = self.tree(METHODS[method]).searched;
        let standing = &mut self.standings[method];
        if self.has_improved {
            standing.succeeded_at = self.scheduler.spent;
            standing.spent_to_succeed = spent;
        }
        if spent >= 2 * standing.milestones[1].0 {
            standing.milestones = [standing.milestones[1], (spent, searched)];
        }
    }
}
