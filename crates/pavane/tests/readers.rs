//! Graphs, test suites, bare lists, transposing and files of costs.

use std::collections::{BTreeMap, BTreeSet};

use pavane::format::{Format, GraphQuestion, Parsed, Reader};
use pavane::input::ReadError;
use serde_json::json;

/// Each option as `name: items |cost`, then each warning after `!`; or else the error.
fn shown(parsed: Result<Parsed, ReadError>) -> String {
    let Parsed { problem, warnings, .. } = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return error.to_string(),
    };
    let options = problem.options().map(|option| {
        let items = problem.items_of(option).iter().map(|&item| format!(" {}", problem.item_name(item)));
        let cost = problem.has_costs().then(|| format!(" |{}", problem.cost(option)));
        format!("{}:{}", problem.option_name(option), String::from_iter(items.chain(cost)))
    });
    Vec::from_iter(options.chain(warnings.iter().map(|warning| format!("! {warning}")))).join("; ")
}

fn as_format(format: Format) -> Reader {
    Reader { format: Some(format), ..Reader::default() }
}

fn asking(question: GraphQuestion) -> Reader {
    Reader { graph: Some(question), ..Reader::default() }
}

#[track_caller]
fn assert_reads(reader: &Reader, texts: &[&str], expected: &str) {
    for text in texts {
        assert_eq!(shown(reader.parse(text)), expected, "{text:?}");
    }
}

#[track_caller]
fn assert_says(reader: &Reader, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let said = shown(reader.parse(text));
        assert!(said.contains(message), "{text:?}: {said}");
    }
}

#[test]
fn an_edge_list_reads_the_same_however_it_was_saved() {
    let texts = [
        "a b\nb c\nc c\nd",
        "\u{feff}# a graph\r\n% of four\r\na\tb\r\n\r\nb  a\r\nb\tc # twice\r\nc b\r\nc c\r\nd\r\n",
        "a b {}\nb c {}\nc c {}\nd\n",
        "Roads\nSource,Target\na,b\n\"b\",c\nSource,Target\nc,c\nd,\n",
        "sep=;\nnode_1;node_2\na;b\nb;c\nc;c\nd;\n",
    ];
    assert_reads(&asking(GraphQuestion::DominatingSet), &texts, "a: a b; b: a b c; c: b c; d: d");
    let cover = "a: a-b; b: a-b b-c; c: b-c c-c; d:; ! 1 option has no primary item and is never chosen";
    assert_reads(&asking(GraphQuestion::VertexCover), &texts, cover);
}

#[test]
fn vertices_may_have_any_names() {
    let reader = asking(GraphQuestion::VertexCover);
    let spaced = ["New York\tRome\n", "\"New York\" Rome\n", "New York, Rome\n"];
    assert_reads(&reader, &spaced, "New York: New York-Rome; Rome: New York-Rome");
    assert_reads(&reader, &["(0, 1) (0, 2) {}\n"], "(0, 1): (0, 1)-(0, 2); (0, 2): (0, 1)-(0, 2)");
    let nodes = ["node1 node2\nnode2 node3\n", "to from\nnode1 node2\nnode2 node3\n"];
    assert_reads(&reader, &nodes, "node1: node1-node2; node2: node1-node2 node2-node3; node3: node2-node3");
    assert_reads(&reader, &["p edge\n"], "p: p-edge; edge: p-edge");
    assert_reads(&reader, &["10 9\n9 0\n"], "0: 9-0; 9: 10-9 9-0; 10: 10-9");
}

#[test]
fn nothing_in_an_edge_list_is_dropped_or_guessed_in_silence() {
    assert_says(
        &asking(GraphQuestion::VertexCover),
        &[
            ("1 2 0.5\n2 3 7\n", "! only the two ends of an edge are read, so `0.5` in line 1"),
            ("1 2 {}\n2 3 {'weight': 7}\n", "`{'weight': 7}` in line 2"),
            ("id,source,target\n0,a,b\n", "a: a-b; b: a-b; ! only the two ends of an edge are read, so `id`"),
            ("1 2\n2 3 4\n", "line 2: this has 3 fields and line 1 has 2"),
            ("a b c\nb c d\n", "line 1: `c` follows the edge's two vertices"),
            ("from,to\na,b,c\n", "line 2: the header has no column for `c`"),
            ("3 2\n1 2\n2 3\n", "line 1: `3 2` may be the numbers of vertices and edges"),
            ("3\n0 1\n1 2\n", "line 1: `3` may be a size"),
            ("My roads\n1 2\n2 3\n", "line 1: `My roads` may be a title"),
            ("person,friend\nAda,Ben\n", "! line 1, `person friend`, is read as a part of the graph"),
            ("a,b\n,c\n", "line 2: an end of this edge has no name"),
            ("%%MatrixMarket matrix\n2 2 1\n1 2 1\n", "line 1: Matrix Market"),
            ("start end\nstart a\n", "! line 1 is read as a header, though `start` is also a vertex"),
            ("a|b\nb|c\n", "! the graph has no edges"),
            ("# nothing\n", "the graph has no vertices"),
        ],
    );
}

