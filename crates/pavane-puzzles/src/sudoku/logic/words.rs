//! A deduction as a player reads it.

use std::fmt::Write;

use super::deduction::{Deduction, Escape, Inference, Link, Reason};
use super::marks::Marks;
use super::matrix::Item;
use super::{bits, singles};
use crate::sudoku::constraints::Constraint;
use crate::sudoku::grade::Figure;
use crate::sudoku::groups::Group;
use crate::sudoku::{Candidate, Rules, Step, Sudoku, Symbols};

/// "a", "a or b", "a, b or c".
pub(in crate::sudoku) fn list(words: impl IntoIterator<Item = String>, joint: &str) -> String {
    let mut words: Vec<String> = words.into_iter().collect();
    let Some(last) = words.pop() else { return String::new() };
    if words.is_empty() { last } else { format!("{} {joint} {last}", words.join(", ")) }
}

/// A group by what a player sees of it. Only rows, columns and regions are known by their numbers.
pub(in crate::sudoku) fn group_name(group: &Group, rules: &Rules) -> String {
    let kind = match group.kind {
        "row" | "column" | "box" | "region" => return group.name(),
        "extra" if rules.diagonals().contains(&group.cells) => "diagonal",
        "extra" if rules.windows().contains(&group.cells) => "window",
        "extra" => "extra group",
        kind => kind,
    };
    format!("the {kind} at {}", rules.cell_name(group.cells[0]))
}

struct Speaker<'a> {
    marks: &'a Marks<'a>,
    puzzle: &'a Sudoku,
    symbols: Symbols,
}

