//! The words after a piece's name, such as `2, no flip`.

use std::ops::RangeInclusive;

use crate::Result;
use crate::error::bail;
use crate::packing::puzzle::parse_copies;

/// What a piece's line says of it. The rest comes from the file's defaults.
#[derive(Clone, Default)]
pub(super) struct Traits {
    pub copies: Option<RangeInclusive<usize>>,
    pub turn: Option<bool>,
    pub flip: Option<bool>,
    pub at: Option<String>,
}

pub(super) fn parse_traits(text: &str) -> Result<Traits> {
    let mut traits = Traits::default();
    let mut wants_copies = false;
    let lower = text.to_lowercase();
    let mut words = lower.split([',', ' ', '\t', '=']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let (word, allowed) = match word.strip_prefix("no-") {
            Some(word) => (word, false),
            None if word == "no" => (words.next().unwrap_or(word), false),
            None => (word, true),
        };
        let is_repeated = match word {
            "turn" => traits.turn.replace(allowed).is_some(),
            "flip" => traits.flip.replace(allowed).is_some(),
            _ if !allowed => bail!("`no` goes before turn or flip, not before `{word}`"),
            "at" => traits.at.replace(words.next().unwrap_or_default().to_owned()).is_some(),
            "copies" | "count" => {
                wants_copies = true;
                false
            }
            _ => match parse_copies(word.strip_prefix('x').unwrap_or(word)) {
                Ok(copies) => traits.copies.replace(copies).is_some(),
                Err(_) => {
                    bail!("`{word}` is none of: copies (3, 0-2, 1+, any), no turn, no flip, flip, at r1c1")
                }
            },
        };
        if is_repeated {
            bail!("`{word}` says again what this line has already said");
        }
    }
    if wants_copies && traits.copies.is_none() {
        bail!("`copies` needs a number: 3, 0-2, 1+ or any");
    }
    Ok(traits)
}