#[test]
fn dimacs_and_pace_graphs() {
    let reader = asking(GraphQuestion::VertexCover);
    let texts = [
        "c a path\np edge 3 2\ne 1 2\ne 2 3\n",
        "p col 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "P EDGE 3 4\nE 1 2\nE 2 1\nE 2 3\nE 3 2\n",
        "p ds 3 2\n1 2\n2 3\n",
        "p td 3 2\n1 2\n2 3\n",
    ];
    assert_reads(&reader, &texts, "1: 1-2; 2: 1-2 2-3; 3: 2-3");
    assert_says(
        &reader,
        &[
            ("p edge 2 1\nn 1 5\nn 2 0.5\ne 1 2\n", "1: 1-2 |5; 2: 1-2 |0.5"),
            ("p edge 2 1\nn 1 5\ne 1 2\n", "vertex 2 has no cost, but others do"),
            ("p edge 2 1\ne 1 2 9\n", "! the edges' weights, from line 2 on, are left out"),
            ("p edge 3 3\ne 1 2\n", "line 1: this announces 3 edges, but 1 follow"),
            ("p edge 2 2\ne 1 2\n", "! the header announces 2 edges"),
            ("p edge 2 1\ne 0 1\n", "line 2: `0` is not a vertex from 1 to 2"),
            ("p edge 40000000 0\n", "line 1: this announces 40000000 vertices"),
        ],
    );
    assert!(Reader::default().parse(texts[0]).unwrap_err().may_be_graph());
    let mistaken = Reader { format: Some(Format::Sets), ..reader };
    assert_says(&mistaken, &[("a: b\n", "vertex-cover is asked of a graph")]);
}

