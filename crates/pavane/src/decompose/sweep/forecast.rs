//! Guesses the work that a sweep has left, by capture and recapture.
//!
//! Two thin samples of the waiting states are swept on independently. If they hold `a` and `b` states
//! at some step, and `c` in common, then the full sweep has about `a b / c` there.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::steps::{Brood, Child, State, Steps};
use super::worker::{entry_cost, state_cost};
use crate::decompose::encoding::hash;
use crate::decompose::tuning::{FORECAST_MARGIN, LEAST_OVERLAP, SAMPLE_FANOUT};
use crate::{Meter, Stop};

/// States, each with the number that it stands for.
type Sample<const W: usize> = Vec<(State<W>, f64)>;

/// `logs` holds the waiting entries by step. Each sample keeps `width` states a step. It ends early once it
/// has passed `ceiling`.
pub(super) fn forecast<const W: usize>(
    steps: &Steps<W>,
    logs: &[(usize, &[u64])],
    stride: usize,
    width: usize,
    ceiling: f64,
    meter: &mut Meter,
) -> Result<f64, Stop> {
    let limits = meter.limits();
    let mut random = limits.random(2);
    let mut brood = Brood::default();
    let mut children = Vec::new();
    let mut work = 0.0;
    let gap = (logs.iter().map(|log| log.1.len() / stride).sum::<usize>() / width).max(1);
    // By step, for those that any state has come to.
    let mut samples: BTreeMap<usize, [Sample<W>; 2]> = BTreeMap::new();
    let mut seen: HashMap<u64, [f64; 2]> = HashMap::default();
    for side in 0..2 {
        for &(step, words) in logs {
            let entries = words.chunks_exact(stride);
            for block in (0..entries.len()).step_by(gap) {
                let entry = entries.clone().nth(block + random.usize(..gap));
                samples.entry(step).or_default()[side]
                    .extend(entry.and_then(<[_]>::first_chunk).map(|&it| (it, gap as f64)));
            }
        }
    }
    while let Some((step, mut lists)) = samples.pop_first().filter(|first| first.0 < steps.steps.len()) {
        let total = |list: &[(State<W>, f64)]| list.iter().map(|pair| pair.1).sum::<f64>();
        let entries = (total(&lists[0]) + total(&lists[1])) / 2.0;
        let mut common = 0;
        let mut overlap = 0.0;
        seen.clear();
        for (side, list) in lists.iter_mut().enumerate() {
            meter.charge(15 * list.len() as u64);
            list.retain(|(state, weight)| {
                // By hash alone, since a collision only blurs a guess.
                let weights = seen.entry(hash(state)).or_default();
                let is_new = std::mem::replace(&mut weights[side], *weight) == 0.0;
                if is_new && weights[1 - side] > 0.0 {
                    common += 1;
                    overlap += weights[0] * weights[1];
                }
                is_new
            });
        }
        let a = total(&lists[0]);
        let b = total(&lists[1]);
        let states =
            if common < LEAST_OVERLAP { (a + b) / 2.0 } else { (a * b / overlap).min((a + b) / 2.0) };
        work += entries * entry_cost(stride) as f64
            + states * state_cost(steps.steps[step].options.len(), W) as f64;
        if FORECAST_MARGIN * work > ceiling {
            break;
        }
        for (side, mut list) in lists.into_iter().enumerate() {
            for place in 0..width.min(list.len()) {
                let other = random.usize(place..list.len());
                list.swap(place, other);
            }
            list.truncate(width);
            let most = SAMPLE_FANOUT * width;
            // Two samples, each with its children in a list, a table and the steps to come.
            let fits = |children: usize| {
                limits.room(children * size_of::<Child<W>>(), 64) == children * size_of::<Child<W>>()
            };
            let options = steps.steps[step].options.len();
            let mut expanded = 0;
            for block in list.chunks((most / options).clamp(1, 64)) {
                if expanded > 0 && (children.len() > most || !fits(children.len())) {
                    break;
                }
                steps.children(step, block.iter().map(|pair| pair.0), &mut brood, |next, born| {
                    children
                        .extend(born.iter().map(|child| (next, child.state, block[child.source as usize].1)));
                });
                expanded += block.len();
                meter.spend(
                    block.len() as u64 * state_cost(options, W) + 10 * std::mem::take(&mut brood.passes),
                )?;
            }
            let scale = states / total(&list[..expanded]);
            for run in children.chunk_by(|one, other| one.0 == other.0) {
                let weighed = run.iter().map(|&(_, state, weight)| (state, scale * weight));
                samples.entry(run[0].0).or_default()[side].extend(weighed);
            }
            children.clear();
        }
    }
    Ok(if work.is_nan() { f64::INFINITY } else { FORECAST_MARGIN * work })
}
