//! A map from CSV: a name, a kind, and x and y or latitude and longitude, and perhaps a cost and a weight.

use std::str::FromStr;

use pavane::format::table::{Table, separator};
use pavane::{Cost, Limits};

use super::{Map, Place, Surface, UNNAMED};
use crate::error::{Blame, bail};
use crate::limits::unlimited;
use crate::{Error, Failure, Result};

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
    Cost,
    Weight,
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
            "cost" | "price" => Self::Cost,
            "weight" | "demand" | "population" => Self::Weight,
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
    cost: Option<usize>,
    weight: Option<usize>,
    /// The columns that have no heading, and so must be empty.
    unnamed: Vec<usize>,
    width: usize,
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
fn starts_table(row: &Table) -> bool {
    let headings = row.fields().filter(|heading| Field::of(heading).is_some()).count();
    let filled = row.fields().filter(|field| !field.is_empty()).count();
    let numbers = row.fields().filter(|field| number(field, b';').is_ok()).count();
    let has_role = row.fields().any(|field| roles(field).is_some());
    let is_numeric = numbers >= 2 && filled >= 4;
    filled >= 3 && (headings >= 2 || has_role || is_numeric)
}

impl Columns {
    const WITHOUT_HEADER: Self = Self {
        surface: Surface::Plane,
        name: Some(0),
        kind: 1,
        x: 2,
        y: 3,
        cost: None,
        weight: None,
        unnamed: Vec::new(),
        width: 4,
    };

    fn of(header: &Table) -> Result<Self> {
        let is_unknown = |heading: &&str| !heading.is_empty() && Field::of(heading).is_none();
        let unknown: Vec<&str> = header.fields().filter(is_unknown).collect();
        if !unknown.is_empty() {
            bail!(
                "radar cannot use the column `{}`: keep only {HEADERS}, `cost` and `weight`",
                unknown.join("` or `")
            );
        }
        let mut fields: Vec<(Field, String, usize)> = Vec::new();
        let mut unnamed = Vec::new();
        for (column, heading) in header.fields().enumerate() {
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
                bail!("`{}` and `{}` must be in one unit", header.field(x.2), header.field(y.2))
            }
            [Some(x), Some(y), None, None] => (Surface::Plane, x.2, y.2),
            [None, None, Some(x), Some(y)] => (Surface::Earth, x.2, y.2),
            _ => bail!("give either x and y, or latitude and longitude"),
        };
        let Some(kind) = find(Field::Kind) else { bail!("no column says the kind: expected {HEADERS}") };
        let name = find(Field::Name).or(find(Field::Label)).map(|field| field.2);
        let [cost, weight] = [Field::Cost, Field::Weight].map(|wanted| find(wanted).map(|field| field.2));
        Ok(Self { surface, name, kind: kind.2, x, y, cost, weight, unnamed, width: header.width() })
    }
}

/// A decimal comma is taken where commas do not divide the fields, unless it may set off thousands.
fn plain_decimal(field: &str, delimiter: u8) -> String {
    let text = field.replace('−', "-");
    match text.split_once(',') {
        Some((whole, part))
            if delimiter == b';' || part.len() != 3 || whole.trim_start_matches('-') == "0" =>
        {
            format!("{whole}.{part}")
        }
        _ => text,
    }
}

/// What a table has shown of its decimal mark. `1.200` beside `2,5` sets off thousands, or else is a slip.
#[derive(Default)]
struct DecimalMarks {
    /// For the point and the comma: the first number that has it, and the first that it may group, with its line.
    seen: [Option<String>; 2],
    doubtful: [Option<(usize, String)>; 2],
}

impl DecimalMarks {
    fn note(&mut self, row: &Table, columns: &Columns) -> Result<()> {
        let amounts = columns.cost.into_iter().chain(columns.weight).map(|column| (column, true));
        let coordinates = [columns.x, columns.y].map(|column| (column, columns.surface == Surface::Plane));
        for (column, may_be_large) in amounts.chain(coordinates) {
            let field = row.field(column).trim();
            let Some((whole, part)) = field.split_once(['.', ',']) else { continue };
            let mark = usize::from(field.contains(','));
            self.seen[mark].get_or_insert_with(|| field.into());
            let whole = whole.trim_start_matches(['-', '−']);
            if may_be_large && part.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
                self.doubtful[mark].get_or_insert_with(|| (row.line(), field.into()));
            }
        }
        for (doubtful, other) in self.doubtful.iter().zip(self.seen.iter().rev()) {
            if let (Some((line, number)), Some(other)) = (doubtful, other) {
                let cure = "write numbers with one decimal mark, and none between thousands";
                return Err(Error::at(
                    *line,
                    format!("beside `{other}`, `{number}` may be in the thousands: {cure}"),
                ));
            }
        }
        Ok(())
    }
}

