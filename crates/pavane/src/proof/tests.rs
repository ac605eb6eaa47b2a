//! The ignored tests need `veripb` on PATH. `.ci/checks/proofs` runs them.

use std::process::Command;
use std::time::Duration;

use fastrand::Rng;

use super::race::Technique::{Backtracking, Learning, LinearTree, Residues, Shortage, Sweep};
use super::*;
use crate::{Cost, ItemKind, Problem, oracle};

const NEVER: &str = "INF <= obj <= INF";

fn model(search: &Search, goal: &Goal) -> Vec<u8> {
    let mut model = Vec::new();
    search.write_model(goal, &mut model).unwrap();
    model
}

/// The bounds that VeriPB accepts, or what it objects to.
fn veripb(model: &[u8], proof: &[u8]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("model.opb", model), ("proof.pbp", proof)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let run = Command::new("veripb").args(paths).output().expect("veripb is on PATH");
    let said = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    let bounds = said.lines().find_map(|line| line.strip_prefix("s VERIFIED BOUNDS "));
    bounds.filter(|_| run.status.success()).map(String::from).ok_or(said.clone())
}

/// What VeriPB accepts of a proof by one technique. `None` if that has none.
fn verified(search: &Search, goal: &Goal, claim: Claim, technique: Technique) -> Option<String> {
    let mut proof = Vec::new();
    match prove(search, goal, claim, &[technique], &mut proof) {
        Err(ProofError::Stopped(Stop::MemoryLimit)) => return None,
        proved => proved.unwrap(),
    };
    let model = model(search, goal);
    let shown = |text: &[u8]| String::from_utf8_lossy(&text[..text.len().min(4000)]).into_owned();
    let rejected = |said| panic!("{technique:?}: {said}\n{}\n{}", shown(&model), shown(&proof));
    Some(veripb(&model, &proof).unwrap_or_else(rejected))
}

/// By turns: none, small ones with zeros, decimals, multiples of 7, and ones beyond 64 bits.
fn with_costs(mut problem: Problem, seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let cost = |_| match seed % 5 {
        1 => Cost::new(random.u128(..4), 0),
        2 => Cost::new(random.u128(1..900), 2),
        3 => Cost::new(7 * random.u128(1..9), 0),
        _ => Cost::new(random.u128(..1 << 80), 0),
    };
    if !seed.is_multiple_of(5) {
        let costs: Vec<Cost> = problem.options().map(cost).collect();
        problem.set_costs(&costs).unwrap();
    }
    problem
}

fn units(problem: &Problem, options: &[OptionId]) -> u128 {
    options.iter().map(|&option| problem.cost_units(option)).sum()
}

fn pigeons(birds: usize, holes: usize) -> Problem {
    let mut problem = Problem::with_items(birds).unwrap();
    for _ in 0..holes {
        let hole = problem.add_item(ItemKind::Secondary).unwrap();
        for bird in problem.items().take(birds) {
            problem.add_option([bird, hole]).unwrap();
        }
    }
    problem
}

/// Each cell of a board covers itself and its neighbours.
fn domination(width: usize, height: usize) -> Problem {
    let cells = oracle::board(width, height);
    let reach = |&(x, y): &(usize, usize)| {
        (0..cells.len()).filter(|&it| cells[it].0.abs_diff(x) + cells[it].1.abs_diff(y) <= 1).collect()
    };
    oracle::from_options(cells.len(), cells.iter().map(reach))
}

#[test]
#[ignore = "needs veripb"]
fn every_technique_proves_random_problems() {
    let mut proofs = [0; Technique::ALL.len()];
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let problem = with_costs(oracle::random_problem(seed, 10 + seed as usize % 30), seed);
        let mut pick = || random.choice(problem.options()).filter(|_| random.u8(..4) == 0);
        let search = problem.search().threads(1).include(pick()).exclude(pick());
        let mut goal = Goal { overlaps: random.bool(), demand: random.u32(2..5) / 2, ..Goal::default() };
        let answer = search.answer(&goal.clone().into()).complete().unwrap();
        let least = answer.best().map(|best| units(&problem, &best.options));
        let (claim, expected) = match least {
            None => (Claim::NoSolution, NEVER.into()),
            Some(least @ 1..) if random.u8(..4) == 0 => {
                goal.at_most = Some(problem.cost_from_units(least - 1));
                (Claim::NoSolution, format!("{least} <= obj <= INF"))
            }
            Some(least) => (Claim::of_answer(&answer), format!("{least} <= obj <= {least}")),
        };
        let matrix =
            crate::optimize::replay::Matrix::new(Formula::new(&problem, &search.subproblem, &goal).instance);
        let is_plainly_settled =
            least == Some(0) || matrix.needy_items().any(|it| matrix.options_of(it).is_empty());
        for (&technique, count) in Technique::ALL.iter().zip(&mut proofs) {
            if let Some(bounds) = verified(&search, &goal, claim, technique) {
                assert_eq!(bounds, expected, "seed {seed}, {technique:?}");
                *count += usize::from(!is_plainly_settled);
            }
        }
    }
    assert!(proofs.iter().all(|&count| count >= 5), "{proofs:?}");
}

#[test]
#[ignore = "needs veripb"]
fn learnt_clauses_follow_from_the_model() {
    let families: [fn(u64) -> Problem; 4] = [
        |seed| oracle::three_sat(seed, 110, 520),
        |seed| oracle::random_tables(seed, 14, 24, 10 + 4 * seed as usize),
        |seed| oracle::colourings(seed, 45, 230, 4),
        |seed| pigeons(3 + seed as usize % 7, 2 + seed as usize % 7),
    ];
    for (number, family) in families.iter().enumerate() {
        let impossible: Vec<Problem> = (0..10).map(family).filter(|it| it.solve().is_none()).collect();
        assert!(!impossible.is_empty(), "family {number}");
        for problem in impossible {
            let bounds = verified(&problem.search(), &Goal::default(), Claim::NoSolution, Learning);
            assert_eq!(bounds.as_deref(), Some(NEVER));
        }
    }
}

