//! No text makes a reader panic, and whatever is read survives being written. `cargo fuzz run formats`
#![no_main]

use pavane::format::{self, Format, GraphQuestion, Reader, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, Ok(text))) = bytes.split_first().map(|(first, rest)| (first, str::from_utf8(rest)))
    else {
        return;
    };
    // A header may honestly announce thousands of items, which only slows the fuzzer down.
    if text
        .split(|c: char| !c.is_ascii_digit())
        .any(|digits| (4..9).contains(&digits.trim_start_matches('0').len()))
    {
        return;
    }
    let (text, answer) = text.split_once('\u{c}').unwrap_or((text, ""));
    let reader = Reader {
        format: Format::ALL.get(usize::from(choice & 15)).copied(),
        graph: GraphQuestion::ALL.get(usize::from(choice >> 4 & 3)).copied(),
        transpose: choice >> 6 == 3,
        costs: None,
    };
    let Ok(mut parsed) = reader.parse(text) else { return };
    _ = format::parse_weights(answer, &parsed.problem);
    _ = parsed.take_costs(answer);
    let problem = parsed.problem;
    _ = format::parse_solution(&problem, answer).map(|options| problem.check(&options));
    let labels = format::Labels::new(&problem);
    let mut lines = Vec::new();
    problem.options().try_for_each(|option| labels.write_line(option, &mut lines)).unwrap();
    assert_eq!(
        format::parse_solution(&problem, str::from_utf8(&lines).unwrap()),
        Ok(problem.options().collect())
    );
    _ = labels.parse_list(answer, true);
    _ = format::parse_refutation(&problem, answer);
    for (target, format) in
        [(Target::Dlx, Format::Dlx), (Target::Json, Format::Json), (Target::Matrix, Format::Matrix)]
    {
        let mut written = Vec::new();
        if format::write(&problem, target, &mut written).is_ok() {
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
});
