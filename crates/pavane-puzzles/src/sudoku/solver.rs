//! Gives each puzzle to a kernel where one fits, and else to the general engines.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use fearless_simd::Level;
use pavane::{Engine, Limits, OptionId, Stop, Uniqueness, Vectors};

use super::effort::{Effort, Tally};
use super::groups::Group;
use super::lanes;
use super::model::Model;
use super::planes::Planes;
use super::propagate::Network;
use super::{Count, Mark, Rules};
use crate::LEAN;
use crate::Result;
use crate::error::bail;

/// Guesses without a new solution after which a kernel leaves a puzzle to the general engines: on classic 9x9
/// grids, on classic 16x16 grids, and on variants larger than 9x9 that have no sums.
const PATIENCE_9: u32 = 20_000;
const PATIENCE_16: u32 = 50_000;
const PATIENCE_LARGE: u32 = 5_000_000;

/// The same for a hasty solver, which then takes the puzzle to have several solutions.
const PATIENCE_HASTY: u32 = 10_000;

/// The same for a random grid under any rules.
const PATIENCE_RANDOM: u32 = 100_000;

/// The guesses after which bit planes leave a puzzle to the kernel for variants.
const PATIENCE_PLANES: u32 = 200;

/// Past this many solutions a count goes to the general engines, which need not visit them: on 9x9 grids
/// that are classic or whose digits cannot trade places, and on others.
const WORTH_VISITING_9: u64 = 10_000_000;
const WORTH_VISITING: u64 = 100_000;

const NO_GRID: &str = "no full grid keeps these rules";

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has none.
    None,
    /// It has one.
    Unique,
    /// It has several.
    Multiple,
    /// A limit or an interrupt ended the search.
    Stopped {
        /// Whether a solution had been found.
        solved: bool,
    },
}

impl Verdict {
    pub(super) fn of_count(count: &Count, limit: Option<u64>) -> Self {
        let solutions = u64::try_from(&count.solutions).unwrap_or(u64::MAX);
        match solutions {
            _ if !count.exact && Some(solutions) != limit => Self::Stopped { solved: false },
            0 => Self::None,
            1 if count.exact => Self::Unique,
            _ => Self::Multiple,
        }
    }
}

pub(super) fn clue_count(cells: &[u8]) -> usize {
    cells.iter().filter(|&&digit| digit != 0).count()
}

/// How many puzzles to hand to one thread at a time.
pub(super) fn batch_size(rules: &Rules) -> usize {
    match rules.plain_boxes() {
        Some((3, 3)) => 1024,
        Some((4, 4)) => 64,
        _ if Planes::fit(rules) => 256,
        _ if rules.side() <= 12 => 16,
        _ => 1,
    }
}

/// Solves grids under one set of rules. They lie end to end in a slice, a byte a cell.
pub(super) struct Solver<'a> {
    pub(super) rules: &'a Rules,
    pub(super) limits: &'a Limits,
    groups: OnceCell<Vec<Group>>,
    planes: OnceCell<Planes>,
    network: OnceCell<Network>,
    is_hasty: bool,
}

impl<'a> Solver<'a> {
    pub(super) fn new(rules: &'a Rules, limits: &'a Limits) -> Self {
        Self {
            rules,
            limits,
            groups: OnceCell::new(),
            planes: OnceCell::new(),
            network: OnceCell::new(),
            is_hasty: false,
        }
    }

    /// For thinning that may leave spare clues. On variants larger than 9x9 the last proofs could take hours, so
    /// there a long one counts as failed.
    pub(super) fn hasty(self, is_hasty: bool) -> Self {
        Self { is_hasty: is_hasty && self.rules.span() > 9, ..self }
    }

    pub(super) fn groups(&self) -> &[Group] {
        self.groups.get_or_init(|| self.rules.groups())
    }

    /// What a kernel finds of each grid. Where none fits, every tally is incomplete.
    pub(super) fn tallies(
        &self,
        clues: &[u8],
        solutions: &mut [u8],
        limit: u64,
        bans: &[(usize, u8)],
    ) -> Vec<Tally> {
        let effort = |patience| Effort { limit, bans, patience, limits: self.limits };
        let size = self.rules.cell_count();
        let untried = || vec![Tally::default(); clues.len() / size];
        let Some(level) = self.level() else { return untried() };
        let mut tallies = match self.rules.plain_boxes() {
            Some((3, 3)) => return lanes::search::<3>(level, clues, solutions, effort(PATIENCE_9)),
            Some((4, 4)) if !LEAN => return lanes::search::<4>(level, clues, solutions, effort(PATIENCE_16)),
            _ if !LEAN && Planes::fit(self.rules) => {
                let planes = self.planes.get_or_init(|| Planes::new(self.rules, self.groups()));
                planes.search(clues, solutions, effort(PATIENCE_PLANES))
            }
            _ => untried(),
        };
        for (index, tally) in tallies.iter_mut().enumerate().filter(|(_, tally)| !tally.complete) {
            let Some(network) = self.network() else { break };
            let cells = index * size..(index + 1) * size;
            let ban = bans.get(index).copied();
            let (found, first) =
                self.search(network, level, &clues[cells.clone()], ban, effort(self.patience()));
            if let Some(solution) = solutions.get_mut(cells).filter(|_| found.found > 0) {
                solution.copy_from_slice(&first[..size]);
            }
            *tally = Tally { found: found.found.max(tally.found), ..found };
            if self.is_hasty && !tally.complete && self.limits.check().is_ok() {
                *tally = Tally { found: limit, complete: true };
            }
        }
        tallies
    }

