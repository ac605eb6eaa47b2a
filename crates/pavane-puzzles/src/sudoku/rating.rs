//! How hard a step or a puzzle is.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pavane::Cost;

use crate::error::bail;
use crate::{Error, Result};

/// A rating on Sudoku Explainer's scale, which runs in tenths from 1.0 to about 12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(u8);

impl Rating {
    /// Above every rating that a puzzle gets. It ends a range that has no upper limit.
    pub const MAX: Self = Self(u8::MAX);

    /// The rating 4.2 is 42 tenths.
    pub const fn from_tenths(tenths: u8) -> Self {
        Self(tenths)
    }

    /// The rating times ten.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The rating as a number.
    pub fn value(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    /// The level that it falls in.
    pub fn level(self) -> Level {
        Level::ALL.into_iter().find(|level| level.ratings().contains(&self)).unwrap_or(Level::Extreme)
    }

    /// Reads `4.2`, `4-5`, or `8+` for 8 and above.
    pub fn range(text: &str) -> Result<RangeInclusive<Self>> {
        let text = text.trim();
        let (least, most) = match text.split_once("..").or(text.split_once(['-', ':', '+'])) {
            Some((least, "")) => (least.parse()?, Self::MAX),
            Some((least, most)) if !text.contains('+') => (least.parse()?, most.parse()?),
            _ => (text.parse()?, text.parse()?),
        };
        if least > most {
            bail!("no rating is from {least} up to {most}");
        }
        Ok(least..=most)
    }
}

impl FromStr for Rating {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let tenths =
            format!("{}e1", text.trim()).parse::<Cost>().ok().and_then(|it| it.to_string().parse().ok());
        let Some(tenths) = tenths else {
            bail!("expected a rating with one decimal at most, or a range, such as 4.2, 4-5 or 8+");
        };
        Ok(Self(tenths))
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// A band of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Up to 1.5: hidden singles.
    Easy,
    /// Up to 2.5: naked singles, and what else can be seen without pencil marks.
    Medium,
    /// Up to 3.9: locked candidates, pairs, naked triples and small fish.
    Hard,
    /// Up to 6.9: wings, uniqueness, and chains on one digit.
    Expert,
    /// From 7.0: forcing chains.
    Extreme,
}

impl Level {
    /// From the easiest.
    pub const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Extreme];

    /// The ratings that it holds.
    pub fn ratings(self) -> RangeInclusive<Rating> {
        let (least, most) = [(0, 15), (16, 25), (26, 39), (40, 69), (70, u8::MAX)][self as usize];
        Rating(least)..=Rating(most)
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "extreme"][self as usize]
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let level = Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name));
        level.ok_or_else(|| Error::new("choose easy, medium, hard, expert or extreme"))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
