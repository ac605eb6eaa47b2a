//! `cover --budget`, `--reach` and `--curve`, `optimize --maximize`, and radar with costs and weights.

mod folder;

use folder::Folder;
use serde_json::json;

const SITES: &str = "north: a b |2\nsouth: b c |2.5\nwest: a |1\neast: d |3\n";
const PLACES: &str = "name,kind,x,y,weight,cost\nA,site,0,0,,100\nB,site,1,0,,1\nC,site,50,0,,7\n\
    near,city,0,1,5,\nnext,city,1,1,5,\nfar,city,50,1,30,\n";

fn folder() -> Folder {
    Folder::with(&[
        ("sites.sets", SITES),
        ("people.csv", "town,people\na,10\nb,0\nc,4.5\nd,20\n"),
        ("more.csv", "a,10\nnowhere,87\n"),
        ("bids.sets", "ann: x y |10\nbob: y z |8\ncy: x |4\ndi: w x y z |11\n"),
        ("places.csv", PLACES),
    ])
}

#[test]
fn a_budget_reports_what_is_covered_and_an_upper_bound() {
    let folder = folder();
    assert_eq!(
        folder.json("cover sites.sets --weights people.csv --budget 4.9"),
        json!({"status": "optimal", "cost": 4, "covered": 30, "bound": 30, "options": [3, 4], "names": ["west", "east"]})
    );
    let nothing = folder.json("cover sites.sets --budget 0.5");
    assert_eq!(
        [&nothing["status"], &nothing["covered"], &nothing["options"]],
        [&json!("optimal"), &json!(0), &json!([])]
    );
    assert_eq!(
        folder.json("cover sites.sets --weights people.csv --budget 4.9 --exclude east")["covered"],
        14.5
    );
    let (code, _, errors) = folder.run("cover sites.sets --budget 2 --include east");
    assert!(code == 1 && errors.contains("cost more than 2"), "{errors}");
}

#[test]
fn a_reach_counts_weights_that_no_option_covers() {
    let folder = folder();
    let found = folder.json("cover sites.sets --weights people.csv --reach 50%");
    assert_eq!([&found["cost"], &found["covered"], &found["bound"]], [3, 20, 3]);
    let (code, _, errors) = folder.run("cover sites.sets --weights more.csv --reach 14%");
    assert!(code == 1 && errors.contains("`nowhere`") && errors.contains("cannot cover 14%"), "{errors}");
    assert_eq!(folder.json("cover sites.sets --weights more.csv --reach 13%")["covered"], 13);
}

#[test]
fn questions_that_do_not_go_together_are_refused() {
    let folder = folder();
    folder.refuses("cover sites.sets --reach 95", "with its sign");
    folder.refuses("cover sites.sets --reach 101%", "from 0% to 100%");
    folder.refuses("cover sites.sets --budget -1", "not a cost");
    folder.refuses("cover sites.sets --budget 1 --at-most 3", "cannot be used with");
    folder.refuses("cover sites.sets --weights people.csv", "--weights goes with");
    folder.refuses("cover sites.sets --budget 1 --weights people.csv -o people.csv", "is the input");
    folder.output("cover sites.sets --budget 4 --weights people.csv --checkpoint saved");
    folder.refuses(
        "cover sites.sets --budget 4 --weights more.csv --checkpoint saved",
        "the checkpoint is for",
    );
}

#[test]
fn check_reads_back_each_answer_and_holds_it_to_its_question() {
    let folder = folder();
    for (verb, question, stricter, fault) in [
        ("cover", "sites.sets --budget 3.5", "sites.sets --budget 3", "the budget is 3"),
        ("cover", "sites.sets --weights people.csv --reach 50%", "sites.sets --reach 50%", "must cover 2"),
        ("optimize", "bids.sets --maximize --packing", "bids.sets --maximize", "item `w`"),
    ] {
        folder.write("answer", &folder.output(&format!("{verb} {question}")));
        assert!(folder.output(&format!("check {question} answer")).starts_with("valid"));
        let (code, out, _) = folder.run(&format!("check {stricter} answer"));
        assert!(code == 1 && out.contains(fault), "{out}");
    }
}

#[test]
fn the_most_value_may_take_options_with_no_primary_item() {
    let folder = folder();
    assert_eq!(folder.json("optimize bids.sets --maximize")["cost"], 11);
    assert_eq!(folder.json("optimize bids.sets --maximize --packing")["names"], json!(["bob", "cy"]));
    folder.write("bids.dlx", "0:*|idle | x y z\nx y |10\ny z |8\nx |4\n");
    let (code, out, errors) = folder.run("optimize bids.dlx --maximize --numbers");
    assert_eq!((code, &*out), (0, "2 3\n"));
    assert!(errors.contains("value 12, bound 12") && !errors.contains("never chosen"), "{errors}");
}

#[test]
fn a_curve_is_a_table_and_a_plot() {
    let folder = folder();
    let table = "budget\tcovered\tbound\tshare\n0\t0\t0\t0%\n1\t1\t1\t25%\n2\t2\t2\t50%\n3.5\t3\t3\t75%\n6.5\t4\t4\t100%\n";
    assert_eq!(folder.output("cover sites.sets --curve -o plot.svg"), table);
    assert!(folder.read("plot.svg").contains(">Budget</text>"));
    let curve = folder.json("cover sites.sets --curve --budget 3");
    assert_eq!(
        [&curve["status"], &curve["total"], &curve["steps"][2]["names"]],
        [&json!("optimal"), &json!(4), &json!(["north"])]
    );
    assert_eq!(curve["steps"].as_array().unwrap().len(), 3);
}

#[test]
fn parts_merge_into_the_best_of_each_question() {
    for (question, best) in [
        ("cover --budget 4.9 --weights people.csv", "30\n"),
        ("cover --reach 75%", "3.5\n"),
        ("optimize --maximize --packing", "6.5\n"),
    ] {
        let folder = folder();
        folder.output("split sites.sets --parts 3 --cover -o parts");
        for part in 1..=3 {
            let (_, result, _) = folder.run(&format!("{question} parts/{part}.part --json"));
            folder.write(&format!("parts/{part}.part.result"), &result);
        }
        assert_eq!(folder.output("merge parts"), best, "{question}");
    }
}

#[test]
fn radar_goes_by_costs_and_weights() {
    let folder = folder();
    for (flags, sites, cost, covered) in [
        ("", json!(["B", "C"]), 8, json!(null)),
        (" -k 1", json!(["C"]), 7, json!(30)),
        (" -k 2", json!(["B", "C"]), 8, json!(40)),
        (" --budget 6", json!(["B"]), 1, json!(10)),
        (" --reach 26%", json!(["C"]), 7, json!(30)),
    ] {
        let found = folder.json(&format!("radar places.csv --radius 5{flags}"));
        assert_eq!(
            [&found["sites"], &found["cost"], &found["covered"]],
            [&sites, &json!(cost), &covered],
            "{flags}"
        );
    }
    folder.output("radar places.csv --radius 5 -k 1 -o map.svg");
    assert!(folder.read("map.svg").contains("reach 1 of 3 cities"));
    assert!(folder.output("radar places.csv --radius 5 --emit").contains("|100"));
}
