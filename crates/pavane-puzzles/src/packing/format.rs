//! The text format: `keyword:` lines, some with a drawing below.

use std::str::FromStr;

use pavane::Limits;

use super::changes::Changes;
use super::directory::Directory;
use super::drawing::{Mark, is_gap, marks, patches, rows, whole};
use super::grid::{Cell, Grid, add, subtract};
use super::puzzle::{MOST_CELLS, Need, Piece, Puzzle, Site, parse_copies};
use crate::error::{Blame, bail};
use crate::limits::unlimited;
use crate::sudoku::is_label;
use crate::{Error, Failure, Result};

/// The keywords, in the order in which they take effect wherever they stand.
const KEYWORDS: [&str; 12] = [
    "pavane-pack",
    "title",
    "grid",
    "pieces",
    "board",
    "piece",
    "optional",
    "block",
    "holes",
    "turn",
    "flip",
    "copies",
];

/// Room for the largest board and as many cells of pieces, a cell a line.
const MOST_LINES: usize = 2 * MOST_CELLS;

/// The work of telling what one line is.
const LINE_WORK: u64 = 200;

/// A keyword's line and the lines under it.
struct Section<'a> {
    line: usize,
    keyword: &'static str,
    /// What stands between `piece` and the colon.
    name: &'a str,
    value: &'a str,
    body: Vec<(usize, &'a str)>,
}

impl Section<'_> {
    /// The keyword with which it takes effect. Drawn pieces come after the board, whose size may decide the grid.
    fn stage(&self) -> &'static str {
        if self.keyword == "pieces" && !self.body.is_empty() { "piece" } else { self.keyword }
    }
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

/// Whether a line above the first keyword is a title, and neither a drawing nor words on the rules.
fn is_title(text: &str) -> bool {
    const RULE_STEMS: [&str; 9] =
        ["copies", "flip", "hole", "mirror", "one-sided", "optional", "reflect", "rotat", "turn"];
    let lower = text.to_lowercase();
    let speaks_of_rules =
        lower.split_whitespace().any(|word| RULE_STEMS.iter().any(|stem| word.starts_with(stem)));
    let mut symbols = text.chars().filter(|&c| !is_gap(c));
    let first = symbols.next();
    let is_drawn = symbols.all(|c| Some(c) == first) || !text.contains(char::is_alphabetic);
    !speaks_of_rules && !is_drawn && !text.contains("##")
}

fn sections<'a>(text: &'a str, limits: &Limits) -> Result<Vec<Section<'a>>, Failure> {
    let mut meter = limits.meter();
    let mut sections: Vec<Section> = Vec::new();
    for (line, raw) in pavane::input::lines(text) {
        meter.spend(LINE_WORK + raw.len() as u64)?;
        if line > MOST_LINES {
            bail!("a packing puzzle may have at most {MOST_LINES} lines");
        }
        let text = raw.split("//").next().unwrap_or(raw).trim_end();
        // `#` is also a cell, so it starts a comment only before a word.
        let is_remark = text.trim_start().strip_prefix("# ").is_some_and(|rest| {
            rest.split_whitespace().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 1)
        });
        let follows_names = |last: &Section| {
            last.keyword == "board"
                && last.value.eq_ignore_ascii_case("named")
                && last.body.last().is_none_or(|row| !row.1.is_empty())
        };
        if is_remark && sections.last().is_some_and(follows_names) {
            return Err(Error::at(
                line,
                "this may be a row of the board or a comment: start a comment with //",
            )
            .into());
        }
        if is_remark || text.is_empty() && !raw.trim().is_empty() {
            continue;
        }
        if let Some((keyword, name, value)) = heading(text.trim_start()) {
            sections.push(Section { line, keyword, name, value, body: Vec::new() });
        } else if let Some((word, _)) =
            text.split_once(':').filter(|_| !sections.is_empty() || !is_label(text))
        {
            return Err(Error::new(format!(
                "`{}` is no keyword: they are {}",
                word.trim(),
                KEYWORDS.join(", ")
            ))
            .on_line(line)
            .into());
        } else if let Some(section) = sections.last_mut() {
            if !text.is_empty() || !section.body.is_empty() {
                section.body.push((line, text));
            }
        } else if !text.is_empty() && !is_title(text) {
            let cause = "this may be a drawing or a rule, which needs a keyword such as `board:` or `flip:`; \
                a comment starts with //";
            return Err(Error::at(line, cause).into());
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
        unlimited(|limits| read(text, &Changes::default(), limits))
    }
}

