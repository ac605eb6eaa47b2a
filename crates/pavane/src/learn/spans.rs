//! Variables for sets of one item's options, such as "this task runs in that hour".
//!
//! Where several options of an item that needs just one of them share another item, only the set of them matters to
//! that other. A variable for the set lets one learnt clause speak of them all, as bounds on a start time do:
//!
//! ```text
//! a: Task h1 h2
//! b: Task h2 h3      in h2, `a or b` stands for both
//! c: Task h3 h4
//! ```

use foldhash::HashMap;

use super::literal::Literal;
use super::sink::Meaning;
use super::solver::Solver;
use super::tuning::{LEAST_SPAN, MOST_SPANNED};
use crate::Stop;
use crate::core::instance::{Bounds, Instance};
use crate::core::lists::Lists;

pub(super) struct Spans<'a> {
    columns: &'a Lists<u32>,
    /// By option: the item that it covers, if just one of its items is covered exactly once.
    owners: Vec<Option<u32>>,
    literals: HashMap<Vec<u32>, Literal>,
}

impl<'a> Spans<'a> {
    pub fn new(instance: &Instance, columns: &'a Lists<u32>) -> Self {
        let owner = |items: &[u32]| {
            let mut exact =
                items.iter().copied().filter(|&item| instance.bounds[item as usize] == Bounds::ONCE);
            exact
                .next()
                .filter(|&item| exact.next().is_none() && columns[item as usize].len() <= MOST_SPANNED)
        };
        Self { columns, owners: instance.options.iter().map(owner).collect(), literals: HashMap::default() }
    }

    /// Literals of which as many hold as of an item's `options`. `own` has the literal of each option.
    pub fn gather(
        &mut self,
        item: u32,
        mut options: Vec<u32>,
        own: &[Option<Literal>],
        solver: &mut Solver,
    ) -> Result<Vec<Literal>, Stop> {
        let literal = |option: &u32| own[*option as usize];
        let owner = |option: &u32| self.owners[*option as usize].filter(|&owner| owner != item);
        options.sort_by_key(owner);
        solver.work += 10 * options.len() as u64;
        let mut literals = Vec::new();
        for span in options.chunk_by(|one, other| owner(one) == owner(other)) {
            let Some(owner) = owner(&span[0]).filter(|_| span.len() >= LEAST_SPAN) else {
                literals.extend(span.iter().filter_map(literal));
                continue;
            };
            if let Some(&known) = self.literals.get(span) {
                literals.push(known);
                continue;
            }
            let any = solver.add_variable(Meaning::Auxiliary)?;
            let mut inside = vec![!any];
            let mut outside = vec![any];
            for option in &self.columns[owner as usize] {
                let side = if span.binary_search(option).is_ok() { &mut inside } else { &mut outside };
                side.extend(literal(option));
            }
            for side in [&inside, &outside] {
                solver.add_clause(side)?;
                for &option in &side[1..] {
                    solver.add_clause(&[!option, !side[0]])?;
                }
            }
            self.literals.insert(span.to_vec(), any);
            literals.push(any);
        }
        Ok(literals)
    }
}
