//! Goes back down a pass that has kept its tables: to a cheapest solution, to solutions by their ranks, or to
//! counts by option. Each finds the pairs of a join again, since keeping them would take far more room.

use foldhash::{HashMap, HashSet};
use num_integer::Integer;

use super::pairing::state_of;
use super::pass::{Input, Pass};
use super::plan::Source;
use crate::decompose::encoding::NO_OPTION;
use crate::decompose::sums::{Counts, Least, Sums, Term};
use crate::{BigUint, Meter, Stop};

/// Terms are passed on when there are at least this many.
const BATCH: usize = 1024;

/// The later join is mostly the deeper one. Put on a stack first, it is taken last, and so little waits at a time.
fn deeper_first<T>(sources: [Source; 2], [left, right]: [T; 2]) -> [(Source, T); 2] {
    let mut sides = [(sources[0], left), (sources[1], right)];
    sides.sort_by_key(|side| std::cmp::Reverse(if let Source::Join(join) = side.0 { join } else { 0 }));
    sides
}

impl<S: Sums> Pass<S> {
    fn inputs(&self, join: usize) -> ([Source; 2], [Input<'_, S>; 2]) {
        let sources = self.plan.joins[join].sides.each_ref().map(|side| side.source);
        (sources, sources.map(|source| self.input(source)))
    }

    /// Shows `visit` the terms that add to the `wanted` rows of a join's table. It returns its work.
    fn terms(
        &self,
        join: usize,
        inputs: &[Input<S>; 2],
        wanted: impl Iterator<Item = u32>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Term]) -> u64,
    ) -> Result<(), Stop> {
        let pairing = self.pairing(join, inputs, meter)?;
        let table = self.input(Source::Join(join));
        let _memory = meter.limits().reserve(pairing.bytes() + 80 * wanted.size_hint().0)?;
        let rows: HashMap<u128, u32> =
            wanted.map(|row| (state_of(table.states[row as usize]), row)).collect();
        let heritages: HashSet<u128> = rows.keys().map(|&state| pairing.heritage(state)).collect();
        meter.spend(40 * rows.len() as u64)?;
        let mut terms = Vec::new();
        let mut ruled_out = Vec::new();
        for row in 0..pairing.outer.values().len() {
            meter.spend(5)?;
            if heritages.contains(&pairing.heritage(pairing.outer_state(row))) {
                let work = pairing.for_each(row..row + 1, &mut ruled_out, |state, term| {
                    terms.extend(rows.get(&state).map(|&to| Term { to, ..term }));
                });
                meter.spend(4 * work)?;
            }
            if terms.len() >= BATCH {
                meter.spend(visit(&terms))?;
                terms.clear();
            }
        }
        meter.spend(visit(&terms))
    }

    /// The option that a row of a source stands for, if any.
    fn option(&self, source: Source, row: u32) -> Option<u32> {
        let Source::Leaf { choice, is_first: true, .. } = source else { return None };
        Some(self.incidence.values(choice)[row as usize]).filter(|&option| option != NO_OPTION)
    }
}

impl Pass<Least> {
    /// There must be a solution.
    pub fn cheapest(&self, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let mut solution = Vec::new();
        let mut open = vec![(self.tables.len() - 1, 0)];
        while let Some((join, row)) = open.pop() {
            let (sources, inputs) = self.inputs(join);
            let least = self.input(Source::Join(join)).sums.0[row as usize];
            let is_least = |term: &&Term| {
                inputs[0].sums.0[term.left as usize] + inputs[1].sums.0[term.right as usize] == least
            };
            let mut best = None;
            self.terms(join, &inputs, [row].into_iter(), meter, |terms| {
                best = best.or_else(|| terms.iter().find(is_least).copied());
                terms.len() as u64
            })?;
            let best = best.expect("the term that gave the least cost");
            for (source, row) in sources.into_iter().zip([best.left, best.right]) {
                solution.extend(self.option(source, row));
                if let Source::Join(join) = source {
                    open.push((join, row));
                }
            }
        }
        Ok(solution)
    }
}

/// The partial solution that one draw has in a table: its row, and its rank among those of that row.
struct Pick {
    row: u32,
    rank: BigUint,
    draw: usize,
}

