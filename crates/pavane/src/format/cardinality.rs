//! Clauses that bound how many literals are true. Every new variable follows from the old ones.

use std::collections::VecDeque;

/// Up to this many literals, a clause for each pair is smaller than a counter.
const PAIRWISE: usize = 12;
/// A counter propagates best, but has a cell for each literal and each count. Past this height, adders take
/// its place, whose size is linear.
const TALLEST_COUNTER: usize = 32;

/// Hands each clause on as it is made, so that none is kept.
pub(super) struct Clauses<F> {
    pub variables: i64,
    pub emit: F,
}

impl<F: FnMut(&[i64])> Clauses<F> {
    pub fn add(&mut self, clause: &[i64]) {
        (self.emit)(clause);
    }

    fn fresh(&mut self) -> i64 {
        self.variables += 1;
        self.variables
    }

    /// A literal that is true just when one of `literals` is.
    pub fn any(&mut self, literals: &[i64]) -> i64 {
        if let &[only] = literals {
            return only;
        }
        let any = self.fresh();
        for &literal in literals {
            self.add(&[-literal, any]);
        }
        self.add(&[literals, &[-any]].concat());
        any
    }

    pub fn between(&mut self, literals: &[i64], min: usize, max: usize) {
        if min > literals.len() {
            return self.add(&[]);
        }
        if min == 1 {
            self.add(literals);
        }
        let mut capped = max < literals.len();
        if max == 1 && literals.len() <= PAIRWISE {
            for (at, &first) in literals.iter().enumerate() {
                for &second in &literals[..at] {
                    self.add(&[-first, -second]);
                }
            }
            capped = false;
        }
        let height = if capped { max + 1 } else { min };
        if height > TALLEST_COUNTER {
            self.between_by_adders(literals, min, max.min(literals.len()));
        } else if capped || min > 1 {
            let more_than = self.counter(literals, height);
            if capped {
                self.add(&[-more_than[max]]);
            }
            if min > 1 {
                self.add(&[more_than[min - 1]]);
            }
        }
    }

    /// Sinz's sequential counter: entry `k` is true just when more than `k` of `literals` are.
    fn counter(&mut self, literals: &[i64], height: usize) -> Vec<i64> {
        let mut more_than: Vec<i64> = Vec::new();
        for &literal in literals {
            let before = std::mem::take(&mut more_than);
            for k in 0..height.min(before.len() + 1) {
                let raised = if k == 0 { literal } else { -self.any(&[-literal, -before[k - 1]]) };
                more_than.push(before.get(k).map_or(raised, |&already| self.any(&[already, raised])));
            }
        }
        more_than
    }

    fn between_by_adders(&mut self, literals: &[i64], min: usize, max: usize) {
        let digits = self.binary_sum(literals);
        self.at_most(&digits, max);
        // The sum is at least `min` if its complement is at most the complement of `min`.
        self.at_most(&Vec::from_iter(digits.iter().map(|digit| -digit)), !min);
    }

    /// The digits of the number of true `literals`, lowest first.
    fn binary_sum(&mut self, literals: &[i64]) -> Vec<i64> {
        let mut digits = Vec::new();
        let mut column = VecDeque::from(literals.to_vec());
        while !column.is_empty() {
            let mut carries = VecDeque::new();
            while column.len() > 1 {
                let inputs: Vec<i64> = column.drain(..column.len().min(3)).collect();
                column.push_back(self.function_of(&inputs, |count| count % 2 == 1));
                carries.push_back(self.function_of(&inputs, |count| count >= 2));
            }
            digits.push(column[0]);
            column = carries;
        }
        digits
    }

    /// A variable that is `value` of the number of true `inputs`, by its truth table.
    fn function_of(&mut self, inputs: &[i64], value: fn(u32) -> bool) -> i64 {
        let output = self.fresh();
        for row in 0..1u32 << inputs.len() {
            let differs = |(at, &input): (usize, &i64)| if row >> at & 1 == 1 { -input } else { input };
            let mut clause: Vec<i64> = inputs.iter().enumerate().map(differs).collect();
            clause.push(if value(row.count_ones()) { output } else { -output });
            self.add(&clause);
        }
        output
    }

    /// A number passes `bound` if it has a 1 where the bound has a 0, and all of the bound's 1s above that.
    fn at_most(&mut self, digits: &[i64], bound: usize) {
        let mut clause = Vec::new();
        for (place, &digit) in digits.iter().enumerate().rev() {
            clause.push(-digit);
            if bound >> place & 1 == 0 {
                self.add(&clause);
                clause.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether unit propagation from these first variables sets all others without a conflict.
    fn holds(clauses: &[Vec<i64>], inputs: &[bool]) -> bool {
        let mut values: Vec<Option<bool>> = inputs.iter().copied().map(Some).collect();
        values.resize(
            clauses.iter().flatten().map(|literal| literal.unsigned_abs()).max().unwrap() as usize,
            None,
        );
        let variable = |literal: i64| literal.unsigned_abs() as usize - 1;
        for clause in clauses {
            let open: Vec<_> = clause.iter().filter(|&&it| values[variable(it)] != Some(it < 0)).collect();
            match open[..] {
                [] => return false,
                [&only] => values[variable(only)] = Some(only > 0),
                _ => {}
            }
        }
        assert!(values.iter().all(Option::is_some));
        true
    }

    #[test]
    fn adders_accept_just_the_counts_in_range() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in (33..70).chain([127, 128]) {
            let max = rng.usize(TALLEST_COUNTER..length);
            let min = rng.usize(..=max);
            let mut clauses = Vec::new();
            let mut formula =
                Clauses { variables: length as i64, emit: |clause: &[i64]| clauses.push(clause.to_vec()) };
            formula.between(&Vec::from_iter(1..=length as i64), min, max);
            assert!(clauses.len() < 20 * length);
            for count in 0..=length {
                let mut inputs: Vec<bool> = (0..length).map(|at| at < count).collect();
                rng.shuffle(&mut inputs);
                assert_eq!(
                    holds(&clauses, &inputs),
                    (min..=max).contains(&count),
                    "{count} in {min}..={max}"
                );
            }
        }
    }
}
