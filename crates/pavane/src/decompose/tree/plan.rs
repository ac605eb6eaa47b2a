//! From an elimination order to a tree of joins, and a forecast of their work.
//!
//! A table has a row for each state of the variables in its scope. Eliminating a variable joins the tables that
//! hold it, two at a time. An edge takes effect in the first table that holds both its ends, and a variable is
//! forgotten once all its edges have and no other table holds it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::incidence::Incidence;
use crate::decompose::encoding::{Encoding, NO_OPTION, claim, hash};
use crate::decompose::tuning::{JOIN_COST, PAIR_COST, ROW_COST};
use crate::{Meter, Stop};

/// The bits in a state.
const BITS: usize = u128::BITS as usize;

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// One row, with nothing chosen.
    Unit,
    /// A row for each value of a choice. Only the first of its leaves counts the options. States leave the value
    /// out where this is the only one and has all its edges.
    Leaf {
        choice: u32,
        is_first: bool,
        is_in_scope: bool,
    },
    Join(usize),
}

pub(super) struct Side {
    pub source: Source,
    /// Choices and items whose edges take effect on its rows before the join, by choice.
    pub edges: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub variable: u32,
    pub is_shared: bool,
    pub is_forgotten: bool,
}

pub(super) struct Join {
    pub sides: [Side; 2],
    pub members: Vec<Member>,
    /// Upper estimates.
    pub rows: f64,
    pub work: f64,
}

pub(super) struct Plan {
    pub order: Vec<u32>,
    /// Each after those that it takes in. The last has no variable left.
    pub joins: Vec<Join>,
    /// Where each variable's bits start.
    pub shifts: Vec<u8>,
    pub work: f64,
}

/// A table that no join has taken in yet.
struct Open {
    side: Side,
    /// Ascending.
    scope: Vec<u32>,
    /// The items that only the edges of `side` have brought into it.
    newcomers: Vec<u32>,
    rows: f64,
    /// Whether each row but the empty one is a single option.
    is_fan: bool,
}

struct Planner<'a> {
    incidence: &'a Incidence,
    joins: Vec<Join>,
    tables: Vec<Option<Open>>,
    /// By variable: the tables that have held it, how many still do, and its edges that have not taken effect.
    holders: Vec<Vec<usize>>,
    held: Vec<u32>,
    waiting: Vec<u32>,
    is_forgotten: Vec<bool>,
    /// Beside the choices' neighbours.
    has_taken_effect: Vec<bool>,
    work: u64,
}

impl Plan {
    /// `None` if a state would need too many bits, or the order lacks a variable.
    pub fn new(incidence: &Incidence, order: Vec<u32>, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let variables = incidence.variable_count();
        let mut planner = Planner {
            incidence,
            joins: Vec::new(),
            tables: Vec::new(),
            holders: vec![Vec::new(); variables],
            held: vec![0; variables],
            waiting: incidence.neighbours.iter().map(|near| near.len() as u32).collect(),
            is_forgotten: (0..variables as u32)
                .map(|it| incidence.encoding(it) == Some(Encoding::Free))
                .collect(),
            has_taken_effect: vec![false; incidence.neighbours.values().len()],
            work: 0,
        };
        for &variable in order.iter().filter(|&&variable| (variable as usize) < variables) {
            if !planner.is_forgotten[variable as usize] && planner.eliminate(variable).is_none() {
                return Ok(None);
            }
            meter.spend(std::mem::take(&mut planner.work))?;
        }
        Ok(planner.finish().and_then(|joins| {
            let shifts = shifts(incidence, &joins)?;
            Some(Self { order, work: joins.iter().map(|join| join.work).sum(), joins, shifts })
        }))
    }

    pub fn fingerprint(&self) -> u64 {
        let members = self.joins.iter().flat_map(|join| &join.members);
        let words =
            members.map(|it| u64::from(it.variable) << 8 | u64::from(self.shifts[it.variable as usize]));
        words.fold(0, |sum, word| hash(&[sum, word]))
    }

    /// Of the variables that a join's table has, or else that it forgets, the one that most rows have.
    pub fn heaviest_variable(&self, join: usize) -> Option<u32> {
        let mut rows = vec![0.0f64; self.shifts.len()];
        for join in &self.joins {
            for member in join.members.iter().filter(|member| !member.is_forgotten) {
                rows[member.variable as usize] += join.rows;
            }
        }
        let weight = |member: &&Member| (!member.is_forgotten, rows[member.variable as usize].to_bits());
        self.joins[join].members.iter().max_by_key(weight).map(|member| member.variable)
    }

    /// Marks the options that have a leaf under a join.
    pub fn options_below(&self, join: usize, incidence: &Incidence) -> Vec<bool> {
        let mut is_below = vec![false; incidence.instance.option_count()];
        let mut open = vec![Source::Join(join)];
        while let Some(source) = open.pop() {
            match source {
                Source::Join(join) => open.extend(self.joins[join].sides.iter().map(|side| side.source)),
                Source::Leaf { choice, .. } => {
                    for &option in incidence.values(choice).iter().filter(|&&option| option != NO_OPTION) {
                        is_below[option as usize] = true;
                    }
                }
                Source::Unit => {}
            }
        }
        is_below
    }
}

