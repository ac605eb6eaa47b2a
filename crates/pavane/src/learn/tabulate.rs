//! The literals of colours, and the items that are constraints on those alone.

use super::literal::Literal;
use super::sink::Meaning;
use super::solver::Solver;
use super::table::Probe;
use super::tuning::{SMALL_TABLE, TABLE_CLAUSES, TABLE_SPARSITY};
use crate::Stop;
use crate::core::instance::{Bounds, Entry, Instance, PLAIN};
use crate::core::lists::Lists;

pub(super) struct Palette {
    /// By colour.
    literals: Vec<Literal>,
    /// The literals of each item's colours.
    items: Lists<Literal>,
}

impl Palette {
    pub fn new(instance: &Instance, columns: &Lists<u32>, solver: &mut Solver) -> Result<Self, Stop> {
        let mut owners = vec![None; instance.colour_count as usize + 1];
        let mut has_plain = vec![false; instance.item_count()];
        for Entry { item, colour } in instance.ones() {
            owners[colour as usize] = Some(item);
            has_plain[item as usize] |= colour == PLAIN;
        }
        let owned = (0..).zip(&owners).skip(1).filter_map(|(colour, &item)| Some((item?, colour)));
        let colours = Lists::grouped(instance.item_count(), PLAIN, owned);
        // An item that no option colours may as well have any colour, but a proof cannot assume so.
        let mut is_total: Vec<bool> = has_plain.iter().map(|&it| !it && solver.log.sink.is_none()).collect();
        for item in instance.needy_items().filter(|_| solver.log.sink.is_some()) {
            for coloured in always_coloured(instance, &columns[item as usize]) {
                is_total[coloured as usize] = !has_plain[coloured as usize];
            }
        }
        let mut palette = Self { literals: vec![Literal::default(); owners.len()], items: Lists::default() };
        for (item, colours) in (0..).zip(colours.iter()) {
            let mut literals: Vec<Literal> = Vec::new();
            let is_total = is_total[item as usize] && !colours.is_empty();
            for &colour in colours {
                let literal = match literals[..] {
                    [first] if is_total && colours.len() == 2 => !first,
                    _ => solver.add_variable(Meaning::Colour { item, colour })?,
                };
                palette.literals[colour as usize] = literal;
                literals.push(literal);
            }
            if is_total && colours.len() == 2 {
                solver.log.derive_either(literals[0], Meaning::Colour { item, colour: colours[1] });
            } else if is_total {
                solver.add_implied_clause(&literals)?;
            }
            palette.items.push(literals);
        }
        Ok(palette)
    }

    pub fn literal(&self, colour: u32) -> Literal {
        self.literals[colour as usize]
    }

    pub fn of_item(&self, item: u32) -> &[Literal] {
        &self.items[item as usize]
    }

    /// An item's colours, unless they are the two values of one variable.
    pub fn rivals(&self, item: u32) -> &[Literal] {
        match self.of_item(item) {
            &[first, second] if first == !second => &[],
            literals => literals,
        }
    }

    pub fn of_option(&self, instance: &Instance, option: u32) -> impl Iterator<Item = Literal> {
        instance.entries(option).filter(|entry| entry.colour != PLAIN).map(|entry| self.literal(entry.colour))
    }

    /// States an item as a table or as clauses on colours, if it is fit for that. Returns whether it was.
    /// With `is_exact`, no two of its options may be possible under the same colours.
    pub fn tabulate(
        &self,
        instance: &Instance,
        item: u32,
        rows: &[u32],
        is_exact: bool,
        solver: &mut Solver,
    ) -> Result<bool, Stop> {
        let Bounds { min, max } = instance.bounds[item as usize];
        let only_colours = |&row: &u32| instance.entries(row).all(|it| it.colour != PLAIN || it.item == item);
        if min != 1 || (is_exact && max != 1) || rows.is_empty() || !rows.iter().all(only_colours) {
            return Ok(false);
        }
        let ones: usize = rows.iter().map(|&row| instance.items_of(row).len()).sum();
        solver.work += 12 * ones as u64;
        let clauses = if rows.len() <= SMALL_TABLE { self.clauses(instance, rows, solver) } else { None };
        if is_exact || clauses.is_none() {
            let Some(probes) = self.probes(instance, rows, ones) else { return Ok(false) };
            if is_exact && !self.are_exclusive(instance, rows, &probes, solver) {
                return Ok(false);
            }
            if clauses.is_none() {
                solver.add_table(rows.len(), probes)?;
            }
        }
        for clause in clauses.iter().flatten() {
            solver.add_implied_clause(clause)?;
        }
        Ok(true)
    }

