//! The ignored tests need `veripb` on PATH. `.ci/checks/proofs` runs them.

use std::process::Command;
use std::time::Duration;

use fastrand::Rng;

use super::race::Technique::{Backtracking, Learning, LinearTree, Residues, Shortage, Sweep};
use super::*;
use crate::optimize::{Goal, Objective};
use crate::{Cost, ItemKind, Problem, Weights, oracle};

const SEEDS: u64 = 800;
const NEVER: &str = "INF <= obj <= INF";

fn exact() -> Question {
    Goal::default().into()
}

fn cover() -> Question {
    Goal::cover().into()
}

fn model(search: &Search, question: &Question) -> Vec<u8> {
    let mut model = Vec::new();
    search.write_model(question, &mut model).unwrap();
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
fn verified(search: &Search, question: &Question, claim: Claim, technique: Technique) -> Option<String> {
    let mut proof = Vec::new();
    match prove(search, question, claim, &[technique], &mut proof) {
        Err(ProofError::Stopped(Stop::MemoryLimit)) => return None,
        proved => proved.unwrap(),
    };
    let model = model(search, question);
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

fn random_question(problem: &Problem, random: &mut Rng) -> Question {
    let weight = |item| Cost::new(if problem.has_weight(item) { random.u128(..30) } else { 0 }, 1);
    let weights = Weights::new(problem, problem.items().map(weight).collect::<Vec<_>>()).unwrap();
    let some: Vec<OptionId> = problem.options().filter(|_| random.u8(..8) == 0).collect();
    let demand = random.u32(2..5) / 2;
    match random.u8(..10) {
        0 => Question::maximize(),
        1 => Question::packing(),
        2 => Question::budget(problem.total_cost(&some)).weights(weights).demand(demand),
        3 => Question::reach(format!("{}%", random.u8(30..=100)).parse().unwrap())
            .weights(weights)
            .demand(demand),
        4..7 => cover().demand(demand),
        _ => exact(),
    }
}

/// The optimum as the model has it.
fn objective(problem: &Problem, question: &Question, answer: &Answer) -> Option<i128> {
    let decimals = match question.objective() {
        Objective::Budget(_) => question.weights.decimals(),
        _ => problem.cost_decimals(),
    };
    let units = answer.score()?.floor_units(decimals).unwrap() as i128;
    Some(if question.objective().wants_most() { -units } else { units })
}

#[test]
#[ignore = "needs veripb"]
fn every_technique_proves_random_problems() {
    let mut proofs = [0; Technique::ALL.len()];
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        let problem = with_costs(oracle::random_problem(seed, 10 + random.usize(..30)), seed);
        let mut pick = || random.choice(problem.options()).filter(|_| random.u8(..4) == 0);
        let search = problem.search().threads(1).include(pick()).exclude(pick());
        let mut question = random_question(&problem, &mut random);
        let answer = search.answer(&question).complete().unwrap();
        let (claim, expected) = match objective(&problem, &question, &answer) {
            None => (Claim::NoSolution, NEVER.into()),
            Some(least @ 1..) if question.objective() == Objective::Cheapest && random.u8(..4) == 0 => {
                question.goal.at_most = Some(problem.cost_from_units(least as u128 - 1));
                (Claim::NoSolution, format!("{least} <= obj <= INF"))
            }
            Some(least) => (Claim::of_answer(&answer), format!("{least} <= obj <= {least}")),
        };
        let mut bounds = Technique::ALL.map(|technique| verified(&search, &question, claim, technique));
        assert!(bounds[0].is_some(), "backtracking always applies");
        // Any technique will do where no step is needed.
        let takes_steps = bounds.contains(&None);
        for (bounds, count) in bounds.iter_mut().zip(&mut proofs) {
            if let Some(bounds) = bounds.take() {
                assert_eq!(bounds, expected, "seed {seed}");
                *count += usize::from(takes_steps);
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
            let bounds = verified(&problem.search(), &exact(), Claim::NoSolution, Learning);
            assert_eq!(bounds.as_deref(), Some(NEVER));
        }
    }
}

#[test]
#[ignore = "needs veripb"]
fn trees_and_sweeps_prove_optima_that_take_a_search() {
    for seed in 0..15 {
        let cases = [
            (domination(4 + seed as usize % 3, 9), cover(), &[LinearTree, Sweep][..]),
            (domination(5, 6), cover().demand(2), &[LinearTree]),
            (oracle::queens(8), exact(), &[LinearTree, Backtracking]),
            (oracle::langford(7), Question::maximize(), &[LinearTree, Backtracking]),
            (domination(5, 6), Question::packing(), &[LinearTree]),
            (domination(6, 6), Question::reach("90%".parse().unwrap()), &[LinearTree]),
            (domination(6, 6), Question::budget([7, 5, 15, 120, 0][seed as usize % 5].into()), &[LinearTree]),
        ];
        for (problem, question, techniques) in cases {
            let problem = with_costs(problem, seed);
            let answer = problem.search().answer(&question).complete().unwrap();
            let least = objective(&problem, &question, &answer).unwrap();
            let is_huge = problem.options().any(|option| problem.cost_units(option) >> 64 > 0);
            let is_budget = matches!(question.objective(), Objective::Budget(_));
            for &technique in techniques.iter().filter(|&&it| !(is_huge && (it == Sweep || is_budget))) {
                let bounds = verified(&problem.search(), &question, Claim::of_answer(&answer), technique);
                assert_eq!(bounds, Some(format!("{least} <= obj <= {least}")), "seed {seed}, {question}");
            }
        }
    }
}

#[test]
#[ignore = "needs veripb"]
fn cuts_follow_from_the_model() {
    // The steps that round a sum of items, and those that join a clique.
    let mut counts = [(" d s;", 0), (" + 2 d", 0)];
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let mut options = vec![Vec::new(); 30];
        let items = random.usize(50..160);
        for item in 0..items {
            for option in random.choose_multiple(0..options.len(), 2 + seed as usize % 3 / 2) {
                options[option].push(item);
            }
        }
        let problem = with_costs(oracle::from_options(items, options), seed);
        let answer = problem.search().answer(&cover()).complete().unwrap();
        let mut proof = Vec::new();
        prove(&problem.search(), &cover(), Claim::of_answer(&answer), &[LinearTree], &mut proof).unwrap();
        let least = objective(&problem, &cover(), &answer).unwrap();
        let bounds = veripb(&model(&problem.search(), &cover()), &proof);
        assert_eq!(bounds, Ok(format!("{least} <= obj <= {least}")), "seed {seed}");
        for (step, count) in &mut counts {
            *count += String::from_utf8_lossy(&proof).matches(*step).count();
        }
    }
    assert!(counts.iter().all(|&(_, count)| count > 20), "{counts:?}");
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
        (pigeons(8, 7), exact(), model(&pigeons(7, 8).search(), &exact())),
        (shifted([0, 35]), exact(), model(&shifted([0, 5]).search(), &exact())),
        (domination(5, 5), cover(), model(&cheaper.search(), &cover())),
    ];
    for (problem, question, changed) in cases {
        let answer = problem.search().answer(&question).complete().unwrap();
        let mut proof = Vec::new();
        problem.search().prove(&question, Claim::of_answer(&answer), &mut proof).unwrap();
        assert!(veripb(&model(&problem.search(), &question), &proof).is_ok());
        assert!(veripb(&changed, &proof).is_err());
    }
}

