//! A reduced problem, as components that are searched apart.

use super::kernel::Lifting;
use crate::core::instance::Instance;
use crate::core::origin::Origin;
use crate::optimize::matrix::Matrix;
use crate::optimize::plan::Keep;

pub(crate) struct Decomposition {
    /// The options that every solution of interest holds, and what they cost.
    pub fixed: Vec<u32>,
    pub paid: u128,
    /// Each is a whole in its own right, beside how it lies in the problem. Where more is kept than one cheapest
    /// solution there is just one, and its origin has the fixed options.
    pub components: Vec<(Matrix, Origin)>,
    /// If the components are of a kernel. Then their items are not the problem's, and `paid` counts its choices.
    pub lifting: Option<Lifting>,
}

impl Decomposition {
    pub fn new(reduced: Instance, keep: Keep) -> Self {
        if keep != Keep::Cheapest {
            return Self::whole(reduced);
        }
        Self::of(reduced.origin.fixed.clone(), reduced.origin.paid, reduced.components())
    }

    /// With one component, connected or not.
    pub fn whole(reduced: Instance) -> Self {
        Self::of(reduced.origin.fixed.clone(), reduced.origin.paid, vec![reduced])
    }

    pub fn of(fixed: Vec<u32>, paid: u128, parts: Vec<Instance>) -> Self {
        Self { fixed, paid, components: parts.into_iter().map(detached).collect(), lifting: None }
    }
}

fn detached(mut part: Instance) -> (Matrix, Origin) {
    let origin = part.detach();
    (Matrix::new(part), origin)
}
