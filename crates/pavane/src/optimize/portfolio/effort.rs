//! Shares effort among the methods that work on one component.
//!
//! No method suits every problem, so they take turns. Two trees race to the proof, one with cheap nodes and
//! one with linear programs, and the one that looks closer to its end gets most of the time. Cores get more still
//! while their bound leads, and tables once their forecast is within reach. Heuristics get much while they find
//! things or no proof is in sight, and little otherwise.

use super::core_share::CoreRecord;
use super::tuning::{
    CORE_SET_UP_SLICES, DENSE_GRAPH_SHARE, ENUMERATION_SHARE, FAR, FAR_HEURISTIC_SHARE, FIRST_CUTS_WORK,
    FORECAST_MARGIN, FRUITFUL_HEURISTIC_SHARE, GRAPH_SLICES, HEURISTIC_SHARE, IMPROVING_LOCAL_SHARE,
    LEADING_SWEEP_SHARE, LEADING_TABLE_SHARE, LEAST_TABLE_SHARE, LEAST_TREE_SHARE, LINEAR_BESIDE_BITS,
    LONG_WAIT, LONGEST_GRAPH_SLICE, LONGEST_SLICE, NEAR, PLAIN_BESIDE_LINEAR, PLANNING_SHARE, PRICE_SHARE,
    SEEKING_ENUMERATION_SHARE, SPARSE_PLANNING_SHARE, SWEEP_SHARE, TABLE_HASTE, TRAILING_POWER,
};
use crate::core::scheduler::{Account, Policy, Scheduler, Turn};
use crate::optimize::tree::node::OpenNode;
use crate::optimize::tree::queue::NodeQueue;
use crate::optimize::tree::tuning::LONGEST_SOLVE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    /// The tree of bit sets, of gains or of plain backtracking.
    CheapTree,
    /// Lagrangian prices, and greedy covers from them.
    Price,
    Local,
    /// Clause learning, which raises the bound by cores.
    Cores,
    /// Dynamic programming on a tree decomposition, and along a line.
    Tables,
    Sweep,
    /// The root's linear program, and a dive from it.
    RootDive,
    /// Solves a region of the best solution again.
    Region,
    LinearTree,
    /// Visits every solution.
    Enumeration,
}

use Technique::{CheapTree, Cores, Enumeration, LinearTree, Local, Price, Region, RootDive, Sweep, Tables};

/// In the order of their first turns.
const METHODS: [Technique; 10] =
    [CheapTree, Price, Local, Cores, Tables, Sweep, RootDive, Region, LinearTree, Enumeration];

#[derive(Clone, Copy, Default)]
pub(crate) struct MethodRecord {
    pub enabled: bool,
    /// The work that all methods had spent when this one last found a better solution.
    succeeded_at: u64,
    /// Its own work by then.
    spent_to_succeed: u64,
    /// Its work at two earlier times, with a tree's searched weight or the cores' rise by then. They move on whenever
    /// its work has doubled.
    milestones: [(u64, f64); 2],
}

/// The policy for one component, and the trees whose progress it weighs.
#[derive(Default)]
pub(crate) struct Effort {
    pub scheduler: Scheduler,
    standings: [MethodRecord; METHODS.len()],
    /// As of the latest turn: whether there is a solution, the cost to beat, and whether that turn beat it.
    has_solution: bool,
    pub(super) cutoff: u128,
    has_improved: bool,
    /// The shortest useful slice.
    least_slice: u64,
    /// Whether the cheap tree runs on bit sets.
    pub has_bits: bool,
    /// Whether it is the one for graphs, on many edges, and whether all options cost the same.
    pub is_dense_graph: bool,
    pub has_equal_costs: bool,
    /// A guess at the work of the root's linear program.
    pub program_work: u64,
    /// Whether the linear program is so large that it waits until the prices have settled.
    pub prices_first: bool,
    cheap_tree: NodeQueue,
    linear_tree: NodeQueue,
    /// A bound on the whole component, from outside the trees.
    pub floor: u128,
    pub cores: CoreRecord,
    /// The work of finding a tree decomposition, and once there is one, the work that is left on it.
    pub table_set_up: u64,
    pub table_forecast: Option<f64>,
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

