//! Solutions on their way out.

use std::io::{self, Write};

use pavane::optimize::Priced;
use pavane::report::{List, Report};
use pavane::{Cost, OptionId, Problem};
use serde::Serialize;

use crate::flags::Json;
use crate::output::{Output, shown};

/// How solutions are printed. By default each option has a line with its items.
#[derive(clap::Args, Clone, Copy)]
pub struct Layout {
    /// Print each solution as a line of option numbers
    #[arg(long)]
    pub numbers: bool,
    /// Print only the options' names, one a line
    #[arg(long, conflicts_with_all = ["numbers", "json"])]
    pub names: bool,
    #[command(flatten)]
    pub json: Json,
}

impl Layout {
    /// The flag that chose it, after a space.
    pub fn flag(self) -> &'static str {
        match self {
            Self { numbers: true, .. } => " --numbers",
            Self { names: true, .. } => " --names",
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
    list: List,
    line: Vec<u8>,
    /// The numerals of the first options, once a listing has proved long.
    numerals: Vec<[u8; 8]>,
    pub printed: u64,
}

impl<'a> Printer<'a> {
    pub fn new(problem: &'a Problem, layout: Layout) -> Self {
        Self {
            problem,
            layout,
            list: List::new("solutions"),
            line: Vec::new(),
            numerals: Vec::new(),
            printed: 0,
        }
    }

    pub fn print(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        self.print_under(None, solution, out)
    }

    /// Prints one of several solutions, with its cost where the layout has room for it.
    pub fn print_priced(&mut self, solution: &Priced, out: &mut impl Write) -> io::Result<()> {
        if self.layout.json.is_on {
            self.printed += 1;
            return self.list.push(out, &Report::priced(self.problem, solution));
        }
        self.print_under(Some(solution.cost), &solution.options, out)
    }

    fn print_under(
        &mut self,
        cost: Option<Cost>,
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
        if let Some(cost) = cost.filter(|_| !self.layout.names) {
            writeln!(out, "# cost {cost}")?;
        }
        for &option in solution {
            match self.layout.names {
                true => writeln!(out, "{}", shown(&self.problem.option_name(option)))?,
                false => pavane::format::write_option(self.problem, option, out)?,
            }
        }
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
        if self.printed == 1000 {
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
