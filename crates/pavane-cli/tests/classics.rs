//! `pavane queens`, `pavane radar` and `pavane judge`

mod puzzle_command;

use puzzle_command::{assert_fits_knuth, output, pavane, picture};

#[test]
fn queens() {
    assert_eq!(output("queens 1", ""), "Q\n");
    assert_eq!(output("queens 8 --count", ""), "92\n");
    assert_eq!(output("count", &output("queens 6 --emit", "")), "4\n");
    assert!(["2 4 1 3\n3 1 4 2\n", "3 1 4 2\n2 4 1 3\n"].contains(&&*output("queens 4 --all --numbers", "")));
    assert_eq!(output("queens 1000", "").matches('Q').count(), 1000);
    assert_eq!(output("queens 8 --dominate", "").matches('Q').count(), 5);
    assert_eq!(
        output("queens 3 --dominate --json", ""),
        "{\"boards\": [\n[[2, 2]]\n], \"status\": \"solved\", \"bound\": 1}\n"
    );
    assert_eq!(
        [pavane("queens 3", "").0, pavane("queens 0", "").0, pavane("queens 99999 --count", "").0],
        [1, 2, 2]
    );
}

#[test]
fn radar() {
    let map = "name,kind,x,y\nA,city,0,0\nB,city,6,8\nP,site,3,4\nQ,site,0,1\nR,site,6,6\n";
    assert_eq!(output("radar -k 1", map), "radius 5.000000\nsites 1\nP\n");
    assert_eq!(output("radar -k 2", map), "radius 2.000000\nsites 2\nQ\nR\n");
    assert_eq!(output("radar --radius 4.9", map), "radius 4.900000\nsites 2\nQ\nR\n");
    let (code, _, errors) = pavane("radar --radius 1.5", map);
    assert!(code == 1 && errors.contains("B is 2.000000 from the nearest site"), "{errors}");
    assert!(
        output("cover --json", &output("radar radar/europe.csv -k 4 --emit", "")).contains("\"cost\": 4")
    );
    assert!(picture("radar radar/europe.csv -k 4").contains("4 of 14 sites reach 20 cities"));
}

#[test]
fn judge() {
    assert_eq!(output("judge", "").lines().count(), 9);
    assert_eq!(output("judge POJ1084", "2\n2 0\n3 0\n"), "3\n6\n");
    assert!(
        output("cover --json", &output("judge poj1084 --emit --case 2", "2\n2 0\n3 0\n"))
            .contains("\"cost\": 6")
    );
    assert_eq!([pavane("judge poj1", "").0, pavane("judge poj1084", "1 2").0], [2, 2]);
}

#[test]
fn made_up_names_suit_knuths_programs() {
    assert_fits_knuth(&output("queens 100 --emit", ""));
    assert_fits_knuth(&output("judge poj1084 --emit", "1 20 0"));
    assert_fits_knuth(&output(
        "radar --radius 1 --emit",
        &format!("kind,x,y\nsite,0,0\n{}", "city,0,0\n".repeat(1200)),
    ));
}

#[test]
fn models_are_built_within_the_limits() {
    for command in [
        "queens 2000 --count",
        "queens 2000 --emit",
        "queens 200 --dominate",
        "queens 1000000",
        "judge poj1084",
    ] {
        for (limit, word) in [("--memory-limit 20M", "memory limit"), ("--time-limit 0", "time limit")] {
            let (code, _, errors) = pavane(&format!("{command} {limit}"), "1 100 0");
            assert!(code == 3 && errors.contains(word), "{command} {limit}: {errors}");
        }
    }
}
