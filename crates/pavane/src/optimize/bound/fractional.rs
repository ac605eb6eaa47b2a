//! The fractional knapsack, by selection in linear time.

/// Something of which any share may be taken.
#[derive(Clone, Copy)]
pub(crate) struct Lot {
    pub option: u32,
    /// Its worth for each unit of its size.
    pub rate: f64,
    pub size: f64,
}

/// Moves the lots that fill `room` best to the front. Gives the place of the first that does not fit whole, and
/// the share of it that does. `None` if all fit.
pub(crate) fn fill(lots: &mut [Lot], mut room: f64) -> Option<(usize, f64)> {
    let mut open = 0..lots.len();
    while !open.is_empty() {
        let half = open.len() / 2;
        let middle = open.start + half;
        let (better, pivot, _) =
            lots[open.clone()].select_nth_unstable_by(half, |a, b| b.rate.total_cmp(&a.rate));
        let before: f64 = better.iter().map(|lot| lot.size).sum();
        if half > 0 && before > room {
            open.end = middle;
        } else if before + pivot.size > room {
            return Some((middle, ((room - before) / pivot.size).max(0.0)));
        } else {
            room -= before + pivot.size;
            open.start = middle + 1;
        }
    }
    // Rounding can leave room in lots that were found to overfill it.
    (open.end < lots.len()).then_some((open.end, 0.0))
}

/// The price of a unit of size at which no more is wanted than fits.
pub(crate) fn price(lots: &mut [Lot], room: f64) -> f64 {
    fill(lots, room).map_or(0.0, |(place, _)| lots[place].rate)
}
