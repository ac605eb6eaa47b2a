//! Products of very many large numbers.

use num_bigint::BigUint;

use super::meter::Meter;
use super::outcome::Stop;

/// Multiplies in pairs, which keeps a million factors from taking quadratic time.
pub(crate) fn product(mut factors: Vec<BigUint>, meter: &mut Meter) -> Result<BigUint, Stop> {
    while factors.len() > 1 {
        let multiply = |pair: &[BigUint]| meter.spend(50 + pair[0].bits()).map(|()| pair.iter().product());
        factors = factors.chunks(2).map(multiply).collect::<Result<_, _>>()?;
    }
    Ok(factors.pop().unwrap_or_else(|| 1u8.into()))
}