/// The `figure` of a place, which is its cost or its weight, if the table has that column and it `applies`.
fn figure(
    row: &Table,
    column: Option<usize>,
    figure: &str,
    applies: bool,
    delimiter: u8,
) -> Result<Option<Cost>> {
    let Some(field) = column.map(|column| row.field(column).trim()) else { return Ok(None) };
    let owner = if figure == "cost" { "site" } else { "city" };
    match plain_decimal(field, delimiter).parse::<Cost>() {
        Ok(amount) if applies => Ok(Some(amount)),
        Ok(amount) if amount > Cost::default() => {
            bail!("only a {owner} has a {figure}: leave it empty, or make the kind `both`")
        }
        Err(_) if applies && field.is_empty() => bail!("this {owner} has no {figure}"),
        Err(_) if !field.is_empty() && (applies || field != "-") => {
            bail!("`{field}` is not a {figure}: write a plain number from 0, such as 1234.5")
        }
        _ => Ok(None),
    }
}

fn number(field: &str, delimiter: u8) -> Result<f64> {
    match plain_decimal(field, delimiter).parse() {
        Ok(number) if f64::is_finite(number) => Ok(number),
        _ if field.is_empty() => bail!("a coordinate is missing"),
        _ => bail!("`{field}` is not a coordinate: write a plain number such as -1234.5"),
    }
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
        let delimiter = separator(text).unwrap_or(b',');
        let mut row = Table::new(text);
        let mut meter = limits.meter();
        let mut columns = None;
        let mut header = "";
        let mut wide_title = None;
        let mut cities = Vec::new();
        let mut sites = Vec::new();
        let mut costs = Vec::new();
        let mut weights = Vec::new();
        let mut marks = DecimalMarks::default();
        while row.advance()? {
            meter.spend(ROW_WORK)?;
            let line = row.line();
            if row.fields().any(|field| field.contains(['\n', '\r']) && field.contains(char::from(delimiter)))
            {
                return Err(Error::at(line, "a quote here is not closed on its line").into());
            }
            let is_known = |field| roles(field).is_some() || columns.is_none() && Field::of(field).is_some();
            if row.written() == header || row.field(0).starts_with('#') && !row.fields().any(is_known) {
                continue;
            }
            if columns.is_none() && !starts_table(&row) {
                wide_title = wide_title.or((row.width() >= Columns::WITHOUT_HEADER.width).then_some(line));
                continue;
            }
            if columns.is_none() && row.fields().all(|field| number(field, b';').is_err()) {
                columns = Some(Columns::of(&row).on_line(line)?);
                header = row.written();
                continue;
            }
            if let Some(line) = wide_title.filter(|_| columns.is_none()) {
                return Err(Error::at(
                    line,
                    format!("this is no header that radar knows: expected {HEADERS}"),
                )
                .into());
            }
            let columns = columns.get_or_insert(Columns::WITHOUT_HEADER);
            let (place, [is_city, is_site]) = read_place(&row, columns, delimiter).on_line(line)?;
            costs.extend(figure(&row, columns.cost, "cost", is_site, delimiter).on_line(line)?);
            weights.extend(figure(&row, columns.weight, "weight", is_city, delimiter).on_line(line)?);
            marks.note(&row, columns)?;
            cities.extend(is_city.then(|| place.clone()));
            sites.extend(is_site.then_some(place));
        }
        let Some(columns) = columns else { bail!("expected a header {HEADERS}") };
        Ok(Self { costs, weights, ..Self::new(columns.surface, cities, sites)? })
    }
}

fn read_place(row: &Table, columns: &Columns, delimiter: u8) -> Result<(Place, [bool; 2])> {
    let fields = row.fields().len();
    let width = columns.width;
    if fields <= columns.kind.max(columns.x).max(columns.y) {
        bail!("this row has only {fields} of the {width} fields");
    }
    if row.width() > width {
        bail!(
            "this row has {fields} fields, not {width}: radar uses no other column, and a comma in a field needs quotes"
        );
    }
    if let Some(&column) = columns.unnamed.iter().find(|&&column| !row.field(column).is_empty()) {
        bail!("column {} holds `{}`, and has no heading", column + 1, row.field(column));
    }
    if row.written().starts_with("# ") {
        bail!("this may be a place or a comment: put its name in quotes, or remove the row");
    }
    let kind = row.field(columns.kind).trim();
    let Some(roles) = roles(kind) else { bail!("the kind `{kind}` is none of city, site and both") };
    let name = columns.name.map(|name| row.field(name).trim()).filter(|name| !name.is_empty());
    let name =
        name.map_or_else(|| format!("{UNNAMED}{}", row.line()), |name| name.replace(char::is_control, " "));
    // Degrees never reach the thousands.
    let delimiter = if columns.surface == Surface::Earth { b';' } else { delimiter };
    let coordinate = |column| number(row.field(column).trim(), delimiter);
    let place = Place { name, x: coordinate(columns.x)?, y: coordinate(columns.y)? };
    columns.surface.point(&place)?;
    Ok((place, roles))
}
