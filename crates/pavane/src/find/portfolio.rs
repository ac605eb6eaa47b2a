//! Shares the time among the strategies.
//!
//! Plain search runs first and alone, so easy problems pay nothing. Then whichever strategy is furthest
//! behind its share takes the next turn, on one thread at first and later on all. Once plain search
//! looks like finishing within a few times the work so far, it gets every thread.

use std::ops::ControlFlow;

use parking_lot::Mutex;

use super::beams::Beams;
use super::beliefs::Beliefs;
use super::dives::Dives;
use super::learning::Learning;
use super::modular::Modular;
use super::relaxation::Relaxation;
use super::systematic::Systematic;
use super::weights::Weights;
use super::{Seeker, Step};
use crate::core::instance::Instance;
use crate::core::restrict::Whole;
use crate::search::sparse::Sparse;
use crate::{Engine, Limits, OptionId, Solution, Stop, Subproblem};

/// The work before threads start.
const SOLO_WORK: u64 = 4_000_000;
/// Plain search gets everything once it seems to need no more than this many times the work so far.
const SPRINT: f64 = 10.0;

#[derive(Clone, Copy)]
enum Strategy {
    Systematic,
    Beams,
    Restarts,
    Beliefs,
    Learning,
    Modular,
    Relaxation,
}

/// Each strategy's name, and its share of the work.
const STRATEGIES: [(Strategy, &str, f64); 7] = [
    (Strategy::Restarts, "restarts", 1.0),
    (Strategy::Systematic, "", 0.8),
    (Strategy::Modular, "residues", 0.3),
    (Strategy::Beams, "beams", 1.0),
    (Strategy::Beliefs, "beliefs", 1.0),
    (Strategy::Learning, "learning", 1.0),
    (Strategy::Relaxation, "relaxation", 0.15),
];

struct Entrant {
    strategy: Strategy,
    name: &'static str,
    share: f64,
    seed: u64,
    work: u64,
    /// Its work, weighed by its share at the time.
    debt: f64,
    /// Made at its first turn.
    seeker: Option<Box<dyn Seeker>>,
}

struct Race<'a> {
    /// What is left after the forced moves.
    instance: Instance,
    wanted: usize,
    limits: &'a Limits,
    systematic: Mutex<Systematic<'a>>,
    board: Mutex<Board<'a>>,
}

struct Board<'a> {
    found: &'a mut Vec<Solution>,
    is_over: bool,
    /// The entrants that no thread is running.
    idle: Vec<Entrant>,
    work: u64,
}

impl Board<'_> {
    /// Favours the strategy that has come closest to a solution.
    fn standing(&self, entrant: &Entrant) -> f64 {
        let depth = |entrant: &Entrant| entrant.seeker.as_ref().map_or(0.0, |seeker| seeker.depth());
        match depth(entrant) / self.idle.iter().map(depth).fold(0.0, f64::max) {
            1.05..f64::INFINITY => 6.0,
            0.01..0.95 => 0.4,
            _ => 1.0,
        }
    }
}