    /// One search of the kernel for variants. Of an empty grid whose digits can trade places, it needs to see only
    /// the solutions with one row in order: that is what shows a jigsaw layout to be impossible.
    fn search(
        &self,
        network: &Network,
        level: Level,
        clues: &[u8],
        ban: Option<(usize, u8)>,
        effort: Effort,
    ) -> (Tally, Vec<u8>) {
        let mut clues = clues.to_vec();
        let mut orders = 1;
        if ban.is_none() && clue_count(&clues) == 0 && self.rules.has_interchangeable_digits() {
            for (&cell, digit) in self.groups()[self.rules.side() / 2].cells.iter().zip(1..) {
                clues[cell] = digit;
                orders *= u64::from(digit);
            }
        }
        let prover = |time| if self.is_hasty { None } else { self.prove(&clues, time) };
        let reduced = Effort { limit: effort.limit.div_ceil(orders), ..effort };
        let (tally, solutions) = network.search(level, &clues, ban, reduced, &prover);
        (Tally { found: tally.found.saturating_mul(orders).min(effort.limit), ..tally }, solutions)
    }

    /// The instructions that kernels may use, unless another engine is asked for or the search is stopped.
    fn level(&self) -> Option<Level> {
        match self.limits.settings().engine {
            // A batch of easy puzzles ends before the kernel first looks at the clock.
            _ if self.limits.check().is_err() => None,
            Engine::Auto => Some(match Vectors::allowed() {
                Vectors::Portable => Level::baseline(),
                #[cfg(target_arch = "x86_64")]
                Vectors::Avx2 => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
                _ => Level::new(),
            }),
            Engine::Portable => Some(Level::baseline()),
            _ => None,
        }
    }

    fn network(&self) -> Option<&Network> {
        Network::fits(self.rules)
            .then(|| self.network.get_or_init(|| Network::new(self.rules, self.groups())))
    }

    /// How long the kernel for variants keeps a puzzle. The general engines come near it only on large boards
    /// without sums.
    fn patience(&self) -> u32 {
        if self.is_hasty {
            return PATIENCE_HASTY;
        }
        let has_arrows =
            self.rules.markings().iter().any(|marking| matches!(marking.mark, Mark::Arrow { .. }));
        let has_sums = has_arrows || !self.rules.cages().is_empty();
        if has_sums || self.rules.span() <= 9 { u32::MAX } else { PATIENCE_LARGE }
    }

    /// No solution or the only one, if the general engines prove either in the time.
    fn prove(&self, clues: &[u8], time: Duration) -> Option<Option<Vec<u8>>> {
        let model = self.model(clues).ok()?;
        let mut settings = self.limits.rest();
        settings.time_limit = Some(settings.time_limit.map_or(time, |left| left.min(time)));
        match model.problem.search().settings(&settings).uniqueness().ok()? {
            Uniqueness::None => Some(None),
            Uniqueness::One(options) => {
                let mut solution = clues.to_vec();
                model.fill(&options, &mut solution);
                Some(Some(solution))
            }
            Uniqueness::Several(..) => None,
        }
    }

    /// Judges each grid, and writes a solution of each to `solutions` unless that is empty.
    pub(super) fn verdicts(&self, clues: &[u8], solutions: &mut [u8]) -> Vec<Verdict> {
        let size = self.rules.cell_count();
        let tallies = self.tallies(clues, solutions, 2, &[]).into_iter().enumerate();
        let verdict = |(index, tally): (usize, Tally)| match (tally.complete, tally.found) {
            (true, 0) => Verdict::None,
            (true, 1) => Verdict::Unique,
            (true, _) => Verdict::Multiple,
            (false, found) => {
                let cells = index * size..(index + 1) * size;
                let solution = solutions.get_mut(cells.clone()).unwrap_or_default();
                match self.general_verdict(&clues[cells], solution) {
                    Verdict::Stopped { solved } => Verdict::Stopped { solved: solved || found > 0 },
                    verdict => verdict,
                }
            }
        };
        tallies.map(verdict).collect()
    }

