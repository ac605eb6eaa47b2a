//! A canonical order of a grid's points, by McKay's individualisation and refinement.
//!
//! Colours spread until they tell no more points apart. If some are still alike, each of those in turn gets a
//! colour of its own, and so on down to a leaf, where all differ. The least leaf is the form. Two equal leaves show
//! a symmetry of the grid itself, which spares the branches that it maps to earlier ones.

use pavane::{Limits, Meter, Stop};

use super::points::{Points, mix};
use crate::sudoku::constraints::digits_of;

#[derive(Clone)]
struct Leaf {
    /// The sum of its colours, then its grid.
    key: (u64, Vec<u64>),
    order: Vec<usize>,
    path: Vec<usize>,
}

struct Tree<'a> {
    points: &'a Points,
    meter: Meter<'a>,
    /// The points singled out so far.
    path: Vec<usize>,
    /// The first leaf, then the least if that is another.
    leaves: Vec<Leaf>,
    /// The image of each point under each known symmetry.
    symmetries: Vec<Vec<usize>>,
}

impl Tree<'_> {
    /// Returns the depth of the deepest node that still has branches worth trying.
    fn search(&mut self, mut colours: Vec<u64>) -> Result<usize, Stop> {
        let mut known = 0;
        self.points.spread(&mut colours);
        let alike = loop {
            self.meter.spend(self.points.work())?;
            self.points.spread(&mut colours);
            let (classes, alike) = self.points.classes(&colours);
            if alike.is_empty() {
                return Ok(self.reach_leaf(&colours));
            }
            if classes <= std::mem::replace(&mut known, classes) {
                break alike;
            }
        };
        let depth = self.path.len();
        for (index, &point) in alike.iter().enumerate() {
            if self.is_image(point, &alike[..index]) {
                continue;
            }
            let mut colours = colours.clone();
            colours[point] = mix(!colours[point]);
            self.path.push(point);
            let back_to = self.search(colours)?;
            self.path.pop();
            if back_to < depth {
                return Ok(back_to);
            }
        }
        Ok(depth)
    }

    /// Whether the known symmetries that keep the path take a point to one of `earlier`.
    fn is_image(&self, point: usize, earlier: &[usize]) -> bool {
        let keeps_path = |images: &&Vec<usize>| self.path.iter().all(|&fixed| images[fixed] == fixed);
        let symmetries: Vec<_> = self.symmetries.iter().filter(keeps_path).collect();
        let mut orbit = vec![point];
        let mut done = 0;
        while let Some(&next) = orbit.get(done) {
            done += 1;
            for images in &symmetries {
                if earlier.contains(&images[next]) {
                    return true;
                } else if !orbit.contains(&images[next]) {
                    orbit.push(images[next]);
                }
            }
        }
        false
    }

    fn reach_leaf(&mut self, colours: &[u64]) -> usize {
        let order = self.points.order(colours);
        let sum = colours.iter().fold(0, |sum, &colour| colour.wrapping_add(sum));
        let leaf = Leaf { key: (sum, self.points.grid(&order)), order, path: self.path.clone() };
        if let Some(twin) = self.leaves.iter().find(|known| known.key == leaf.key) {
            let mut images = vec![0; colours.len()];
            for (&from, &to) in twin.order.iter().zip(&leaf.order) {
                images[from] = to;
            }
            let maps_path = twin.path.iter().map(|&point| images[point]).eq(leaf.path.iter().copied());
            let shared = twin.path.iter().zip(&leaf.path).take_while(|(one, other)| one == other).count();
            self.symmetries.push(images);
            if maps_path {
                return shared;
            }
        } else if self.leaves.last().is_none_or(|least| leaf.key < least.key) {
            self.leaves.truncate(1);
            self.leaves.push(leaf);
        }
        self.path.len()
    }
}

/// The form's clues, whose digits first appear in rising order, and its pencil marks.
pub(super) fn least(points: &Points, limits: &Limits) -> Result<(Vec<u8>, Vec<u64>), Stop> {
    let mut tree =
        Tree { points, meter: limits.meter(), path: Vec::new(), leaves: Vec::new(), symmetries: Vec::new() };
    tree.search(points.first_colours.clone())?;
    let mut grid = tree.leaves.pop().expect("a search ends in a leaf").key.1;
    let mut labels = [0; 64];
    let mut count = 0;
    let mut label = |digit: u8| {
        let label = &mut labels[usize::from(digit)];
        if *label == 0 {
            count += 1;
            *label = count;
        }
        *label
    };
    let cells =
        grid.iter().map(|&digits| if digits & 1 == 1 { label(digits.ilog2() as u8) } else { 0 }).collect();
    for digits in &mut grid {
        *digits = if *digits & 1 == 1 {
            !0
        } else {
            digits_of(*digits).fold(0, |set, digit| set | 1 << label(digit))
        };
    }
    Ok((cells, grid))
}
