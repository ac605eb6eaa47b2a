//! Random elements of a permutation group, by product replacement (Celler et al., 1995), and of a point's stabiliser,
//! by Schreier's lemma. A small sample may generate only a subgroup, which is safe for all who use it.

use fastrand::Rng;

use super::permutation::Permutation;
use super::tuning::SAMPLE_SIZE;
use crate::core::partition::Partition;
use crate::{Meter, Stop};

/// Each point's image.
pub(crate) type Images = Vec<u32>;

/// Follows `first` by `second`.
fn compose(first: &mut [u32], second: &[u32]) {
    for image in first {
        *image = second[*image as usize];
    }
}

#[derive(Clone)]
pub(crate) struct Sampler {
    elements: Vec<Images>,
}

impl Sampler {
    /// Each element of the sample is a product of about half of the generators.
    pub fn new(
        points: usize,
        generators: &[Permutation],
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut elements: Vec<Images> = vec![(0..points as u32).collect(); SAMPLE_SIZE];
        for (number, generator) in generators.iter().enumerate() {
            for (place, element) in elements.iter_mut().enumerate() {
                if place == number % SAMPLE_SIZE || random.bool() {
                    let images: Images =
                        generator.moved().iter().map(|&(_, to)| element[to as usize]).collect();
                    for (&(from, _), image) in generator.moved().iter().zip(images) {
                        element[from as usize] = image;
                    }
                    meter.spend(30 + 2 * generator.moved().len() as u64)?;
                }
            }
        }
        Ok(Self { elements })
    }

    fn points(&self) -> usize {
        self.elements[0].len()
    }

    /// Replaces one element of the sample by its product with another, and lends it.
    pub fn next(&mut self, random: &mut Rng) -> &[u32] {
        let first = random.u32(..SAMPLE_SIZE as u32) as usize;
        let second = (first + random.u32(1..SAMPLE_SIZE as u32) as usize) % SAMPLE_SIZE;
        let mut element = std::mem::take(&mut self.elements[first]);
        compose(&mut element, &self.elements[second]);
        self.elements[first] = element;
        &self.elements[first]
    }

    pub fn orbits(&self, meter: &mut Meter) -> Partition {
        let mut orbits = Partition::new(self.points());
        for element in &self.elements {
            for (from, &to) in (0..).zip(element) {
                orbits.join(from, to);
            }
        }
        meter.charge((5 * SAMPLE_SIZE * self.points()) as u64);
        orbits
    }

    /// A sample of the elements that fix `point`.
    pub fn stabiliser(&mut self, point: u32, random: &mut Rng, meter: &mut Meter) -> Result<Self, Stop> {
        let mut inverses = self.elements.clone();
        for (inverse, element) in inverses.iter_mut().zip(&self.elements) {
            for (from, &to) in (0..).zip(element) {
                inverse[to as usize] = from;
            }
        }
        // For each point of the orbit, the inverse that takes it a step nearer to `point`.
        let mut way_back = vec![None; self.points()];
        let mut queue = std::collections::VecDeque::from([point]);
        while let Some(from) = queue.pop_front() {
            for (element, inverse) in self.elements.iter().zip(&inverses) {
                let to = element[from as usize];
                if to != point && way_back[to as usize].is_none() {
                    way_back[to as usize] = Some(inverse);
                    queue.push_back(to);
                }
            }
        }
        let mut elements = Vec::new();
        for _ in 0..SAMPLE_SIZE {
            let mut element = self.next(random).to_vec();
            while let Some(inverse) = way_back[element[point as usize] as usize] {
                compose(&mut element, inverse);
                meter.charge(element.len() as u64);
            }
            meter.spend(3 * element.len() as u64)?;
            elements.push(element);
        }
        Ok(Self { elements })
    }
}
