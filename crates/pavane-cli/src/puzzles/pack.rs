//! `pavane pack`

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use pavane::{Outcome, Settings, Stop, input};
use pavane_puzzles::packing::{self, Grid, Need, Packer, Packing, Painter, Puzzle, parse_copies};

use super::{emit, keep_input, save_picture, shows_colours};
use crate::exit::{Exit, stop_name};
use crate::output::{self, note};
use crate::session::SearchArgs;

/// The most packings on one contact sheet.
const MOST_DRAWN: usize = 5000;

#[derive(clap::Args)]
#[command(after_help = "\
Of a BurrTools file the assemblies are found. Whether they can be taken apart is not analysed.

Examples:
  pavane pack --pieces pentominoes --board 6x10
  pavane pack --pieces soma --board 3x3x3 --count --distinct
  pavane pack calendar.txt --block Jan,2 -o today.svg
  pavane pack burr.xmpuzzle --problem 2 --all --distinct")]
#[command(group = clap::ArgGroup::new("question").args(["all", "limit", "count", "unique", "fullest", "emit"]))]
pub struct Args {
    /// The puzzle as text, or a BurrTools .xmpuzzle file; `-` is standard input
    file: Option<PathBuf>,
    /// Print every packing
    #[arg(long)]
    all: bool,
    /// Print at most N packings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print the number of packings alone
    #[arg(long)]
    count: bool,
    /// Take packings that differ only by a rotation or reflection of the board as one
    #[arg(long)]
    distinct: bool,
    /// Say whether there is one distinct packing: none, unique or multiple
    #[arg(long)]
    unique: bool,
    /// Cover as many cells as can be, leaving pieces out if need be
    #[arg(long)]
    fullest: bool,
    /// Print the puzzle as a dlx problem instead
    #[arg(long)]
    emit: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also draw the packing, or a contact sheet of them, as SVG
    #[arg(short, long, value_name = "PICTURE.svg", conflicts_with = "emit")]
    output: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    search: SearchArgs,
}

/// What stands in for a file, or changes one.
#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle")]
struct Changes {
    /// Built-in sets, such as pentominoes, soma, hexiamonds or tetrominoes:LT
    #[arg(long, value_name = "SETS")]
    pieces: Option<String>,
    /// The board's size, such as 6x10, 3x4x5 or hexagon-4
    #[arg(long, value_name = "SIZE")]
    board: Option<String>,
    /// Which problem of a BurrTools file, from 1
    #[arg(long, value_name = "N")]
    problem: Option<usize>,
    /// Cells to leave uncovered, by name or as r2c3, r7-9c6-10 or l1r2c3
    #[arg(long, value_name = "CELLS")]
    block: Vec<String>,
    /// Cells that may stay empty, or `all`
    #[arg(long, value_name = "CELLS")]
    optional: Vec<String>,
    /// The most cells that may stay empty
    #[arg(long, value_name = "N")]
    holes: Option<usize>,
    /// How many of each piece: 3, 0-2, 1+ or any
    #[arg(long, value_name = "N", value_parser = parse_copies)]
    copies: Option<RangeInclusive<usize>>,
    /// No piece may be rotated
    #[arg(long)]
    no_turn: bool,
    /// No piece may be flipped over [default for solid pieces]
    #[arg(long, conflicts_with = "flip")]
    no_flip: bool,
    /// Every piece may be flipped over or mirrored [default for flat pieces]
    #[arg(long)]
    flip: bool,
}

impl Changes {
    fn read(&self, path: &Path) -> anyhow::Result<Puzzle> {
        let in_file = |error: input::ReadError| error.in_file(path);
        let mut puzzles = packing::parse(&packing::read_text(path)?).map_err(in_file)?;
        let (count, number) = (puzzles.len(), self.problem.unwrap_or(1));
        if !(1..=count).contains(&number) {
            bail!(in_file(input::ReadError::new(format!(
                "there is no problem {number}: the file has {count}"
            ))));
        }
        if count > 1 && self.problem.is_none() {
            note(format_args!("this is problem 1 of {count}; --problem N picks another"));
        }
        Ok(puzzles.swap_remove(number - 1).map_err(in_file)?)
    }

