//! The text format: `keyword:` lines, some with a drawing below.

mod sections;
mod traits;

use std::str::FromStr;

use pavane::Limits;

use self::sections::{KEYWORDS, Section, sections};
use self::traits::{Traits, parse_traits};
use super::changes::Changes;
use super::directory::Directory;
use super::drawing::{Mark, is_gap, marks, patches, rows, whole};
use super::grid::{Cell, Grid, add, subtract};
use super::puzzle::{Need, Piece, Puzzle, Site, parse_copies};
use crate::error::{Blame, bail};
use crate::limits::unlimited;
use crate::{Error, Failure, Result};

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
            return Err(Error::at(line, format!("`{keyword}: {value}` takes no drawing")));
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
                return Err(Error::at(other.line, cause));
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
                return Err(Error::at(pin.line, cause));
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
    for (line, layer, row, text) in rows(body, grid, true)? {
        for (word, place) in text.split_whitespace().zip(0..).filter(|(word, _)| !word.chars().all(is_gap)) {
            let column = if grid.layer() == Grid::Hexagon { 2 * place + row % 2 } else { place };
            if !grid.has([layer, row, column]) {
                return Err(Error::at(
                    line,
                    format!("`{word}` stands where the {} grid has no cell", grid.name()),
                ));
            }
            let name = if word == "#" { String::new() } else { word.to_owned() };
            board.push(Site { name, ..Site::new([layer, row, column], Need::Required) });
        }
    }
    Ok(board)
}
