//! `pavane queens`

use std::io::{self, Write};
use std::ops::ControlFlow;

use pavane_puzzles::queens::{self, Square};

use super::{emit, print_count};
use crate::exit::{Exit, stop_name};
use crate::output::{self, note};
use crate::session::SearchArgs;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane queens 8
  pavane queens 1000 --numbers
  pavane queens 12 --count
  pavane queens 8 --dominate")]
pub struct Args {
    /// The side of the board
    #[arg(value_name = "N")]
    side: usize,
    /// Print the number of ways alone
    #[arg(long, conflicts_with_all = ["dominate", "all"])]
    count: bool,
    /// Print every way
    #[arg(long, conflicts_with = "dominate")]
    all: bool,
    /// Find the fewest queens that attack or stand on every square
    #[arg(long)]
    dominate: bool,
    /// Print a board as one line: each row's column from 1, or with --dominate squares such as r2c3
    #[arg(long, conflicts_with = "json")]
    numbers: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the puzzle as a dlx problem instead
    #[arg(long)]
    emit: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let side = self.side;
        if self.emit {
            return emit(&if self.dominate { queens::domination(side) } else { queens::problem(side) }?);
        }
        let session = if self.all { self.search.start_streaming() } else { self.search.start() };
        let settings = &session.settings;
        if self.count {
            let count = queens::problem(side)?.search().settings(settings).count();
            session.finish();
            return print_count(count, self.json);
        }
        let (mut out, mut shown, mut last, mut bound) = (output::open(None)?, 0, None, None);
        out.write_all(if self.json { b"{\"boards\": [" } else { b"" })?;
        let stop = if self.all {
            let mut written = Ok(());
            let outcome = queens::problem(side)?.search().settings(settings).for_each(|options| {
                let squares: Vec<Square> =
                    options.iter().map(|option| (option.index() / side, option.index() % side)).collect();
                written = self.print(&squares, &mut shown, &mut out);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            written.map(|()| outcome.into_parts().1)?
        } else if self.dominate {
            let (fewest, stop) = queens::dominate(side, settings)?.into_parts();
            (last, bound) = fewest.map(|fewest| (fewest.chosen, fewest.bound)).unzip();
            stop
        } else {
            let (columns, stop) = queens::place(side, settings)?.into_parts();
            last = columns.map(|columns| columns.into_iter().enumerate().collect());
            stop
        };
        session.finish();
        last.iter().try_for_each(|squares| self.print(squares, &mut shown, &mut out))?;
        if self.json {
            let status = stop.map_or(if shown > 0 { "solved" } else { "none" }, stop_name);
            let bound = bound.map_or(String::new(), |bound| format!(", \"bound\": {bound}"));
            writeln!(out, "]{bound}, \"status\": \"{status}\"}}")?;
        }
        out.flush()?;
        if let Some((squares, bound)) = last.zip(bound) {
            note(format_args!("{} queens, and no fewer than {bound} can do", squares.len()));
        }
        Ok(match stop {
            Some(stop) => Exit::stopped(stop, "the search is partial"),
            None if shown == 0 => {
                note("no solution");
                Exit::NoSolution
            }
            None => Exit::Done,
        })
    }

    /// Prints one board, whose queens are in reading order.
    fn print(&self, squares: &[Square], shown: &mut u64, out: &mut impl Write) -> io::Result<()> {
        *shown += 1;
        if self.json || self.numbers {
            let mut line = Vec::with_capacity(4 * squares.len());
            for &(row, column) in squares {
                match (self.json, self.dominate) {
                    (true, _) => write!(line, "[{},{}],", row + 1, column + 1)?,
                    (false, true) => write!(line, "r{}c{} ", row + 1, column + 1)?,
                    (false, false) => {
                        line.extend(itoa::Buffer::new().format(column + 1).bytes().chain([b' ']))
                    }
                }
            }
            line.pop();
            let (open, close) = if !self.json {
                ("", "\n")
            } else if *shown > 1 {
                (",\n[", "]")
            } else {
                ("[", "]")
            };
            return [open.as_bytes(), &line, close.as_bytes()]
                .into_iter()
                .try_for_each(|part| out.write_all(part));
        }
        out.write_all(if *shown > 1 { b"\n" } else { b"" })?;
        let (empty, mut squares) =
            ([&b". ".repeat(self.side - 1)[..], b".\n"].concat(), squares.iter().peekable());
        let mut line = empty.clone();
        (0..self.side).try_for_each(|row| {
            line.copy_from_slice(&empty);
            while let Some((_, column)) = squares.next_if(|square| square.0 == row) {
                line[2 * column] = b'Q';
            }
            out.write_all(&line)
        })
    }
}
