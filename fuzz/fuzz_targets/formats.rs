//! A problem in any text format, then a text about it: costs, weights, solutions or an explanation.
//! Whatever is read survives being written.
#![no_main]

use pavane::format::{self, Format, GraphQuestion, Notation, Parsed, Reader, SolutionReader, Target};
use pavane::optimize::Share;
use pavane::{Cost, Problem};
use pavane_fuzz::{brief, is_slow, parts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, [text, about])) = parts(bytes) else { return };
    _ = about.parse::<Cost>();
    _ = about.parse::<Share>();
    if is_slow(text) {
        return;
    }
    let reader = Reader {
        format: Format::ALL.get(usize::from(choice & 15)).copied(),
        graph: GraphQuestion::ALL.get(usize::from(choice >> 4 & 3)).copied(),
        transpose: choice >> 6 == 3,
        costs: None,
    };
    let Ok(mut parsed) = reader.parse(text) else { return };
    if !about.is_empty() {
        read_about(&mut parsed, about);
    }
    write_labels(&parsed.problem);
    write_problem(&parsed.problem);
});

fn read_about(parsed: &mut Parsed, text: &str) {
    _ = format::parse_weights(text, &parsed.problem);
    _ = parsed.take_costs(text);
    let problem = &parsed.problem;
    let is_valid = &|options: &[_]| problem.check(options).is_ok();
    for notation in [None, Some(Notation::Numbers), Some(Notation::Names), Some(Notation::Pace)] {
        let claims = SolutionReader { problem, format: parsed.format, notation, is_valid }.parse(text);
        for claim in claims.unwrap_or_default() {
            _ = problem.check(&claim);
        }
    }
    _ = format::Labels::new(problem).parse_list(text, true);
    if let Ok(Some(refutation)) = format::parse_refutation(problem, text) {
        _ = problem.search().settings(&brief()).verify(&refutation);
    }
}

fn write_labels(problem: &Problem) {
    let labels = format::Labels::new(problem);
    let mut lines = Vec::new();
    problem.options().try_for_each(|option| labels.write_line(option, &mut lines)).unwrap();
    assert_eq!(
        format::parse_solution(problem, str::from_utf8(&lines).unwrap()),
        Ok(problem.options().collect())
    );
}

fn write_problem(problem: &Problem) {
    for (target, format) in
        [(Target::Dlx, Format::Dlx), (Target::Json, Format::Json), (Target::Matrix, Format::Matrix)]
    {
        let mut written = Vec::new();
        if format::write(problem, target, &mut written).is_ok() {
            let written = String::from_utf8(written).unwrap();
            let again =
                format::parse(&written, Some(format)).unwrap_or_else(|error| panic!("{error}:\n{written}"));
            assert_eq!(again.problem.option_count(), problem.option_count(), "{written}");
            // Dlx has no empty lines, so its writer may add items that constrain nothing.
            if target != Target::Dlx {
                assert_eq!(again.problem.item_count(), problem.item_count(), "{written}");
                assert_eq!(again.problem.one_count(), problem.one_count(), "{written}");
            }
        }
    }
}
