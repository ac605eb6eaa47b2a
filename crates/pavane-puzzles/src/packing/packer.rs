//! The questions that can be asked of a packing puzzle.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use pavane::{BigUint, Limits, OptionId, Outcome, Problem, Settings, Stop};

use super::loose::Loose;
use super::model::{Model, Purpose};
use super::placements::Placements;
use super::symmetry::{Classes, symmetries};
use super::{Packing, Puzzle};
use crate::limits::{or_nothing, to_the_end, unlimited};
use crate::{Failure, Result};

/// A puzzle with its placements listed, ready to be searched any number of times.
pub struct Packer<'a> {
    puzzle: &'a Puzzle,
    placements: Placements,
    model: Model,
    classes: OnceLock<Classes>,
}

impl Puzzle {
    /// The puzzle as an exact cover with named items. It has a solution for each packing.
    pub fn problem_within(&self, limits: &Limits) -> Result<Problem, Failure> {
        let mut placements = Placements::new(self, limits)?;
        let model = Model::new(self, &mut placements, Purpose::Export, limits)?;
        Ok(model.named(self, &placements, limits)?)
    }
}

impl<'a> Packer<'a> {
    /// Checks the puzzle and lists its placements.
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        unlimited(|limits| Self::within(puzzle, limits))
    }

    /// Like [`Self::new`], within limits.
    pub fn within(puzzle: &'a Puzzle, limits: &Limits) -> Result<Self, Failure> {
        let mut placements = Placements::new(puzzle, limits)?;
        let model = Model::new(puzzle, &mut placements, Purpose::Search, limits)?;
        Ok(Self { puzzle, placements, model, classes: OnceLock::new() })
    }

    /// Why there is no packing, where that is plain without a search.
    pub fn obstacle(&self) -> Option<&str> {
        self.model.obstacle.as_deref()
    }

    /// Like [`Puzzle::problem_within`]. A puzzle that has no packing and is too large to list gives a problem
    /// with one item and no option.
    pub fn problem(&self) -> Problem {
        unlimited(|limits| self.puzzle.problem_within(limits)).unwrap_or_else(|_| self.model.problem.clone())
    }

    fn packing(&self, options: &[OptionId]) -> Packing {
        Packing { pieces: self.placements.placed(options.iter().map(|option| option.index())) }
    }

    fn search(&self, settings: &Settings) -> pavane::Search<'_> {
        self.model.problem.search().settings(settings)
    }

    fn classes(&self, limits: &Limits) -> Result<&Classes, Stop> {
        if let Some(classes) = self.classes.get() {
            return Ok(classes);
        }
        let classes = Classes::new(symmetries(self.puzzle, &self.placements, limits)?, &self.model, limits)?;
        Ok(self.classes.get_or_init(|| classes))
    }

    /// One packing.
    pub fn solve(&self, settings: &Settings) -> Outcome<Option<Packing>> {
        let limits = Limits::start(settings);
        if self.model.is_loose {
            match Loose::new(self.puzzle, &self.placements).find(&limits) {
                Ok(None) => {}
                // The exact search may need less.
                Err(Stop::MemoryLimit) if limits.check().is_ok() => {}
                Err(reason) => return Outcome::Stopped { reason, partial: None },
                Ok(Some(chosen)) => {
                    return Outcome::from_parts(
                        Some(Packing { pieces: self.placements.placed(chosen.into_iter()) }),
                        None,
                    );
                }
            }
        }
        self.search(&limits.rest()).solve().map(|found| found.map(|options| self.packing(&options)))
    }

    /// The number of packings.
    pub fn count(&self, settings: &Settings) -> Outcome<BigUint> {
        self.search(settings).count()
    }

    /// Shows each packing to `visit` until it breaks, and returns how many it saw.
    pub fn for_each(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(Packing) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        self.search(settings).for_each(|options| visit(self.packing(options)))
    }

    /// The number of packings that differ by more than a rotation or reflection of the board.
    pub fn count_distinct(&self, settings: &Settings) -> Outcome<BigUint> {
        let limits = Limits::start(settings);
        or_nothing(self.classes(&limits).map(|classes| {
            if classes.are_the_groups() {
                return self.search(&limits.rest()).count_distinct(&classes.group);
            }
            self.for_each_class(&limits.rest(), |_| ControlFlow::Continue(())).map(Into::into)
        }))
    }

    /// Like [`Self::for_each`], with one packing from each class of rotations and reflections.
    pub fn for_each_distinct(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(Packing) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        self.for_each_class(settings, |options| visit(self.packing(options)))
    }

    fn for_each_class(
        &self,
        settings: &Settings,
        mut visit: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Outcome<u64> {
        let limits = Limits::start(settings);
        let classes = match self.classes(&limits) {
            Ok(classes) => classes,
            Err(reason) => return Outcome::Stopped { reason, partial: 0 },
        };
        let mut seen = 0;
        let outcome = self.search(&limits.rest()).for_each_distinct(&classes.group, |options| {
            if !classes.leads(&self.placements, options) {
                return ControlFlow::Continue(());
            }
            seen += 1;
            visit(options)
        });
        outcome.map(|_| seen)
    }

    /// A sentence on the moves that the pieces were allowed.
    pub fn moves_assumed(&self) -> String {
        let pieces = || self.puzzle.pieces.iter();
        let share = |count: usize| match count {
            0 => "no piece",
            _ if count == pieces().len() => "every piece",
            _ => "some pieces",
        };
        let turn = share(pieces().filter(|piece| piece.turn).count());
        let flip = share(pieces().filter(|piece| piece.flips(self.puzzle.grid)).count());
        let flipped = if self.puzzle.grid.is_solid() { "mirrored" } else { "flipped over" };
        format!("{turn} may be rotated, and {flip} may be {flipped}")
    }

    /// A sentence on the symmetries that distinct packings differ by.
    pub fn symmetries_assumed(&self) -> String {
        to_the_end(|limits| self.symmetries_within(limits))
    }

    /// Like [`Self::symmetries_assumed`], within limits.
    pub fn symmetries_within(&self, limits: &Limits) -> Result<String, Stop> {
        let all: Vec<_> = self.classes(limits)?.all().collect();
        let reflections = all.iter().filter(|symmetry| symmetry.reflects).count();
        let plural =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let rotations = plural(all.len() - reflections, "rotation");
        let reflections = plural(reflections, "reflection");
        Ok(match all.iter().filter(|symmetry| !symmetry.total).count() {
            _ if all.len() <= 1 => "the puzzle has no symmetry, so all packings are distinct".into(),
            0 => format!("distinct up to {rotations} and {reflections} of the board"),
            _ => format!(
                "distinct up to {rotations} and {reflections} of the board, where the pieces can build the image"
            ),
        })
    }
}
