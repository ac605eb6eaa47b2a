//! Readers and writers: files as people save them, faults, limits and round trips.

use std::io::Write;

use fastrand::Rng;
use pavane::format::{self, Format, Target};
use pavane::{Colour, Cost, ItemKind, Problem};

/// Each has two solutions: its first two options, and its last two.
const SAMPLES: [(Format, &str); 7] = [
    (
        Format::Dlx,
        "| a comment\nχ é_longer_than_eight_1 é_longer_than_eight_2\nχ\né_longer_than_eight_1 é_longer_than_eight_2\nχ é_longer_than_eight_1\né_longer_than_eight_2\n",
    ),
    (Format::Matrix, "1 0 0\n0 1 1\n1 1 0\n0 0 1\n"),
    (Format::Sets, "A: 甲\nB: 乙 丙\nC: 甲 乙\nD: 丙\n"),
    (Format::Pairs, "option,item\nA,x\nB,y\nB,z\nC,x\nC,y\nD,z\n"),
    (Format::OrlibRows, "3 4\n1 1 1 1\n2 1 3\n2 2 3\n2 2 4\n"),
    (Format::OrlibColumns, "3 4\n1 1 1\n1 2 2 3\n1 2 1 2\n1 1 3\n"),
    (Format::Hgr, "p hs 4 3\n1 3\n2 3\n2 4\n"),
];

fn read_bytes(bytes: &[u8], format: Option<Format>) -> Result<Problem, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    format::read(file.path(), format).map(|parsed| parsed.problem).map_err(|error| error.to_string())
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn numbers(problem: &Problem) -> Vec<Vec<usize>> {
    let mut all: Vec<Vec<_>> =
        problem.solutions().map(|set| set.iter().map(|o| o.index()).collect()).collect();
    all.sort();
    all
}

#[test]
fn every_format_reads_the_same_however_it_was_saved() {
    for (format, text) in SAMPLES {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let variants: [Vec<u8>; 7] = [
            text.into(),
            text.trim_end().into(),
            text.replace('\n', "  \n\n").into(),
            text.replace(' ', "\t").into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            gzipped(text.as_bytes()),
            windows.into(),
        ];
        for (variant, bytes) in variants.iter().enumerate() {
            let problem =
                read_bytes(bytes, Some(format)).unwrap_or_else(|error| panic!("{format} {variant}: {error}"));
            assert_eq!(numbers(&problem), [[0, 1], [2, 3]], "{format}, variant {variant}");
        }
    }
}

#[test]
fn a_spreadsheet_s_matrix_is_read_through_its_trimmings() {
    let body = "1,0,0\n0,1,1\n1,1,0\n0,0,1\n";
    let named = format!("a,b,c\n{body}");
    for text in [
        body.replace('\n', ",\n"),
        named.replace('\n', ",\n"),
        named.replace('0', ""),
        format!("0,1,2\n{body}"),
        ",0,1,2\nA,1,0,0\nB,0,1,1\nC,1,1,0\nD,0,0,1\n".into(),
        format!("sep=,\n{named}"),
        format!("Shifts,,\nMarch,,\n,,\n{named}"),
    ] {
        let parsed =
            format::parse(&text, Some(Format::Matrix)).unwrap_or_else(|error| panic!("{error}:\n{text}"));
        assert_eq!(numbers(&parsed.problem), [[0, 1], [2, 3]], "{text}");
    }
}