impl Speaker<'_> {
    fn cell(&self, cell: usize) -> String {
        self.puzzle.rules().cell_name(cell)
    }

    fn digit(&self, digit: u8) -> String {
        self.symbols.write(digit)
    }

    fn group(&self, group: usize) -> String {
        group_name(&self.marks.matrix.groups[group], self.puzzle.rules())
    }

    fn cells(&self, cells: impl IntoIterator<Item = usize>, joint: &str) -> String {
        list(cells.into_iter().map(|cell| self.cell(cell)), joint)
    }

    fn digits(&self, digits: u64, joint: &str) -> String {
        list(bits(digits).map(|digit| self.digit(digit)), joint)
    }

    /// "r1c1 or r1c2 is 5", "r1c1 is 5 or 6", or several such: one of the options is chosen.
    fn any(&self, options: &[Candidate]) -> String {
        if options.iter().all(|option| option.digit == options[0].digit) {
            return format!("{} is {}", self.cells(cells_of(options), "or"), self.digit(options[0].digit));
        }
        let of_cell = |same: &[Candidate]| {
            format!("{} is {}", self.cell(same[0].cell), self.digits(digits_of(same), "or"))
        };
        options.chunk_by(|one, other| one.cell == other.cell).map(of_cell).collect::<Vec<_>>().join(", or ")
    }

    /// None of some options with the same digit is.
    fn none(&self, options: &[Candidate]) -> String {
        let verb = if options.len() == 1 { "is" } else { "are" };
        format!("{} {verb} not {}", self.cells(cells_of(options), "and"), self.digit(options[0].digit))
    }

    fn conclusion(&self, found: &Deduction) -> String {
        if let Some(option) = found.placed {
            return self.any(&[option]);
        }
        let mut removed = found.removed.clone();
        removed.sort_unstable();
        // Cells that lose the same digits are named together.
        let mut losses: Vec<(u64, Vec<usize>)> = Vec::new();
        for same in removed.chunk_by(|one, other| one.cell == other.cell) {
            match losses.iter_mut().find(|loss| loss.0 == digits_of(same)) {
                Some(loss) => loss.1.push(same[0].cell),
                None => losses.push((digits_of(same), vec![same[0].cell])),
            }
        }
        let loss = |(digits, cells): (u64, Vec<usize>)| {
            format!("{} cannot be {}", self.cells(cells, "and"), self.digits(digits, "or"))
        };
        losses.into_iter().map(loss).collect::<Vec<_>>().join("; ")
    }

    /// What an item's options are: "r1c1 is 5 or 6", or "5 in row 1 is in r1c1 or r1c2".
    fn choice(&self, item: Item) -> String {
        let options: Vec<Candidate> = self.marks.options(item).collect();
        match item {
            Item::Cell(_) => self.any(&options),
            Item::Digit(group, digit) => {
                format!(
                    "the {} of {} is in {}",
                    self.digit(digit),
                    self.group(group),
                    self.cells(cells_of(&options), "or")
                )
            }
        }
    }

    fn confined(&self, bases: &[Item], covers: &[Item], single: Option<Item>) -> String {
        let cells = |items: &[Item]| self.cells(base_cells(items), "and");
        let groups =
            |items: &[Item]| list(items.iter().filter_map(group_of).map(|group| self.group(group.0)), "and");
        let digits = |items: &[Item]| {
            self.digits(items.iter().filter_map(group_of).fold(0, |set, item| set | 1 << item.1), "and")
        };
        let mut text = match (bases[0], covers[0]) {
            (Item::Cell(_), Item::Digit(group, _)) => {
                format!("in {}, {} hold {} between them", self.group(group), cells(bases), digits(covers))
            }
            (Item::Digit(group, _), Item::Cell(_)) => {
                format!("in {}, {} fit only in {}", self.group(group), digits(bases), cells(covers))
            }
            _ => format!("in {}, {} fits only in {}", groups(bases), digits(bases), groups(covers)),
        };
        if let Some(Item::Digit(group, digit)) = single {
            _ = write!(text, ", which leaves {} one place in {}", self.digit(digit), self.group(group));
        }
        text
    }

    fn links(&self, links: &[Link], is_cycle: bool) -> String {
        let mut text = String::new();
        for link in links {
            let joint = if text.is_empty() { "if" } else { ", so" };
            let then = if text.is_empty() { "then" } else { "so" };
            _ = write!(text, "{joint} {}, {then} {}", self.none(&link.off), self.any(&link.on));
            if let Item::Digit(group, _) = link.item {
                _ = write!(text, " (in {})", self.group(group));
            }
        }
        if is_cycle {
            return text
                + ", which closes a loop. Every second candidate in it is true, one way round or the other";
        }
        let mut ends = [&links[0].off[..], &links[links.len() - 1].on].concat();
        ends.sort_unstable();
        ends.dedup();
        format!("{text}. Thus {}", self.any(&ends))
    }

    fn wing(&self, bases: &[Item], [first, second]: [Candidate; 2], is_double: bool) -> String {
        let cells: Vec<usize> = base_cells(bases).filter(|&cell| cell != first.cell).collect();
        let digits = cells.iter().fold(0, |digits, &cell| digits | self.marks.cells[cell]);
        let names = self.cells(cells.iter().copied(), "and");
        let start = format!(
            "{}. If it is {}, then {names}",
            self.choice(Item::Cell(first.cell)),
            self.digit(first.digit)
        );
        let without = |option: Candidate| self.digits(digits & !(1 << option.digit), "and");
        if is_double {
            return format!("{start} hold {}; if not, they hold {}", without(first), without(second));
        }
        let holders =
            cells.iter().map(|&cell| Candidate { cell, ..second }).filter(|&option| self.marks.has(option));
        let holders: Vec<Candidate> = [second].into_iter().chain(holders).collect();
        format!("{start} hold {}. Thus {}", without(first), self.any(&holders))
    }

    fn deadly(&self, found: &Deduction, guards: &[Candidate], escape: &Escape) -> String {
        let options = found.bases.iter().flat_map(|&item| self.marks.options(item));
        let digits = options
            .filter(|option| !guards.contains(option))
            .fold(0u64, |set, option| set | 1 << option.digit);
        let pattern = if digits.count_ones() == 2 {
            format!(
                "{} could trade places in {}",
                self.digits(digits, "and"),
                self.cells(base_cells(&found.bases), "and")
            )
        } else {
            "every digit left would have two places, and the grid two solutions or none,".into()
        };
        let text = format!("{pattern} unless {}. The solution is unique", self.any(guards));
        match escape {
            Escape::Excluded => text,
            Escape::Locked(item) => format!("{text}, and {}", self.choice(*item)),
            Escape::Subset(group, cells) => {
                let digits =
                    cells.iter().fold(digits_of(guards), |digits, &cell| digits | self.marks.cells[cell]);
                let cells = self.cells(cells.iter().copied(), "and");
                format!(
                    "{text}, and that cell and {cells} then hold {} in {}",
                    self.digits(digits, "and"),
                    self.group(*group)
                )
            }
        }
    }

    /// The digits that an assumption places, and what other techniques remove on the way; then any `end`.
    fn branch(&self, branch: &[Inference], end: Option<Candidate>) -> String {
        let is_told = |step: &&Inference| step.is_on || step.technique.is_some() || Some(step.option) == end;
        let told = branch[1..].iter().filter(is_told).map(|step| {
            let statement = if step.is_on { self.any(&[step.option]) } else { self.none(&[step.option]) };
            statement + &step.technique.map_or(String::new(), |technique| format!(" ({technique})"))
        });
        let assumed = self.any(&[branch[0].option]);
        match list(told, "and") {
            told if told.is_empty() => format!("Suppose that {assumed}"),
            told => format!("If {assumed}, then {told}"),
        }
    }

    fn forcing(&self, item: Option<Item>, branches: &[Vec<Inference>]) -> String {
        let end = |branch: &[Inference]| branch[branch.len() - 1].option;
        if let Some(item) = item {
            let told = branches.iter().filter(|branch| branch.len() > 1);
            let cases: Vec<String> = told.map(|branch| self.branch(branch, Some(end(branch)))).collect();
            return format!("{}. {}. Every case ends alike", self.choice(item), cases.join(". "));
        }
        let branch = &branches[0];
        let absurd = end(branch);
        let denial =
            branch.iter().find(|step| step.option == absurd && !step.is_on && step.technique.is_none());
        let cell = self.cell(absurd.cell);
        let digit = self.digit(absurd.digit);
        let clash = match denial.and_then(|denial| denial.after) {
            Some(rival) if rival.cell == absurd.cell => {
                format!("{cell} cannot be both {digit} and {}", self.digit(rival.digit))
            }
            Some(rival) => format!("{cell} cannot be {digit} while {}", self.any(&[rival])),
            None => format!("then {cell} both is and is not {digit}"),
        };
        format!("{}. But {clash}", self.branch(branch, None))
    }

    fn reason(&self, found: &Deduction) -> String {
        match (&found.reason, found.bases[0]) {
            (Reason::Single, Item::Cell(cell)) => {
                format!("every other digit is ruled out of {}", self.cell(cell))
            }
            (Reason::Single, Item::Digit(group, digit)) if found.technique == singles::LAST_CELL.0 => {
                format!("{} lacks only {}", self.group(group), self.digit(digit))
            }
            (Reason::Single, Item::Digit(group, digit)) => {
                format!("{} has only one place in {}", self.digit(digit), self.group(group))
            }
            (Reason::Confined { covers, single }, _) => self.confined(&found.bases, covers, *single),
            (Reason::Excluded, item) => self.choice(item),
            (Reason::Constraint(index), _) => {
                let Constraint { name, is_derived, .. } = &self.marks.matrix.constraints[*index];
                match found.placed {
                    _ if *is_derived => name.clone(),
                    Some(_) => format!("only one digit completes {name}"),
                    None => format!("{name} cannot be completed otherwise"),
                }
            }
            (&Reason::Needed(index, digit), _) => {
                let constraint = &self.marks.matrix.constraints[index];
                let cells = constraint
                    .cells
                    .iter()
                    .copied()
                    .filter(|&cell| self.marks.has(Candidate { cell, digit }));
                format!("{} needs {} in {}", constraint.name, self.digit(digit), self.cells(cells, "or"))
            }
            (&Reason::Trapped(index, item), _) => {
                format!(
                    "{}, and {} must be completed with it",
                    self.choice(item),
                    self.marks.matrix.constraints[index].name
                )
            }
            (Reason::Links { links, is_cycle }, _) => self.links(links, *is_cycle),
            (Reason::Wing { options, is_double }, _) => self.wing(&found.bases, *options, *is_double),
            (Reason::Aligned(forced), _) => {
                let forced = list(forced.iter().map(|&option| self.any(&[option])), "and");
                let emptied = self.cells(base_cells(&found.bases[..1]), "and");
                format!("if {}, then {forced}, which leaves {emptied} no digit", self.any(&found.removed))
            }
            (Reason::Deadly { guards, escape }, _) => self.deadly(found, guards, escape),
            (Reason::Forcing { item, branches }, _) => self.forcing(*item, branches),
            (Reason::Search, _) => "no technique helps here, but every other digit fails when tried".into(),
        }
    }

    /// The cells and options that a picture should show.
    fn figure(&self, found: &Deduction) -> Figure {
        let mut figure = Figure::default();
        let mut items = found.bases.clone();
        match &found.reason {
            Reason::Links { links, is_cycle } => {
                let ends = || links.iter().flat_map(|link| [&link.off, &link.on]);
                figure.pattern = ends().flatten().copied().collect();
                let next = ends().skip(1).chain(ends().take(usize::from(*is_cycle)));
                figure.arrows = ends().zip(next).map(|(from, to)| (from[0], to[0])).collect();
                items.clear();
            }
            Reason::Forcing { item, branches } => {
                let steps = || branches.iter().flatten();
                figure.pattern = steps().map(|step| step.option).collect();
                figure.arrows = steps().filter_map(|step| Some((step.after?, step.option))).collect();
                items = Vec::from_iter(*item);
            }
            Reason::Constraint(_) => {}
            Reason::Needed(_, digit) => {
                let options = items.iter().flat_map(|&item| self.marks.options(item));
                figure.pattern = options.filter(|option| option.digit == *digit).collect();
            }
            Reason::Trapped(_, item) => figure.pattern = self.marks.options(*item).collect(),
            Reason::Deadly { guards, .. } => figure.pattern = guards.clone(),
            _ => figure.pattern = items.iter().flat_map(|&item| self.marks.options(item)).collect(),
        }
        for item in items {
            match item {
                Item::Cell(cell) => figure.cells.push(cell),
                Item::Digit(group, _) => figure.cells.extend(&self.marks.matrix.groups[group].cells),
            }
        }
        figure.cells.sort_unstable();
        figure.cells.dedup();
        figure.pattern.sort_unstable();
        figure.pattern.dedup();
        figure
    }
}

