//! The turns that look for cheap solutions and good prices, outside the trees.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use fastrand::Rng;

use super::agenda::Method;
use super::census::Census;
use super::component::Component;
use super::dive::{Budget, Pool};
use super::greedy::greedy;
use super::job::Job;
use super::lagrange::{Volume, core, reduced_costs};
use super::ledger::Ledger;
use super::linear::Aim;
use super::local::LocalSearch;
use super::matrix::Matrix;
use super::partial::Partial;
use super::program::Heritage;
use super::sweep::{Sweep, may_suit};
use super::tree::Node;
use crate::Meter;

/// Steps of the volume algorithm that make prices good enough to choose a core, for partitioning and for
/// covering.
const FIRST_STEPS: [u64; 2] = [150, 60];
/// The most work that those steps may take.
const FIRST_WORK: u64 = 200_000_000;

/// Ends a dive at its budget, and notes the bound on all of it.
#[derive(Default)]
struct Trial {
    bound: Cell<u128>,
    /// `None` if it is not wanted.
    heritage: Option<OnceCell<Heritage>>,
}

impl Pool for Trial {
    fn raise(&self, bound: u128) {
        self.bound.set(bound.max(self.bound.get()));
    }

    fn bequeath(&self, heritage: &dyn Fn() -> Heritage) {
        self.heritage.as_ref().map(|kept| kept.get_or_init(heritage));
    }

    fn wants_node(&self, overdue: bool) -> bool {
        overdue
    }

    fn take(&self, _: Vec<u32>, _: &mut dyn Iterator<Item = u32>, _: u128, _: f64) -> bool {
        false
    }
}