fn offer(found: &mut Vec<Solution>, wanted: usize, solution: &[OptionId]) -> ControlFlow<()> {
    if found.len() < wanted && !found.iter().any(|known| known == solution) {
        found.push(solution.to_vec());
    }
    if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Adds solutions to `found` until there are `wanted`. Returns the work, or `None` if it gave up at `budget`.
pub(super) fn find(
    problem: &dyn Whole,
    subproblem: &Subproblem,
    wanted: usize,
    budget: u64,
    limits: &Limits,
    found: &mut Vec<Solution>,
) -> Result<Option<u64>, Stop> {
    let mut systematic = Systematic::new(problem, subproblem, limits, limits.settings().engine);
    if limits.settings().engine != Engine::Auto {
        systematic.sprint(budget, |solution| offer(found, wanted, solution))?;
        return Ok((found.len() >= wanted || systematic.is_over()).then_some(systematic.work));
    }
    // The sparse engine has the least to set up, and that is most of the time of an easy problem.
    let mut sparse = Systematic::new(problem, subproblem, limits, Engine::Sparse);
    let opening = 200_000 + problem.part_cost();
    let sparse_work = if problem.is_dense() { 0 } else { opening / 3 };
    for (search, until) in [(&mut sparse, sparse_work), (&mut systematic, opening)] {
        while search.work < until {
            search.advance((until - search.work).min(1 << 22), |solution| offer(found, wanted, solution));
            if found.len() >= wanted || search.is_over() {
                return Ok(Some(search.work));
            }
            limits.check()?;
        }
    }
    drop(sparse);
    let (mut state, mut forced) = (Sparse::new(problem.part(subproblem), None), Vec::new());
    if state.propagate(&mut forced).is_err() {
        return Ok(Some(opening));
    }
    let instance = state.remainder(&forced);
    let mut seeds = fastrand::Rng::with_seed(limits.settings().seed);
    let mut entrant = |&(strategy, name, share)| Entrant {
        strategy,
        name,
        share,
        seed: seeds.u64(..),
        work: 0,
        debt: 0.0,
        seeker: None,
    };
    let mut idle: Vec<Entrant> = STRATEGIES.iter().map(&mut entrant).collect();
    // Who asks for a second solution mostly needs a proof that there is none.
    idle.iter_mut()
        .filter(|it| wanted > 1 && matches!(it.strategy, Strategy::Learning))
        .for_each(|it| it.share *= 20.0);
    let board = Mutex::new(Board { found, is_over: false, idle, work: opening });
    let race = Race { instance, wanted, limits, systematic: Mutex::new(systematic), board };
    let (mut until, mut threads, mut doubt) = (12 * opening, 1, 1.0);
    loop {
        race.run(threads, until.min(budget))?;
        let mut board = race.board.lock();
        if board.is_over || board.work >= budget {
            return Ok(board.is_over.then(|| board.work + race.systematic.lock().work));
        }
        let mut systematic = race.systematic.lock();
        let estimate = systematic.estimate((board.work / 100).min(20_000_000));
        // Probes that promise less than is already done have missed most of the tree.
        if (systematic.work as f64 / 2.0..SPRINT * board.work as f64 / doubt).contains(&estimate) {
            let sprint = ((2.0 * estimate) as u64).min(budget);
            systematic.sprint(sprint, |solution| offer(board.found, wanted, solution))?;
            board.is_over = board.found.len() >= wanted || systematic.is_over();
            doubt *= 100.0;
        }
        if threads == 1 && board.work >= SOLO_WORK {
            threads = limits.threads();
            let copies = STRATEGIES.iter().filter(|it| it.2 >= 1.0).cycle().take(threads.saturating_sub(4));
            let debt = board.idle.first().map_or(0.0, |first| first.debt);
            board.idle.extend(copies.map(|strategy| Entrant { debt, ..entrant(strategy) }));
            limits.update(|progress| progress.threads = threads);
        }
        until = 2 * board.work;
    }
}

impl Race<'_> {
    fn run(&self, threads: usize, until: u64) -> Result<(), Stop> {
        let helper = || _ = self.take_turns(until);
        self.limits.in_parallel(std::iter::repeat_n(helper, threads - 1), |_| self.take_turns(until))
    }

    fn take_turns(&self, until: u64) -> Result<(), Stop> {
        loop {
            let mut board = self.board.lock();
            let debts = board.idle.iter().map(|entrant| entrant.debt).enumerate();
            let Some((place, _)) =
                debts.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !board.is_over && board.work < until)
            else {
                return Ok(());
            };
            let (mut entrant, turn) = (board.idle.remove(place), (board.work / 10).min(1_500_000));
            drop(board);
            let before = entrant.work;
            let turn = (turn as f64 * 1f64.min(2.0 * entrant.share)) as u64;
            let step = self.advance(&mut entrant, turn);
            let promise = entrant.seeker.as_mut().map_or(1.0, |seeker| seeker.promise());
            let mut board = self.board.lock();
            entrant.debt +=
                (entrant.work - before) as f64 / (entrant.share * promise * board.standing(&entrant));
            board.work += entrant.work - before;
            let was_over = board.is_over;
            board.is_over |= match &step {
                Step::Found(chosen) => {
                    let mut solution: Solution =
                        self.instance.origin.solution(chosen.iter().copied()).collect();
                    solution.sort_unstable();
                    offer(board.found, self.wanted, &solution).is_break()
                }
                Step::Exhausted => true,
                Step::Paused | Step::Retired => false,
            };
            if board.is_over && !was_over && !entrant.name.is_empty() {
                self.limits.update(|progress| progress.method = entrant.name);
            }
            board.idle.extend((!matches!(step, Step::Retired)).then_some(entrant));
            if !board.is_over {
                drop(board);
                self.limits.check()?;
            }
        }
    }

    fn advance(&self, entrant: &mut Entrant, turn: u64) -> Step {
        let (instance, seed) = (&self.instance, entrant.seed);
        if entrant.work == 0 {
            // The first turn only books the cost of setting up, so that cheap strategies start first.
            entrant.work =
                if matches!(entrant.strategy, Strategy::Beams) { 20 } else { 4 } * instance.size() + 1;
            return Step::Paused;
        }
        if entrant.seeker.is_none() {
            entrant.seeker = Some(match entrant.strategy {
                Strategy::Beams => Box::new(Beams::new(instance, seed)),
                Strategy::Restarts => Box::new(Dives::new(instance, Weights::new(instance), seed)),
                Strategy::Beliefs => Box::new(Dives::new(instance, Beliefs::new(instance), seed)),
                Strategy::Learning => Box::new(Learning::new(instance, seed)),
                Strategy::Modular => Box::new(Modular::new(instance, &Modular::POWERS)),
                Strategy::Relaxation => Box::new(Relaxation::new(instance)),
                Strategy::Systematic => {
                    let (mut systematic, mut flow) = (self.systematic.lock(), ControlFlow::Continue(()));
                    systematic.advance(turn, |solution| {
                        flow = offer(self.board.lock().found, self.wanted, solution);
                        flow
                    });
                    entrant.work += 2 * turn;
                    return if flow.is_break() || systematic.is_over() {
                        Step::Exhausted
                    } else {
                        Step::Paused
                    };
                }
            });
        }
        let until = entrant.work + turn;
        entrant.seeker.as_mut().map_or(Step::Retired, |seeker| seeker.advance(&mut entrant.work, until))
    }
}
