//! CSV with a line for each `option,item`, and perhaps the option's cost.

use super::words::{AtLine, Draft, NameTable, separator};
use crate::input::ReadError;
use crate::{Cost, ItemId, Problem};

const OPTION_WORDS: &str = "option test testcase case set subset row context input seed site candidate";
const ITEM_WORDS: &str = "item element column line lineno branch edge requirement req feature function \
    statement block target goal point location mutant city covers covered coverage file";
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

struct Row {
    name: String,
    items: Vec<ItemId>,
    cost: Option<Cost>,
    line: usize,
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator(text).unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut draft, mut options, mut rows) = (Draft::default(), NameTable::default(), Vec::<Row>::new());
    let (mut record, mut swapped, mut has_header) = (csv::StringRecord::new(), false, false);
    while reader.read_record(&mut record).map_err(ReadError::new)? {
        let line = record.position().map_or(1, |position| line_of(text, position));
        let field = |at| record.get(at).unwrap_or("").trim();
        let width = (0..record.len()).rfind(|&at| !field(at).is_empty()).map_or(0, |last| last + 1);
        if width == 0 || (width == 1 && field(0).starts_with('#')) {
            continue;
        }
        if rows.is_empty() && !has_header {
            if width == 1 {
                warnings.push(format!("line {line} has one field and is taken as a title"));
                continue;
            }
            let is_header =
                |option, item| heads(field(option), OPTION_WORDS) && heads(field(item), ITEM_WORDS);
            swapped = !is_header(0, 1) && is_header(1, 0);
            let cost_heading = width == 3 && !field(2).contains(|c: char| c.is_ascii_digit());
            has_header = swapped || is_header(0, 1) || cost_heading;
            let costs = ["cost", "weight", "time", "duration", "second", "price"];
            if has_header && width > 2 && !costs.iter().any(|word| field(2).to_lowercase().contains(word)) {
                let cause =
                    format!("the third column is `{}`; only a cost may follow `option,item`", field(2));
                return Err(ReadError::at(line, cause));
            }
            if has_header {
                continue;
            }
        }
        let (name, item) = (field(swapped.into()), field((!swapped).into()));
        if width > 3 || name.is_empty() || record.len() < 2 || item.contains('\n') || name.contains('\n') {
            return Err(ReadError::at(line, "expected `option,item` or `option,item,cost`"));
        }
        let (index, new) = options.intern(name);
        if new {
            rows.push(Row { name: name.into(), items: Vec::new(), cost: None, line });
        }
        let row = &mut rows[index];
        if !item.is_empty() {
            row.items.push(draft.item(item).at_line(line)?);
        }
        if width == 3 {
            let cost = field(2).parse().at_line(line)?;
            if let Some(other) = row.cost.replace(cost).filter(|&other| other != cost) {
                return Err(ReadError::at(
                    line,
                    format!("option `{name}` costs {cost} here and {other} above"),
                ));
            }
        }
    }
    if !has_header {
        check_first_line(&draft.problem, &rows, warnings)?;
    }
    let has_costs = rows.iter().any(|row| row.cost.is_some());
    for mut row in rows {
        if has_costs && row.cost.is_none() {
            return Err(ReadError::at(row.line, format!("option `{}` has no cost, but others do", row.name)));
        }
        // A coverage report may list a pair many times.
        row.items.sort_unstable();
        row.items.dedup();
        let entries = row.items.iter().map(|&item| (item, None));
        let option = draft.problem.add_option_with(entries, row.cost).at_line(row.line)?;
        draft.problem.name_option(option, &row.name);
    }
    Ok(draft.problem)
}

/// A record's position is that of the blank lines before it, or of the LF of a CRLF.
fn line_of(text: &str, position: &csv::Position) -> usize {
    let blanks = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
    position.line() as usize + blanks.filter(|&&byte| byte == b'\n').count()
}

/// A header in unknown words would pass for an option that alone covers an item.
fn check_first_line(problem: &Problem, rows: &[Row], warnings: &mut Vec<String>) -> Result<(), ReadError> {
    let [first, rest @ ..] = rows else { return Ok(()) };
    let [item] = first.items[..] else { return Ok(()) };
    if rest.is_empty() || rest.iter().any(|row| row.items.contains(&item)) {
        return Ok(());
    }
    let has_digit = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    let item_name = problem.item_name(item);
    if has_digit(&first.name) || has_digit(&item_name) {
        return Ok(());
    }
    let doubt = format!("`{},{item_name}` may be a header or a pair", first.name);
    let cure = "make the first line `option,item` to settle it";
    if problem.items().skip(1).all(|other| has_digit(&problem.item_name(other))) {
        return Err(ReadError::at(first.line, format!("{doubt}; {cure}")));
    }
    warnings.push(format!("line {}: {doubt}, and is read as a pair; {cure}", first.line));
    Ok(())
}
