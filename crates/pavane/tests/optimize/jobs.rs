//! Parts share out every solution, and checkpoints lose and repeat none.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use pavane::format::{self, Target};
use pavane::jobs::{self, Balance, Checkpoint, SolutionFile};
use pavane::optimize::{Budgets, Goal, Objective};
use pavane::{Engine, Outcome, Problem, Progress, Settings, Stop, Subproblem};

use crate::larger::grid_domination;
use crate::questions::Case;
use crate::small::{brute_force, random_problem};

/// Each part, written to text and read again.
fn parts(problem: &Problem, count: usize, balance: Balance) -> Vec<Problem> {
    let reread = |part: &jobs::Part| {
        let mut text = Vec::new();
        format::write(&part.of(problem), Target::Json, &mut text).unwrap();
        format::parse(str::from_utf8(&text).unwrap(), None).unwrap().problem
    };
    jobs::split(problem, count, balance, &Settings::default()).unwrap().iter().map(reread).collect()
}

#[test]
fn parts_of_parts_share_out_solutions_and_covers() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_problem(rng);
        let count = rng.usize(1..6);
        let balance = [Balance::Solutions, Balance::Covers][rng.usize(0..2)];
        let mut all = parts(&problem, count, balance);
        assert_eq!(all.len(), count);
        let first = all.swap_remove(0);
        all.extend(parts(&first, 2, balance));

        let mut solutions: Vec<_> = all.iter().flat_map(Problem::solutions).collect();
        let mut expected: Vec<_> = problem.solutions().collect();
        solutions.sort();
        expected.sort();
        assert_eq!(solutions, expected, "seed {seed}");

        let goal = Goal { overlaps: rng.bool(), demand: rng.u32(1..3), best: 5000, ..Goal::default() };
        let cheapest = |part: &Problem| part.search().cheapest(&goal).complete().unwrap().solutions;
        let mut found: Vec<_> = all.iter().flat_map(cheapest).collect();
        found.sort();
        assert_eq!(found, brute_force(&problem, &Subproblem::default(), &goal), "seed {seed}");
    }
}

/// Ways to pair up `2 * pairs` points: many solutions, so that a repeat or a loss shows.
fn pairings(pairs: usize) -> Problem {
    let mut builder = pavane::Builder::new();
    for a in 0..2 * pairs {
        for b in 0..a {
            _ = builder.option((), [a, b]);
        }
    }
    builder.build().unwrap().problem().clone()
}

/// Runs again and again under a short, growing time limit, with other settings each time.
fn in_many_runs<T>(engines: &[Engine], mut run: impl FnMut(&Settings) -> Outcome<T>) -> T {
    let settings = |round: usize| Settings {
        time_limit: Some(Duration::from_micros(300 * round as u64)),
        threads: 1 + round % 3,
        engine: engines[round / 2 % engines.len()],
        ..Settings::default()
    };
    assert!(run(&settings(0)).complete().is_err());
    (1..).find_map(|round| run(&settings(round)).complete().ok()).unwrap()
}

fn checkpoint(folder: &tempfile::TempDir) -> Checkpoint {
    Checkpoint { path: folder.path().join("saved"), every: Duration::from_millis(1) }
}

#[test]
fn a_count_resumes_on_any_engine() {
    let problem = pairings(8);
    let folder = tempfile::tempdir().unwrap();
    let run =
        |settings: &Settings| checkpoint(&folder).enumerate(&problem.search().settings(settings)).unwrap();
    assert_eq!(in_many_runs(Engine::ALL, run), 2_027_025u32.into());
    assert_eq!(run(&Settings::default()), Outcome::Complete(2_027_025u32.into()));
}

#[test]
fn a_list_resumes_with_every_solution_once() {
    let problem = pairings(7);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list");
    let count = in_many_runs(Engine::ALL, |settings| {
        let search = problem.search().settings(settings);
        let file = SolutionFile { path: Some(&path), layout: "" };
        let listed = checkpoint(&folder).list(&search, file, |options, _, out| {
            out.write_all(&Vec::from_iter(options.iter().map(|option| option.index() as u8)))
        });
        listed.unwrap()
    });
    let bytes = std::fs::read(&path).unwrap();
    let distinct: std::collections::HashSet<_> = bytes.chunks(7).collect();
    assert_eq!((count, bytes.len(), distinct.len()), (135_135, 7 * 135_135, 135_135));
}