#[test]
#[ignore = "needs veripb"]
fn trees_and_sweeps_prove_optima_that_take_a_search() {
    for seed in 0..15 {
        let cases = [
            (domination(4 + seed as usize % 3, 9), Goal::cover(), &[LinearTree, Sweep][..]),
            (domination(5, 6), Goal { demand: 2, ..Goal::cover() }, &[LinearTree]),
            (oracle::queens(8), Goal::default(), &[LinearTree, Backtracking]),
            (oracle::langford(7), Goal::default(), &[LinearTree, Backtracking]),
        ];
        for (problem, goal, techniques) in cases {
            let problem = with_costs(problem, seed);
            let best = problem.search().cheapest(&goal).complete().unwrap().solutions.remove(0).options;
            let least = units(&problem, &best);
            for &technique in techniques.iter().filter(|&&it| it != Sweep || least < 1 << 63) {
                let bounds = verified(&problem.search(), &goal, Claim::Optimum(&best), technique);
                assert_eq!(bounds, Some(format!("{least} <= obj <= {least}")), "seed {seed}");
            }
        }
    }
}

#[test]
#[ignore = "needs veripb"]
fn a_proof_fails_against_a_changed_problem() {
    let shifted = |holes: [usize; 2]| {
        let cells = oracle::board(6, 6).into_iter().enumerate().filter(|(place, _)| !holes.contains(place));
        oracle::dominoes(&cells.map(|(_, cell)| cell).collect::<Vec<_>>())
    };
    let mut cheaper = domination(5, 5);
    cheaper.set_costs(&(0..25).map(|option| u64::from(option != 12).into()).collect::<Vec<_>>()).unwrap();
    let cases = [
        (pigeons(8, 7), Goal::default(), model(&pigeons(7, 8).search(), &Goal::default())),
        (shifted([0, 35]), Goal::default(), model(&shifted([0, 5]).search(), &Goal::default())),
        (domination(5, 5), Goal::cover(), model(&cheaper.search(), &Goal::cover())),
    ];
    for (problem, goal, changed) in cases {
        let answer = problem.search().answer(&goal.clone().into()).complete().unwrap();
        let mut proof = Vec::new();
        problem.search().prove(&goal, Claim::of_answer(&answer), &mut proof).unwrap();
        assert!(veripb(&model(&problem.search(), &goal), &proof).is_ok());
        assert!(veripb(&changed, &proof).is_err());
    }
}

#[test]
#[ignore = "needs veripb"]
fn empty_problems_have_proofs() {
    let goal = Goal::default();
    let bounds = |problem: Problem, claim| verified(&problem.search(), &goal, claim, Backtracking).unwrap();
    assert_eq!(bounds(Problem::new(), Claim::Optimum(&[])), "0 <= obj <= 0");
    assert_eq!(bounds(Problem::with_items(2).unwrap(), Claim::NoSolution), NEVER);
}

#[test]
fn counting_and_parity_take_one_step() {
    for (problem, expected) in [(pigeons(30, 29), Shortage), (oracle::langford(21), Residues)] {
        let mut proof = Vec::new();
        let technique =
            prove(&problem.search(), &Goal::default(), Claim::NoSolution, &Technique::ALL, &mut proof);
        assert_eq!(technique.unwrap(), Some(expected));
        assert_eq!(String::from_utf8(proof).unwrap().lines().count(), 7);
    }
}

#[test]
fn false_claims_get_no_conclusion() {
    let problem = domination(4, 6);
    let all: Vec<OptionId> = problem.options().collect();
    let within = Goal { at_most: Some(10.into()), ..Goal::cover() };
    let claims = [
        (Goal::cover(), Claim::NoSolution),
        (Goal::cover(), Claim::Optimum(&all)),
        (Goal::cover(), Claim::Solution(&all[..2])),
        (Goal::cover(), Claim::Solution(&[OptionId::new(99)])),
        (within.clone(), Claim::NoSolution),
        (within, Claim::Solution(&all)),
    ];
    for (goal, claim) in claims {
        let mut proof = Vec::new();
        assert!(
            matches!(problem.search().prove(&goal, claim, &mut proof), Err(ProofError::False)),
            "{claim:?}"
        );
        assert!(!String::from_utf8(proof).unwrap().contains("conclusion"));
    }
    for technique in [Backtracking, LinearTree, Sweep] {
        let proved =
            prove(&problem.search(), &Goal::cover(), Claim::Optimum(&all), &[technique], &mut io::sink());
        assert!(matches!(proved, Err(ProofError::False)), "{technique:?}");
    }
}

#[test]
fn a_stop_or_a_full_disk_leaves_no_conclusion() {
    let problem = pigeons(9, 8);
    let mut proof = Vec::new();
    let stopped =
        problem.search().time_limit(Duration::ZERO).prove(&Goal::default(), Claim::NoSolution, &mut proof);
    assert!(matches!(stopped, Err(ProofError::Stopped(Stop::TimeLimit))));
    assert!(!String::from_utf8(proof).unwrap().contains("conclusion"));
    let mut disk = [0; 1000];
    let failed =
        prove(&problem.search(), &Goal::default(), Claim::NoSolution, &[Backtracking], &mut &mut disk[..]);
    assert!(matches!(failed, Err(ProofError::Io(_))));
}
