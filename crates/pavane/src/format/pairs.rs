//! CSV with a line for each `option,item`, and perhaps the option's cost.

use super::name_table::NameTable;
use super::table::Table;
use super::words::{AtLine, Draft, has_digit};
use crate::input::ReadError;
use crate::{Cost, ItemId, Problem};

const OPTION_WORDS: &str = "option test testcase case set subset row context input seed site candidate";
const ITEM_WORDS: &str = "item element column line lineno branch edge requirement req feature function \
    statement block target goal point location mutant city covers covered coverage file";
const COST_WORDS: [&str; 6] = ["cost", "weight", "time", "duration", "second", "price"];
const NEUTRAL_WORDS: &str = "name id no number source code";

/// Whether a field is made only of words that head such a column, as `Test Name` or `lineId` is.
fn heads(field: &str, vocabulary: &str) -> bool {
    let lower = field.to_lowercase();
    let mut rest = lower.as_str();
    while !rest.is_empty() {
        let words = vocabulary.split(' ').chain(NEUTRAL_WORDS.split(' '));
        let Some(tail) = words.filter_map(|word| rest.strip_prefix(word)).min_by_key(|tail| tail.len())
        else {
            return false;
        };
        rest = tail.strip_prefix('s').filter(|tail| tail.is_empty()).unwrap_or(tail);
        rest = rest.trim_start_matches([' ', '_', '-']);
    }
    !field.is_empty()
}

fn heads_pair(option: &str, item: &str) -> bool {
    heads(option, OPTION_WORDS) && heads(item, ITEM_WORDS)
}

/// Whether the first line is headed as pairs are, whatever else is wrong with the text.
pub(super) fn has_header(text: &str) -> bool {
    let mut table = Table::new(text);
    table.advance() == Ok(true) && heads_pair(table.field(0), table.field(1))
}

struct Record {
    name: String,
    items: Vec<ItemId>,
    cost: Option<Cost>,
    line: usize,
}

/// What a first line says of the columns.
struct Header {
    line: usize,
    fields: [String; 2],
    /// The columns of the option, the item and the cost.
    columns: [usize; 3],
    has_costs: bool,
}

impl Header {
    /// `None` if the row is a pair.
    fn read(table: &Table) -> Result<Option<Self>, String> {
        // NumPy writes its header as a comment.
        let field = |at| table.field(at).trim_start_matches(['#', ' ']);
        let heads_cost = |&at: &usize| COST_WORDS.iter().any(|word| field(at).to_lowercase().contains(word));
        let heads_both = |option, item| heads_pair(field(option), field(item));
        let has_costs = table.width() > 2;
        if !heads_both(0, 1) && !heads_both(1, 0) && (!has_costs || has_digit(field(2))) {
            return Ok(None);
        }
        let only_cost = "only a cost may go with `option,item`";
        if table.width() > 3 {
            return Err(format!("there is a fourth column, `{}`; {only_cost}", field(3)));
        }
        let (left, right, cost) = match (0..3).rfind(heads_cost) {
            _ if !has_costs => (0, 1, 2),
            Some(2) => (0, 1, 2),
            Some(1) if heads_both(0, 2) || heads_both(2, 0) => (0, 2, 1),
            Some(0) if heads_both(1, 2) || heads_both(2, 1) => (1, 2, 0),
            _ => return Err(format!("the third column is `{}`; {only_cost}", field(2))),
        };
        let hints_at = |option, item| heads(field(option), OPTION_WORDS) || heads(field(item), ITEM_WORDS);
        let is_swapped = !heads_both(left, right)
            && (heads_both(right, left) || (hints_at(right, left) && !hints_at(left, right)));
        let columns = if is_swapped { [right, left, cost] } else { [left, right, cost] };
        Ok(Some(Self {
            line: table.line(),
            fields: [0, 1].map(|at| table.field(at).into()),
            columns,
            has_costs,
        }))
    }

    /// Files that were joined repeat it.
    fn is_repeated_by(&self, table: &Table) -> bool {
        self.fields[0] == table.field(0) && self.fields[1] == table.field(1)
    }
}

/// The options so far, by name.
#[derive(Default)]
struct Records {
    draft: Draft,
    names: NameTable,
    rows: Vec<Record>,
}

