//! Grids and recipes as numbers and words, the form in which bindings pass them.

use serde::Deserialize;

use super::{Level, Rating, Recipe, Scatter, Sudoku, Symmetry, Variant};
use crate::Result;
use crate::error::bail;

impl Sudoku {
    /// A grid from its digits in reading order, with 0 for an empty cell. Their number gives its side. A Samurai
    /// may come as its whole [board](Self::board).
    pub fn from_digits(mut digits: Vec<u8>, variant: &Variant) -> Result<Self> {
        let rules = variant.rules(if variant.samurai { 9 } else { digits.len().isqrt() })?;
        let span = rules.span();
        if rules.is_samurai() && digits.len() == span * span {
            let is_cell = |place: &usize| rules.cell_at(place / span, place % span).is_some();
            if let Some(place) = (0..digits.len()).find(|place| digits[*place] != 0 && !is_cell(place)) {
                bail!("a Samurai has no cell r{}c{}", place / span + 1, place % span + 1);
            }
            digits = (0..digits.len()).filter(is_cell).map(|place| digits[place]).collect();
        }
        Self::new(rules, digits)
    }

    /// The digits of the whole square board, with 0 where a Samurai has no cell.
    pub fn board(&self) -> Vec<u8> {
        let span = self.rules.span();
        let digit = |place| self.rules.cell_at(place / span, place % span).map_or(0, |cell| self.cells[cell]);
        (0..span * span).map(digit).collect()
    }

    /// For each cell the digits that it may hold, with digit `d` as bit `d`. Empty if there are no pencil marks.
    pub fn candidates(&self) -> Vec<u64> {
        let rules = &self.rules;
        let digits = |cell| (1..=9).filter(|&digit| rules.allows(cell, digit)).map(|digit| 1 << digit).sum();
        (0..rules.cell_count()).filter(|_| rules.has_candidates()).map(digits).collect()
    }

    /// The same grid with these [candidates](Self::candidates).
    pub fn with_candidates(self, candidates: &[u64]) -> Result<Self> {
        if candidates.is_empty() {
            return Ok(self);
        }
        Ok(Self { rules: self.rules.without_candidates().with_candidates(candidates)?.into(), ..self })
    }
}

/// A [`Recipe`] in the words of `pavane sudoku generate`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RecipeRequest {
    side: Option<usize>,
    rules: String,
    symmetry: Option<String>,
    clues: Option<(usize, usize)>,
    minimal: bool,
    level: Option<String>,
    rating: Option<String>,
    jigsaw: bool,
    killer: bool,
    largest_cage: Option<usize>,
}

impl RecipeRequest {
    /// Reads the words.
    pub fn recipe(&self) -> Result<Recipe> {
        if self.level.is_some() && self.rating.is_some() {
            bail!("give a level or a rating, not both");
        }
        if self.largest_cage.is_some() && !self.killer {
            bail!("a largest cage is for a killer");
        }
        let level: Option<Level> = self.level.as_deref().map(str::parse).transpose()?;
        let rating = self.rating.as_deref().map(Rating::range).transpose()?;
        let cages = self.killer.then_some(self.largest_cage.unwrap_or(Scatter::USUAL_CAGE));
        Ok(Recipe {
            symmetry: self.symmetry.as_deref().map_or(Ok(Symmetry::None), str::parse)?,
            clues: self.clues.map(|(least, most)| least..=most),
            minimal: self.minimal,
            ratings: rating.or(level.map(Level::ratings)),
            ..Recipe::of_variant(&self.rules.parse()?, self.side, Scatter { regions: self.jigsaw, cages })?
        })
    }
}
