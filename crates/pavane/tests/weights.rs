//! Tables of items' weights, as people save them.

use pavane::Problem;
use pavane::format::{self, Format};

fn towns() -> Problem {
    format::parse("north: Ayr \"New Deer\" #7\nsouth: Oban\n", Some(Format::Sets)).unwrap().problem
}

fn weights(text: &str) -> String {
    match format::parse_weights(text, &towns()) {
        Ok(weights) => {
            let known = weights.of_items.iter().map(|weight| weight.to_string());
            let unknown = weights.unknown.iter().map(|(name, weight)| format!("{name}={weight}"));
            known.chain(unknown).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "Ayr,2.5\nNew Deer,0\n#7,3\nWick,4",
        "\u{feff}town;people\r\nAyr;2.50\r\n\r\n\"New Deer\";0\r\n#7;3\r\nWick;4\r\n;\r\n",
        "Census\n# people, in thousands\nname\t2020\nAyr\t2.5\nNew Deer\t0\n#7\t3\nWick\t4\nAyr\t2.5\n",
        "weight,item\n2.5,Ayr\n0,New Deer\n3,#7\nweight,item\n4,Wick\n",
        ",x,item,weight\n0,9,Ayr,2.5\n1,9,New Deer,0\n2,9,#7,3\n3,9,Wick,4\n",
        "# as of 2020\nAyr 2.5\nNew Deer  0\n#7 3\nWick 4\n",
    ] {
        assert_eq!(weights(text), "2.5 0 3 1 Wick=4", "{text:?}");
    }
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (text, error) in [
        ("Ayr,1\nOban,2\nAyr,3\n", "line 3: item `Ayr` has the weight 3 here and 1 in line 1"),
        ("Wick,-1\n", "line 1: `-1` is not a weight"),
        ("Wick,NaN\nAyr,1\n", "line 1: `NaN` is not a weight"),
        ("Ayr,many\nOban,2\n", "line 1: `many` is not a weight"),
        ("Ayr;1,5\nOban;2\n", "line 1: `1,5` is not a weight"),
        ("Ayr,1,500\n", "line 1: `500` is a field too many"),
        ("Ayr,1\nOban,\n", "line 2: item `Oban` has no weight"),
        ("Wick\nAyr,1\n", "line 1: expected `item,weight`"),
        ("town people\nWick\n", "line 2: item `Wick` has no weight"),
        ("town,x,y\nAyr,1,2\n", "line 1: there are 3 columns"),
        ("item,weight\n", "there is no line of `item,weight`"),
    ] {
        assert!(weights(text).starts_with(error), "{text:?}: {}", weights(text));
    }
}

#[test]
fn a_secondary_item_has_no_weight() {
    let problem = format::parse("a | x\na x\n", Some(Format::Dlx)).unwrap().problem;
    let error = format::parse_weights("a,2\nx,3\n", &problem).unwrap_err();
    assert_eq!(error.to_string(), "line 2: item `x` is secondary, and only primary items have a weight");
}
