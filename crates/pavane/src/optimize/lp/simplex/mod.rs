//! A bounded dual simplex method for 0/1 matrices and one row of loads, with steepest-edge pricing and a
//! long-step ratio test.
//!
//! Variables `0..rows` are the rows' sums, and the columns follow. Every variable has two finite bounds, so
//! any basis becomes dual feasible once each nonbasic variable moves to the bound that its reduced cost
//! favours. Bounds can therefore change, and columns be added, between any two solves.
//!
//! The basis is an explicit inverse while that fits the cache and is mostly full, and sparse factors otherwise.
//!
//! Nothing here is trusted: its prices only feed the exact bound.

mod dense;
mod elimination;
mod factors;
mod inverse;
mod pivot;
mod ratio;
mod sparse;
mod tableau;
mod vector;
mod workspace;

pub(crate) use pivot::LpStatus;
pub(crate) use tableau::{Basis, Simplex};
