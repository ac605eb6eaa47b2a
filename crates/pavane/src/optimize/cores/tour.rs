//! The order of the windows: rounds that each pass over all options, with windows half again as large as the last.

use super::objective::Objective;
use super::tuning::{FIRST_WINDOW, INNER_PART};
use super::window::Window;
use crate::optimize::matrix::Matrix;

pub(super) struct Tour {
    size: usize,
    /// The options that have been well inside a window of this round, and the first that may not have been.
    is_seen: Vec<bool>,
    next: usize,
}

impl Tour {
    pub fn new(matrix: &Matrix) -> Self {
        Self { size: FIRST_WINDOW, is_seen: vec![false; matrix.option_count()], next: 0 }
    }

    /// Whether a window holds every option.
    pub fn is_whole(&self) -> bool {
        self.size >= self.is_seen.len()
    }

    /// The options of the next window, unless the round is over.
    pub fn next_window(
        &mut self,
        window: &mut Window,
        matrix: &Matrix,
        objective: &Objective,
    ) -> Option<Vec<u32>> {
        self.next += self.is_seen[self.next..].iter().position(|is_seen| !is_seen)?;
        let mut options = window.around(self.next as u32, self.size, matrix, objective);
        let inner =
            if options.len() < self.size { options.len() } else { (INNER_PART * self.size as f64) as usize };
        for &option in &options[..if self.is_whole() { options.len() } else { inner }] {
            self.is_seen[option as usize] = true;
        }
        if self.is_whole() {
            options.extend(matrix.option_numbers().filter(|&option| !self.is_seen[option as usize]));
            self.is_seen.fill(true);
        }
        Some(options)
    }

    pub fn start_round(&mut self) {
        self.size = (self.size + self.size / 2).min(self.is_seen.len());
        self.is_seen.fill(false);
        self.next = 0;
    }
}
