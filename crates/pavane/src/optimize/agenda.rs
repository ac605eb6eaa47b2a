//! Shares effort among the methods that work on one component.
//!
//! No method suits every problem, so they take turns. Two trees race to the proof, one with cheap nodes and
//! one with linear programs, and the one that looks closer to its end gets most of the time. Heuristics get
//! much while they find things or no proof is in sight, and little otherwise.

use std::sync::Arc;

use super::branching::Record;
use super::census;
use super::lagrange::Volume;
use super::local::LocalSearch;
use super::piece::Piece;
use super::program::Heritage;
use super::sweep;
use super::tree::{Node, Tree};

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
pub(super) struct Account {
    pub enabled: bool,
    pub spent: u64,
    /// Work spent, over the share that the method had at the time.
    clock: f64,
    running: u32,
    finished: u32,
    /// The work that all methods had spent when this one last found a better solution.
    succeeded_at: u64,
    /// Its own work by then.
    spent_to_succeed: u64,
    /// A tree's work and searched weight at two earlier times. They move on whenever its work has doubled.
    milestones: [(u64, f64); 2],
}

pub(super) struct Turn {
    pub method: Method,
    pub slice: u64,
    share: f64,
}

/// What the methods keep from turn to turn.
#[derive(Default)]
pub(super) struct Agenda {
    accounts: [Account; METHODS.len()],
    pub spent: u64,
    has_solution: bool,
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
    pub locals: Vec<(Piece, LocalSearch)>,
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
    pub fn account(&mut self, method: Method) -> &mut Account {
        &mut self.accounts[method as usize]
    }

    pub fn tree(&mut self, method: Method) -> &mut Tree {
        if method == CheapTree { &mut self.cheap_tree } else { &mut self.linear_tree }
    }

    /// Lets the other methods do some work before this one starts.
    pub fn postpone(&mut self, method: Method, work: u64) {
        self.account(method).clock += work as f64;
    }

    /// Starts one of the trees from these nodes.
    pub fn plant(&mut self, method: Method, nodes: impl IntoIterator<Item = Node>) {
        self.account(method).enabled = true;
        nodes.into_iter().for_each(|node| self.tree(method).push(node));
    }

    fn trees(&self) -> impl Iterator<Item = (Method, &Tree)> {
        let both = [(CheapTree, &self.cheap_tree), (LinearTree, &self.linear_tree)];
        both.into_iter().filter(|&(method, _)| self.accounts[method as usize].enabled)
    }

    /// No solution that is still to be found costs less.
    pub fn bound(&self) -> u128 {
        self.trees().map(|(_, tree)| tree.bound()).fold(self.floor, u128::max)
    }

    /// A guess at the work that a tree has left, at its recent pace. Early weights flatter a tree.
    fn forecast(&self, method: Method, tree: &Tree) -> f64 {
        let account = &self.accounts[method as usize];
        let (spent, searched) = account.milestones[0];
        let pace = (tree.searched - searched).max(1e-12) / (account.spent - spent + 1) as f64;
        (1.0 - tree.searched).max(1e-9) / pace + 0.3 * account.spent as f64
    }

    /// The tree that looks closest to its end, and the forecast for it.
    pub fn leader(&self) -> (Method, f64) {
        let forecasts = self.trees().map(|(method, tree)| (method, self.forecast(method, tree)));
        forecasts.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((LinearTree, f64::INFINITY))
    }

