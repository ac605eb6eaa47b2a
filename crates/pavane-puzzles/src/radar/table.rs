//! A map from CSV: a name, a kind, and x and y or latitude and longitude.

use std::cmp::Reverse;
use std::str::FromStr;

use csv::{ReaderBuilder, StringRecord, Trim};

use pavane::Limits;

use super::{Map, Place, Surface, UNNAMED};
use crate::error::{Blame, bail};
use crate::limits::unlimited;
use crate::{Error, Failure, Result};

/// The rows among which the header, or the first place, must be.
const FIRST_ROWS: usize = 50;

/// The work of reading one row.
const ROW_WORK: u64 = 1000;

const HEADERS: &str = "`name,kind,x,y` or `name,kind,latitude,longitude`";

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    /// A name, where no column is called that.
    Label,
    Kind,
    X,
    Y,
    Longitude,
    Latitude,
}

impl Field {
    /// Reads a column's heading. A unit may follow, as in `x (km)`, and is given too.
    fn of(heading: &str) -> Option<(Self, String)> {
        let heading = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let is_gap = |c: char| !c.is_alphanumeric();
        let (word, unit) = heading.split_once(is_gap).unwrap_or((&heading, ""));
        let unit = unit.trim_matches(is_gap);
        let is_degrees = unit.contains("deg") || matches!(unit, "" | "d" | "dd" | "n" | "e" | "wgs84");
        let field = match word {
            "name" if unit.is_empty() => Self::Name,
            "id" | "label" | "place" if matches!(unit, "" | "name") => Self::Label,
            "kind" | "type" | "role" if unit.is_empty() => Self::Kind,
            "x" => Self::X,
            "y" => Self::Y,
            "longitude" | "lon" | "long" | "lng" if is_degrees => Self::Longitude,
            "latitude" | "lat" if is_degrees => Self::Latitude,
            _ => return None,
        };
        Some((field, unit.to_owned()))
    }
}

/// Which field holds what.
struct Columns {
    surface: Surface,
    name: Option<usize>,
    kind: usize,
    x: usize,
    y: usize,
    /// The columns that have no heading, and so must be empty.
    unnamed: Vec<usize>,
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

/// Whether a row is a header or a place, sound or not, and so is no title.
fn starts_table(record: &StringRecord) -> bool {
    let headings = record.iter().filter(|heading| Field::of(heading).is_some()).count();
    let filled = record.iter().filter(|field| !field.is_empty()).count();
    let numbers = record.iter().filter(|field| number(field, b';').is_ok()).count();
    let has_role = record.iter().any(|field| roles(field).is_some());
    let is_numeric = numbers >= 2 && filled >= 4 && !record[0].starts_with('#');
    filled >= 3 && (headings >= 2 || has_role || is_numeric)
}

impl Columns {
    const WITHOUT_HEADER: Self =
        Self { surface: Surface::Plane, name: Some(0), kind: 1, x: 2, y: 3, unnamed: Vec::new() };

