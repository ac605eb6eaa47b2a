//! Numbers names in order of first appearance.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Default)]
pub(super) struct NameTable {
    /// Most names fit in a word, where finding one costs a single cache miss.
    short: HashMap<u64, u32>,
    /// The places in `entries` of the others.
    long: HashTable<u32>,
    hasher: RandomState,
    entries: Vec<LongName>,
    text: String,
    /// The place of the long name that was interned last.
    latest: u32,
}

struct LongName {
    start: usize,
    end: usize,
    number: u32,
    /// The place of the long name that came after this one last time. Files repeat runs of names, such as the
    /// lines of a function, and trying that one first saves the table's cache misses.
    successor: u32,
}

impl NameTable {
    fn packed(name: &str) -> Option<u64> {
        (name.len() < 8).then(|| name.bytes().fold(1, |word, byte| word << 8 | u64::from(byte)))
    }

    fn is_at(&self, place: u32, name: &str) -> bool {
        let entry = &self.entries[place as usize];
        &self.text.as_bytes()[entry.start..entry.end] == name.as_bytes()
    }

    fn place(&self, name: &str) -> Option<u32> {
        self.long.find(self.hasher.hash_one(name), |&place| self.is_at(place, name)).copied()
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        let number = match Self::packed(name) {
            Some(word) => *self.short.get(&word)?,
            None => self.entries[self.place(name)? as usize].number,
        };
        Some(number as usize)
    }

    /// The number of `name`, and whether it is new.
    pub fn intern(&mut self, name: &str) -> (usize, bool) {
        let next = (self.short.len() + self.entries.len()) as u32;
        let number = match Self::packed(name) {
            Some(word) => *self.short.entry(word).or_insert(next),
            None => self.intern_long(name, next),
        };
        (number as usize, number == next)
    }

    fn intern_long(&mut self, name: &str, next: u32) -> u32 {
        let expected = self.entries.get(self.latest as usize).map(|latest| latest.successor);
        let known = expected.filter(|&place| self.is_at(place, name)).or_else(|| self.place(name));
        let place = known.unwrap_or_else(|| self.add_long(name, next));
        self.entries[self.latest as usize].successor = place;
        self.latest = place;
        self.entries[place as usize].number
    }

    fn add_long(&mut self, name: &str, number: u32) -> u32 {
        let Self { long, hasher, entries, text, .. } = self;
        let place = entries.len() as u32;
        entries.push(LongName { start: text.len(), end: text.len() + name.len(), number, successor: place });
        text.push_str(name);
        long.insert_unique(hasher.hash_one(name), place, |&place| {
            let entry = &entries[place as usize];
            hasher.hash_one(&text[entry.start..entry.end])
        });
        place
    }
}
