//! The recorded search must be the real one.

use fastrand::Rng;
use pavane::format::{self, Format};
use pavane::trace::{Mode, Trace};
use pavane::{Colour, ItemKind, Problem};

fn sets(text: &str) -> Problem {
    format::parse(text, Some(Format::Sets)).unwrap().problem
}

fn random_problem(rng: &mut Rng) -> Problem {
    let mut problem = Problem::new();
    for _ in 0..rng.usize(0..6) {
        let min = rng.u32(0..3);
        let bounded = ItemKind::Primary { min, max: min + rng.u32(0..2) };
        problem
            .add_item(rng.choice([ItemKind::ONCE, ItemKind::ONCE, ItemKind::Secondary, bounded]).unwrap())
            .unwrap();
    }
    for _ in 0..rng.usize(0..9) {
        let items = problem.items().filter(|_| rng.u8(0..3) == 0).collect::<Vec<_>>();
        let colour = |item| (!problem.kind(item).is_primary()).then(|| Colour::new(rng.usize(0..2)));
        let entries: Vec<_> = items.iter().copied().zip(items.iter().copied().map(colour)).collect();
        problem.add_option_with(entries, Some(rng.u64(0..5).into())).unwrap();
    }
    problem
}

#[test]
fn the_last_sentence_agrees_with_the_solvers() {
    for seed in 0..400 {
        let problem = random_problem(&mut Rng::with_seed(seed));
        let exact = Trace::record(&problem, Mode::Exact, Trace::MAX_STEPS);
        let solutions = exact.sentences().filter(|sentence| sentence.contains("This is solution")).count();
        assert_eq!((problem.count(), exact.notices()), (solutions.into(), &[][..]), "seed {seed}");
        let verdict =
            problem.cover().map_or("There is no cover.".into(), |best| format!("at cost {}.", best.cost));
        let cover = Trace::record(&problem, Mode::Cover, Trace::MAX_STEPS);
        assert!(cover.sentences().last().unwrap().ends_with(&verdict), "seed {seed}");
    }
}

#[test]
fn a_cut_names_its_bound() {
    let trace = Trace::record(&sets("A: 1 2\nB: 1\nC: 2 3\nD: 3 4\nE: 4\n"), Mode::Cover, Trace::STEPS);
    assert!(
        trace
            .sentences()
            .any(|sentence| sentence.starts_with("Cut:") && sentence.ends_with("cannot beat 2."))
    );
}

#[test]
fn a_huge_problem_is_cut_with_notices() {
    let text: String = (0..200_000).map(|item| format!("o{item}: i{item}\n")).collect();
    let trace = Trace::record(&sets(&text), Mode::Exact, Trace::STEPS);
    assert!(trace.notices()[0].contains("too large") && trace.notices()[1].contains("too long"));
    assert!(trace.to_html("").len() < 500_000);
}

#[test]
fn names_cannot_open_or_close_a_tag() {
    let page = Trace::record(&sets("</script><b>: <!--x\n"), Mode::Exact, 50).to_html("<i>");
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<b>") && !page.contains("<!--") && !page.contains("<i>"));
}