    fn of(header: &StringRecord) -> Result<Self> {
        let is_unknown = |heading: &&str| !heading.is_empty() && Field::of(heading).is_none();
        let unknown: Vec<&str> = header.iter().filter(is_unknown).collect();
        if !unknown.is_empty() {
            bail!("radar cannot use the column `{}`: keep only {HEADERS}", unknown.join("` or `"));
        }
        let mut fields: Vec<(Field, String, usize)> = Vec::new();
        let mut unnamed = Vec::new();
        for (column, heading) in header.iter().enumerate() {
            match Field::of(heading) {
                None => unnamed.push(column),
                Some((field, _)) if field != Field::Label && fields.iter().any(|known| known.0 == field) => {
                    bail!("the column `{heading}` repeats an earlier one")
                }
                Some((field, unit)) => fields.push((field, unit, column)),
            }
        }
        let find = |wanted| fields.iter().find(|field| field.0 == wanted);
        let (surface, x, y) = match [Field::X, Field::Y, Field::Longitude, Field::Latitude].map(find) {
            [Some(x), Some(y), None, None] if x.1 != y.1 => {
                bail!("`{}` and `{}` must be in one unit", &header[x.2], &header[y.2])
            }
            [Some(x), Some(y), None, None] => (Surface::Plane, x.2, y.2),
            [None, None, Some(x), Some(y)] => (Surface::Earth, x.2, y.2),
            _ => bail!("give either x and y, or latitude and longitude"),
        };
        let Some(kind) = find(Field::Kind) else { bail!("no column says the kind: expected {HEADERS}") };
        let name = find(Field::Name).or(find(Field::Label)).map(|field| field.2);
        Ok(Self { surface, name, kind: kind.2, x, y, unnamed })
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
        unlimited(|limits| Self::parse_within(text, limits))
    }
}

impl Map {
    /// Parses CSV, within limits.
    pub fn parse_within(text: &str, limits: &Limits) -> Result<Self, Failure> {
        let text: String = pavane::input::lines(text).flat_map(|(_, line)| [line, "\n"]).collect();
        let line_of = |record: &StringRecord| {
            // The reader's position is before any empty lines.
            let (byte, line) =
                record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
            line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count()
        };
        let start = |delimiter| {
            let mut first = records(&text, delimiter).take(FIRST_ROWS).enumerate();
            first.find(|(_, record)| starts_table(record)).map(|(index, record)| (index, delimiter, record))
        };
        let starts = b",;\t|".iter().copied().filter_map(start);
        let Some((index, delimiter, first)) =
            starts.min_by_key(|start| (line_of(&start.2), Reverse(start.2.len())))
        else {
            bail!("expected a header {HEADERS}");
        };
        let has_header = first.iter().all(|field| number(field, b';').is_err());
        let columns =
            if has_header { Columns::of(&first).on_line(line_of(&first))? } else { Columns::WITHOUT_HEADER };
        let width = if has_header { first.len() } else { 4 };

        let mut meter = limits.meter();
        let mut cities = Vec::new();
        let mut sites = Vec::new();
        for (row, record) in records(&text, delimiter).enumerate() {
            meter.spend(ROW_WORK)?;
            let line = line_of(&record);
            let filled = record.iter().filter(|field| !field.is_empty()).count();
            let is_remark = record[0].starts_with('#') && !record.iter().any(|field| roles(field).is_some());
            if record.iter().any(|field| field.contains('\n') && field.contains(char::from(delimiter))) {
                return Err(Error::at(line, "a quote here is not closed on its line").into());
            }
            if row < index && !has_header && filled >= 4 && !is_remark {
                return Err(Error::at(
                    line,
                    format!("this is no header that radar knows: expected {HEADERS}"),
                )
                .into());
            }
            if row < index || is_remark || filled == 0 || has_header && record == first {
                continue;
            }
            let (place, [is_city, is_site]) =
                read_place(&record, &columns, delimiter, width, line).on_line(line)?;
            cities.extend(is_city.then(|| place.clone()));
            sites.extend(is_site.then_some(place));
        }
        Ok(Self::new(columns.surface, cities, sites)?)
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
        bail!(
            "this row has {} fields, not {width}: radar uses no further column, and a field that holds a comma needs quotes",
            record.len()
        );
    }
    if let Some(column) =
        columns.unnamed.iter().find(|&&column| record.get(column).is_some_and(|it| !it.is_empty()))
    {
        bail!("column {} holds `{}`, and has no heading", column + 1, &record[*column]);
    }
    if record[0].starts_with("# ") {
        bail!("this may be a place or a comment: remove the `# `, or the row");
    }
    let Some(roles) = roles(kind) else { bail!("the kind `{kind}` is none of city, site and both") };
    let name = columns.name.and_then(|name| record.get(name)).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("{UNNAMED}{line}"), |name| name.replace(char::is_control, " "));
    // Degrees never reach the thousands.
    let delimiter = if columns.surface == Surface::Earth { b';' } else { delimiter };
    let place = Place { name, x: number(x, delimiter)?, y: number(y, delimiter)? };
    columns.surface.point(&place)?;
    Ok((place, roles))
}