#[test]
fn lines_cost_lines_and_objects_of_lists() {
    let lines = as_format(Format::Lines);
    assert_reads(&lines, &["7 8\n8 9", "# sets\r\n7,8,7\r\n\r\n{8, 9}\r\n"], "1: 7 8; 2: 8 9");
    assert_says(
        &lines,
        &[("My sets\n1 2\n", "line 1: only this line has words"), ("a: b\n", "`a:` may end")],
    );
    let priced = as_format(Format::CostLines);
    assert_reads(&priced, &["3 2\n2.5 0 1\n0 2 2\n"], "1: 0 1 |2.5; 2: 2 |0");
    assert_says(
        &priced,
        &[
            ("2 1\n1 1 2\n", "line 2: `2` is not one of the 2 items"),
            ("1 2\n1 0\n", "2 options, but 1 follow"),
        ],
    );
    let any = Reader::default();
    assert_reads(
        &any,
        &[r#"{"version": [1, "\u0062", 1], "items": [[0, 1]]}"#],
        "version: 1 b; items: [0,1]",
    );
    assert_says(
        &any,
        &[
            ("{\"p\": [1],\n\"q\": 2}", "line 2: `q` is not a list of items"),
            ("{\"p\": [1,\nnull]}", "line 2: an item is a string, a number or a list, not `null`"),
            (r#"{"items": ["a"], "options": [["a"]]}"#, "a problem in JSON has `\"version\""),
        ],
    );
}

#[test]
fn transposing_exchanges_names_too() {
    let reader = Reader { transpose: true, ..Reader::default() };
    assert_reads(&reader, &["A: x y\nB: y\n"], "x: A; y: A B");
    assert_says(
        &reader,
        &[("A: x |2\n", "x: A; ! the file's costs are left out"), ("a | x\na x\n", "item `x` is secondary")],
    );
}

fn priced(problem: &str, costs: &str) -> String {
    let mut parsed = Reader::default().parse(problem).unwrap();
    shown(parsed.take_costs(costs).map(|()| parsed))
}

#[test]
fn a_table_gives_every_option_its_cost() {
    let problem = "A: x |9\nB: y |9\n";
    assert_eq!(priced(problem, "site;rent\nB;0\nA;1.5\n"), "A: x |1.5; B: y |0");
    assert_eq!(priced(problem, "A,1\nb,2\n"), "there is no cost for `B`, and no option is named `b`");
    assert!(priced(problem, "A,1\nB,2\nC,3\n").ends_with("! there is a cost for `C`, but no such option"));
    assert_eq!(priced("x y\nx\ny\n", "2,5\n1,4\n"), "1: x |4; 2: y |5");
}

#[test]
fn junit_times_find_their_tests() {
    let time = |tests: &[&str], cases: &[(&str, &str, &str)]| {
        let problem = serde_json::Map::from_iter(tests.iter().map(|&test| (test.into(), json!(["x"]))));
        let case = |(class, name, time): &_| {
            format!("\n<testcase classname='{class}' name='{name}' time='{time}'/>")
        };
        let xml = format!("<testsuite>{}</testsuite>", String::from_iter(cases.iter().map(case)));
        priced(&json!(problem).to_string(), &xml)
    };
    let cases = [
        ("ci.t.test_a.Cart", "test_add[a::b/c.py &lt; 1]", "1"),
        ("ci.t.test_a.Cart", "test_add[2]", "2"),
        ("ci.t.test_b", "test_pay", "4"),
        ("ci.t.test_b", "test_pay", "8"),
        ("ci.u.test_b", "test_pay", "16"),
    ];
    for (test, seconds) in [
        ("ci/t/test_a.py::Cart::test_add[a::b/c.py < 1]", 1),
        ("t/test_a.py::Cart::test_add[2]", 2),
        ("test_a.Cart.test_add", 3),
        ("repo/ci/t/test_b.py::test_pay", 12),
        ("ci_u_test_b_test_pay", 16),
    ] {
        assert_eq!(time(&[test], &cases), format!("{test}: x |{seconds}"));
    }
    assert_eq!(
        time(&["test_pay"], &cases),
        "`test_pay` may be `ci.t.test_b.test_pay` or `ci.u.test_b.test_pay`"
    );
    let namesakes = time(&["a.py::test", "new/a.py::test"], &[("a", "test", "1")]);
    assert!(namesakes.starts_with("there is no time for `new/a.py::test`"), "{namesakes}");
    assert!(time(&["a"], &[("", "a", "1,5")]).starts_with("line 2: the time of `a`, `1,5`"));
    assert!(
        priced("A: x\n", "<testsuite>\n<testcase></testsuite>").starts_with("line 2: this is broken XML")
    );
}

#[test]
fn lcov_counts_what_was_hit() {
    let text = "TN:one\nSF:a.c\nFN:1,f\nDA:1,3,abc\nDA:2,0\nBRDA:1,0,0,1\nBRDA:1,0,1,-\nLF:2\nend_of_record\n\
        SF:b.c\nDA:64,1e+06\nend_of_record\nTN:two\nSF:a.c\nBRDA:1,0,0,0\nBRDA:1,e0,f(a, b),2\nend_of_record\n\
        TN:one\nSF:a.c\nDA:1,1\nend_of_record\n";
    let any = Reader::default();
    assert_reads(
        &any,
        &[text, &text.replace('\n', "\r\n")],
        "one: a.c:1 a.c:1/0,0 b.c:64; two: a.c:1/e0,f(a, b)",
    );
    assert_reads(&any, &["TN: KY GA\nSF: CA\n"], "TN: KY GA; SF: CA");
    assert_says(
        &any,
        &[
            ("TN:\nSF:a.c\nDA:1,1\nend_of_record\n", "no `TN:` line names a test; capture each"),
            (
                &format!("{text}TN:\nSF:a.c\nDA:9,1\nend_of_record\n"),
                "! hits under no test name, as in line 24",
            ),
            (&format!("{text}SF:a.c\nDA:9,1\n"), "line 22: this section has no `end_of_record`"),
            (&text.replace("DA:2,0", "DA:2,x"), "line 5: `x` is not a count"),
            (&text.replace("LF:2", "MCDC:1,2,t,1,0,a"), "! records such as `MCDC:` in line 8"),
        ],
    );
}

/// A line of a file, and the context that ran it.
type Run = (String, u32, String);

fn report(runs: &[Run]) -> String {
    let mut files = json!({});
    for (file, line, context) in runs {
        let contexts = &mut files[file]["contexts"][line.to_string()];
        *contexts = json!([contexts.as_array().cloned().unwrap_or_default(), vec![json!(context)]].concat());
    }
    json!({"meta": {"format": 3}, "files": files}).to_string()
}

fn write_database(path: &std::path::Path, runs: &[Run], has_arcs: bool) -> rusqlite::Result<()> {
    let database = rusqlite::Connection::open(path)?;
    database.execute_batch(
        "begin; create table coverage_schema (version); insert into coverage_schema values (7);
        create table file (id integer primary key, path unique); create table arc (file_id, context_id, fromno, tono);
        create table context (id integer primary key, context unique);
        create table line_bits (file_id, context_id, numbits);",
    )?;
    for (file, line, context) in runs {
        database.execute("insert or ignore into file (path) values (?)", [file])?;
        database.execute("insert or ignore into context (context) values (?)", [context])?;
        let mut bits = vec![0u8; *line as usize / 8];
        bits.push(1 << (line % 8));
        let (table, values) = if has_arcs { ("arc", "-1, ?3") } else { ("line_bits", "?3") };
        let query = format!(
            "insert into {table} select f.id, c.id, {values} from file f, context c where path = ?1 and context = ?2"
        );
        let value: &dyn rusqlite::ToSql = if has_arcs { line } else { &bits };
        database.execute(&query, (file, context, value))?;
    }
    database.execute_batch("commit")
}

#[test]
fn every_form_of_coverage_gives_each_test_its_own_lines() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut runs = Vec::new();
        let mut expected = BTreeMap::<String, BTreeSet<String>>::new();
        for _ in 0..300 {
            let file = format!("m{}.py", random.u8(..2));
            let line = random.u32(1..200);
            let test = format!("t.py::test[{}|run]", random.u8(..6));
            let phase = random.choice(["setup", "run", "teardown"]).unwrap();
            // Every tenth line also runs at import.
            if line.is_multiple_of(10) {
                runs.push((file.clone(), line, String::new()));
            } else {
                expected.entry(test.clone()).or_default().insert(format!("{file}:{line}"));
            }
            runs.push((file, line, format!("{test}|{phase}")));
        }
        let paths = ["json", "lines", "arcs"].map(|form| folder.path().join(format!("{seed}-{form}")));
        std::fs::write(&paths[0], report(&runs)).unwrap();
        write_database(&paths[1], &runs, false).unwrap();
        write_database(&paths[2], &runs, true).unwrap();
        for path in paths {
            let problem = Reader::default().read(&path).unwrap().problem;
            let lines =
                |test| problem.items_of(test).iter().map(|&item| problem.item_name(item).replace("-1->", ""));
            let found =
                problem.options().map(|test| (problem.option_name(test).into(), lines(test).collect()));
            assert_eq!(BTreeMap::from_iter(found), expected, "{path:?}");
            assert_eq!(problem.starved_item(), None);
        }
    }
}

