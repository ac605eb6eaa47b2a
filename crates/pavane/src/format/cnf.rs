//! DIMACS clauses. Variable `k` is option `k`; the others follow from those, so models and solutions match.

use std::io::{self, Write};

use super::words::{colour_groups, columns};
use crate::core::lists::Lists;
use crate::{ItemKind, Problem};

/// Up to this many options, a clause for each pair is smaller than a counter.
const PAIRWISE: usize = 12;
const MAX_COUNTER_CELLS: u64 = 100_000_000;

#[derive(Default)]
struct Formula {
    variables: i64,
    clauses: Lists<i64>,
}

impl Formula {
    fn add(&mut self, clause: impl IntoIterator<Item = i64>) {
        self.clauses.push(clause);
    }

    fn fresh(&mut self) -> i64 {
        self.variables += 1;
        self.variables
    }

    /// A variable that is true just when one of `literals` is.
    fn any(&mut self, literals: &[i64]) -> i64 {
        if let &[only] = literals {
            return only;
        }
        let any = self.fresh();
        literals.iter().for_each(|&literal| self.add([-literal, any]));
        self.add(literals.iter().copied().chain([-any]));
        any
    }

    fn between(&mut self, literals: &[i64], min: usize, max: usize) {
        if min > literals.len() {
            return self.add([]);
        }
        if min == 1 {
            self.add(literals.iter().copied());
        }
        let mut capped = max < literals.len();
        if max == 1 && literals.len() <= PAIRWISE {
            for (at, &first) in literals.iter().enumerate() {
                literals[..at].iter().for_each(|&second| self.add([-first, -second]));
            }
            capped = false;
        }
        if capped || min > 1 {
            let more_than = self.counter(literals, if capped { max + 1 } else { min });
            if capped {
                self.add([-more_than[max]]);
            }
            if min > 1 {
                self.add([more_than[min - 1]]);
            }
        }
    }

    /// Sinz's sequential counter: entry `k` is true just when more than `k` of `literals` are.
    fn counter(&mut self, literals: &[i64], height: usize) -> Vec<i64> {
        let mut more_than: Vec<i64> = Vec::new();
        for &literal in literals {
            let before = std::mem::take(&mut more_than);
            for k in 0..height.min(before.len() + 1) {
                let raised = if k == 0 { literal } else { -self.any(&[-literal, -before[k - 1]]) };
                more_than.push(before.get(k).map_or(raised, |&already| self.any(&[already, raised])));
            }
        }
        more_than
    }
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let columns = columns(problem);
    let counter_cells = problem.items().zip(&columns).map(|(item, column)| {
        let (length, (min, max)) = (column.len() as u64, problem.kind(item).bounds());
        length * u64::from(if u64::from(max) < length { max } else { min }).min(length)
    });
    if counter_cells.sum::<u64>() > MAX_COUNTER_CELLS {
        let cause = "the bounds are too large to write as clauses; convert to lp";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let mut formula = Formula { variables: problem.option_count() as i64, ..Formula::default() };
    for option in problem.options().filter(|&option| !problem.is_usable(option)) {
        formula.add([-(option.index() as i64 + 1)]);
    }
    for (item, column) in problem.items().zip(columns) {
        let literals: Vec<i64> = match problem.kind(item) {
            ItemKind::Primary { .. } => column.iter().map(|entry| entry.0 as i64).collect(),
            ItemKind::Secondary => (colour_groups(column).iter())
                .map(|group| formula.any(&group.iter().map(|&option| option as i64).collect::<Vec<_>>()))
                .collect(),
        };
        let (min, max) = problem.kind(item).bounds();
        formula.between(&literals, min as usize, max as usize);
    }
    writeln!(out, "c variables 1 to {} are the options", problem.option_count())?;
    writeln!(out, "p cnf {} {}", formula.variables, formula.clauses.len())?;
    for clause in formula.clauses.iter() {
        clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
        writeln!(out, "0")?;
    }
    Ok(())
}
