//! Picks the engine for an instance.

use super::Engine;
use super::backtrack::Backtrack;
use super::instance::Instance;
use super::links::Links;
use super::walker::Walker;

/// A search through `instance`, and the name of its method.
pub(crate) fn walker(instance: Instance, _engine: Engine) -> (Box<dyn Walker>, &'static str) {
    (Box::new(Backtrack::new(Links::new(instance))), "links")
}