#[test]
fn a_database_that_cannot_be_read_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let settings = pavane::Settings { memory_limit: Some(10 << 20), ..Default::default() };
    let cases = [
        ("update context set context = ''", "--cov-context=test"),
        ("update context set context = 'linux'", "--cov-context=test"),
        ("update coverage_schema set version = 8", "schema 8, and only 7 is read"),
        ("drop table coverage_schema", "is not coverage.py's"),
        ("drop table arc; create view arc as select 1", "it has no table `arc`"),
        ("delete from file", "it has no file with the id 1"),
        ("update line_bits set numbits = 5", "cannot be read"),
        (
            "update line_bits set numbits = cast(printf('%.200000c', 'w') as blob)",
            "the memory limit of 10 MiB",
        ),
    ];
    for (number, (change, cause)) in cases.into_iter().enumerate() {
        let path = folder.path().join(number.to_string());
        write_database(&path, &[("m.py".into(), 1, "t.py::test|run".into())], false).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(change).unwrap();
        let said = shown(Reader::default().read_within(&path, &settings));
        assert!(said.contains(cause), "{change}: {said}");
    }
}

#[test]
fn quoted_and_plain_rows_keep_their_lines() {
    let text = "option,item\r\n\r\nA,x\r\n\"B\nb\",y\r\n\r\n\"C\",z\rD,x\n\nE,x,1,2\n";
    assert_says(&as_format(Format::Pairs), &[(text, "line 10: expected")]);
    assert_reads(&as_format(Format::Pairs), &[&text.replace(",1,2", "")], "A: x; B\nb: y; C: z; D: x; E: x");
}

#[test]
fn a_large_file_of_pairs_reads_as_its_text_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.csv");
    let mut random = fastrand::Rng::with_seed(1);
    for end in ["\n", "\r\n"] {
        let mut text = format!("A title{end}test;line{end}");
        while text.len() < 3 << 20 {
            let test = random.u8(..);
            // Most line ends are inside quotes, so that pieces are cut there.
            let item = if random.bool() {
                format!("\"é{}\"", format!("{test};{end}").repeat(9))
            } else {
                "x".into()
            };
            text += &format!("t{test};{item}{end}");
        }
        for (text, ending) in
            [(text.clone(), "taken as a title"), (text + "t1;x;y;z", "`option,item,cost` (read as pairs)")]
        {
            std::fs::write(&path, &text).unwrap();
            let read = shown(Reader::default().read(&path));
            assert!(read.ends_with(ending) && read == shown(Reader::default().parse_file(&text, &path)));
        }
    }
}
