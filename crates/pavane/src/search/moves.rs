//! What a backtracking engine offers: one state, with moves that change it and can be undone.

use super::walker::Walker;
use crate::core::instance::Instance;

/// What to do at a node.
pub(crate) enum Choice {
    /// Branch on this item, which still needs options.
    Item(u32),
    /// No item needs more.
    Satisfied,
}

/// An engine's state. Moves are undone in reverse order.
pub(crate) trait Moves: Send {
    fn instance(&self) -> &Instance;
    fn choose(&mut self) -> Choice;
    /// A faster engine for all that is below the `chosen` options, if that much work repays its set-up.
    fn delegate(&mut self, _chosen: impl Iterator<Item = u32>, _likely_work: u64) -> Option<Box<dyn Walker>> {
        None
    }
    /// A live option of `item`, and the number of branches that the item has; none if it is starved.
    fn candidate(&mut self, item: u32) -> Option<(u32, u32)>;
    fn is_live(&self, option: u32) -> bool;
    fn include(&mut self, option: u32);
    fn undo_include(&mut self, option: u32);
    fn exclude(&mut self, option: u32);
    fn undo_exclude(&mut self, option: u32);
    /// The work done since the last call.
    fn take_work(&mut self) -> u64;

    fn make(&mut self, option: u32, included: bool) {
        if included { self.include(option) } else { self.exclude(option) }
    }

    fn unmake(&mut self, option: u32, included: bool) {
        if included { self.undo_include(option) } else { self.undo_exclude(option) }
    }
}
