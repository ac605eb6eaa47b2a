//! A search that starts from a snapshot, and takes more as it goes.

use super::answer::Answer;
use super::plan::{Findings, Plan};
use super::portfolio::Optimizer;
use super::presolve::translate::Translation;
use super::question::Question;
use super::run::CheapestRun;
use super::snapshot::{MISFIT, Refusal, SavedWork, Snapshot};
use super::version_1::OldSnapshot;
use crate::{Limits, Outcome, Search};

/// Where states go.
pub(crate) trait Saver<State>: Sync {
    fn is_due(&self) -> bool;
    fn save(&self, state: &State);
}

/// Goes on from a snapshot of any version, in JSON. `null` is a search that has not begun. Nothing is saved
/// before that has been accepted.
pub(crate) fn resume(
    search: &Search,
    question: &Question,
    json: &str,
    saver: &dyn Saver<Snapshot>,
    limits: &Limits,
) -> Result<Outcome<Answer>, Refusal> {
    let (run, translation) = CheapestRun::new(search, question, limits);
    let is_minimal = |options: &[u32]| run.is_minimal_in_whole(options);
    let plan = run.filtered(run.plan(), &is_minimal);
    let snapshot = match serde_json::from_str::<Option<Snapshot>>(json) {
        Ok(snapshot) => snapshot.unwrap_or_default(),
        Err(_) => {
            let old: OldSnapshot = serde_json::from_str(json).map_err(|_| MISFIT)?;
            old.migrate(search, &question.goal, plan.keep, &translation)?
        }
    };
    Ok(run.conclude(run.go_on(translation, plan, snapshot, saver)?))
}

impl CheapestRun<'_> {
    /// Searches on from a snapshot. The last one that it saves is of its end.
    pub fn go_on(
        &self,
        translation: Translation,
        plan: Plan,
        mut snapshot: Snapshot,
        saver: &dyn Saver<Snapshot>,
    ) -> Result<Findings, Refusal> {
        let limits = self.limits;
        let earlier = snapshot.findings(&translation, plan)?;
        let decomposition = match &snapshot.work {
            Some(work) => Some(work.decomposition(&translation.matrix, plan.keep)?),
            None => self.presolve(&translation, plan.keep),
        };
        drop(translation);
        let Some(decomposition) = decomposition else { return Ok(Findings::NONE) };
        // Reductions that were cut short are better done again.
        let is_reduced = snapshot.work.is_some() || limits.check().is_ok();
        let optimizer = Optimizer::new(&decomposition, plan, None, &self.scale, limits);
        if let Some(work) = snapshot.work {
            work.restore(&optimizer, &self.scale);
        }
        for (_, options) in &earlier.solutions {
            optimizer.suggest(options);
        }
        let findings = || optimizer.findings().with(&earlier, plan.wanted);
        let save = || {
            let work = is_reduced.then(|| SavedWork::of(&optimizer, &self.scale));
            saver.save(&Snapshot::new(findings(), work, &self.scale));
        };
        optimizer.run(&|| {
            if limits.is_calling_thread() && saver.is_due() {
                save()
            }
        });
        save();
        Ok(findings())
    }
}
