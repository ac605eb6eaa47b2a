//! A pseudo-Boolean program in OPB format: the model that proofs speak of.
//!
//! Variable `xK` is option `K`, and those after the options are colours. A proof cites a constraint by its place in
//! the file, so [`Formula`] both writes the constraints and numbers them.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::core::instance::{Bounds, Instance, PLAIN, UNBOUNDED};
use crate::core::lists::Lists;
use crate::optimize::{Goal, replay};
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
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub at_least: Option<ConstraintId>,
    pub at_most: Option<ConstraintId>,
}

pub(crate) struct Formula {
    /// The problem's items, then one for each included option, and the options that may be chosen.
    pub instance: Instance,
    /// The problem's number for each of those options, ascending.
    options: Vec<u32>,
    /// The number of the problem's options.
    written: usize,
    decimals: u8,
    /// By item.
    pub rows: Vec<Row>,
    pub last_id: ConstraintId,
}

impl Formula {
    pub fn new(problem: &Problem, subproblem: &Subproblem, goal: &Goal) -> Self {
        let mut instance = replay::allowed(problem, subproblem, &goal.clone().into());
        let options = instance.detach().options;
        let mut last_id = 0;
        let mut next_if = |exists: bool| {
            last_id += u64::from(exists);
            exists.then_some(last_id)
        };
        let row = |bounds: &Bounds| Row {
            at_least: next_if(bounds.min > 0),
            at_most: next_if(bounds.max != UNBOUNDED),
        };
        let rows = instance.bounds.iter().map(row).collect();
        let written = problem.option_count();
        let colourings = instance.colours.iter().filter(|&&colour| colour != PLAIN).count();
        last_id += (colourings + written - options.len()) as u64;
        Self { instance, options, written, decimals: problem.cost_decimals(), rows, last_id }
    }

    pub fn option(&self, option: u32) -> Term {
        variable(self.options[option as usize] as usize)
    }

    pub fn colour(&self, colour: u32) -> Term {
        variable(self.written + colour as usize - 1)
    }

    /// The instance's number for one of the problem's options, if that may be chosen.
    pub fn place_of(&self, option: usize) -> Option<u32> {
        self.options.binary_search(&(option as u32)).ok().map(|place| place as u32)
    }

    /// At least one, since the format has no empty sum.
    fn variable_count(&self) -> usize {
        (self.written + self.instance.colour_count as usize).max(1)
    }

    /// The value of every variable in a solution of the instance.
    pub fn assignment(&self, solution: &[u32]) -> Vec<Term> {
        let mut terms: Vec<Term> = (0..self.variable_count()).map(|index| !variable(index)).collect();
        for &option in solution {
            let coloured = self.instance.entries(option).filter(|entry| entry.colour != PLAIN);
            for term in coloured.map(|entry| self.colour(entry.colour)).chain([self.option(option)]) {
                terms[term.number - 1] = term;
            }
        }
        terms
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
        let is_equation = |bounds: &Bounds| bounds.min > 0 && bounds.min == bounds.max;
        let lines = self.last_id - instance.bounds.iter().filter(|bounds| is_equation(bounds)).count() as u64;
        writeln!(out, "* #variable= {} #constraint= {lines}", self.variable_count())?;
        if self.decimals > 0 {
            writeln!(out, "* Costs are multiplied by 10^{}.", self.decimals)?;
        }
        write!(out, "min: ")?;
        write_sum(out, '+', (0..).zip(&instance.costs).map(|(option, &cost)| (cost, self.option(option))))?;
        writeln!(out, ";")?;
        for (bounds, terms) in instance.bounds.iter().zip(self.sums().iter()) {
            let mut write_bound = |sign, relation, bound| {
                write_sum(out, sign, terms.iter().map(|&term| (1, term)))?;
                writeln!(out, "{relation} {bound} ;")
            };
            if bounds.min > 0 {
                write_bound('+', if is_equation(bounds) { "=" } else { ">=" }, i64::from(bounds.min))?;
            }
            if bounds.max != UNBOUNDED && !is_equation(bounds) {
                write_bound('-', ">=", -i64::from(bounds.max))?;
            }
        }
        for option in instance.option_numbers() {
            for entry in instance.entries(option).filter(|entry| entry.colour != PLAIN) {
                writeln!(out, "-1 {} +1 {} >= 0 ;", self.option(option), self.colour(entry.colour))?;
            }
        }
        for option in (0..self.written).filter(|&option| self.place_of(option).is_none()) {
            writeln!(out, "-1 {} >= 0 ;", variable(option))?;
        }
        Ok(())
    }
}

fn variable(index: usize) -> Term {
    Term::new('x', index + 1)
}

fn write_sum(out: &mut dyn Write, sign: char, terms: impl Iterator<Item = (u128, Term)>) -> io::Result<()> {
    let mut terms = terms.filter(|&(coefficient, _)| coefficient > 0).peekable();
    if terms.peek().is_none() {
        return write!(out, "+0 {} ", variable(0));
    }
    terms.try_for_each(|(coefficient, term)| write!(out, "{sign}{coefficient} {term} "))
}

impl Search<'_> {
    /// Writes the model that [`Self::prove`] speaks of, in OPB format: the problem with its forced options, and with
    /// the bounds that `goal` puts on its items.
    pub fn write_model(&self, goal: &Goal, out: &mut dyn Write) -> io::Result<()> {
        Formula::new(self.problem, &self.subproblem, goal).write(out)
    }
}
