//! Goes down the tree with only some of each level's branches.
//!
//! An even sample estimates the size of the search, and varies far less than one path would. A sample
//! that favours the nodes with the most live options finds solutions where backtracking stalls.

use super::Bits;
use super::level::{Branch, Level};
use super::vector::with_simd;
use crate::Solution;
use crate::search::tuning::PROBE_DISCOUNT;
use crate::search::walker::Probe;

#[derive(Default)]
pub(crate) struct Beam {
    width: usize,
    /// How much chance weighs beside live options, in their standard deviations. None for an even sample.
    noise: Option<f32>,
    /// The branches that were taken from each level, with the forced moves that went with them.
    batches: Vec<(Vec<Branch>, Vec<Branch>)>,
    level: Option<Level>,
    spare: Level,
    /// The nodes that each of this level's stands for.
    weight: f64,
    pub probe: Probe,
    live: Vec<u64>,
    /// The solutions of the present level that were taken.
    taken: usize,
    ranked: Vec<u64>,
}

impl Beam {
    pub fn new(width: usize, noise: Option<f32>) -> Self {
        Self { width, noise, weight: 1.0, ..Self::default() }
    }

    /// About the options that each node of the present level has chosen.
    pub fn depth(&self) -> usize {
        self.batches
            .iter()
            .skip(1)
            .map(|(batch, forced)| 1.0 + forced.len() as f32 / batch.len() as f32)
            .sum::<f32>() as usize
    }

    /// Goes one level down. Returns the work, or `None` if no branch is left.
    pub fn descend(&mut self, bits: &mut Bits, random: &mut fastrand::Rng) -> Option<u64> {
        let parent = self.level.as_ref().unwrap_or(&bits.stages[0].level);
        let total = parent.branches.len();
        let taken = parent.branches.len().min(self.width);
        if total == 0 {
            return None;
        }
        let mut ranking_work = 0;
        let batch: Vec<Branch> = if let Some(noise) = self.noise.filter(|_| taken < total) {
            let nodes = self.batches.last().map_or(0, |batch| batch.0.len()).max(1);
            with_simd!(bits.matrix.kernel, simd => parent.count_live(simd, nodes, &bits.matrix, &mut self.live));
            let live = |branch: &Branch| self.live[branch.lane()] as f32;
            let mean = parent.branches.iter().map(live).sum::<f32>() / total as f32;
            let variance =
                parent.branches.iter().map(|it| (live(it) - mean).powi(2)).sum::<f32>() / total as f32;
            let spread = 0.5 + noise * variance.sqrt();
            // A positive float orders as its bits do.
            let key = |(branch, place): (&Branch, u64)| {
                u64::from(!(live(branch) + spread * random.f32()).to_bits()) << 32 | place
            };
            self.ranked.clear();
            self.ranked.extend(parent.branches.iter().zip(0..).map(key));
            ranking_work = 4 * total as u64;
            self.ranked
                .select_nth_unstable(taken)
                .0
                .iter()
                .map(|&key| parent.branches[key as u32 as usize])
                .collect()
        } else {
            let offset = random.usize(..total);
            (0..taken).map(|place| parent.branches[(offset + place * total) / taken]).collect()
        };
        self.weight *= total as f64 / taken as f64;
        let work = with_simd!(bits.matrix.kernel, simd => {
            self.spare.grow(simd, parent, &batch, &mut bits.matrix, &mut bits.scratch)
        });
        self.taken = 0;
        self.probe.work += self.weight * work as f64 * PROBE_DISCOUNT;
        self.probe.nodes += self.weight * taken as f64;
        self.probe.solutions += self.spare.solutions().map(|_| self.weight).sum::<f64>();
        self.batches.push((batch, self.spare.forced.clone()));
        self.spare = self.level.replace(std::mem::take(&mut self.spare)).unwrap_or_default();
        Some(work + ranking_work)
    }

    /// Takes a solution of the present level, in the numbers of the whole.
    pub fn take_solution(&mut self, bits: &Bits) -> Option<Solution> {
        let mut lane = self.level.as_ref()?.solutions().nth(self.taken)?;
        self.taken += 1;
        let mut options = Vec::new();
        for (batch, forced) in self.batches[1..].iter().rev() {
            options.extend(
                forced.iter().filter(|it| it.lane() == lane).chain([&batch[lane]]).map(|it| it.option()),
            );
            lane = batch[lane].lane();
        }
        Some(bits.matrix.instance.origin.solution(options.into_iter().map(|option| option as u32)).collect())
    }
}
