//! The dynamic program: the joins of one plan, from the leaves to the root.

use std::sync::Arc;

use super::incidence::Incidence;
use super::pairing::{Pairing, words_of};
use super::plan::{Plan, Source};
use super::product::{Product, Table};
use super::rule::{Effects, Rule};
use crate::core::scheduler::Status;
use crate::decompose::encoding::NO_OPTION;
use crate::decompose::sums::Sums;
use crate::decompose::tuning::{JOIN_COST, LONGEST_PRODUCT_TURN};
use crate::{Meter, Stop};

/// How a pass is run.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Whether every table stays, for going back down.
    pub keeps_tables: bool,
    pub is_parallel: bool,
    /// The most bytes for its tables, whatever the memory limit.
    pub room: usize,
}

pub(super) struct Pass<S> {
    pub incidence: Arc<Incidence>,
    pub plan: Plan,
    manner: Manner,
    /// One for each join that is done.
    pub tables: Vec<Option<Table<S>>>,
    table_bytes: usize,
    /// Whether the last table may have a state more than once. A join with the unit then merges them.
    pub has_repeats: bool,
    pub product: Option<Product<S>>,
    /// The forecast for the joins that are done.
    forecast_done: f64,
}

/// A table that is stored, or one that is made on the spot.
pub(super) enum Input<'a, S> {
    Stored(&'a Table<S>),
    Leaf(Table<S>),
}

impl<S> std::ops::Deref for Input<'_, S> {
    type Target = Table<S>;

    fn deref(&self) -> &Table<S> {
        match self {
            Self::Stored(table) => table,
            Self::Leaf(table) => table,
        }
    }
}

impl<S: Sums> Pass<S> {
    pub fn new(incidence: Arc<Incidence>, plan: Plan, manner: Manner) -> Self {
        let tables = Vec::with_capacity(plan.joins.len());
        Self {
            incidence,
            plan,
            manner,
            tables,
            table_bytes: 0,
            has_repeats: false,
            product: None,
            forecast_done: 0.0,
        }
    }

    /// The join that it is on.
    pub fn join(&self) -> usize {
        self.tables.len() - usize::from(self.has_repeats)
    }

    pub fn bytes(&self) -> usize {
        self.table_bytes.saturating_add(self.product.as_ref().map_or(0, Product::bytes))
    }

    /// The likely work that is left.
    pub fn forecast(&self) -> f64 {
        let under_way = self.product.as_ref().filter(|_| !self.has_repeats);
        let done =
            under_way.map_or(0.0, |product| (1.0 - product.share_left()) * self.plan.joins[self.join()].work);
        (self.plan.work - self.forecast_done - done).max(0.0)
    }

    /// The last table, which has one row if there is a solution and none otherwise.
    pub fn root(&self) -> &Table<S> {
        self.tables.last().and_then(Option::as_ref).expect("a pass that is over")
    }

    pub fn input(&self, source: Source) -> Input<'_, S> {
        let (choice, is_first, is_in_scope) = match source {
            Source::Join(join) => return Input::Stored(self.tables[join].as_ref().expect("a table")),
            Source::Unit => {
                return Input::Leaf(Table { states: vec![[0; 2]], sums: S::of_costs([0].into_iter()) });
            }
            Source::Leaf { choice, is_first, is_in_scope } => (choice, is_first, is_in_scope),
        };
        let values = self.incidence.values(choice);
        let state = |value: u128| if is_in_scope { value << self.plan.shifts[choice as usize] } else { 0 };
        let cost = |&option: &u32| {
            if is_first && option != NO_OPTION { self.incidence.instance.cost_of(&[option]) } else { 0 }
        };
        let states = (0..values.len() as u128).map(state).map(words_of).collect();
        Input::Leaf(Table { states, sums: S::of_costs(values.iter().map(cost)) })
    }

    pub fn pairing(&self, join: usize, inputs: &[Input<S>; 2], meter: &mut Meter) -> Result<Pairing, Stop> {
        meter.spend(JOIN_COST as u64)?;
        let join = &self.plan.joins[join];
        let side = |side: usize| {
            (&inputs[side].states[..], Effects::new(&self.incidence, &self.plan, &join.sides[side]))
        };
        Pairing::new(Rule::new(&self.incidence, &self.plan, join), [side(0), side(1)], meter)
    }

    pub fn sources(&self) -> [Source; 2] {
        match self.has_repeats {
            true => [Source::Join(self.join()), Source::Unit],
            false => self.plan.joins[self.join()].sides.each_ref().map(|side| side.source),
        }
    }

    pub fn begin(&self, inputs: &[Input<S>; 2], meter: &mut Meter) -> Result<Product<S>, Stop> {
        let pairing = match self.has_repeats {
            true => Pairing::new(
                Rule::default(),
                inputs.each_ref().map(|it| (&it.states[..], Effects::default())),
                meter,
            )?,
            false => self.pairing(self.join(), inputs, meter)?,
        };
        Ok(Product::new(pairing, S::product_bytes(&inputs[0].sums, &inputs[1].sums), !self.has_repeats))
    }

    /// Works until the meter reads about `until`. It retires rather than take over `room` bytes, and is exhausted
    /// at the root.
    pub fn advance(&mut self, room: usize, meter: &mut Meter, until: u64) -> Result<Status<()>, Stop> {
        while self.join() < self.plan.joins.len() {
            if meter.work() >= until {
                return Ok(Status::Paused);
            }
            let room = room.saturating_sub(self.table_bytes);
            let product = self.product.take();
            let sources = self.sources();
            let inputs = sources.map(|source| self.input(source));
            let rows = inputs[0].states.len() + inputs[1].states.len();
            let factors = inputs.each_ref().map(|input| &input.sums);
            let least =
                || (rows * Pairing::ROW_BYTES).saturating_add(S::product_bytes(factors[0], factors[1]));
            let mut product = match product {
                Some(product) => product,
                None if least() > room => return Ok(Status::Retired),
                None => self.begin(&inputs, meter)?,
            };
            let budget = until.saturating_sub(meter.work()).clamp(1, LONGEST_PRODUCT_TURN);
            let work = product.advance(factors, budget, room, self.manner.is_parallel, meter.limits());
            if product.bytes() > room {
                meter.charge(work);
                return Ok(Status::Retired);
            }
            if product.is_over() {
                let (table, has_repeats) = product.finish(factors);
                drop(inputs);
                meter.nodes += table.states.len() as u64;
                meter.charge(4 * table.states.len() as u64);
                self.take_in(sources);
                self.push(Some(table));
                self.has_repeats = has_repeats;
            } else {
                drop(inputs);
                self.product = Some(product);
            }
            meter.spend(work)?;
        }
        Ok(Status::Exhausted)
    }

    /// Lets go of the tables that the present join has used.
    fn take_in(&mut self, sources: [Source; 2]) {
        for source in sources {
            if let Source::Join(join) = source
                && (self.has_repeats || !self.manner.keeps_tables)
            {
                self.table_bytes -= self.tables[join].take().map_or(0, |table| table.bytes());
            }
        }
        if self.has_repeats {
            self.tables.pop();
            self.forecast_done -= self.plan.joins[self.tables.len()].work;
        }
    }

    /// Adds the table of the next join, if it is still needed.
    pub fn push(&mut self, table: Option<Table<S>>) {
        self.forecast_done += self.plan.joins[self.tables.len()].work;
        self.table_bytes += table.as_ref().map_or(0, Table::bytes);
        self.tables.push(table);
    }
}
