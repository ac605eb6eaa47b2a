//! Orders that keep to one kind of item, such as the periods of a plan or the cells of a board, and carry the other
//! kind along in the state.

use super::{Planner, Rule};
use crate::decompose::tuning::MOST_CARRIED;
use crate::{Meter, Stop};

impl Planner<'_> {
    /// Where a few pieces lie on a board that they need not fill: orders of the cells, and then of the pieces.
    pub(super) fn along_the_rest(&self, meter: &mut Meter) -> Result<Vec<Vec<u32>>, Stop> {
        let instance = self.instance;
        let is_needy = |&item: &u32| instance.bounds[item as usize].min > 0;
        let (needy, rest): (Vec<u32>, Vec<u32>) = instance.item_numbers().partition(is_needy);
        if needy.is_empty() || needy.len() > MOST_CARRIED || rest.len() <= needy.len() {
            return Ok(Vec::new());
        }
        let is_pivot = instance.item_numbers().map(|item| !is_needy(&item)).collect();
        let turned = Self { is_pivot, ..self.clone() };
        let start = turned.starts(&rest)[0];
        let mut orders = Vec::new();
        for rule in [Rule::FewestOptions, Rule::Newest] {
            orders.extend(turned.grow(start, rule, &rest, meter)?);
        }
        meter.spend(2 * instance.size())?;
        Ok(orders.into_iter().chain([rest]).map(|order| [&order[..], &needy].concat()).collect())
    }

    /// Along up to two sides of an assignment, each in both directions, and then the other pivots.
    pub(super) fn along_each_side(&self, pivots: &[u32], meter: &mut Meter) -> Result<Vec<Vec<u32>>, Stop> {
        let others = |side: &[u32]| Vec::from_iter(pivots.iter().copied().filter(|it| !side.contains(it)));
        let first = self.one_side(pivots, meter)?;
        let second = self.one_side(&others(&first), meter)?;
        let sides = [first, second].into_iter().filter(|side| !side.is_empty());
        let both_ways = sides.flat_map(|side| [side.iter().copied().rev().collect(), side]);
        Ok(both_ways.map(|side: Vec<u32>| [&side[..], &others(&side), &self.hubs].concat()).collect())
    }

    /// Pivots that share no option and have all options between them. Each brings in the fewest new items.
    /// It is empty if they leave an option out.
    fn one_side(&self, pivots: &[u32], meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let mut is_seen = vec![false; self.columns.len()];
        let mut unseen: Vec<usize> = self.neighbours.iter().map(<[_]>::len).collect();
        let mut others = pivots.to_vec();
        let mut order = Vec::new();
        while let Some(item) = others.iter().copied().min_by_key(|&other| unseen[other as usize]) {
            order.push(item);
            for &other in &self.neighbours[item as usize] {
                if !std::mem::replace(&mut is_seen[other as usize], true) {
                    meter.spend(self.neighbours[other as usize].len() as u64)?;
                    for &near in &self.neighbours[other as usize] {
                        unseen[near as usize] -= 1;
                    }
                }
            }
            others.retain(|&other| other != item && !is_seen[other as usize]);
            meter.spend(3 * others.len() as u64)?;
        }
        let options: usize = order.iter().map(|&item| self.columns[item as usize].len()).sum();
        Ok(if options == self.instance.option_count() { order } else { Vec::new() })
    }
}
