//! Orders for symmetric problems, which finish one row, box or factor before they begin the next.
//!
//! A plane is a set of like items that together hold all the options of some other item, as the
//! cells of a row hold those of "5 in this row". Between two planes most of the symmetry is left, so that is where
//! remainders are alike. Each shape of plane gives an order.

use foldhash::HashSet;

use super::{ROUNDING, doubt, pivots};
use crate::core::instance::Instance;
use crate::core::lists::Lists;
use crate::decompose::tuning::{FOLDED_RIVALS, PLANES_EDGE};
use crate::{Meter, Stop};

struct Plane {
    items: Vec<u32>,
    /// Its options, and the doubt that they make by themselves, in thousandths.
    shape: (usize, i64),
}

/// Which options have been filed under an item.
struct Filing<'a, 'm> {
    instance: &'a Instance,
    columns: &'a Lists<u32>,
    meter: &'a mut Meter<'m>,
    is_filed: Vec<bool>,
    /// In the order that they were filed.
    options: Vec<u32>,
    /// By item.
    filed: Vec<usize>,
    doubt: f64,
    /// The items with options on both sides.
    open: usize,
}

/// The likely work of [`candidates`].
pub(in crate::decompose) fn cost(instance: &Instance) -> u64 {
    let ones = instance.one_count() as f64;
    let column = ones / instance.item_count().max(1) as f64;
    let len = ones / instance.option_count().max(1) as f64;
    (20.0 * ones * (len.powi(2) * column + instance.item_count() as f64 / column)) as u64
}

/// An order for each shape of the larger planes, from the narrowest. There are none unless one of them leaves clearly
/// fewer items open than `plain` does, which on a board none will.
pub(in crate::decompose) fn candidates(
    instance: &Instance,
    plain: &[u32],
    meter: &mut Meter,
) -> Result<Vec<Vec<u32>>, Stop> {
    let Some(is_pivot) = pivots(instance) else { return Ok(Vec::new()) };
    let mut filing = Filing {
        instance,
        columns: &instance.columns(),
        meter,
        is_filed: vec![false; instance.option_count()],
        options: Vec::new(),
        filed: vec![0; instance.item_count()],
        doubt: 0.0,
        open: 0,
    };
    let mut plain_width = 0;
    for item in plain.chunks(1) {
        filing.file(item);
        plain_width = plain_width.max(filing.open);
    }
    filing.keep(0);
    let planes = filing.planes(&is_pivot)?;
    let largest = planes.iter().map(|plane| plane.shape.0).max().unwrap_or(0);
    let mut shapes: Vec<_> =
        planes.iter().map(|plane| plane.shape).filter(|shape| 2 * shape.0 > largest).collect();
    shapes.sort_unstable();
    // A shape makes an order only if its planes hold most options.
    let is_common = |same: &&[(usize, i64)]| 2 * same.len() * same[0].0 > instance.option_count();
    let mut shapes: Vec<_> = shapes.chunk_by(|a, b| a == b).filter(is_common).map(|same| same[0]).collect();
    shapes.sort_unstable_by_key(|shape| shape.1);
    let mut orders = Vec::new();
    for &shape in shapes.iter().take(FOLDED_RIVALS) {
        let (width, mut order) =
            filing.stack(planes.iter().filter(|plane| plane.shape == shape).collect())?;
        let (_, rest) = filing.stack(planes.iter().collect())?;
        order.extend(rest);
        order.extend(
            instance.item_numbers().filter(|&item| is_pivot[item as usize] && filing.has_options(item)),
        );
        orders.push((width, order));
        filing.keep(0);
    }
    orders.sort_by_key(|order| order.0);
    orders.dedup_by_key(|order| order.0);
    if orders.first().is_some_and(|order| order.0.0 as f64 > PLANES_EDGE * plain_width as f64) {
        orders.clear();
    }
    Ok(orders.into_iter().map(|order| order.1).collect())
}

impl Filing<'_, '_> {
    fn has_options(&self, item: u32) -> bool {
        self.filed[item as usize] < self.columns[item as usize].len()
    }