    fn share(&self, method: Method) -> f64 {
        let account = &self.accounts[method as usize];
        let (_, nearest) = self.leader();
        let has_tried = self.accounts[LinearTree as usize].finished > 0 || self.spent > LONG;
        let is_far = has_tried && nearest > 300.0 * self.spent as f64;
        match method {
            LinearTree if self.is_cutting => 1.0,
            CheapTree | LinearTree => {
                let tree = if method == CheapTree { &self.cheap_tree } else { &self.linear_tree };
                let share = (nearest / self.forecast(method, tree)).powf(0.7).max(0.03);
                // A distant forecast is a poor guess, and then it is the linear programs that raise the bound.
                match method {
                    _ if nearest < 3.0 * self.spent as f64 => share,
                    LinearTree => share.max(if self.has_bits { 0.15 } else { 1.0 }),
                    _ => share.min(if self.has_bits { 1.0 } else { 0.2 }),
                }
            }
            Price => 0.5,
            Plunge => 1.0,
            Census
                if account.spent as f64 * self.census_left < self.spent as f64 * (1.0 - self.census_left) =>
            {
                1.0
            }
            Census if !self.has_solution => 0.3,
            Census => 0.02,
            Sweep if self.sweep_bound >= self.bound() => 0.6,
            Sweep => 0.15,
            Local | Region => {
                let is_fruitful = !self.has_solution || 4 * account.succeeded_at > self.spent;
                let keenness = if is_fruitful { 0.4 } else { 0.1 };
                keenness + if is_far { 0.8 } else { 0.0 }
            }
        }
    }

    fn is_ready(&self, method: Method, cutoff: u128) -> bool {
        let account = &self.accounts[method as usize];
        let is_past = |method: Method| {
            let account = &self.accounts[method as usize];
            !account.enabled || account.finished > 0
        };
        account.enabled
            && match method {
                CheapTree => self.cheap_tree.has_work(cutoff),
                Census => is_past(LinearTree) && account.running == 0,
                Price => account.running == 0,
                Local => is_past(Price),
                Sweep | Plunge => is_past(Price) && account.running == 0,
                Region => {
                    is_past(Price)
                        && is_past(Plunge)
                        && (self.has_solution || !self.accounts[Plunge as usize].enabled)
                }
                LinearTree => {
                    let is_priced = is_past(Price) && !self.accounts[Plunge as usize].enabled;
                    let may_start = is_priced && self.has_local_search_stalled();
                    (may_start || account.spent > 0) && self.linear_tree.has_work(cutoff)
                }
            }
    }

    /// The first dive of the linear tree is long, and far shorter under a good solution, so it waits for this.
    fn has_local_search_stalled(&self) -> bool {
        let (local, plunge) = (&self.accounts[Local as usize], &self.accounts[Plunge as usize]);
        !local.enabled || local.spent >= 2 * local.spent_to_succeed + 2 * plunge.spent / 5
    }

    /// Gives a turn to the method that is furthest behind its share. `least` is the shortest useful slice.
    pub fn begin(&mut self, cutoff: u128, has_solution: bool, least: u64) -> Option<Turn> {
        self.has_solution = has_solution;
        let clock = |method: &Method| self.accounts[*method as usize].clock;
        let ready = METHODS.into_iter().filter(|&method| self.is_ready(method, cutoff));
        let method = ready.min_by(|a, b| clock(a).total_cmp(&clock(b)))?;
        let share = self.share(method);
        let slice = ((self.spent as f64 * share.min(1.0) / 4.0) as u64).max(least).min(LONGEST_SLICE);
        let account = self.account(method);
        account.running += 1;
        account.clock += slice as f64 / share;
        Some(Turn { method, slice, share })
    }

    pub fn end(&mut self, turn: &Turn, work: u64, found_better: bool) {
        self.spent += work;
        // A turn that does next to nothing is still charged, or it would come round for ever.
        let work = work.max(turn.slice / 8);
        self.accounts[turn.method as usize].spent += work;
        if found_better {
            let account = &mut self.accounts[turn.method as usize];
            (account.succeeded_at, account.spent_to_succeed) = (self.spent, account.spent);
        }
        let searched = self.tree(turn.method).searched;
        let Account { spent, milestones, .. } = self.account(turn.method);
        if *spent >= 2 * milestones[1].0 {
            *milestones = [milestones[1], (*spent, searched)];
        }
        // By now more is known of what the method deserves.
        let share = self.share(turn.method);
        let account = &mut self.accounts[turn.method as usize];
        account.clock += work as f64 / share - turn.slice as f64 / turn.share;
        account.running -= 1;
        account.finished += 1;
    }
}
