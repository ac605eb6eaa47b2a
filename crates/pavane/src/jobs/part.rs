//! A share of a problem's solutions, as a problem of its own.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ItemKind, OptionId, Problem};

/// Where a part stands in the problem that it was split from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The same for all parts of one split, and for no others.
    pub split: String,
    /// This part's number, from 1.
    pub number: usize,
    /// The number of parts.
    pub of: usize,
    /// The number of the whole's items. Any after them only confine the part to its share.
    pub items: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} in split {}", self.number, self.of, self.split)
    }
}

impl Problem {
    /// Where it stands in the whole, if it is a part of a [split](super::split).
    pub fn place(&self) -> Option<Place> {
        converted(self.origin.as_ref()?)
    }
}

/// A problem carries its place as fields that mean nothing to it.
fn converted<T: DeserializeOwned>(fields: &impl Serialize) -> Option<T> {
    serde_json::to_value(fields).and_then(serde_json::from_value).ok()
}

/// Conditions on a set of options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Share {
    /// It holds some option of each group. The flag says that no exact solution can hold two.
    pub required: Vec<(Vec<OptionId>, bool)>,
    /// It holds none of these.
    pub excluded: Vec<OptionId>,
}

/// One of the parts that [`split`](super::split) makes. It is small; [`Part::of`] spells it out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub(super) place: Place,
    pub(super) share: Share,
}

impl Part {
    /// The part as a problem, given the `whole` that was split. Options keep their numbers and costs.
    ///
    /// # Panics
    /// It may, if `whole` is another problem.
    pub fn of(&self, whole: &Problem) -> Problem {
        let mut part = self.share.of(whole);
        part.origin = converted(&self.place);
        part
    }
}

impl Share {
    /// The two halves: with some option of `group`, which is ascending, and with none.
    pub fn divide(self, group: Vec<OptionId>, is_exclusive: bool) -> [Self; 2] {
        let mut some = self.clone();
        let mut none = self;
        none.excluded.extend(&group);
        some.required.retain(|(wider, _)| !group.iter().all(|option| wider.binary_search(option).is_ok()));
        some.required.push((group, is_exclusive));
        [some, none]
    }

    /// A required group becomes one more item, and an excluded option loses its items.
    pub fn of(&self, whole: &Problem) -> Problem {
        const FITS: &str = "a part is hardly larger than the whole";
        let mut part = whole.without_options();
        let mut groups = Vec::new();
        for (group, is_exclusive) in &self.required {
            let max = if *is_exclusive { 1 } else { ItemKind::UNBOUNDED };
            let item = part.add_item(ItemKind::Primary { min: 1, max }).expect(FITS);
            part.name_item(item, &format!("share-{}", item.index() + 1));
            groups.push((group, item));
        }
        let mut is_kept = vec![true; whole.option_count()];
        for option in &self.excluded {
            is_kept[option.index()] = false;
        }
        for option in whole.options() {
            let added = groups.iter().filter(|(group, _)| group.binary_search(&option).is_ok());
            let entries = whole.entries(option).chain(added.map(|&(_, item)| (item, None)));
            let cost = whole.has_costs().then(|| whole.cost(option));
            part.add_option_with(entries.filter(|_| is_kept[option.index()]), cost).expect(FITS);
        }
        part
    }
}
