//! Picks the engine for an instance.

use super::backtrack::Backtrack;
use super::bits::{Bits, Kernel, Shape};
use super::blocks::{Blocks, wide_item};
use super::links::Links;
use super::presolve::presolved;
use super::sparse::Sparse;
use super::tuning::TINY;
use super::walker::Walker;
use crate::core::instance::Instance;
use crate::{Engine, Limits};

/// A search through `instance`, and the name of its method.
pub(crate) fn walker(instance: Instance, engine: Engine, limits: &Limits) -> (Box<dyn Walker>, &'static str) {
    if engine == Engine::Links || (engine == Engine::Auto && instance.option_count() <= TINY) {
        return (Box::new(Backtrack::new(Links::new(instance))), "links");
    }
    if engine == Engine::Sparse {
        return (Box::new(Backtrack::new(Sparse::new(instance))), "sparse");
    }
    let kernel = if engine == Engine::Portable { Kernel::PORTABLE } else { Kernel::best() };
    let shape = Shape::of(&instance);
    let room = shape.room(limits);
    if shape.suits_bits(room) {
        return (Box::new(Bits::new(presolved(instance), kernel, room)), "bits");
    }
    let search = move |instance: Instance| -> Box<dyn Walker> {
        if Shape::of(&instance).suits_bits(room) {
            return Box::new(Bits::new(instance, kernel, room));
        }
        Box::new(Backtrack::new(Sparse::new(instance).handing_over(kernel, room)))
    };
    match wide_item(&instance) {
        Some(item) => (Box::new(Blocks::new(instance, item, search)), "blocks"),
        None => (search(instance), "sparse, then bits"),
    }
}
