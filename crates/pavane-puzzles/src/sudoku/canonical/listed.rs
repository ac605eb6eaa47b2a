//! The forms of variants. Their rules leave few symmetries, so each is tried.

use std::sync::Arc;

use pavane::Limits;

use super::lines::Lines;
use crate::Failure;
use crate::sudoku::symmetry::turns;
use crate::sudoku::{Rules, SIDES};

pub(in crate::sudoku) struct Listed {
    /// The least of the turns and reflections of the rules.
    pub(super) rules: Arc<Rules>,
    /// For each symmetry, the puzzle's cell that goes to each cell.
    sources: Vec<u16>,
    /// For each digit, the set of those that it may be relabelled as.
    classes: Vec<u64>,
    /// Whether the digits may be counted from the top instead.
    is_reversible: bool,
}

impl Listed {
    pub(super) fn new(rules: &Rules, limits: &Limits) -> Result<Self, Failure> {
        let side = rules.side();
        let turned = turns(rules).into_iter().filter_map(|images| Some((rules.moved(&images)?, images)));
        let mut turned: Vec<_> = turned.map(|(rules, images)| (rules.to_string(), rules, images)).collect();
        turned.sort_by(|one, other| one.0.cmp(&other.0));
        let mut sources = Vec::new();
        for (.., images) in turned.iter().take_while(|turn| turn.0 == turned[0].0) {
            let start = sources.len();
            sources.resize(start + images.len(), 0);
            for (&image, cell) in images.iter().zip(0..) {
                sources[start + image] = cell;
            }
        }
        let rules = turned.swap_remove(0).1;
        let pairs = rules.pairs();
        let counts_digits =
            !rules.constraints().is_empty() || pairs.iter().any(|pair| !pair.relation.is_difference());
        let allowed: Vec<u64> = (0..rules.cell_count()).map(|cell| rules.digits(cell)).collect();
        let are_alike =
            |one: usize, other: usize| allowed.iter().all(|digits| digits >> one & 1 == digits >> other & 1);
        let class = |digit| {
            let alike =
                (1..=side).filter(|&other| other == digit || !counts_digits && are_alike(digit, other));
            alike.fold(0, |class, other| class | 1 << other)
        };
        let classes: Vec<u64> = (0..=side).map(class).collect();
        let has_only_full_extras = pairs.is_empty()
            && classes[1].count_ones() as usize == side
            && allowed.iter().all(|&digits| digits == classes[1])
            && !rules.is_samurai()
            && rules.extras().iter().all(|extra| extra.len() == side);
        if let Some((height, width)) = rules.boxes().filter(|_| has_only_full_extras) {
            let turn = &sources[..rules.cell_count()];
            sources = Lines::list(&rules, [height, width], limits)?
                .into_iter()
                .map(|cell| turn[usize::from(cell)])
                .collect();
        }
        let is_reversible = counts_digits
            && rules.survives_reversal()
            && (1..=side).all(|digit| are_alike(digit, side + 1 - digit));
        Ok(Self { rules: Arc::new(rules), sources, classes, is_reversible })
    }

    /// The least image of the clues, with each digit given the lowest label that is left to it.
    pub(super) fn least(&self, clues: &[u8]) -> Vec<u8> {
        let top = self.rules.side() as u8 + 1;
        let reversed =
            self.is_reversible.then(|| clues.iter().map(|&clue| (top - clue) % top).collect::<Vec<_>>());
        let mut least = vec![u8::MAX; clues.len()];
        for clues in [clues].into_iter().chain(reversed.as_deref()) {
            for sources in self.sources.chunks(clues.len()) {
                let mut labels = [0; *SIDES.end() + 1];
                let mut taken = 0;
                let mut is_less = false;
                for (own, &source) in least.iter_mut().zip(sources) {
                    let digit = usize::from(clues[usize::from(source)]);
                    if digit != 0 && labels[digit] == 0 {
                        labels[digit] = (self.classes[digit] & !taken).trailing_zeros() as u8;
                        taken |= 1 << labels[digit];
                    }
                    if !is_less && labels[digit] > *own {
                        break;
                    }
                    is_less |= labels[digit] < *own;
                    *own = labels[digit];
                }
            }
        }
        least
    }
}
