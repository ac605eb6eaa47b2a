//! The weights of items, from a table.

use super::figures::{Figures, Headings};
use crate::input::ReadError;
use crate::{Cost, Problem, ProblemError, Weights};

/// What a table says that each item is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightTable {
    /// A weight for each item, by its index. An item that the table does not list weighs 1.
    pub of_items: Vec<Cost>,
    /// The lines that name no item of the problem, in order. Where items need no declaring, these may be
    /// items that no option covers.
    pub unknown: Vec<(String, Cost)>,
}

impl WeightTable {
    /// The weights for the problem that it was read for. Unknown names stand for items that no option covers.
    pub fn weights(&self, problem: &Problem) -> Result<Weights, ProblemError> {
        let known = self.of_items.iter().copied().take(problem.own_item_count());
        Weights::new(problem, known.chain(self.unknown.iter().map(|&(_, weight)| weight)))
    }
}

/// Reads CSV with a line for each `item,weight`, perhaps under a header. An item with no name goes by its
/// number from 1.
///
/// ```
/// use pavane::{Cost, format};
///
/// let problem = format::parse("north: Ayr Oban\n", None)?.problem;
/// let weights = format::parse_weights("town,people\nOban,8500\nWick,7000\n", &problem)?;
/// assert_eq!(weights.of_items, [Cost::from(1), Cost::from(8500)]);
/// assert_eq!(weights.unknown, [("Wick".into(), Cost::from(7000))]);
/// # Ok::<(), pavane::input::ReadError>(())
/// ```
pub fn parse_weights(text: &str, problem: &Problem) -> Result<WeightTable, ReadError> {
    let names = || problem.items().take(problem.own_item_count()).map(|item| (item, problem.item_name(item)));
    let headings = Headings { name: "item", number: "weight" };
    let mut figures = Figures::parse(text, headings, names().map(|named| named.1))?;
    let mut of_items = vec![Cost::from(1); problem.item_count()];
    for (item, name) in names() {
        let Some(figure) = figures.take(&name) else { continue };
        if !problem.has_weight(item) {
            let cause = match problem.kind(item).is_primary() {
                true => ProblemError::Weightless(name.into()).to_string(),
                false => format!("item `{name}` is secondary, and only primary items have a weight"),
            };
            return Err(ReadError::at(figure.line, cause));
        }
        of_items[item.index()] = figure.number;
    }
    let unknown = figures.left_over().map(|figure| (figure.name, figure.number)).collect();
    Ok(WeightTable { of_items, unknown })
}
