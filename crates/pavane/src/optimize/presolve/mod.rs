//! From a problem to the matrices that are searched: translation, reductions and components.

pub(super) mod decomposition;
pub(super) mod implied;
pub(super) mod kernel;
pub(super) mod reduce;
pub(super) mod scale;
mod tiers;
pub(super) mod translate;
mod tuning;
mod values;
pub(super) mod waivers;
