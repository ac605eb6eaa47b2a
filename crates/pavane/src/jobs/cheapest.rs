//! Checkpoints of the search for cheap solutions.

use std::sync::OnceLock;
use std::time::Instant;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;

use super::checkpoint::Store;
use super::{Checkpoint, JobError};
use crate::decompose::Tables;
use crate::optimize::curve::survey::survey;
use crate::optimize::resume::{Saver, resume};
use crate::optimize::snapshot::{MISFIT, Refusal};
use crate::optimize::{Answer, Budgets, Cheapest, Curve, Goal, Question};
use crate::{Engine, Limits, Outcome, Search, Stop};

/// Saves at intervals, and ends the search if it cannot.
struct FileSaver<'a> {
    store: &'a Store<'a>,
    limits: &'a Limits,
    due: Mutex<Instant>,
    failure: OnceLock<JobError>,
}

impl<State: Serialize> Saver<State> for FileSaver<'_> {
    fn is_due(&self) -> bool {
        Instant::now() >= *self.due.lock()
    }

    fn save(&self, state: &State) {
        if let Err(error) = self.store.save(state, &Tables::new()) {
            self.failure.get_or_init(|| error);
            self.limits.halt(Stop::Interrupted);
        }
        *self.due.lock() = self.store.next_save();
    }
}

impl Checkpoint {
    /// [`Search::cheapest`], resumable. It saves the best solutions, the bound and the open nodes of its trees.
    pub fn cheapest(&self, search: &Search, goal: &Goal) -> Result<Outcome<Cheapest>, JobError> {
        Ok(self.answer(search, &goal.clone().into())?.map(Cheapest::of))
    }

    /// [`Search::answer`], resumable in the same way.
    pub fn answer(&self, search: &Search, question: &Question) -> Result<Outcome<Answer>, JobError> {
        let (outcome, failure) = self.answer_or_unsaved(search, question)?;
        failure.map_or(Ok(outcome), Err)
    }

    /// As [`Self::answer`], but a save that fails loses nothing: it ends the search, as if interrupted, and the
    /// error comes beside the best that is known.
    pub fn answer_or_unsaved(
        &self,
        search: &Search,
        question: &Question,
    ) -> Result<(Outcome<Answer>, Option<JobError>), JobError> {
        if search.settings.engine == Engine::Links {
            return Err(JobError::new(&self.path, "the links engine saves no checkpoint when it optimises"));
        }
        self.saving(search, question.to_string(), |json, saver, limits| {
            resume(search, question, json, saver, limits)
        })
    }

    /// [`Search::curve`], resumable, with the error of a failed save as for [`Self::answer_or_unsaved`].
    pub fn curve_or_unsaved(
        &self,
        search: &Search,
        budgets: &Budgets,
    ) -> Result<(Outcome<Curve>, Option<JobError>), JobError> {
        self.saving(search, budgets.to_string(), |json, saver, limits| {
            let known: Option<_> = serde_json::from_str(json).map_err(|_| MISFIT)?;
            survey(search, budgets, known.unwrap_or_default(), Some(saver), limits)
        })
    }

    /// Runs a job on the saved state, in JSON. `null` is one that has not begun.
    fn saving<T>(
        &self,
        search: &Search,
        question: String,
        job: impl FnOnce(&str, &FileSaver, &Limits) -> Result<T, Refusal>,
    ) -> Result<(T, Option<JobError>), JobError> {
        let limits = Limits::start(&search.settings);
        let store = self.store(search, question);
        let saved: Option<Box<RawValue>> = store.load(&limits)?.map(|(saved, _)| saved);
        // Either way the file is written early, so that no long run ends in finding that it cannot be.
        let due = if saved.is_some() {
            Instant::now()
        } else {
            store.save(&(), &Tables::new())?;
            store.next_save()
        };
        let saver = FileSaver { store: &store, limits: &limits, due: due.into(), failure: OnceLock::new() };
        let json = saved.as_deref().map_or("null", RawValue::get);
        let outcome = job(json, &saver, &limits).map_err(|cause| store.refuse(cause))?;
        Ok((outcome, saver.failure.into_inner()))
    }
}
