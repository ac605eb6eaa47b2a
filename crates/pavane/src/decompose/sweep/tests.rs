//! Sweeps that go on from what was saved, as it was or with a number changed.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Sweeps;
use crate::core::scheduler::{Method, Status};
use crate::decompose::{Counter, Question, Tables};
use crate::oracle::detached;
use crate::{BigUint, Limits, Settings, format};

type Saved = (Value, Vec<Vec<u64>>);

/// Before its first turn, on dominoes in a board of two rows. The tilings are a Fibonacci number.
fn sweeps(length: usize, limits: &Limits) -> Sweeps<'_> {
    let across = (2..2 * length).map(|cell| format!("a{cell}: {} {cell}\n", cell - 2));
    let down = (0..length).map(|column| format!("d{column}: {} {}\n", 2 * column, 2 * column + 1));
    let problem = format::parse(&across.chain(down).collect::<String>(), None).unwrap().problem;
    Sweeps::new(Arc::new(detached(&problem)), Question::Count, f64::INFINITY, limits)
}

fn save(sweeps: &Sweeps) -> Option<Saved> {
    let mut tables = Tables::new();
    let state = json!(sweeps.save(&mut tables)?);
    Some((state, tables.into_iter().map(Vec::from).collect()))
}

fn restore(length: usize, (state, tables): Saved, limits: &Limits) -> Option<Sweeps<'_>> {
    let mut sweeps = sweeps(length, limits);
    let mut tables = tables.into_iter().map(Into::into).collect();
    sweeps.restore(serde_json::from_value(state).unwrap(), &mut tables)?;
    Some(sweeps)
}

/// The count, and what was saved after each turn.
fn count_in_steps(length: usize, limits: &Limits) -> (BigUint, Vec<Saved>) {
    let mut sweeps = sweeps(length, limits);
    let mut saves = Vec::new();
    loop {
        match sweeps.advance(&mut limits.meter(), 5000).unwrap() {
            Status::Found(counted) => return (counted.count, saves),
            status => assert!(matches!(status, Status::Paused)),
        }
        if let Some(saved) = save(&sweeps) {
            saves.push(saved.clone());
            sweeps = restore(length, saved, limits).unwrap();
        }
    }
}

#[test]
fn saves_keep_a_count_that_outgrows_its_words() {
    let limits = Limits::start(&Settings::default());
    let (count, saves) = count_in_steps(200, &limits);
    let next = |(one, other): (BigUint, BigUint), _| (other.clone(), one + other);
    assert_eq!(count, (0..200).fold((BigUint::ZERO, 1u8.into()), next).1);
    assert!(saves.len() > 10);
}

#[test]
fn sizes_that_no_sweep_has_are_refused() {
    let limits = Limits::start(&Settings::default());
    let (state, tables) = count_in_steps(40, &limits).1.swap_remove(0);
    for (name, value) in [("limbs", 0), ("limbs", u64::MAX), ("shards", 0), ("shards", 1 << 40)] {
        let mut state = state.clone();
        state["sweep"]["front"][name] = json!(value);
        assert!(restore(40, (state, tables.clone()), &limits).is_none(), "{name} {value}");
    }
    let full = tables.iter().map(|words| vec![u64::MAX; words.len()]).collect();
    assert!(restore(40, (state.clone(), full), &limits).is_none());
    let cut = tables.iter().map(|words| words[1..].to_vec()).collect();
    assert!(restore(40, (state, cut), &limits).is_none());
}
