//! What each method does in one turn on a component.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use fastrand::Rng;

use super::ComponentSearch;
use crate::core::scheduler::{Method, Status};
use crate::decompose::CheapestByTree;
use crate::optimize::bound::exact::ExactBound;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::context::Context;
use crate::optimize::cores::CoreSearch;
use crate::optimize::enumeration::Enumeration;
use crate::optimize::heuristics::local::LocalSearch;
use crate::optimize::heuristics::region::outside_region;
use crate::optimize::memory::{fits, room};
use crate::optimize::partial::Partial;
use crate::optimize::portfolio::effort::Technique::{
    self, Cores, LinearTree, Price, RootDive, Sweep, Tables,
};
use crate::optimize::portfolio::frontier::{Discard, Requeue};
use crate::optimize::portfolio::tuning::{
    COVERING_STEPS, FIRST_PRICING_WORK, HOPELESS_TABLES, LARGEST_REGION, PARTITIONING_STEPS, PATIENCE,
    REGION_GROWTH, REGION_SHRINKAGE, REGIONS_PER_SLICE, SEEKING_PATIENCE, SMALLEST_REGION, SWEEP_SLICES,
};
use crate::optimize::sweep::CostSweep;
use crate::optimize::tree::dive::DiveBudget;
use crate::optimize::tree::explore::Explorer;
use crate::optimize::tree::linear::Aim;
use crate::optimize::tree::node::OpenNode;
use crate::{Meter, Stop};

impl<'a> ComponentSearch<'a> {
    fn explorer(&self) -> Explorer<'_, 'a> {
        let effort = self.effort.lock();
        Explorer {
            matrix: self.matrix,
            incumbents: &self.incumbents,
            history: &self.history,
            floor: effort.floor,
            spent: effort.scheduler.spent,
        }
    }

    fn prices(&self) -> Arc<Vec<f64>> {
        Arc::clone(&self.history.lock().prices)
    }

    fn root(&self) -> OpenNode {
        OpenNode {
            warm_start: self.paused.lock().warm_start.clone(),
            ..OpenNode::root(self.matrix.option_count())
        }
    }

    fn raise_floor(&self, bound: u128) {
        let mut effort = self.effort.lock();
        effort.floor = effort.floor.max(bound);
    }

    pub(super) fn grow(
        &self,
        tree: Technique,
        node: &Arc<OpenNode>,
        slice: u64,
        idle_threads: &AtomicUsize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let frontier = Requeue {
            effort: &self.effort,
            tree,
            node,
            option_count: self.matrix.option_count(),
            idle_threads,
            limits: meter.limits(),
            warm_start: OnceCell::new(),
            is_unreduced: false.into(),
        };
        let aim = (tree == LinearTree).then_some(Aim::Prove);
        let dived =
            self.explorer().explore(node, aim, &frontier, DiveBudget { slice, patience: PATIENCE }, meter)?;
        let mut effort = self.effort.lock();
        if tree == LinearTree {
            effort.is_cutting = dived.is_cutting;
        }
        if let Some(searched) = dived.searched {
            effort.tree(tree).searched += searched;
            effort.tree(tree).release(node);
        }
        Ok(())
    }

    pub(super) fn price(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let matrix = self.matrix;
        let first_steps = if matrix.has_no_clashes() { COVERING_STEPS } else { PARTITIONING_STEPS };
        let paused = self.paused.lock().volume.take();
        let (mut volume, steps) = match paused {
            Some(volume) => (volume, slice / matrix.size() + 5),
            None => (Volume::new(matrix, None, meter)?, first_steps.min(FIRST_PRICING_WORK / matrix.size())),
        };
        let ending = volume.improve(matrix, self.incumbents.cutoff() as f64, steps, meter);
        let prices = Arc::new(volume.prices());
        let mut exact = ExactBound::new(matrix);
        meter.charge(exact.evaluate(&Partial::new(matrix), prices.iter().copied()));
        self.raise_floor(exact.bound());
        ending?;
        let mut effort = self.effort.lock();
        if effort.standing(RootDive).enabled {
            self.history.lock().prices = Arc::clone(&prices);
        }
        // The simplex method does better, if it ends soon.
        effort.prices_first &= !volume.has_converged();
        effort.standing(Price).enabled = effort.prices_first;
        self.paused.lock().volume = Some(volume).filter(|volume| !volume.has_converged());
        drop(effort);
        if matrix.knapsack.is_none() && exact.bound() < self.incumbents.cutoff() {
            self.offer_greedy(Some(&prices), meter);
        }
        Ok(())
    }

    pub(super) fn dive_from_root(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let frontier = Discard { warm_start: Some(OnceCell::new()), ..Discard::default() };
        let cutoff = self.incumbents.cutoff();
        let budget = DiveBudget { slice: slice.max(self.effort.lock().account(RootDive).spent), patience: 1 };
        let dived = self.explorer().explore(&self.root(), Some(Aim::Find(0)), &frontier, budget, meter);
        let is_exhausted = dived.as_ref().is_ok_and(|dived| dived.searched.is_some());
        self.raise_floor(if is_exhausted { u128::MAX } else { frontier.bound.get().min(cutoff) });
        let prices = dived?.prices;
        let mut effort = self.effort.lock();
        let mut paused = self.paused.lock();
        paused.warm_start = frontier.warm_start.and_then(OnceCell::into_inner).map(Arc::new);
        effort.standing(RootDive).enabled = prices.is_none();
        effort.standing(Price).enabled = prices.is_none() && paused.volume.is_some();
        if let Some(prices) = prices {
            self.history.lock().prices = Arc::new(prices);
            // Better prices choose a better core, but a search that has all options keeps its weights.
            paused.locals.retain(|(core, _)| core.option_count() == self.matrix.option_count());
            effort.tree(LinearTree).warm_root(paused.warm_start.clone());
        }
        Ok(())
    }

