//! The terms that speak only of some options, and the variables under them.

use super::objective::Objective;
use crate::optimize::matrix::Matrix;

#[derive(Default)]
pub(super) struct Window {
    pub terms: Vec<u32>,
    pub variables: Vec<usize>,
    /// By term, by item and by sum: the last window that met it. A sum also has how many of its inputs that had.
    term_stamps: Vec<u32>,
    item_stamps: Vec<u32>,
    sum_stamps: Vec<(u32, u32)>,
    stamp: u32,
    pub work: usize,
}

impl Window {
    fn clear(&mut self, objective: &Objective) {
        self.stamp += 1;
        self.terms.clear();
        self.variables.clear();
        self.term_stamps.resize(objective.terms.len(), 0);
        self.sum_stamps.resize(objective.sums.len(), (0, 0));
    }

    fn add(&mut self, term: u32) {
        self.work += 4;
        if std::mem::replace(&mut self.term_stamps[term as usize], self.stamp) != self.stamp {
            self.terms.push(term);
        }
    }

    /// The `size` options that are nearest to one, or as many as it can reach. The nearer come first.
    pub fn around(&mut self, centre: u32, size: usize, matrix: &Matrix, objective: &Objective) -> Vec<u32> {
        self.clear(objective);
        self.item_stamps.resize(matrix.item_count(), 0);
        self.add(centre);
        let mut next = 0;
        while let Some(&option) = self.terms.get(next).filter(|_| self.terms.len() < size) {
            next += 1;
            self.work += 2 * matrix.items_of(option).len();
            for &item in matrix.items_of(option) {
                if std::mem::replace(&mut self.item_stamps[item as usize], self.stamp) != self.stamp {
                    for &other in matrix.options_of(item).iter().take(size) {
                        self.add(other);
                    }
                }
            }
        }
        self.terms.iter().copied().take(size).collect()
    }

    /// These options, and each term that counts no others.
    pub fn over(&mut self, options: &[u32], objective: &Objective) {
        self.clear(objective);
        for &option in options {
            let mut next = self.terms.len();
            self.add(option);
            while let Some(&term) = self.terms.get(next) {
                next += 1;
                self.variables.push(objective.term(term).literal.variable());
                self.work += 20 + 10 * objective.term(term).counted_by.len();
                for &number in &objective.term(term).counted_by {
                    let sum = &objective.sums[number as usize];
                    let (stamp, met) = &mut self.sum_stamps[number as usize];
                    *met = if *stamp == self.stamp { *met + 1 } else { 1 };
                    *stamp = self.stamp;
                    if *met as usize == sum.inputs.len() {
                        self.terms.extend(&sum.outputs);
                        if let Some(totaliser) = &sum.totaliser {
                            totaliser.collect_variables(&mut self.variables);
                        }
                    }
                }
            }
        }
    }

    /// These terms and all that they count.
    pub fn under(&mut self, terms: &[u32], objective: &Objective) {
        self.clear(objective);
        for &term in terms {
            self.add(term);
        }
        let mut next = 0;
        while let Some(&term) = self.terms.get(next) {
            next += 1;
            self.variables.push(objective.term(term).literal.variable());
            let Some(number) = objective.term(term).sum else { continue };
            if std::mem::replace(&mut self.sum_stamps[number as usize].0, self.stamp) != self.stamp {
                let sum = &objective.sums[number as usize];
                self.work += 20 * sum.inputs.len();
                for &input in &sum.inputs {
                    self.add(input);
                }
                if let Some(totaliser) = &sum.totaliser {
                    totaliser.collect_variables(&mut self.variables);
                }
            }
        }
    }
}
