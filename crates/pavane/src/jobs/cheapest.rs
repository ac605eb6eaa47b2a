//! Checkpoints of the search for cheap solutions.

use std::sync::OnceLock;
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::value::RawValue;

use super::checkpoint::Store;
use super::{Checkpoint, JobError};
use crate::decompose::Tables;
use crate::optimize::resume::{Saver, resume};
use crate::optimize::snapshot::Snapshot;
use crate::optimize::{Cheapest, Goal};
use crate::{Engine, Limits, Outcome, Search, Stop};

/// Saves at intervals, and ends the search if it cannot.
struct FileSaver<'a> {
    store: &'a Store<'a>,
    limits: &'a Limits,
    due: Mutex<Instant>,
    failure: OnceLock<JobError>,
}

impl Saver for FileSaver<'_> {
    fn is_due(&self) -> bool {
        Instant::now() >= *self.due.lock()
    }

    fn save(&self, snapshot: &Snapshot) {
        if let Err(error) = self.store.save(snapshot, &Tables::new()) {
            self.failure.get_or_init(|| error);
            self.limits.halt(Stop::Interrupted);
        }
        *self.due.lock() = self.store.next_save();
    }
}

impl Checkpoint {
    /// [`Search::cheapest`], resumable. It saves the best solutions, the bound and the open nodes of its trees.
    pub fn cheapest(&self, search: &Search, goal: &Goal) -> Result<Outcome<Cheapest>, JobError> {
        let (outcome, failure) = self.cheapest_or_unsaved(search, goal)?;
        failure.map_or(Ok(outcome), Err)
    }

    /// As [`Self::cheapest`], but a save that fails loses nothing: it ends the search, as if interrupted, and the
    /// error comes beside the best that is known.
    pub fn cheapest_or_unsaved(
        &self,
        search: &Search,
        goal: &Goal,
    ) -> Result<(Outcome<Cheapest>, Option<JobError>), JobError> {
        if search.settings.engine == Engine::Links {
            return Err(JobError::new(&self.path, "the links engine saves no checkpoint when it optimises"));
        }
        let limits = Limits::start(&search.settings);
        let store = self.store(search, goal.to_string());
        let saved: Option<Box<RawValue>> = store.load(&limits)?.map(|(saved, _)| saved);
        // Either way the file is written early, so that no long run ends in finding that it cannot be.
        let due = if saved.is_some() {
            Instant::now()
        } else {
            store.save(&Snapshot::default(), &Tables::new())?;
            store.next_save()
        };
        let saver = FileSaver { store: &store, limits: &limits, due: due.into(), failure: OnceLock::new() };
        let json = saved.as_deref().map_or("null", RawValue::get);
        let outcome = resume(search, goal, json, &saver, &limits).map_err(|cause| store.refuse(cause))?;
        Ok((outcome, saver.failure.into_inner()))
    }
}
