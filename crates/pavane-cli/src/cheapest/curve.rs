//! `pavane cover --curve`

use std::io::{self, Write};

use pavane::optimize::{Budgets, Curve};
use pavane::report::{Exact, List, Report, Status};
use pavane::{Cost, Problem, Stop};
use pavane_puzzles::plot::plot;

use super::asked::Partial;
use super::optimize::Args;
use crate::exit::Exit;
use crate::output::{Kind, Output, note};
use crate::verdict::{note_none, percent};

/// What follows the steps in JSON.
#[derive(serde::Serialize)]
struct Ending {
    status: Status,
    total: Exact<Cost>,
    every_step: bool,
}

impl Args {
    pub fn draw_curve(&self, partial: &Partial, demand: u32, steps: usize) -> anyhow::Result<Exit> {
        let mut files = partial.files(&self.source)?;
        let checkpoint = self.saving.reserve(&mut files)?;
        let is_json = self.layout.json.is_on;
        let kinds: &[Kind] =
            if is_json { &[Kind::Json, Kind::Text, Kind::Svg] } else { &[Kind::Text, Kind::Svg] };
        let (out, picture) = match files.create(self.output.path.as_deref(), kinds)? {
            picture if picture.kind == Kind::Svg => (files.stdout()?, Some(picture)),
            out => (out, None),
        };
        let parsed = self.source.read(&self.search.limits)?;
        let problem = &parsed.problem;
        let weights = partial.read_weights(problem, &self.search.limits)?;
        let budgets = Budgets { most: partial.budget, steps, weights, demand, ..Budgets::default() };
        let session = self.search.start();
        let search = self.forced.search(problem, &session.settings)?;
        let (outcome, failure) = match checkpoint {
            Some(checkpoint) => checkpoint.curve_or_unsaved(&search, &budgets)?,
            None => (search.curve(&budgets), None),
        };
        session.finish();
        let (curve, stop) = outcome.into_parts();
        if is_json { print_json(problem, &curve, stop, out) } else { print_table(&curve, out) }?;
        if let Some(mut picture) = picture.filter(|_| !curve.steps.is_empty()) {
            picture.write_all(plot(&curve).as_bytes())?;
            picture.finish()?;
        }
        if let Some(failure) = failure {
            return Err(failure.into());
        }
        Ok(match stop {
            Some(stop) => Exit::stopped(stop, "partial curve, a budget may buy up to its bound"),
            None if curve.steps.is_empty() => {
                note_none(&parsed, "no solution: the forced options clash, or cost too much")
            }
            None => {
                if !curve.is_whole {
                    note(format_args!(
                        "the curve has more than {steps} steps, so these are some; --steps asks for more"
                    ));
                }
                Exit::Done
            }
        })
    }
}

fn print_table(curve: &Curve, mut out: Output) -> io::Result<()> {
    writeln!(out, "budget\tcovered\tbound\tshare")?;
    for step in &curve.steps {
        writeln!(
            out,
            "{}\t{}\t{}\t{}",
            step.budget,
            step.covered,
            step.bound,
            percent(step.covered, curve.total)
        )?;
    }
    out.finish()
}

fn print_json(problem: &Problem, curve: &Curve, stop: Option<Stop>, mut out: Output) -> io::Result<()> {
    let mut list = List::new("steps");
    for step in &curve.steps {
        list.push(&mut out, &Report::step(problem, step))?;
    }
    let status = Status::of_curve(curve, stop);
    list.end(&mut out, &Ending { status, total: Exact(curve.total), every_step: curve.is_whole })?;
    out.finish()
}