    /// The doubt, free of rounding errors.
    fn thousandths(&self) -> i64 {
        (1000.0 * self.doubt).round() as i64
    }

    fn turn(&mut self, option: u32, is_filed: bool) {
        self.is_filed[option as usize] = is_filed;
        self.meter.charge(10 * self.instance.items_of(option).len() as u64);
        for item in self.instance.items_of(option).iter().map(|&item| item as usize) {
            let before = self.filed[item];
            let after = if is_filed { before + 1 } else { before - 1 };
            let all = self.columns[item].len();
            self.filed[item] = after;
            self.doubt += doubt(after, all) - doubt(before, all);
            self.open =
                self.open + usize::from((1..all).contains(&after)) - usize::from((1..all).contains(&before));
        }
    }

    fn file(&mut self, items: &[u32]) {
        let columns = self.columns;
        for &option in items.iter().flat_map(|&item| &columns[item as usize]) {
            if !self.is_filed[option as usize] {
                self.turn(option, true);
                self.options.push(option);
            }
        }
    }

    /// Takes back all but the first `options`.
    fn keep(&mut self, options: usize) {
        for option in self.options.split_off(options) {
            self.turn(option, false);
        }
    }

    /// Of the sets that have options left, the first of those that add the least doubt for each.
    fn least<'s>(&mut self, sets: impl Iterator<Item = &'s [u32]>) -> Result<Option<&'s [u32]>, Stop> {
        let mut best: Option<(f64, &[u32])> = None;
        for items in sets {
            let options = self.options.len();
            let before = self.doubt;
            self.file(items);
            let added = self.options.len() - options;
            let change = (self.doubt - before) / added as f64;
            self.keep(options);
            self.meter.spend(10)?;
            if added > 0 && best.is_none_or(|best| change < best.0 - ROUNDING) {
                best = Some((change, items));
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// Each item's planes begin with the other items of its first option.
    fn planes(&mut self, is_pivot: &[bool]) -> Result<Vec<Plane>, Stop> {
        let instance = self.instance;
        let columns = self.columns;
        let mut planes = Vec::new();
        let mut seen = HashSet::default();
        for (crossed, column) in (0..).zip(columns.iter()).filter(|it| !it.1.is_empty()) {
            let others = |option: u32| {
                instance
                    .items_of(option)
                    .iter()
                    .filter(move |&&item| item != crossed && is_pivot[item as usize])
            };
            for &first in others(column[0]) {
                self.file(&[first]);
                // The others are those that have the most neighbours in common with it, as two cells of a row do.
                let likeness = |item: &&u32| {
                    let near = columns[**item as usize].iter().flat_map(|&option| instance.items_of(option));
                    near.filter(|&&other| self.filed[other as usize] > 0).count()
                };
                let mut items: Vec<u32> =
                    column.iter().filter_map(|&it| others(it).max_by_key(likeness)).copied().collect();
                items[0] = first;
                self.meter.spend((column.len() * instance.items_of(column[0]).len()).pow(2) as u64)?;
                self.file(&items);
                let mut options = self.options.clone();
                options.sort_unstable();
                let shape = (options.len(), self.thousandths());
                if !self.has_options(crossed) && seen.insert(options) {
                    planes.push(Plane { items, shape });
                }
                self.keep(0);
            }
        }
        Ok(planes)
    }

    /// Files these planes, the least doubtful first. Returns the most open items and the most doubt after any, and
    /// their items in order.
    fn stack(&mut self, planes: Vec<&Plane>) -> Result<((usize, i64), Vec<u32>), Stop> {
        let mut order = Vec::new();
        let mut width = (0, 0);
        while let Some(plane) = self.least(planes.iter().map(|plane| &plane.items[..]))? {
            while let Some(next) = self.least(plane.chunks(1))? {
                self.file(next);
                order.extend(next);
            }
            width = (width.0.max(self.open), width.1.max(self.thousandths()));
        }
        Ok((width, order))
    }
}