fn cells_of(options: &[Candidate]) -> impl Iterator<Item = usize> {
    options.iter().map(|option| option.cell)
}

fn digits_of(options: &[Candidate]) -> u64 {
    options.iter().fold(0, |digits, option| digits | 1 << option.digit)
}

fn base_cells(items: &[Item]) -> impl Iterator<Item = usize> {
    items.iter().filter_map(|&item| if let Item::Cell(cell) = item { Some(cell) } else { None })
}

fn group_of(item: &Item) -> Option<(usize, u8)> {
    if let &Item::Digit(group, digit) = item { Some((group, digit)) } else { None }
}

/// `marks` is the grid before the step.
pub(super) fn explain(found: &Deduction, marks: &Marks, puzzle: &Sudoku) -> Step {
    let speaker = Speaker { marks, puzzle, symbols: puzzle.symbols() };
    let mut text = format!("{}, so {}.", speaker.reason(found), speaker.conclusion(found));
    // A cell's name and a symbol keep their case.
    if text
        .split(' ')
        .next()
        .is_some_and(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        text[..1].make_ascii_uppercase();
    }
    Step {
        technique: found.technique,
        rating: found.rating,
        placed: found.placed,
        removed: found.removed.clone(),
        text,
        figure: speaker.figure(found),
    }
}
