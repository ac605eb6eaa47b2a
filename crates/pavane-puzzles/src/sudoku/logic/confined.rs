//! Some items whose options all lie within as many others. Those others can then take no option from elsewhere.
//!
//! With one item on each side these are locked candidates. Cells within digits are a naked subset, digits within
//! cells a hidden one, and a digit's rows within its columns a fish.

use std::ops::ControlFlow;

use super::bits;
use super::deduction::{Deduction, Finds, Kind, Reason};
use super::marks::Marks;
use super::matrix::{Item, Role};
use crate::sudoku::{Candidate, SIDES};

const POINTING: [Kind; 2] = [("pointing", 26), ("direct pointing", 17)];
const CLAIMING: [Kind; 2] = [("claiming", 28), ("direct claiming", 19)];
const LOCKED: Kind = ("locked candidates", 29);
/// These go by size, from two.
const NAKED: [Kind; 3] = [("naked pair", 30), ("naked triple", 36), ("naked quad", 50)];
const HIDDEN: [Kind; 3] = [("hidden pair", 34), ("hidden triple", 40), ("hidden quad", 54)];
const DIRECT_HIDDEN: [Kind; 2] = [("direct hidden pair", 20), ("direct hidden triple", 25)];
const FISH: [Kind; 3] = [("X-wing", 32), ("swordfish", 38), ("jellyfish", 52)];

/// A direct deduction leaves a hidden single close by, so that a player needs no pencil marks. It only fills that.
fn make_direct(marks: &Marks, found: Deduction, is_close: impl Fn(usize) -> bool) -> Option<Deduction> {
    let matrix = marks.matrix;
    let (item, left) = found.removed.iter().find_map(|option| {
        let groups = matrix.memberships[option.cell].iter().map(|member| member.0);
        groups.filter(|&group| is_close(group)).find_map(|group| {
            let item = Item::Digit(group, option.digit);
            let gone = found.removed.iter().filter(|other| other.digit == option.digit);
            let left = marks.left(item) & !matrix.places_in(group, gone.map(|other| other.cell));
            left.is_power_of_two().then_some((item, left))
        })
    })?;
    let mut found = found.placing(matrix.option(item, left.trailing_zeros() as u8));
    if let Reason::Confined { single, .. } = &mut found.reason {
        *single = Some(item);
    }
    Some(found)
}

pub(super) fn locked(marks: &Marks, is_direct: bool, finds: &mut Finds) -> ControlFlow<()> {
    let matrix = marks.matrix;
    let mut rarer = Vec::new();
    for crossing in &matrix.crossings {
        let both = marks.places(crossing.base).iter().zip(marks.places(crossing.cover));
        for ((&inside, &outside), digit) in both.zip(1..) {
            let outside = outside & !crossing.in_cover;
            if (inside == 0) | (inside & !crossing.in_base != 0) | (outside == 0) {
                continue;
            }
            let role = matrix.roles[crossing.base];
            let kind = match (role, matrix.roles[crossing.cover]) {
                (Role::Region, Role::Row | Role::Column) => POINTING[usize::from(is_direct)],
                (Role::Row | Role::Column, Role::Region) => CLAIMING[usize::from(is_direct)],
                _ if is_direct => continue,
                _ => LOCKED,
            };
            let cover = Item::Digit(crossing.cover, digit);
            let removed = matrix.options(cover, outside).collect();
            let reason = Reason::Confined { covers: vec![cover], single: None };
            let found = Deduction::new(kind, vec![Item::Digit(crossing.base, digit)], removed, reason);
            if kind == LOCKED {
                rarer.push(found);
            } else if !is_direct {
                finds.add(found)?;
            } else if let Some(found) = make_direct(marks, found, |group| matrix.roles[group] == role) {
                finds.add(found)?;
            }
        }
    }
    rarer.into_iter().try_for_each(|found| finds.add(found))
}

/// Two families of items, in which the option that base `i` shares with cover `j` has number `j` in the one and
/// number `i` in the other.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    /// The cells of a group, and its digits.
    Naked(usize),
    /// The other way round.
    Hidden(usize),
    /// A digit in the lines from this group on, and in the lines across them.
    Fish { bases: usize, covers: usize, digit: u8 },
}

impl Plane {
    pub(super) fn base(self, marks: &Marks, number: u8) -> Item {
        match self {
            Self::Naked(group) => Item::Cell(marks.matrix.groups[group].cells[usize::from(number)]),
            Self::Hidden(group) => Item::Digit(group, number),
            Self::Fish { bases, digit, .. } => Item::Digit(bases + usize::from(number), digit),
        }
    }

