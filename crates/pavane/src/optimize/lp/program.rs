//! The linear program of a matrix, with its cuts, and what a later program can inherit from it.

use std::borrow::Cow;

use super::cut::{Cut, with_cuts};
use super::relaxation::LpRelaxation;
use crate::optimize::bound::lagrange::Volume;
use crate::optimize::matrix::Matrix;
use crate::{Meter, Stop};

/// A basis, and the cuts that are tight in it, by the numbers of a component. The cuts hold for the matrix that
/// they were found on, and so for any part of it.
#[derive(Debug)]
pub(crate) struct WarmStart {
    cuts: Vec<Cut>,
    tight: Vec<u32>,
    basic: Vec<u32>,
    /// The options that the simplex method had been shown.
    seen: Vec<u32>,
    /// The mean non-zeros in a row of the inverse.
    fill: f64,
}

impl WarmStart {
    pub fn bytes(&self) -> usize {
        let cuts: usize = self.cuts.iter().map(|cut| cut.options.len() + 8).sum();
        4 * (cuts + self.tight.len() + self.basic.len() + self.seen.len())
    }
}

pub(crate) struct Program<'a> {
    /// Its own items, and then an item for each of `cuts`.
    pub matrix: Cow<'a, Matrix>,
    pub cuts: Vec<Cut>,
    pub relaxation: LpRelaxation,
    /// The same options with all their edges, where the matrix has cliques in their place.
    pub with_edges: Option<&'a Matrix>,
}

impl<'a> Program<'a> {
    /// `prices` suggest which options to start with.
    pub fn new(
        own: &'a Matrix,
        warm_start: Option<&WarmStart>,
        prices: Option<Vec<f64>>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let Some(warm_start) = warm_start else {
            let prices = match prices {
                Some(prices) => prices,
                None => Volume::new(own, None, meter)?.prices(),
            };
            let relaxation = LpRelaxation::new(own, &prices, meter);
            return Ok(Self { matrix: Cow::Borrowed(own), cuts: Vec::new(), relaxation, with_edges: None });
        };
        let renumber = |numbers: &[u32], kept: &[u32]| -> Vec<u32> {
            numbers.iter().filter_map(|number| Some(kept.binary_search(number).ok()? as u32)).collect()
        };
        let mut chosen = own.origin.fixed.clone();
        chosen.sort_unstable();
        let restate = |cut: &Cut| {
            let taken = renumber(&cut.options, &chosen).len() as u32;
            let options = renumber(&cut.options, &own.origin.options);
            match cut.low {
                0 => (taken < cut.high).then(|| Cut::at_most(cut.high - taken, options)),
                low => (low > taken).then(|| Cut::at_least(low - taken, options)),
            }
        };
        let cuts: Vec<Cut> = warm_start.cuts.iter().filter_map(restate).collect();
        let matrix = if cuts.is_empty() { Cow::Borrowed(own) } else { Cow::Owned(with_cuts(own, &cuts)) };
        let mut tight = renumber(&warm_start.tight, &own.origin.items);
        tight.extend(own.item_count() as u32..matrix.item_count() as u32);
        let [basic, others] =
            [&warm_start.basic, &warm_start.seen].map(|options| renumber(options, &own.origin.options));
        meter.charge(6 * warm_start.bytes() as u64 + 3 * matrix.size());
        let relaxation = LpRelaxation::resume(
            &matrix,
            &tight,
            (basic, others),
            &prices.unwrap_or_default(),
            warm_start.fill,
            meter,
        );
        Ok(Self { matrix, cuts, relaxation, with_edges: None })
    }

    /// The tight items of the matrix itself, and the tight cuts.
    fn tight(&self) -> (Vec<u32>, Vec<Cut>) {
        let own = self.matrix.item_count() - self.cuts.len();
        let mut items: Vec<u32> = self.relaxation.simplex.tight_rows().collect();
        let cuts = items.split_off(items.partition_point(|&item| (item as usize) < own));
        (items, cuts.into_iter().map(|item| self.cuts[item as usize - own].clone()).collect())
    }

    /// The program with more cuts, and without those that no longer press, from the same basis.
    pub fn with(&self, own: &'a Matrix, added: impl Iterator<Item = Cut>, meter: &mut Meter) -> Self {
        let (mut tight, mut cuts) = self.tight();
        tight.extend((own.item_count() as u32..).take(cuts.len()));
        cuts.extend(added);
        let matrix = with_cuts(own, &cuts);
        meter.charge(6 * matrix.size());
        let (basic, others) = self.relaxation.basic_and_others();
        let prices: Vec<f64> = self.relaxation.prices().take(own.item_count()).collect();
        let fill = self.relaxation.simplex.fill();
        let relaxation = LpRelaxation::resume(&matrix, &tight, (basic, others), &prices, fill, meter);
        Self { matrix: Cow::Owned(matrix), cuts, relaxation, with_edges: self.with_edges }
    }

    pub fn warm_start(&self, own: &Matrix, keeps_cuts: bool) -> WarmStart {
        let lift =
            |numbers: Vec<u32>, whole: &[u32]| numbers.into_iter().map(|n| whole[n as usize]).collect();
        let (tight, cuts) = self.tight();
        let (basic, others) = self.relaxation.basic_and_others();
        WarmStart {
            cuts: cuts
                .into_iter()
                .filter(|_| keeps_cuts)
                .map(|cut| Cut { options: lift(cut.options, &own.origin.options), rounding: None, ..cut })
                .collect(),
            tight: lift(tight, &own.origin.items),
            basic: lift(basic, &own.origin.options),
            seen: lift(others, &own.origin.options),
            fill: self.relaxation.simplex.fill(),
        }
    }
}
