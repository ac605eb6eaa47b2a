//! A search that starts from a snapshot, and takes more as it goes.

use super::answer::Cheapest;
use super::goal::Goal;
use super::plan::Findings;
use super::portfolio::Optimizer;
use super::run::CheapestRun;
use super::snapshot::{MISFIT, Refusal, SavedWork, Snapshot};
use super::version_1::OldSnapshot;
use crate::{Limits, Outcome, Search};

/// Where snapshots go.
pub(crate) trait Saver: Sync {
    fn is_due(&self) -> bool;
    fn save(&self, snapshot: &Snapshot);
}

/// Goes on from a snapshot of any version, in JSON. `null` is a search that has not begun. Nothing is saved
/// before that has been accepted.
pub(crate) fn resume(
    search: &Search,
    goal: &Goal,
    json: &str,
    saver: &dyn Saver,
    limits: &Limits,
) -> Result<Outcome<Cheapest>, Refusal> {
    let (run, translation) = CheapestRun::new(search, goal, limits);
    let is_minimal = |options: &[u32]| run.is_minimal_in_whole(options);
    let plan = run.filtered(run.plan(), &is_minimal);
    let mut snapshot = match serde_json::from_str::<Option<Snapshot>>(json) {
        Ok(snapshot) => snapshot.unwrap_or_default(),
        Err(_) => {
            let old: OldSnapshot = serde_json::from_str(json).map_err(|_| MISFIT)?;
            old.migrate(search, goal, plan.keep, &translation)?
        }
    };
    let earlier = snapshot.findings(&translation, plan)?;
    let decomposition = match &snapshot.work {
        Some(work) => Some(work.decomposition(&translation.matrix, plan.keep)?),
        None => run.presolve(&translation, plan.keep),
    };
    drop(translation);
    let Some(decomposition) = decomposition else { return Ok(run.conclude(Findings::NONE)) };
    // Reductions that were cut short are better done again.
    let is_reduced = snapshot.work.is_some() || limits.check().is_ok();
    let optimizer = Optimizer::new(&decomposition, plan, None, &run.scale, limits);
    if let Some(work) = snapshot.work {
        work.restore(&optimizer, &run.scale);
    }
    for (_, options) in &earlier.solutions {
        optimizer.suggest(options);
    }
    let findings = || optimizer.findings().with(&earlier, plan.wanted);
    let save = || {
        let work = is_reduced.then(|| SavedWork::of(&optimizer, &run.scale));
        saver.save(&Snapshot::new(findings(), work, &run.scale));
    };
    optimizer.run(&|| {
        if limits.is_calling_thread() && saver.is_due() {
            save()
        }
    });
    save();
    Ok(run.conclude(findings()))
}