pub(super) fn read(text: &str, changes: &Changes, limits: &Limits) -> Result<Puzzle, Failure> {
    let sections = sections(text, limits)?;
    if sections.is_empty() {
        bail!("this is no packing puzzle: it has no `board:` and no `piece NAME:` or `pieces:`");
    }
    let mut reader = Reader::default();
    for keyword in KEYWORDS {
        match keyword {
            "grid" if changes.grid.is_some() => {
                reader.state_grid(changes.grid.unwrap_or_default());
                continue;
            }
            "pieces" | "piece" if changes.pieces.is_some() => {
                if keyword == "pieces" {
                    changes.replace_pieces(&mut reader.puzzle)?;
                    reader.traits.resize(reader.puzzle.pieces.len(), Default::default());
                }
                continue;
            }
            "board" if changes.board.is_some() => {
                changes.replace_board(&mut reader.puzzle)?;
                continue;
            }
            _ => {}
        }
        let mut own = sections.iter().filter(|section| section.stage() == keyword).peekable();
        let first_value = own.peek().map(|first| first.value);
        for section in own {
            limits.check()?;
            let is_single = matches!(keyword, "grid" | "holes" | "turn" | "flip" | "copies");
            if is_single && first_value.is_some_and(|first| !first.eq_ignore_ascii_case(section.value)) {
                return Err(Error::at(section.line, format!("an earlier `{keyword}:` says otherwise")).into());
            }
            reader.read(section).on_line(section.line)?;
        }
    }
    let mut puzzle = reader.finish()?;
    changes.adjust(&mut puzzle)?;
    Ok(puzzle)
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
    /// What `grid:` says. A board by name may stack spheres the other way.
    stated: Option<Grid>,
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
    let mut wants_copies = false;
    let lower = text.to_lowercase();
    let mut words = lower.split([',', ' ', '\t', '=']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let (word, allowed) = match word.strip_prefix("no-") {
            Some(word) => (word, false),
            None if word == "no" => (words.next().unwrap_or(word), false),
            None => (word, true),
        };
        let is_repeated = match word {
            "turn" => traits.turn.replace(allowed).is_some(),
            "flip" => traits.flip.replace(allowed).is_some(),
            _ if !allowed => bail!("`no` goes before turn or flip, not before `{word}`"),
            "at" => traits.at.replace(words.next().unwrap_or_default().to_owned()).is_some(),
            "copies" | "count" => {
                wants_copies = true;
                false
            }
            _ => match parse_copies(word.strip_prefix('x').unwrap_or(word)) {
                Ok(copies) => traits.copies.replace(copies).is_some(),
                Err(_) => {
                    bail!("`{word}` is none of: copies (3, 0-2, 1+, any), no turn, no flip, flip, at r1c1")
                }
            },
        };
        if is_repeated {
            bail!("`{word}` says again what this line has already said");
        }
    }
    if wants_copies && traits.copies.is_none() {
        bail!("`copies` needs a number: 3, 0-2, 1+ or any");
    }
    Ok(traits)
}

impl Reader {
    fn state_grid(&mut self, grid: Grid) {
        self.puzzle.grid = grid;
        self.stated = Some(grid);
    }

