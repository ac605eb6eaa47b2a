//! DIMACS clauses. Variable `k` is option `k`; the others follow from those, so models and solutions match.

use std::io::{self, Write};

use super::cardinality::Clauses;
use super::words::{colour_groups, columns};
use crate::{ItemKind, Problem};

/// Shows `emit` each clause, and returns the number of variables.
fn encode(problem: &Problem, emit: impl FnMut(&[i64])) -> i64 {
    let mut formula = Clauses { variables: problem.option_count() as i64, emit };
    for option in problem.options().filter(|&option| !problem.is_usable(option)) {
        formula.add(&[-(option.index() as i64 + 1)]);
    }
    for (item, column) in problem.items().zip(columns(problem)) {
        let literals: Vec<i64> = match problem.kind(item) {
            ItemKind::Primary { .. } => column.iter().map(|entry| entry.0 as i64).collect(),
            ItemKind::Secondary => (colour_groups(column).iter())
                .map(|group| formula.any(&group.iter().map(|&option| option as i64).collect::<Vec<_>>()))
                .collect(),
        };
        let (min, max) = problem.kind(item).bounds();
        formula.between(&literals, min as usize, max as usize);
    }
    formula.variables
}

/// The clauses are made twice: once to count them for the header, and once to write them.
pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let mut clauses = 0u64;
    let variables = encode(problem, |_| clauses += 1);
    writeln!(out, "c variables 1 to {} are the options", problem.option_count())?;
    writeln!(out, "p cnf {variables} {clauses}")?;
    let mut written = Ok(());
    encode(problem, |clause| {
        if written.is_ok() {
            written = clause
                .iter()
                .try_for_each(|literal| write!(out, "{literal} "))
                .and_then(|()| writeln!(out, "0"));
        }
    });
    written
}
