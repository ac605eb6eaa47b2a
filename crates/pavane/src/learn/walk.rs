//! Local search for phases: flips a variable of a false clause, the more likely the fewer clauses that breaks
//! (probSAT: Balint and Schöning, 2012). If it satisfies all, the search that follows its phases meets no conflict.

use fastrand::Rng;

use super::clauses::Kind;
use super::literal::Literal;
use super::solver::Solver;
use super::tuning::{BREAK_BASES, LONGEST_WALK, SHORT_WALKING_PART, WALKING_PART};
use crate::core::lists::Lists;
use crate::core::sparse_set::SparseSet;
use crate::{Meter, Stop};

/// The bytes of a walk, for each word of a clause and each implication.
const WALK_BYTES: usize = 32;
/// More broken clauses than this count as this many.
const MOST_BREAKS: usize = 31;

struct Walk {
    clauses: Lists<u32>,
    /// The clauses of each literal.
    occurrences: Lists<u32>,
    /// For each clause, how many literals are true, and the exclusive or of their variables.
    support: Vec<(u32, u32)>,
    /// For each variable, the clauses that it alone satisfies.
    breaks: Vec<u32>,
    unsatisfied: SparseSet,
    /// By the number of breaks.
    chances: [f32; MOST_BREAKS + 1],
}

impl Walk {
    fn new(clauses: Lists<u32>, values: &[bool]) -> Self {
        let longest = clauses.iter().map(<[u32]>::len).max().unwrap_or(0);
        let base = BREAK_BASES[longest.min(BREAK_BASES.len() - 1)];
        let mut walk = Self {
            occurrences: clauses.transposed(2 * values.len()),
            support: vec![(0, 0); clauses.len()],
            breaks: vec![0; values.len()],
            unsatisfied: SparseSet::full(clauses.len()),
            chances: std::array::from_fn(|breaks| base.powi(-(breaks as i32))),
            clauses,
        };
        for (variable, &value) in values.iter().enumerate() {
            walk.satisfy(Literal::new(variable, value));
        }
        walk
    }

    fn satisfy(&mut self, literal: Literal) {
        for &clause in &self.occurrences[literal.index()] {
            let (count, holders) = &mut self.support[clause as usize];
            if *count == 0 {
                self.unsatisfied.remove(clause);
                self.breaks[literal.variable()] += 1;
            } else if *count == 1 {
                self.breaks[*holders as usize] -= 1;
            }
            *count += 1;
            *holders ^= literal.variable() as u32;
        }
    }

    fn falsify(&mut self, literal: Literal) {
        for &clause in &self.occurrences[literal.index()] {
            let (count, holders) = &mut self.support[clause as usize];
            *count -= 1;
            *holders ^= literal.variable() as u32;
            if *count == 0 {
                self.unsatisfied.insert(clause);
                self.breaks[literal.variable()] -= 1;
            } else if *count == 1 {
                self.breaks[*holders as usize] += 1;
            }
        }
    }

    /// Makes a literal of a false clause true, and returns it with the work.
    fn flip(&mut self, random: &mut Rng) -> (Literal, u64) {
        let unsatisfied = self.unsatisfied.members();
        let clause = &self.clauses[unsatisfied[random.u32(..unsatisfied.len() as u32) as usize] as usize];
        let chance = |it: u32| self.chances[(self.breaks[Literal(it).variable()] as usize).min(MOST_BREAKS)];
        let mut left = random.f32() * clause.iter().map(|&literal| chance(literal)).sum::<f32>();
        let drawn = clause.iter().find(|&&literal| {
            left -= chance(literal);
            left < 0.0
        });
        let literal = Literal(*drawn.unwrap_or(&clause[0]));
        let visits = self.occurrences[literal.index()].len() + self.occurrences[(!literal).index()].len();
        let work = 40 + 4 * clause.len() + 8 * visits;
        self.falsify(!literal);
        self.satisfy(literal);
        (literal, work as u64)
    }
}

impl Solver<'_> {
    /// The given clauses and all of two literals, less what is settled.
    pub(super) fn open_clauses(&self) -> Lists<u32> {
        let mut clauses = Lists::default();
        let mut add = |literals: &[Literal]| {
            if !literals.iter().any(|&literal| self.holds(literal)) {
                clauses.push(literals.iter().filter(|&&it| self.trail.value(it) == 0).map(|it| it.0));
            }
        };
        for clause in self.clauses.of_kind(Kind::Given) {
            add(self.clauses.literals(clause));
        }
        for (cause, implications) in (0..).map(Literal).zip(&self.implications) {
            for &implied in implications.iter().filter(|&&implied| !cause < implied) {
                add(&[!cause, implied]);
            }
        }
        clauses
    }

    /// With nothing decided but the assumptions: leaves the best values that it meets as the saved phases. It walks
    /// only where all constraints are clauses, and no variable is out of scope.
    pub(super) fn walk(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        if !self.is_clausal() || self.trail.level() < self.assumed_level() || !self.heap.holds_all() {
            return Ok(());
        }
        let implications: usize = self.implications.iter().map(Vec::len).sum();
        let given: usize = self.clauses.of_kind(Kind::Given).map(|it| self.clauses.span(it).len()).sum();
        let Ok(_memory) = meter.limits().reserve(WALK_BYTES * (implications + given)) else { return Ok(()) };
        let part = if implications > given { SHORT_WALKING_PART } else { WALKING_PART };
        let budget = (((self.work - self.schedule.walked_work) as f64 * part) as u64).min(LONGEST_WALK);
        let mut walk = Walk::new(self.open_clauses(), &self.phases.saved);
        self.work += 20 * (implications + given) as u64;
        let until = self.work + budget;
        let mut fewest = walk.unsatisfied.members().len();
        let mut values = self.phases.saved.clone();
        while fewest > 0 && self.work < until {
            let (literal, work) = walk.flip(&mut self.random);
            values[literal.variable()] = literal.is_positive();
            self.work += work;
            self.statistics.flips += 1;
            if walk.unsatisfied.members().len() < fewest {
                fewest = walk.unsatisfied.members().len();
                self.phases.saved.copy_from_slice(&values);
                self.work += values.len() as u64 / 16;
            }
            self.bill(meter)?;
        }
        self.schedule.walked_work = self.work;
        Ok(())
    }
}