#[test]
#[ignore = "needs veripb"]
fn empty_problems_have_proofs() {
    let question = exact();
    let bounds =
        |problem: Problem, claim| verified(&problem.search(), &question, claim, Backtracking).unwrap();
    assert_eq!(bounds(Problem::new(), Claim::Optimum(&[])), "0 <= obj <= 0");
    assert_eq!(bounds(Problem::with_items(2).unwrap(), Claim::NoSolution), NEVER);
}

#[test]
fn counting_and_parity_take_one_step() {
    for (problem, expected) in [(pigeons(30, 29), Shortage), (oracle::langford(21), Residues)] {
        let mut proof = Vec::new();
        let technique = prove(&problem.search(), &exact(), Claim::NoSolution, &Technique::ALL, &mut proof);
        assert_eq!(technique.unwrap(), Some(expected));
        assert_eq!(String::from_utf8(proof).unwrap().lines().count(), 7);
    }
}

#[test]
fn false_claims_get_no_conclusion() {
    let problem = domination(4, 6);
    let all: Vec<OptionId> = problem.options().collect();
    let within = Question::from(Goal { at_most: Some(10.into()), ..Goal::cover() });
    let claims = [
        (cover(), Claim::NoSolution),
        (cover(), Claim::Optimum(&all)),
        (cover(), Claim::Solution(&all[..2])),
        (cover(), Claim::Solution(&[OptionId::new(99)])),
        (within.clone(), Claim::NoSolution),
        (within, Claim::Solution(&all)),
    ];
    for (question, claim) in claims {
        let mut proof = Vec::new();
        assert!(
            matches!(problem.search().prove(&question, claim, &mut proof), Err(ProofError::False)),
            "{claim:?}"
        );
        assert!(!String::from_utf8(proof).unwrap().contains("conclusion"));
    }
    for technique in [Backtracking, LinearTree, Sweep] {
        let proved = prove(&problem.search(), &cover(), Claim::Optimum(&all), &[technique], &mut io::sink());
        assert!(matches!(proved, Err(ProofError::False)), "{technique:?}");
    }
}

#[test]
fn a_stop_or_a_full_disk_leaves_no_conclusion() {
    let problem = pigeons(9, 8);
    let mut proof = Vec::new();
    let stopped = problem.search().time_limit(Duration::ZERO).prove(&exact(), Claim::NoSolution, &mut proof);
    assert!(matches!(stopped, Err(ProofError::Stopped(Stop::TimeLimit))));
    assert!(!String::from_utf8(proof).unwrap().contains("conclusion"));
    let mut disk = [0; 1000];
    let failed = prove(&problem.search(), &exact(), Claim::NoSolution, &[Backtracking], &mut &mut disk[..]);
    assert!(matches!(failed, Err(ProofError::Io(_))));
}
