//! The solver against brute force, and its log against a checker of unit propagation.

use std::collections::HashMap;

use fastrand::Rng;

use super::sink::{Meaning, Sink};
use super::solver::{Solver, Statistics};
use super::{Literal, Model, Purpose, Verdict};
use crate::core::instance::{Instance, PLAIN};
use crate::core::restrict::Whole;
use crate::oracle::{self, langford, queens, random_tables, three_sat};
use crate::{ItemId, ItemKind, Limits, Problem, Settings, Stop};

/// Pauses at every chance, so each test is also one of resuming.
fn settle(solver: &mut Solver) -> Verdict {
    let limits = oracle::limits();
    loop {
        match solver.solve(&mut limits.meter(), 1).unwrap() {
            Verdict::Paused => {}
            verdict => return verdict,
        }
    }
}

/// The solutions that a model yields, ascending.
fn solve(instance: &Instance, purpose: Purpose, sink: Option<&mut dyn Sink>) -> (Vec<Vec<u32>>, Statistics) {
    let limits = oracle::limits();
    let sink = sink.map(|sink| sink as &mut dyn Sink);
    let mut model =
        Model::new(instance, purpose, instance.size(), sink, &limits, &mut limits.meter()).unwrap();
    let mut found = Vec::new();
    while (purpose == Purpose::All || found.is_empty()) && settle(&mut model.solver) == Verdict::Satisfied {
        let mut solution = model.solution();
        if purpose == Purpose::All {
            model.block(&solution).unwrap();
        }
        solution.sort_unstable();
        found.push(solution);
    }
    found.sort();
    (found, model.solver.statistics)
}

fn small_problems() -> impl Iterator<Item = Problem> {
    let tables = (0..300).map(|seed| random_tables(seed, 5, 3, 2 + seed as usize % 23));
    (0..1000).map(|seed| oracle::random_problem(seed, 14)).chain(tables)
}

fn two_queens_a_line(size: usize, diagonal: u32) -> Problem {
    let mut problem = queens(size);
    for item in problem.items() {
        let is_line = item.index() < 2 * size;
        problem.set_bounds(item, if is_line { 2 } else { 0 }, if is_line { 2 } else { diagonal });
    }
    problem
}

fn larger_problems() -> impl Iterator<Item = Problem> {
    let formulas = (0..8).map(|seed| three_sat(seed, 90, 385));
    let tables = (0..12).map(|seed| random_tables(seed, 16, 24 + seed as usize, 40));
    [langford(8), langford(9), two_queens_a_line(5, 2), two_queens_a_line(7, 1)]
        .into_iter()
        .chain(formulas)
        .chain(tables)
}

#[test]
fn models_agree_with_brute_force() {
    for (number, problem) in small_problems().enumerate() {
        let (instance, solutions) = oracle::instance_and_solutions(&problem);
        let solutions: Vec<Vec<u32>> =
            solutions.iter().map(|it| it.iter().map(|option| option.index() as u32).collect()).collect();
        assert_eq!(solve(&instance, Purpose::All, None).0, solutions, "problem {number}");
        let (one, _) = solve(&instance, Purpose::One, None);
        assert!(one.first().map_or(solutions.is_empty(), |it| solutions.contains(it)), "problem {number}");
    }
}

#[test]
fn spans_get_variables_and_keep_the_solutions() {
    let limits = oracle::limits();
    let mut solved = 0;
    for seed in 0..60 {
        // Three tasks of three or four hours, in hours that have room for one or two.
        let rng = &mut Rng::with_seed(seed);
        let mut problem = Problem::with_items(3).unwrap();
        let mut hours = Vec::new();
        for _ in 0..9 {
            let bounded = ItemKind::Primary { min: rng.u32(..5) / 4, max: 2 };
            hours.push(problem.add_item(if rng.bool() { ItemKind::Secondary } else { bounded }).unwrap());
        }
        for task in 0..3 {
            for busy in hours.windows(rng.usize(3..5)).skip(task).take(5) {
                problem.add_option(busy.iter().copied().chain([ItemId::new(task)])).unwrap();
            }
        }
        let (instance, solutions) = oracle::instance_and_solutions(&problem);
        let model = Model::new(&instance, Purpose::All, 0, None, &limits, &mut limits.meter()).unwrap();
        assert!(model.solver.variable_count() > instance.option_count(), "seed {seed}");
        let solutions: Vec<Vec<u32>> =
            solutions.iter().map(|it| it.iter().map(|option| option.index() as u32).collect()).collect();
        assert_eq!(solve(&instance, Purpose::All, None).0, solutions, "seed {seed}");
        solved += usize::from(!solutions.is_empty());
    }
    assert!((10..55).contains(&solved), "{solved}");
}

