//! Canonical forms for a chunk. Equal forms get equal text, whatever layout and symbols they came in.

use pavane::Limits;
use serde::Serialize;

use super::answer::Wanted;
use super::page::Page;
use super::{Job, Place};
use crate::Failure;
use crate::error::Blame;
use crate::sudoku::Layout;
use crate::sudoku::canonical::Former;
use crate::sudoku::text::chunk::{Chunk, Form};

#[derive(Serialize)]
struct Reply<'a> {
    line: usize,
    status: &'a str,
    grid: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    rules: &'a str,
}

pub(super) fn answer(chunk: &Chunk, job: &Job, wanted: Wanted, limits: &Limits) -> Page {
    let former = Former::new(&chunk.rules, limits);
    let layout = if job.json || job.layout == Layout::Same { Layout::Line } else { job.layout };
    let stated = job.variant.rules(chunk.rules.side()).map(|rules| rules.to_string());
    let mut heading = None;
    let mut page = Page::default();
    for (record, clues) in chunk.entries() {
        let form = match (&record.form, &former) {
            (Form::Invalid(error), _) => Err(Failure::Invalid((**error).clone())),
            (_, Ok(former)) => former.form(clues, limits),
            (_, Err(failure)) => Err(failure.clone()),
        };
        let form = match form {
            Ok(form) => form,
            Err(Failure::Invalid(error)) => {
                page.refuse(chunk, record, job, error.on_line(record.line));
                wanted.keep(&mut page, Place { line: record.line, ..Place::default() });
                continue;
            }
            Err(Failure::Stopped(stop)) => {
                page.stopped = true;
                page.summary.stopped = Some(stop);
                page.write(chunk, record, job, clues, None, "stopped");
                continue;
            }
        };
        if page.summary.places.len() < wanted.places {
            wanted
                .keep(&mut page, Place { line: record.line, puzzle: Some(form.clone()), ..Place::default() });
        }
        let rules: &str = heading.get_or_insert_with(|| form.rules.to_string());
        let grid = form.to_text(layout);
        if job.json {
            page.write_reply(&Reply { line: record.line, status: "complete", grid: &grid, rules });
            continue;
        }
        let rules = if stated.as_deref() == Ok(rules) { "" } else { rules };
        page.start(layout != Layout::Line || !rules.is_empty(), false);
        // The text above a grid would bring back its rules as they were before the turn.
        let (before, after) = match &record.form {
            Form::Drawn(drawn) if job.keep_text => {
                (if drawn.sets_rules { "" } else { &drawn.before }, &*drawn.after)
            }
            _ => ("", ""),
        };
        for text in [rules, before, &grid, after, "\n"] {
            page.text.extend_from_slice(text.as_bytes());
        }
    }
    page
}