    pub(super) fn seek_cores(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        match self.advance_cores(slice, seed, meter) {
            Ok(cores) => self.paused.lock().cores.push(cores),
            Err(_) if meter.check().is_ok() => {
                // There was no room for this search.
                let mut effort = self.effort.lock();
                effort.cores.most_searches = effort.account(Cores).running - 1;
                effort.standing(Cores).enabled = effort.cores.most_searches > 0;
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn advance_cores(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<CoreSearch<'a>, Stop> {
        let paused = self.paused.lock().cores.pop();
        let mut cores = paused.map_or_else(|| CoreSearch::new(self.matrix, seed, self.limits, meter), Ok)?;
        let before = cores.bound();
        let ending = cores.run(&self.incumbents, meter.work() + slice, meter);
        let record = &mut self.effort.lock().cores;
        record.first_bound.get_or_insert(before);
        record.bound = record.bound.max(cores.bound());
        ending.map(|()| cores)
    }

    pub(super) fn tabulate(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().tables.take();
        let Some(mut tables) = paused else {
            // The next turn cannot pause, so it must be earned first.
            let tables =
                CheapestByTree::new(self.matrix.instance.clone(), room(usize::MAX, self.limits), self.limits);
            self.effort.lock().table_set_up = tables.set_up();
            self.paused.lock().tables = Some(tables.into());
            return meter.spend(self.matrix.size());
        };
        let until = meter.work() + slice;
        let goes_on = loop {
            match tables.advance(meter, until) {
                Ok(Status::Found(solution)) => self.incumbents.offer(self.matrix, solution),
                Ok(Status::Paused) => break tables.forecast().is_none_or(|work| work < HOPELESS_TABLES),
                Ok(Status::Exhausted) => {
                    self.raise_floor(u128::MAX);
                    break false;
                }
                Ok(Status::Retired) | Err(_) => break false,
            }
        };
        let mut effort = self.effort.lock();
        effort.standing(Tables).enabled = goes_on;
        effort.table_set_up = tables.set_up();
        effort.table_forecast = tables.forecast();
        self.paused.lock().tables = goes_on.then_some(tables);
        meter.check()
    }

    pub(super) fn sweep(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let mut sweep = self.paused.lock().sweep.take();
        if sweep.is_none() {
            sweep = CostSweep::new(self.matrix, self.incumbents.plan.wanted, meter)?.map(Box::new);
        }
        if let Some(sweep) = &mut sweep
            && let Some(bound) =
                sweep.run(self.matrix, &self.prices(), &self.incumbents, SWEEP_SLICES * slice, meter)?
        {
            self.effort.lock().sweep_bound = bound;
            self.raise_floor(bound);
        }
        sweep.take_if(|sweep| !fits(sweep.bytes(), meter.limits()));
        self.effort.lock().standing(Sweep).enabled = sweep.is_some();
        self.paused.lock().sweep = sweep;
        Ok(())
    }

    pub(super) fn enumerate(&self, slice: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().enumeration.take();
        let mut enumeration = paused.unwrap_or_else(|| Box::new(Enumeration::new(self.matrix, meter)));
        if enumeration.run(self.matrix, &self.incumbents, slice, meter)? {
            self.effort.lock().standing(Technique::Enumeration).enabled = false;
            self.raise_floor(u128::MAX);
        } else {
            self.effort.lock().enumeration_left = enumeration.share_left();
            self.paused.lock().enumeration = Some(enumeration);
        }
        Ok(())
    }

    pub(super) fn search_locally(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        let paused = self.paused.lock().locals.pop();
        let fresh =
            || LocalSearch::around(self.matrix, &self.incumbents.cheapest()?, &self.prices(), seed, meter);
        let Some((core, mut search)) = paused.or_else(fresh) else { return Ok(()) };
        search.run(&mut Context::new(self.matrix, &core, &self.incumbents, meter), slice)?;
        self.paused.lock().locals.push((core, search));
        Ok(())
    }

    /// Keeps most of the best solution and solves the rest again. Regions grow while they are solved in time.
    pub(super) fn solve_region(&self, slice: u64, seed: u64, meter: &mut Meter) -> Result<(), Stop> {
        let frontier = Discard::default();
        let Some(mut solution) = self.incumbents.cheapest() else {
            // With nothing to keep, the region is everything, and each dive takes another way.
            let slice = slice.max(self.effort.lock().account(RootDive).spent / 2);
            let budget = DiveBudget { slice, patience: SEEKING_PATIENCE };
            self.explorer().explore(&self.root(), Some(Aim::Find(seed | 1)), &frontier, budget, meter)?;
            return Ok(());
        };
        solution.retain(|&option| !self.matrix.is_waiver(option));
        let size = self.paused.lock().region_size.max(SMALLEST_REGION + (solution.len() as f64).sqrt());
        let kept =
            outside_region(self.matrix, &self.prices(), &solution, size as usize, &mut Rng::with_seed(seed));
        let free = self.matrix.option_numbers().filter(|option| kept.binary_search(option).is_err());
        let node = OpenNode::new(kept.clone(), free, self.matrix.option_count());
        meter.charge(10 * self.matrix.option_count() as u64 + 2000 * size as u64);
        let budget = DiveBudget { slice: slice / REGIONS_PER_SLICE, patience: PATIENCE };
        let dived = self.explorer().explore(&node, Some(Aim::Find(0)), &frontier, budget, meter)?;
        let growth = if dived.searched.is_some() { REGION_GROWTH } else { REGION_SHRINKAGE };
        self.paused.lock().region_size = (size * growth).min(LARGEST_REGION * solution.len() as f64);
        Ok(())
    }
}
