//! One connected part of a problem, and the turns that threads take on it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::agenda::{Agenda, Method};
use super::best::Best;
use super::bits;
use super::dive::{Budget, Pool};
use super::greedy::greedy;
use super::linear::Aim;
use super::matrix::Matrix;
use super::program::Heritage;
use super::reduce::Keep;
use super::tree::Node;
use crate::Meter;

/// Up to this size, cheap nodes may well finish before anything else has set up.
const SMALL: u64 = 10_000;

/// What all components of a search share.
pub(super) struct Resources {
    /// The bytes that one thread may spend on bases, and one tree on open nodes.
    pub memory: usize,
    /// Threads that have nothing to do.
    pub idle: AtomicUsize,
}

pub(super) struct Component<'a> {
    pub matrix: &'a Matrix,
    pub best: Best<'a>,
    pub agenda: Mutex<Agenda>,
    pub resources: &'a Resources,
}

impl<'a> Component<'a> {
    /// `only` confines the search to one tree, and no heuristics, so that no solution is met twice.
    pub fn new(matrix: &'a Matrix, best: Best<'a>, resources: &'a Resources, only: Option<Method>) -> Self {
        let mut agenda = Agenda::new(40 * matrix.size() + 100_000);
        let is_covering = matrix.is_covering() && matrix.low.iter().all(|&low| low > 0);
        let root = || [Node::new(Vec::new(), matrix.option_numbers(), matrix.option_count())];
        agenda.has_bits = bits::suits(matrix);
        let has_cheap_tree = !is_covering || agenda.has_bits;
        if has_cheap_tree && only != Some(Method::LinearTree) {
            agenda.plant(Method::CheapTree, root());
        }
        if !has_cheap_tree || only != Some(Method::CheapTree) {
            agenda.plant(Method::LinearTree, root());
        }
        if only.is_none() {
            if matrix.size() > SMALL {
                agenda.postpone(Method::CheapTree, 200 * matrix.size());
            }
            agenda.standing(Method::Price).enabled = true;
            agenda.standing(Method::Local).enabled = is_covering;
            agenda.standing(Method::Sweep).enabled = best.keep == Keep::Cheapest;
            agenda.standing(Method::Census).enabled = best.keep == Keep::Cheapest && matrix.high.contains(&1);
            agenda.postpone(Method::Census, 500 * matrix.size());
            agenda.census_left = 1.0;
            agenda.standing(Method::Plunge).enabled = true;
            agenda.standing(Method::Region).enabled = true;
        }
        Self { matrix, best, agenda: Mutex::new(agenda), resources }
    }

    /// Finds a first solution where that is easy.
    pub fn start(&self, meter: &mut Meter) {
        if self.matrix.is_covering() && !self.best.is_streaming() {
            self.best.offer(self.matrix, greedy(self.matrix, &vec![0.0; self.matrix.item_count()], meter));
        }
    }

    /// No solution under the ceiling costs less, and whether all solutions of interest have been found.
    pub fn bound(&self) -> (u128, bool) {
        // In this order, since a node is released only after its solutions are offered.
        let open = self.agenda.lock().bound();
        let cutoff = self.best.cutoff();
        (open.min(cutoff).min(self.best.cost().unwrap_or(u128::MAX)), open >= cutoff)
    }

    /// Runs the method whose turn it is. Gives `false` if other threads hold all the work.
    pub fn take_turn(&self, seed: u64, meter: &mut Meter) -> bool {
        let (cutoff, cost) = (self.best.cutoff(), self.best.cost());
        let mut agenda = self.agenda.lock();
        let Some((method, turn)) = agenda.begin(cutoff, cost.is_some()) else {
            return false;
        };
        let is_tree = matches!(method, Method::CheapTree | Method::LinearTree);
        let node = if is_tree { agenda.tree(method).claim() } else { None };
        drop(agenda);
        match (method, node) {
            (method, Some(node)) => self.grow(method, &node, turn.slice, meter),
            (Method::Price, _) => self.price(turn.slice, meter),
            (Method::Local, _) => self.search_locally(turn.slice, seed, meter),
            (Method::Sweep, _) => self.sweep(turn.slice, meter),
            (Method::Census, _) => self.take_census(turn.slice, meter),
            (Method::Plunge, _) => self.plunge(turn.slice, meter),
            _ => self.solve_region(turn.slice, seed, meter),
        }
        let found_better = self.best.cost() != cost;
        self.agenda.lock().end(turn, meter.work(), found_better);
        true
    }

    fn grow(&self, method: Method, node: &Arc<Node>, slice: u64, meter: &mut Meter) {
        let pool = Shedding { component: self, method, node, heritage: OnceCell::new() };
        let aim = (method == Method::LinearTree).then_some(Aim::Prove);
        if let Some(searched) = self.explore(node, aim, &pool, Budget { slice, patience: 3 }, meter).searched
        {
            let mut agenda = self.agenda.lock();
            agenda.tree(method).searched += searched;
            agenda.tree(method).release(node);
        }
    }
}

/// Puts what a dive does not reach back into its tree.
struct Shedding<'a> {
    component: &'a Component<'a>,
    method: Method,
    node: &'a Arc<Node>,
    heritage: OnceCell<Arc<Heritage>>,
}

impl Pool for Shedding<'_> {
    fn raise(&self, bound: u128) {
        self.component.agenda.lock().tree(self.method).raise(self.node, bound);
    }

    fn bequeath(&self, heritage: &dyn Fn() -> Heritage) {
        self.heritage.get_or_init(|| heritage().into());
    }

    fn wants_node(&self, overdue: bool) -> bool {
        overdue || self.component.resources.idle.load(Ordering::Relaxed) > 0
    }

    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, bound: u128, weight: f64) -> bool {
        let node = Node {
            bound,
            weight,
            heritage: self.heritage.get().cloned(),
            ..Node::new(chosen, free, self.component.matrix.option_count())
        };
        self.component.agenda.lock().tree(self.method).push_within(node, self.component.resources.memory);
        true
    }
}