#[test]
fn every_technique_runs_and_loses_no_solution() {
    let mut ran = [0; 8];
    for (number, problem) in larger_problems().enumerate() {
        let instance = problem.part(&Default::default());
        let listed = problem.solutions().take(400).count();
        let purpose = if listed < 400 { Purpose::All } else { Purpose::One };
        let (mut found, it) = solve(&instance, purpose, None);
        found.dedup();
        assert_eq!(found.len(), if listed < 400 { listed } else { 1 }, "problem {number}");
        let counts = [
            it.restarts,
            it.reductions,
            it.minimised,
            it.shrunk,
            it.vivified,
            it.bound_reasons,
            it.table_reasons,
            it.flips,
        ];
        for (sum, count) in ran.iter_mut().zip(counts) {
            *sum += count;
        }
    }
    assert!(ran.iter().all(|&sum| sum > 0), "{ran:?}");
}

#[test]
fn cores_hold_while_constraints_are_added() {
    let limits = oracle::limits();
    let mut proper_cores = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut solver = Solver::new(&limits, seed, None);
        // Each is the values of the variables so far, as bits.
        let mut models = vec![0u32];
        let holds =
            |model: u32, literal: Literal| (model >> literal.variable() & 1 == 1) == literal.is_positive();
        for round in 0..14 {
            for _ in 0..if round == 0 { 6 } else { round % 2 } {
                let bit = 1 << solver.add_variable(Meaning::Auxiliary).unwrap().variable();
                models = models.iter().flat_map(|&model| [model, model | bit]).collect();
            }
            let variables = solver.variable_count();
            let mut draw = |most: usize| -> Vec<Literal> {
                let len = random.usize(1..=most);
                let chosen = random.choose_multiple(0..variables, len);
                chosen.into_iter().map(|variable| Literal::new(variable, random.bool())).collect()
            };
            let literals = draw(variables);
            let assumptions = [draw(4), draw(2)].concat();
            let slack = random.usize(..=literals.len().div_ceil(2));
            let (least, most) =
                if random.bool() { (slack, literals.len()) } else { (0, literals.len() - slack) };
            solver.add_at_least(least, &literals).unwrap();
            solver.add_at_most(most, &literals).unwrap();
            models.retain(|&model| {
                (least..=most).contains(&literals.iter().filter(|&&it| holds(model, it)).count())
            });
            solver.assume(&assumptions);
            match settle(&mut solver) {
                Verdict::Refuted(core) => {
                    assert!(core.iter().all(|literal| assumptions.contains(literal)), "seed {seed}");
                    assert!(
                        !models.iter().any(|&model| core.iter().all(|&it| holds(model, it))),
                        "seed {seed}"
                    );
                    proper_cores += usize::from((2..assumptions.len()).contains(&core.len()));
                }
                _ => {
                    let model =
                        (0..variables).map(|it| u32::from(solver.holds(Literal::new(it, true))) << it).sum();
                    assert!(
                        models.contains(&model) && assumptions.iter().all(|&it| holds(model, it)),
                        "seed {seed}"
                    );
                }
            }
        }
    }
    assert!(proper_cores > 100, "{proper_cores}");
}

/// At least so many of some literals, which are numbered apart from the solver's.
type Row = (usize, Vec<Literal>);

#[derive(Default)]
struct Checker {
    variables: HashMap<Meaning, usize>,
    model: Vec<Row>,
    derived: Vec<Row>,
    deletions: usize,
    is_refuted: bool,
}

impl Checker {
    fn new(instance: &Instance) -> Self {
        let mut checker = Self::default();
        let mut columns = vec![Vec::new(); instance.item_count()];
        for option in instance.option_numbers() {
            let chosen = checker.literal(Meaning::Option(option), true);
            for entry in instance.entries(option) {
                let mut literal = chosen;
                if entry.colour != PLAIN {
                    literal =
                        checker.literal(Meaning::Colour { item: entry.item, colour: entry.colour }, true);
                    checker.model.push((1, vec![!chosen, literal]));
                }
                if !columns[entry.item as usize].contains(&literal) {
                    columns[entry.item as usize].push(literal);
                }
            }
        }
        for (column, bounds) in columns.into_iter().zip(&instance.bounds) {
            let negated = column.iter().map(|&literal| !literal).collect();
            checker.model.push((column.len().saturating_sub(bounds.max as usize), negated));
            checker.model.push((bounds.min as usize, column));
        }
        checker
    }

    fn literal(&mut self, meaning: Meaning, is_positive: bool) -> Literal {
        let next = self.variables.len();
        Literal::new(*self.variables.entry(meaning).or_insert(next), is_positive)
    }

