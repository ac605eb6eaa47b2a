//! `pavane queens`

use std::io::{self, Write};

use pavane::report::{Exact, List, Report, Status};
use pavane::{Cost, Limits, Outcome, Stop};
use pavane_puzzles::queens::{self, Square};

use super::{Run, blame, emit};
use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{Files, Output, flow, note};
use crate::session::SearchArgs;
use crate::stopping;
use crate::verdict::{prepare_empty_count, print_count};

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
    #[arg(long, conflicts_with_all = ["json", "count"])]
    numbers: bool,
    #[command(flatten)]
    json: Json,
    /// Print the puzzle as a dlx problem instead
    #[arg(long, conflicts_with_all = ["count", "all", "numbers", "json"])]
    emit: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let side = self.side;
        let out = Files::default().stdout()?;
        let run = if self.all { Run::streaming(&self.search) } else { Run::new(&self.search) };
        let model = if self.dominate { queens::domination_within } else { queens::problem_within };
        let problem = || blame(model(side, &run.limits), None);
        if self.emit {
            let mut problem = problem()??;
            for option in problem.options() {
                let square = format!("r{}c{}", option.index() / side + 1, option.index() % side + 1);
                problem.name_option(option, &square);
            }
            return emit(&problem, out);
        }
        if self.count {
            prepare_empty_count(&out, self.json, None);
            let (count, stop) = match problem()? {
                Ok(problem) => problem.search().settings(&run.settings()).count().into_parts(),
                Err(stop) => (0u8.into(), Some(stop)),
            };
            run.session.finish();
            return print_count(&Report::count(count, stop).into(), stop, self.json, out);
        }

        let listing = self.json.is_on.then(|| List::new("boards"));
        let mut boards = Boards { args: &self, out, listing, shown: 0 };
        let mut last: Option<Vec<Square>> = None;
        let mut bound = None;
        let mut stop = if self.all {
            match problem()? {
                Ok(problem) => boards.list(&problem, &run)?.into_parts().1,
                Err(stop) => Some(stop),
            }
        } else if self.dominate {
            let (fewest, stop) = queens::dominate(side, &run.settings())?.into_parts();
            (last, bound) = fewest.map(|fewest| (fewest.chosen, fewest.bound)).unzip();
            stop
        } else {
            let (columns, stop) = queens::place(side, &run.settings())?.into_parts();
            last = columns.map(|columns| columns.into_iter().enumerate().collect());
            stop
        };
        run.session.finish();
        if let Some(squares) = &last {
            stop = stop.or(boards.print(squares, &run.limits)?.err());
        }
        let Boards { mut out, listing, shown, .. } = boards;
        if let Some(listing) = listing {
            let mut report = Report::from(Status::of_search(shown > 0, stop));
            report.bound = bound.map(|bound| Some(Exact(Cost::from(bound as u64))));
            listing.end(&mut out, &report)?;
        }
        out.finish()?;
        if let Some((squares, bound)) = last.zip(bound) {
            note(format_args!("{} queens, and no fewer than {bound} can do", squares.len()));
        }
        Ok(match stop {
            Some(stop) => Exit::stopped(stop, "the answer is partial"),
            None if shown == 0 => {
                note("no solution");
                Exit::NoSolution
            }
            None => Exit::Done,
        })
    }
}

/// Prints boards as they come.
struct Boards<'a> {
    args: &'a Args,
    out: Output,
    listing: Option<List>,
    shown: u64,
}

impl Boards<'_> {
    /// A board up to this side is drawn whole, even after a stop.
    const SMALL: usize = 3000;

    fn list(&mut self, problem: &pavane::Problem, run: &Run) -> io::Result<Outcome<u64>> {
        let side = self.args.side;
        let mut written = Ok(());
        let outcome = problem.search().settings(&run.settings()).for_each(|options| {
            let squares: Vec<Square> =
                options.iter().map(|option| (option.index() / side, option.index() % side)).collect();
            written = self.print(&squares, &run.limits).map(drop);
            flow(&written, false)
        });
        written.map(|()| outcome)
    }

    /// Prints one board, whose queens are in reading order. A limit may end a large drawing.
    fn print(&mut self, squares: &[Square], limits: &Limits) -> io::Result<Result<(), Stop>> {
        if self.shown == 0 {
            stopping::keep_results();
        }
        self.shown += 1;
        if let Some(listing) = &mut self.listing {
            let pairs: Vec<[usize; 2]> = squares.iter().map(|&(row, column)| [row + 1, column + 1]).collect();
            return listing.push(&mut self.out, &pairs).map(Ok);
        }
        if !self.args.numbers {
            return self.draw(squares, limits);
        }
        let mut line = Vec::with_capacity(4 * squares.len());
        for &(row, column) in squares {
            if self.args.dominate {
                write!(line, "r{}c", row + 1)?;
            }
            line.extend(itoa::Buffer::new().format(column + 1).bytes().chain([b' ']));
        }
        line.pop();
        line.push(b'\n');
        self.out.write_all(&line).map(Ok)
    }

    fn draw(&mut self, squares: &[Square], limits: &Limits) -> io::Result<Result<(), Stop>> {
        let side = self.args.side;
        self.out.write_all(if self.shown > 1 { b"\n" } else { b"" })?;
        let empty = [&b". ".repeat(side - 1)[..], b".\n"].concat();
        let mut squares = squares.iter().peekable();
        let mut line = empty.clone();
        for row in 0..side {
            if side > Self::SMALL
                && let Err(stop) = limits.check()
            {
                return Ok(Err(stop));
            }
            line.copy_from_slice(&empty);
            while let Some((_, column)) = squares.next_if(|square| square.0 == row) {
                line[2 * column] = b'Q';
            }
            self.out.write_all(&line)?;
        }
        Ok(Ok(()))
    }
}
