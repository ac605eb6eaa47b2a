//! The counts that the memo remembers, in one block of words: quick to free, and saved as it is.
//!
//! An entry is a word with the length of its key in bytes and of its count in words, a word with its node in the
//! diagram, the key, and the count.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::BigUint;

#[derive(Default)]
pub(super) struct MemoTable {
    words: Vec<u64>,
    /// Where each entry starts, by the hash of its key. Of two with one hash, the later is remembered.
    places: HashMap<u64, usize>,
}

fn packed(key: &[u8]) -> impl Iterator<Item = u64> {
    key.chunks(8).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
}

/// The bytes of the key, and the words of the key and of the count, of the entry that starts `words`.
fn parts(words: &[u64]) -> Option<(usize, &[u64], &[u64])> {
    let (&[lengths, _], rest) = words.split_first_chunk()?;
    let key_len = (lengths >> 32) as usize;
    let (key, rest) = rest.split_at_checked(key_len.div_ceil(8))?;
    Some((key_len, key, rest.get(..lengths as u32 as usize)?))
}

impl MemoTable {
    pub fn from_words(words: Vec<u64>) -> Self {
        let mut places = HashMap::default();
        let mut bytes = Vec::new();
        let mut start = 0;
        while let Some((key_len, key, count)) = parts(&words[start..]) {
            bytes.clear();
            bytes.extend(key.iter().flat_map(|word| word.to_le_bytes()));
            places.insert(xxh3_64(&bytes[..key_len]), start);
            start += 2 + key.len() + count.len();
        }
        Self { words, places }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// An upper estimate, which allows for growing.
    pub fn bytes(&self) -> usize {
        16 * self.words.len() + 60 * self.places.len()
    }

    /// The count and the node.
    pub fn get(&self, key: &[u8]) -> Option<(BigUint, u32)> {
        let entry = &self.words[*self.places.get(&xxh3_64(key))?..];
        let (key_len, own_key, count) = parts(entry)?;
        let is_same = key_len == key.len() && packed(key).eq(own_key.iter().copied());
        is_same.then(|| (from_limbs(count), entry[1] as u32))
    }

    pub fn insert(&mut self, key: &[u8], count: &BigUint, node: u32) {
        self.places.insert(xxh3_64(key), self.words.len());
        self.words.extend([(key.len() as u64) << 32 | count.iter_u64_digits().len() as u64, node.into()]);
        self.words.extend(packed(key).chain(count.iter_u64_digits()));
    }
}

/// The number with these words, lowest first.
pub(super) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}
