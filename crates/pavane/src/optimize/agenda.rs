//! Shares effort among the methods that work on one component.
//!
//! No method suits every problem, so they take turns. Two trees race to the proof, one with cheap nodes and
//! one with linear programs, and the one that looks closer to its end gets most of the time. Heuristics get
//! much while they find things or no proof is in sight, and little otherwise.

use std::sync::Arc;

use super::branching::Record;
use super::lagrange::Volume;
use super::local::LocalSearch;
use super::matrix::Matrix;
use super::program::Heritage;
use super::tree::{Node, Tree};
use super::{census, sweep};
use crate::core::scheduler::{Account, Policy, Scheduler, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// The tree of bit sets or of plain backtracking.
    CheapTree,
    /// Lagrangian prices, and greedy covers from them.
    Price,
    Local,
    /// Dynamic programming, where the problem is narrow.
    Sweep,
    /// The root's linear program, and a dive from it.
    Plunge,
    /// Solves a region of the best solution again.
    Region,
    LinearTree,
    /// Visits every solution.
    Census,
}

use Method::{Census, CheapTree, LinearTree, Local, Plunge, Price, Region, Sweep};

/// In the order of their first turns.
const METHODS: [Method; 8] = [CheapTree, Price, Local, Sweep, Plunge, Region, LinearTree, Census];

/// The most work in one turn, unless setting up takes longer.
const LONGEST_SLICE: u64 = 30_000_000;

/// After this much work with no tree begun, a proof is taken to be far off.
const LONG: u64 = 1_000_000_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub enabled: bool,
    /// The work that all methods had spent when this one last found a better solution.
    succeeded_at: u64,
    /// Its own work by then.
    spent_to_succeed: u64,
    /// A tree's work and searched weight at two earlier times. They move on whenever its work has doubled.
    milestones: [(u64, f64); 2],
}

/// What the methods keep from turn to turn.
#[derive(Default)]
pub(super) struct Agenda {
    pub scheduler: Scheduler,
    standings: [Standing; METHODS.len()],
    /// As of the latest turn: whether there is a solution, the cost to beat, and whether that turn beat it.
    has_solution: bool,
    cutoff: u128,
    has_improved: bool,
    /// The shortest useful slice.
    least_slice: u64,
    /// Whether the cheap tree runs on bit sets.
    pub has_bits: bool,
    cheap_tree: Tree,
    linear_tree: Tree,
    /// A bound on the whole component, from outside the trees.
    pub floor: u128,
    pub prices: Arc<Vec<f64>>,
    /// How far the root's linear program has come. It has no cuts, so it suits any node.
    pub heritage: Option<Arc<Heritage>>,
    pub volume: Option<Volume>,
    /// Searches that no thread is running, each with its core of options.
    pub locals: Vec<(Matrix, LocalSearch)>,
    pub sweep: Option<sweep::Sweep>,
    /// The bound from its last pass.
    pub sweep_bound: u128,
    pub census: Option<census::Census>,
    /// The share of its search that is left.
    pub census_left: f64,
    pub records: Vec<Record>,
    /// How many options of the best solution a region frees.
    pub region_size: f64,
    /// Rises when cuts help and falls when they do not. Below zero they are no longer tried.
    pub cut_credit: i64,
    /// The gap at which they were last tried. Against a much smaller one they deserve another try.
    pub cut_gap: u128,
    /// Whether they were raising the bound when their turn ended.
    pub is_cutting: bool,
}

impl Agenda {
    pub fn new(least_slice: u64) -> Self {
        Self { scheduler: Scheduler::new(METHODS.len()), least_slice, ..Self::default() }
    }

    pub fn standing(&mut self, method: Method) -> &mut Standing {
        &mut self.standings[method as usize]
    }

    pub fn account(&self, method: Method) -> &Account {
        &self.scheduler.accounts[method as usize]
    }

    fn is_enabled(&self, method: Method) -> bool {
        self.standings[method as usize].enabled
    }

    pub fn tree(&mut self, method: Method) -> &mut Tree {
        if method == CheapTree { &mut self.cheap_tree } else { &mut self.linear_tree }
    }

    /// Lets the other methods do some work before this one starts.
    pub fn postpone(&mut self, method: Method, work: u64) {
        self.scheduler.postpone(method as usize, work);
    }

    /// Starts one of the trees from these nodes.
    pub fn plant(&mut self, method: Method, nodes: impl IntoIterator<Item = Node>) {
        self.standing(method).enabled = true;
        nodes.into_iter().for_each(|node| self.tree(method).push(node));
    }