impl Component<'_> {
    pub fn price(&self, slice: u64, meter: &mut Meter) {
        let matrix = self.matrix;
        let paused = self.agenda.lock().volume.take();
        let steps = if paused.is_some() {
            slice / matrix.size() + 5
        } else {
            FIRST_STEPS[usize::from(matrix.is_covering())].min(FIRST_WORK / matrix.size())
        };
        let mut volume = paused.unwrap_or_else(|| Volume::new(matrix, None, meter));
        volume.improve(matrix, self.best.cutoff() as f64, steps, meter);
        let mut ledger = Ledger::new(matrix);
        meter.charge(ledger.evaluate(&Partial::new(matrix), volume.prices.iter().copied()));
        let prices = Arc::new(volume.prices.clone());
        {
            let mut agenda = self.agenda.lock();
            agenda.floor = agenda.floor.max(ledger.bound());
            if agenda.standing(Method::Plunge).enabled {
                agenda.prices = Arc::clone(&prices);
            }
            // The simplex method does better, if it ends soon.
            agenda.standing(Method::Price).enabled = false;
            agenda.volume = Some(volume).filter(|volume| !volume.has_converged());
        }
        if matrix.is_covering() && ledger.bound() < self.best.cutoff() && meter.check().is_ok() {
            self.best.offer(matrix, greedy(matrix, &prices, meter));
        }
    }

    fn root(&self) -> Node {
        let heritage = self.agenda.lock().heritage.clone();
        Node { heritage, ..Node::new(Vec::new(), self.matrix.option_numbers(), self.matrix.option_count()) }
    }

    pub fn plunge(&self, slice: u64, meter: &mut Meter) {
        let (trial, cutoff) =
            (Trial { heritage: Some(OnceCell::new()), ..Trial::default() }, self.best.cutoff());
        let slice = slice.max(self.agenda.lock().account(Method::Plunge).spent);
        let report =
            self.explore(&self.root(), Some(Aim::Find(0)), &trial, Budget { slice, patience: 1 }, meter);
        let mut agenda = self.agenda.lock();
        let bound = if report.searched.is_some() { u128::MAX } else { trial.bound.get().min(cutoff) };
        agenda.floor = agenda.floor.max(bound);
        let heritage = trial.heritage.and_then(OnceCell::into_inner).map(Arc::new);
        let is_solved = report.prices.is_some();
        agenda.standing(Method::Plunge).enabled = !is_solved;
        agenda.standing(Method::Price).enabled = !is_solved && agenda.volume.is_some();
        if let Some(prices) = report.prices {
            agenda.prices = Arc::new(prices);
            agenda.locals.clear();
            agenda.tree(Method::LinearTree).endow_root(heritage.clone());
        }
        agenda.heritage = heritage;
    }

    pub fn sweep(&self, slice: u64, meter: &mut Meter) {
        let paused = self.agenda.lock().sweep.take();
        let mut sweep =
            paused.or_else(|| Sweep::new(Some(self.matrix).filter(|matrix| may_suit(matrix))?, meter));
        let prices = Arc::clone(&self.agenda.lock().prices);
        let bound =
            sweep.as_mut().and_then(|sweep| sweep.run(self.matrix, &prices, &self.best, 4 * slice, meter));
        let mut agenda = self.agenda.lock();
        if let Some(bound) = bound {
            agenda.sweep_bound = bound;
            agenda.floor = agenda.floor.max(bound);
        }
        agenda.sweep = sweep.filter(|sweep| sweep.fits(self.resources.memory));
        agenda.standing(Method::Sweep).enabled = agenda.sweep.is_some();
    }

    pub fn take_census(&self, slice: u64, meter: &mut Meter) {
        let paused = self.agenda.lock().census.take();
        let mut census = paused.unwrap_or_else(|| Census::new(self.matrix, meter));
        let is_over = census.run(self.matrix, &self.best, slice, meter);
        let mut agenda = self.agenda.lock();
        if is_over {
            (agenda.floor, agenda.standing(Method::Census).enabled) = (u128::MAX, false);
        } else {
            (agenda.census_left, agenda.census) = (census.share_left(), Some(census));
        }
    }

    pub fn search_locally(&self, slice: u64, seed: u64, meter: &mut Meter) {
        let paused = self.agenda.lock().locals.pop();
        let Some((piece, mut search)) = paused.or_else(|| self.new_local_search(seed, meter)) else { return };
        search.run(&mut Job::new(self.matrix, &piece, &self.best, meter), slice);
        self.agenda.lock().locals.push((piece, search));
    }

    /// A search from the best cover, among its options and those with low reduced costs.
    fn new_local_search(&self, seed: u64, meter: &mut Meter) -> Option<(Matrix, LocalSearch)> {
        let (matrix, cover) = (self.matrix, self.best.cheapest()?);
        let prices = Arc::clone(&self.agenda.lock().prices);
        // With equal costs, prices say little about which options are good.
        let mut options = if matrix.has_equal_costs() && matrix.option_count() < 20 * matrix.item_count() {
            matrix.option_numbers().collect()
        } else {
            [core(matrix, &reduced_costs(matrix, &prices), 5), cover.clone()].concat()
        };
        options.sort_unstable();
        options.dedup();
        let piece = matrix.restrict(&[], options.into_iter(), |_| false)?;
        let start: Vec<u32> =
            cover.iter().filter_map(|o| Some(piece.origin.options.binary_search(o).ok()? as u32)).collect();
        meter.charge(4 * matrix.size() + 8 * piece.size());
        let search = LocalSearch::new(&piece, &start, seed);
        Some((piece, search))
    }

    /// Large-neighbourhood search: keeps most of the best solution and solves the rest again. Regions grow
    /// while they are solved in time.
    pub fn solve_region(&self, slice: u64, seed: u64, meter: &mut Meter) {
        let Some(solution) = self.best.cheapest() else {
            // With nothing to keep, the region is everything, and each dive takes another way.
            let slice = slice.max(self.agenda.lock().account(Method::Plunge).spent / 2);
            self.explore(
                &self.root(),
                Some(Aim::Find(seed | 1)),
                &Trial::default(),
                Budget { slice, patience: 10 },
                meter,
            );
            return;
        };
        let size = self.agenda.lock().region_size.max(4.0 + (solution.len() as f64).sqrt());
        let kept = self.outside_region(&solution, size as usize, &mut Rng::with_seed(seed));
        let free = self.matrix.option_numbers().filter(|option| kept.binary_search(option).is_err());
        let node = Node::new(kept.clone(), free, self.matrix.option_count());
        meter.charge(10 * self.matrix.option_count() as u64 + 2000 * size as u64);
        let report = self.explore(
            &node,
            Some(Aim::Find(0)),
            &Trial::default(),
            Budget { slice: slice / 4, patience: 3 },
            meter,
        );
        let growth = if report.searched.is_some() { 1.1 } else { 0.9 };
        self.agenda.lock().region_size = (size * growth).min(0.9 * solution.len() as f64);
    }

    /// The options of `solution`, ascending, that are left when about `size` related ones are removed. Two
    /// are related if a promising option meets both.
    fn outside_region(&self, solution: &[u32], size: usize, rng: &mut Rng) -> Vec<u32> {
        let matrix = self.matrix;
        let prices = Arc::clone(&self.agenda.lock().prices);
        let reduced = |option: u32| {
            let worth: f64 = matrix.items_of(option).iter().map(|&item| prices[item as usize]).sum();
            matrix.costs[option as usize] as f64 - worth
        };
        let mut holders = vec![usize::MAX; matrix.item_count()];
        for (place, &option) in solution.iter().enumerate() {
            for &item in matrix.items_of(option) {
                if holders[item as usize] == usize::MAX || rng.bool() {
                    holders[item as usize] = place;
                }
            }
        }
        let mut is_freed = vec![false; solution.len()];
        let mut freed = Vec::new();
        let mut misses = usize::MAX;
        while freed.len() < size.min(solution.len()) {
            let bridge = rng.choice(&freed).filter(|_| misses < 20).and_then(|&option: &u32| {
                let options = matrix.options_of(*rng.choice(matrix.items_of(option))?);
                let sampled =
                    (0..options.len().div_ceil(4).min(50)).map(|_| options[rng.usize(..options.len())]);
                sampled.map(|option| (reduced(option), option)).min_by(|a, b| a.0.total_cmp(&b.0))
            });
            let places = match bridge {
                Some((_, option)) => {
                    matrix.items_of(option).iter().map(|&item| holders[item as usize]).collect()
                }
                None => vec![rng.usize(..solution.len())],
            };
            misses = misses.saturating_add(1);
            for place in places {
                if freed.len() < size && is_freed.get(place) == Some(&false) {
                    is_freed[place] = true;
                    freed.push(solution[place]);
                    misses = 0;
                }
            }
        }
        solution.iter().zip(is_freed).filter(|&(_, is_freed)| !is_freed).map(|(&option, _)| option).collect()
    }
}
