//! Rows of 0 and 1, perhaps under a size line or item names, perhaps after option names.

use std::io::{self, Write};

use super::words::{AtLine, Draft, content_lines, safe_names, separator};
use crate::input::ReadError;
use crate::{ItemId, ItemKind, Problem};

/// One row, taken apart.
#[derive(Default)]
struct Row {
    label: Option<String>,
    width: usize,
    ones: Vec<ItemId>,
}

impl Row {
    /// Reads the usual row, digits with one mark or none between them, without a branch per cell.
    fn read_plain(&mut self, line: &[u8]) -> bool {
        let step = match line.get(1) {
            Some(b' ' | b',' | b';' | b'\t') if line.len() % 2 == 1 => 2,
            _ => 1,
        };
        self.width = line.len().div_ceil(step);
        self.ones.resize(self.width, ItemId::new(0));
        let (mut count, mut stray) = (0, 0);
        for (column, cell) in line.chunks(step).enumerate() {
            self.ones[count] = ItemId::new(column);
            count += usize::from(cell[0] & 1);
            stray |= (cell[0] & !1) ^ b'0';
            stray |= cell.get(1).map_or(0, |mark| mark ^ line[1]);
        }
        self.ones.truncate(count);
        stray == 0
    }

    /// With `labelled`, the first field is a name even if it looks like a cell.
    fn read(&mut self, line: &str, separator: Option<u8>, labelled: bool) -> Result<(), String> {
        self.label = None;
        if line.starts_with('#') && starts_with_error(line) {
            return Err("the first cell holds a spreadsheet's error, not 0 or 1".into());
        }
        if !labelled && self.read_plain(line.as_bytes()) {
            return Ok(());
        }
        let mut fields = fields(line, separator);
        if fields.len() > 1 && (labelled || (cell(&fields[0]).is_none() && !is_number(&fields[0]))) {
            self.label = Some(fields.remove(0));
        }
        let is_digits = |field: &String| field.bytes().all(|byte| byte & !1 == b'0');
        if separator.is_none() && fields.iter().all(is_digits) && self.read_plain(fields.concat().as_bytes())
        {
            return Ok(());
        }
        self.width = fields.len();
        self.ones.clear();
        for (column, field) in fields.iter().enumerate() {
            if cell(field).ok_or_else(|| format!("`{field}` is neither 0 nor 1"))? {
                self.ones.push(ItemId::new(column));
            }
        }
        Ok(())
    }
}

fn is_number(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte))
}

/// A cell as a person, a spreadsheet or NumPy writes it.
fn cell(field: &str) -> Option<bool> {
    match field.to_ascii_lowercase().replace(',', ".").as_str() {
        "" | "false" => Some(false),
        "true" => Some(true),
        number => {
            number.parse::<f64>().ok().filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0)
        }
    }
}

fn fields(line: &str, separator: Option<u8>) -> Vec<String> {
    let bracketed = line.trim_start().starts_with('[');
    let line = if bracketed { line.trim_matches(['[', ']', ',', ' ', '\t']) } else { line };
    let Some(separator) = separator.filter(|&byte| line.contains(byte as char)) else {
        return line.split_whitespace().map(|word| word.trim_end_matches(':').into()).collect();
    };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(line.as_bytes());
    reader
        .records()
        .flatten()
        .flat_map(|record| record.iter().map(|f| f.trim().into()).collect::<Vec<_>>())
        .collect()
}

/// The lines that hold cells or names. Tabs at a line's ends stay, for they mark empty cells, unless every
/// line ends in a separator.
fn table_lines(text: &str, separator: Option<u8>) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = crate::input::lines(text).map(|(number, line)| (number, line.trim_matches(' ')));
    let lines = lines.filter(|(_, line)| {
        (!line.starts_with('#') || starts_with_error(line))
            && !(line.len() == 5 && line.starts_with("sep="))
            && line.contains(|c: char| !c.is_whitespace() && !",;[]".contains(c))
    });
    let is_spare = |&mark: &char| lines.clone().all(|(_, line)| line.ends_with(mark) || !line.contains(mark));
    let spare = separator.map(char::from).filter(is_spare);
    lines.map(move |(number, line)| (number, spare.and_then(|mark| line.strip_suffix(mark)).unwrap_or(line)))
}

/// Whether the first cell is a spreadsheet's error, which would pass for a comment or a name.
fn starts_with_error(line: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| line.starts_with(error))
}

/// Whether the text ends in a row of 0 and 1, as a matrix does.
pub(super) fn is_likely(text: &str) -> bool {
    let separator = separator(text);
    let sample: Vec<_> = content_lines(text, '#').take(12).collect();
    let rows = sample.iter().filter(|line| Row::default().read(line.1, separator, false).is_ok()).count();
    2 * rows >= sample.len() || (rows > 0 && sample.len() < 6)
}

pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
    let separator = separator(text);
    let mut row = Row::default();
    let lines = table_lines(text, separator);
    let width_of = |line: &str| {
        let mut row = Row::default();
        row.read(line, separator, false).ok().map(|()| (row.width, row.label.is_some()))
    };
    // The preamble is what comes before the first row: a title, a size line, item names.
    let mut preamble = Vec::new();
    let mut body = lines.clone().peekable();
    let third_shape = lines.clone().take(3).last().and_then(|line| width_of(line.1));
    while let Some(line) = body.next_if(|&(number, line)| {
        let is_size = preamble.is_empty()
            && line.split_whitespace().map(|word| word.parse::<u32>().is_ok()).eq([true; 2]);
        // A size such as `10 11` is also a row, but not one as wide as the others.
        let own_width = width_of(line).map(|shape| shape.0);
        let alone = line == "0 0" && lines.clone().nth(1).is_none();
        let has_corner = preamble.is_empty() && separator.is_some_and(|byte| line.starts_with(byte as char));
        let numbered_columns = has_corner && third_shape.is_some_and(|shape| shape.1);
        // A spreadsheet pads a title with separators, and so makes it look like a named row of blanks.
        let is_title = separator
            .is_some_and(|byte| !line.trim_end_matches(byte as char).contains(byte as char))
            && width_of(line).is_some_and(|shape| shape.1)
            && lines.clone().take(3).any(|later| later.0 > number && width_of(later.1).is_none());
        let is_row = width_of(line).is_some() && !numbered_columns && !is_title;
        preamble.len() < 3
            && (!is_row || alone || (is_size && third_shape.is_none_or(|shape| Some(shape.0) != own_width)))
    }) {
        preamble.push(line);
    }
    let first_shape = body.peek().and_then(|line| width_of(line.1));

    let (mut size, mut names, mut labelled) = (None, None, false);
    for (place, &(number, line)) in preamble.iter().enumerate() {
        let mut words = fields(line, separator);
        let filled: Vec<_> = words.iter().filter(|word| !word.is_empty()).collect();
        let numbers: Vec<usize> = filled.iter().map_while(|word| word.parse().ok()).collect();
        let cells = filled.iter().filter(|word| cell(word).is_some()).count();
        let headings = &filled[usize::from(numbers.is_empty()).min(filled.len())..];
        let heading = |place: usize| headings[place].parse::<usize>().ok();
        let counts_up = words.len() > 2
            && !starts_with_error(line)
            && (1..headings.len())
                .all(|place| heading(place).is_some_and(|n| heading(place - 1) == n.checked_sub(1)));
        if let (&[rows, columns], 2, None, false) = (&numbers[..], filled.len(), size, counts_up) {
            size = Some((number, rows, columns));
        } else if (2 * cells >= filled.len() || starts_with_error(line) || numbers.len() == filled.len())
            && !counts_up
        {
            // More likely a row with a slip in it than names or a title.
            row.read(line, separator, false).at_line(number)?;
            return Err(ReadError::at(number, "this is neither a row of 0 and 1 nor a line of item names"));
        } else if place + 1 == preamble.len()
            && first_shape
                .is_none_or(|(width, label)| (width..=width + usize::from(label)).contains(&words.len()))
            && (filled.len() > 1 || words.len() <= 2)
        {
            labelled = words[0].is_empty() || first_shape.is_some_and(|shape| shape.0 < words.len());
            words.drain(..usize::from(labelled));
            names = Some((number, words));
        } else {
            warnings.push(format!("line {number} is taken as a title: it does not name each column"));
        }
    }

    let named_width = names.as_ref().map(|names| names.1.len());
    let width = named_width.or(size.map(|size| size.2)).or(first_shape.map(|shape| shape.0)).unwrap_or(0);
    let mut draft = Draft::default();
    match names {
        Some((number, names)) => {
            names
                .iter()
                .try_for_each(|name| draft.declare(name, ItemKind::ONCE).map(drop))
                .at_line(number)?;
        }
        None => draft.problem = Problem::with_items(width).at_line(size.map_or(1, |size| size.0))?,
    }
    let mut problem = draft.problem;
    let mut has_labels = None;
    for (number, line) in body {
        row.read(line, separator, labelled).at_line(number)?;
        if *has_labels.get_or_insert(row.label.is_some()) != row.label.is_some() {
            return Err(ReadError::at(number, "either every row starts with a name, or none does"));
        }
        if row.width != width {
            return Err(ReadError::at(number, format!("this row has {} cells, not {width}", row.width)));
        }
        let option = problem.add_option(row.ones.iter().copied()).at_line(number)?;
        row.label.iter().for_each(|label| problem.name_option(option, label));
    }
    match size {
        Some((number, rows, columns)) if (rows, columns) != (problem.option_count(), width) => {
            let found = problem.option_count();
            let cause =
                format!("this announces {rows} rows of {columns} cells, but {found} rows of {width} follow");
            Err(ReadError::at(number, cause))
        }
        _ => Ok(problem),
    }
}

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let special = problem.items().find(|&item| problem.kind(item) != ItemKind::ONCE);
    let lost = match special {
        Some(item) => Some(format!("that item `{}` is not covered exactly once", problem.item_name(item))),
        None if problem.has_costs() => Some("the costs".into()),
        None if problem.item_count() == 0 && problem.option_count() > 0 => {
            Some("options with no items".into())
        }
        None => None,
    };
    if let Some(lost) = lost {
        let cause = format!("a matrix cannot record {lost}; convert to dlx or json");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    writeln!(out, "{} {}", problem.option_count(), problem.item_count())?;
    let banned = |c: char| c.is_whitespace() || c.is_control() || ",;#[]:\"".contains(c);
    let names = safe_names(problem.items().map(|item| problem.item_name(item)), banned);
    // Names that look like cells would not be read back as names.
    if names.iter().all(|name| cell(name).is_none() && !is_number(name)) && !names.is_empty() {
        writeln!(out, "{}", names.join(" "))?;
    } else if problem.option_count() == 0 && !names.is_empty() {
        // Alone, a size such as `0 10` would be read as a row.
        writeln!(out, "{}", Vec::from_iter(names.iter().map(|name| format!("item_{name}"))).join(" "))?;
    }
    let blank: Vec<u8> = (0..problem.item_count()).flat_map(|_| *b" 0").skip(1).chain([b'\n']).collect();
    for option in problem.options() {
        let mut line = blank.clone();
        problem.items_of(option).iter().for_each(|item| line[2 * item.index()] = b'1');
        out.write_all(&line)?;
    }
    Ok(())
}