    fn transposed(self) -> Self {
        match self {
            Self::Naked(group) => Self::Hidden(group),
            Self::Hidden(group) => Self::Naked(group),
            Self::Fish { bases, covers, digit } => Self::Fish { bases: covers, covers: bases, digit },
        }
    }

    /// Shows `visit` each set of `size` bases whose options lie within `width` covers, and those covers.
    pub(super) fn for_each_set(
        self,
        marks: &Marks,
        (size, width): (usize, usize),
        visit: &mut impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let numbers = match self {
            Self::Naked(group) => marks.empty[group],
            Self::Hidden(_) => (2 << marks.matrix.side) - 2,
            Self::Fish { .. } => (1 << marks.matrix.side) - 1,
        };
        let mut bases = [(0, 0); *SIDES.end()];
        let mut count = 0;
        for number in bits(numbers) {
            let left = marks.left(self.base(marks, number));
            bases[count] = (1 << number, left);
            count += usize::from((2..=width).contains(&(left.count_ones() as usize)));
        }
        choose(&bases[..count], size, width as u32, (0, 0), visit)
    }

    /// The options of the covers that are in none of the bases.
    pub(super) fn outside(self, marks: &Marks, bases: u64, covers: u64) -> Vec<Candidate> {
        let covers = bits(covers).map(|number| self.transposed().base(marks, number));
        covers.flat_map(|cover| marks.matrix.options(cover, marks.left(cover) & !bases)).collect()
    }
}

fn choose(
    bases: &[(u64, u64)],
    size: usize,
    width: u32,
    (chosen, covers): (u64, u64),
    visit: &mut impl FnMut(u64, u64) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if size == 0 {
        return visit(chosen, covers);
    }
    for (index, &(base, left)) in bases.iter().enumerate().take((bases.len() + 1).saturating_sub(size)) {
        if (covers | left).count_ones() <= width {
            choose(&bases[index + 1..], size - 1, width, (chosen | base, covers | left), visit)?;
        }
    }
    ControlFlow::Continue(())
}

fn subsets(
    marks: &Marks,
    plane: Plane,
    size: usize,
    kind: Kind,
    mut add: impl FnMut(Deduction) -> ControlFlow<()>,
) -> ControlFlow<()> {
    plane.for_each_set(marks, (size, size), &mut |bases, covers| {
        let removed = plane.outside(marks, bases, covers);
        if removed.is_empty() {
            return ControlFlow::Continue(());
        }
        let items = |plane: Plane, set| bits(set).map(|number| plane.base(marks, number)).collect();
        let reason = Reason::Confined { covers: items(plane.transposed(), covers), single: None };
        add(Deduction::new(kind, items(plane, bases), removed, reason))
    })
}

/// The first `count` groups, but for those too full for a subset to leave anything outside.
fn roomy(marks: &Marks, count: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..count).filter(move |&group| marks.empty[group].count_ones() as usize > size)
}

pub(super) fn naked(marks: &Marks, size: usize, finds: &mut Finds) -> ControlFlow<()> {
    roomy(marks, marks.matrix.groups.len(), size).try_for_each(|group| {
        subsets(marks, Plane::Naked(group), size, NAKED[size - 2], |found| finds.add(found))
    })
}

pub(super) fn hidden(marks: &Marks, size: usize, is_direct: bool, finds: &mut Finds) -> ControlFlow<()> {
    let kind = if is_direct { DIRECT_HIDDEN[size - 2] } else { HIDDEN[size - 2] };
    roomy(marks, marks.matrix.full, size).try_for_each(|group| {
        subsets(marks, Plane::Hidden(group), size, kind, |found| {
            let found =
                if is_direct { make_direct(marks, found, |other| other == group) } else { Some(found) };
            found.map_or(ControlFlow::Continue(()), |found| finds.add(found))
        })
    })
}

pub(super) fn fish(marks: &Marks, size: usize, finds: &mut Finds) -> ControlFlow<()> {
    for &(bases, covers) in &marks.matrix.squares {
        for digit in marks.matrix.all_digits() {
            let plane = Plane::Fish { bases, covers, digit };
            for plane in [plane, plane.transposed()] {
                subsets(marks, plane, size, FISH[size - 2], |found| finds.add(found))?;
            }
        }
    }
    ControlFlow::Continue(())
}
