//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999) that knows items.
//!
//! [`Solver`] takes clauses, bounds on how many of some literals hold, and tables. It propagates each as it is, and
//! makes a clause of the last two only when a conflict asks for a reason. [`Model`] states an instance in those terms:
//!
//! ```text
//! A B | x          a1 + a2 = 1     b1 + b2 = 1
//! A x:red    a1    a1 -> red       b1 -> red
//! A B        a2    and b2 is a2
//! B x:red    b1
//! ```
//!
//! Every learnt clause follows from the constraints, whatever was assumed. So variables and constraints may be added
//! between two solves, and nothing is lost.

mod analyse;
mod bounds;
mod clauses;
mod constrain;
mod decide;
mod heap;
mod kernel;
mod literal;
mod minimise;
mod model;
mod propagate;
mod reduce;
mod restart;
mod search;
mod sink;
mod solver;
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
