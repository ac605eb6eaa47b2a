//! `pavane check`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use pavane::format::{self, Notation, Parsed, SolutionReader};
use pavane::{OptionId, Problem, Subproblem, report};

use crate::cheapest::asked::Asked;
use crate::exit::Exit;
use crate::flags::{Forced, Json, LimitArgs};
use crate::output::{Files, is_dash, shown};
use crate::source::{Source, read_text};
use crate::verdict::figures;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane check problem.dlx solution.txt
  pavane solve problem.dlx --all | pavane check problem.dlx
  pavane check graph.gr graph.sol --cover")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Option numbers or names, or whatever `solve`, `cover` or `optimize` printed; `-` is standard input
    #[arg(default_value = "-")]
    solution: PathBuf,
    #[command(flatten)]
    asked: Asked,
    /// Bare numbers are options' numbers
    #[arg(long, group = "notation")]
    numbers: bool,
    /// Bare numbers are options' names
    #[arg(long, group = "notation")]
    names: bool,
    /// The first number is the solution's size, as in the PACE challenge
    #[arg(long, group = "notation")]
    pace: bool,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    forced: Forced,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(serde::Serialize)]
struct Verdict<'a> {
    valid: bool,
    reason: Option<&'a String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let inputs = || self.source.inputs().chain([&self.solution]).chain(&self.asked.partial.weights);
        let piped = inputs().filter(|path| is_dash(path)).count();
        ensure!(piped < 2, "name the problem or the solution: only one can be standard input");
        let mut out = Files::reading(inputs()).stdout()?;
        let parsed = self.source.read_for(self.asked.maximize, &self.limits)?;
        let text = read_text(&self.solution, &self.limits)?;
        let refutation = format::parse_refutation(&parsed.problem, &text)
            .map_err(|error| error.in_file(&self.solution))?;
        let verdict = match refutation {
            Some(refutation) => {
                ensure!(!self.asked.cover.is_on, "an explanation speaks of exact covers; leave out --cover");
                let is_plain = !self.asked.maximize && self.asked.partial.question()?.is_none();
                ensure!(is_plain, "an explanation speaks of exact covers; leave out the other question");
                let search = self.forced.search(&parsed.problem, &self.limits.settings())?;
                let verdict = search.verify(&refutation)?;
                verdict.map(|()| ", there is no solution".into()).map_err(|flaw| flaw.to_string())
            }
            None => self.check_solutions(parsed, &text)?,
        };
        match &verdict {
            _ if self.json.is_on => report::write_line(
                &mut out,
                &Verdict { valid: verdict.is_ok(), reason: verdict.as_ref().err() },
            ),
            Ok(detail) => writeln!(out, "valid{detail}"),
            Err(fault) => writeln!(out, "invalid: {}", shown(fault)),
        }?;
        out.finish()?;
        Ok(if verdict.is_ok() { Exit::Done } else { Exit::NoSolution })
    }

    /// What to say after "valid", or else the first fault.
    fn check_solutions(&self, parsed: Parsed, text: &str) -> anyhow::Result<Result<String, String>> {
        let question = self.asked.special(&parsed.problem, &self.limits)?;
        let problem =
            &if question.is_some() { parsed.problem } else { self.asked.cover.apply(parsed.problem)? };
        let forced = self.forced.subproblem(problem)?;
        let check = |options: &[OptionId]| {
            let figures = match &question {
                Some(question) => question.check(problem, options).map(|scored| {
                    Some(figures(question.objective(), &scored, question.total_weight(problem)))
                }),
                None => problem
                    .check(options)
                    .map(|()| problem.has_costs().then(|| format!("cost {}", problem.total_cost(options)))),
            };
            let figures = figures.map_err(|violation| violation.to_string())?;
            check_forced(problem, &forced, options).map(|()| figures)
        };
        let told =
            [(self.numbers, Notation::Numbers), (self.names, Notation::Names), (self.pace, Notation::Pace)];
        let reader = SolutionReader {
            problem,
            format: parsed.format,
            notation: told.into_iter().find(|choice| choice.0).map(|choice| choice.1),
            is_valid: &|options| check(options).is_ok(),
        };
        let solutions = reader.parse(text).map_err(|error| match error.in_file(&self.solution) {
            doubt if doubt.is_ambiguous() => anyhow!("{doubt}; say which with --names, --numbers or --pace"),
            error => error.into(),
        })?;
        if let [only] = &solutions[..] {
            return Ok(
                check(only).map(|figures| figures.map_or(String::new(), |figures| format!(", {figures}")))
            );
        }
        for (number, solution) in (1..).zip(&solutions) {
            if let Err(fault) = check(solution) {
                return Ok(Err(format!("solution {number}: {fault}")));
            }
        }
        Ok(Ok(format!(", {} solutions", solutions.len())))
    }
}

fn check_forced(problem: &Problem, forced: &Subproblem, options: &[OptionId]) -> Result<(), String> {
    if let Some(&option) = forced.included.iter().find(|option| !options.contains(option)) {
        return Err(format!("option {} must be included", problem.option_name(option)));
    }
    match options.iter().find(|option| forced.excluded.contains(option)) {
        Some(&option) => Err(format!("option {} is excluded", problem.option_name(option))),
        None => Ok(()),
    }
}