    /// A method's own work when it last found a better solution.
    pub fn spent_to_succeed(&self, method: Technique) -> u64 {
        self.standings[method as usize].spent_to_succeed
    }

    pub(super) fn is_enabled(&self, method: Technique) -> bool {
        self.standings[method as usize].enabled
    }

    /// A method's work and progress when it had done between a quarter and a half of its work so far.
    pub(super) fn milestone(&self, method: Technique) -> (u64, f64) {
        self.standings[method as usize].milestones[0]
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
        self.bound_without_cores().max(self.cores.bound)
    }

    pub(super) fn bound_without_cores(&self) -> u128 {
        self.trees().map(|(_, tree)| tree.bound()).fold(self.floor, u128::max)
    }

    /// A guess at the work that a tree has left, at its recent pace. Early weights flatter a tree.
    fn forecast(&self, method: Technique, tree: &NodeQueue) -> f64 {
        let account = self.account(method);
        let (spent, searched) = self.milestone(method);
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
                    CheapTree if self.is_dense_graph => DENSE_GRAPH_SHARE,
                    _ if nearest < NEAR * self.scheduler.spent as f64 => share,
                    LinearTree => share.max(if self.has_bits { LINEAR_BESIDE_BITS } else { 1.0 }),
                    _ => share.min(if self.has_bits { 1.0 } else { PLAIN_BESIDE_LINEAR }),
                }
            }
            Cores => self.core_share(),
            Tables => match self.table_forecast {
                Some(work) => (TABLE_HASTE * self.scheduler.spent as f64 / (work + 1.0))
                    .powi(2)
                    .clamp(LEAST_TABLE_SHARE, LEADING_TABLE_SHARE),
                None if self.cores.is_sparse => SPARSE_PLANNING_SHARE,
                None => PLANNING_SHARE,
            },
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
            Local if self.is_improving_far_from_proof() => IMPROVING_LOCAL_SHARE,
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
                Cores if account.running > 0 => {
                    let is_worth_another = account.spent > self.cores.tour && self.core_share() > 1.0;
                    is_worth_another && account.running < self.cores.most_searches
                }
                Cores | Tables | Sweep | RootDive => is_past(Price) && account.running == 0,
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
        let patience = 2 * self.spent_to_succeed(Local) + 2 * self.account(RootDive).spent / 5;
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

    fn slice(&self, method: usize, share: f64) -> u64 {
        if METHODS[method] == CheapTree && self.is_dense_graph {
            // Its dives are deep, and each node that they hand back must be set up again.
            return (GRAPH_SLICES * self.least_slice).clamp(LONGEST_SLICE, LONGEST_GRAPH_SLICE);
        }
        ((self.scheduler.spent as f64 * share.min(1.0) / 4.0) as u64).max(self.least_slice).min(LONGEST_SLICE)
    }

    fn set_up(&self, method: usize) -> u64 {
        match METHODS[method] {
            Tables => self.table_set_up,
            // Their turns are long. Only the first, which may bound by cliques, need not wait unless the size is huge.
            RootDive | LinearTree
                if (self.account(RootDive).turns > 0 || self.least_slice > LONGEST_SLICE)
                    && self.is_improving_far_from_proof() =>
            {
                LONGEST_SOLVE
            }
            _ if self.scheduler.accounts[method].turns > 0 => 0,
            Cores => CORE_SET_UP_SLICES * self.least_slice,
            RootDive if self.may_spare_programs() => self.program_work,
            LinearTree if self.may_spare_programs() => self.program_work.max(FIRST_CUTS_WORK),
            _ => 0,
        }
    }

    fn review(&mut self, method: usize) {
        let spent = self.scheduler.accounts[method].spent;
        let searched = match METHODS[method] {
            Cores => self.cores.rise(),
            tree => self.tree(tree).searched,
        };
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
