//! Test-suite reduction: prints the fewest tests that still reach every line that the suite reaches.
//!
//! `cargo run --example reduce_tests examples/coverage.csv`, for a CSV with a row for each `test,line`.

use std::time::Duration;

use pavane::format::{self, Format};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give a CSV of test,line")?;
    let problem = format::read(path.as_ref(), Some(Format::Pairs))?.problem;
    let (found, stop) = problem.search().time_limit(Duration::from_secs(60)).cover().into_parts();
    let keep = &found.best().ok_or("the tests cannot reach every line")?.options;
    for &test in keep {
        println!("{}", problem.option_name(test));
    }
    let verdict = if stop.is_none() { "no fewer will do" } else { "fewer might do" };
    eprintln!("keep {} of {} tests; {verdict}", keep.len(), problem.option_count());
    Ok(())
}
