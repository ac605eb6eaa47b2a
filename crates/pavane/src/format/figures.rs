//! CSV with a line for each `name,number`: the weights of items, or the costs of options.

use std::borrow::Cow;

use foldhash::HashSet;

use super::name_table::NameTable;
use super::table::{Table, separator};
use super::words::AtLine;
use crate::Cost;
use crate::input::ReadError;

/// The words for a table's two columns, such as `item` and `weight`.
#[derive(Clone, Copy)]
pub(super) struct Headings {
    pub name: &'static str,
    pub number: &'static str,
}

/// One line of the table.
pub(super) struct Figure {
    pub name: String,
    pub number: Cost,
    pub line: usize,
    is_taken: bool,
}

/// Numbers by name, in the order of their lines.
#[derive(Default)]
pub(super) struct Figures {
    names: NameTable,
    figures: Vec<Figure>,
}

impl Figures {
    /// Reads a table. The problem's own `names` are never taken for a heading or a comment.
    pub fn parse<'a>(
        text: &str,
        headings: Headings,
        names: impl Iterator<Item = Cow<'a, str>>,
    ) -> Result<Self, ReadError> {
        let known: HashSet<_> = names.collect();
        let is_known = |name: &str| known.contains(name);
        let text = text.trim_start_matches('\u{feff}');
        let is_spaced = separator(text).is_none();
        let mut table = Table::new(text);
        let mut figures = Self::default();
        let mut header: Option<Header> = None;
        let mut title = None;
        while table.advance()? {
            let line = table.line();
            let row = fields(&table, is_spaced);
            if is_comment(&table, &row, is_spaced) && !is_known(row[0]) {
                continue;
            }
            // Files that were joined repeat the header.
            if header.as_ref().is_some_and(|header| header.fields == row) {
                continue;
            }
            if figures.figures.is_empty() && !is_known(row[0]) {
                if row.len() == 1 && header.is_none() {
                    title.get_or_insert(line);
                    continue;
                }
                // Between spaces, a title looks like a header.
                if (header.is_none() || is_spaced) && row.len() > 1 && is_header(&row, headings) {
                    header = Some(Header::read(&row, headings).at_line(line)?);
                    continue;
                }
            }
            figures.add(&row, header.as_ref(), headings, line).at_line(line)?;
        }
        let Headings { name, number } = headings;
        if let (Some(line), None) = (title, header) {
            let cause =
                format!("expected `{name},{number}`; a title starts with `#`, or has a header below it");
            return Err(ReadError::at(line, cause));
        }
        if figures.figures.is_empty() {
            return Err(ReadError::new(format!("there is no line of `{name},{number}`")));
        }
        Ok(figures)
    }

    fn add(
        &mut self,
        row: &[&str],
        header: Option<&Header>,
        headings: Headings,
        line: usize,
    ) -> Result<(), String> {
        let Headings { name: noun, number: measure } = headings;
        let (columns, width) = header.map_or(([0, 1], 2), |header| (header.columns, header.fields.len()));
        if let Some(extra) = row.get(width) {
            return Err(format!(
                "`{extra}` is a field too many for `{noun},{measure}`; put a name with a comma in double quotes"
            ));
        }
        let [name, number] = columns.map(|at| row.get(at).copied().unwrap_or(""));
        if name.is_empty() {
            return Err(format!("the {noun} has no name"));
        }
        if number.is_empty() {
            return Err(format!("{noun} `{name}` has no {measure}"));
        }
        let number: Cost = number.parse().map_err(|_| {
            format!("`{number}` is not a {measure}: write a non-negative decimal, such as 1200 or 2.5")
        })?;
        match self.names.intern(name) {
            (_, true) => self.figures.push(Figure { name: name.into(), number, line, is_taken: false }),
            (index, false) if self.figures[index].number == number => {}
            (index, false) => {
                let Figure { number: other, line, .. } = self.figures[index];
                return Err(format!(
                    "{noun} `{name}` has the {measure} {number} here and {other} in line {line}"
                ));
            }
        }
        Ok(())
    }

    /// The line for `name`, which is then no longer left over.
    pub fn take(&mut self, name: &str) -> Option<&Figure> {
        let figure = &mut self.figures[self.names.get(name)?];
        figure.is_taken = true;
        Some(figure)
    }

    /// The lines that were never taken.
    pub fn left_over(self) -> impl Iterator<Item = Figure> {
        self.figures.into_iter().filter(|figure| !figure.is_taken)
    }
}

/// A row up to its last field that is not blank. Without a separator, the last word is the number.
fn fields<'a>(table: &'a Table, is_spaced: bool) -> Vec<&'a str> {
    match table.field(0).rsplit_once(char::is_whitespace).filter(|_| is_spaced) {
        Some((name, number)) => vec![name.trim_end(), number],
        None => table.fields().take(table.width()).collect(),
    }
}

/// `#101,5` is a name and a number, and `# town,people` is NumPy's header.
fn is_comment(table: &Table, row: &[&str], is_spaced: bool) -> bool {
    let written = table.written().trim_start();
    let has_number = row.last().is_some_and(|field| starts_like_a_number(field));
    written.starts_with('#') && (row.len() == 1 || !has_number || (is_spaced && written.starts_with("# ")))
}

fn starts_like_a_number(field: &str) -> bool {
    field.trim_start_matches(['+', '-', '.', '$', '€', '£']).starts_with(|c: char| c.is_ascii_digit())
}

/// A data frame heads its columns `,0`, and a census `name,2020`.
fn is_header(row: &[&str], headings: Headings) -> bool {
    let is_missing = |field: &str| ["nan", "inf", "na", "n/a", "null"].contains(&&*field.to_lowercase());
    row[0].is_empty()
        || heads_names(row[0], headings)
        || !(starts_like_a_number(row[1]) || is_missing(row[1]))
}

fn heads_names(field: &str, headings: Headings) -> bool {
    [headings.name, "name", "id"].iter().any(|word| field.eq_ignore_ascii_case(word))
}

struct Header {
    fields: Vec<String>,
    /// The columns of the name and the number.
    columns: [usize; 2],
}

impl Header {
    fn read(row: &[&str], headings: Headings) -> Result<Self, String> {
        let Headings { name, number } = headings;
        let only = |heads: &dyn Fn(&str) -> bool| {
            let mut places = (0..row.len()).filter(|&at| heads(row[at]));
            places.next().filter(|_| places.next().is_none())
        };
        let of_numbers = only(&|field| field.eq_ignore_ascii_case(number));
        let of_names = only(&|field| field.eq_ignore_ascii_case(name))
            .or_else(|| only(&|field| heads_names(field, headings)));
        let columns = match (of_names, of_numbers) {
            (Some(names), Some(numbers)) => [names, numbers],
            _ if row.len() > 2 => {
                let count = row.len();
                return Err(format!(
                    "there are {count} columns; head the two that count `{name}` and `{number}`"
                ));
            }
            (Some(1), _) | (_, Some(0)) => [1, 0],
            _ => [0, 1],
        };
        Ok(Self { fields: row.iter().map(|&field| field.into()).collect(), columns })
    }
}
