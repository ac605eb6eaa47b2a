//! The linear program at the root of a proof's tree, and the cuts that strengthen it.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::optimize::lp::cut::Cut;
use crate::optimize::lp::cuts::{Kinds, strengthen_in_view};
use crate::optimize::lp::program::Program;
use crate::optimize::matrix::Matrix;
use crate::optimize::partial::Partial;
use crate::optimize::tree::tuning::{LONGEST_SOLVE, SOLVE_PER_SET_UP};
use crate::{Meter, Stop};

pub(crate) struct Root {
    /// Of the matrix's own items, before any cut.
    pub prices: Vec<f64>,
    /// The cuts of all rounds. Each counts as one more item, and those that are rounded name items so.
    pub cuts: Vec<Cut>,
    /// The matrix with the cuts of the last round, if there are any, and the number of each of its items.
    pub(super) strengthened: Option<Matrix>,
    pub(super) items: Vec<u32>,
}

impl Root {
    /// With a `cutoff`, it looks for cuts.
    pub fn new(matrix: &Matrix, cutoff: Option<u128>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut program = Program::new(matrix, None, None, meter)?;
        let is_open =
            program.relaxation.solve(&Partial::new(matrix), cutoff.unwrap_or(u128::MAX), u64::MAX, meter)?;
        let prices = program.relaxation.prices().take(matrix.item_count()).collect();
        let mut root =
            Self { prices, cuts: Vec::new(), strengthened: None, items: matrix.item_numbers().collect() };
        let Some(cutoff) = cutoff.filter(|_| is_open) else { return Ok(root) };
        let deadline = LONGEST_SOLVE.max(SOLVE_PER_SET_UP * meter.work());
        let mut numbers = HashMap::default();
        let note = |round: &[Cut]| root.note(matrix.item_count(), round, &mut numbers);
        strengthen_in_view(matrix, &mut program, cutoff, deadline, Kinds::Explained, note, meter)?;
        match program.matrix {
            Cow::Owned(strengthened) => root.strengthened = Some(strengthened),
            Cow::Borrowed(_) => root.cuts.clear(),
        }
        Ok(root)
    }

    /// Moves on to the next round, whose cuts follow the matrix's `own` items.
    fn note(&mut self, own: usize, round: &[Cut], numbers: &mut HashMap<(Vec<u32>, u32), u32>) {
        let before = self.items.clone();
        self.items.truncate(own);
        for cut in round {
            let number = numbers.entry((cut.options.clone(), cut.low)).or_insert_with(|| {
                let mut cut = cut.clone();
                for (item, _) in cut.rounding.iter_mut().flat_map(|rounding| &mut rounding.weights) {
                    *item = before[*item as usize];
                }
                self.cuts.push(cut);
                (own + self.cuts.len() - 1) as u32
            });
            self.items.push(*number);
        }
    }
}
