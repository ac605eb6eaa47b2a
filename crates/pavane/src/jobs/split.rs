//! Splits a problem into parts of about equal work.
//!
//! Each cut takes a group of one item's options: a set of options holds one of them, or none. So the parts
//! share out solutions and covers alike. Knuth's random paths tell the work under each option, and the
//! groups are chosen to even it out.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::fingerprint;
use super::part::{Part, Place, Share};
use crate::core::restrict::Whole;
use crate::optimize::Goal;
use crate::optimize::textbook::Bounded;
use crate::search::moves::{Choice, Moves};
use crate::search::probe::random_path;
use crate::search::sparse::Sparse;
use crate::{Limits, Meter, OptionId, Problem, Settings, Stop, Subproblem};

/// The most parts that [`split`] makes.
pub const MAX_PARTS: usize = 1_000_000;
/// Random paths for each part under a cut. Higher cuts take more, since their errors reach further.
const PATHS: usize = 40;
const LEAST_PATHS: usize = 120;
const MOST_PATHS: usize = 20_000;
/// The most work for each of those paths, so that a large problem takes fewer.
const PATH_WORK: u64 = 100_000;
/// A path is cut short after this much work for each unit of the problem's size.
const LONGEST_PATH: u64 = 30;
/// However large the problem, paths are tried under this many options of an item.
const LEAST_TRIED: usize = 8;
/// A cut whose heavier side is within this factor of even is good enough.
const TOLERANCE: f64 = 1.1;

/// The search whose work the parts should share evenly. Any search gives right answers on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    /// Counting, listing or optimising solutions.
    Solutions,
    /// Finding a minimum cover.
    Covers,
}

struct Division {
    group: Vec<OptionId>,
    is_exclusive: bool,
    /// The parts on the group's side.
    parts: usize,
    /// The work of a part on the heavier side, over the mean.
    excess: f64,
}

/// Makes `count` parts, at least 1 and at most [`MAX_PARTS`], the same on every run with one seed. Each solution and each
/// cover is in exactly one. Where there is too little to share, some are empty.
pub fn split(
    problem: &Problem,
    count: usize,
    balance: Balance,
    settings: &Settings,
) -> Result<Vec<Part>, Stop> {
    let limits = Limits::start(settings);
    let count = count.clamp(1, MAX_PARTS);
    let relaxed = (balance == Balance::Covers).then(|| Goal::cover().apply(problem));
    let search = problem.search().settings(&limits.rest()).threads(1);
    let first = relaxed.as_ref().map(|_| search.cheapest(&Goal { any: true, ..Goal::cover() }));
    let first = first.and_then(|outcome| outcome.into_parts().0.solutions.pop());
    let cutoff =
        first.map(|cover| cover.options.iter().map(|&option| problem.cost_units(option)).sum::<u128>() + 1);

    let divide = |(share, count): &(Share, usize)| {
        limits.check()?;
        let cut = (*count > 1).then(|| {
            let instance = share.of(relaxed.as_ref().unwrap_or(problem)).part(&Subproblem::default());
            let cost = |option| problem.cost_units(option);
            match cutoff {
                Some(cutoff) => {
                    Scout::new(Bounded::new(instance.with_costs(cost), || cutoff, true), &limits).cut(*count)
                }
                None => Scout::new(Sparse::new(instance), &limits).cut(*count),
            }
        });
        Ok(match cut.transpose()?.flatten() {
            Some(cut) => {
                let [some, none] = share.clone().divide(cut.group, cut.is_exclusive);
                vec![(some, cut.parts), (none, count - cut.parts)]
            }
            None => {
                let [nothing, _] = Share::default().divide(Vec::new(), true);
                std::iter::once((share.clone(), 1))
                    .chain(std::iter::repeat_n((nothing, 1), count - 1))
                    .collect()
            }
        })
    };
    let mut level = vec![(Share::default(), count)];
    while level.len() < count {
        let next = AtomicUsize::new(0);
        let divided = Mutex::new(BTreeMap::new());
        limits.on_threads(limits.threads().min(level.len()), || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for place in places.take_while(|&place| place < level.len()) {
                let halves: Result<Vec<_>, Stop> = divide(&level[place]);
                divided.lock().insert(place, halves);
            }
        });
        level = divided.into_inner().into_values().collect::<Result<Vec<_>, _>>()?.concat();
    }
    let shares: Vec<Share> = level.into_iter().map(|(share, _)| share).collect();
    let identity = serde_json::json!([fingerprint(problem), shares]).to_string();
    let split = format!("{:016x}", xxh3_64(identity.as_bytes()));
    let items = problem.place().map_or(problem.item_count(), |place| place.items);
    let place = |number| Place { split: split.clone(), number, of: count, items };
    Ok((1..).zip(shares).map(|(number, share)| Part { place: place(number), share }).collect())
}

