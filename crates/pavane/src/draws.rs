//! Any number of uniform draws, in bounded memory.

use std::ops::ControlFlow;

use crate::{Limits, OptionId, Outcome, Search, Settings};

/// Each round of draws counts the solutions again, so rounds are large: this many options in all.
const LARGEST_ROUND: u64 = 1 << 25;
/// The bytes that a round may take for each of its options, as a share of a memory limit that was asked for.
const BYTES_PER_OPTION: u64 = 32;
/// What a draw takes beside its options, in options.
const DRAW_OVERHEAD: usize = 16;
/// A stream of many rounds starts this many times smaller, so that its first draws come soon.
const FIRST_ROUND_DIVISOR: u64 = 64;
/// The draws between two looks at the limits.
const STRIDE: u64 = 1024;

impl Search<'_> {
    /// Shows `visit` draws like those of [`Self::sample`] until it breaks, without holding them all. Returns
    /// how many it saw, which is 0 if there is no solution.
    pub fn for_each_sample(
        &self,
        draws: u64,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        let limits = Limits::start(&self.settings);
        let options = self.settings.memory_limit.map_or(LARGEST_ROUND, |bytes| bytes / BYTES_PER_OPTION);
        let draw_size = DRAW_OVERHEAD + self.problem.item_count().min(self.problem.option_count());
        let largest = (options.min(LARGEST_ROUND) / draw_size as u64).max(1);
        let mut round = if draws <= largest { draws } else { largest.div_ceil(FIRST_ROUND_DIVISOR) };
        let mut seed = self.settings.seed;
        let mut shown = 0;
        while shown < draws {
            let search = self.clone().settings(&Settings { seed, ..limits.rest() });
            let drawn = match search.sample(round.min(draws - shown) as usize) {
                Ok(drawn) if drawn.is_empty() => break,
                Ok(drawn) => drawn,
                Err(reason) => return Outcome::Stopped { reason, partial: shown },
            };
            for solution in &drawn {
                shown += 1;
                if visit(solution).is_break() {
                    return Outcome::Complete(shown);
                }
                if let Some(Err(reason)) = (shown % STRIDE == 0 && shown < draws).then(|| limits.check()) {
                    return Outcome::Stopped { reason, partial: shown };
                }
            }
            seed = fastrand::Rng::with_seed(seed).u64(..);
            round = largest.min(4 * round);
        }
        Outcome::Complete(shown)
    }
}
