//! A count by visiting solutions, which can pause.

use std::ops::ControlFlow;

use web_time::Instant;

use super::tuning::WORK_BETWEEN_PAUSES;
use crate::core::restrict::Whole;
use crate::core::subproblem::Task;
use crate::search::driver::{OpenWork, Walk};
use crate::{BigUint, Limits, Stop};

/// When to pause for a save. `None` is never.
pub(crate) type Due = Option<Instant>;

pub(crate) fn is_past(due: Due) -> bool {
    due.is_some_and(|due| Instant::now() >= due)
}

/// Breaks once a pause is due. However short the interval, some work is done between two pauses.
pub(crate) fn pause_when(due: Due, work: u64) -> ControlFlow<()> {
    if work >= WORK_BETWEEN_PAUSES && is_past(due) {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

#[derive(Default)]
pub(crate) struct Listing {
    pub count: BigUint,
    /// Each with the number of solutions that one of its own stands for.
    pub open: Vec<(BigUint, OpenWork)>,
    /// Whether it was split by symmetry.
    pub is_split: bool,
    pub work: u64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedListing {
    count: BigUint,
    batches: Vec<(BigUint, Vec<Task>)>,
    #[serde(default)]
    is_split: bool,
    #[serde(default)]
    work: u64,
}

impl Listing {
    pub fn new(found: u64, open: OpenWork) -> Self {
        Self { count: found.into(), open: vec![(1u8.into(), open)], ..Self::default() }
    }

    pub fn is_over(&self) -> bool {
        self.open.is_empty()
    }

    /// Goes on until it is over, a pause is due, or its work reaches `until`.
    pub fn advance(&mut self, whole: &dyn Whole, until: u64, limits: &Limits, due: Due) -> Result<(), Stop> {
        let walk = Walk { resumable: true, ..Walk::counting(whole, limits) };
        let mut searched = 0;
        let flow = |work: u64, searched: u64| {
            if work >= until { ControlFlow::Break(()) } else { pause_when(due, searched) }
        };
        while let Some((weight, open)) = self.open.last_mut() {
            let mut count = 0;
            let ending = walk.run(open, |batch| {
                count += batch.count;
                self.work += batch.work + batch.set_up;
                searched += batch.work;
                flow(self.work, searched)
            });
            self.count += &*weight * count;
            if self.is_split {
                limits.update(|progress| progress.method = "orbits");
            }
            ending?;
            self.open.pop_if(|(_, open)| open.is_empty());
            if self.is_over() || flow(self.work, searched).is_break() {
                break;
            }
            limits.check()?;
        }
        Ok(())
    }

    pub fn save(&mut self) -> SavedListing {
        let batches = self.open.iter_mut().map(|(weight, open)| (weight.clone(), open.tasks())).collect();
        SavedListing { count: self.count.clone(), batches, is_split: self.is_split, work: self.work }
    }
}

impl From<SavedListing> for Listing {
    fn from(saved: SavedListing) -> Self {
        let open = saved.batches.into_iter().map(|(weight, tasks)| (weight, OpenWork::new(tasks)));
        Self { count: saved.count, open: open.collect(), is_split: saved.is_split, work: saved.work }
    }
}