    fn row(&mut self, clause: &[Literal], meanings: &[Meaning]) -> Row {
        let mut row: Vec<Literal> =
            clause.iter().map(|it| self.literal(meanings[it.variable()], it.is_positive())).collect();
        row.sort_unstable();
        row.dedup();
        (1, row)
    }

    fn follows(&self, clause: &[Literal]) -> bool {
        let mut is_false = vec![false; 2 * self.variables.len()];
        for literal in clause {
            is_false[literal.index()] = true;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (least, row) in self.model.iter().chain(&self.derived) {
                let open = row.iter().filter(|literal| !is_false[literal.index()]).count();
                if open < *least {
                    return true;
                }
                for &literal in row.iter().filter(|_| open == *least) {
                    has_changed |= !is_false[literal.index()]
                        && !std::mem::replace(&mut is_false[(!literal).index()], true);
                }
            }
        }
        clause.iter().any(|&literal| clause.contains(&!literal))
    }
}

impl Sink for Checker {
    fn derive(&mut self, clause: &[Literal], meanings: &[Meaning]) {
        let row = self.row(clause, meanings);
        assert!(!self.is_refuted && self.follows(&row.1), "{clause:?}");
        self.is_refuted = clause.is_empty();
        self.derived.push(row);
    }

    fn delete(&mut self, clause: &[Literal], meanings: &[Meaning]) {
        let row = self.row(clause, meanings);
        let place = self.derived.iter().rposition(|known| *known == row).expect("a derived clause");
        self.derived.remove(place);
        self.deletions += 1;
    }
}

#[test]
fn every_logged_clause_follows_by_unit_propagation() {
    let mut deletions = 0;
    for problem in
        small_problems().chain(larger_problems().skip(2)).chain([langford(6), three_sat(0, 120, 600)])
    {
        let instance = problem.part(&Default::default());
        let mut checker = Checker::new(&instance);
        let (found, _) = solve(&instance, Purpose::One, Some(&mut checker));
        assert_eq!(checker.is_refuted, found.is_empty());
        assert_eq!(found.is_empty(), problem.solutions().next().is_none());
        deletions += checker.deletions;
    }
    assert!(deletions > 100, "{deletions}");
}

#[test]
fn a_tight_memory_limit_makes_it_forget_and_a_tighter_one_stops_it() {
    let instance = langford(9).part(&Default::default());
    let outcome = |bytes: u64| {
        let limits = Limits::start(&Settings { memory_limit: Some(bytes), ..Settings::default() });
        let mut model = Model::new(&instance, Purpose::One, 0, None, &limits, &mut limits.meter())?;
        let verdict = model.solver.solve(&mut limits.meter(), u64::MAX)?;
        Ok((verdict, model.solver.statistics.squeezes > 0))
    };
    assert_eq!(outcome(20_000), Err(Stop::MemoryLimit));
    assert_eq!(outcome(300_000), Ok((Verdict::Refuted(Vec::new()), true)));
    assert_eq!(outcome(1 << 28), Ok((Verdict::Refuted(Vec::new()), false)));
}

#[test]
fn eliminating_variables_keeps_the_answer_and_solutions_extend_to_them() {
    let limits = oracle::limits();
    let mut eliminated = 0;
    let mut satisfied = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let mut solver = Solver::new(&limits, seed, None);
        let literals: Vec<Literal> =
            (0..10).map(|_| solver.add_variable(Meaning::Auxiliary).unwrap()).collect();
        let mut clauses: Vec<Vec<Literal>> = Vec::new();
        for _ in 0..random.usize(10..35) {
            let len = random.usize(2..4);
            let variables = random.choose_multiple(0..10, len);
            clauses
                .push(variables.into_iter().map(|variable| Literal::new(variable, random.bool())).collect());
            solver.add_clause(&clauses[clauses.len() - 1]).unwrap();
        }
        solver.eliminate(&literals[1..], &mut limits.meter()).unwrap();
        solver.assume(&literals[..1]);
        clauses.push(vec![literals[0]]);
        let all_hold =
            |holds: &dyn Fn(&Literal) -> bool| clauses.iter().all(|clause| clause.iter().any(holds));
        let is_possible =
            (0..1 << 10).any(|set| all_hold(&|it| (set >> it.variable() & 1 == 1) == it.is_positive()));
        assert_eq!(settle(&mut solver) == Verdict::Satisfied, is_possible, "seed {seed}");
        if is_possible {
            let values = solver.solution();
            assert!(all_hold(&|literal| values[literal.index()]), "seed {seed}");
        }
        eliminated += solver.eliminated.len();
        satisfied += usize::from(is_possible);
    }
    assert!(eliminated > 1000 && (50..380).contains(&satisfied), "{eliminated}, {satisfied}");
}
