//! The text format: `keyword:` lines, some with a drawing below.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use super::drawing::{Mark, is_gap, marks, rows};
use super::grid::{Cell, Grid, add, is_even, subtract};
use super::puzzle::{Need, Piece, Puzzle, Site, parse_copies};
use crate::error::{Blame, bail};
use crate::{Error, Result};

/// The keywords, in the order in which they take effect wherever they stand.
const KEYWORDS: [&str; 12] = [
    "pavane-pack",
    "title",
    "grid",
    "pieces",
    "board",
    "piece",
    "block",
    "optional",
    "holes",
    "turn",
    "flip",
    "copies",
];

/// A keyword's line and the lines under it.
struct Section<'a> {
    line: usize,
    keyword: &'static str,
    /// What stands between `piece` and the colon.
    name: &'a str,
    value: &'a str,
    body: Vec<(usize, &'a str)>,
}

/// Splits a keyword's line into keyword, name and value. The colon may be left out.
fn heading(text: &str) -> Option<(&'static str, &str, &str)> {
    let end = |text: &str| text.find([':', ' ', '\t']).unwrap_or(text.len());
    let (word, rest) = text.split_at(end(text));
    let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))?;
    let rest = rest.trim();
    let (name, rest) =
        if keyword == "piece" { rest.split_at(rest.find(':').unwrap_or(end(rest))) } else { ("", rest) };
    Some((keyword, name.trim(), rest.strip_prefix(':').unwrap_or(rest).trim()))
}

fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    for (line, raw) in pavane::input::lines(text) {
        let text = raw.split("//").next().unwrap_or(raw).trim_end();
        // `#` is also a cell, so it starts a comment only before a word.
        let is_remark = text.trim_start().strip_prefix("# ").is_some_and(|rest| {
            rest.split_whitespace().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 1)
        });
        if is_remark || text.is_empty() && !raw.trim().is_empty() {
            continue;
        }
        if let Some((keyword, name, value)) = heading(text.trim_start()) {
            sections.push(Section { line, keyword, name, value, body: Vec::new() });
        } else if let Some((word, _)) = text.split_once(':').filter(|_| !sections.is_empty()) {
            return Err(Error::new(format!(
                "`{}` is no keyword: they are {}",
                word.trim(),
                KEYWORDS.join(", ")
            ))
            .on_line(line));
        } else if let Some(section) = sections.last_mut() {
            if !text.is_empty() || !section.body.is_empty() {
                section.body.push((line, text));
            }
        } else if !text.is_empty() && !text.chars().any(char::is_alphabetic) {
            return Err(Error::new("a drawing needs `board:` or `piece NAME:` above it").on_line(line));
        }
    }
    for section in &mut sections {
        while section.body.pop_if(|line| line.1.is_empty()).is_some() {}
    }
    Ok(sections)
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut sections = sections(text)?;
        if sections.is_empty() {
            bail!("this is no packing puzzle: it has no `board:` and no `piece NAME:` or `pieces:`");
        }
        // Drawn pieces come after the board, whose size may decide the grid.
        let rank = |section: &Section| {
            let keyword = if section.keyword == "pieces" && !section.body.is_empty() {
                "piece"
            } else {
                section.keyword
            };
            KEYWORDS.iter().position(|&other| other == keyword)
        };
        sections.sort_by_key(rank);
        let mut reader = Reader::default();
        for section in &sections {
            reader.read(section).on_line(section.line)?;
        }
        reader.finish()
    }
}

/// What a piece's line says of it. The rest comes from the file's defaults.
#[derive(Clone, Default)]
struct Traits {
    copies: Option<std::ops::RangeInclusive<usize>>,
    turn: Option<bool>,
    flip: Option<bool>,
    at: Option<String>,
}

#[derive(Default)]
struct Reader {
    puzzle: Puzzle,
    traits: Vec<(usize, Traits)>,
    defaults: Traits,
    /// Letters on the board, which pin the pieces of those names.
    pins: Vec<Mark>,
}

fn yes_or_no(text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => bail!("expected yes or no, not `{text}`"),
    }
}

