//! A count by a tree decomposition in a checkpoint: the open branches, the order, and the tables in use.

use std::borrow::Cow;

use super::pass::Pass;
use super::product::Table;
use super::{Branch, Effort, Tree};
use crate::decompose::Tables;
use crate::decompose::sums::{Counts, Sums};
use crate::{Limits, Settings, Subproblem};

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedTree {
    open: Vec<Subproblem>,
    effort: Effort,
    current: Option<SavedBranch>,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct SavedBranch {
    subproblem: Subproblem,
    order: Vec<u32>,
    /// Changes with the meaning of the states, so that saved ones are not misread.
    fingerprint: u64,
    /// The joins that are done, and of their tables those in use, each with its join and its limbs.
    joins: usize,
    tables: Vec<(usize, usize)>,
    has_repeats: bool,
    /// The outer rows of the next join that are done, and the limbs of each table that they have made.
    product: Option<(usize, Vec<usize>)>,
}

/// Returns the limbs.
fn save_table<'t>(table: &'t Table<Counts>, tables: &mut Tables<'t>) -> usize {
    tables.push(table.states.as_flattened().into());
    tables.push(table.sums.words[..].into());
    table.sums.limbs
}

fn restore_table(limbs: usize, tables: &mut impl Iterator<Item = Vec<u64>>) -> Option<Table<Counts>> {
    let states = tables.next()?.as_chunks().0.to_vec();
    let sums = Counts::from_words(tables.next()?, limbs).filter(|sums| sums.len() == states.len())?;
    Some(Table { states, sums })
}

impl Tree<'_, Counts> {
    pub(super) fn save<'t>(&'t self, tables: &mut Tables<'t>) -> SavedTree {
        let current = self.current.as_ref().map(|Branch { subproblem, pass }| {
            let stored =
                pass.tables.iter().enumerate().filter_map(|(join, table)| Some((join, table.as_ref()?)));
            SavedBranch {
                subproblem: subproblem.clone(),
                order: pass.plan.order.clone(),
                fingerprint: pass.plan.fingerprint(),
                joins: pass.tables.len(),
                tables: stored.map(|(join, table)| (join, save_table(table, tables))).collect(),
                has_repeats: pass.has_repeats,
                // Merging repeats takes no longer than saving, and starts again.
                product: pass.product.as_ref().filter(|_| !pass.has_repeats).map(|product| {
                    let (row, made) = product.progress();
                    (row, made.map(|table| save_table(table, tables)).collect())
                }),
            }
        });
        SavedTree { open: self.open.clone(), effort: self.effort, current }
    }

    pub(super) fn restore(&mut self, saved: SavedTree, tables: &mut Tables) -> Option<()> {
        self.open = saved.open;
        self.effort = saved.effort;
        let Some(mut saved) = saved.current else { return Some(()) };
        // What was saved must not be lost to a stop.
        let unlimited = Limits::start(&Settings::default());
        let subproblem = std::mem::take(&mut saved.subproblem);
        let order = std::mem::take(&mut saved.order);
        let mut branch =
            Branch::along(&self.whole, subproblem, order, self.manner, &mut unlimited.meter()).ok()??;
        restore_pass(&mut branch.pass, saved, tables, &unlimited)?;
        self.current = Some(branch);
        Some(())
    }
}

fn restore_pass(
    pass: &mut Pass<Counts>,
    saved: SavedBranch,
    tables: &mut Tables,
    limits: &Limits,
) -> Option<()> {
    let made = saved.product.as_ref().map_or(0, |product| product.1.len());
    let first = tables.len().checked_sub(2 * (saved.tables.len() + made))?;
    let mut tables = tables.drain(first..).map(Cow::into_owned);
    if saved.fingerprint != pass.plan.fingerprint() || saved.joins > pass.plan.joins.len() {
        return None;
    }
    let mut stored = saved.tables.into_iter().peekable();
    for join in 0..saved.joins {
        let mut table = match stored.next_if(|stored| stored.0 == join) {
            Some((_, limbs)) => Some(restore_table(limbs, &mut tables)?),
            None => None,
        };
        if let Some(table) = &mut table {
            table.sums.finish();
        }
        pass.push(table);
    }
    pass.has_repeats = saved.has_repeats;
    if let Some((row, limbs)) = saved.product {
        let inputs = pass.sources().map(|source| pass.input(source));
        let mut product = pass.begin(&inputs, &mut limits.meter()).ok()?;
        let made = limbs.into_iter().map(|limbs| restore_table(limbs, &mut tables));
        product.resume(row, made.collect::<Option<_>>()?)?;
        drop(inputs);
        pass.product = Some(product);
    }
    Some(())
}
