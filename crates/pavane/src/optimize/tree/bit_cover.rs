//! Minimum cover on bit sets, for small problems with equal costs.
//!
//! A node is three sets, so nothing is undone. It is cut off when more items share no option than there are
//! options left to take, or when those options cannot cover enough items between them.

use super::dive::{Branched, Brancher};
use super::orbital::Excluding;
use crate::Stop;
use crate::core::bitset::Set;
use crate::optimize::context::Context;
use crate::optimize::matrix::Matrix;
use crate::search::bits::Kernel;

/// The most items, and the most options, that the widest sets hold.
const CAPACITY: usize = if crate::LEAN { 256 } else { 1024 };

pub(crate) fn suits(matrix: &Matrix) -> bool {
    matrix.item_count().max(matrix.option_count()) <= CAPACITY
        && matrix.is_covering()
        && matrix.has_equal_costs()
        && matrix.low.iter().all(|&low| low == 1)
}

#[derive(Clone, Copy)]
pub(crate) struct BitNode<const I: usize, const O: usize> {
    needy: Set<I>,
    free: Set<O>,
    taken: Set<O>,
}

/// The brancher, with `I` words for items and `O` for options.
pub(crate) struct BitCover<const I: usize, const O: usize> {
    items_of: Vec<Set<I>>,
    options_of: Vec<Set<O>>,
    unit: u128,
    /// A cutoff, and the number of options from which a cover reaches it.
    too_many: (u128, usize),
    state: BitNode<I, O>,
    /// How many needy items each free option holds.
    gains: Vec<u16>,
    /// The free options, greatest gain first.
    ranked: Vec<u16>,
    /// Scratch space for sorting by gain.
    buckets: Vec<u16>,
    /// The needy items, each with its number of free options.
    sizes: Vec<(u16, u16)>,
    work: usize,
}

impl<const I: usize, const O: usize> BitCover<I, O> {
    pub fn new(matrix: &Matrix) -> Self {
        Self {
            items_of: matrix.options.iter().map(|items| Set::of(items.iter().copied())).collect(),
            options_of: matrix.options_of.iter().map(|options| Set::of(options.iter().copied())).collect(),
            unit: matrix.costs.first().copied().unwrap_or(0),
            too_many: (0, 0),
            state: BitNode {
                needy: Set::of(matrix.item_numbers()),
                free: Set::of(matrix.option_numbers()),
                taken: Set::EMPTY,
            },
            gains: vec![0; matrix.option_count()],
            ranked: vec![0; matrix.option_count()],
            buckets: vec![0; matrix.options.iter().map(<[u32]>::len).max().unwrap_or(0) + 2],
            sizes: vec![(0, 0); matrix.item_count()],
            work: 0,
        }
    }

    /// How many more options a cover of interest may take.
    #[inline(always)]
    fn allowance(&mut self, cutoff: u128) -> Option<usize> {
        if self.too_many.0 != cutoff {
            let count = if self.unit == 0 { cutoff.min(1) * u128::MAX } else { cutoff.div_ceil(self.unit) };
            self.too_many = (cutoff, count.min(CAPACITY as u128 + 1) as usize);
        }
        self.too_many.1.checked_sub(self.state.taken.len() + 1)
    }

    #[inline(always)]
    fn take(&mut self, option: usize) {
        let BitNode { needy, free, taken } = self.state;
        self.state = BitNode {
            needy: needy - self.items_of[option],
            free: free.without(option),
            taken: taken.with(option),
        };
    }