impl Records {
    fn add(&mut self, table: &Table, header: Option<&Header>) -> Result<(), String> {
        let [name, item, cost] = header.map_or([0, 1, 2], |header| header.columns).map(|at| table.field(at));
        if table.written().starts_with("# ") {
            return Err(
                "this may be a comment or a pair: delete it, or put its first field in double quotes".into(),
            );
        }
        if table.width() > 3 || name.is_empty() || table.fields().len() < 2 {
            return Err("expected `option,item` or `option,item,cost`".into());
        }
        let (index, is_new) = self.names.intern(name);
        if is_new {
            self.rows.push(Record { name: name.into(), items: Vec::new(), cost: None, line: table.line() });
        }
        let row = &mut self.rows[index];
        if !item.is_empty() {
            row.items.push(self.draft.item(item).map_err(|error| error.to_string())?);
        }
        if cost.is_empty() {
            return Ok(());
        }
        if header.is_some_and(|header| !header.has_costs) {
            return Err(format!("the header has no column for `{cost}`; a cost needs the heading `cost`"));
        }
        let cost = cost.parse::<Cost>().map_err(|error| error.to_string())?;
        match row.cost.replace(cost) {
            Some(other) if other != cost => {
                Err(format!("option `{name}` costs {cost} here and {other} above"))
            }
            _ => Ok(()),
        }
    }
}

/// The lines that were read so far.
#[derive(Default)]
pub(super) struct Pairs {
    rows: Records,
    header: Option<Header>,
    titles: Vec<usize>,
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    let mut pairs = Pairs::default();
    pairs.take_rows(&mut Table::new(text))?;
    pairs.finish(warnings)
}

impl Pairs {
    pub fn has_rows(&self) -> bool {
        !self.rows.rows.is_empty()
    }

    pub fn take_rows(&mut self, table: &mut Table) -> Result<(), ReadError> {
        while table.advance()? {
            let is_comment = table.written().starts_with('#') && table.width() == 1;
            if is_comment || self.header.as_ref().is_some_and(|header| header.is_repeated_by(table)) {
                continue;
            }
            if !self.has_rows() && self.header.is_none() {
                if table.width() == 1 {
                    self.titles.push(table.line());
                    continue;
                }
                self.header = Header::read(table).at_line(table.line())?;
                if self.header.is_some() {
                    continue;
                }
            }
            self.rows.add(table, self.header.as_ref()).at_line(table.line())?;
        }
        Ok(())
    }

    pub fn finish(self, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
        let Self { rows: Records { mut draft, rows, .. }, header, titles } = self;
        match (header, titles.first()) {
            (None, Some(&line)) => {
                return Err(ReadError::at(
                    line,
                    "expected `option,item`; a title starts with `#`, or has a header below it",
                ));
            }
            (None, None) => check_first_line(&draft.problem, &rows)?,
            (Some(header), _)
                if header.has_costs && !rows.is_empty() && rows.iter().all(|row| row.cost.is_none()) =>
            {
                return Err(ReadError::at(header.line, "the header names a cost, but no option has one"));
            }
            (Some(_), _) => {
                warnings.extend(
                    titles.iter().map(|line| format!("line {line} has one field and is taken as a title")),
                );
            }
        }
        for mut row in rows {
            // A coverage report may list a pair many times.
            row.items.sort_unstable();
            row.items.dedup();
            draft.add_set(row.line, &row.name, &row.items, row.cost)?;
        }
        Ok(draft.problem)
    }
}

/// A header in unknown words would pass for an option that alone covers an item. Such a first line is a pair
/// only if it looks like the lines below it.
fn check_first_line(problem: &Problem, rows: &[Record]) -> Result<(), ReadError> {
    let [first, rest @ ..] = rows else { return Ok(()) };
    let [item] = first.items[..] else { return Ok(()) };
    if rest.is_empty() || first.cost.is_some() || rest.iter().any(|row| row.items.contains(&item)) {
        return Ok(());
    }
    let item = problem.item_name(item);
    let is_like_an_option = rest.iter().any(|row| are_alike(&first.name, &row.name));
    let is_like_an_item = problem.items().skip(1).any(|other| are_alike(&item, &problem.item_name(other)));
    // Spreadsheets and data frames number their columns: `Column1,Column2`, `V1,V2`, `0,1`.
    let is_numbered = stem(&first.name) == stem(&item);
    let is_pair = match is_numbered {
        true => is_like_an_option && is_like_an_item,
        false => is_like_an_option || is_like_an_item || (has_digit(&item) && item.len() > 2),
    };
    if is_pair {
        return Ok(());
    }
    let doubt = format!("`{},{item}` may be a header or a pair", first.name);
    Err(ReadError::at(first.line, format!("{doubt}; make the first line `option,item` to settle it")))
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// Whether two names are single letters, or differ only in the number that ends them.
fn are_alike(name: &str, other: &str) -> bool {
    let is_letter = |name: &str| name.chars().count() == 1 && !has_digit(name);
    (is_letter(name) && is_letter(other)) || (stem(name) != name && stem(name) == stem(other))
}