/// Explores one share of the search.
struct Scout<'a, M> {
    meter: Meter<'a>,
    moves: M,
    columns: crate::core::lists::Lists<u32>,
    rng: Rng,
}

impl<'a, M: Moves> Scout<'a, M> {
    fn new(moves: M, limits: &'a Limits) -> Self {
        Self { columns: moves.instance().columns(), moves, rng: limits.random(0), meter: limits.meter() }
    }

    fn live_options(&self, item: u32) -> Vec<u32> {
        self.columns[item as usize].iter().copied().filter(|&option| self.moves.is_live(option)).collect()
    }

    /// The best way to divide `count` parts, if the search branches at all.
    fn cut(&mut self, count: usize) -> Result<Option<Division>, Stop> {
        let mut item = loop {
            let Choice::Item(item) = self.moves.choose() else { return Ok(None) };
            match self.moves.candidate(item) {
                Some((option, 1)) => self.moves.include(option),
                Some(_) => break item,
                None => return Ok(None),
            }
            self.meter.spend(self.moves.take_work())?;
        };
        if self.live_options(item).len() <= 1 {
            return Ok(None);
        }
        let mut best = self.cut_at(item, count)?;
        // An item with more options can be divided more finely.
        for _ in 0..3 {
            if best.excess <= TOLERANCE {
                break;
            }
            let wanted = 2 * self.live_options(item).len();
            let bounds = &self.moves.instance().bounds;
            let needy = (0..bounds.len() as u32).filter(|&item| bounds[item as usize].min > 0);
            let sized = needy.map(|item| (self.live_options(item).len(), item));
            let Some((_, wider)) = sized.filter(|&(size, _)| size >= wanted).min() else { break };
            item = wider;
            let cut = self.cut_at(item, count)?;
            best = if cut.excess < best.excess { cut } else { best };
        }
        Ok(Some(best))
    }

    fn cut_at(&mut self, item: u32, count: usize) -> Result<Division, Stop> {
        let options = self.live_options(item);
        let all_paths = (PATHS * count).clamp(LEAST_PATHS, MOST_PATHS);
        // Where there are too many options to try each, one speaks for its neighbours.
        let affordable =
            (PATH_WORK * all_paths as u64 / (LONGEST_PATH * self.moves.instance().size())) as usize;
        let stride = options.len().div_ceil(affordable.max(LEAST_TRIED));
        let paths = (all_paths * stride / options.len()).max(4);
        let mut weighed = Vec::new();
        for run in options.chunks(stride) {
            self.moves.include(run[0]);
            let work = self.mean_work(paths)?;
            self.moves.undo_include(run[0]);
            for &option in run {
                weighed.push((work, option));
                self.moves.exclude(option);
            }
        }
        for &option in options.iter().rev() {
            self.moves.undo_exclude(option);
        }

        // Where a solution can hold two of the options, the weights hold only for a group that comes first.
        let is_exclusive = self.moves.instance().bounds[item as usize].max == 1;
        if is_exclusive {
            weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let total: f64 = weighed.iter().map(|&(work, _)| work).sum();
        let target = total * (count / 2) as f64 / count as f64;
        let mut group = Vec::new();
        let mut taken = 0.0;
        for &(work, option) in &weighed {
            let is_wanted = group.is_empty() || taken + work / 2.0 < target;
            if is_wanted && group.len() + 1 < weighed.len() {
                group.push(self.moves.instance().origin.id(option));
                taken += work;
            } else if !is_exclusive {
                break;
            }
        }
        group.sort_unstable();
        let share = count as f64 * taken / total;
        let parts = (share.round() as usize).clamp(1, count - 1);
        let excess = (share / parts as f64).max((count as f64 - share) / (count - parts) as f64);
        Ok(Division { group, is_exclusive, parts, excess })
    }

    /// The likely nodes below the present one, from so many paths or the work that they may take.
    fn mean_work(&mut self, paths: usize) -> Result<f64, Stop> {
        let until = self.meter.work() + PATH_WORK * paths as u64;
        let longest = PATH_WORK + LONGEST_PATH * self.moves.instance().size();
        let mut sum = 0.0;
        let mut walked = 0;
        while walked < paths && self.meter.work() < until {
            sum += 1.0
                + random_path(&mut self.moves, &[], longest, &mut self.rng, &mut self.meter)?
                    .nodes
                    .min(1e250);
            walked += 1;
        }
        Ok(sum / walked as f64)
    }
}
