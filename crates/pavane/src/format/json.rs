//! Pavane's own format, which holds everything that a problem has, and plain objects from names to lists.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::words::{Draft, colour_names, safe_names};
use crate::input::{ReadError, shown};
use crate::problem::ShareMark;
use crate::{ItemId, ItemKind, Problem, ProblemError};

/// In version 1, an option without a cost costs 0 if any has one. Since then it is an error.
const VERSION: u64 = 2;

/// The fields that a document may have. The last few are notes, which change no answer.
const FIELDS: [&str; 9] =
    ["version", "part", "items", "options", "name", "title", "description", "comment", "$schema"];

/// An object's fields in order. Unlike a map, it does not hide a key that comes twice.
#[derive(Default)]
struct Fields<V>(Vec<(String, V)>);

impl<V> Fields<V> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<V: Serialize> Serialize for Fields<V> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Fields<V> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, V: Deserialize<'de>> serde::de::Visitor<'de> for Fields<V> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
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
struct WrittenOption<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    items: Vec<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    colours: Fields<Cow<'a, str>>,
    /// Raw, because a float would round it.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Box<RawValue>>,
}

type Fault = Box<dyn std::error::Error>;

/// The parts of a document stay raw at first, so that a fault in one can be traced to its line.
struct Document<'a> {
    text: &'a str,
    fields: Fields<&'a RawValue>,
}

impl<'a> Document<'a> {
    fn locate(&self, value: &RawValue, fault: impl Into<Fault>) -> ReadError {
        let fault = fault.into();
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let cause = fault.downcast_ref().map_or_else(|| fault.to_string(), in_words);
        ReadError::at(1 + self.text[..offset].matches('\n').count(), cause)
    }

    /// Whether it is not in Pavane's own format, nor in that format with the version left out.
    fn is_lists(&self) -> bool {
        let has = |name| self.fields.0.iter().any(|field| field.0 == name);
        let has_version =
            self.fields.0.iter().any(|field| field.0 == "version" && !field.1.get().starts_with('['));
        !(self.fields.is_empty() || has_version || (has("items") && has("options")))
    }

