//! States an item whose options do nothing but give colours as a constraint on those colours alone.
//!
//! A small one is multiplied out into clauses, so 3-SAT that was written with colours is 3-SAT again. A large one,
//! such as a line of a nonogram, is a table.

use foldhash::{HashMap, HashSet};

use super::literal::Literal;
use super::palette::{Palette, always_coloured};
use super::solver::Solver;
use super::table::Probe;
use super::tuning::{SMALL_TABLE, TABLE_CLAUSES, TABLE_SPARSITY};
use crate::Stop;
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};

/// An item with its options, the rows.
pub(super) struct Rows<'a> {
    pub instance: &'a Instance,
    pub palette: &'a Palette,
    pub item: u32,
    pub options: &'a [u32],
}

impl Rows<'_> {
    /// Returns whether the item was fit for it. With `is_exact`, the colours must tell which option is chosen.
    pub fn tabulate(&self, is_exact: bool, solver: &mut Solver) -> Result<bool, Stop> {
        let Bounds { min, max } = self.instance.bounds[self.item as usize];
        let only_colours =
            |&row: &u32| self.instance.entries(row).all(|it| it.colour != PLAIN || it.item == self.item);
        if min != 1 || (is_exact && max != 1) || !self.options.iter().all(only_colours) {
            return Ok(false);
        }
        let ones: usize = self.options.iter().map(|&row| self.instance.items_of(row).len()).sum();
        solver.work += if is_exact { 60 } else { 20 } * ones as u64;
        if is_exact && !self.are_exclusive() {
            return Ok(false);
        }
        if let Some(clauses) = self.clauses(&mut solver.work) {
            for clause in clauses {
                solver.add_implied_clause(&clause)?;
            }
        } else if let Some(probes) = self.probes(ones) {
            solver.add_table(self.options.len(), probes)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn coloured(&self, row: u32) -> impl Iterator<Item = Entry> {
        self.instance.entries(row).filter(|entry| entry.colour != PLAIN)
    }

    /// Whether every two rows are seen to give some item different colours.
    fn are_exclusive(&self) -> bool {
        if self.options.len() <= SMALL_TABLE {
            let clash = |a: u32, b: u32| {
                self.coloured(a).any(|x| self.coloured(b).any(|y| x.item == y.item && x.colour != y.colour))
            };
            let mut rows = self.options.iter().enumerate();
            return rows.all(|(place, &row)| self.options[..place].iter().all(|&other| clash(row, other)));
        }
        let shared = always_coloured(self.instance, self.options);
        let mut seen = HashSet::default();
        self.options.iter().all(|&row| {
            let entries = self.coloured(row).filter(|entry| shared.binary_search(&entry.item).is_ok());
            let mut colours: Vec<u32> = entries.map(|entry| entry.colour).collect();
            colours.sort_unstable();
            seen.insert(colours)
        })
    }

    /// Multiplies the rows out, which is to eliminate their variables by resolution. `None` if that grows too large.
    fn clauses(&self, work: &mut u64) -> Option<Vec<Vec<Literal>>> {
        if self.options.len() > SMALL_TABLE {
            return None;
        }
        let mut clauses = vec![Vec::new()];
        for &row in self.options {
            let literals: Vec<Literal> = self.palette.of_option(self.instance, row).collect();
            let (mut next, unmet): (Vec<Vec<Literal>>, Vec<_>) =
                clauses.into_iter().partition(|clause| literals.iter().any(|it| clause.contains(it)));
            let met = next.len();
            for clause in unmet {
                for &literal in literals.iter().filter(|&&literal| !clause.contains(&!literal)) {
                    let longer = [&clause[..], &[literal]].concat();
                    *work += 50 + 10 * met as u64;
                    if !next[..met].iter().any(|shorter| shorter.iter().all(|it| longer.contains(it))) {
                        next.push(longer);
                    }
                    if next.len() > TABLE_CLAUSES {
                        return None;
                    }
                }
            }
            clauses = next;
        }
        Some(clauses)
    }

    /// Both literals of each colour of the rows' items. `None` if the bit sets would be mostly waste.
    fn probes(&self, ones: usize) -> Option<Vec<Probe>> {
        // The items, and for each the place of its first colour among those of all.
        let mut scope = Vec::new();
        let mut starts = HashMap::default();
        let mut colours = 0;
        for Entry { item, .. } in self.options.iter().flat_map(|&row| self.coloured(row)) {
            starts.entry(item).or_insert_with(|| {
                scope.push(item);
                colours += self.palette.of_item(item).len();
                colours - self.palette.of_item(item).len()
            });
        }
        let words = self.options.len().div_ceil(64);
        if colours == 0 || colours * words > TABLE_SPARSITY * ones {
            return None;
        }
        let mut givers = vec![vec![0u64; words]; colours];
        for (place, &row) in self.options.iter().enumerate() {
            for Entry { item, colour } in self.coloured(row) {
                let own = self.palette.of_item(item).partition_point(|&it| it < self.palette.literal(colour));
                givers[starts[&item] + own][place / 64] |= 1 << (place % 64);
            }
        }
        let mut probes = Vec::new();
        for item in scope {
            let literals = self.palette.of_item(item);
            let givers = &givers[starts[&item]..][..literals.len()];
            let any: Vec<u64> =
                (0..words).map(|at| givers.iter().fold(0, |any, own| any | own[at])).collect();
            for (&colour, own) in literals.iter().zip(givers) {
                probes.push((!colour, own.iter().map(|own| !own).collect()));
                // With one variable for two colours, this is the other's negation.
                if !self.palette.rivals(item).is_empty() {
                    probes.push((colour, own.iter().zip(&any).map(|(own, any)| own | !any).collect()));
                }
            }
        }
        Some(probes)
    }
}
