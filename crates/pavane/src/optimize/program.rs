//! The linear program of a piece, with its cuts, and what a later program can inherit from it.

use std::borrow::Cow;

use super::cut::{Cut, with_cuts};
use super::lagrange::Volume;
use super::matrix::Matrix;
use super::relaxation::Relaxation;
use crate::Meter;

/// A basis, and the cuts that are tight in it, by the numbers of a component. The cuts hold for the piece that
/// they were found on, and so for any part of it.
#[derive(Debug)]
pub(super) struct Heritage {
    cuts: Vec<Cut>,
    tight: Vec<u32>,
    basic: Vec<u32>,
    /// The options that the simplex method had been shown.
    seen: Vec<u32>,
    /// The mean non-zeros in a row of the inverse.
    fill: f64,
}

impl Heritage {
    pub fn bytes(&self) -> usize {
        let cuts: usize = self.cuts.iter().map(|cut| cut.options.len() + 8).sum();
        4 * (cuts + self.tight.len() + self.basic.len() + self.seen.len())
    }
}

pub(super) struct Program<'a> {
    /// The piece's matrix, and then an item for each of `cuts`.
    pub matrix: Cow<'a, Matrix>,
    pub cuts: Vec<Cut>,
    pub relaxation: Relaxation,
}

impl<'a> Program<'a> {
    /// `prices` suggest which options to start with. A dense basis may take `memory` bytes.
    pub fn new(
        piece: &'a Matrix,
        heritage: Option<&Heritage>,
        prices: Option<Vec<f64>>,
        memory: usize,
        meter: &mut Meter,
    ) -> Self {
        let own = piece;
        let Some(heritage) = heritage else {
            let prices = prices.unwrap_or_else(|| Volume::new(own, None, meter).prices);
            return Self {
                matrix: Cow::Borrowed(own),
                cuts: Vec::new(),
                relaxation: Relaxation::new(own, &prices, memory, meter),
            };
        };
        let renumber = |numbers: &[u32], kept: &[u32]| -> Vec<u32> {
            numbers.iter().filter_map(|number| Some(kept.binary_search(number).ok()? as u32)).collect()
        };
        let mut chosen = piece.origin.fixed.clone();
        chosen.sort_unstable();
        let restate = |cut: &Cut| {
            let low = cut.low.saturating_sub(renumber(&cut.options, &chosen).len() as u32);
            (low > 0).then(|| Cut { options: renumber(&cut.options, &piece.origin.options), low })
        };
        let cuts: Vec<Cut> = heritage.cuts.iter().filter_map(restate).collect();
        let matrix = if cuts.is_empty() { Cow::Borrowed(own) } else { Cow::Owned(with_cuts(own, &cuts)) };
        let mut tight = renumber(&heritage.tight, &piece.origin.items);
        tight.extend(own.item_count() as u32..matrix.item_count() as u32);
        let [basic, others] =
            [&heritage.basic, &heritage.seen].map(|options| renumber(options, &piece.origin.options));
        meter.charge(6 * heritage.bytes() as u64 + 3 * matrix.size());
        let relaxation = Relaxation::resume(
            &matrix,
            &tight,
            (basic, others),
            &prices.unwrap_or_default(),
            heritage.fill,
            memory,
            meter,
        );
        Self { matrix, cuts, relaxation }
    }

    /// The tight items of the piece itself, and the tight cuts.
    fn tight(&self) -> (Vec<u32>, Vec<Cut>) {
        let own = self.matrix.item_count() - self.cuts.len();
        let mut items: Vec<u32> = self.relaxation.simplex.tight_rows().collect();
        let cuts = items.split_off(items.partition_point(|&item| (item as usize) < own));
        (items, cuts.into_iter().map(|item| self.cuts[item as usize - own].clone()).collect())
    }

    /// The program with more cuts, and without those that no longer press, from the same basis.
    pub fn with(
        &self,
        own: &'a Matrix,
        added: impl Iterator<Item = Cut>,
        memory: usize,
        meter: &mut Meter,
    ) -> Self {
        let (mut tight, mut cuts) = self.tight();
        tight.extend((own.item_count() as u32..).take(cuts.len()));
        cuts.extend(added);
        let matrix = with_cuts(own, &cuts);
        meter.charge(6 * matrix.size());
        let (basic, others) = self.relaxation.basic_and_others();
        let prices: Vec<f64> = self.relaxation.prices().take(own.item_count()).collect();
        let fill = self.relaxation.simplex.fill();
        let relaxation = Relaxation::resume(&matrix, &tight, (basic, others), &prices, fill, memory, meter);
        Self { matrix: Cow::Owned(matrix), cuts, relaxation }
    }

    pub fn bequeath(&self, piece: &Matrix) -> Heritage {
        let lift =
            |numbers: Vec<u32>, whole: &[u32]| numbers.into_iter().map(|n| whole[n as usize]).collect();
        let ((tight, cuts), (basic, others)) = (self.tight(), self.relaxation.basic_and_others());
        Heritage {
            cuts: cuts
                .into_iter()
                .map(|cut| Cut { options: lift(cut.options, &piece.origin.options), ..cut })
                .collect(),
            tight: lift(tight, &piece.origin.items),
            basic: lift(basic, &piece.origin.options),
            seen: lift(others, &piece.origin.options),
            fill: self.relaxation.simplex.fill(),
        }
    }
}