    fn general_verdict(&self, clues: &[u8], solution: &mut [u8]) -> Verdict {
        let Ok(model) = self.model(clues) else { return Verdict::Stopped { solved: false } };
        let (verdict, options) = match model.problem.search().settings(&self.limits.rest()).uniqueness() {
            Ok(Uniqueness::None) => return Verdict::None,
            Ok(Uniqueness::One(options)) => (Verdict::Unique, options),
            Ok(Uniqueness::Several(options, _)) => (Verdict::Multiple, options),
            Err(_) => return Verdict::Stopped { solved: false },
        };
        if !solution.is_empty() {
            solution.copy_from_slice(clues);
            model.fill(&options, solution);
        }
        verdict
    }

    fn model(&self, clues: &[u8]) -> Result<Model, Stop> {
        self.limits.check()?;
        Model::new(self.rules, self.groups(), clues, self.limits)
    }

    /// Whether the clues allow a solution that differs from `known` in one of the empty `cells`.
    pub(super) fn has_rival(&self, clues: &[u8], known: &[u8], cells: &[usize]) -> Result<bool, Stop> {
        let model = self.model(clues)?;
        let options: Vec<OptionId> =
            cells.iter().filter_map(|&cell| model.option(cell, known[cell])).collect();
        for (index, &option) in options.iter().enumerate() {
            self.limits.check()?;
            let search = model.problem.search().settings(&self.limits.rest());
            if search
                .include(options[..index].iter().copied())
                .exclude([option])
                .solve()
                .complete()?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Counts each grid's solutions, up to `limit`.
    pub(super) fn count(&self, clues: &[u8], limit: Option<u64>) -> Vec<Count> {
        if limit == Some(0) {
            return vec![
                Count { solutions: 0u8.into(), exact: false };
                clues.len() / self.rules.cell_count()
            ];
        }
        let is_slow_to_count = self.rules.plain_boxes() == Some((3, 3))
            || self.rules.span() == 9 && !self.rules.has_interchangeable_digits();
        let worth_visiting = if is_slow_to_count { WORTH_VISITING_9 } else { WORTH_VISITING };
        let tallies = self.tallies(clues, &mut [], limit.unwrap_or(worth_visiting), &[]);
        let count = |(tally, clues): (Tally, &[u8])| {
            let visited = Count { solutions: tally.found.into(), exact: Some(tally.found) != limit };
            if tally.complete && (limit.is_some() || tally.found < worth_visiting) {
                return visited;
            }
            let count = self.general_count(clues, limit);
            Count { solutions: count.solutions.max(visited.solutions), ..count }
        };
        tallies.into_iter().zip(clues.chunks(self.rules.cell_count())).map(count).collect()
    }

    fn general_count(&self, clues: &[u8], limit: Option<u64>) -> Count {
        let Ok(model) = self.model(clues) else { return Count { solutions: 0u8.into(), exact: false } };
        let search = model.problem.search().settings(&self.limits.rest());
        let Some(limit) = limit else {
            let (solutions, stop) = search.count().into_parts();
            return Count { solutions, exact: stop.is_none() };
        };
        let mut seen = 0;
        let outcome = search.for_each(|_| {
            seen += 1;
            if seen < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Count { solutions: seen.into(), exact: seen < limit && outcome.complete().is_ok() }
    }

    /// Names two clues that break a rule.
    pub(super) fn clash(&self, clues: &[u8]) -> Option<String> {
        let ruled_out = self.rules.plain_boxes() == Some((3, 3)) && !lanes::has_clash(clues);
        if ruled_out { None } else { self.rules.clash(self.groups(), clues) }
    }

    /// What the kernel for variants finds of the empty grid within so many guesses, and its first two solutions end
    /// to end. It serves whatever the engine, so that a seed draws the same rules with each.
    pub(super) fn quick_search(
        &self,
        limit: u64,
        patience: u32,
        rng: Option<&mut Rng>,
    ) -> Option<(Tally, Vec<u8>)> {
        let effort = Effort { limit, bans: &[], patience, limits: self.limits };
        Some(self.network()?.fill(self.level().unwrap_or_else(Level::baseline), effort, rng))
    }

    /// A full grid under any rules; `None` if the search was stopped.
    pub(super) fn random_grid(&self, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        match self.quick_search(1, PATIENCE_RANDOM, Some(rng)) {
            Some((tally, grid)) if tally.found > 0 => return Ok(Some(grid)),
            _ => {}
        }
        let mut grid = vec![0; self.rules.cell_count()];
        let tally = self.tallies(&grid, &mut [], 1, &[])[0];
        if tally.complete && tally.found == 0 {
            bail!("{NO_GRID}");
        }
        let Ok(model) = self.model(&grid) else { return Ok(None) };
        let model = model.shuffled(rng);
        let search = model.problem.search().settings(&self.limits.rest()).threads(1).seed(rng.u64(..));
        let Ok(found) = search.solve().complete() else { return Ok(None) };
        let Some(options) = found else { bail!("{NO_GRID}") };
        model.fill(&options, &mut grid);
        Ok(Some(grid))
    }
}
