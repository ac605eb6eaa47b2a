//! Picks the engine for an instance.

use super::backtrack::Backtrack;
use super::bits::{Bits, Kernel, Shape};
use super::links::Links;
use super::presolve::presolved;
use super::sparse::Sparse;
use super::walker::Walker;
use crate::Engine;
use crate::core::instance::Instance;

/// With no more options than this, setting up any other engine takes longer than links needs in all.
const TINY: usize = 16;

/// A search through `instance`, and the name of its method.
pub(crate) fn walker(instance: Instance, engine: Engine) -> (Box<dyn Walker>, &'static str) {
    let kernel = if engine == Engine::Portable { Kernel::PORTABLE } else { Kernel::best() };
    match engine {
        Engine::Links => (Box::new(Backtrack::new(Links::new(instance))), "links"),
        Engine::Auto if instance.option_count() <= TINY => walker(instance, Engine::Links),
        Engine::Sparse => (Box::new(Backtrack::new(Sparse::new(instance, None))), "sparse"),
        _ if Shape::of(&instance).suits_bits() => (Box::new(Bits::new(presolved(instance), kernel)), "bits"),
        _ => (Box::new(Backtrack::new(Sparse::new(instance, Some(kernel)))), "sparse, then bits"),
    }
}
