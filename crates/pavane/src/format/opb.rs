//! A pseudo-Boolean program in OPB format: the model that proofs speak of.
//!
//! Variable `xK` is option `K`. Colours follow, and then the items that a partial cover may count as covered. A proof
//! cites a constraint by its place in the file, so [`Formula`] both writes the constraints and numbers them.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::core::instance::{Bounds, Instance, PLAIN, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::{Objective, Question, replay};
use crate::{Problem, Search, Subproblem};

/// The number of a constraint, from 1. An equation takes two: its `>=`, and then its `<=`.
pub(crate) type ConstraintId = u64;

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    letter: char,
    number: usize,
    is_positive: bool,
}

impl Term {
    /// The model's own variables have the letter `x`.
    pub fn new(letter: char, number: usize) -> Self {
        Self { letter, number, is_positive: true }
    }

    /// Its variable, and the value of that which makes it hold.
    pub fn as_assignment(self) -> (Self, bool) {
        (Self { is_positive: true, ..self }, self.is_positive)
    }
}

impl std::ops::Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_positive: !self.is_positive, ..self }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", if self.is_positive { "" } else { "~" }, self.letter, self.number)
    }
}

/// The constraints that keep an item's bounds, where it has them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub at_least: Option<ConstraintId>,
    pub at_most: Option<ConstraintId>,
}

pub(crate) struct Formula {
    /// The question as one about the least cost. The problem's options that may be chosen come first. Any others are
    /// waivers or complements, which stand for negated variables.
    pub instance: Instance,
    /// By option.
    terms: Vec<Term>,
    /// The problem's number for each of its options in the instance, ascending.
    own: Vec<u32>,
    /// The number of the problem's options.
    written: usize,
    /// At least one, since the format has no empty sum.
    variables: usize,
    /// Of the objective.
    decimals: u8,
    /// By item. That of an option and its complement needs none.
    pub rows: Vec<Row>,
    pub knapsack: Option<ConstraintId>,
    pub last_id: ConstraintId,
}

impl Formula {
    pub fn new(problem: &Problem, subproblem: &Subproblem, question: &Question) -> Self {
        let written = problem.option_count();
        let mut instance = replay::restated(problem, subproblem, question);
        let mut own = instance.detach().options;
        own.retain(|&option| (option as usize) < written);
        let mut last_id = 0;
        let mut next_if = |exists: bool| {
            last_id += u64::from(exists);
            exists.then_some(last_id)
        };
        let row = |bounds: &Bounds| Row {
            at_least: next_if(bounds.min > 0),
            at_most: next_if(bounds.max != UNBOUNDED),
        };
        let mut rows: Vec<Row> = instance.bounds.iter().map(row).collect();
        let knapsack = next_if(instance.knapsack.is_some());
        let colourings = instance.colours.iter().filter(|&&colour| colour != PLAIN).count();
        last_id += (colourings + written - own.len()) as u64;

        let first_waiver = written + instance.colour_count as usize;
        let variables = first_waiver + instance.option_count() - own.len();
        let mut terms: Vec<Term> = own.iter().map(|&option| variable(option as usize)).collect();
        terms.extend((first_waiver..variables).map(|index| !variable(index)));
        if question.objective() == Objective::Maximize {
            instance = replay::with_complements(&instance);
            terms.extend(own.iter().map(|&option| !variable(option as usize)));
            rows.resize(instance.item_count(), Row::default());
        }
        let decimals = match question.objective() {
            Objective::Budget(_) => question.weights.decimals(),
            _ => problem.cost_decimals(),
        };
        Self { instance, terms, own, written, variables: variables.max(1), decimals, rows, knapsack, last_id }
    }

    pub fn option(&self, option: u32) -> Term {
        self.terms[option as usize]
    }

    pub fn colour(&self, colour: u32) -> Term {
        variable(self.written + colour as usize - 1)
    }

    /// The instance's number for one of the problem's options, if that may be chosen.
    pub fn place_of(&self, option: usize) -> Option<u32> {
        self.own.binary_search(&(option as u32)).ok().map(|place| place as u32)
    }

    /// Adds the waivers and complements that some of the problem's options leave a need for.
    pub fn complete(&self, options: &mut Vec<u32>) {
        let instance = &self.instance;
        let mut counts = vec![0; instance.item_count()];
        for &item in options.iter().flat_map(|&option| instance.items_of(option)) {
            counts[item as usize] += 1;
        }
        let is_short = |&item: &u32| counts[item as usize] < instance.bounds[item as usize].min;
        let added = instance.option_numbers().skip(self.own.len());
        options.extend(added.filter(|&option| instance.items_of(option).iter().any(is_short)));
    }

    /// The value of every variable in a solution of the instance.
    pub fn assignment(&self, solution: &[u32]) -> Vec<Term> {
        let mut terms: Vec<Term> = (0..self.variables).map(|index| !variable(index)).collect();
        for &term in &self.terms {
            terms[term.number - 1] = !term;
        }
        for &option in solution {
            let coloured = self.instance.entries(option).filter(|entry| entry.colour != PLAIN);
            for term in coloured.map(|entry| self.colour(entry.colour)).chain([self.option(option)]) {
                terms[term.number - 1] = term;
            }
        }
        terms
    }

