//! Numbers names in order of first appearance.
//!
//! With a million names, the time goes on cache misses. Files repeat runs of names, such as the lines of a
//! function, so each name remembers which came next, and that one is tried before any table.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Most names fit in a word, and are their own key. That of a longer one is this bit and its place in `texts`.
const LONG: u64 = 1 << 63;
/// In `texts`, a name's length comes before its bytes.
const LENGTH_BYTES: usize = size_of::<usize>();

/// Where names come in no order, a guess only adds a cache miss. So after this many misses, guessing pauses.
const PATIENCE: u32 = 32;
const PAUSE: u32 = 512;

struct Name {
    key: u64,
    number: u32,
}

#[derive(Clone, Copy, Default)]
struct Successor {
    /// 0, which is no name's key, until one has followed.
    key: u64,
    number: u32,
    /// Whether it was right last time. It then outlives one miss, as at the end of a run.
    is_confirmed: bool,
}

#[derive(Default)]
pub(super) struct NameTable {
    short: HashMap<u64, u32>,
    /// Each long name's key, number and hash, so that the table grows without reading `texts`.
    long: HashTable<(u64, u32, u32)>,
    hasher: RandomState,
    texts: Vec<u8>,
    /// For each number, the name that is expected after it.
    successors: Vec<Successor>,
    /// The number that was given last.
    latest: usize,
    /// The known names in a row that came unexpected, and then the names that were looked up with no guess.
    misses: u32,
}

/// The table takes its buckets from the low bits, and its tags from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn packed(name: &str) -> Option<u64> {
    (name.len() < 8).then(|| name.bytes().fold(1, |word, byte| word << 8 | u64::from(byte)))
}

impl NameTable {
    fn spells(&self, key: u64, name: &str) -> bool {
        let text = || self.texts[(key ^ LONG) as usize..].split_first_chunk::<LENGTH_BYTES>();
        key >= LONG
            && text().is_some_and(|(&length, text)| &text[..usize::from_ne_bytes(length)] == name.as_bytes())
    }

    fn hash(&self, name: &str) -> u32 {
        self.hasher.hash_one(name) as u32
    }

    fn find_long(&self, name: &str, hash: u32) -> Option<Name> {
        let found = self.long.find(widened(hash), |&(key, _, other)| other == hash && self.spells(key, name));
        found.map(|&(key, number, _)| Name { key, number })
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        let number = match packed(name) {
            Some(key) => *self.short.get(&key)?,
            None => self.find_long(name, self.hash(name))?.number,
        };
        Some(number as usize)
    }

    /// The number of `name`, and whether it is new.
    pub fn intern(&mut self, name: &str) -> (usize, bool) {
        let short = packed(name);
        if self.misses >= PATIENCE {
            self.misses = (self.misses + 1) % (PATIENCE + PAUSE);
            return self.look_up(name, short).1;
        }
        let latest = self.latest;
        let expected = self.successors.get(latest).copied().unwrap_or_default();
        if short.map_or_else(|| self.spells(expected.key, name), |key| key == expected.key) {
            self.successors[latest].is_confirmed = true;
            self.latest = expected.number as usize;
            self.misses = 0;
            return (self.latest, false);
        }
        let (key, (number, is_new)) = self.look_up(name, short);
        let found = Successor { key, number: number as u32, is_confirmed: false };
        self.successors[latest] =
            if expected.is_confirmed { Successor { is_confirmed: false, ..expected } } else { found };
        self.misses += u32::from(!is_new);
        (number, is_new)
    }

    /// Interns a name through the tables, and gives its key too.
    fn look_up(&mut self, name: &str, short: Option<u64>) -> (u64, (usize, bool)) {
        let next = self.successors.len() as u32;
        let Name { key, number } = match short {
            Some(key) => Name { key, number: *self.short.entry(key).or_insert(next) },
            None => self.intern_long(name, next),
        };
        if number == next {
            self.successors.push(Successor::default());
        }
        self.latest = number as usize;
        (key, (self.latest, number == next))
    }

    fn intern_long(&mut self, name: &str, next: u32) -> Name {
        let hash = self.hash(name);
        self.find_long(name, hash).unwrap_or_else(|| {
            let key = LONG | self.texts.len() as u64;
            self.texts.extend(name.len().to_ne_bytes());
            self.texts.extend(name.as_bytes());
            self.long.insert_unique(widened(hash), (key, next, hash), |entry| widened(entry.2));
            Name { key, number: next }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_numbers_names_as_a_plain_list_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let names = Vec::from_iter((0..300).map(|n| "ab".repeat(n % 7) + &"1".repeat(n / 7)));
        let mut table = NameTable::default();
        let mut list = Vec::new();
        for _ in 0..2000 {
            for name in names.iter().skip(random.usize(..names.len())).take(random.usize(..9)) {
                let known = list.iter().position(|&other| other == name);
                assert_eq!(table.get(name), known);
                assert_eq!(table.intern(name), (known.unwrap_or(list.len()), known.is_none()));
                list.extend(known.is_none().then_some(name));
            }
        }
    }
}
