//! Prints packings as they come, and keeps the first for the picture.

use std::cell::OnceCell;
use std::io::{self, Write};

use pavane::report::{Exact, List, Report};
use pavane::{Settings, Stop};
use pavane_puzzles::Solutions;
use pavane_puzzles::packing::{Packer, Packing, Painter, Placed, Puzzle};
use serde::Serialize;

use crate::output::{Output, flow, note};
use crate::puzzles::{shows_colours, write_sheet};
use crate::stopping;

/// The most packings on one sheet.
pub const MOST_DRAWN: usize = 5000;

/// The most cells on one, over all its packings, unless it has just one.
const MOST_CELLS_DRAWN: usize = 500_000;

#[derive(Serialize)]
struct PlacedPiece {
    cells: Vec<Vec<i32>>,
    piece: String,
}

pub struct Gallery<'a> {
    puzzle: &'a Puzzle,
    /// Made when first needed, which on a large board takes time.
    painter: OnceCell<Painter<'a>>,
    /// Nothing where packings are only counted or drawn.
    out: Option<&'a mut Output>,
    listing: Option<List>,
    coloured: bool,
    drawn: Vec<Packing>,
    most_drawn: usize,
    shown: u64,
}

impl<'a> Gallery<'a> {
    pub fn new(puzzle: &'a Puzzle, out: Option<&'a mut Output>, json: bool, draws: bool) -> Self {
        let listing = json.then(|| List::new("packings"));
        let most_drawn =
            if draws { (MOST_CELLS_DRAWN / puzzle.board.len().max(1)).clamp(1, MOST_DRAWN) } else { 0 };
        let coloured = shows_colours();
        Self {
            puzzle,
            painter: OnceCell::new(),
            out,
            listing,
            coloured,
            drawn: Vec::new(),
            most_drawn,
            shown: 0,
        }
    }

    pub fn shown(&self) -> u64 {
        self.shown
    }

    pub fn show(&mut self, packing: Packing) -> io::Result<()> {
        if self.shown == 0 {
            stopping::keep_results();
        }
        self.shown += 1;
        if let Some(out) = &mut self.out {
            let painter = self.painter.get_or_init(|| Painter::new(self.puzzle));
            if let Some(listing) = &mut self.listing {
                let first_axis = usize::from(!self.puzzle.grid.is_solid());
                let piece = |placed: &Placed| PlacedPiece {
                    cells: placed
                        .sites
                        .iter()
                        .map(|&site| painter.address(site)[first_axis..].to_vec())
                        .collect(),
                    piece: self.puzzle.piece_name(placed.piece),
                };
                listing.push(out, &packing.pieces.iter().map(piece).collect::<Vec<_>>())?;
            } else {
                let text = if self.coloured { painter.blocks(&packing) } else { painter.text(&packing) };
                write!(out, "{}{text}", if self.shown > 1 { "\n" } else { "" })?;
            }
        }
        if self.drawn.len() < self.most_drawn {
            self.drawn.push(packing);
        }
        Ok(())
    }

    pub fn list(
        &mut self,
        packer: &Packer,
        distinct: bool,
        limit: Option<u64>,
        settings: &Settings,
    ) -> io::Result<Option<Stop>> {
        let mut written = Ok(());
        let visit = |packing| {
            written = self.show(packing);
            flow(&written, Some(self.shown) == limit)
        };
        let outcome = if distinct {
            packer.for_each_distinct(settings, visit)
        } else {
            packer.for_each(settings, visit)
        };
        written.map(|()| outcome.into_parts().1)
    }

    pub fn draw(&self, picture: Output, solutions: Solutions) -> io::Result<()> {
        if self.drawn.is_empty() && solutions == Solutions::Inside {
            note("no picture was drawn");
            return Ok(());
        }
        if self.shown > self.drawn.len() as u64 && solutions != Solutions::None {
            note(format_args!("the picture shows the first {}", self.drawn.len()));
        }
        let painter = self.painter.get_or_init(|| Painter::new(self.puzzle));
        write_sheet(&painter.sheet(&self.drawn, solutions), picture)
    }

    /// Ends the JSON list, if there is one, with its length and the fields of `report`.
    pub fn close(self, mut report: Report) -> io::Result<()> {
        report.count = Some(Exact(self.shown.into()));
        self.listing.zip(self.out).map_or(Ok(()), |(listing, out)| listing.end(out, &report))
    }
}