    /// Whether two options can finish the cover, one of them from `first`.
    #[inline(always)]
    fn two_suffice(&mut self, first: Set<O>) -> bool {
        'first: for option in first.iter() {
            let mut second = self.state.free;
            for item in (self.state.needy - self.items_of[option]).iter() {
                self.work += 2 + O / 4;
                second = second & self.options_of[item];
                if second.is_empty() {
                    self.work += 10;
                    continue 'first;
                }
            }
            return true;
        }
        false
    }

    /// Fills `sizes`, and gives their number and the least of them.
    #[inline(always)]
    fn measure_items(&mut self) -> (usize, (u16, u16)) {
        let mut count = 0;
        let mut least = u32::MAX;
        for item in self.state.needy.iter() {
            let size = (self.options_of[item] & self.state.free).len();
            self.sizes[count] = (size as u16, item as u16);
            count += 1;
            least = least.min((size << 16 | item) as u32);
        }
        self.work += count * (2 + O / 2);
        (count, ((least >> 16) as u16, least as u16))
    }

    /// Picks items that share no option, rare ones first. Gives their number and their options.
    #[inline(always)]
    fn pack_items(&mut self, count: usize, least: u16) -> (usize, Set<O>) {
        let mut packed = 0;
        let mut used = Set::EMPTY;
        for limit in [least, least + least / 2, u16::MAX] {
            for &(size, item) in &self.sizes[..count] {
                let options = self.options_of[item as usize];
                if (size <= limit) & (options & used).is_empty() {
                    used = used | (options & self.state.free);
                    packed += 1;
                }
            }
        }
        self.work += count * (3 + O / 2);
        (packed, used)
    }

    /// Fills `gains` and `ranked`, and gives the number of options that gain anything.
    #[inline(always)]
    fn rank_options(&mut self) -> usize {
        self.buckets.fill(0);
        for option in self.state.free.iter() {
            let gain = (self.items_of[option] & self.state.needy).len();
            self.gains[option] = gain as u16;
            self.buckets[gain] += 1;
        }
        let mut start = 0;
        for bucket in self.buckets.iter_mut().rev() {
            start += std::mem::replace(bucket, start);
        }
        let useful = self.buckets[0] as usize;
        for option in self.state.free.iter() {
            let place = &mut self.buckets[self.gains[option] as usize];
            self.ranked[*place as usize] = option as u16;
            *place += 1;
        }
        self.work += start as usize * (6 + I / 2) + self.buckets.len();
        useful
    }

    /// Each item pays one over the greatest gain among its options, so no option collects more than 1. The
    /// sum, rounded up, is a number of options that every cover needs.
    #[inline(always)]
    fn shares(&self, useful: usize) -> usize {
        let mut unpaid = self.state.needy;
        let mut sum = 0;
        for &option in &self.ranked[..useful] {
            let items = self.items_of[option as usize];
            sum += (items & unpaid).len() as u32 * ((1 << 20) / u32::from(self.gains[option as usize]));
            unpaid = unpaid - items;
        }
        sum.div_ceil(1 << 20) as usize
    }

    #[inline(always)]
    fn examine(&mut self, context: &mut Context) -> Option<Branched<BitNode<I, O>>> {
        loop {
            let allowance = self.allowance(context.cutoff())?;
            if self.state.needy.is_empty() {
                context.offer(&self.state.taken.to_vec());
                return None;
            }
            let (count, (size, rarest)) = self.measure_items();
            let choices = self.options_of[rarest as usize] & self.state.free;
            if size == 0 || allowance == 0 || (allowance <= 2 && !self.two_suffice(choices)) {
                return None;
            }
            if size == 1 {
                self.take(choices.iter().next()?);
                continue;
            }
            let (packed, used) = self.pack_items(count, size);
            if packed > allowance {
                return None;
            }
            if packed == allowance && used != self.state.free {
                self.state.free = used;
                continue;
            }
            let useful = self.rank_options();
            let needed = self.shares(useful).max(packed);
            if needed > allowance {
                return None;
            }
            // An option must cover what the best of the others cannot.
            let gain = |option: u16| self.gains[option as usize] as usize;
            let others: usize =
                self.ranked[..useful.min(allowance - 1)].iter().map(|&option| gain(option)).sum();
            let enough = self.ranked[..useful].partition_point(|&option| gain(option) + others >= count);
            if enough < useful {
                self.state.free = Set::of(self.ranked[..enough].iter().map(|&option| u32::from(option)));
                continue;
            }
            let (option, share) = self.choose(count, size)?;
            let bound = self.unit * (self.state.taken.len() + needed) as u128;
            let other = BitNode { free: self.state.free.without(option), ..self.state };
            self.take(option);
            return Some(Branched::Split { other, bound, share });
        }
    }

    /// The option with the greatest gain among those of the rarest items.
    #[inline(always)]
    fn choose(&self, count: usize, least: u16) -> Option<(usize, f64)> {
        let rarest = self.sizes[..count].iter().filter(|&&(size, _)| size == least);
        let choices = rarest.fold(Set::EMPTY, |choices, &(_, item)| choices | self.options_of[item as usize]);
        let option = (choices & self.state.free).iter().max_by_key(|&option| self.gains[option])?;
        Some((option, (2.0 / f64::from(least)).min(0.5)))
    }
}

fn examine<const I: usize, const O: usize>(
    bits: &mut BitCover<I, O>,
    context: &mut Context,
) -> Branched<BitNode<I, O>> {
    Kernel::widest(
        #[inline(always)]
        || bits.examine(context).unwrap_or(Branched::Closed),
    )
}

impl<const I: usize, const O: usize> Brancher for BitCover<I, O> {
    type Sibling = BitNode<I, O>;

    fn step(&mut self, context: &mut Context) -> Result<Branched<Self::Sibling>, Stop> {
        let step = examine(self, context);
        context.meter.spend(std::mem::take(&mut self.work) as u64 + 40)?;
        Ok(step)
    }

    fn resume(&mut self, open: Self::Sibling) {
        self.state = open;
    }

    fn describe(&self, open: Option<&Self::Sibling>) -> (Vec<u32>, Vec<u32>) {
        let state = open.unwrap_or(&self.state);
        (state.taken.to_vec(), state.free.to_vec())
    }
}

impl<const I: usize, const O: usize> Excluding for BitCover<I, O> {
    fn exclude(&mut self, option: u32) {
        self.state.free = self.state.free.without(option as usize);
    }
}
