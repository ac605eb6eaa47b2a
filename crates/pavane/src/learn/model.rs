//! An instance as variables and constraints, and the way back from values to options.
//!
//! Options and colours are the variables. An option implies its colours, and each item is a bound on its plain options
//! and its colours. Two things save variables. The two colours of an item that must have one are one variable. And the
//! options of an item that do nothing but give colours have none: they are the rows of a table.

use super::literal::Literal;
use super::palette::{Palette, always_coloured};
use super::sink::{Meaning, Sink};
use super::solver::Solver;
use super::spans::Spans;
use super::tabulate::Rows;
use super::tuning::{FAVOUR, SUPPORT_SPARSITY};
use crate::core::instance::{Bounds, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::{LEAN, Limits, Meter, Stop};

/// The bytes that stating an instance takes for a while, for each one, option and item.
const STATING_BYTES: usize = 24;

/// What a model must be good for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Finding one solution, if there is any.
    One,
    /// Finding each in turn, with [`Model::block`].
    All,
    /// Asking which items conflict: an item need be covered only where its [`Model::demands`] literal holds.
    Cores,
    /// Finding a cheapest solution: each option that has a cost has a [`Model::literal`].
    Cheapest,
}

pub(crate) struct Model<'a> {
    pub solver: Solver<'a>,
    instance: &'a Instance,
    /// By option. The rows of tables have none.
    options: Vec<Option<Literal>>,
    palette: Palette,
    /// The options of each table.
    tables: Lists<u32>,
    /// For [`Purpose::Cores`], the items that have a lower bound, each with the literal that turns it on, ascending.
    pub demands: Vec<(u32, Literal)>,
}

impl<'a> Model<'a> {
    /// With a sink, it states only what follows from the instance by unit propagation.
    pub fn new(
        instance: &'a Instance,
        purpose: Purpose,
        seed: u64,
        sink: Option<&'a mut dyn Sink>,
        limits: &'a Limits,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let _memory = limits.reserve(STATING_BYTES * instance.size() as usize)?;
        let columns = instance.columns();
        let colours = instance.column_colours();
        meter.spend(6 * instance.size())?;
        let mut solver = Solver::new(limits, seed, sink);
        let palette = Palette::new(instance, &columns, &mut solver)?;
        let mut model = Self {
            solver,
            instance,
            options: Vec::new(),
            palette,
            tables: Lists::default(),
            demands: Vec::new(),
        };
        let mut is_table = vec![false; instance.item_count()];
        let mut is_row = vec![false; instance.option_count()];
        for item in instance.needy_items().filter(|_| purpose != Purpose::Cores && instance.has_colours()) {
            let options = &columns[item as usize];
            if purpose == Purpose::Cheapest && instance.cost_of(options) > 0 {
                continue;
            }
            let rows = Rows { instance, palette: &model.palette, item, options };
            if rows.tabulate(purpose == Purpose::All, &mut model.solver)? {
                is_table[item as usize] = true;
                for &row in model.tables.push(options.iter().copied()).iter() {
                    is_row[row as usize] = true;
                }
            }
            model.solver.bill(meter)?;
        }
        for option in instance.option_numbers() {
            let literal = if is_row[option as usize] { None } else { Some(model.add_option(option)?) };
            model.options.push(literal);
            model.solver.bill(meter)?;
        }
        let is_free =
            !LEAN && matches!(purpose, Purpose::One | Purpose::All) && model.solver.log.sink.is_none();
        let mut spans = is_free.then(|| Spans::new(instance, &columns));
        for item in instance.item_numbers().filter(|&item| !is_table[item as usize]) {
            let places = columns.span(item as usize);
            let plain = places.filter(|&place| colours.get(place).is_none_or(|&colour| colour == PLAIN));
            let plain = plain.map(|place| columns.values()[place]);
            let literals = match &mut spans {
                Some(spans) => spans.gather(item, plain.collect(), &model.options, &mut model.solver)?,
                None => plain.filter_map(|option| model.options[option as usize]).collect(),
            };
            model.add_item(item, literals, purpose)?;
            if purpose != Purpose::Cores && instance.bounds[item as usize] == Bounds::ONCE {
                model.add_supports(&columns[item as usize])?;
            }
            model.solver.bill(meter)?;
        }
        Ok(model)
    }

    fn add_option(&mut self, option: u32) -> Result<Literal, Stop> {
        let literal = self.solver.add_variable(Meaning::Option(option))?;
        for colour in self.palette.of_option(self.instance, option) {
            self.solver.add_clause(&[!literal, colour])?;
        }
        Ok(literal)
    }

