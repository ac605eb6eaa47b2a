//! Makes tests of coverage.py's contexts.
//!
//! pytest-cov names a context `ID|setup`, `ID|run` or `ID|teardown`. What runs outside any test, as imports do, has
//! the empty context. A static context stands in for that one, and comes before every other with a `|`.

use foldhash::HashSet;

use super::hits::{Hits, Register, Test};
use crate::Problem;
use crate::format::words::some_of;
use crate::input::ReadError;

pub(super) const HOW_TO_RECORD: &str = "record them with `pytest --cov=PACKAGE --cov-context=test`";

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Setup,
    Run,
    Teardown,
}

/// The test that a context belongs to, and the phase if it is one of pytest's.
fn test_of<'a>(context: &'a str, all: &Register) -> (&'a str, Option<Phase>) {
    let (name, phase) = match context.rsplit_once('|') {
        Some((name, "setup")) => (name, Some(Phase::Setup)),
        Some((name, "run")) => (name, Some(Phase::Run)),
        Some((name, "teardown")) => (name, Some(Phase::Teardown)),
        _ => (context, None),
    };
    // In an id of pytest's, only the parameters can hold a bar.
    let is_static = |prefix: &str| all.holds(prefix) || (phase.is_some() && !prefix.contains("::"));
    let name = name.split_once('|').filter(|parts| is_static(parts.0)).map_or(name, |parts| parts.1);
    (if phase.is_some() { without_group(name) } else { name }, phase)
}

/// pytest-xdist's `--dist loadgroup` puts `@group` after an id, which pytest does not take back.
pub(in crate::format) fn without_group(id: &str) -> &str {
    let after = id.rfind(']').or(id.rfind("::")).unwrap_or(0);
    id[after..].find('@').map_or(id, |at| &id[..after + at])
}

pub(super) fn problem(
    hits: &Hits,
    afford: &dyn Fn(usize) -> Result<(), ReadError>,
    warnings: &mut Vec<String>,
) -> Result<Problem, ReadError> {
    let contexts = &hits.recordings.names;
    if contexts.is_empty() {
        return Err(ReadError::new(format!("this holds no lines that tests ran; {HOW_TO_RECORD}")));
    }
    let statics: HashSet<&str> =
        contexts.iter().filter_map(|context| Some(context.split_once('|')?.0)).collect();
    let mut names = Register::default();
    let mut tests = Vec::new();
    let mut outside = Vec::new();
    let mut phases = Vec::new();
    for (recording, context) in contexts.iter().enumerate() {
        let (name, phase) = test_of(context, &hits.recordings);
        phases.push(phase);
        if name.is_empty() || statics.contains(context.as_str()) || (contexts.len() == 1 && phase.is_none()) {
            outside.push(recording);
            continue;
        }
        let number = names.number(name) as usize;
        if number == tests.len() {
            tests.push(Test { name, recordings: Vec::new() });
        }
        tests[number].recordings.push(recording);
    }
    if tests.is_empty() {
        let cause = "this has no contexts, which say what each test ran";
        return Err(ReadError::new(format!("{cause}; {HOW_TO_RECORD}")));
    }
    let in_tests = tests.iter().flat_map(|test| test.recordings.iter().copied());
    let wanted = hits.reached(in_tests, outside.iter().copied());
    let foreign = tests.iter().filter(|test| test.recordings.iter().all(|&at| phases[at].is_none()));
    if let Some(foreign) = some_of(foreign.map(|test| test.name)).filter(|_| !outside.is_empty()) {
        warnings.push(format!(
            "pytest-cov did not name {foreign}, so pytest may not take the names, and what fixtures ran needs \
             no test; for pytest, {HOW_TO_RECORD}"
        ));
    }
    warnings.extend(measured_tests(hits, &tests, &wanted));
    warnings.extend(shared_teardown(hits, &tests, &phases));
    hits.problem(&tests, &wanted, afford)
}

/// A warning if the tests' own lines are among the items.
fn measured_tests(hits: &Hits, tests: &[Test], wanted: &[u64]) -> Option<String> {
    let homes: HashSet<&str> = tests.iter().filter_map(|test| Some(test.name.split_once("::")?.0)).collect();
    // pytest can run the examples in the code itself.
    let is_doctest =
        |test: &&Test| test.name.split_once("::").is_some_and(|id| !id.1.contains('[') && id.1.contains('.'));
    let doctested: HashSet<&str> =
        tests.iter().filter(is_doctest).filter_map(|test| test.name.split("::").next()).collect();
    let mut files: Vec<u32> = hits.files_with(wanted).collect();
    files.sort_unstable();
    files.dedup();
    let measured =
        files.into_iter().map(|file| hits.files.names[file as usize].replace('\\', "/")).filter(|path| {
            let mut tails = path.match_indices('/').map(|slash| &path[slash.0 + 1..]).chain([path.as_str()]);
            tails.any(|tail| homes.contains(tail) && !doctested.contains(tail))
        });
    some_of(measured).map(|files| {
        format!("tests' own files were measured ({files}), so each test is kept for its own lines; leave them out with `--cov=PACKAGE`")
    })
}

/// A fixture of a class, a module or the session ends in the teardown of the last test there, which need not use
/// it. This warns of lines that only such teardowns may have run.
fn shared_teardown(hits: &Hits, tests: &[Test], phases: &[Option<Phase>]) -> Option<String> {
    let scope = |at: usize| {
        let name: &str = tests.get(at)?.name;
        Some(name.split('[').next()?.rsplit_once("::")?.0)
    };
    let mut suspects = Vec::new();
    let mut is_suspect = vec![false; phases.len()];
    for (at, test) in tests.iter().enumerate() {
        let of_phase = |phase| test.recordings.iter().copied().filter(move |&it| phases[it] == Some(phase));
        if scope(at) != scope(at + 1) || of_phase(Phase::Setup).all(|setup| hits.is_blank(setup)) {
            for teardown in of_phase(Phase::Teardown) {
                suspects.push((teardown, test.name));
                is_suspect[teardown] = true;
            }
        }
    }
    let others = (0..phases.len()).filter(|&recording| !is_suspect[recording]);
    let doubtful = hits.reached(suspects.iter().map(|suspect| suspect.0), others);
    let (place, test) =
        suspects.iter().find_map(|&(at, test)| Some((hits.first_among(at, &doubtful)?, test)))?;
    Some(format!(
        "`{place}` ran only in teardowns such as that of `{test}`; if a shared fixture ran it, \
         keep a test that uses that fixture"
    ))
}