    fn read(&mut self, section: &Section) -> Result<()> {
        let Section { keyword, value, body, .. } = section;
        let puzzle = &mut self.puzzle;
        let is_drawn = *keyword == "piece"
            || *keyword == "board" && (value.is_empty() || value.eq_ignore_ascii_case("named"))
            || *keyword == "pieces";
        if let Some(&(line, _)) = body.first().filter(|_| !is_drawn) {
            return Err(Error::new(format!("`{keyword}: {value}` takes no drawing")).on_line(line));
        }
        match *keyword {
            "pavane-pack" if *value == "1" => {}
            "pavane-pack" => bail!("this Pavane reads version 1 of the packing format, not version {value}"),
            "title" => puzzle.title = (*value).to_owned(),
            "grid" => self.state_grid(value.parse()?),
            "board" if !puzzle.board.is_empty() => bail!("a puzzle has one board"),
            "board" if value.eq_ignore_ascii_case("named") => puzzle.board = named_board(body, puzzle.grid)?,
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
        let marks = whole(body, self.puzzle.grid)?;
        let is_arrow = |symbol| self.puzzle.grid.layer() == Grid::Triangle && "^v▲▼".contains(symbol);
        let is_special = |symbol| matches!(symbol, '+' | '?' | '!') || is_arrow(symbol);
        let others: Vec<&Mark> = marks.iter().filter(|mark| !is_special(mark.symbol)).collect();
        // One character throughout, whichever it is, just marks the cells.
        let is_uniform = others.iter().all(|mark| mark.symbol == others[0].symbol)
            && !marks.iter().any(|mark| matches!(mark.symbol, '+' | '?') || is_arrow(mark.symbol));
        if is_uniform && others.first().is_some_and(|mark| mark.symbol == '0') {
            return Err(Error::at(
                others[0].line,
                "`0` might be a cell or a gap: draw cells as # and gaps as .",
            ));
        }
        if !is_uniform {
            self.pins = others.into_iter().filter(|mark| mark.symbol != '#').copied().collect();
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
        let grid = match self.stated.and_then(Grid::as_spheres) {
            Some(stated) if self.puzzle.grid.is_spheres() => stated,
            _ => self.puzzle.grid,
        };
        let mut words = section.value;
        if section.keyword == "piece" {
            let marks = whole(&section.body, grid)?;
            let is_arrow = |mark: &&Mark| grid.layer() == Grid::Triangle && "^v▲▼".contains(mark.symbol);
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
            self.puzzle.take_pieces(grid, [Piece::new(section.name, marks.iter().map(|mark| mark.cell))]);
        } else if section.body.is_empty() {
            // Sets come first on the line, and what holds for their pieces after them.
            let is_trait = |part: &str| parse_traits(part).is_ok();
            let end = words.match_indices([',', ' ']).map(|(at, _)| at).find(|&at| is_trait(&words[at..]));
            let (sets, rest) = words.split_at(end.unwrap_or(words.len()));
            self.puzzle.add_pieces(sets)?;
            words = rest;
        } else {
            let marks = marks(&section.body, grid, false)?;
            let mut unlettered =
                marks.iter().filter(|mark| !mark.symbol.is_alphanumeric() && !"^▲▼".contains(mark.symbol));
            if let Some(first) = unlettered.next()
                && let Some(other) = unlettered.find(|mark| mark.symbol != first.symbol)
            {
                let cause = format!(
                    "`{}` and `{}` may be cells or gaps: draw pieces in # or in letters",
                    first.symbol, other.symbol
                );
                return Err(Error::at(other.line, cause));
            }
            if let Some(zero) = marks.iter().find(|mark| mark.symbol == '0')
                && marks.iter().all(|mark| matches!(mark.symbol, '0' | '1'))
            {
                return Err(Error::at(zero.line, "`0` might be a piece or a gap: draw gaps as ."));
            }
            self.puzzle.take_pieces(grid, separate(&marks, grid));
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
    let [site] = Directory::new(puzzle).find(at)?[..] else { bail!("`at` takes one cell, not {at}") };
    let cells = puzzle.pieces[piece].cells.iter().map(|&(cell, _)| cell);
    let shift = subtract(puzzle.board[site].cell, cells.clone().min().unwrap_or_default());
    if !puzzle.grid.slides(shift) {
        bail!("the cell at {at} points another way than the piece's first");
    }
    Ok(cells.map(|cell| add(cell, shift)).collect())
}

/// The pieces of one drawing: each joined patch of one character, named by it if it is a letter or digit.
fn separate(marks: &[Mark], grid: Grid) -> Vec<Piece> {
    let plain = |symbol: char| {
        if symbol.is_alphanumeric() && (grid.layer(), symbol) != (Grid::Triangle, 'v') { symbol } else { '#' }
    };
    let piece =
        |(symbol, cells)| Piece::new(if symbol == '#' { String::new() } else { String::from(symbol) }, cells);
    patches(marks.iter().map(|mark| (mark.cell, plain(mark.symbol))).collect(), grid)
        .into_iter()
        .map(piece)
        .collect()
}

/// A board with a word for each cell.
fn named_board(body: &[(usize, &str)], grid: Grid) -> Result<Vec<Site>> {
    let mut board = Vec::new();
    for (_, layer, row, text) in rows(body, grid, true)? {
        for (word, place) in text.split_whitespace().zip(0..).filter(|(word, _)| !word.chars().all(is_gap)) {
            let column = if grid.layer() == Grid::Hexagon { 2 * place + row % 2 } else { place };
            let name = if word == "#" { String::new() } else { word.to_owned() };
            board.push(Site { name, ..Site::new([layer, row, column], Need::Required) });
        }
    }
    Ok(board)
}
