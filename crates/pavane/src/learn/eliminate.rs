//! Takes variables out by resolution, where that makes no more clauses than it removes (Eén and Biere, 2005).

use super::literal::Literal;
use super::solver::Solver;
use super::trail::Reason;
use super::tuning::{LONGEST_RESOLVENT, MOST_RESOLVED};
use crate::{Meter, Stop};

/// The bytes that it takes for a while, for each variable and each literal of a clause.
const ELIMINATING_BYTES: usize = 64;

/// Clauses, of which those that are gone are empty.
struct Formula {
    clauses: Vec<Vec<Literal>>,
    /// By literal, its clauses.
    occurrences: Vec<Vec<u32>>,
}

impl Formula {
    fn add(&mut self, clause: Vec<Literal>) {
        for literal in &clause {
            self.occurrences[literal.index()].push(self.clauses.len() as u32);
        }
        self.clauses.push(clause);
    }

    fn clauses_with(&self, literal: Literal) -> impl Iterator<Item = &Vec<Literal>> {
        let listed = self.occurrences[literal.index()].iter().map(|&clause| &self.clauses[clause as usize]);
        listed.filter(|clause| !clause.is_empty())
    }

    /// `None` if they are too many or too long, or if one is a unit.
    fn resolvents(&self, literal: Literal, work: &mut u64) -> Option<Vec<Vec<Literal>>> {
        let removed = self.clauses_with(literal).count() + self.clauses_with(!literal).count();
        if removed > MOST_RESOLVED {
            return None;
        }
        let mut resolvents = Vec::new();
        for first in self.clauses_with(literal) {
            for second in self.clauses_with(!literal) {
                let mut resolvent = [&first[..], second].concat();
                *work += 50 + 10 * resolvent.len() as u64;
                resolvent.retain(|other| other.variable() != literal.variable());
                resolvent.sort_unstable();
                resolvent.dedup();
                if resolvent.windows(2).any(|pair| pair[0] == !pair[1]) {
                    continue;
                }
                if resolvents.len() == removed || !(2..=LONGEST_RESOLVENT).contains(&resolvent.len()) {
                    return None;
                }
                resolvents.push(resolvent);
            }
        }
        Some(resolvents)
    }

    fn remove_clauses_with(&mut self, literal: Literal) -> Vec<Vec<Literal>> {
        let listed = std::mem::take(&mut self.occurrences[literal.index()]);
        let removed = listed.into_iter().map(|clause| std::mem::take(&mut self.clauses[clause as usize]));
        removed.filter(|clause| !clause.is_empty()).collect()
    }
}

impl Solver<'_> {
    /// Tries each of these literals, whose variables no later constraint or assumption will have. Learnt clauses are
    /// lost. It does nothing unless all constraints are clauses, and after an error the solver is of no more use.
    pub fn eliminate(&mut self, candidates: &[Literal], meter: &mut Meter) -> Result<(), Stop> {
        self.backtrack(0);
        if candidates.is_empty() || !self.is_clausal() || self.log.sink.is_some() || self.is_refuted {
            return Ok(());
        }
        if !self.propagate() {
            self.refute();
            return Ok(());
        }
        let open = self.open_clauses();
        let size = self.variable_count() + open.values().len();
        let _memory = meter.limits().reserve(ELIMINATING_BYTES * size)?;
        let mut formula = Formula { clauses: Vec::new(), occurrences: vec![Vec::new(); self.watches.len()] };
        for clause in open.iter() {
            formula.add(clause.iter().copied().map(Literal).collect());
            meter.spend(30 * clause.len() as u64)?;
        }
        for &literal in candidates {
            self.bill(meter)?;
            if self.trail.value(literal) != 0 {
                continue;
            }
            let Some(resolvents) = formula.resolvents(literal, &mut self.work) else { continue };
            for clause in formula.remove_clauses_with(literal) {
                self.draw(8 * (clause.len() + 1))?;
                self.eliminated.push(clause.into_iter().filter(|&other| other != literal).chain([literal]));
            }
            formula.remove_clauses_with(!literal);
            for resolvent in resolvents {
                formula.add(resolvent);
            }
            // It is in no clause now, and so it is never decided.
            self.trail.assign(!literal, Reason::Decision);
        }
        self.clauses.words.clear();
        self.watches.fill(Vec::new());
        self.implications.fill(Vec::new());
        for clause in formula.clauses.iter().filter(|clause| !clause.is_empty()) {
            self.add_clause(clause)?;
            self.bill(meter)?;
        }
        Ok(())
    }

    /// Whether each literal holds in the solution that was just found, with the variables that were taken out.
    pub(super) fn solution(&self) -> Vec<bool> {
        let mut holds: Vec<bool> = self.trail.values.iter().map(|&value| value > 0).collect();
        for clause in self.eliminated.iter().rev() {
            if let Some(&last) =
                clause.last().filter(|_| !clause.iter().any(|literal| holds[literal.index()]))
            {
                holds[last.index()] = true;
                holds[(!last).index()] = false;
            }
        }
        holds
    }
}
