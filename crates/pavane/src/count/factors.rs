//! A count as a product: the forced options, the components that are counted, and those that wait.

use std::cmp::Reverse;

use super::component::{Component, Finding, SavedProgress};
use super::listing::{Due, is_past};
use super::tally::Tally;
use crate::core::instance::Instance;
use crate::core::origin::Origin;
use crate::core::product::product;
use crate::decompose::{Question, Tables};
use crate::{BigUint, Limits, Problem, Reservation, Settings, Stop};

pub(crate) struct Factors<'a> {
    question: Question,
    limits: &'a Limits,
    /// The options that every solution holds.
    pub(super) fixed: Vec<u32>,
    /// The smallest last, so that an impossible one is met early.
    waiting: Vec<Instance>,
    current: Option<(Origin, Component<'a>)>,
    /// The count of each component that is done.
    pub(super) counts: Vec<BigUint>,
    /// Beside them, if more than a count is asked.
    pub(super) tallies: Vec<(Origin, Tally, Reservation<'a>)>,
}

/// Items and options by the problem's own numbers, so that it does not matter which reductions led to them.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct SavedPart {
    items: Vec<u32>,
    options: Vec<u32>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedFactors {
    fixed: Vec<u32>,
    counted: BigUint,
    waiting: SavedPart,
    /// The component speaks of items and options by their places in the part.
    current: Option<(SavedPart, SavedProgress)>,
}

impl<'a> Factors<'a> {
    pub fn new(mut instance: Instance, question: Question, limits: &'a Limits) -> Self {
        let fixed = std::mem::take(&mut instance.origin.fixed);
        let is_impossible = instance.option_count() == 0 && instance.needy_items().next().is_some();
        let (waiting, counts) =
            if is_impossible { (vec![], vec![BigUint::ZERO]) } else { (vec![instance], vec![]) };
        Self { question, limits, fixed, waiting, current: None, counts, tallies: Vec::new() }
    }

    pub fn is_over(&self) -> bool {
        self.waiting.is_empty() && self.current.is_none()
    }

    /// The count, or before the end a lower bound.
    pub fn count(&self) -> BigUint {
        if !self.waiting.is_empty() {
            return BigUint::ZERO;
        }
        self.current.iter().fold(self.counted(), |count, (_, component)| count * component.found())
    }

    fn counted(&self) -> BigUint {
        // What was counted must not be lost to a stop, and the product costs less than its factors did.
        let unlimited = Limits::start(&Settings::default());
        product(self.counts.clone(), &mut unlimited.meter()).unwrap_or_default()
    }

    pub fn advance(&mut self, due: Due) -> Result<(), Stop> {
        while !self.is_over() {
            let (origin, component) = self.current.get_or_insert_with(|| {
                let mut instance = self.waiting.pop().expect("it is not over");
                (instance.detach(), Component::new(instance, self.question, self.limits))
            });
            let Some(finding) = component.advance(due)? else { break };
            let origin = std::mem::take(origin);
            self.current = None;
            self.take(finding, origin)?;
            if is_past(due) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn take(&mut self, finding: Finding, origin: Origin) -> Result<(), Stop> {
        match finding {
            Finding::Factors(forced, mut parts) => {
                self.fixed.extend(forced.iter().map(|&option| origin.options[option as usize]));
                for part in &mut parts {
                    part.origin.restate(&origin);
                }
                self.add_waiting(parts);
            }
            Finding::Tally(tally) if tally.count == BigUint::ZERO => {
                self.waiting.clear();
                self.tallies.clear();
                self.counts = vec![BigUint::ZERO];
            }
            Finding::Tally(tally) => {
                self.counts.push(tally.count.clone());
                if self.question != Question::Count {
                    let memory = self.limits.reserve(tally.bytes())?;
                    self.tallies.push((origin, tally, memory));
                }
            }
        }
        Ok(())
    }

    fn add_waiting(&mut self, mut parts: Vec<Instance>) {
        parts.sort_by_key(|part| Reverse(part.size()));
        self.waiting.append(&mut parts);
    }

    /// Only a plain count can be saved.
    pub fn save<'t>(&'t mut self, tables: &mut Tables<'t>) -> SavedFactors {
        let mut waiting = SavedPart::default();
        for Instance { origin, .. } in &self.waiting {
            waiting.items.extend(&origin.items);
            waiting.options.extend(&origin.options);
        }
        waiting.items.sort_unstable();
        waiting.options.sort_unstable();
        let counted = self.counted();
        self.counts = vec![counted.clone()];
        let current = self.current.as_mut().map(|(origin, component)| {
            (
                SavedPart { items: origin.items.clone(), options: origin.options.clone() },
                component.save(tables),
            )
        });
        SavedFactors { fixed: self.fixed.clone(), counted, waiting, current }
    }

    /// `None` if it was not saved from this problem.
    pub fn restore(
        problem: &Problem,
        saved: SavedFactors,
        tables: Tables,
        limits: &'a Limits,
    ) -> Option<Self> {
        let whole = Instance::verbatim(problem);
        let cut = |part: &SavedPart| {
            if saved.fixed.iter().chain(&part.options).any(|&option| option as usize >= whole.option_count())
            {
                return None;
            }
            let is_own = |item: u32, _| part.items.binary_search(&item).is_ok();
            let mut instance = whole.restrict(&saved.fixed, part.options.iter().copied(), is_own)?;
            instance.origin.fixed.clear();
            (instance.origin.options == part.options && instance.origin.items == part.items)
                .then_some(instance)
        };
        let mut factors = Self::new(Instance::default(), Question::Count, limits);
        factors.waiting.clear();
        factors.add_waiting(cut(&saved.waiting)?.components());
        if let Some((part, progress)) = saved.current {
            let mut instance = cut(&part)?;
            let origin = instance.detach();
            let mut component = Component::new(instance, Question::Count, limits);
            component.restore(progress, tables)?;
            factors.current = Some((origin, component));
        }
        Some(Self { fixed: saved.fixed, counts: vec![saved.counted], ..factors })
    }
}
