//! Exact decimal costs.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use super::{OptionId, ProblemError};

/// A non-negative decimal of up to 38 digits, kept exactly.
///
/// ```
/// use pavane::Cost;
///
/// let sum = "0.1".parse::<Cost>()?.checked_add("0.2".parse()?);
/// assert_eq!(sum.unwrap().to_string(), "0.3");
/// # Ok::<(), pavane::ParseCostError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cost {
    /// Ends in 0 only when `decimals` is 0, so equal costs have equal fields.
    units: u128,
    decimals: u8,
}

impl Cost {
    /// The cost `units / 10^decimals`.
    pub fn new(mut units: u128, mut decimals: u8) -> Self {
        while decimals > 0 && units.is_multiple_of(10) {
            units /= 10;
            decimals -= 1;
        }
        Self { units, decimals }
    }

    /// The sum, unless it needs too many digits.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        Some(Self::new(self.floor_units(decimals)?.checked_add(other.floor_units(decimals)?)?, decimals))
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The cost times `units`, rounded up.
    pub(crate) fn times(self, units: u128) -> BigUint {
        let power = BigUint::from(10_u8).pow(self.decimals.into());
        (BigUint::from(self.units) * units + &power - 1_u8) / power
    }

    /// The cost in units of `10^-decimals`, rounded down, unless that overflows.
    pub(crate) fn floor_units(self, decimals: u8) -> Option<u128> {
        let factor = 10u128.checked_pow(decimals.abs_diff(self.decimals).into());
        if decimals < self.decimals || self.units == 0 {
            Some(factor.map_or(0, |factor| self.units / factor))
        } else {
            self.units.checked_mul(factor?)
        }
    }
}

impl From<u64> for Cost {
    fn from(whole: u64) -> Self {
        Self { units: whole.into(), decimals: 0 }
    }
}

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let decimals = self.decimals.max(other.decimals);
        // At most one side is scaled up, and if that overflows it is the larger.
        let key = |cost: &Self| cost.floor_units(decimals).map_or((true, 0), |units| (false, units));
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = usize::from(self.decimals);
        let mut digits = format!("{:01$}", self.units, decimals + 1);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        f.pad(&digits)
    }
}

/// A text is not a cost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a cost: write a non-negative decimal of at most 38 digits, such as 5 or 2.5")]
pub struct ParseCostError(String);

/// Reads `5`, `2.50`, `.5` and `1e-3`.
impl FromStr for Cost {
    type Err = ParseCostError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let number = number.strip_prefix('+').unwrap_or(number);
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            if whole.is_empty() && fraction.is_empty() {
                return None;
            }
            let fraction = fraction.trim_end_matches('0');
            let units = (whole.chars().chain(fraction.chars()))
                .try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))?;
            let decimals = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
            let places = u8::try_from(decimals.abs()).ok()?;
            Some(if decimals < 0 {
                Self::new(Self::new(units, 0).floor_units(places)?, 0)
            } else {
                Self::new(units, places)
            })
        };
        parse().ok_or_else(|| ParseCostError(text.into()))
    }
}

/// The costs of a problem's options, at one scale at which their sum fits.
#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    /// One for each option, or empty if they have none.
    units: Vec<u128>,
    decimals: u8,
    total: u128,
}

impl Costs {
    /// Gives the newest option its cost.
    pub fn push(&mut self, option: usize, cost: Option<Cost>) -> Result<(), ProblemError> {
        let cost = match cost {
            Some(cost) if self.units.len() == option => cost,
            None if !self.is_given() => return Ok(()),
            _ => return Err(ProblemError::MissingCost(OptionId::new(self.units.len()))),
        };
        let old = self.decimals;
        let decimals = self.decimals.max(cost.decimals);
        let rescale = |units| Cost { units, decimals: old }.floor_units(decimals);
        let units = cost.floor_units(decimals).ok_or(ProblemError::CostOverflow)?;
        let total = rescale(self.total).and_then(|total| total.checked_add(units));
        let total = total.filter(|&total| total < 10u128.pow(38));
        self.total = total.ok_or(ProblemError::CostOverflow)?;
        if decimals != old {
            for earlier in &mut self.units {
                *earlier = rescale(*earlier).expect("no larger than the total");
            }
            self.decimals = decimals;
        }
        self.units.push(units);
        Ok(())
    }

    pub fn fill_with_zeros(&mut self, options: usize) {
        self.units.resize(options, 0);
    }

    pub fn is_given(&self) -> bool {
        !self.units.is_empty()
    }

    pub fn units(&self, option: usize) -> u128 {
        self.units.get(option).copied().unwrap_or(1)
    }

    pub fn decimals(&self) -> u8 {
        self.decimals
    }
}
