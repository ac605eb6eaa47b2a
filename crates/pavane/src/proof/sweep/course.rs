//! The order in which a sweep decides the options, and a bit for each item while it is in doubt.

use crate::core::lists::Lists;
use crate::decompose::orders;
use crate::optimize::replay::Matrix;
use crate::proof::tuning::ORDERS;
use crate::{Meter, Stop};

pub(super) const BITS: usize = u64::BITS as usize;

/// The decision on one option.
pub(super) struct Decision {
    pub option: u32,
    /// Its items, those that no earlier option holds, and those that no later one does.
    pub covers: u64,
    pub arriving: u64,
    pub expiring: u64,
}

pub(super) struct Course {
    pub stages: Vec<Decision>,
    /// For each item, the stages whose options hold it, ascending.
    pub stages_of: Lists<u32>,
    /// By item. Those that need no option have none.
    pub bits: Vec<Option<usize>>,
    /// A guess at the number of states.
    breadth: f64,
}

impl Course {
    /// `None` if every order that was tried leaves too many items in doubt.
    pub fn new(matrix: &Matrix, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let orders = orders::candidates(matrix, f64::INFINITY, meter)?;
        meter.spend(10 * ORDERS as u64 * matrix.size())?;
        let courses = orders.iter().take(ORDERS).filter_map(|order| Self::along(matrix, order));
        Ok(courses.min_by(|a, b| a.breadth.total_cmp(&b.breadth)))
    }

    fn along(matrix: &Matrix, order: &[u32]) -> Option<Self> {
        let mut places = vec![usize::MAX; matrix.item_count()];
        for (place, &item) in order.iter().enumerate() {
            places[item as usize] = place;
        }
        let needy = |option: u32| {
            matrix.items_of(option).iter().copied().filter(|&item| matrix.low[item as usize] > 0)
        };
        let mut options: Vec<u32> = matrix.option_numbers().collect();
        options.sort_by_cached_key(|&option| {
            let places = || needy(option).map(|item| places[item as usize]);
            (places().min(), places().max())
        });
        let ones = (0..).zip(&options).flat_map(|(stage, &option)| needy(option).map(move |it| (it, stage)));
        let stages_of = Lists::grouped(matrix.item_count(), 0, ones);
        let mut course = Self { stages: Vec::new(), stages_of, bits: vec![None; places.len()], breadth: 0.0 };
        let mut used = 0_u64;
        for (number, option) in (0..).zip(options) {
            let mut stage = Decision { option, covers: 0, arriving: 0, expiring: 0 };
            for item in needy(option).map(|item| item as usize) {
                if course.bits[item].is_none() {
                    let bit = Some(used.trailing_ones() as usize).filter(|&bit| bit < BITS)?;
                    course.bits[item] = Some(bit);
                    stage.arriving |= 1 << bit;
                    used |= 1 << bit;
                }
                let mask = 1 << course.bits[item]?;
                stage.covers |= mask;
                if course.stages_of[item].last() == Some(&number) {
                    stage.expiring |= mask;
                }
            }
            used &= !stage.expiring;
            course.breadth += f64::from(used.count_ones()).exp2();
            course.stages.push(stage);
        }
        Some(course)
    }

    /// The items of a stage that need an option, each with its bit.
    pub fn items(&self, matrix: &Matrix, stage: usize) -> impl Iterator<Item = (usize, usize)> {
        let items = matrix.items_of(self.stages[stage].option).iter();
        items.filter_map(|&item| Some((item as usize, self.bits[item as usize]?)))
    }
}