    /// `literals` are those of its plain options.
    fn add_item(&mut self, item: u32, mut literals: Vec<Literal>, purpose: Purpose) -> Result<(), Stop> {
        let Bounds { min, max } = self.instance.bounds[item as usize];
        literals.extend(self.palette.rivals(item));
        self.solver.add_at_most(max as usize, &literals)?;
        let least = (min as usize).min(literals.len() + 1);
        if purpose == Purpose::Cores && least > 0 {
            let demand = self.solver.add_variable(Meaning::Auxiliary)?;
            self.demands.push((item, demand));
            literals.push(!demand);
            for _ in 1..least {
                let slack = self.solver.add_variable(Meaning::Auxiliary)?;
                self.solver.add_clause(&[!slack, !demand])?;
                literals.push(slack);
            }
        }
        self.solver.add_at_least(least, &literals)
    }

    /// Where each option of an item that needs one colours another item, a colour needs an option that gives it.
    /// Then propagation on the colours is complete (Bacchus, 2007).
    fn add_supports(&mut self, options: &[u32]) -> Result<(), Stop> {
        let mut items = always_coloured(self.instance, options);
        items.retain(|&item| self.palette.of_item(item).len() <= SUPPORT_SPARSITY * options.len());
        let mut givers: Vec<(Literal, Literal)> = Vec::new();
        for &option in options.iter().filter(|_| !items.is_empty()) {
            let own = self.options[option as usize].expect("a row has one plain item");
            givers.extend(self.palette.of_option(self.instance, option).map(|colour| (colour, own)));
        }
        givers.sort_unstable();
        self.solver.work += 40 * givers.len() as u64;
        for item in items {
            for &colour in self.palette.of_item(item) {
                let own = givers[givers.partition_point(|it| it.0 < colour)..].iter();
                let own = own.take_while(|it| it.0 == colour).map(|it| it.1);
                self.solver.add_implied_clause(&own.chain([!colour]).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// Has the search start with the options that have the best chances, from 0 to 1, of being in a solution.
    pub fn favour(&mut self, chances: &[f32]) {
        for (literal, &chance) in self.options.iter().zip(chances) {
            if let Some(literal) = literal.filter(|_| chance > 0.0) {
                self.solver.heap.bump(literal.variable(), FAVOUR * chance);
            }
        }
    }

    /// The literal that holds where the option is chosen, unless that is the row of a table.
    pub fn literal(&self, option: u32) -> Option<Literal> {
        self.options[option as usize]
    }

    /// Literals that all hold where the option is chosen.
    fn conditions(&self, option: u32) -> impl Iterator<Item = Literal> {
        let own = self.options[option as usize];
        own.into_iter().chain(self.palette.of_option(self.instance, option).filter(move |_| own.is_none()))
    }

    /// The options of the solution that was just found.
    pub fn solution(&self) -> Vec<u32> {
        let values = self.solver.solution();
        let holds = |&option: &u32| self.conditions(option).all(|literal| values[literal.index()]);
        let own = self.instance.option_numbers().filter(|&option| self.options[option as usize].is_some());
        let rows = self.tables.iter().filter_map(|rows| rows.iter().copied().find(holds));
        let solution: Vec<u32> = own.filter(holds).chain(rows).collect();
        assert!(self.instance.is_solution(&solution), "clause learning broke a bound");
        solution
    }

    /// Rules out the solution that was just found.
    pub fn block(&mut self, solution: &[u32]) -> Result<(), Stop> {
        let chosen = solution.iter().flat_map(|&option| self.conditions(option)).map(|literal| !literal);
        let spare = self.instance.optional().into_iter().filter_map(|option| self.options[option as usize]);
        let clause: Vec<Literal> = chosen.chain(spare.filter(|&it| !self.solver.holds(it))).collect();
        self.solver.retreat(0);
        self.solver.add_clause(&clause)
    }

    /// Keeps the solutions that have all of `included` and none of `excluded`, and perhaps others.
    pub fn narrow(&mut self, included: &[u32], excluded: &[u32]) -> Result<(), Stop> {
        let included = included.iter().flat_map(|&option| self.conditions(option));
        let excluded = excluded.iter().filter_map(|&option| self.options[option as usize]);
        let units: Vec<Literal> = included.chain(excluded.map(|literal| !literal)).collect();
        units.into_iter().try_for_each(|unit| self.solver.add_clause(&[unit]))
    }
}
