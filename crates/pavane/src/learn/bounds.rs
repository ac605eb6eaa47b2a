//! At least so many of some literals hold.
//!
//! One more than that many are watched (Chai and Kuehlmann, 2003), so going back costs nothing.

use super::constrain::HOOK_BYTES;
use super::literal::Literal;
use super::solver::{Hook, Solver};
use super::trail::Reason;
use crate::Stop;

pub(super) struct Bound {
    /// The first `least + 1` are watched.
    literals: Vec<Literal>,
    least: usize,
    /// The watched literal whose falsehood last forced the others.
    trigger: Literal,
}

impl Bound {
    /// The false literals that forced the others.
    pub fn causes(&self) -> impl Iterator<Item = Literal> {
        self.literals[self.least + 1..].iter().copied().chain([self.trigger])
    }
}

pub(super) enum Visit {
    Moved,
    Stays,
    /// The solver's conflict is set.
    Fails,
}

impl Solver<'_> {
    /// At least `least` of the literals must hold. No two have the same variable.
    pub fn add_at_least(&mut self, least: usize, literals: &[Literal]) -> Result<(), Stop> {
        self.backtrack(0);
        let least = least.saturating_sub(literals.iter().filter(|&&literal| self.holds(literal)).count());
        let open: Vec<Literal> = literals.iter().copied().filter(|&it| self.trail.value(it) == 0).collect();
        match least {
            0 => Ok(()),
            1 => self.add_clause(&open),
            _ if least > open.len() => self.add_clause(&[]),
            _ if least == open.len() => open.iter().try_for_each(|&literal| self.add_clause(&[literal])),
            _ => {
                self.draw(HOOK_BYTES * (open.len() + 1))?;
                for (slot, &literal) in (0..).zip(&open[..=least]) {
                    self.hook(!literal, Hook::Bound { bound: self.bounds.len() as u32, slot });
                }
                self.bounds.push(Bound { trigger: open[0], literals: open, least });
                Ok(())
            }
        }
    }

    /// The watched literal in this slot has become false.
    pub(super) fn visit_bound(&mut self, number: u32, slot: u32) -> Visit {
        let bound = &mut self.bounds[number as usize];
        let (watched, spare) = bound.literals.split_at_mut(bound.least + 1);
        let trigger = watched[slot as usize];
        if let Some(place) = spare.iter().position(|&literal| self.trail.value(literal) >= 0) {
            let substitute = std::mem::replace(&mut spare[place], trigger);
            watched[slot as usize] = substitute;
            self.work += place as u64;
            self.hook(!substitute, Hook::Bound { bound: number, slot });
            return Visit::Moved;
        }
        self.work += 10 + (spare.len() + 2 * watched.len()) as u64;
        if let Some(&other) = watched.iter().find(|&&it| it != trigger && self.trail.value(it) < 0) {
            self.analysis.set_conflict(spare.iter().copied().chain([trigger, other]));
            return Visit::Fails;
        }
        bound.trigger = trigger;
        for &literal in watched.iter() {
            if self.trail.value(literal) == 0 {
                self.trail.assign(literal, Reason::Bound(number));
            }
        }
        Visit::Stays
    }
}