/// Gives each variable its bits where it is forgotten. The others there have theirs from further up.
fn shifts(incidence: &Incidence, joins: &[Join]) -> Option<Vec<u8>> {
    let mut shifts = vec![0; incidence.variable_count()];
    for join in joins.iter().rev() {
        let mut taken = [0; 2];
        for variable in join.members.iter().filter(|it| !it.is_forgotten).map(|it| it.variable) {
            let shift = shifts[variable as usize];
            taken[usize::from(shift / 64)] |= ((1 << incidence.width(variable)) - 1) << (shift % 64);
        }
        for variable in join.members.iter().filter(|it| it.is_forgotten).map(|it| it.variable) {
            let (word, shift) = claim(&mut taken, incidence.width(variable))?;
            shifts[variable as usize] = 64 * word as u8 + shift as u8;
        }
    }
    Some(shifts)
}

impl Open {
    fn new(source: Source, scope: Vec<u32>, rows: f64, is_fan: bool) -> Self {
        Self { side: Side { source, edges: Vec::new() }, scope, newcomers: Vec::new(), rows, is_fan }
    }

    fn unit() -> Self {
        Self::new(Source::Unit, Vec::new(), 1.0, false)
    }

    /// Whether its rows show, or will, what the choice does to the item.
    fn shows(&self, choice: u32, item: u32) -> bool {
        let has_met = self.holds(choice) && self.holds(item) && !self.newcomers.contains(&item);
        has_met || self.side.edges.contains(&(choice, item))
    }

    fn holds(&self, variable: u32) -> bool {
        self.scope.binary_search(&variable).is_ok()
    }

    fn add(&mut self, choice: u32, item: u32) {
        self.side.edges.push((choice, item));
        if let Err(place) = self.scope.binary_search(&item) {
            self.scope.insert(place, item);
            self.newcomers.push(item);
        }
    }
}

