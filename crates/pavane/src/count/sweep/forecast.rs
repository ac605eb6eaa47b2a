//! Guesses the work that a sweep has left, by capture and recapture.
//!
//! Two thin samples of the waiting states are swept on independently. If they hold `a` and `b` states
//! at some step, and `c` in common, then the full sweep has about `a b / c` there.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::steps::{Brood, State, Steps};
use super::worker::{entry_cost, state_cost};

/// The work for each state of a sample, at each step.
pub(super) const SAMPLE_COST: u64 = 200;

/// By step: states, each with the number that it stands for.
type Sample<const W: usize> = BTreeMap<usize, Vec<(State<W>, f64)>>;

/// `logs` holds the waiting entries by step. Each sample keeps `width` states a step.
pub(super) fn forecast<const W: usize>(
    steps: &Steps<W>,
    logs: &[(usize, &[u64])],
    stride: usize,
    width: usize,
) -> f64 {
    let (mut random, mut brood, mut work) = (fastrand::Rng::with_seed(2), Brood::default(), 0.0);
    let gap = (logs.iter().map(|log| log.1.len() / stride).sum::<usize>() / width).max(1);
    let mut samples: [Sample<W>; 2] = Default::default();
    for sample in &mut samples {
        for &(step, words) in logs {
            let entries = words.chunks_exact(stride);
            for block in (0..entries.len()).step_by(gap) {
                let entry = entries.clone().nth(block + random.usize(..gap));
                sample
                    .entry(step)
                    .or_default()
                    .extend(entry.and_then(<[_]>::first_chunk).map(|&it| (it, gap as f64)));
            }
        }
    }
    while let Some(&step) =
        samples.iter().filter_map(|sample| sample.keys().next()).min().filter(|&&it| it < steps.steps.len())
    {
        let mut lists = samples.each_mut().map(|sample| sample.remove(&step).unwrap_or_default());
        let total = |list: &[(State<W>, f64)]| list.iter().map(|pair| pair.1).sum::<f64>();
        let entries = (total(&lists[0]) + total(&lists[1])) / 2.0;
        let [first, second] = lists.each_mut().map(|list| {
            let mut seen = HashMap::default();
            list.retain(|&(state, weight)| seen.insert(state, weight).is_none());
            seen
        });
        let common = lists[0].iter().filter_map(|(state, _)| Some(first[state] * second.get(state)?));
        let (common, overlap) = common.fold((0, 0.0), |(count, sum), product| (count + 1, sum + product));
        let (a, b) = (total(&lists[0]), total(&lists[1]));
        let states = if common < 3 { (a + b) / 2.0 } else { (a * b / overlap).min((a + b) / 2.0) };
        work += entries * entry_cost(stride) as f64
            + states * state_cost(steps.steps[step].options.len(), W) as f64;
        for (sample, mut list) in samples.iter_mut().zip(lists) {
            random.shuffle(&mut list);
            list.truncate(width);
            let scale = states / total(&list);
            for block in list.chunks(64) {
                steps.children(step, block.iter().map(|pair| pair.0), &mut brood, |next, children| {
                    let weighed =
                        children.iter().map(|child| (child.state, scale * block[child.source as usize].1));
                    sample.entry(next).or_default().extend(weighed);
                });
            }
        }
    }
    // Children that die cost work too, and samples favour states with many ways in, which makes them overlap too often.
    if work.is_nan() { f64::INFINITY } else { 2.0 * work }
}
