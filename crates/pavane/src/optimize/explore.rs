//! One dive under a node: narrows its problem, picks an engine, and runs it.

use std::sync::Arc;

use super::bits::{self, Bits};
use super::branching::{Branching, Record};
use super::component::Component;
use super::cutting::{Gain, strengthen};
use super::dive::{Budget, Pool, dive};
use super::job::Job;
use super::lagrange::Volume;
use super::ledger::Ledger;
use super::linear::{Aim, Linear};
use super::matrix::Matrix;
use super::partial::Partial;
use super::plain::Plain;
use super::program::Program;
use super::reduce::reduce;
use super::tree::Node;
use crate::Meter;

/// A linear program that needs more work than this is put back half solved, so that other methods get a turn.
const LONGEST_SOLVE: u64 = 250_000_000;

/// How a dive went.
#[derive(Default)]
pub(super) struct Report {
    /// The weight searched, or `None` if the dive was cut short.
    pub searched: Option<f64>,
    /// The prices at its first node, by the component's items, if its linear program was solved.
    pub prices: Option<Vec<f64>>,
}

impl Component<'_> {
    /// The latest prices for the items of a piece, if there are any.
    fn prices_for(&self, piece: &Matrix) -> Option<Vec<f64>> {
        let prices = Arc::clone(&self.agenda.lock().prices);
        (!prices.is_empty()).then(|| piece.origin.items.iter().map(|&item| prices[item as usize]).collect())
    }

    /// The node's problem, less what the prices and the reductions rule out.
    fn narrow(&self, node: &Node, meter: &mut Meter) -> Option<Matrix> {
        let outer = self.matrix.restrict(&node.chosen, node.free(), |_| false)?;
        meter.charge(5 * outer.size() + self.matrix.size() / 4 + 2000);
        let mut partial = Partial::new(&outer);
        partial.propagate().then_some(())?;
        if let Some(prices) = self.prices_for(&outer) {
            let mut ledger = Ledger::new(&outer);
            meter.charge(ledger.evaluate(&partial, prices.into_iter()));
            ledger
                .tighten(&mut partial, self.best.cutoff().saturating_sub(outer.origin.paid))
                .then_some(())?;
        }
        if partial.free().len() == self.matrix.option_count() {
            // Components are reduced already.
            return Some(outer);
        }
        reduce(partial, self.best.keep, meter)
    }

    /// Dives under a node, with linear programs if there is an `aim` for them.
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
        let (matrix, job) = (&piece, &mut Job::new(self.matrix, &piece, &self.best, meter));
        let searched = match aim.filter(|_| matrix.item_count() > 0) {
            Some(aim) => return self.dive_on_programs(job, node, aim, pool, budget),
            None if bits::suits(matrix) && !job.wants_supersets() => dive_on_bits(job, node, pool, budget),
            None => {
                let mut volume = Volume::new(matrix, self.prices_for(&piece), job.meter);
                volume.improve(
                    matrix,
                    job.cutoff() as f64,
                    if matrix.size() < 200 { 0 } else { 10 },
                    job.meter,
                );
                dive(Plain::new(matrix, &volume.prices), job, node, pool, budget)
            }
        };
        Report { searched, prices: None }
    }

    fn dive_on_programs(
        &self,
        job: &mut Job,
        node: &Node,
        aim: Aim,
        pool: &dyn Pool,
        budget: Budget,
    ) -> Report {
        self.agenda.lock().is_cutting &= aim != Aim::Prove;
        let (piece, memory) = (job.piece, self.resources.memory / 2);
        let mut program =
            Program::new(piece, node.heritage.as_deref(), self.prices_for(piece), memory, job.meter);
        let deadline = LONGEST_SOLVE.max(10 * job.meter.work());
        let is_open =
            program.relaxation.solve(&Partial::new(&program.matrix), job.cutoff(), deadline, job.meter);
        let mut is_ready = job.meter.work() <= deadline;
        if is_open && is_ready && aim == Aim::Prove && self.wants_cuts(job.cutoff() + piece.origin.paid) {
            // The other tree may be near its end, so cuts get no more than a few times the effort so far.
            let deadline = deadline.min(10 * job.meter.work() + 2 * self.agenda.lock().scheduler.spent);
            let gain = strengthen(piece, &mut program, job.cutoff(), deadline, memory, job.meter);
            is_ready = gain != Gain::Growing;
            let mut agenda = self.agenda.lock();
            agenda.cut_credit += if gain == Gain::Slight { -1 } else { 2 };
            agenda.is_cutting = !is_ready;
        }
        let bound = program.relaxation.ledger.bound().saturating_add(piece.origin.paid).max(node.bound);
        if !is_open || bound >= job.cutoff() + piece.origin.paid {
            return Report { searched: Some(node.weight), prices: None };
        }
        pool.raise(bound);
        pool.bequeath(&|| program.bequeath(piece));
        if job.meter.check().is_err() {
            return Report::default();
        }
        if !is_ready {
            let is_back = pool.take(
                piece.origin.fixed.clone(),
                &mut piece.origin.options.iter().copied(),
                bound,
                node.weight,
            );
            return Report { searched: is_back.then_some(0.0), prices: None };
        }

        let mut prices = vec![0.0; self.matrix.item_count()];
        piece
            .origin
            .items
            .iter()
            .zip(program.relaxation.prices())
            .for_each(|(&item, price)| prices[item as usize] = price);
        let branching = Branching::new(self.records_for(piece));
        let mut linear =
            Linear::new(Partial::new(&program.matrix), program.relaxation, branching, aim, memory);
        let searched = dive(&mut linear, job, node, pool, budget);
        if aim == Aim::Prove {
            let records = &mut self.agenda.lock().records;
            for (&option, &record) in piece.origin.options.iter().zip(&linear.branching.records) {
                records[option as usize] = record;
            }
        }
        Report { searched, prices: Some(prices) }
    }

    fn wants_cuts(&self, cutoff: u128) -> bool {
        let mut agenda = self.agenda.lock();
        let gap = cutoff.saturating_sub(agenda.floor);
        let is_wanted = agenda.cut_credit >= 0 || gap < agenda.cut_gap / 2;
        if is_wanted {
            (agenda.cut_credit, agenda.cut_gap) = (agenda.cut_credit.max(0), gap);
        }
        is_wanted
    }

    fn records_for(&self, piece: &Matrix) -> Vec<Record> {
        let records = &mut self.agenda.lock().records;
        records.resize(self.matrix.option_count(), Record::default());
        piece.origin.options.iter().map(|&option| records[option as usize]).collect()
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
