//! The sets of digits that can fill a killer cage.

/// Calls `visit` with each set of `count` digits up to `highest`, all `allowed`, that adds up to `sum`.
/// Digit `d` is bit `d`. Stops when `visit` says false.
pub(super) fn digit_sets(
    sum: usize,
    count: usize,
    highest: usize,
    allowed: u64,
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
        .filter(|digit| allowed >> digit & 1 == 1)
        .all(|digit| digit_sets(sum - digit, count - 1, digit - 1, allowed, chosen | 1 << digit, visit))
}