impl Planner<'_> {
    fn edge(&self, choice: u32, item: u32) -> Option<usize> {
        let neighbours = &self.incidence.neighbours;
        Some(neighbours.span(choice as usize).start + neighbours[choice as usize].binary_search(&item).ok()?)
    }

    /// Lets the edge take effect on `table`, if it has not elsewhere.
    fn apply(&mut self, table: &mut Open, choice: u32, item: u32) {
        if let Some(edge) = self.edge(choice, item).filter(|&edge| !self.has_taken_effect[edge]) {
            self.has_taken_effect[edge] = true;
            self.waiting[choice as usize] -= 1;
            self.waiting[item as usize] -= 1;
            self.held[item as usize] += u32::from(!table.holds(item));
            table.add(choice, item);
        }
    }

    fn leaf(&mut self, choice: u32, is_in_scope: bool) -> Open {
        let is_first = self.held[choice as usize] == 0;
        self.held[choice as usize] += u32::from(is_in_scope);
        let values = self.incidence.values(choice);
        let scope = Vec::from_iter(is_in_scope.then_some(choice));
        let is_fan = values.first() == Some(&NO_OPTION);
        Open::new(Source::Leaf { choice, is_first, is_in_scope }, scope, values.len() as f64, is_fan)
    }

    fn put(&mut self, table: Open) {
        for &variable in &table.scope {
            self.holders[variable as usize].push(self.tables.len());
        }
        self.tables.push(Some(table));
    }

    fn eliminate(&mut self, variable: u32) -> Option<()> {
        let holders = std::mem::take(&mut self.holders[variable as usize]);
        let mut tables: Vec<Open> =
            holders.into_iter().filter_map(|table| self.tables[table].take()).collect();
        let near = &self.incidence.neighbours[variable as usize];
        self.work += 200 + 20 * near.len() as u64;
        if !self.incidence.is_choice(variable) {
            for &choice in near {
                if self.edge(choice, variable).is_some_and(|edge| !self.has_taken_effect[edge]) {
                    let mut leaf = self.leaf(choice, true);
                    self.apply(&mut leaf, choice, variable);
                    tables.push(leaf);
                }
            }
        } else if tables.is_empty() {
            let mut leaf = self.leaf(variable, false);
            for &item in near {
                self.apply(&mut leaf, variable, item);
            }
            self.is_forgotten[variable as usize] = true;
            self.put(leaf);
            return Some(());
        }
        if tables.len() == 1 {
            tables.push(Open::unit());
        }
        let key = |table: &Open, place: usize| Reverse((!table.is_fan, table.rows.to_bits(), place));
        let mut queue: BinaryHeap<_> =
            tables.iter().zip(0..).map(|(table, place)| key(table, place)).collect();
        let mut tables: Vec<Option<Open>> = tables.into_iter().map(Some).collect();
        loop {
            let mut take = || tables[queue.pop()?.0.2].take();
            let [mut small, mut large] = [take()?, take()?];
            if queue.is_empty() && self.incidence.is_choice(variable) {
                let table = if small.holds(variable) { &mut small } else { &mut large };
                for &item in near {
                    self.apply(table, variable, item);
                }
            }
            let joined = self.join([large, small], Some(variable))?;
            if queue.is_empty() {
                self.put(joined);
                return Some(());
            }
            queue.push(key(&joined, tables.len()));
            tables.push(Some(joined));
        }
    }

    fn join(&mut self, mut tables: [Open; 2], pivot: Option<u32>) -> Option<Open> {
        let incidence = self.incidence;
        let is_cover = |item: u32| incidence.encoding(item) == Some(Encoding::Flag { is_exclusive: false });
        let mut all = [&tables[0].scope[..], &tables[1].scope[..]].concat();
        all.sort_unstable();
        all.dedup();
        if all.len() > BITS {
            return None;
        }
        let (items, choices) = all.split_at(all.partition_point(|&variable| !incidence.is_choice(variable)));
        self.work += 400 + 30 * all.len() as u64 + 8 * (items.len() * choices.len()) as u64;
        for &choice in choices {
            // The smaller table, if both hold it.
            let side = usize::from(tables[1].holds(choice));
            for &item in items {
                self.apply(&mut tables[side], choice, item);
                // Covering twice does no harm, and leaves fewer states: a chosen option's items all count as covered.
                if is_cover(item)
                    && self.edge(choice, item).is_some()
                    && !tables.iter().any(|it| it.shows(choice, item))
                {
                    self.held[item as usize] += u32::from(!tables[side].holds(item));
                    tables[side].add(choice, item);
                }
            }
        }
        let mut members = Vec::with_capacity(all.len());
        for variable in all {
            let is_shared = tables.iter().all(|table| table.holds(variable));
            self.held[variable as usize] -= u32::from(is_shared);
            let is_forgotten = self.held[variable as usize] == 1 && self.waiting[variable as usize] == 0;
            self.is_forgotten[variable as usize] = is_forgotten;
            members.push(Member { variable, is_shared, is_forgotten });
        }
        let is_exclusive = |item| incidence.encoding(item) == Some(Encoding::Flag { is_exclusive: true });
        let is_fan = pivot.is_some_and(is_exclusive) && tables.iter().all(|table| table.is_fan);
        let (pairs, rows) = sizes(incidence, &members, tables.each_ref().map(|table| table.rows), is_fan);
        let work = JOIN_COST + ROW_COST * (tables[0].rows + tables[1].rows) + PAIR_COST * pairs;
        let scope: Vec<u32> = members.iter().filter(|it| !it.is_forgotten).map(|it| it.variable).collect();
        let is_fan = is_fan && pivot.is_some_and(|pivot| !self.is_forgotten[pivot as usize]);
        let mut sides = tables.map(|table| table.side);
        for side in &mut sides {
            side.edges.sort_unstable();
        }
        self.joins.push(Join { sides, members, rows, work });
        Some(Open::new(Source::Join(self.joins.len() - 1), scope, rows, is_fan))
    }

    /// Multiplies what is left, in pairs, so that long numbers meet late.
    fn finish(mut self) -> Option<Vec<Join>> {
        if self.is_forgotten.contains(&false) {
            return None;
        }
        let mut tables: VecDeque<Open> = std::mem::take(&mut self.tables).into_iter().flatten().collect();
        tables.push_back(Open::unit());
        loop {
            let pair = [(); 2].map(|()| tables.pop_front().unwrap_or_else(Open::unit));
            let product = self.join(pair, None)?;
            if tables.is_empty() {
                return Some(self.joins);
            }
            tables.push_back(product);
        }
    }
}

/// About the most pairs that a join of tables with so many rows can have, and the most rows that it can make.
fn sizes(incidence: &Incidence, members: &[Member], [left, right]: [f64; 2], is_fan: bool) -> (f64, f64) {
    let mut all_pairs = if is_fan { left + right - 1.0 } else { left * right };
    let mut dense_pairs = 1.0;
    let mut rows = 1.0;
    for &Member { variable, is_shared, is_forgotten } in members {
        let is_needed = || is_forgotten && incidence.instance.bounds[variable as usize].min > 0;
        // The states that it can have, and the pairs of them that go together.
        let (states, pairs) = match incidence.encoding(variable) {
            None => (incidence.values(variable).len() as f64, incidence.values(variable).len() as f64),
            Some(Encoding::Flag { is_exclusive }) => {
                (2.0, 4.0 - f64::from(is_exclusive) - f64::from(is_needed()))
            }
            Some(Encoding::Count { cap, .. }) => (f64::from(cap) + 1.0, (f64::from(cap) + 1.0).powi(2)),
            Some(colours) => {
                let states = f64::from(colours.width()).exp2() / 2.0;
                (states, states)
            }
        };
        dense_pairs *= if is_shared { pairs } else { states };
        rows *= if is_forgotten { 1.0 } else { states };
        // Values of a choice or an item's colours are spread evenly; other states may well be lopsided.
        if is_shared
            && pairs == states
            && !matches!(incidence.encoding(variable), Some(Encoding::Flag { .. }))
        {
            all_pairs /= states.max(1.0);
        }
    }
    let pairs = all_pairs.min(dense_pairs).max(1.0);
    (pairs, rows.clamp(1.0, pairs))
}