    fn puzzle(&self, file: Option<&Path>) -> anyhow::Result<Puzzle> {
        let mut puzzle = match (file, &self.pieces, &self.board) {
            (Some(path), ..) => self.read(path)?,
            (None, None, None) => self.read(Path::new("-"))?,
            (None, Some(_), Some(_)) => Puzzle::default(),
            _ => bail!("without a file, give both --pieces and --board"),
        };
        if let Some(sets) = &self.pieces {
            puzzle.pieces.clear();
            puzzle.add_pieces(sets)?;
        }
        if let Some(size) = &self.board {
            puzzle.set_board(size)?;
        }
        for (lists, need) in [(&self.optional, Need::Optional), (&self.block, Need::Blocked)] {
            lists.iter().try_for_each(|cells| puzzle.mark(cells, need))?;
        }
        if let Some(holes) = self.holes {
            puzzle.limit_holes(holes);
        }
        for piece in &mut puzzle.pieces {
            piece.copies = self.copies.as_ref().unwrap_or(&piece.copies).clone();
            piece.turn &= !self.no_turn;
            piece.flip = (self.flip || self.no_flip).then_some(self.flip).or(piece.flip);
        }
        Ok(puzzle)
    }
}

/// Prints packings as they come, and keeps the first for the picture.
struct Gallery<'a> {
    puzzle: &'a Puzzle,
    painter: Painter<'a>,
    json: bool,
    coloured: bool,
    /// Nothing where packings are only counted or drawn.
    out: Option<&'a mut dyn Write>,
    drawn: Option<Vec<Packing>>,
    shown: u64,
}