    /// Multiplies the rows out, which is to eliminate their variables by resolution. `None` if that grows too large.
    fn clauses(&self, instance: &Instance, rows: &[u32], solver: &mut Solver) -> Option<Vec<Vec<Literal>>> {
        let mut clauses = vec![Vec::new()];
        for &row in rows {
            let literals: Vec<Literal> = self.of_option(instance, row).collect();
            let (mut next, unmet): (Vec<Vec<Literal>>, Vec<_>) =
                clauses.into_iter().partition(|clause| literals.iter().any(|it| clause.contains(it)));
            let met = next.len();
            for clause in unmet {
                for &literal in literals.iter().filter(|&&literal| !clause.contains(&!literal)) {
                    let longer = [&clause[..], &[literal]].concat();
                    solver.work += 50 + 10 * met as u64;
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

    /// Both literals of each colour of the rows' items, ascending. `None` if the bit sets would be mostly waste.
    fn probes(&self, instance: &Instance, rows: &[u32], ones: usize) -> Option<Vec<Probe>> {
        let mut scope: foldhash::HashMap<u32, usize> = Default::default();
        let mut colours: Vec<Literal> = Vec::new();
        let mut items = Vec::new();
        let coloured = |row: u32| instance.entries(row).filter(|entry| entry.colour != PLAIN);
        for entry in rows.iter().flat_map(|&row| coloured(row)) {
            scope.entry(entry.item).or_insert_with(|| {
                let start = colours.len();
                colours.extend(self.of_item(entry.item));
                items.push(start..colours.len());
                start
            });
        }
        let words = rows.len().div_ceil(64);
        if colours.is_empty() || colours.len() * words > TABLE_SPARSITY * ones {
            return None;
        }
        let mut givers = vec![vec![0u64; words]; colours.len()];
        for (place, &row) in rows.iter().enumerate() {
            for Entry { item, colour } in coloured(row) {
                // The variables of an item's colours follow each other.
                let own = self.literal(colour).index() - self.of_item(item)[0].index();
                givers[scope[&item] + own.div_ceil(2)][place / 64] |= 1 << (place % 64);
            }
        }
        let mut probes = Vec::new();
        for item in items {
            let any: Vec<u64> =
                (0..words).map(|at| givers[item.clone()].iter().fold(0, |any, it| any | it[at])).collect();
            for (&colour, givers) in colours[item.clone()].iter().zip(&givers[item]) {
                probes.push((colour, givers.iter().zip(&any).map(|(own, any)| own | !any).collect()));
                probes.push((!colour, givers.iter().map(|own| !own).collect()));
            }
        }
        // With one variable for two colours, each probe was made twice.
        probes.sort_by_key(|probe: &Probe| probe.0);
        probes.dedup_by_key(|probe| probe.0);
        Some(probes)
    }

    /// Whether every two rows give some item different colours.
    fn are_exclusive(
        &self,
        instance: &Instance,
        rows: &[u32],
        probes: &[Probe],
        solver: &mut Solver,
    ) -> bool {
        rows.iter().enumerate().all(|(place, &row)| {
            // The earlier rows that agree with this one.
            let mut agreeing = vec![u64::MAX; place / 64];
            agreeing.push((1 << (place % 64)) - 1);
            for literal in self.of_option(instance, row) {
                let (_, kept) = &probes[probes.partition_point(|probe| probe.0 < literal)];
                solver.work += 15 + agreeing.len() as u64 / 2;
                for (word, kept) in agreeing.iter_mut().zip(kept) {
                    *word &= kept;
                }
            }
            agreeing.iter().all(|&word| word == 0)
        })
    }
}

/// The items to which each of these options gives a colour.
pub(super) fn always_coloured(instance: &Instance, options: &[u32]) -> Vec<u32> {
    let coloured = |option: u32| instance.entries(option).filter(|it| it.colour != PLAIN).map(|it| it.item);
    if options.iter().any(|&option| coloured(option).next().is_none()) {
        return Vec::new();
    }
    let mut items: Vec<u32> = options.iter().flat_map(|&option| coloured(option)).collect();
    items.sort_unstable();
    items.chunk_by(u32::eq).filter(|run| run.len() == options.len()).map(|run| run[0]).collect()
}
