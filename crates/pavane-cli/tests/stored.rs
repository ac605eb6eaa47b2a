//! Files that release 0.1.0 wrote open with nothing lost. Its checkpoints were stopped midway, and the
//! figures here are those that it printed then.

mod folder;

use std::collections::HashSet;

use folder::Folder;

fn stored() -> Folder {
    Folder::copy_of(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0").as_ref())
}

#[test]
fn counts_go_on_from_where_they_stopped() {
    for (flags, so_far) in
        [("--checkpoint count.saved", 270_528), ("--enumerate --checkpoint enumerate.saved", 38_059)]
    {
        let folder = stored();
        let at_once = folder.json(&format!("count queens.dlx {flags} --time-limit 0"));
        assert!(at_once["count"].as_u64().unwrap() >= so_far, "{at_once}");
        assert_eq!(folder.output(&format!("count queens.dlx {flags}")), "365596\n");
    }
}

#[test]
fn a_list_goes_on_from_where_it_stopped() {
    let folder = stored();
    let before = folder.read("solutions.txt");
    folder.output("solve matchings.sets --all --numbers --checkpoint solve.saved -o solutions.txt");
    let list = folder.read("solutions.txt");
    assert!(list.starts_with(&before));
    assert_eq!((list.lines().count(), list.lines().collect::<HashSet<_>>().len()), (10_395, 10_395));
}

#[test]
fn searches_for_the_cheapest_keep_their_solutions_and_bounds() {
    for (arguments, cost, bound, least) in [
        ("cover cover.hgr --checkpoint cover.saved", 20, 13, 20),
        ("optimize crews.dlx --checkpoint optimize.saved", 300, 214, 300),
        ("optimize crews.dlx --best 3 --checkpoint best.saved", 341, 218, 300),
    ] {
        let folder = stored();
        let at_once = folder.json(&format!("{arguments} --time-limit 0"));
        assert!(at_once["cost"].as_u64().is_some_and(|kept| kept <= cost), "{arguments}: {at_once}");
        assert!(at_once["bound"].as_u64().is_some_and(|kept| kept >= bound), "{arguments}: {at_once}");
        let ended = folder.json(arguments);
        assert!(ended["status"] == "optimal" && ended["cost"] == least, "{arguments}: {ended}");
        if let Some(best) = ended["solutions"].as_array() {
            assert!(best.iter().map(|found| &found["cost"]).eq(&[300, 302, 305]), "{ended}");
        }
    }
}

#[test]
fn a_finished_cover_with_colours_and_components_needs_no_more_search() {
    let folder = stored();
    // In the second, a forced option fixes one item's colour, and the other's goes with a needless option.
    for name in ["coloured", "painted"] {
        let at_once = folder.json(&format!("cover {name}.dlx --checkpoint {name}.saved --time-limit 0"));
        assert_eq!(at_once["status"], "optimal");
        assert_eq!(at_once["cost"], folder.json(&format!("cover {name}.dlx"))["cost"]);
    }
}

#[test]
fn a_finished_cover_with_colours_whose_reductions_ran_out_of_effort_needs_no_more_search() {
    let mut text: String = (0..24).map(|item| format!("p{item} ")).collect();
    text += "| s0 s1 s2\n";
    for option in 0..8000 {
        let [a, b, c] = [0, 1 + option / 24 % 7, 8 + option / 168 % 16].map(|step| (option + step) % 24);
        let colour =
            if option % 3 == 0 { format!(" s{}:c{}", option % 5 % 3, option % 7 % 2) } else { String::new() };
        text += &format!("p{a} p{b} p{c}{colour} |{}\n", 10 + option * option % 97);
    }
    let folder = stored();
    folder.write("dense.dlx", &text);
    let at_once = folder.json("cover dense.dlx --checkpoint dense.saved --time-limit 0");
    assert!(at_once["status"] == "optimal" && at_once["cost"] == 80, "{at_once}");
}

#[test]
fn a_cover_from_before_ranges_bound_is_kept_if_it_keeps_them_and_else_refused() {
    let folder = stored();
    let kept = folder.json("cover kept-range.dlx --checkpoint kept-range.saved --time-limit 0");
    assert!(kept["cost"] == 9 && kept["bound"] == 9, "{kept}");
    let before = folder.read("broken-range.saved");
    let (code, _, errors) = folder.run("cover broken-range.dlx --checkpoint broken-range.saved");
    assert!(code == 2 && errors.contains("break an item's range"), "{errors}");
    assert_eq!(folder.read("broken-range.saved"), before);
}

#[test]
fn parts_and_results_merge_with_each_other_and_with_new_results() {
    let folder = stored();
    for (question, total) in [("count", "15\n"), ("cover", "3.5\n"), ("optimize", "3.5\n")] {
        assert_eq!(folder.output(&format!("merge {question}-parts")), total);
        let part = format!("{question}-parts/2.part");
        folder.write(&format!("{part}.result"), &folder.output(&format!("{question} {part} --json")));
        assert_eq!(folder.output(&format!("merge {question}-parts")), total);
    }
    folder.write("count-parts/2.part.result", &folder.output("merge nested-parts --json"));
    assert_eq!(folder.output("merge count-parts"), "15\n");
}

#[test]
fn a_json_problem_keeps_its_bounds_colours_and_costs() {
    let folder = stored();
    assert_eq!(folder.output("convert mixed.json --to json"), folder.output("convert mixed.dlx --to json"));
    assert_eq!(folder.output("count mixed.json"), "3\n");
    assert_eq!(folder.json("optimize mixed.json")["cost"], 2.5);
}

#[test]
fn explanations_of_each_kind_hold() {
    for name in ["triangle", "pigeons", "clash"] {
        let verdict = stored().output(&format!("check {name}.dlx {name}.explanation"));
        assert_eq!(verdict, "valid, there is no solution\n");
    }
}