impl Gallery<'_> {
    fn show(&mut self, packing: Packing) -> std::io::Result<()> {
        self.shown += 1;
        if let Some(out) = &mut self.out {
            let text = match (self.json, self.coloured) {
                (true, _) => {
                    let cells = |placed: &packing::Placed| {
                        let from = usize::from(self.puzzle.grid != Grid::Cube);
                        placed
                            .sites
                            .iter()
                            .map(|&site| self.painter.address(site)[from..].to_vec())
                            .collect::<Vec<_>>()
                    };
                    let piece = |placed: &packing::Placed| serde_json::json!({"piece": self.puzzle.piece_name(placed.piece), "cells": cells(placed)});
                    serde_json::Value::from_iter(packing.pieces.iter().map(piece)).to_string()
                }
                (false, true) => self.painter.blocks(&packing),
                (false, false) => self.painter.text(&packing),
            };
            let gap = if self.json { ",\n" } else { "\n" };
            write!(out, "{}{text}", if self.shown > 1 { gap } else { "" })?;
        }
        if let Some(drawn) = self.drawn.as_mut().filter(|drawn| drawn.len() < MOST_DRAWN) {
            drawn.push(packing);
        }
        Ok(())
    }

    fn list(
        &mut self,
        packer: &Packer,
        distinct: bool,
        limit: Option<u64>,
        settings: &Settings,
    ) -> std::io::Result<Option<Stop>> {
        let mut written = Ok(());
        let visit = |packing| {
            written = self.show(packing);
            if written.is_err() || Some(self.shown) == limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let outcome = if distinct {
            packer.for_each_distinct(settings, visit)
        } else {
            packer.for_each(settings, visit)
        };
        written.map(|()| outcome.into_parts().1)
    }

    fn one(&mut self, outcome: Outcome<Option<Packing>>) -> std::io::Result<Option<Stop>> {
        let (packing, stop) = outcome.into_parts();
        packing.map_or(Ok(()), |packing| self.show(packing)).map(|()| stop)
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        self.file.as_deref().map_or(Ok(()), |file| keep_input(file, self.output.as_deref()))?;
        let puzzle = self.changes.puzzle(self.file.as_deref())?;
        let packer = Packer::new(&puzzle).with_context(|| {
            self.file.as_ref().map_or("the puzzle".into(), |file| file.display().to_string())
        })?;
        if self.emit {
            return emit(&packer.problem());
        }
        note(packer.moves_assumed());
        if (self.distinct || self.unique) && packer.obstacle().is_none() {
            note(packer.symmetries_assumed());
        }
        let prints = !self.count && !self.unique;
        let mut out = output::open(None)?;
        out.write_all(if self.json && prints { b"{\"packings\": [\n" } else { b"" })?;
        let mut gallery = Gallery {
            puzzle: &puzzle,
            painter: Painter::new(&puzzle),
            json: self.json,
            coloured: shows_colours(),
            out: prints.then_some(&mut out),
            drawn: self.output.as_ref().map(|_| Vec::new()),
            shown: 0,
        };
        let lists = self.all || self.limit.is_some();
        let session = if lists { self.search.start_streaming() } else { self.search.start() };
        let (settings, mut counted, mut covered) = (&session.settings, None, None);
        let stop = if self.count {
            let outcome =
                if self.distinct { packer.count_distinct(settings) } else { packer.count(settings) };
            let (count, stop) = outcome.into_parts();
            counted = Some(count);
            match stop.is_none() && self.output.is_some() {
                true => gallery.list(&packer, self.distinct, Some(MOST_DRAWN as u64 + 1), settings)?,
                false => stop,
            }
        } else if self.unique {
            gallery.list(&packer, true, Some(2), settings)?
        } else if self.fullest {
            gallery.one(puzzle.fullest(settings)?.map(|packing| {
                covered = Some(packing.area());
                Some(packing)
            }))?
        } else if lists {
            gallery.list(&packer, self.distinct, self.limit, settings)?
        } else {
            gallery.one(packer.solve(settings))?
        };
        session.finish();

        let Gallery { shown, drawn, painter, .. } = gallery;
        if let Some((path, drawn)) = self.output.as_deref().zip(drawn).filter(|(_, drawn)| !drawn.is_empty())
        {
            save_picture(path, &painter.svg(&drawn))?;
            if shown > MOST_DRAWN as u64 {
                note(format_args!("the picture shows the first {MOST_DRAWN} packings"));
            }
        }
        let verdict = [
            "none",
            if self.unique { "unique" } else { "solved" },
            if self.unique { "multiple" } else { "solved" },
        ];
        let status =
            stop.map_or(if self.count { "complete" } else { verdict[shown.min(2) as usize] }, stop_name);
        match (self.json, &counted) {
            (true, Some(count)) => writeln!(out, "{{\"status\": \"{status}\", \"count\": {count}}}"),
            (true, None) if prints => writeln!(out, "\n], \"count\": {shown}, \"status\": \"{status}\"}}"),
            (true, None) => writeln!(out, "{{\"status\": \"{status}\"}}"),
            (false, Some(count)) => writeln!(out, "{}{count}", if stop.is_some() { "at least " } else { "" }),
            (false, None) if self.unique => {
                writeln!(out, "{}", if stop.is_some() { "stopped" } else { status })
            }
            (false, None) => Ok(()),
        }?;
        out.flush()?;

        if let Some(covered) = covered {
            let cells = puzzle.board.iter().filter(|site| site.need != Need::Blocked).count();
            note(format_args!("{covered} of {cells} cells are covered"));
        } else if let Some(obstacle) = packer.obstacle() {
            note(format_args!("no packing: {obstacle}"));
        } else if prints && shown == 0 && stop.is_none() {
            note("no packing; --fullest finds the nearest to one");
        }
        Ok(match stop {
            Some(stop) if self.fullest => Exit::stopped(stop, "partial search, a fuller packing may exist"),
            Some(stop) => Exit::stopped(stop, "partial search, there may be more packings"),
            None if shown == 0 && !self.count => Exit::NoSolution,
            None => Exit::Done,
        })
    }
}
