//! Solutions on their way out.

use std::cell::OnceCell;
use std::io::{self, Write};

use pavane::format::Labels;
use pavane::optimize::{Objective, Scored};
use pavane::report::{List, Report};
use pavane::{OptionId, Problem};
use serde::Serialize;

use crate::flags::Json;
use crate::output::{Output, note};
use crate::verdict::figures;

/// From this many solutions on, it pays to prepare each option's text once.
const LONG_LIST: u64 = 1000;

/// How solutions are printed. By default each option has a line with its items.
#[derive(clap::Args, Clone, Copy)]
pub struct Layout {
    /// Print each solution as a line of option numbers
    #[arg(long)]
    pub numbers: bool,
    /// Print only the options' names, one a line
    #[arg(long, conflicts_with_all = ["numbers", "json"])]
    pub names: bool,
    /// Print the number of options, then their numbers, one a line, as PACE's verifier reads them
    #[arg(long, conflicts_with_all = ["numbers", "names", "json"])]
    pub pace: bool,
    #[command(flatten)]
    pub json: Json,
}

impl Layout {
    /// The flag that chose it, after a space.
    pub fn flag(self) -> &'static str {
        match self {
            Self { numbers: true, .. } => " --numbers",
            Self { names: true, .. } => " --names",
            Self { pace: true, .. } => " --pace",
            _ => "",
        }
    }
}

/// A number's digits and a space, with their length in the last byte.
fn numeral(number: usize) -> [u8; 8] {
    let mut numeral = [b' '; 8];
    let digits = number.to_string();
    numeral[..digits.len()].copy_from_slice(digits.as_bytes());
    numeral[7] = digits.len() as u8 + 1;
    numeral
}

/// Prints solutions, at the speed that the engines find them.
pub struct Printer<'a> {
    problem: &'a Problem,
    layout: Layout,
    labels: OnceCell<Labels<'a>>,
    list: List,
    line: Vec<u8>,
    /// The numerals of the first options, once a listing has proved long.
    numerals: Vec<[u8; 8]>,
    /// The line of each option that has been printed since then.
    lines: Vec<Vec<u8>>,
    pub printed: u64,
}

impl<'a> Printer<'a> {
    pub fn new(problem: &'a Problem, layout: Layout) -> Self {
        Self {
            problem,
            layout,
            labels: OnceCell::new(),
            list: List::new("solutions"),
            line: Vec::new(),
            numerals: Vec::new(),
            lines: Vec::new(),
            printed: 0,
        }
    }

    pub fn print(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        self.print_under(None, solution, out)
    }

    /// Prints one of several solutions, with its figures where the layout has room for it.
    pub fn print_scored(
        &mut self,
        objective: Objective,
        solution: &Scored,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.layout.json.is_on {
            self.printed += 1;
            return self.list.push(out, &Report::scored(self.problem, solution));
        }
        self.print_under(Some(&|| figures(objective, solution, None)), &solution.options, out)
    }

    fn print_under(
        &mut self,
        heading: Option<&dyn Fn() -> String>,
        solution: &[OptionId],
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.printed += 1;
        if self.layout.json.is_on {
            return self.list.push(out, &Numbers(solution));
        }
        if self.layout.numbers {
            return self.print_numbers(solution, out);
        }
        if self.printed > 1 {
            writeln!(out)?;
        }
        if self.layout.pace {
            writeln!(out, "{}", solution.len())?;
            return solution.iter().try_for_each(|option| writeln!(out, "{}", option.index() + 1));
        }
        if let Some(heading) = heading.filter(|_| !self.layout.names) {
            self.labels().write_comment(&heading(), out)?;
        }
        if self.printed == LONG_LIST {
            self.lines = vec![Vec::new(); self.problem.option_count()];
        }
        // A first number that counts the others would pass for the size line of a PACE solution.
        let is_column = self.layout.names && !self.problem.has_option_names();
        let is_like_size =
            is_column && solution.first().is_some_and(|first| first.index() + 2 == solution.len());
        let (early, late) = solution.split_at(usize::from(is_like_size));
        late.iter().chain(early).try_for_each(|&option| self.print_option(option, out))
    }

    fn labels(&self) -> &Labels<'a> {
        self.labels.get_or_init(|| Labels::new(self.problem))
    }

    fn print_option(&mut self, option: OptionId, out: &mut impl Write) -> io::Result<()> {
        let labels = self.labels.get_or_init(|| Labels::new(self.problem));
        let write = if self.layout.names { Labels::write_name } else { Labels::write_line };
        let Some(line) = self.lines.get_mut(option.index()) else { return write(labels, option, out) };
        if line.is_empty() {
            write(labels, option, line)?;
        }
        out.write_all(line)
    }

    /// Prints a comment, on standard error where the layout has none.
    pub fn remark(&self, remark: &str, out: &mut impl Write) -> io::Result<()> {
        if self.layout.flag().is_empty() {
            return self.labels().write_comment(remark, out);
        }
        note(remark);
        Ok(())
    }

    fn print_numbers(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        self.line.clear();
        for option in solution {
            // Copying eight bytes and stepping back is faster than copying as many as there are.
            match self.numerals.get(option.index()) {
                Some(numeral) => {
                    self.line.extend_from_slice(numeral);
                    self.line.truncate(self.line.len() - 8 + usize::from(numeral[7]));
                }
                None => {
                    self.line.extend(itoa::Buffer::new().format(option.index() as u32 + 1).as_bytes());
                    self.line.push(b' ');
                }
            }
        }
        if self.printed == LONG_LIST {
            self.numerals = (1..=self.problem.option_count().min(99_999)).map(numeral).collect();
        }
        self.line.pop();
        self.line.push(b'\n');
        out.write_all(&self.line)
    }

    /// Ends a list. In JSON, the fields of `report` follow it.
    pub fn finish(self, report: &impl Serialize, mut out: Output) -> io::Result<()> {
        if self.layout.json.is_on {
            self.list.end(&mut out, report)?;
        }
        out.finish()
    }
}

struct Numbers<'a>(&'a [OptionId]);

impl Serialize for Numbers<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|option| option.index() as u32 + 1))
    }
}