    fn trees(&self) -> impl Iterator<Item = (Method, &Tree)> {
        let both = [(CheapTree, &self.cheap_tree), (LinearTree, &self.linear_tree)];
        both.into_iter().filter(|&(method, _)| self.is_enabled(method))
    }

    /// No solution that is still to be found costs less.
    pub fn bound(&self) -> u128 {
        self.trees().map(|(_, tree)| tree.bound()).fold(self.floor, u128::max)
    }

    /// A guess at the work that a tree has left, at its recent pace. Early weights flatter a tree.
    fn forecast(&self, method: Method, tree: &Tree) -> f64 {
        let account = self.account(method);
        let (spent, searched) = self.standings[method as usize].milestones[0];
        let pace = (tree.searched - searched).max(1e-12) / (account.spent - spent + 1) as f64;
        (1.0 - tree.searched).max(1e-9) / pace + 0.3 * account.spent as f64
    }

    /// The tree that looks closest to its end, and the forecast for it.
    pub fn leader(&self) -> (Method, f64) {
        let forecasts = self.trees().map(|(method, tree)| (method, self.forecast(method, tree)));
        forecasts.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((LinearTree, f64::INFINITY))
    }

    fn share_of(&self, method: Method) -> f64 {
        let account = self.account(method);
        let (_, nearest) = self.leader();
        let has_tried = self.account(LinearTree).turns > 0 || self.scheduler.spent > LONG;
        let is_far = has_tried && nearest > 300.0 * self.scheduler.spent as f64;
        match method {
            LinearTree if self.is_cutting => 1.0,
            CheapTree | LinearTree => {
                let tree = if method == CheapTree { &self.cheap_tree } else { &self.linear_tree };
                let share = (nearest / self.forecast(method, tree)).powf(0.7).max(0.03);
                // A distant forecast is a poor guess, and then it is the linear programs that raise the bound.
                match method {
                    _ if nearest < 3.0 * self.scheduler.spent as f64 => share,
                    LinearTree => share.max(if self.has_bits { 0.15 } else { 1.0 }),
                    _ => share.min(if self.has_bits { 1.0 } else { 0.2 }),
                }
            }
            Price => 0.5,
            Plunge => 1.0,
            Census
                if account.spent as f64 * self.census_left
                    < self.scheduler.spent as f64 * (1.0 - self.census_left) =>
            {
                1.0
            }
            Census if !self.has_solution => 0.3,
            Census => 0.02,
            Sweep if self.sweep_bound >= self.bound() => 0.6,
            Sweep => 0.15,
            Local | Region => {
                let is_fruitful = !self.has_solution
                    || 4 * self.standings[method as usize].succeeded_at > self.scheduler.spent;
                let keenness = if is_fruitful { 0.4 } else { 0.1 };
                keenness + if is_far { 0.8 } else { 0.0 }
            }
        }
    }

    fn has_work(&self, method: Method) -> bool {
        let account = self.account(method);
        let is_past = |method: Method| !self.is_enabled(method) || self.account(method).turns > 0;
        self.is_enabled(method)
            && match method {
                CheapTree => self.cheap_tree.has_work(self.cutoff),
                Census => is_past(LinearTree) && account.running == 0,
                Price => account.running == 0,
                Local => is_past(Price),
                Sweep | Plunge => is_past(Price) && account.running == 0,
                Region => {
                    is_past(Price) && is_past(Plunge) && (self.has_solution || !self.is_enabled(Plunge))
                }
                LinearTree => {
                    let is_priced = is_past(Price) && !self.is_enabled(Plunge);
                    let may_start = is_priced && self.has_local_search_stalled();
                    (may_start || account.spent > 0) && self.linear_tree.has_work(self.cutoff)
                }
            }
    }

    /// The first dive of the linear tree is long, and far shorter under a good solution, so it waits for this.
    fn has_local_search_stalled(&self) -> bool {
        let patience =
            2 * self.standings[Local as usize].spent_to_succeed + 2 * self.account(Plunge).spent / 5;
        !self.is_enabled(Local) || self.account(Local).spent >= patience
    }

    pub fn begin(&mut self, cutoff: u128, has_solution: bool) -> Option<(Method, Turn)> {
        self.cutoff = cutoff;
        self.has_solution = has_solution;
        Turn::begin(self).map(|turn| (METHODS[turn.method], turn))
    }

    pub fn end(&mut self, turn: Turn, work: u64, has_improved: bool) {
        self.has_improved = has_improved;
        turn.end(self, work);
    }
}

impl Policy for Agenda {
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
