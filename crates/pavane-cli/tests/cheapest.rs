//! `pavane optimize` and `pavane cover`

#[allow(dead_code)]
mod puzzle_command;

use puzzle_command::{output, pavane};

const SITES: &str = "north: a b |2\nsouth: b c |2.5\nwest: a |1\neast: c |3\nall: a b c |6\n";

#[test]
fn json_has_the_status_cost_bound_and_options() {
    let optimal = "{\"status\": \"optimal\", \"cost\": 3.5, \"bound\": 3.5, \"options\": [2, 3], \"names\": [\"south\", \"west\"]}\n";
    for flags in ["optimize", "cover", "cover --engine links"] {
        assert_eq!(output(&format!("{flags} --json"), SITES), optimal);
    }
    let none =
        "{\"status\": \"none\", \"cost\": null, \"bound\": null, \"options\": null, \"names\": null}\n";
    let (code, out, _) = pavane("optimize --json", "A: x y\nB: y z\n");
    assert_eq!((code, &*out), (1, none));
}

#[test]
fn several_covers_come_cheapest_first_with_no_spare_option() {
    assert_eq!(output("cover --best 9 --numbers", SITES), "2 3\n1 2\n1 4\n5\n");
    assert_eq!(output("cover --all --numbers", SITES), "2 3\n");
    assert_eq!(output("cover --all --at-most 5 --numbers", SITES).lines().count(), 3);
    assert_eq!(output("cover --demand 2 --names", SITES), "north\nsouth\nwest\neast\n");
}

#[test]
fn at_most_answers_yes_or_no() {
    assert_eq!(pavane("cover --at-most 3.5", SITES).0, 0);
    let (code, _, errors) = pavane("cover --at-most 3.49", SITES);
    assert!(code == 1 && errors.contains("no solution costs 3.49 or less"));
}

#[test]
fn an_item_that_nothing_covers_is_named() {
    let (code, out, errors) = pavane("cover --format dlx", "a lonely\na\n");
    assert!((code, &*out) == (1, "") && errors.contains("`lonely`"));
}

#[test]
fn a_limit_prints_a_cover_and_its_gap_and_never_optimal() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut edge =
        || rng.choose_multiple(1..=900, 9).iter().map(|n| format!("{n} ")).collect::<String>() + "\n";
    let problem: String = std::iter::once("p hs 900 900\n".into()).chain((0..900).map(|_| edge())).collect();
    let (code, out, errors) = pavane("cover --time-limit 0.05", &problem);
    assert!(code == 3 && out.contains("gap") && !(out + &errors).contains("optimal"));
}

#[test]
fn the_example_names_the_tests_to_keep() {
    let kept = output("cover coverage.csv --names", "");
    assert!(!kept.is_empty() && kept.lines().all(|name| name.contains("test")), "{kept}");
}

#[test]
fn a_range_binds_in_a_cover_and_an_exact_number_does_not() {
    let capped = "0:1|van x y\nvan x |1\nvan y |1\nx |5\ny |7\n";
    for engine in ["auto", "links"] {
        assert_eq!(output(&format!("cover --format dlx --numbers --engine {engine}"), capped), "2 3\n");
    }
    assert_eq!(output("cover --format dlx --numbers", &capped.replace("0:1|", "1|")), "1 2\n");
    assert_eq!(output("cover --format dlx --numbers --demand 2", "1:2|a\na |1\na |2\na |3\n"), "1 2\n");
    assert_eq!(pavane("cover --format dlx --demand 3", "1:2|a\na\na\na\n").0, 1);
}

#[test]
fn convert_writes_the_cover_question() {
    let model = output("convert --cover --to lp", "A: x y\nB: y z\n");
    assert!(model.contains("x1 + x2 >= 1") && !model.contains(" = 1"), "{model}");
    assert_eq!(
        output("convert --cover --to dlx --format dlx", "a 0:1|b\na b\na\na\n"),
        "1:3|a 0:1|b\na b\na\na\n"
    );
}
