//! A map from CSV: a name, a kind, and x and y or latitude and longitude.

use std::str::FromStr;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Map, Place, Surface};
use crate::error::{Blame, bail};
use crate::{Error, Result};

/// Which field holds what.
struct Columns {
    surface: Surface,
    name: Option<usize>,
    kind: usize,
    x: usize,
    y: usize,
}

/// Whether a kind makes a place a city, and whether a site.
fn roles(kind: &str) -> Option<[bool; 2]> {
    match kind.to_lowercase().as_str() {
        "city" | "town" | "customer" | "demand" => Some([true, false]),
        "site" | "radar" | "station" | "facility" => Some([false, true]),
        "both" => Some([true, true]),
        _ => None,
    }
}

impl Columns {
    /// Reads a header, or takes a row of data as `name, kind, x, y`.
    fn of(record: &StringRecord) -> Option<Self> {
        // A unit may follow, as in `x (km)`.
        let word = |field: &str| field.split(|c: char| !c.is_alphanumeric()).next().map(str::to_lowercase);
        let find = |names: &[&str]| {
            record.iter().position(|field| word(field).is_some_and(|word| names.contains(&&*word)))
        };
        let flat = find(&["x"]).zip(find(&["y"])).map(|at| (Surface::Plane, at));
        let round = find(&["longitude", "lon", "long", "lng"]).zip(find(&["latitude", "lat"]));
        match (round.map(|at| (Surface::Earth, at)).or(flat), find(&["kind", "type", "role"])) {
            (Some((surface, (x, y))), Some(kind)) => {
                Some(Self { surface, name: find(&["name"]).or(find(&["id", "label", "place"])), kind, x, y })
            }
            _ if record.len() >= 4
                && record.iter().skip(2).take(2).all(|field| number(field, b';').is_ok()) =>
            {
                Some(Self { surface: Surface::Plane, name: Some(0), kind: 1, x: 2, y: 3 })
            }
            _ => None,
        }
    }
}

/// A decimal comma is taken where commas do not divide the fields, unless it may set off thousands.
fn number(field: &str, delimiter: u8) -> Result<f64> {
    let text = field.replace('−', "-");
    let text = match text.split_once(',') {
        Some((whole, part))
            if delimiter == b';' || part.len() != 3 || whole.trim_start_matches('-') == "0" =>
        {
            format!("{whole}.{part}")
        }
        _ => text,
    };
    match text.parse() {
        Ok(number) if f64::is_finite(number) => Ok(number),
        _ => bail!("`{field}` is not a coordinate: write a plain number such as -1234.5"),
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // With flexible rows, text in memory has no errors.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text: String = pavane::input::lines(text).flat_map(|(_, line)| [line, "\n"]).collect();
        let start = |delimiter| {
            let mut first = records(&text, delimiter).take(50).enumerate();
            first.find_map(|(index, record)| Some((index, delimiter, Columns::of(&record)?, record)))
        };
        let Some((index, delimiter, columns, first)) = b",;\t|".iter().copied().find_map(start) else {
            bail!("expected a header `name,kind,x,y` or `name,kind,latitude,longitude`");
        };
        let header = number(&first[columns.x], b';').is_err().then_some(first);
        let (mut cities, mut sites) = (Vec::new(), Vec::new());
        for record in records(&text, delimiter).skip(index) {
            let is_remark = record[0].starts_with('#') && record.get(columns.kind).and_then(roles).is_none();
            if is_remark || record.iter().all(str::is_empty) || Some(&record) == header.as_ref() {
                continue;
            }
            // The reader's position is before any empty lines.
            let at = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
            let line = at.1 + text.as_bytes()[at.0..].iter().take_while(|&&byte| byte == b'\n').count();
            let width = header.as_ref().map_or(4, StringRecord::len);
            let (place, [is_city, is_site]) =
                read_place(&record, &columns, delimiter, width, line).on_line(line)?;
            cities.extend(is_city.then(|| place.clone()));
            sites.extend(is_site.then_some(place));
        }
        Self::new(columns.surface, cities, sites)
    }
}

fn read_place(
    record: &StringRecord,
    columns: &Columns,
    delimiter: u8,
    width: usize,
    line: usize,
) -> Result<(Place, [bool; 2])> {
    let (Some(kind), Some(x), Some(y)) =
        (record.get(columns.kind), record.get(columns.x), record.get(columns.y))
    else {
        bail!("this row has {} fields, not {width}", record.len());
    };
    if record.iter().skip(width).any(|field| !field.is_empty()) {
        bail!("this row has {} fields, not {width}: a field that holds a comma needs quotes", record.len());
    }
    let Some(roles) = roles(kind) else { bail!("the kind `{kind}` is none of city, site and both") };
    let name = columns.name.and_then(|name| record.get(name)).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("line {line}"), |name| name.replace(char::is_control, " "));
    // Degrees never reach the thousands.
    let delimiter = if columns.surface == Surface::Earth { b';' } else { delimiter };
    let place = Place { name, x: number(x, delimiter)?, y: number(y, delimiter)? };
    columns.surface.point(&place)?;
    Ok((place, roles))
}
