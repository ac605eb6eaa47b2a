//! `pavane pack`

mod gallery;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use pavane::report::{self, Report, Status};
use pavane::{BigUint, Stop};
use pavane_puzzles::Solutions;
use pavane_puzzles::packing::{self, Board, Grid, Need, Packer, Pieces, Puzzle, Source, parse_copies};

use self::gallery::{Gallery, MOST_DRAWN};
use super::{Run, blame, emit};
use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{Files, Kind, Output, is_dash, note};
use crate::session::SearchArgs;
use crate::source::read_bytes;
use crate::stopping;
use crate::verdict::{prepare_empty_count, print_count};

#[derive(clap::Args)]
#[command(after_help = "\
Of a BurrTools file the assemblies are found. Whether they can be taken apart is not analysed.

Examples:
  pavane pack --pieces pentominoes --board 6x10
  pavane pack --pieces soma --board 3x3x3 --count --distinct
  pavane pack --pieces kanoodle --board pyramid-5 -o pyramid.svg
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
    #[arg(long, conflicts_with_all = ["fullest", "emit"])]
    distinct: bool,
    /// Say whether there is one distinct packing: none, unique or multiple
    #[arg(long)]
    unique: bool,
    /// Cover as many cells as can be, leaving pieces out if need be
    #[arg(long, conflicts_with_all = ["holes", "optional"])]
    fullest: bool,
    /// Print the puzzle as a dlx problem instead
    #[arg(long, conflicts_with = "json")]
    emit: bool,
    #[command(flatten)]
    json: Json,
    /// Also draw the packing, or pages of them, as .svg or .html; `-` prints the picture alone
    #[arg(short, long, value_name = "PICTURE.svg", conflicts_with = "emit")]
    output: Option<PathBuf>,
    /// With apart, the picture starts with the empty board and the pieces; with none, it has only those
    #[arg(long, value_name = "WHERE", requires = "output")]
    solutions: Option<Solutions>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    search: SearchArgs,
}

/// What stands in for a file, or changes one.
#[derive(clap::Args)]
#[command(next_help_heading = "Puzzle")]
struct Changes {
    /// Built-in sets, such as pentominoes, soma, kanoodle, hexiamonds or tetrominoes:LT
    #[arg(long, value_name = "SETS")]
    pieces: Option<String>,
    /// The board's size, such as 6x10, 3x4x5, hexagon-4, pyramid-5 or tetrahedron-4
    #[arg(long, value_name = "SIZE")]
    board: Option<String>,
    /// The grid, where the pieces and the board leave it open: square, cube, hexagon, triangle, prism, sphere,
    /// hex-sphere, rhombic or tetra-octa
    #[arg(long, value_name = "NAME")]
    grid: Option<Grid>,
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
    fn parsed(&self) -> packing::Changes {
        let mut changes = packing::Changes::default();
        changes.grid = self.grid;
        changes.pieces = self.pieces.clone().map(Pieces::Sets);
        changes.board = self.board.clone().map(Board::Size);
        changes.optional = self.optional.clone();
        changes.block = self.block.clone();
        changes.holes = self.holes;
        changes.copies = self.copies.clone();
        changes.no_turn = self.no_turn;
        changes.flip = (self.flip || self.no_flip).then_some(self.flip);
        changes
    }

    /// The puzzle, and whether it is from BurrTools.
    fn puzzle(&self, file: Option<(&Path, String)>, run: &Run) -> anyhow::Result<(Puzzle, bool)> {
        let Some((path, text)) = file else {
            ensure!(self.problem.is_none(), "--problem picks from a file, and none is given");
            let mut puzzle = Puzzle::default();
            self.parsed().apply(&mut puzzle)?;
            return Ok((puzzle, false));
        };
        let source = Source::new(&text).map_err(|error| error.in_file(path))?;
        if source.count() > 1 && self.problem.is_none() {
            note(format_args!("this is problem 1 of {}; --problem N picks another", source.count()));
        }
        let index = self.problem.unwrap_or(1).wrapping_sub(1);
        let puzzle = blame(source.puzzle(index, &self.parsed(), &run.limits), Some(path))??;
        Ok((puzzle, source.is_burrtools()))
    }
}

/// What a question found, besides the packings in the gallery.
#[derive(Default)]
struct Findings {
    count: BigUint,
    covered: Option<usize>,
    obstacle: Option<String>,
    stop: Option<Stop>,
}

impl Args {
    fn input(&self) -> anyhow::Result<Option<&Path>> {
        Ok(match (&self.file, &self.changes.pieces, &self.changes.board) {
            (Some(path), ..) => Some(path),
            (None, None, None) => Some(Path::new("-")),
            (None, Some(_), Some(_)) => None,
            _ => bail!("without a file, give both --pieces and --board"),
        })
    }

    /// Whether the answer is packings, and not a number or a word.
    fn shows_packings(&self) -> bool {
        !self.count && !self.unique
    }

    fn lists(&self) -> bool {
        self.all || self.limit.is_some()
    }

