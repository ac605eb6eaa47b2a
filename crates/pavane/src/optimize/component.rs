//! One connected part of a problem, and the turns that threads take on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::agenda::{Agenda, Method};
use super::best::Best;
use super::bits::{self, Bits};
use super::branching::{Branching, Record};
use super::cutting::strengthen;
use super::dive::{Budget, Pool, dive};
use super::greedy::greedy;
use super::job::Job;
use super::lagrange::Volume;
use super::ledger::Ledger;
use super::linear::{Aim, Linear};
use super::matrix::Matrix;
use super::meter::Meter;
use super::partial::Partial;
use super::piece::Piece;
use super::plain::Plain;
use super::reduce::reduce;
use super::relaxation::{Relaxation, inverse_bytes};
use super::tree::Node;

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

/// How a dive went.
pub(super) struct Report {
    /// The weight searched, or `None` if the dive was cut short.
    pub searched: Option<f64>,
    /// The prices at its first node, by the component's items.
    pub prices: Option<Vec<f64>>,
}

impl<'a> Component<'a> {
    /// `only` confines the search to one tree, and no heuristics, so that no solution is met twice.
    pub fn new(matrix: &'a Matrix, best: Best<'a>, resources: &'a Resources, only: Option<Method>) -> Self {
        let mut agenda = Agenda::default();
        let is_covering = matrix.is_covering() && matrix.low.iter().all(|&low| low > 0);
        let root = || [Node::new(Vec::new(), matrix.options(), matrix.option_count())];
        let has_cheap_tree = !is_covering || bits::suits(matrix);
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
            agenda.account(Method::Price).enabled = true;
            agenda.account(Method::Local).enabled = is_covering;
            agenda.account(Method::Plunge).enabled = true;
            agenda.account(Method::Region).enabled = true;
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
        let Some(turn) = agenda.begin(cutoff, cost.is_some(), 40 * self.matrix.size() + 100_000) else {
            return false;
        };
        let is_tree = matches!(turn.method, Method::CheapTree | Method::LinearTree);
        let node = if is_tree { agenda.tree(turn.method).claim() } else { None };
        drop(agenda);
        match (turn.method, node) {
            (method, Some(node)) => self.grow(method, &node, turn.slice, meter),
            (Method::Price, _) => self.price(turn.slice, meter),
            (Method::Local, _) => self.search_locally(turn.slice, seed, meter),
            (Method::Plunge, _) => self.plunge(turn.slice, meter),
            _ => self.solve_region(turn.slice, seed, meter),
        }
        let found_better = self.best.cost() != cost;
        self.agenda.lock().end(&turn, meter.work(), found_better);
        true
    }

    fn grow(&self, method: Method, node: &Arc<Node>, slice: u64, meter: &mut Meter) {
        let pool = Shedding { component: self, method, node };
        let aim = (method == Method::LinearTree).then_some(Aim::Prove);
        if let Some(searched) = self.explore(node, aim, &pool, Budget { slice, patience: 3 }, meter).searched
        {
            let mut agenda = self.agenda.lock();
            agenda.tree(method).searched += searched;
            agenda.tree(method).release(node);
        }
    }

    /// The latest prices for the items of a piece, if there are any.
    pub fn prices_for(&self, piece: &Piece) -> Option<Vec<f64>> {
        let prices = Arc::clone(&self.agenda.lock().prices);
        (!prices.is_empty()).then(|| piece.items.iter().map(|&item| prices[item as usize]).collect())
    }

    /// The node's problem, less what the prices and the reductions rule out.
    pub fn narrow(&self, node: &Node, meter: &mut Meter) -> Option<Piece> {
        let outer = Piece::cut(self.matrix, &node.chosen, node.free(), |_| false)?;
        meter.spend(5 * outer.matrix.size() + self.matrix.size() / 4 + 2000);
        let mut partial = Partial::new(&outer.matrix);
        partial.propagate().then_some(())?;
        if let Some(prices) = self.prices_for(&outer) {
            let mut ledger = Ledger::new(&outer.matrix);
            meter.spend(ledger.evaluate(&partial, prices.into_iter()));
            ledger.tighten(&mut partial, self.best.cutoff().saturating_sub(outer.paid)).then_some(())?;
        }
        if partial.free().len() == self.matrix.option_count() {
            // Components are reduced already.
            return Some(outer);
        }
        Some(reduce(partial, self.best.keep, meter)?.within(&outer))
    }

