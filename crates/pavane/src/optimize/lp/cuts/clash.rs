//! Cuts from options that rule each other out, by an item with room for one or by its colours.
//!
//! A solution has at most one of some options of which every two clash. Colours have no rows of their own, so these
//! cuts are all that a linear program knows of them:
//!
//! ```text
//! a: Depot x:shut      b: Shop x:open      a + b <= 1
//! ```
//!
//! An option may also close an item that has more room, by ruling out its options. With room for 15, the sum of those
//! and 15 times `a` is at most 15.

use std::collections::{BTreeMap, BTreeSet};

use crate::core::bitset::set_bits;
use crate::core::instance::PLAIN;
use crate::core::lists::Lists;
use crate::optimize::clashes::{Clashes, MOST_CANDIDATES, clash};
use crate::optimize::lp::cut::Cut;
use crate::optimize::lp::relaxation::WHOLE;
use crate::optimize::lp::tuning::{CLASH_NODES, CLIQUE_VIOLATION, CLOSURE_VIOLATION};
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// Up to `most` cuts that `values` violate, the deepest first. Each also has options of no value, those of the least
/// `reduced` cost first.
pub(crate) fn separate(
    matrix: &Matrix,
    values: &[f64],
    reduced: &[i64],
    most: usize,
    meter: &mut Meter,
) -> Result<Vec<Cut>, Stop> {
    let mut support: Vec<u32> = matrix.option_numbers().filter(|&it| values[it as usize] > WHOLE).collect();
    support.sort_by(|&a, &b| values[b as usize].total_cmp(&values[a as usize]));
    let weights: Vec<f64> = support.iter().map(|&option| values[option as usize]).collect();
    let mut clashes = Clashes::new(matrix);
    let rivals = rivals(&clashes, &support, meter)?;
    let mut places = vec![0; support.len()];
    let mut is_used = vec![false; support.len()];
    let mut cliques = Vec::new();
    for start in (0..support.len()).rev() {
        if is_used[start] {
            continue;
        }
        let near = &rivals[start][..rivals[start].len().min(u64::BITS as usize)];
        let mut search = CliqueSearch::among(near, &rivals, &weights, &mut places, meter)?;
        search.heaviest = 1.0 + CLIQUE_VIOLATION;
        search.grow(0, weights[start], ((1_u128 << near.len()) - 1) as u64);
        meter.spend(40 * search.nodes)?;
        if search.best != 0 {
            let members = set_bits(search.best).map(|place| near[place] as usize).chain([start]);
            let options = members.inspect(|&member| is_used[member] = true).map(|member| support[member]);
            cliques.push((search.heaviest, options.collect::<Vec<_>>()));
        }
    }
    cliques.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = BTreeSet::new();
    let mut cuts = closures(&mut clashes, &support, &rivals, values, meter)?;
    for (_, mut options) in cliques.into_iter().take(most) {
        clashes.widen(&mut options, |option| reduced[option as usize]);
        meter.spend(std::mem::take(&mut clashes.work))?;
        options.sort_unstable();
        if seen.insert(options.clone()) {
            cuts.push(Cut::at_most(1, options));
        }
    }
    Ok(cuts)
}

/// The violated cuts by which an option of the `support` takes all the room of an item from those that it rules out.
fn closures(
    clashes: &mut Clashes,
    support: &[u32],
    rivals: &Lists<u32>,
    values: &[f64],
    meter: &mut Meter,
) -> Result<Vec<Cut>, Stop> {
    let matrix = clashes.matrix;
    let mut cuts = Vec::new();
    if !matrix.item_numbers().any(|item| matrix.has_room_for_several(item)) {
        return Ok(cuts);
    }
    for (&closer, rivals) in support.iter().zip(rivals.iter()) {
        let mut loads = BTreeMap::new();
        for rival in rivals.iter().map(|&place| support[place as usize]) {
            meter.spend(10 * matrix.items_of(rival).len() as u64)?;
            for &item in matrix.items_of(rival).iter().filter(|&&item| matrix.has_room_for_several(item)) {
                *loads.entry(item).or_insert(0.0) += values[rival as usize];
            }
        }
        for (item, load) in loads {
            let room = matrix.high[item as usize];
            if load / f64::from(room) + values[closer as usize] > 1.0 + CLOSURE_VIOLATION {
                let mut options = matrix.options_of(item).to_vec();
                clashes.keep_rivals(&mut options, closer);
                meter.spend(std::mem::take(&mut clashes.work) + u64::from(room))?;
                options.extend(std::iter::repeat_n(closer, room as usize));
                options.sort_unstable();
                cuts.push(Cut::at_most(room, options));
            }
        }
    }
    Ok(cuts)
}

/// For each of these options, the places of those that it clashes with, ascending.
fn rivals(clashes: &Clashes, options: &[u32], meter: &mut Meter) -> Result<Lists<u32>, Stop> {
    let own = |(place, &option): (usize, &u32)| {
        clashes.claims(option).map(move |entry| (entry.item, (place as u32, entry.colour)))
    };
    let holders =
        Lists::grouped(clashes.matrix.item_count(), (0, PLAIN), options.iter().enumerate().flat_map(own));
    let mut rivals = Lists::default();
    let mut seen_from = vec![usize::MAX; options.len()];
    let mut near = Vec::new();
    for (place, &option) in options.iter().enumerate() {
        seen_from[place] = place;
        for entry in clashes.claims(option) {
            meter.spend(10 + 4 * holders[entry.item as usize].len() as u64)?;
            for &(other, colour) in &holders[entry.item as usize] {
                if clash(entry.colour, colour)
                    && std::mem::replace(&mut seen_from[other as usize], place) != place
                {
                    near.push(other);
                }
            }
        }
        near.sort_unstable();
        near.truncate(MOST_CANDIDATES);
        meter.spend(15 * near.len() as u64)?;
        rivals.push(near.drain(..));
    }
    Ok(rivals)
}

/// A short search for the heaviest clique among the rivals of one option, which are bits, the heaviest lowest.
struct CliqueSearch {
    weights: Vec<f64>,
    rivals: Vec<u64>,
    nodes: u64,
    best: u64,
    heaviest: f64,
}

impl CliqueSearch {
    /// `bits` is all zero, before and after.
    fn among(
        near: &[u32],
        rivals: &Lists<u32>,
        weights: &[f64],
        bits: &mut [u64],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        for (place, &other) in near.iter().enumerate() {
            bits[other as usize] = 1 << place;
        }
        let row = |&other: &u32| rivals[other as usize].iter().fold(0, |row, &it| row | bits[it as usize]);
        let search = Self {
            weights: near.iter().map(|&other| weights[other as usize]).collect(),
            rivals: near.iter().map(row).collect(),
            nodes: 0,
            best: 0,
            heaviest: 0.0,
        };
        for &other in near {
            bits[other as usize] = 0;
        }
        meter.spend(near.iter().map(|&other| 5 + rivals[other as usize].len() as u64).sum::<u64>() + 50)?;
        Ok(search)
    }

    fn grow(&mut self, clique: u64, weight: f64, mut candidates: u64) {
        self.nodes += 1;
        if weight > self.heaviest {
            self.heaviest = weight;
            self.best = clique;
        }
        let mut reach = weight + set_bits(candidates).map(|it| self.weights[it]).sum::<f64>();
        for next in set_bits(candidates) {
            if reach <= self.heaviest || self.nodes > CLASH_NODES {
                return;
            }
            candidates &= !(1 << next);
            self.grow(clique | 1 << next, weight + self.weights[next], candidates & self.rivals[next]);
            reach -= self.weights[next];
        }
    }
}
