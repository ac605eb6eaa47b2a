//! What `--distinct` needs.

use pavane::{Group, Problem, Search};

use crate::output::note;

/// The group for `--distinct`, whose order goes to standard error.
pub fn automorphisms(problem: &Problem, search: &Search) -> anyhow::Result<Group> {
    anyhow::ensure!(
        problem.place().is_none(),
        "--distinct needs the whole problem: a part lacks its symmetries"
    );
    let group = search.automorphisms()?;
    note(format_args!("group order {}", group.order()));
    Ok(group)
}