fn parse_traits(text: &str) -> Result<Traits> {
    let mut traits = Traits::default();
    let lower = text.to_lowercase();
    let mut words = lower.split([',', ' ', '\t', '=']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let (word, allowed) = match word.strip_prefix("no-") {
            Some(word) => (word, false),
            None if word == "no" => (words.next().unwrap_or(word), false),
            None => (word, true),
        };
        match word {
            "turn" => traits.turn = Some(allowed),
            "flip" => traits.flip = Some(allowed),
            "at" => traits.at = Some(words.next().unwrap_or_default().to_owned()),
            "copies" | "count" => {}
            _ => match parse_copies(word.strip_prefix('x').unwrap_or(word)) {
                Ok(copies) => traits.copies = Some(copies),
                Err(_) => {
                    bail!("`{word}` is none of: copies (3, 0-2, 1+, any), no turn, no flip, flip, at r1c1")
                }
            },
        }
    }
    Ok(traits)
}

impl Reader {
    fn read(&mut self, section: &Section) -> Result<()> {
        let Section { keyword, value, body, .. } = section;
        let puzzle = &mut self.puzzle;
        let is_drawn = *keyword == "piece"
            || *keyword == "board" && matches!(*value, "" | "named")
            || *keyword == "pieces";
        if let Some(&(line, _)) = body.first().filter(|_| !is_drawn) {
            return Err(Error::new(format!("`{keyword}: {value}` takes no drawing")).on_line(line));
        }
        match *keyword {
            "pavane-pack" if *value == "1" => {}
            "pavane-pack" => bail!("this Pavane reads version 1 of the packing format, not version {value}"),
            "title" => puzzle.title = (*value).to_owned(),
            "grid" => puzzle.grid = value.parse()?,
            "board" if !puzzle.board.is_empty() => bail!("a puzzle has one board"),
            "board" if *value == "named" => puzzle.board = named_board(body, puzzle.grid)?,
            "board" if value.is_empty() => self.draw_board(body)?,
            "board" => puzzle.set_board(value)?,
            "block" => puzzle.mark(value, Need::Blocked)?,
            "optional" => puzzle.mark(value, Need::Optional)?,
            "holes" => match value.parse() {
                Ok(holes) => puzzle.limit_holes(holes),
                Err(_) => bail!("`holes:` takes the most cells that may stay empty, not `{value}`"),
            },
            "turn" => self.defaults.turn = Some(yes_or_no(value)?),
            "flip" => self.defaults.flip = Some(yes_or_no(value)?),
            "copies" => self.defaults.copies = Some(parse_copies(value)?),
            _ => self.read_pieces(section)?,
        }
        Ok(())
    }

    fn draw_board(&mut self, body: &[(usize, &str)]) -> Result<()> {
        let marks = marks(body, self.puzzle.grid, true)?;
        let is_triangle = |mark: &Mark| self.puzzle.grid == Grid::Triangle && mark.symbol == 'v';
        let is_letter = |mark: &&Mark| mark.symbol.is_alphanumeric() && !is_triangle(mark);
        if marks.iter().any(|mark| matches!(mark.symbol, '#' | '^' | '+' | '?')) {
            self.pins = marks.iter().filter(is_letter).copied().collect();
        } else if let Some(mark) = marks.iter().find(|mark| mark.symbol == '0') {
            return Err(
                Error::new("`0` might be a cell or a gap: draw cells as # and gaps as .").on_line(mark.line)
            );
        }
        let need = |symbol| match symbol {
            '+' | '?' => Need::Optional,
            '!' => Need::Blocked,
            _ => Need::Required,
        };
        self.puzzle.board = marks.iter().map(|mark| Site::new(mark.cell, need(mark.symbol))).collect();
        Ok(())
    }