    fn field<T: Deserialize<'a>>(&self, name: &str) -> Result<Option<T>, ReadError> {
        let mut values = self.fields.0.iter().filter(|field| field.0 == name).map(|field| field.1);
        match (values.next(), values.next()) {
            (_, Some(again)) => Err(self.locate(again, format!("`{name}` is given twice"))),
            (Some(value), None) => {
                serde_json::from_str(value.get()).map_err(|error| self.locate(value, error))
            }
            (None, None) => Ok(None),
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Problem, ReadError> {
    let document = Document { text, fields: serde_json::from_str(text).map_err(locate_syntax)? };
    if document.is_lists() {
        return parse_lists(&document);
    }
    let version = document.field::<u64>("version")?;
    if let Some(version) = version.filter(|&version| version > VERSION) {
        return Err(ReadError::at(1, format!("version {version} needs a later release of Pavane")));
    }
    let list = |name| document.field::<Vec<&RawValue>>(name);
    let (Some(version @ 1..), Some(items), Some(options)) = (version, list("items")?, list("options")?)
    else {
        let cause = format!("a problem in JSON has `\"version\": {VERSION}`, `\"items\"` and `\"options\"`");
        return Err(ReadError::at(1, cause));
    };
    if let Some((name, value)) = document.fields.0.iter().find(|field| !FIELDS.contains(&&*field.0)) {
        return Err(document.locate(value, format!("unknown field `{name}`; a note goes under `comment`")));
    }
    let mut draft = Draft::default();
    draft.problem.origin = document.field::<ShareMark>("part")?;
    if draft.problem.own_item_count() > items.len() {
        return Err(ReadError::at(1, "`part` counts more items than there are"));
    }
    for item in items {
        add_item(&mut draft, item.get()).map_err(|fault| document.locate(item, fault))?;
    }
    for &option in &options {
        add_option(&mut draft, option.get(), version).map_err(|fault| match fault.downcast_ref() {
            Some(&ProblemError::MissingCost(costless)) => {
                let costless = options[costless.index()];
                document.locate(costless, format!("this option has no cost, but others do: {costless}"))
            }
            _ => document.locate(option, fault),
        })?;
    }
    Ok(draft.problem)
}

/// Each field is an option, and its list holds the items.
fn parse_lists(document: &Document) -> Result<Problem, ReadError> {
    let mut draft = Draft::default();
    for &(ref name, list) in &document.fields.0 {
        let no_list = |_| {
            let cause =
                format!("`{name}` is not a list of items; Pavane's own format has `\"version\": {VERSION}`");
            document.locate(list, cause)
        };
        let values: Vec<&RawValue> = serde_json::from_str(list.get()).map_err(no_list)?;
        let mut item = |value: &RawValue| Ok::<_, Fault>(draft.item(&item_name(value.get())?)?);
        let items =
            values.into_iter().map(|value| item(value).map_err(|fault| document.locate(value, fault)));
        let items: Vec<ItemId> = items.collect::<Result<_, _>>()?;
        draft.add_set(1, name, &items, None).map_err(|error| document.locate(list, error.cause))?;
    }
    Ok(draft.problem)
}

/// A string, a number as it is written, or a list such as the `[0, 1]` that Python makes of a tuple.
fn item_name(json: &str) -> Result<Cow<'_, str>, Fault> {
    Ok(match json.as_bytes() {
        [b'"', ..] => serde_json::from_str(json)
            .map(Cow::Borrowed)
            .or_else(|_| serde_json::from_str(json).map(Cow::Owned))?,
        [b'-' | b'0'..=b'9', ..] => json.into(),
        [b'[', ..] => serde_json::from_str::<serde_json::Value>(json)?.to_string().into(),
        _ => return Err(format!("an item is a string, a number or a list, not `{json}`").into()),
    })
}

pub(super) fn locate_syntax(error: serde_json::Error) -> ReadError {
    let cause = match error.classify() {
        Category::Eof => "the JSON ends too soon".into(),
        Category::Syntax => {
            format!("this is not valid JSON at column {}: {}", error.column(), in_words(&error))
        }
        _ => in_words(&error),
    };
    ReadError::at(error.line().max(1), cause)
}

/// The cause without its place, and without the names of Rust's types.
pub(super) fn in_words(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
    match cause.rsplit_once(", expected ") {
        Some((found, "u32" | "u64" | "usize")) => format!("{found}, expected a whole number such as 2"),
        _ => cause.into(),
    }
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

fn add_option(draft: &mut Draft, json: &str, version: u64) -> Result<(), Fault> {
    let choice = match json.starts_with('{') {
        true => serde_json::from_str(json)?,
        false => WrittenOption { items: serde_json::from_str(json)?, ..WrittenOption::default() },
    };
    let mut colours = BTreeMap::new();
    for (name, colour) in &choice.colours.0 {
        if colours.insert(name.as_str(), colour).is_some() {
            return Err(format!("item `{name}` has two colours in this option").into());
        }
    }
    let mut entries = Vec::with_capacity(choice.items.len());
    for name in &choice.items {
        entries.push((draft.declared(name)?, colours.remove(&**name).map(|colour| draft.colour(colour))));
    }
    if let Some(name) = colours.keys().next() {
        return Err(format!("item `{name}` has a colour, but is not in this option").into());
    }
    let cost = choice.cost.map(|cost| cost.get().trim_matches('"').parse()).transpose()?;
    let option = match version {
        1 => draft.problem.add_option_or_free(entries, cost)?,
        _ => draft.problem.add_option_with(entries, cost)?,
    };
    if let Some(name) = &choice.name {
        draft.problem.name_option(option, name);
    }
    Ok(())
}

/// Writes an entry of a list on a line of its own. JSON itself escapes only some of a terminal's controls.
fn write_entry(out: &mut dyn Write, index: usize, entry: &impl Serialize) -> io::Result<()> {
    let comma = if index == 0 { "" } else { "," };
    write!(out, "{comma}\n    {}", shown(&serde_json::to_string(entry)?))
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let names = safe_names(problem.items().map(|item| problem.item_name(item)), |_| false);
    let colours = colour_names(problem, |_| false);
    write!(out, "{{\n  \"version\": {VERSION},\n  ")?;
    if let Some(origin) = &problem.origin {
        write!(out, "\"part\": {},\n  ", serde_json::to_string(origin)?)?;
    }
    write!(out, "\"items\": [")?;
    for (item, name) in problem.items().zip(&names) {
        let plain = Item { name: name.clone(), ..Item::default() };
        match problem.kind(item) {
            ItemKind::ONCE => write_entry(out, item.index(), name),
            ItemKind::Secondary => write_entry(out, item.index(), &Item { secondary: true, ..plain }),
            ItemKind::Primary { min, max } => {
                let max = Some(Some(max).filter(|&max| max != ItemKind::UNBOUNDED));
                write_entry(out, item.index(), &Item { min: Some(min), max, ..plain })
            }
        }?;
    }
    write!(out, "\n  ],\n  \"options\": [")?;
    for option in problem.options() {
        let name_of = |item: ItemId| Cow::from(&names[item.index()]);
        let coloured = problem.entries(option).filter_map(|(item, colour)| Some((item, colour?)));
        let choice = WrittenOption {
            name: problem.has_option_names().then(|| problem.option_name(option)),
            items: problem.items_of(option).iter().copied().map(name_of).collect(),
            colours: Fields(
                coloured.map(|(item, colour)| (name_of(item).into(), Cow::from(&colours[&colour]))).collect(),
            ),
            cost: problem
                .has_costs()
                .then(|| RawValue::from_string(problem.cost(option).to_string()))
                .transpose()?,
        };
        write_entry(out, option.index(), &choice)?;
    }
    writeln!(out, "\n  ]\n}}")
}
