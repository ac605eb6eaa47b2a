//! Names for items that Knuth's programs can read.

use pavane::{ItemId, Problem};

/// The most bytes of a name that they keep.
const LONGEST: usize = 8;

/// Names an item. A name that is too long is cut, and ends in the item's number to keep it apart.
pub(crate) fn name_briefly(problem: &mut Problem, item: ItemId, name: &str) {
    if name.len() <= LONGEST { problem.name_item(item, name) } else { name_by_number(problem, item, name) }
}

/// Names an item by as much of `stem` as fits before `~` and its number.
pub(crate) fn name_by_number(problem: &mut Problem, item: ItemId, stem: &str) {
    let number = format!("~{}", item.index() + 1);
    let fits = |&end: &usize| stem.is_char_boundary(end);
    let end = (0..=LONGEST.saturating_sub(number.len())).rfind(fits).unwrap_or(0);
    problem.name_item(item, &format!("{}{number}", &stem[..end]));
}
