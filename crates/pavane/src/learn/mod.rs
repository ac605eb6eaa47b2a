//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999) that knows items.
//!
//! [`Solver`] takes clauses, bounds on how many of some literals hold, and tables. It propagates each as it is, and
//! makes a clause of the last two only when a conflict asks for a reason. [`Model`] states an instance in those terms:
//!
//! ```text
//! A B | x             a + b = 1      (A)
//! A x:red      a      b + c = 1      (B)
//! A B x        b      b + red <= 1   (x)
//! B x:red      c      a -> red, c -> red
//! ```
//!
//! Every learnt clause follows from the constraints, whatever was assumed. So variables and constraints may be added
//! between two solves, and nothing is lost.

mod analyse;
mod bounds;
mod clauses;
mod constrain;
mod decide;
mod eliminate;
mod heap;
mod kernel;
mod literal;
mod minimise;
mod model;
mod palette;
mod propagate;
mod reduce;
mod restart;
mod search;
mod sink;
mod solver;
mod spans;
mod table;
mod tabulate;
#[cfg(test)]
mod tests;
mod trail;
mod tuning;
mod vivify;
mod walk;

pub(crate) use literal::Literal;
pub(crate) use model::{Model, Purpose};
pub(crate) use restart::luby;
pub(crate) use search::Verdict;
pub(crate) use sink::{Meaning, Sink};
pub(crate) use solver::Solver;
