//! Solutions on their way out.

use std::io::{self, Write};

use pavane::{OptionId, Problem};

/// How solutions are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A line for each option, and a blank line between solutions.
    Options,
    /// A line of option numbers for each solution.
    Numbers,
    /// A JSON array of option numbers for each solution, with commas between them.
    Json,
}

impl Layout {
    pub fn new(numbers: bool, json: bool) -> Self {
        match (json, numbers) {
            (true, _) => Self::Json,
            (_, true) => Self::Numbers,
            _ => Self::Options,
        }
    }
}

/// A number's digits and `gap`, with their length in the last byte.
fn numeral(number: usize, gap: u8) -> [u8; 8] {
    let (mut numeral, digits) = ([gap; 8], number.to_string());
    numeral[..digits.len()].copy_from_slice(digits.as_bytes());
    numeral[7] = digits.len() as u8 + 1;
    numeral
}

/// Prints solutions, at the speed that the engines find them.
pub struct Printer<'a> {
    problem: &'a Problem,
    layout: Layout,
    line: Vec<u8>,
    /// The numerals of the first options, once a listing has proved long.
    numerals: Vec<[u8; 8]>,
    pub printed: u64,
}

impl<'a> Printer<'a> {
    pub fn new(problem: &'a Problem, layout: Layout) -> Self {
        Self { problem, layout, line: Vec::new(), numerals: Vec::new(), printed: 0 }
    }

    pub fn print(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        let first = self.printed == 0;
        self.printed += 1;
        self.line.clear();
        let (open, gap, close): (&[u8], u8, u8) = match self.layout {
            Layout::Numbers => (b"", b' ', b'\n'),
            Layout::Json => (if first { b"[" } else { b",\n[" }, b',', b']'),
            Layout::Options => {
                self.line.extend((!first).then_some(b'\n'));
                for &option in solution {
                    pavane::format::write_option(self.problem, option, &mut self.line)?;
                }
                return out.write_all(&self.line);
            }
        };
        self.line.extend(open);
        for option in solution {
            // Copying eight bytes and stepping back is faster than copying as many as there are.
            match self.numerals.get(option.index()) {
                Some(numeral) => {
                    self.line.extend_from_slice(numeral);
                    self.line.truncate(self.line.len() - 8 + usize::from(numeral[7]));
                }
                None => {
                    self.line.extend(itoa::Buffer::new().format(option.index() as u32 + 1).as_bytes());
                    self.line.push(gap);
                }
            }
        }
        if self.printed == 1000 {
            self.numerals =
                (1..=self.problem.option_count().min(99_999)).map(|number| numeral(number, gap)).collect();
        }
        self.line.truncate(self.line.len() - usize::from(!solution.is_empty()));
        self.line.push(close);
        out.write_all(&self.line)
    }
}
