//! The hook through which a proof is written.
//!
//! The model that a proof speaks of has a variable for each option and for each colour of an item. An option implies
//! its colours, an item has at most one of its colours and plain options, and each item keeps its bounds. Every clause
//! that a sink hears of follows by reverse unit propagation from that and the earlier clauses that are not deleted.

use super::literal::Literal;

/// What a variable stands for, in the numbers of the instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    /// The option is chosen.
    Option(u32),
    /// The item has this colour.
    Colour { item: u32, colour: u32 },
    /// The caller added it.
    Auxiliary,
}

/// Hears of each step of a solver. `meanings` is indexed by [`Literal::variable`], and holds for that call only.
pub(crate) trait Sink: Send {
    /// The empty clause is the last, and says that there is no solution.
    fn derive(&mut self, clause: &[Literal], meanings: &[Meaning]);
    /// A clause that was derived is needed no more. Its literals may have changed places.
    fn delete(&mut self, clause: &[Literal], meanings: &[Meaning]);
}

/// A sink if there is one, and the meanings to show it.
pub(super) struct Log<'a> {
    pub sink: Option<&'a mut dyn Sink>,
    pub meanings: Vec<Meaning>,
}

impl Log<'_> {
    #[inline]
    pub fn derive(&mut self, clause: &[Literal]) {
        if let Some(sink) = &mut self.sink {
            sink.derive(clause, &self.meanings);
        }
        if clause.is_empty() {
            self.sink = None;
        }
    }

    /// Derives that a positive literal holds or else `other`, which has no variable because it is the negation.
    pub fn derive_either(&mut self, literal: Literal, other: Meaning) {
        self.meanings.push(other);
        self.derive(&[literal, Literal::new(self.meanings.len() - 1, true)]);
        self.meanings.pop();
    }

    #[inline]
    pub fn delete(&mut self, clause: &[Literal]) {
        if let Some(sink) = &mut self.sink {
            sink.delete(clause, &self.meanings);
        }
    }
}
