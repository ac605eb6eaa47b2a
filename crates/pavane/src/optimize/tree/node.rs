//! An open node of a search tree.

use std::cmp::Ordering;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::optimize::lp::program::WarmStart;

/// A [`Subproblem`](crate::Subproblem) of a component, packed: `chosen` is included, and whatever else is not
/// `free` is excluded. That is most options, so a list of them would be far larger.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct OpenNode {
    pub chosen: Vec<u32>,
    #[serde(with = "words")]
    pub free: FixedBitSet,
    /// None of them costs less.
    pub bound: u128,
    /// A guess at its share of the whole tree.
    pub weight: f64,
    /// Whether only branches, bounds and symmetry have decided its options, as [orbital fixing](super::orbital) needs.
    #[serde(default)]
    pub is_unreduced: bool,
    #[serde(skip)]
    pub warm_start: Option<Arc<WarmStart>>,
}

impl OpenNode {
    pub fn new(chosen: Vec<u32>, free: impl Iterator<Item = u32>, options: usize) -> Self {
        let mut set = FixedBitSet::with_capacity(options);
        set.extend(free.map(|option| option as usize));
        Self { chosen, free: set, bound: 0, weight: 1.0, is_unreduced: false, warm_start: None }
    }

    /// The node with nothing decided.
    pub fn root(options: usize) -> Self {
        Self { is_unreduced: true, ..Self::new(Vec::new(), 0..options as u32, options) }
    }

    pub fn free(&self) -> impl Iterator<Item = u32> {
        self.free.ones().map(|option| option as u32)
    }

    pub fn bytes(&self) -> usize {
        // A few nodes share each warm start.
        let shared = self.warm_start.as_ref().map_or(0, |warm_start| warm_start.bytes() / 4);
        size_of::<Self>() + 4 * self.chosen.len() + self.free.len() / 8 + shared
    }
}

/// Stores a bit set as 32-bit words, which every machine and every JSON reader holds exactly.
mod words {
    use fixedbitset::FixedBitSet;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(set: &FixedBitSet, serializer: S) -> Result<S::Ok, S::Error> {
        let mut words = vec![0_u32; set.len().div_ceil(32)];
        for member in set.ones() {
            words[member / 32] |= 1 << (member % 32);
        }
        words.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FixedBitSet, D::Error> {
        let words = Vec::<u32>::deserialize(deserializer)?;
        Ok((0..32 * words.len()).filter(|member| words[member / 32] >> (member % 32) & 1 == 1).collect())
    }
}

impl Ord for OpenNode {
    fn cmp(&self, other: &Self) -> Ordering {
        other.bound.cmp(&self.bound).then(self.weight.total_cmp(&other.weight))
    }
}

impl PartialOrd for OpenNode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for OpenNode {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for OpenNode {}