    /// Dives under a node, with linear programs if there is an `aim` for them and they fit in memory.
    pub fn explore(
        &self,
        node: &Node,
        aim: Option<Aim>,
        pool: &dyn Pool,
        budget: Budget,
        meter: &mut Meter,
    ) -> Report {
        let Some(piece) = self.narrow(node, meter) else {
            return Report { searched: Some(node.weight), prices: None };
        };
        let matrix = &piece.matrix;
        let mut job = Job::new(self.matrix, &piece, &self.best, meter);
        let aim =
            aim.filter(|_| inverse_bytes(matrix) <= self.resources.memory / 2 && matrix.item_count() > 0);
        if aim.is_none() && bits::suits(matrix) && !job.wants_supersets() {
            return Report { searched: dive_on_bits(&mut job, node, pool, budget), prices: None };
        }
        let hint = self.prices_for(&piece);
        let Some(aim) = aim else {
            let mut volume = Volume::new(matrix, hint, job.meter);
            volume.improve(matrix, job.cutoff() as f64, if matrix.size() < 200 { 0 } else { 10 }, job.meter);
            let searched = dive(Plain::new(matrix, &volume.prices), &mut job, node, pool, budget);
            return Report { searched, prices: None };
        };
        let hint = hint.unwrap_or_else(|| Volume::new(matrix, None, job.meter).prices);
        let mut relaxation = Relaxation::new(matrix, &hint, job.meter);
        let mut stronger = None;
        if aim == Aim::Prove && self.agenda.lock().cut_credit >= 0 {
            if let Some((matrix, solved)) = strengthen(matrix, &mut relaxation, job.cutoff(), job.meter) {
                (stronger, relaxation) = (Some(matrix), solved);
            }
            self.agenda.lock().cut_credit += if stronger.is_some() { 2 } else { -1 };
        }
        let partial = Partial::new(stronger.as_ref().unwrap_or(matrix));
        let branching = Branching::new(self.records_for(&piece));
        let mut linear = Linear::new(partial, relaxation, branching, aim, self.resources.memory / 2);
        let searched = dive(&mut linear, &mut job, node, pool, budget);
        if aim == Aim::Prove {
            let records = &mut self.agenda.lock().records;
            piece
                .options
                .iter()
                .zip(&linear.branching.records)
                .for_each(|(&o, &record)| records[o as usize] = record);
        }
        let prices = linear.root_prices.map(|prices| {
            let mut all = vec![0.0; self.matrix.item_count()];
            piece.items.iter().zip(prices).for_each(|(&item, price)| all[item as usize] = price);
            all
        });
        Report { searched, prices }
    }

    fn records_for(&self, piece: &Piece) -> Vec<Record> {
        let records = &mut self.agenda.lock().records;
        records.resize(self.matrix.option_count(), Record::default());
        piece.options.iter().map(|&option| records[option as usize]).collect()
    }
}

/// Runs the narrowest bit-set engine that holds the job's matrix.
fn dive_on_bits(job: &mut Job, node: &Node, pool: &dyn Pool, budget: Budget) -> Option<f64> {
    let matrix = job.matrix();
    macro_rules! narrowest {
        ($(($items:literal, $options:literal)),*) => {
            match (matrix.item_count().div_ceil(64), matrix.option_count().div_ceil(64)) {
                $((..=$items, ..=$options) => dive(Bits::<$items, $options>::new(matrix), job, node, pool, budget),)*
                _ => dive(Bits::<16, 16>::new(matrix), job, node, pool, budget),
            }
        };
    }
    narrowest!((1, 1), (2, 2), (4, 1), (8, 1), (4, 2), (4, 4), (2, 8), (8, 4), (8, 8))
}

/// Puts what a dive does not reach back into its tree.
struct Shedding<'a> {
    component: &'a Component<'a>,
    method: Method,
    node: &'a Arc<Node>,
}

impl Pool for Shedding<'_> {
    fn raise(&self, bound: u128) {
        self.component.agenda.lock().tree(self.method).raise(self.node, bound);
    }

    fn wants_node(&self, overdue: bool) -> bool {
        let resources = self.component.resources;
        resources.idle.load(Ordering::Relaxed) > 0
            || (overdue && self.component.agenda.lock().tree(self.method).bytes < resources.memory)
    }

    fn take(&self, chosen: Vec<u32>, free: &mut dyn Iterator<Item = u32>, bound: u128, weight: f64) -> bool {
        let node = Node { bound, weight, ..Node::new(chosen, free, self.component.matrix.option_count()) };
        self.component.agenda.lock().tree(self.method).push(node);
        true
    }
}
