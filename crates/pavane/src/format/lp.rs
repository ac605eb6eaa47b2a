//! An integer program in CPLEX LP format. Variable `xK` is option `K`.

use std::io::{self, Write};

use super::words::{colour_groups, columns};
use crate::{ItemKind, Problem};

/// Writes a sum over short lines, since readers limit their length. `zero` stands for an empty one.
fn write_sum(
    out: &mut dyn Write,
    label: &str,
    terms: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    write!(out, " {label}:")?;
    let mut count = 0;
    for term in terms {
        let gap = if count > 0 && count % 5 == 0 { "\n  " } else { " " };
        write!(out, "{gap}{}{}", if count > 0 { "+ " } else { "" }, term.as_ref())?;
        count += 1;
    }
    if count == 0 { write!(out, " zero") } else { Ok(()) }
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Minimize")?;
    write_sum(
        out,
        "cost",
        problem.options().map(|option| format!("{} x{}", problem.cost(option), option.index() + 1)),
    )?;
    writeln!(out, "\nSubject To\n nothing: zero = 0")?;
    for option in problem.options().filter(|&option| !problem.is_usable(option)) {
        writeln!(out, " unusable{0}: x{0} = 0", option.index() + 1)?;
    }
    for (item, column) in problem.items().zip(columns(problem)) {
        let number = item.index() + 1;
        let mut terms = Vec::new();
        match problem.kind(item) {
            ItemKind::Primary { .. } => terms.extend(column.iter().map(|entry| format!("x{}", entry.0))),
            ItemKind::Secondary => {
                for group in colour_groups(column) {
                    if let [only] = group[..] {
                        terms.push(format!("x{only}"));
                        continue;
                    }
                    let colour = format!("c{number}_{}", terms.len() + 1);
                    group.iter().try_for_each(|x| writeln!(out, " {colour}_{x}: x{x} - {colour} <= 0"))?;
                    terms.push(colour);
                }
            }
        }
        let (min, max) = problem.kind(item).bounds();
        let rows = [
            (min == max, "item", "=", min),
            (min != max && min > 0, "least", ">=", min),
            (min != max && max != ItemKind::UNBOUNDED, "most", "<=", max),
        ];
        for (_, label, relation, bound) in rows.into_iter().filter(|row| row.0) {
            write_sum(out, &format!("{label}{number}"), &terms)?;
            writeln!(out, " {relation} {bound}")?;
        }
    }
    writeln!(out, "Binary")?;
    problem.options().try_for_each(|option| writeln!(out, " x{}", option.index() + 1))?;
    writeln!(out, "End")
}
