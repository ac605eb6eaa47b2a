//! The sets of digits that can fill a killer cage.

/// Calls `visit` with `chosen` and each set of `count` digits up to `highest` that adds up to `sum`.
/// Digit `d` is bit `d`. Stops when `visit` says false.
pub(super) fn digit_sets(
    sum: usize,
    count: usize,
    highest: usize,
    chosen: u64,
    visit: &mut dyn FnMut(u64) -> bool,
) -> bool {
    let least = count * (count + 1) / 2;
    if count > highest || sum < least || sum > least + count * (highest - count) {
        return true;
    }
    if count == 0 {
        return visit(chosen);
    }
    (1..=highest.min(sum))
        .all(|digit| digit_sets(sum - digit, count - 1, digit - 1, chosen | 1 << digit, visit))
}
