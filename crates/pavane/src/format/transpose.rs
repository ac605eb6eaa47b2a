//! Exchanges items and options.

use super::orlib::add_options_by_pairs;
use crate::input::ReadError;
use crate::{Cost, ItemId, ItemKind, OptionId, Problem};

pub(super) fn transposed(problem: &Problem, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    if problem.origin.is_some() {
        return Err(ReadError::new("a part cannot be transposed; transpose the problem as it is split"));
    }
    if let Some(item) = problem.items().find(|&item| problem.kind(item) != ItemKind::ONCE) {
        let fault = if problem.kind(item).is_primary() { "has bounds" } else { "is secondary" };
        let name = problem.item_name(item);
        return Err(ReadError::new(format!("item `{name}` {fault}, so it cannot become an option")));
    }
    if problem.options().any(|option| problem.cost(option) != Cost::from(1)) {
        warnings
            .push("the file's costs are left out, since transposing turns their options into items".into());
    }
    let mut turned = Problem::with_items(problem.option_count()).map_err(ReadError::new)?;
    let pairs = problem.options().flat_map(|option| {
        problem.items_of(option).iter().map(move |item| (item.index() as u32, ItemId::new(option.index())))
    });
    add_options_by_pairs(&mut turned, problem.item_count(), pairs, |_| None)?;
    for option in problem.options().take_while(|_| problem.has_option_names()) {
        turned.name_item(ItemId::new(option.index()), &problem.option_name(option));
    }
    for item in problem.items().take_while(|_| problem.has_item_names()) {
        turned.name_option(OptionId::new(item.index()), &problem.item_name(item));
    }
    Ok(turned)
}
