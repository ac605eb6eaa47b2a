//! The names of a problem's parts, packed in one string so that a million of them cost two allocations.

use std::borrow::Cow;

use super::{Colour, ItemId, OptionId, Problem};

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    text: String,
    /// The start and end of each name in `text`; an empty span is no name.
    spans: Vec<(usize, usize)>,
}

impl Names {
    pub fn set(&mut self, index: usize, name: &str) {
        if self.spans.len() <= index {
            self.spans.resize(index + 1, (0, 0));
        }
        self.spans[index] = (self.text.len(), self.text.len() + name.len());
        self.text.push_str(name);
    }

    pub fn get_or_number(&self, index: usize) -> Cow<'_, str> {
        match self.spans.get(index) {
            Some(&(start, end)) if start < end => self.text[start..end].into(),
            _ => (index as u64 + 1).to_string().into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

impl Problem {
    /// Names an item, for messages and written files.
    pub fn name_item(&mut self, item: ItemId, name: &str) {
        self.item_names.set(item.index(), name);
    }

    /// Names an option.
    pub fn name_option(&mut self, option: OptionId, name: &str) {
        self.option_names.set(option.index(), name);
    }

    /// Names a colour.
    pub fn name_colour(&mut self, colour: Colour, name: &str) {
        self.colour_names.set(colour.index(), name);
    }

    /// The name of `item`, or else its number from 1.
    pub fn item_name(&self, item: ItemId) -> Cow<'_, str> {
        self.item_names.get_or_number(item.index())
    }

    /// The name of `option`, or else its number from 1.
    pub fn option_name(&self, option: OptionId) -> Cow<'_, str> {
        self.option_names.get_or_number(option.index())
    }

    /// The name of `colour`, or else its number from 1.
    pub fn colour_name(&self, colour: Colour) -> Cow<'_, str> {
        self.colour_names.get_or_number(colour.index())
    }

    /// Forgets all names, so that items, options and colours go by their numbers.
    pub fn clear_names(&mut self) {
        (self.item_names, self.option_names, self.colour_names) = Default::default();
    }

    pub(crate) fn has_item_names(&self) -> bool {
        !self.item_names.is_empty()
    }

    pub(crate) fn has_colour_names(&self) -> bool {
        !self.colour_names.is_empty()
    }

    /// Whether any option has a name.
    pub fn has_option_names(&self) -> bool {
        !self.option_names.is_empty()
    }
}
