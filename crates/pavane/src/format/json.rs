//! Pavane's own format, which holds everything that a problem has.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::words::{Draft, colour_names, safe_names};
use crate::input::ReadError;
use crate::problem::Origin;
use crate::{ItemKind, Problem};

const VERSION: u64 = 1;

/// Items and options stay raw at first, so that a fault in one can be traced to its line.
#[derive(Deserialize)]
struct Document<'a> {
    version: Option<u64>,
    part: Option<Origin>,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    options: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    secondary: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<u32>,
    /// The inner `None` is JSON's `null`: no upper bound.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    max: Option<Option<u32>>,
}

fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(field).map(Some)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    items: Vec<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    colours: BTreeMap<Cow<'a, str>, Cow<'a, str>>,
    /// Raw, because a float would round it.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Box<RawValue>>,
}

type Fault = Box<dyn std::error::Error>;

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let document: Document = serde_json::from_str(text)
        .map_err(|error| ReadError::at(error.line().max(1), without_place(&error)))?;
    let (Some(VERSION), Some(items), Some(options)) = (document.version, document.items, document.options)
    else {
        return Err(ReadError::at(
            1,
            match document.version {
                Some(version) if version > VERSION => {
                    format!("version {version} needs a later release of Pavane")
                }
                _ => format!("a problem in JSON has `\"version\": {VERSION}`, `\"items\"` and `\"options\"`"),
            },
        ));
    };
    let locate = |value: &RawValue, fault: Fault| {
        let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
        let cause = fault.downcast_ref().map_or_else(|| fault.to_string(), without_place);
        ReadError::at(1 + text[..offset].matches('\n').count(), cause)
    };
    let mut draft = Draft::default();
    draft.problem.origin = document.part;
    for item in items {
        add_item(&mut draft, item.get()).map_err(|fault| locate(item, fault))?;
    }
    for option in options {
        add_option(&mut draft, option.get()).map_err(|fault| locate(option, fault))?;
    }
    Ok(draft.problem)
}

fn without_place(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).into()
}

fn add_item(draft: &mut Draft, json: &str) -> Result<(), Fault> {
    let item = match json.starts_with('{') {
        true => serde_json::from_str(json)?,
        false => Item { name: serde_json::from_str(json)?, ..Item::default() },
    };
    let min = item.min.unwrap_or(1);
    let kind = match item {
        Item { secondary: false, max, .. } => {
            ItemKind::Primary { min, max: max.map_or(min.max(1), |max| max.unwrap_or(ItemKind::UNBOUNDED)) }
        }
        Item { min: None, max: None, .. } => ItemKind::Secondary,
        _ => return Err(format!("item `{}` is secondary, so it takes no bounds", item.name).into()),
    };
    draft.declare(&item.name, kind)?;
    Ok(())
}

fn add_option(draft: &mut Draft, json: &str) -> Result<(), Fault> {
    let mut choice = match json.starts_with('{') {
        true => serde_json::from_str(json)?,
        false => Choice { items: serde_json::from_str(json)?, ..Choice::default() },
    };
    let mut entries = Vec::with_capacity(choice.items.len());
    for name in &choice.items {
        entries
            .push((draft.declared(name)?, choice.colours.remove(name).map(|colour| draft.colour(&colour))));
    }
    if let Some(name) = choice.colours.keys().next() {
        return Err(format!("item `{name}` has a colour, but is not in this option").into());
    }
    let cost = choice.cost.map(|cost| cost.get().trim_matches('"').parse()).transpose()?;
    let option = draft.problem.add_option_with(entries, cost)?;
    choice.name.iter().for_each(|name| draft.problem.name_option(option, name));
    Ok(())
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let names = safe_names(problem.items().map(|item| problem.item_name(item)), |_| false);
    let colours = colour_names(problem, |_| false);
    let start_entry =
        |out: &mut dyn Write, index| out.write_all(if index == 0 { b"\n    " } else { b",\n    " });
    write!(out, "{{\n  \"version\": {VERSION},\n  ")?;
    if let Some(origin) = &problem.origin {
        write!(out, "\"part\": {},\n  ", serde_json::to_string(origin)?)?;
    }
    write!(out, "\"items\": [")?;
    for (item, name) in problem.items().zip(&names) {
        start_entry(out, item.index())?;
        let plain = Item { name: name.clone(), ..Item::default() };
        match problem.kind(item) {
            ItemKind::ONCE => serde_json::to_writer(&mut *out, name),
            ItemKind::Secondary => serde_json::to_writer(&mut *out, &Item { secondary: true, ..plain }),
            ItemKind::Primary { min, max } => {
                let max = Some(Some(max).filter(|&max| max != ItemKind::UNBOUNDED));
                serde_json::to_writer(&mut *out, &Item { min: Some(min), max, ..plain })
            }
        }?;
    }
    write!(out, "\n  ],\n  \"options\": [")?;
    for option in problem.options() {
        start_entry(out, option.index())?;
        let name_of = |item: crate::ItemId| Cow::from(&names[item.index()]);
        let coloured = problem.entries(option).filter_map(|(item, colour)| Some((item, colour?)));
        let choice = Choice {
            name: problem.has_option_names().then(|| problem.option_name(option)),
            items: problem.items_of(option).iter().copied().map(name_of).collect(),
            colours: coloured.map(|(item, colour)| (name_of(item), Cow::from(&colours[&colour]))).collect(),
            cost: problem
                .has_costs()
                .then(|| RawValue::from_string(problem.cost(option).to_string()))
                .transpose()?,
        };
        serde_json::to_writer(&mut *out, &choice)?;
    }
    writeln!(out, "\n  ]\n}}")
}
