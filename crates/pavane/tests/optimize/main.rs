//! Cheapest solutions against brute force, against each other, and against known optima.

mod jobs;
mod larger;
mod questions;
mod small;