#[test]
fn faults_are_refused_with_their_line_and_cause() {
    for (format, text, line, cause) in [
        (Format::Dlx, "a b\na a\n", 2, "twice"),
        (Format::Dlx, "a b\na\nc\n", 3, "not declared"),
        (Format::Dlx, "a b\na:red\n", 2, "colour"),
        (Format::Dlx, "3:2|a\na\n", 1, "bound"),
        (Format::Sets, "A: x |-1\n", 1, "not a cost"),
        (Format::Matrix, "1 0 0\n1 0 0\n1 0\n", 3, "cells"),
        (Format::Matrix, "a,b,c\n#DIV/0!,0,1\n1,1,0\n", 2, "spreadsheet's error"),
        (Format::Matrix, "a,b,c\n1,1,0\n#N/A,0,1\n", 3, "spreadsheet's error"),
        (Format::Matrix, "1,o,0,1\n1,1,0,0\n0,0,1,1\n", 1, "`o` is neither"),
        (Format::OrlibRows, "4000000000 4000000000\n", 1, "limit"),
        (Format::OrlibColumns, "4000000000 1\n1 1 1\n", 1, "limit"),
        (Format::Hgr, "p hs 4000000000 1\n1\n", 1, "limit"),
        (Format::Gr, "p ds 4000000000 0\n", 1, "limit"),
        (Format::Matrix, "1 4000000000\n", 1, "limit"),
        (Format::Matrix, "0 40000000\n", 1, "never mentions"),
        (Format::Gr, "p ds 40000000 0\n", 1, "never mentions"),
        (Format::Hgr, "p hs 40000000 1\n40000000\n", 1, "never mentions"),
        (Format::OrlibColumns, "40000000 1\n1 1 1\n", 1, "never mentions"),
        (Format::Dlx, "# a b\na b\n", 1, "a comment starts with"),
        (Format::Sets, "A: x |2\nB: y\n", 2, "`B` has no cost"),
        (Format::Sets, "\nA: x\nB: y |2\n", 2, "`A` has no cost"),
        (Format::Sets, "A: x\nPart 1: intro: y\n", 2, "may end the name"),
        (Format::Sets, "A: f(x y z\n", 1, "not closed"),
        (Format::Sets, "A: x # the best\n", 1, "comment"),
        (Format::Sets, "A: x\n#7: x y\n", 2, "comment or an option"),
        (Format::Sets, "A: [1, 2]\nB: [2]\n", 1, "one item"),
        (Format::Sets, "t.py::test x y\n", 1, "no colon ends"),
        (Format::Pairs, "option,item,cost\nA,x,1\nB,y,\n", 3, "`B` has no cost"),
        (Format::Pairs, "option,item,cost\nA,x\n", 1, "no option has one"),
        (Format::Pairs, "test,line\r\n\r\nA,f.py,12\r\n", 3, "no column for `12`"),
        (Format::Pairs, "test,line,cost,flaky\nA,x,1\n", 1, "fourth column"),
        (Format::Pairs, "who,what\nann,mop\nbob,cook\n", 1, "may be a header"),
        (Format::Pairs, "V1,V2\nt1,l1\nt2,l1\n", 1, "may be a header"),
        (Format::Pairs, "A x\nA,y\nB,y\n", 1, "expected `option,item`"),
        (Format::Pairs, "option,item\n# new, untested\nA,x\n", 2, "may be a comment"),
        (Format::Pairs, "option,item\nA,\"x\nB,y\n", 2, "not closed"),
        (Format::Matrix, "A,1,o\nB,0,1\nC,1,1\n", 1, "`o` is neither"),
        (Format::Matrix, "a,b\n1,\n,\n,1\n", 3, "row is blank"),
        (Format::Matrix, "name,a,b,c\nAnn,NaN,0,1\nBen,0,1,0\n", 2, "`NaN` is neither"),
        (Format::Matrix, "name,a,b\n\"Ann\nLee\",1,0\nBen,0,1\n", 2, "not closed"),
        (Format::Json, "{\"p\": [1],\n \"q\": [NaN]}", 2, "not valid JSON at column 8"),
        (Format::Json, "{\"p\": [1],", 1, "ends too soon"),
        (Format::Json, "{\"version\": 2.0}", 1, "expected a whole number"),
        (Format::Matrix, "1,,\n,1,\n", 1, "last column is blank"),
        (
            Format::Json,
            "{\"version\": 1, \"items\": [], \"options\": [],\n\"costs\": []}",
            2,
            "unknown field",
        ),
        (
            Format::Json,
            "{\"version\": 2, \"items\": [], \"options\": [\n[],\n{\"items\": [], \"cost\": 1}]}",
            2,
            "no cost",
        ),
        (Format::Json, "{\"version\": 3, \"new\": 1}", 1, "later release"),
        (
            Format::Json,
            r#"{"version": 2, "items": ["x"], "options": [{"items": ["x"], "colours": {"x": "r", "x": "g"}}]}"#,
            1,
            "two colours",
        ),
    ] {
        let error = format::parse(text, Some(format)).map(drop).expect_err(text);
        assert!(error.line == Some(line) && error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_fault_under_the_header_of_pairs_is_not_blamed_on_a_matrix() {
    let error =
        format::parse("option,item,cost,remark\nA,x,1,new\nA,y,1,old\nB,y,2,old\n", None).unwrap_err();
    assert!(error.cause.starts_with("there is a fourth column, `remark`"), "{error}");
}

#[test]
fn or_library_rows_and_columns_are_told_apart() {
    for (_, text) in &SAMPLES[4..6] {
        let problem = format::parse(text, None).unwrap().problem;
        assert_eq!((problem.item_count(), numbers(&problem).len()), (3, 2));
    }
}

#[test]
fn a_size_line_of_ones_and_zeros_is_no_row() {
    for (options, items) in
        [0, 1, 10, 11].into_iter().flat_map(|options| [1, 10, 11].map(|items| (options, items)))
    {
        let mut problem = Problem::with_items(items).unwrap();
        for _ in 0..options {
            _ = problem.add_option(problem.items().take(1)).unwrap();
        }
        let again = format::parse(&written(&problem, Target::Matrix).unwrap(), Some(Format::Matrix));
        assert_eq!(again.unwrap().problem, problem);
    }
}

#[test]
fn an_item_named_like_a_separator_or_a_size_survives_a_matrix() {
    for name in ["sep=1", "+49"] {
        let problem = format::parse(name, Some(Format::Dlx)).unwrap().problem;
        let matrix = written(&problem, Target::Matrix).unwrap();
        assert_eq!(format::parse(&matrix, Some(Format::Matrix)).unwrap().problem.item_count(), 1, "{name}");
    }
}

#[test]
fn a_gzip_bomb_is_refused() {
    let member = gzipped(&vec![b' '; 1 << 22]);
    let error = read_bytes(&member.repeat(pavane::input::MAX_TEXT / (1 << 22) + 1), None).unwrap_err();
    assert!(error.contains("limit"), "{error}");
}

fn random_problem(rng: &mut Rng) -> Problem {
    let mut problem = Problem::new();
    let is_plain = rng.bool();
    let kinds = [
        ItemKind::ONCE,
        ItemKind::Primary { min: 0, max: 2 },
        ItemKind::Primary { min: 2, max: ItemKind::UNBOUNDED },
    ];
    for _ in 0..rng.usize(1..4) {
        problem.add_item(if is_plain { kinds[0] } else { kinds[rng.usize(..3)] }).unwrap();
    }
    let secondary = (!is_plain).then(|| problem.add_item(ItemKind::Secondary).unwrap());
    for _ in 0..rng.usize(0..7) {
        let colour = |item, rng: &mut Rng| {
            (Some(item) == secondary && rng.bool()).then(|| Colour::new(rng.usize(..2)))
        };
        let mut entries: Vec<_> = problem.items().map(|item| (item, colour(item, rng))).collect();
        entries.retain(|_| rng.bool());
        problem.add_option_with(entries, (!is_plain).then(|| Cost::new(rng.u128(0..300), 2))).unwrap();
    }
    problem
}

fn written(problem: &Problem, target: Target) -> Option<String> {
    let mut text = Vec::new();
    format::write(problem, target, &mut text).ok().map(|()| String::from_utf8(text).unwrap())
}

#[test]
fn written_problems_keep_their_solutions_and_costs() {
    for seed in 0..500 {
        let problem = random_problem(&mut Rng::with_seed(seed));
        for (target, format) in
            [(Target::Dlx, Format::Dlx), (Target::Json, Format::Json), (Target::Matrix, Format::Matrix)]
        {
            let Some(text) = written(&problem, target) else { continue };
            let again =
                format::parse(&text, Some(format)).unwrap_or_else(|error| panic!("{error}:\n{text}")).problem;
            assert_eq!(numbers(&again), numbers(&problem), "{text}");
            assert!(problem.options().all(|option| again.cost(option) == problem.cost(option)), "{text}");
        }
    }
}

/// The ways to give the variables after `values` a value each.
fn models(clauses: &[Vec<i32>], variables: usize, values: &mut Vec<bool>) -> usize {
    let is_false = |&literal: &i32| values.get(literal.unsigned_abs() as usize - 1) == Some(&(literal < 0));
    if clauses.iter().any(|clause| clause.iter().all(is_false)) {
        return 0;
    }
    if values.len() == variables {
        return 1;
    }
    let with = |value| {
        values.push(value);
        (models(clauses, variables, values), values.pop()).0
    };
    [false, true].map(with).iter().sum()
}

#[test]
fn clauses_have_one_model_for_each_solution() {
    for seed in 0..300 {
        let problem = random_problem(&mut Rng::with_seed(seed));
        let text = written(&problem, Target::Cnf).unwrap();
        let mut lines = text.lines().filter(|line| !line.starts_with('c'));
        let variables = lines.next().unwrap().split(' ').nth(2).unwrap().parse().unwrap();
        let clause = |line: &str| {
            line.split_whitespace().map(|word| word.parse().unwrap()).filter(|&n| n != 0).collect()
        };
        let clauses: Vec<Vec<i32>> = lines.map(clause).collect();
        assert_eq!(models(&clauses, variables, &mut Vec::new()), numbers(&problem).len(), "{text}");
    }
}

/// Each option's name and items.
fn sets(text: &str, format: Format) -> Vec<String> {
    let problem =
        format::parse(text, Some(format)).unwrap_or_else(|error| panic!("{error}:\n{text}")).problem;
    let items = |option| {
        Vec::from_iter(problem.items_of(option).iter().map(|&item| problem.item_name(item))).join("+")
    };
    problem.options().map(|option| format!("{}={}", problem.option_name(option), items(option))).collect()
}

#[test]
fn names_are_kept_whole() {
    for (format, text, expected) in [
        (
            Format::Sets,
            "t::a[x: y]: f:1 f:1 (1, 2)\nt::b[p|q]: g[a|b]\n",
            &["t::a[x: y]=f:1+(1, 2)", "t::b[p|q]=g[a|b]"][..],
        ),
        (
            Format::Sets,
            "\"#1: a\": \"New York\", it's\nsad :(: {x, y}\n",
            &["#1: a=New York+it's", "sad :(=x+y"],
        ),
        (
            Format::Pairs,
            "option,item\n#1,x\n\" #1\",\"y\nz\"\noption,item\nB, \"x\"\n",
            &["#1=x", " #1=y\nz", "B=x"],
        ),
        (Format::Pairs, "# line,test\nx,A\n", &["A=x"]),
        (Format::Pairs, "seconds,line,test\n1,x,A\n", &["A=x"]),
        (Format::Pairs, "line,who,cost\nx,A,1\n", &["A=x"]),
        (Format::Pairs, "\"A;1\",x\n\"A;2\",x\n", &["A;1=x", "A;2=x"]),
        (Format::Matrix, "# note\n#,a,b\n#1,1,0\nB,0,1\n", &["#1=a", "B=b"]),
        (Format::Dlx, "// x y\n//\np |q r\np q\n", &["1=p+q"]),
        (Format::Hgr, "p hs 40000000 1\n2\n", &["1=", "2=1"]),
    ] {
        assert_eq!(sets(text, format), expected);
    }
}

#[test]
fn a_missing_cost_is_free_only_by_knuth_s_rule() {
    let json = r#"{"version": 1, "items": ["a"], "options": [["a"], {"items": ["a"], "cost": 2}, ["a"]]}"#;
    for text in ["a\na\na |2\na\n", json] {
        let problem = format::parse(text, None).unwrap().problem;
        for target in [Target::Dlx, Target::Json] {
            let again = format::parse(&written(&problem, target).unwrap(), None).unwrap().problem;
            assert!(again.options().map(|option| again.cost(option)).eq([0, 2, 0].map(Cost::from)));
        }
    }
    let mut builder = pavane::Builder::new();
    builder.option("A", [1]).option_with("B", [(1, None)], Some(2.into()));
    assert_eq!(builder.build().err(), Some(pavane::ProblemError::MissingCost(pavane::OptionId::new(0))));
}

#[test]
fn dlx_with_made_up_names_is_as_knuth_s_programs_need_it() {
    let mut problem = Problem::new();
    let open = problem.add_item(ItemKind::Primary { min: 1, max: ItemKind::UNBOUNDED }).unwrap();
    let shared = problem.add_item(ItemKind::Secondary).unwrap();
    problem.name_item(open, "abcdef g");
    problem.name_item(shared, "abcdef:g");
    for colour in 0..90 {
        problem
            .add_option_with([(open, None), (shared, Some(Colour::new(1000 + colour / 2)))], None)
            .unwrap();
    }
    let text = written(&problem, Target::Dlx).unwrap();
    assert!(text.starts_with("1:90|abcdef_g | _1\n") && !format::has_long_names(&problem), "{text}");
    assert!(text.lines().skip(1).all(|line| line.len() == "abcdef_g _1:c".len()), "{text}");
    assert_eq!(numbers(&format::parse(&text, Some(Format::Dlx)).unwrap().problem), numbers(&problem));
}

#[test]
fn no_damage_makes_a_reader_panic_and_whatever_is_read_can_be_named() {
    let marks: Vec<char> = "\"'#|:,;\t\r\n []{}()@01é\u{a0}/%".chars().collect();
    let mut rng = Rng::with_seed(0);
    let mut read = 0;
    for _ in 0..30_000 {
        let (format, sample) = SAMPLES[rng.usize(..SAMPLES.len())];
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..text.len());
            text.splice(at..at + rng.usize(..2), rng.choice(&marks).copied());
        }
        let text = String::from_iter(text);
        let Ok(format::Parsed { problem, .. }) = format::parse(&text, rng.bool().then_some(format)) else {
            continue;
        };
        read += 1;
        _ = format::parse_solution(&problem, &text);
        let labels = format::Labels::new(&problem);
        let mut lines = Vec::new();
        problem.options().try_for_each(|option| labels.write_line(option, &mut lines)).unwrap();
        let again = format::parse_solution(&problem, str::from_utf8(&lines).unwrap());
        assert_eq!(again, Ok(problem.options().collect()), "{text}");
        let dlx = format::parse(&written(&problem, Target::Dlx).unwrap(), Some(Format::Dlx));
        assert_eq!(dlx.map(|parsed| parsed.problem.option_count()), Ok(problem.option_count()), "{text}");
    }
    assert!(read > 3000, "{read}");
}