    fn read_pieces(&mut self, section: &Section) -> Result<()> {
        let grid = self.puzzle.grid;
        let mut words = section.value;
        if section.keyword == "piece" {
            let marks = marks(&section.body, grid, true)?;
            let is_arrow = |mark: &&Mark| grid == Grid::Triangle && "^v▲▼".contains(mark.symbol);
            let mut plain = marks.iter().filter(|mark| !is_arrow(mark));
            if let Some(first) = plain.next()
                && let Some(other) = plain.find(|mark| !mark.symbol.eq_ignore_ascii_case(&first.symbol))
            {
                let cause = format!(
                    "a piece is drawn in one character, with . for gaps; here are `{}` and `{}`",
                    first.symbol, other.symbol
                );
                return Err(Error::new(cause).on_line(other.line));
            }
            self.puzzle.pieces.push(Piece::new(section.name, marks.iter().map(|mark| mark.cell)));
        } else if section.body.is_empty() {
            // Sets come first on the line, and what holds for their pieces after them.
            let is_trait = |part: &str| parse_traits(part).is_ok();
            let end = words.match_indices([',', ' ']).map(|(at, _)| at).find(|&at| is_trait(&words[at..]));
            let (sets, rest) = words.split_at(end.unwrap_or(words.len()));
            self.puzzle.add_pieces(sets)?;
            words = rest;
        } else {
            self.puzzle.pieces.extend(separate(&marks(&section.body, grid, false)?, grid));
        }
        self.traits.resize(self.puzzle.pieces.len(), (section.line, parse_traits(words)?));
        Ok(())
    }

    fn finish(mut self) -> Result<Puzzle> {
        for (index, (line, traits)) in self.traits.into_iter().enumerate() {
            let fixed = traits.at.map(|at| slide(&self.puzzle, index, &at)).transpose().on_line(line)?;
            let piece = &mut self.puzzle.pieces[index];
            piece.copies = traits.copies.or(self.defaults.copies.clone()).unwrap_or(1..=1);
            piece.turn = traits.turn.or(self.defaults.turn).unwrap_or(true);
            piece.flip = traits.flip.or(piece.flip).or(self.defaults.flip);
            piece.fixed = fixed;
        }
        for pin in self.pins {
            let Some(piece) =
                self.puzzle.pieces.iter_mut().find(|piece| piece.name == pin.symbol.to_string())
            else {
                let cause = format!(
                    "`{}` on the board names no piece: cells are #, optional +, blocked !",
                    pin.symbol
                );
                return Err(Error::new(cause).on_line(pin.line));
            };
            piece.fixed.get_or_insert_default().push(pin.cell);
        }
        Ok(self.puzzle)
    }
}

/// The cells of a piece as drawn, with its first cell on the given cell of the board.
fn slide(puzzle: &Puzzle, piece: usize, at: &str) -> Result<Vec<Cell>> {
    let [site] = puzzle.find(at)?[..] else { bail!("`at` takes one cell, not {at}") };
    let cells = puzzle.pieces[piece].cells.iter().map(|&(cell, _)| cell);
    let shift = subtract(puzzle.board[site].cell, cells.clone().min().unwrap_or_default());
    if puzzle.grid == Grid::Triangle && !is_even(shift) {
        bail!("the triangle at {at} points the other way from the piece's first");
    }
    Ok(cells.map(|cell| add(cell, shift)).collect())
}

/// The pieces of one drawing: each joined patch of one character, named by it if it is a letter or digit.
fn separate(marks: &[Mark], grid: Grid) -> Vec<Piece> {
    let plain = |symbol: char| {
        if symbol.is_alphanumeric() && (grid, symbol) != (Grid::Triangle, 'v') { symbol } else { '#' }
    };
    let mut left: BTreeMap<Cell, char> = marks.iter().map(|mark| (mark.cell, plain(mark.symbol))).collect();
    let mut pieces = Vec::new();
    while let Some((first, symbol)) = left.pop_first() {
        let (mut cells, mut frontier) = (BTreeSet::from([first]), vec![first]);
        while let Some(cell) = frontier.pop() {
            for next in grid.neighbours(cell) {
                if left.get(&next) == Some(&symbol) {
                    left.remove(&next);
                    cells.insert(next);
                    frontier.push(next);
                }
            }
        }
        pieces.push(Piece::new(if symbol == '#' { String::new() } else { symbol.to_string() }, cells));
    }
    pieces
}

/// A board with a word for each cell.
fn named_board(body: &[(usize, &str)], grid: Grid) -> Result<Vec<Site>> {
    let mut board = Vec::new();
    for (_, layer, row, text) in rows(body, grid, true)? {
        for (word, place) in text.split_whitespace().zip(0..).filter(|(word, _)| !word.chars().all(is_gap)) {
            let column = if grid == Grid::Hexagon { 2 * place + row % 2 } else { place };
            let name = if word == "#" { String::new() } else { word.to_owned() };
            board.push(Site { name, ..Site::new([layer, row, column], Need::Required) });
        }
    }
    Ok(board)
}
