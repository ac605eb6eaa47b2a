//! When a sweep [folds](crate::decompose::sweep::fold) the states of a step.

use super::Front;
use crate::decompose::sweep::fold::Fold;
use crate::decompose::sweep::remainder::Remainders;
use crate::decompose::tuning::{
    CHEAP_FOLD_PART, FOLD_FORECAST_PART, FOLD_GAINS, FOLD_RETURN, FOLD_ROUNDS, LEAST_FOLDED_WORK,
    MAX_FOLD_FORECAST, SHARD, STALE_FORECAST,
};
use crate::{Meter, Stop};

pub(super) struct Folding<'a, const W: usize> {
    pub fold: Option<Fold<'a, W>>,
    /// Whether the present step has not been thought of yet.
    pub is_due: bool,
    /// The latest forecast for going on without folds.
    unfolded: f64,
    /// The sweep's work at the end of the last fold that gained much.
    pub gained_at: u64,
}

impl<const W: usize> Folding<'_, W> {
    pub fn new(gained_at: u64) -> Self {
        Self { fold: None, is_due: true, unfolded: f64::INFINITY, gained_at }
    }
}

impl<const W: usize> Front<'_, W> {
    /// Does some of the folding of the present step. Returns false if there is none left to do.
    pub(super) fn fold_some(&mut self, meter: &mut Meter, until: u64) -> Result<bool, Stop> {
        let Some(folding) = &mut self.folding else { return Ok(false) };
        let before = meter.work();
        let ending = if std::mem::take(&mut folding.is_due) && !self.present.is_empty() {
            self.begin_fold(meter)
        } else if let Some(fold) = &mut folding.fold {
            fold.advance(&mut self.present, meter, until)
        } else {
            return Ok(false);
        };
        self.work += meter.work() - before;
        if ending? {
            self.end_fold();
        }
        Ok(true)
    }

    /// Returns whether it should end at once, since going on with all states would take less.
    fn begin_fold(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let remainders = Remainders::new(&self.instance, &self.steps, self.layout.step);
        meter.charge(10 * remainders.cost());
        let mut fold = Fold::new(remainders, self.layout.limbs, &mut self.present, self.limits);
        let work = fold.states() * (FOLD_ROUNDS * fold.round_cost()) as f64;
        let is_cheap = work * CHEAP_FOLD_PART < (self.work + LEAST_FOLDED_WORK) as f64;
        // Within a plane, the fold at its end would find the same and more.
        fold.least_gain = FOLD_GAINS[usize::from(!is_cheap && !self.steps.is_waist(self.layout.step))];
        let is_single = fold.states() < 2.0;
        let Some(folding) = &mut self.folding else { return Ok(true) };
        folding.fold = Some(fold);
        if is_single || STALE_FORECAST * folding.unfolded < work {
            return Ok(true);
        }
        let forecast = self.unfolded_forecast(
            (work / FOLD_FORECAST_PART).min(MAX_FOLD_FORECAST) as u64,
            f64::INFINITY,
            meter,
        )?;
        let Some(folding) = &mut self.folding else { return Ok(true) };
        folding.unfolded = forecast.unwrap_or(folding.unfolded);
        Ok(folding.unfolded < FOLD_RETURN * work)
    }

    fn end_fold(&mut self) {
        let Some(folding) = &mut self.folding else { return };
        let Some(fold) = folding.fold.take() else { return };
        if fold.gain() >= FOLD_GAINS[0] {
            folding.gained_at = self.work;
        }
        let words = [fold.kept, fold.waiting].concat();
        self.present.extend(words.chunks(SHARD * (W + self.layout.limbs)).map(|words| vec![words.to_vec()]));
    }
}