impl Pass<Counts> {
    /// The solutions at these places among all.
    pub fn solutions(&self, ranks: Vec<BigUint>, meter: &mut Meter) -> Result<Vec<Vec<u32>>, Stop> {
        let mut solutions = vec![Vec::new(); ranks.len()];
        let picks = ranks.into_iter().zip(0..).map(|(rank, draw)| Pick { row: 0, rank, draw });
        let mut open = vec![(self.tables.len() - 1, Vec::from_iter(picks))];
        while let Some((join, picks)) = open.pop() {
            let (sources, inputs) = self.inputs(join);
            for (source, picks) in deeper_first(sources, self.divide(join, &inputs, picks, meter)?) {
                for pick in &picks {
                    solutions[pick.draw].extend(self.option(source, pick.row));
                }
                if let Source::Join(join) = source {
                    open.push((join, picks));
                }
            }
        }
        Ok(solutions)
    }

    /// What the picks in a join's table come to in its two inputs.
    fn divide(
        &self,
        join: usize,
        inputs: &[Input<Counts>; 2],
        mut picks: Vec<Pick>,
        meter: &mut Meter,
    ) -> Result<[Vec<Pick>; 2], Stop> {
        meter.spend(300 * picks.len() as u64)?;
        picks.sort_unstable_by(|a, b| (a.row, &a.rank).cmp(&(b.row, &b.rank)));
        // For each row, the partial solutions that have gone by, and the picks that lie beyond them.
        let mut waiting: HashMap<u32, (BigUint, &[Pick])> = picks
            .chunk_by(|a, b| a.row == b.row)
            .map(|picks| (picks[0].row, (BigUint::ZERO, picks)))
            .collect();
        let rows = Vec::from_iter(waiting.keys().copied());
        let mut sides = [Vec::new(), Vec::new()];
        self.terms(join, inputs, rows.into_iter(), meter, |terms| {
            for term in terms {
                let Some((passed, picks)) = waiting.get_mut(&term.to).filter(|it| !it.1.is_empty()) else {
                    continue;
                };
                let right = inputs[1].sums.get(term.right);
                let end = &*passed + inputs[0].sums.get(term.left) * &right;
                while let Some(&Pick { ref rank, draw, .. }) = picks.first().filter(|pick| pick.rank < end) {
                    let (first, second) = (rank - &*passed).div_rem(&right);
                    sides[0].push(Pick { row: term.left, rank: first, draw });
                    sides[1].push(Pick { row: term.right, rank: second, draw });
                    *picks = &picks[1..];
                }
                *passed = end;
            }
            (terms.len() * (80 + inputs[0].sums.limbs * inputs[1].sums.limbs)) as u64
        })?;
        Ok(sides)
    }

    /// Shows `take` each option with the number of solutions that hold it. There must be a solution.
    pub fn uses(&self, meter: &mut Meter, mut take: impl FnMut(u32, BigUint)) -> Result<(), Stop> {
        // With the ways to complete each row's partial solutions.
        let mut open = vec![(self.tables.len() - 1, Counts::of_costs([0].into_iter()))];
        while let Some((join, ways)) = open.pop() {
            let (sources, inputs) = self.inputs(join);
            let mut below = [1, 0].map(|other| Counts::for_products(&ways, &inputs[other].sums));
            let bytes = (0..2).map(|side| 8 * below[side].limbs * inputs[side].states.len()).sum::<usize>();
            let _memory =
                meter.limits().reserve(bytes + open.iter().map(|it| it.1.bytes()).sum::<usize>())?;
            let mut turned = Vec::new();
            self.terms(join, &inputs, 0..ways.len() as u32, meter, |terms| {
                let mut work = 0;
                for (side, below) in below.iter_mut().enumerate() {
                    turned.clear();
                    turned.extend(terms.iter().map(|term| {
                        let places = [term.left, term.right];
                        Term { left: term.to, right: places[1 - side], to: places[side] }
                    }));
                    work +=
                        below.add_products(inputs[side].states.len(), &turned, &ways, &inputs[1 - side].sums);
                }
                work
            })?;
            for (source, mut ways) in deeper_first(sources, below) {
                ways.finish();
                if let Source::Join(join) = source {
                    open.push((join, ways));
                    continue;
                }
                for row in 0..ways.len() as u32 {
                    if let Some(option) = self.option(source, row) {
                        take(option, ways.get(row));
                    }
                }
            }
        }
        Ok(())
    }
}
