//! What every engine stands on: the instance and its parts, limits, threads, and the scheduler.

pub(crate) mod bitset;
pub(crate) mod instance;
pub(crate) mod knapsack;
pub(crate) mod limits;
pub(crate) mod lists;
pub(crate) mod meter;
pub(crate) mod origin;
pub(crate) mod outcome;
pub(crate) mod partition;
pub(crate) mod pool;
pub(crate) mod product;
pub(crate) mod request;
pub(crate) mod restrict;
pub(crate) mod scheduler;
pub(crate) mod settings;
pub(crate) mod sparse_set;
pub(crate) mod subproblem;
#[cfg(feature = "system")]
mod system;
mod threads;
pub(crate) mod vectors;
