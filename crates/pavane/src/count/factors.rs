//! Makes the forced moves, and splits what is left into parts that share no item.

use crate::core::instance::Instance;
use crate::search::sparse::Sparse;

pub(super) struct Factors {
    pub forced: Vec<crate::OptionId>,
    /// From the smallest, so that an impossible one is met early.
    pub parts: Vec<Instance>,
}

/// None if that would change little.
pub(super) fn factors(instance: &Instance) -> Option<Factors> {
    let mut state = Sparse::new(instance.clone(), None);
    let mut forced = Vec::new();
    if state.propagate(&mut forced).is_err() {
        return Some(Factors { forced: Vec::new(), parts: vec![Instance::impossible()] });
    }
    let rest = instance.restrict(&forced, state.all_live_options(), |item, _| state.binds(item))?;
    let mut parts = rest.components();
    if matches!(&parts[..], [only] if 2 * only.option_count() > instance.option_count()) {
        return None;
    }
    parts.sort_by_key(Instance::size);
    Some(Factors { forced: instance.origin.solution(forced).collect(), parts })
}
