//! Which variable to decide next, and which way.
//!
//! In the focused mode an option is chosen, since that forces the most, unless something is assumed. Any other variable
//! gets the value that it last had. In the stable mode each gets its value from the longest trail without a conflict, which draws the search
//! towards a solution (target phases: Biere and Fleury, 2020).

use super::literal::Literal;
use super::sink::Meaning;
use super::solver::Solver;

#[derive(Default)]
pub(super) struct Phases {
    /// These two are by variable.
    pub saved: Vec<bool>,
    pub target: Vec<bool>,
    /// The length of the trail that the target was taken from.
    pub target_len: usize,
}

impl Phases {
    pub fn add_variable(&mut self) {
        self.saved.push(true);
        self.target.push(true);
    }

    /// Starts afresh from the saved phases.
    pub fn forget_target(&mut self) {
        self.target.copy_from_slice(&self.saved);
        self.target_len = 0;
    }
}

impl Solver<'_> {
    /// From now on it decides only these variables, and those that are added. A search is satisfied once they have
    /// values, though perhaps the others can have none.
    pub fn confine(&mut self, variables: impl Iterator<Item = usize>) {
        self.work += 6 * self.heap.confine(variables) as u64;
    }

    /// Backtracks, and remembers the values.
    pub(super) fn retreat(&mut self, level: u32) {
        let Some(&start) = self.trail.starts.get(level as usize) else { return };
        for literal in &self.trail.literals[start as usize..] {
            self.phases.saved[literal.variable()] = literal.is_positive();
        }
        self.backtrack(level);
    }

    /// At a conflict: the levels before the present one had none.
    pub(super) fn update_target(&mut self) {
        let len = self.trail.starts.last().map_or(0, |&start| start as usize);
        if len > self.phases.target_len {
            self.phases.target_len = len;
            self.work += len as u64;
            for literal in &self.trail.literals[..len] {
                self.phases.target[literal.variable()] = literal.is_positive();
            }
        }
    }

    /// The most active variable that has no value.
    pub(super) fn next_variable(&mut self) -> Option<usize> {
        loop {
            let variable = self.heap.top()?;
            if self.trail.value(Literal::new(variable, true)) == 0 {
                return Some(variable);
            }
            self.heap.pop();
            self.work += 50;
        }
    }

    pub(super) fn next_decision(&mut self) -> Option<Literal> {
        let variable = self.next_variable()?;
        let is_option = matches!(self.meaning(variable), Meaning::Option(_));
        let phase = if self.schedule.is_stable {
            self.phases.target[variable]
        } else {
            self.phases.saved[variable] || (is_option && self.assumptions.is_empty())
        };
        Some(Literal::new(variable, phase))
    }
}
