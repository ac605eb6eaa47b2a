//! The cost, as cores have rewritten it: a bound, and terms that each cost their weight where their literal holds.
//!
//! ```text
//! a + b + 3c      and one of a, b, c must hold
//! 1 + 2c + [a + b + c >= 2] + [a + b + c >= 3]
//! ```
//!
//! A term of a sum is made only when the one before it has no weight left, since it cannot hold without that one.

use super::totaliser::Totaliser;
use crate::learn::{Literal, Meaning, Solver};
use crate::{Meter, Stop};

/// What a term takes in all tables, and an input in its sum and its totaliser, with room to grow.
pub(super) const TERM_BYTES: usize = 400;
const INPUT_BYTES: usize = 150;

pub(super) struct Term {
    pub literal: Literal,
    pub weight: u128,
    /// The options under it, with repeats.
    pub size: u32,
    /// The sum that it counts, unless it is an option.
    pub sum: Option<u32>,
    /// The sums that count it.
    pub counted_by: Vec<u32>,
}

pub(super) struct Sum {
    pub inputs: Vec<u32>,
    /// Its terms so far.
    pub outputs: Vec<u32>,
    pub totaliser: Option<Totaliser>,
    weight: u128,
    /// How many inputs are paid for, by the bound or by its terms.
    counted: usize,
}

#[derive(Default)]
pub(super) struct Objective {
    pub bound: u128,
    /// The options come first, by their numbers.
    pub terms: Vec<Term>,
    pub sums: Vec<Sum>,
    /// By variable, for those that have had a weight.
    term_of: Vec<u32>,
    /// The sums whose next terms are yet to be made.
    waiting: Vec<u32>,
}

impl Objective {
    pub fn add_term(&mut self, literal: Literal, weight: u128, size: u32, sum: Option<u32>) -> u32 {
        let term = self.terms.len() as u32;
        if weight > 0 {
            self.term_of.resize(self.term_of.len().max(literal.variable() + 1), 0);
            self.term_of[literal.variable()] = term;
        }
        self.terms.push(Term { literal, weight, size, sum, counted_by: Vec::new() });
        term
    }

    pub fn term(&self, term: u32) -> &Term {
        &self.terms[term as usize]
    }

    pub fn term_of(&self, literal: Literal) -> u32 {
        self.term_of[literal.variable()]
    }

    /// At least `least` of these terms hold, and each has a weight. The least of those moves to the bound.
    pub fn relax(&mut self, inputs: Vec<u32>, least: usize) {
        let weight = inputs.iter().map(|&input| self.term(input).weight).min().unwrap_or(0);
        self.bound += weight * least as u128;
        for &input in &inputs {
            let term = &mut self.terms[input as usize];
            term.weight -= weight;
            self.waiting.extend(term.sum.filter(|_| term.weight == 0));
        }
        if least < inputs.len() {
            let sum = self.sums.len() as u32;
            for &input in &inputs {
                self.terms[input as usize].counted_by.push(sum);
            }
            self.waiting.push(sum);
            self.sums.push(Sum { inputs, outputs: Vec::new(), totaliser: None, weight, counted: least });
        }
    }

    /// The literals that no term will ever be made of again.
    pub fn spent_literals(&self) -> Vec<Literal> {
        let is_finished =
            |&sum: &u32| self.sums[sum as usize].counted == self.sums[sum as usize].inputs.len();
        let is_spent = |term: &&Term| {
            term.weight == 0 && !term.counted_by.is_empty() && term.counted_by.iter().all(is_finished)
        };
        let mut spent: Vec<&Term> = self.terms.iter().filter(is_spent).collect();
        // Those of cliques first: they leave fewer clauses than they had.
        spent.sort_by_key(|term| self.sums[term.counted_by[0] as usize].inputs.len() == 2);
        spent.into_iter().map(|term| term.literal).collect()
    }

    /// Whether every cost has its term.
    pub fn is_whole(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Makes the next term of each sum that waits for one.
    pub fn complete(&mut self, solver: &mut Solver, meter: &mut Meter) -> Result<(), Stop> {
        while let Some(sum) = self.waiting.pop() {
            self.extend(sum, solver)?;
            solver.bill(meter)?;
        }
        Ok(())
    }

    fn extend(&mut self, number: u32, solver: &mut Solver) -> Result<(), Stop> {
        let sum = &mut self.sums[number as usize];
        if sum.counted == sum.inputs.len() {
            return Ok(());
        }
        let inputs = sum.inputs.iter().map(|&input| &self.terms[input as usize]);
        solver.draw(TERM_BYTES + INPUT_BYTES * sum.inputs.len())?;
        let size = inputs.clone().map(|input| input.size).fold(0, u32::saturating_add);
        let literals: Vec<Literal> = inputs.map(|input| input.literal).collect();
        sum.counted += 1;
        let literal = if sum.counted == literals.len() {
            let all = solver.add_variable(Meaning::Auxiliary)?;
            solver.add_clause(&Vec::from_iter(literals.iter().map(|&input| !input).chain([all])))?;
            all
        } else {
            sum.totaliser.get_or_insert_with(|| Totaliser::new(&literals)).at_least(sum.counted, solver)?
        };
        let weight = sum.weight;
        let term = self.add_term(literal, weight, size, Some(number));
        self.sums[number as usize].outputs.push(term);
        Ok(())
    }
}
