//! Cheapest solutions against brute force, against each other, and against known optima.

mod larger;
mod small;