    pub fn run(self) -> anyhow::Result<Exit> {
        let input = self.input()?;
        let prints_picture = self.output.as_deref().is_some_and(is_dash);
        ensure!(
            !prints_picture || self.shows_packings() && !self.json.is_on,
            "`-o -` leaves no room for --count, --unique or --json: write the picture to a file"
        );
        let mut files = Files::reading(input);
        let mut out = (!prints_picture).then(|| files.stdout()).transpose()?;
        let picture = self
            .output
            .as_deref()
            .map(|path| files.create(Some(path), &[Kind::Svg, Kind::Html]))
            .transpose()?;
        if let Some(out) = out.as_ref().filter(|_| self.count) {
            prepare_empty_count(out, self.json, None);
        }
        let read = |path| {
            packing::into_text(read_bytes(path, &self.search.limits)?).map_err(|error| error.in_file(path))
        };
        let text = input.map(read).transpose()?;
        let run = if self.lists() { Run::streaming(&self.search) } else { Run::new(&self.search) };
        let (puzzle, is_burrtools) = self.changes.puzzle(input.zip(text), &run)?;
        if let Some(out) = out.take_if(|_| self.emit) {
            return emit(&blame(puzzle.problem_within(&run.limits), input)??, out);
        }

        let packer = blame(Packer::within(&puzzle, &run.limits), input)?;
        if is_burrtools {
            note("these are assemblies: whether they can be taken apart is not analysed");
        }
        let shown_on = out.as_mut().filter(|_| self.shows_packings());
        let mut gallery = Gallery::new(&puzzle, shown_on, self.json.is_on, picture.is_some());
        let findings = match packer {
            Ok(packer) => self.ask(&puzzle, packer, &mut gallery, &run)?,
            Err(stop) => Findings { stop: Some(stop), ..Findings::default() },
        };
        run.session.finish();

        let shown = gallery.shown();
        let status = match (findings.stop, shown) {
            (None, 1) if self.unique => Status::Unique,
            (None, 2..) if self.unique => Status::Multiple,
            (stop, _) => Status::of_search(shown > 0, stop),
        };
        let mut report =
            if self.count { Report::count(findings.count.clone(), findings.stop) } else { status.into() };
        report.of = is_burrtools.then(|| "assemblies".into());
        if let Some(picture) = picture {
            gallery.draw(picture, self.solutions.unwrap_or(Solutions::Inside))?;
        }
        gallery.close(report.clone())?;
        let noun = if is_burrtools { "assembly" } else { "packing" };
        self.note_findings(&puzzle, &findings, shown, noun);
        match out {
            Some(out) if self.count => return print_count(&report.into(), findings.stop, self.json, out),
            Some(out) => self.print_verdict(status, &report, out)?,
            None => {}
        }
        Ok(match findings.stop {
            Some(stop) if self.fullest => {
                Exit::stopped(stop, &format!("partial search, a fuller {noun} may exist"))
            }
            Some(stop) => Exit::stopped(stop, "partial search, there may be more"),
            None if shown == 0 => Exit::NoSolution,
            None => Exit::Done,
        })
    }

    fn ask(
        &self,
        puzzle: &Puzzle,
        packer: Packer,
        gallery: &mut Gallery,
        run: &Run,
    ) -> anyhow::Result<Findings> {
        let mut findings = Findings { obstacle: packer.obstacle().map(str::to_owned), ..Findings::default() };
        note(packer.moves_assumed());
        if (self.distinct || self.unique) && packer.obstacle().is_none() {
            match packer.symmetries_within(&run.limits) {
                Ok(symmetries) => note(symmetries),
                Err(stop) => return Ok(Findings { stop: Some(stop), ..findings }),
            }
        }
        let settings = &run.settings();
        findings.stop = if self.count {
            let outcome =
                if self.distinct { packer.count_distinct(settings) } else { packer.count(settings) };
            let (count, stop) = outcome.into_parts();
            findings.count = count;
            stopping::keep_results();
            match stop.is_none() && self.output.is_some() {
                true => gallery.list(&packer, self.distinct, Some(MOST_DRAWN as u64 + 1), &run.settings())?,
                false => stop,
            }
        } else if self.unique {
            gallery.list(&packer, true, Some(2), settings)?
        } else if self.fullest {
            drop(packer);
            stopping::keep_results();
            let (packing, stop) = puzzle.fullest(settings)?.into_parts();
            findings.covered = Some(packing.area());
            gallery.show(packing)?;
            stop
        } else if self.lists() {
            gallery.list(&packer, self.distinct, self.limit, settings)?
        } else {
            let (packing, stop) = packer.solve(settings).into_parts();
            if let Some(packing) = packing {
                gallery.show(packing)?;
            }
            stop
        };
        Ok(findings)
    }

    /// Prints the answer to `--unique`, if that was asked, and ends the output.
    fn print_verdict(&self, status: Status, report: &Report, mut out: Output) -> std::io::Result<()> {
        match (status, &report.of) {
            _ if !self.unique => Ok(()),
            _ if self.json.is_on => report::write_line(&mut out, report),
            _ if status.is_stopped() => writeln!(out, "stopped"),
            (Status::Unique, Some(_)) => writeln!(out, "unique assembly"),
            (Status::Multiple, Some(_)) => writeln!(out, "multiple assemblies"),
            _ => writeln!(out, "{status}"),
        }?;
        out.finish()
    }

    fn note_findings(&self, puzzle: &Puzzle, findings: &Findings, shown: u64, noun: &str) {
        if let Some(covered) = findings.covered {
            let cells = puzzle.board.iter().filter(|site| site.need != Need::Blocked).count();
            note(format_args!("{covered} of {cells} cells are covered"));
        } else if let Some(obstacle) = &findings.obstacle {
            note(format_args!("no {noun}: {obstacle}"));
        } else if self.shows_packings() && shown == 0 && findings.stop.is_none() {
            note(format_args!("no {noun}; --fullest finds the nearest to one"));
        }
    }
}
