//! Products of very many large numbers.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::meter::Meter;
use super::outcome::Stop;

pub(crate) fn product(factors: Vec<BigUint>, meter: &mut Meter) -> Result<BigUint, Stop> {
    let product = in_pairs(factors, |a, b| meter.spend(50 + a.bits()).map(|()| a * b))?;
    Ok(product.unwrap_or_else(|| 1u8.into()))
}

/// Multiplies in pairs, which keeps a million factors from taking quadratic time. `None` if there are none.
pub(crate) fn in_pairs<T>(
    factors: Vec<T>,
    mut multiply: impl FnMut(T, T) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    let mut queue = VecDeque::from(factors);
    while let Some(first) = queue.pop_front() {
        let Some(second) = queue.pop_front() else { return Ok(Some(first)) };
        queue.push_back(multiply(first, second)?);
    }
    Ok(None)
}
