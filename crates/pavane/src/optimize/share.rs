//! A share of the weight.

use std::fmt;
use std::str::FromStr;

use crate::Cost;

/// An exact share, from 0% to 100%. It is written with its sign, as in `"99.5%".parse()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share {
    percent: Cost,
}

impl Share {
    /// `None` above 100.
    pub fn percent(percent: Cost) -> Option<Self> {
        (percent <= 100.into()).then_some(Self { percent })
    }

    /// The fewest units that make this share of `total`.
    pub(crate) fn of(self, total: u128) -> u128 {
        u128::try_from((self.percent.times(total) + 99_u8) / 100_u8)
            .expect("a share is no more than the whole")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent)
    }
}

/// A text is not a share.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a share: write a percentage from 0% to 100% with its sign, such as 95%")]
pub struct ParseShareError(String);

impl FromStr for Share {
    type Err = ParseShareError;

    /// A bare number is refused: 1 might be all, a hundredth, or a weight.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.strip_suffix('%').and_then(|number| number.trim().parse().ok());
        percent.and_then(Self::percent).ok_or_else(|| ParseShareError(text.into()))
    }
}
