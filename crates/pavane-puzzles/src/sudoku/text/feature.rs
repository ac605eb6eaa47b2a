//! The kinds of rule that a title may announce, as in "Killer no. 5". The puzzle must then have them.

use super::title::{has_any, has_pair, is_credit};
use crate::sudoku::markings::usual_gap;
use crate::sudoku::{Global, Mark, Rules};

/// A kind of rule.
#[derive(Debug)]
pub(super) struct Feature {
    /// Words that name it.
    pub(super) names: &'static [&'static str],
    /// Pairs of words that do, in either order.
    pairs: &'static [[&'static str; 2]],
    /// The line that states it.
    pub(super) rule: &'static str,
    pub(super) is_in: fn(&Rules) -> bool,
}

fn has_mark(rules: &Rules, is_it: impl Fn(Mark) -> bool) -> bool {
    rules.markings().iter().any(|marking| is_it(marking.mark))
}

pub(super) const SAMURAI: &str = "shape: samurai";

pub(super) static FEATURES: [Feature; 17] = [
    Feature {
        names: &["killer", "cage", "cages"],
        pairs: &[],
        rule: "cages:",
        is_in: |rules| rules.all_cages().next().is_some(),
    },
    Feature {
        names: &["jigsaw", "irregular", "squiggly", "nonomino", "region", "regions"],
        pairs: &[],
        rule: "regions:",
        is_in: |rules| rules.boxes().is_none(),
    },
    Feature {
        names: &["diagonal", "diagonals", "sudokux", "xsudoku"],
        pairs: &[["sudoku", "x"], ["samurai", "x"], ["killer", "x"]],
        rule: "extra: diagonals",
        is_in: |rules| rules.has_extras(&rules.diagonals()),
    },
    Feature {
        names: &["windoku", "window", "windows", "hyper", "hypersudoku"],
        pairs: &[],
        rule: "extra: windows",
        is_in: |rules| rules.has_extras(&rules.windows()),
    },
    Feature { names: &["samurai", "gattai"], pairs: &[], rule: SAMURAI, is_in: Rules::is_samurai },
    Feature {
        names: &["antiknight", "knight", "knights"],
        pairs: &[],
        rule: "extra: anti-knight",
        is_in: |rules| rules.globals().contains(&Global::AntiKnight),
    },
    Feature {
        names: &["antiking"],
        pairs: &[["anti", "king"], ["no", "touch"]],
        rule: "extra: anti-king",
        is_in: |rules| rules.globals().contains(&Global::AntiKing),
    },
    Feature {
        names: &["consecutive", "nonconsecutive"],
        pairs: &[],
        rule: "extra: non-consecutive",
        is_in: |rules| rules.globals().contains(&Global::NonConsecutive),
    },
    Feature {
        names: &["alldots"],
        pairs: &[["all", "dots"], ["possible", "dots"], ["strict", "kropki"], ["full", "kropki"]],
        rule: "extra: all-dots",
        is_in: |rules| rules.globals().contains(&Global::AllDots),
    },
    Feature {
        names: &["kropki"],
        pairs: &[["white", "dot"], ["white", "dots"], ["black", "dot"], ["black", "dots"]],
        rule: "white-dot:",
        is_in: |rules| has_mark(rules, Mark::is_dot) || rules.globals().contains(&Global::AllDots),
    },
    Feature {
        names: &[],
        pairs: &[["even", "cells"], ["even", "sudoku"], ["odd", "cells"], ["odd", "even"], ["odd", "sudoku"]],
        rule: "odd:",
        is_in: |rules| has_mark(rules, |mark| matches!(mark, Mark::Odd | Mark::Even)),
    },
    Feature {
        names: &["thermo", "thermos", "thermometer", "thermometers"],
        pairs: &[],
        rule: "thermo:",
        is_in: |rules| has_mark(rules, |mark| mark == Mark::Thermometer),
    },
    Feature {
        names: &["arrow", "arrows"],
        pairs: &[],
        rule: "arrow:",
        is_in: |rules| has_mark(rules, |mark| matches!(mark, Mark::Arrow { .. })),
    },
    Feature {
        names: &["whisper", "whispers"],
        pairs: &[],
        rule: "whisper:",
        is_in: |rules| has_mark(rules, |mark| matches!(mark, Mark::Whisper { .. })),
    },
    Feature {
        names: &[],
        pairs: &[["german", "whisper"], ["german", "whispers"]],
        rule: "whisper:",
        is_in: |rules| has_mark(rules, |mark| mark == Mark::Whisper { gap: usual_gap(rules.side()) }),
    },
    Feature {
        names: &[],
        pairs: &[["dutch", "whisper"], ["dutch", "whispers"]],
        rule: "whisper: 4",
        is_in: |rules| has_mark(rules, |mark| mark == Mark::Whisper { gap: 4 }),
    },
    Feature {
        names: &["renban", "renbans"],
        pairs: &[],
        rule: "renban:",
        is_in: |rules| has_mark(rules, |mark| mark == Mark::Renban),
    },
];

impl Feature {
    /// The kinds of rule that a text speaks of.
    pub(super) fn named_in(text: &str) -> impl Iterator<Item = &'static Self> {
        let is_credit = is_credit(text);
        FEATURES.iter().filter(move |it| !is_credit && (has_any(it.names, text) || has_pair(it.pairs, text)))
    }
}
