//! The recorded search must be the real one.

use fastrand::Rng;
use pavane::format::{self, Format};
use pavane::trace::{Mode, Trace};
use pavane::{Colour, ItemId, ItemKind, Problem};
use serde_json::Value;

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
    assert!(trace.to_html("").len() < 1_000_000);
}

#[test]
fn a_million_ones_give_every_step_and_a_small_page() {
    let mut rng = Rng::with_seed(1);
    let mut problem = Problem::with_items(1000).unwrap();
    for _ in 0..200_000 {
        problem.add_option((0..5).map(|band| ItemId::new(200 * band + rng.usize(0..200)))).unwrap();
    }
    let trace = Trace::record(&problem, Mode::Exact, Trace::STEPS);
    assert_eq!(trace.sentences().count(), Trace::STEPS);
    assert!(trace.to_html("").len() < 2_000_000);
}

fn numbers(list: &Value) -> Vec<usize> {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap() as usize).collect()
}

/// Replays the steps on plain sets, and compares every snapshot with that.
#[test]
fn each_step_shows_its_option_its_items_and_their_true_state() {
    let mut clashes_shown = 0;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let side = [6, 20, 60][seed as usize % 3];
        let rows: Vec<Vec<usize>> = (0..4 * side).map(|_| rng.choose_multiple(0..side, 3)).collect();
        let mut problem = Problem::with_items(side).unwrap();
        for row in &rows {
            problem.add_option(row.iter().map(|&item| ItemId::new(item))).unwrap();
        }
        let data: Value = serde_json::from_str(&Trace::record(&problem, Mode::Exact, 300).to_json()).unwrap();
        let mut chosen = Vec::new();
        let mut aside = Vec::new();
        for step in data["steps"].as_array().unwrap() {
            let option = step["option"].as_u64().map(|option| option as usize);
            match step["kind"].as_str().unwrap() {
                "unlink" => chosen.extend(option),
                "relink" => chosen.retain(|&other| Some(other) != option),
                "aside" => aside.extend(option),
                _ => {}
            }
            aside.retain(|other| !step.get("back").is_some_and(|back| numbers(back).contains(other)));
            let is_covered = |item: &usize| chosen.iter().any(|&row| rows[row].contains(item));
            let state = |row: usize| match row {
                _ if chosen.contains(&row) => 'c',
                _ if aside.contains(&row) => 'a',
                _ if rows[row].iter().any(is_covered) => 'g',
                _ => 'l',
            };
            let snapshot = &data["snapshots"][step["snapshot"].as_u64().unwrap() as usize];
            let part = &data["parts"][snapshot["part"].as_u64().unwrap() as usize];
            let items = numbers(&part["items"]);
            let options = numbers(&part["options"]);
            let states: String = options.iter().map(|&row| state(row)).collect();
            assert_eq!(snapshot["rows"], states, "seed {seed}");
            let live = (0..rows.len()).filter(|&row| state(row) == 'l').count();
            assert_eq!(numbers(&snapshot["left"]), [side - 3 * chosen.len(), live], "seed {seed}");
            let shows =
                |row: usize| options.contains(&row) && rows[row].iter().all(|item| items.contains(item));
            assert!(option.is_none_or(shows), "seed {seed}");
            assert!(step.get("items").is_none_or(|focus| items.contains(&numbers(focus)[0])), "seed {seed}");
            clashes_shown += usize::from(side == 60 && step["kind"] == "unlink" && states.contains('g'));
        }
    }
    assert!(clashes_shown > 100);
}

#[test]
fn sentences_say_bounds_and_colours() {
    let text = "2:3|shift | room\nshift room:attic\nshift room:annex\nshift room:attic\n";
    let trace = Trace::record(&format::parse(text, Some(Format::Dlx)).unwrap().problem, Mode::Exact, 50);
    let sentences: Vec<&str> = trace.sentences().collect();
    assert!(sentences[1].starts_with("Item shift must be covered 2 times and has 3 options left"));
    assert_eq!(
        sentences[2],
        "Try option 1. It covers shift (1 of 2 to 3), gives room the colour attic, and clashes with 2."
    );
    assert!(sentences[4].starts_with("Item shift needs 1 more of its 2 and has 1 option left"));
}

#[test]
fn a_name_of_any_length_keeps_the_page_small() {
    let text = format!("{}end: a\n", "é".repeat(1_000_000));
    let trace = Trace::record(&sets(&text), Mode::Exact, Trace::STEPS);
    assert!(trace.to_json().len() < 10_000 && trace.to_json().contains("éend"));
}

#[test]
fn dlx_keeps_option_names_in_comments() {
    let problem = sets("first one: a b\nsecond: b\n");
    let mut text = Vec::new();
    format::write_named_dlx(&problem, &mut text).unwrap();
    assert_eq!(text, b"a b\n|@option first one\na b\n|@option second\nb\n");
    let read = format::parse("|@option title\na b\n|@option x\n| a comment\n\na\nb\n", None).unwrap().problem;
    assert_eq!(read.options().map(|option| read.option_name(option)).collect::<Vec<_>>(), ["x", "2"]);
}

#[test]
fn names_cannot_open_or_close_a_tag() {
    let page = Trace::record(&sets("</script><b>: <!--x\n"), Mode::Exact, 50).to_html("<i>");
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<b>") && !page.contains("<!--") && !page.contains("<i>"));
}
