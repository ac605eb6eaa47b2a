//! Counts true literals in unary, in a tree of clauses (Bailleux and Boufkhad, 2003) that grows only as high as it is
//! asked to count (Martins et al., 2014).

use crate::Stop;
use crate::learn::{Literal, Meaning, Solver};

pub(super) struct Totaliser {
    /// How many literals it counts.
    len: usize,
    /// The one at place `k` holds if more than `k` of them do.
    outputs: Vec<Literal>,
    halves: Option<Box<[Totaliser; 2]>>,
}

impl Totaliser {
    /// Neighbours in `inputs` are added up first.
    pub fn new(inputs: &[Literal]) -> Self {
        if let [only] = *inputs {
            return Self { len: 1, outputs: vec![only], halves: None };
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        Self { len: inputs.len(), outputs: Vec::new(), halves: Some(Box::new([left, right].map(Self::new))) }
    }

    /// A literal that holds if `count` of the inputs do, from 1 to all.
    pub fn at_least(&mut self, count: usize, solver: &mut Solver) -> Result<Literal, Stop> {
        while self.outputs.len() < count {
            let [left, right] = &mut **self.halves.as_mut().expect("a leaf has its output");
            let total = self.outputs.len() + 1;
            let output = solver.add_variable(Meaning::Auxiliary)?;
            for from_left in total.saturating_sub(right.len)..=total.min(left.len) {
                let mut clause = vec![output];
                for (half, part) in [(&mut *left, from_left), (&mut *right, total - from_left)] {
                    if part > 0 {
                        clause.push(!half.at_least(part, solver)?);
                    }
                }
                solver.add_clause(&clause)?;
            }
            self.outputs.push(output);
        }
        Ok(self.outputs[count - 1])
    }

    /// The variables that it has added.
    pub fn collect_variables(&self, variables: &mut Vec<usize>) {
        if let Some(halves) = &self.halves {
            variables.extend(self.outputs.iter().map(|output| output.variable()));
            for half in halves.iter() {
                half.collect_variables(variables);
            }
        }
    }
}