    /// Each option's term with its one of `amounts`, which add up to at most 38 digits.
    fn weighted(&self, amounts: &[u128]) -> impl Iterator<Item = (i128, Term)> {
        amounts.iter().map(|&amount| amount as i128).zip(self.terms.iter().copied())
    }

    /// The objective, as the model has it, of what costs 0 in the instance.
    pub fn least_objective(&self) -> i128 {
        -self
            .weighted(&self.instance.costs)
            .filter(|(_, term)| !term.is_positive)
            .map(|it| it.0)
            .sum::<i128>()
    }

    /// For each item, its plain options and its colours.
    fn sums(&self) -> Lists<Term> {
        let mut is_met = vec![false; self.instance.colour_count as usize + 1];
        let mut terms = Vec::new();
        for option in self.instance.option_numbers() {
            for entry in self.instance.entries(option) {
                if entry.colour == PLAIN {
                    terms.push((entry.item, self.option(option)));
                } else if !std::mem::replace(&mut is_met[entry.colour as usize], true) {
                    terms.push((entry.item, self.colour(entry.colour)));
                }
            }
        }
        Lists::grouped(self.instance.item_count(), variable(0), terms.iter().copied())
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let instance = &self.instance;
        let items = || self.rows.iter().zip(&instance.bounds);
        let is_equation =
            |row: &Row, bounds: &Bounds| row.at_least.and(row.at_most).is_some() && bounds.min == bounds.max;
        let equations = items().filter(|(row, bounds)| is_equation(row, bounds)).count() as u64;
        writeln!(out, "* #variable= {} #constraint= {}", self.variables, self.last_id - equations)?;
        if self.decimals > 0 {
            writeln!(out, "* The objective is multiplied by 10^{}.", self.decimals)?;
        }
        write!(out, "min: ")?;
        write_sum(out, self.weighted(&instance.costs))?;
        writeln!(out, ";")?;
        for ((row, bounds), terms) in items().zip(self.sums().iter()) {
            // A waiver holds its item several times.
            let sum = || terms.chunk_by(Term::eq).map(|run| (run.len() as i128, run[0]));
            if row.at_least.is_some() {
                write_constraint(
                    out,
                    sum(),
                    if is_equation(row, bounds) { "=" } else { ">=" },
                    bounds.min.into(),
                )?;
            }
            if row.at_most.is_some() && !is_equation(row, bounds) {
                write_at_most(out, sum(), bounds.max.into())?;
            }
        }
        if let Some(knapsack) = &instance.knapsack {
            write_at_most(out, self.weighted(&knapsack.loads), knapsack.capacity as i128)?;
        }
        for option in instance.option_numbers() {
            for entry in instance.entries(option).filter(|entry| entry.colour != PLAIN) {
                write_constraint(out, [(-1, self.option(option)), (1, self.colour(entry.colour))], ">=", 0)?;
            }
        }
        for option in (0..self.written).filter(|&option| self.place_of(option).is_none()) {
            write_at_most(out, [(1, variable(option))], 0)?;
        }
        Ok(())
    }
}

fn variable(index: usize) -> Term {
    Term::new('x', index + 1)
}

/// Writes a sum with `1 - x` for each negation, since not every reader takes those. Gives the constant that is left.
fn write_sum(out: &mut dyn Write, terms: impl IntoIterator<Item = (i128, Term)>) -> io::Result<i128> {
    let mut terms = terms.into_iter().filter(|&(coefficient, _)| coefficient != 0).peekable();
    if terms.peek().is_none() {
        write!(out, "+0 {} ", variable(0))?;
    }
    let mut constant = 0;
    for (coefficient, term) in terms {
        if term.is_positive {
            write!(out, "{coefficient:+} {term} ")?;
        } else {
            write!(out, "{:+} {} ", -coefficient, !term)?;
            constant += coefficient;
        }
    }
    Ok(constant)
}

fn write_constraint(
    out: &mut dyn Write,
    terms: impl IntoIterator<Item = (i128, Term)>,
    relation: &str,
    bound: i128,
) -> io::Result<()> {
    let constant = write_sum(out, terms)?;
    writeln!(out, "{relation} {} ;", bound - constant)
}

fn write_at_most(
    out: &mut dyn Write,
    terms: impl IntoIterator<Item = (i128, Term)>,
    bound: i128,
) -> io::Result<()> {
    write_constraint(out, terms.into_iter().map(|(coefficient, term)| (-coefficient, term)), ">=", -bound)
}

impl Search<'_> {
    /// Writes the model that [`Self::prove`] speaks of, in OPB format: `question` about the problem with its forced
    /// options. [`Goal::at_most`](crate::optimize::Goal::at_most) is no part of it.
    pub fn write_model(&self, question: &Question, out: &mut dyn Write) -> io::Result<()> {
        Formula::new(self.problem, &self.subproblem, question).write(out)
    }
}
