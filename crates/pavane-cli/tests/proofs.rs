//! `--proof` and `convert --to opb`. The ignored test needs `veripb` on PATH; `.ci/checks/proofs` runs it.

mod folder;

use std::process::Command;

use folder::Folder;

fn folder() -> Folder {
    Folder::with(&[
        ("ring.sets", "A: x y |1.5\nB: y z |2\nC: z x |2.25\n"),
        ("coloured.dlx", "a b | s\na s:red\nb s:red\nb s\ns\n"),
        ("weights.csv", "x,5\ny,1\nz,2.5\n"),
        ("old.pbp", "old"),
    ])
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_each_verdict() {
    // The command and its own flags, those that `convert` takes too, the exit code, and the bounds.
    let cases = [
        ("solve", "ring.sets", 1, "INF <= obj <= INF"),
        ("solve", "coloured.dlx", 0, "0 <= obj <= 2"),
        ("solve", "coloured.dlx --include 4", 1, "INF <= obj <= INF"),
        ("optimize", "coloured.dlx", 0, "2 <= obj <= 2"),
        ("optimize", "ring.sets --maximize --packing", 0, "-225 <= obj <= -225"),
        ("cover", "ring.sets", 0, "350 <= obj <= 350"),
        ("cover", "ring.sets --exclude A", 0, "425 <= obj <= 425"),
        ("cover", "ring.sets --include C", 0, "375 <= obj <= 375"),
        ("cover", "ring.sets --demand 2", 0, "575 <= obj <= 575"),
        ("cover", "ring.sets --demand 3", 1, "INF <= obj <= INF"),
        ("cover --at-most 3.499", "ring.sets", 1, "350 <= obj <= INF"),
        ("cover --at-most 3.5", "ring.sets", 0, "<= obj <= 350"),
        ("cover", "ring.sets --budget 2.25 --weights weights.csv", 0, "-75 <= obj <= -75"),
        ("cover", "ring.sets --reach 60%", 0, "150 <= obj <= 150"),
    ];
    for (command, question, code, bounds) in cases {
        let folder = folder();
        let cover = if command.starts_with("cover") { " --cover" } else { "" };
        folder.output(&format!("convert {question}{cover} --to opb -o model.opb"));
        let run = folder.run(&format!("{command} {question} --proof old.pbp"));
        assert_eq!((run.0, &run), (code, &folder.run(&format!("{command} {question}"))));
        let files = ["model.opb", "old.pbp"].map(|name| folder.path(name));
        let (code, said, errors) = folder::ending(Command::new("veripb").args(files).output().unwrap());
        let is_verdict = |line: &str| line.starts_with("s VERIFIED BOUNDS") && line.ends_with(bounds);
        assert!(code == 0 && said.lines().any(is_verdict), "{command} {question}: {said}{errors}");
    }
}

#[test]
fn the_model_holds_colours_and_forced_options() {
    let expected = "\
* #variable= 5 #constraint= 7
min: +1 x1 +1 x2 +1 x3 ;
+1 x1 = 1 ;
+1 x2 +1 x3 = 1 ;
-1 x5 -1 x3 >= -1 ;
+1 x2 = 1 ;
-1 x1 +1 x5 >= 0 ;
-1 x2 +1 x5 >= 0 ;
-1 x4 >= 0 ;
";
    assert_eq!(folder().output("convert coloured.dlx --include 2 --to opb"), expected);
}

#[test]
fn what_has_no_proof_is_refused() {
    let folder = folder();
    for command in [
        "solve --all",
        "solve --limit 2",
        "optimize --best 2",
        "cover --all",
        "cover --curve",
        "cover --checkpoint c",
    ] {
        folder.refuses(&format!("{command} ring.sets --proof old.pbp"), "cannot be used with");
    }
    folder.refuses("solve ring.sets --proof -", "a proof needs a file");
    folder.refuses("solve ring.sets --proof ring.sets", "is the input");
    folder.refuses("cover ring.sets --budget 2 --weights weights.csv --proof weights.csv", "is the input");
    folder.refuses("cover ring.sets --proof old.pbp -o old.pbp", "write the proof to another file");
    folder.refuses("convert ring.sets --include A --to lp", "go with --to opb");
    folder.refuses("convert ring.sets --budget 2 --to dlx", "go with --to opb");
    assert_eq!(folder.read("old.pbp"), "old");
}

#[test]
fn a_stopped_run_leaves_the_old_file() {
    let folder = folder();
    let (code, ..) = folder.run("cover ring.sets --proof old.pbp --time-limit 0");
    assert_eq!((code, &*folder.read("old.pbp")), (3, "old"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_the_proof_but_not_the_answer() {
    let (code, out, errors) = folder().run("cover ring.sets --proof /dev/full");
    assert!(code == 2 && out.contains("optimal") && errors.contains("no proof was written"), "{out}{errors}");
}
