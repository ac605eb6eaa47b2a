//! Names by index, packed in one string so that a million of them cost two allocations.

use std::borrow::Cow;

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