#[test]
fn a_cover_resumes() {
    let problem = grid_domination(10, &mut Rng::with_seed(0));
    let folder = tempfile::tempdir().unwrap();
    let found = in_many_runs(&[Engine::Auto], |settings| {
        checkpoint(&folder).cheapest(&problem.search().settings(settings), &Goal::cover()).unwrap()
    });
    assert_eq!((found.bound, found.is_optimal()), (Some(24.into()), true));
    assert_eq!(problem.check_cover(&found.solutions[0].options), Ok(()));
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left() {
    let problem = pairings(3);
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = checkpoint(&folder);
    assert_eq!(checkpoint.count(&problem.search()).unwrap(), Outcome::Complete(15u8.into()));
    let saved = std::fs::read(&checkpoint.path).unwrap();
    let refusal = checkpoint.count(&pairings(4).search()).unwrap_err();
    assert!(refusal.to_string().contains("another problem"));
    assert!(checkpoint.count(&problem.search().exclude(problem.options().take(1))).is_err());
    assert!(checkpoint.cheapest(&problem.search(), &Goal::cover()).is_err());
    assert_eq!(std::fs::read(&checkpoint.path).unwrap(), saved);
    // The last line's ending may change.
    for place in 0..saved.len() - 1 {
        let mut flipped = saved.clone();
        flipped[place] ^= 1;
        for damaged in [&flipped, &saved[..place]] {
            std::fs::write(&checkpoint.path, damaged).unwrap();
            assert!(checkpoint.count(&problem.search()).is_err(), "byte {place}");
            assert_eq!(std::fs::read(&checkpoint.path).unwrap(), damaged);
        }
    }
}

#[test]
fn small_searches_resume_to_the_answer_of_brute_force() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_problem(rng);
        let goal = Goal { overlaps: rng.bool(), best: rng.usize(1..4), ..Goal::default() };
        let all = brute_force(&problem, &Subproblem::default(), &goal);
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = Checkpoint::new(folder.path().join("saved"));
        let _ = checkpoint.cheapest(&problem.search().time_limit(Duration::ZERO), &goal).unwrap();
        for search in [problem.search(), problem.search().time_limit(Duration::ZERO)] {
            let found = checkpoint.cheapest(&search, &goal).unwrap().into_parts().0.solutions;
            assert!(found.iter().all(|one| all.contains(one)), "seed {seed}");
            assert!(
                found.iter().map(|one| one.cost).eq(all.iter().take(goal.best).map(|one| one.cost)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_run_stopped_in_presolve_or_left_without_its_folder_gives_the_best_known() {
    let problem = grid_domination(30, &mut Rng::with_seed(0));
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = checkpoint(&folder);
    let within = |millis| {
        let search = problem.search().time_limit(Duration::from_millis(millis));
        let found = checkpoint.cheapest(&search, &Goal::cover()).unwrap().into_parts().0;
        (found.solutions[0].cost, found.bound.unwrap())
    };
    let first = within(0);
    let saved =
        (1..).map(|round| within(100 * round)).find(|later| later.0 < first.0 && later.1 > first.1).unwrap();
    let again = within(0);
    assert!(again.0 <= saved.0 && again.1 >= saved.1);

    let path = folder.path().to_owned();
    let remove = move |_: &Progress| _ = std::fs::remove_dir_all(&path);
    let settings = Settings { progress: Some(Arc::new(remove)), ..Settings::default() };
    let (outcome, failure) =
        checkpoint.answer_or_unsaved(&problem.search().settings(&settings), &Goal::cover().into()).unwrap();
    let (found, stop) = outcome.into_parts();
    assert!(failure.unwrap().to_string().contains("cannot save the checkpoint"));
    assert_eq!(stop, Some(Stop::Interrupted));
    assert!(found.solutions[0].cost <= saved.0 && found.bound >= Some(saved.1));
}

#[test]
fn parts_share_out_the_answers_to_every_question() {
    for seed in 0..500 {
        let mut case = Case::random(seed);
        case.forced = Subproblem::default();
        let question = case.question().best(5000);
        let has_empty = case.problem.options().any(|option| case.problem.items_of(option).is_empty());
        if has_empty && question.objective() == Objective::Maximize {
            continue;
        }
        let answer = |part: &Problem| case.scores(&part.search().answer(&question).complete().unwrap());
        let mut found: Vec<_> = parts(&case.problem, 3, Balance::Covers).iter().flat_map(answer).collect();
        let mut expected = case.brute_force();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_budget_or_a_reach_that_is_often_stopped_keeps_true_bounds_and_ends_right() {
    for seed in 100..104 {
        let case = Case::wide(seed);
        let question = case.question();
        let best = case.best_score();
        let folder = tempfile::tempdir().unwrap();
        let found = in_many_runs(&[Engine::Auto], |settings| {
            let outcome =
                checkpoint(&folder).answer(&case.problem.search().settings(settings), &question).unwrap();
            let (found, _) = outcome.clone().into_parts();
            let is_true =
                if question.objective().wants_most() { found.bound >= best } else { found.bound <= best };
            assert!(is_true || best.is_none(), "seed {seed}");
            outcome
        });
        assert_eq!((found.score(), found.bound), (best, best), "seed {seed}");
    }
}

#[test]
fn a_curve_that_is_often_stopped_keeps_true_bounds_and_ends_right() {
    let case = Case::wide(2);
    let budgets = Budgets { weights: case.weights(), most: Some(120.into()), ..Budgets::default() };
    let whole = case.problem.search().curve(&budgets).complete().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let resumed = in_many_runs(&[Engine::Auto], |settings| {
        let search = case.problem.search().settings(settings);
        let (outcome, _) = checkpoint(&folder).curve_or_unsaved(&search, &budgets).unwrap();
        for step in outcome.clone().into_parts().0.steps {
            let best = whole.steps.iter().rfind(|known| known.budget <= step.budget).unwrap().covered;
            assert!((step.covered..=step.bound).contains(&best), "{step:?}");
        }
        outcome
    });
    let figures = |curve: &pavane::optimize::Curve| {
        Vec::from_iter(curve.steps.iter().map(|step| (step.budget, step.covered)))
    };
    assert!(whole.is_whole && whole.steps.len() > 10);
    assert_eq!(figures(&resumed), figures(&whole));
}
