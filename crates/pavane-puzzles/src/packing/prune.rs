//! Leaves out of the model what cannot matter: placements that are in no packing, and cells that others imply.
//!
//! A burr's pieces fit in thousands of places, nearly all of which leave some cell or piece with no placement. And its
//! cells come in blocks that every placement covers together. Here each cell and kind is a set of placements.

use pavane::{Limits, Meter, Stop};

use super::placements::{Placement, Placements};

/// The most words in all sets, and the most that one round may combine. Beyond them the model stays whole.
const MOST_WORDS: usize = 1 << 22;
const MOST_ROUND_WORDS: usize = 400_000_000;

/// Probing starts if one in the second number of so many placements fails, and goes on while a round removes one in
/// the third. Checked on burrs, where it may creep for ten rounds, and on pentominoes, where it gains nothing.
const SAMPLE: usize = 48;
const STARTING_PART: usize = 6;
const CONTINUING_PART: usize = 64;

/// For each site of the board and then each kind, the placements that have it.
struct Columns {
    words: usize,
    site_count: usize,
    bits: Vec<u64>,
}

impl Columns {
    fn new(placements: &Placements, site_count: usize) -> Self {
        let words = placements.all.len().div_ceil(64);
        let mut bits = vec![0; words * (site_count + placements.kinds.len())];
        for (index, placement) in placements.all.iter().enumerate() {
            for column in placements.sites(placement).chain([site_count + placement.kind]) {
                bits[column * words + index / 64] |= 1 << (index % 64);
            }
        }
        Self { words, site_count, bits }
    }

    fn get(&self, column: usize) -> &[u64] {
        &self.bits[column * self.words..][..self.words]
    }
}

/// A column, and the placements that it needs.
#[derive(Clone, Copy)]
struct Demand {
    column: usize,
    least: usize,
    /// The word in which the last probe found one. The next is likely to.
    witness: usize,
}

/// Tries placements one at a time.
struct Probe<'a> {
    placements: &'a Placements,
    columns: &'a Columns,
    /// One that fails moves to the front.
    needs: Vec<Demand>,
    blocked: Vec<u64>,
}

impl Probe<'_> {
    /// Whether every need can still be met beside this placement.
    fn survives(&mut self, index: usize, meter: &mut Meter) -> Result<bool, Stop> {
        let Self { placements, columns, needs, blocked } = self;
        let placement = &placements.all[index];
        let kind = &placements.kinds[placement.kind];
        meter.spend((kind.size * columns.words + 4 * needs.len()) as u64)?;
        blocked.fill(0);
        let own_kind = (kind.most == 1).then_some(columns.site_count + placement.kind);
        for column in placements.sites(placement).chain(own_kind) {
            for (blocked, word) in blocked.iter_mut().zip(columns.get(column)) {
                *blocked |= word;
            }
        }
        blocked[index / 64] &= !(1 << (index % 64));
        let is_starved = |demand: &mut Demand| {
            let column = columns.get(demand.column);
            let mut left = column.iter().zip(&*blocked).map(|(word, blocked)| word & !blocked);
            if demand.least > 1 {
                let mut found = 0;
                return !left.any(|word| {
                    found += word.count_ones() as usize;
                    found >= demand.least
                });
            }
            if column[demand.witness] & !blocked[demand.witness] != 0 {
                return false;
            }
            left.position(|word| word != 0).map(|word| demand.witness = word).is_none()
        };
        let starved = needs.iter_mut().position(is_starved);
        if let Some(place) = starved {
            needs[..=place].rotate_right(1);
        }
        Ok(starved.is_none())
    }
}

/// The placements that are left, and what they say of the sites.
pub(super) struct Pruned(Columns);

/// Removes placements that starve a `required` site or a kind. A round judges all of them by the same list, so that
/// what is left keeps the puzzle's symmetries. `None` if the puzzle is too large for this.
pub(super) fn prune(
    placements: &mut Placements,
    site_count: usize,
    required: &[usize],
    limits: &Limits,
) -> Result<Option<Pruned>, Stop> {
    let words = placements.all.len().div_ceil(64);
    let all_words = words * (site_count + placements.kinds.len());
    if words == 0 || all_words > MOST_WORDS {
        return Ok(None);
    }
    let _memory = limits.reserve(8 * all_words)?;
    let meter = &mut limits.meter();
    let mut columns = Columns::new(placements, site_count);
    let kinds = (site_count..).zip(placements.kinds.iter().map(|kind| kind.least)).filter(|need| need.1 > 0);
    let needs = kinds.chain(required.iter().map(|&site| (site, 1)));
    let needs: Vec<_> = needs.map(|(column, least)| Demand { column, least, witness: 0 }).collect();
    let ones: usize = placements.all.iter().map(|placement| placements.kinds[placement.kind].size).sum();
    let mut is_worthwhile = (ones + needs.len() * placements.all.len() / 8) * words <= MOST_ROUND_WORDS;
    let mut is_first = true;
    while is_worthwhile {
        let count = placements.all.len();
        let blocked = vec![0; columns.words];
        let mut probe = Probe { placements, columns: &columns, needs: needs.clone(), blocked };
        let mut try_each = |step: usize| -> Result<Vec<bool>, Stop> {
            (0..count).step_by(step).map(|index| probe.survives(index, meter)).collect()
        };
        let failures = |survives: &[bool]| survives.iter().filter(|&&survives| !survives).count();
        if std::mem::take(&mut is_first) {
            let sample = try_each(count.div_ceil(SAMPLE))?;
            if failures(&sample) * STARTING_PART < sample.len() {
                break;
            }
        }
        let survives = try_each(1)?;
        is_worthwhile = failures(&survives) * CONTINUING_PART > count;
        let mut survives = survives.into_iter();
        placements.all.retain(|_| survives.next() == Some(true));
        columns = Columns::new(placements, site_count);
    }
    Ok(Some(Pruned(columns)))
}

impl Pruned {
    /// Whether some other site that stays in the model says all that this one does. A site that must be covered is
    /// implied by another such with the same placements, and any other by one with at least its placements.
    pub(super) fn implies(
        &self,
        site: usize,
        placements: &Placements,
        is_required: impl Fn(usize) -> bool,
    ) -> bool {
        let own = self.0.get(site);
        let Some(word) = own.iter().position(|&word| word != 0) else { return !is_required(site) };
        let first: &Placement = &placements.all[64 * word + own[word].trailing_zeros() as usize];
        placements.sites(first).filter(|&other| other != site).any(|other| {
            let others = self.0.get(other);
            match (is_required(site), is_required(other)) {
                (true, true) => other < site && own[word] == others[word] && own == others,
                (true, false) => false,
                (false, outranks) => {
                    let is_within = own.iter().zip(others).skip(word).all(|(own, others)| own & !others == 0);
                    is_within && (outranks || other < site || own != others)
                }
            }
        })
    }
}
