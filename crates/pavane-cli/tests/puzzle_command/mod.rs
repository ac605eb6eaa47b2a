//! Runs the command in the folder of examples.

/// The exit code, standard output and standard error.
pub fn pavane(arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pavane"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"));
    let output = command.args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The output of a run that must succeed.
pub fn output(arguments: &str, input: &str) -> String {
    let (code, out, errors) = pavane(arguments, input);
    assert_eq!(code, 0, "{arguments}: {errors}");
    out
}

/// The picture that a run draws.
pub fn picture(arguments: &str) -> String {
    let file = tempfile::Builder::new().suffix(".svg").tempfile().unwrap();
    output(&format!("{arguments} -o {}", file.path().display()), "");
    std::fs::read_to_string(file).unwrap()
}

/// Checks that a dlx problem's items have different names of at most eight bytes, and bounds that are numbers.
pub fn assert_fits_knuth(problem: &str) {
    let mut names = std::collections::HashSet::new();
    for item in problem.lines().next().unwrap().split(' ').filter(|&item| item != "|") {
        let name = item.rsplit('|').next().unwrap();
        assert!(name.len() <= 8 && !item.contains('*') && names.insert(name), "{item}");
    }
}
