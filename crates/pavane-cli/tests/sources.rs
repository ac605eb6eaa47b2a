//! The flags and the folders that say what problem is read.

mod folder;

use folder::{Folder, ending};

const PATH: &str = "# a path\n0 1\n1 2\n2 3\n3 4\n";

#[test]
fn a_graph_needs_its_question() {
    let folder = Folder::with(&[("path.txt", PATH), ("path.col", "p edge 3 2\ne 1 2\ne 2 3\n")]);
    for file in ["path.txt", "path.txt --format edges", "path.col"] {
        folder.refuses(&format!("cover {file}"), "--graph");
    }
    assert_eq!(folder.output("cover path.txt --graph vertex-cover --names"), "1\n3\n");
    assert_eq!(folder.output("cover path.col --graph dominating-set --pace"), "1\n2\n");
    // The perfect codes of a path of five.
    assert_eq!(folder.output("count path.txt --graph dominating-set"), "2\n");
}

#[test]
fn costs_follow_transposing_and_are_never_overwritten() {
    let folder = Folder::with(&[("p.sets", "A: x y\nB: y z\n"), ("costs.csv", "x,1\ny,3\nz,1.5\n")]);
    let source = "p.sets --transpose --costs costs.csv";
    folder.write("kept.txt", &folder.output(&format!("cover {source} --names")));
    assert_eq!(folder.output(&format!("check {source} kept.txt --cover")), "valid, cost 2.5\n");
    folder.refuses(&format!("cover {source} -o costs.csv"), "costs.csv is the input");
    folder.refuses("cover p.sets --costs costs.csv", "costs.csv: there is no cost for `A` and 1 more");
    folder.refuses("cover --costs -", "only one can be standard input");
}

fn with_traces(traces: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("traces")).unwrap();
    for (name, trace) in traces {
        folder.write(&format!("traces/{name}"), trace);
    }
    folder
}

#[test]
fn an_item_is_an_edge_with_its_count_class() {
    let kept = |traces: &[(&str, &str)]| with_traces(traces).json("cover traces")["cost"].clone();
    assert_eq!(kept(&[("a", "000001:4\n"), ("b", "000001:5\n"), ("c", "000001:5\r\n")]), 2);
    // A count above 8 shows that they are raw, and then 4 to 7 are one class.
    assert_eq!(
        kept(&[("a", "000001:4\n"), ("b", "000001:7\n"), ("c", "000001:8\n"), ("d", "000001:15\n")]),
        2
    );
    assert_eq!(kept(&[("a", "1001\n2004\n"), ("b", "2004\n"), ("c", "2005\n")]), 2);
    let folder = with_traces(&[("id:000001,src:0", "000007:1\n"), ("crash", ""), (".notes", "x")]);
    let (code, out, errors) = folder.run("cover traces --names");
    assert_eq!((code, &*out), (0, "id:000001,src:0\n"));
    assert!(errors.contains("for `crash`") && errors.contains("left out: `.notes`"), "{errors}");
}

#[test]
fn a_folder_of_anything_else_is_refused() {
    with_traces(&[]).refuses("cover traces", "holds no traces");
    with_traces(&[("a", "1:1\nGET /\n")]).refuses("cover traces", "a: line 2: expected `edge:count`");
    with_traces(&[("a", "1:1\n"), ("b", "11\n")]).refuses("cover traces", "b: line 1: the traces mix");
    let folder = with_traces(&[("a", "1:1\n")]);
    folder.refuses("cover traces --format sets", "this is a folder");
    folder.refuses("cover traces/a --format showmap", "showmap reads a folder");
}

#[cfg(unix)]
#[test]
fn no_output_goes_among_the_traces() {
    let folder = with_traces(&[("a", "1:1\n")]);
    std::os::unix::fs::symlink(folder.path("traces/a"), folder.path("link")).unwrap();
    for output in ["traces/a", "link", "traces/../traces/new.txt"] {
        folder.refuses(&format!("cover traces -o {output}"), "is in the input");
    }
    let (code, _, errors) = ending(folder.script("pavane cover traces >> traces/a").output().unwrap());
    assert!(code == 2 && errors.contains("standard output is in the input"), "{errors}");
    assert_eq!(folder.read("traces/a"), "1:1\n");
}
