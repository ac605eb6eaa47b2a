//! Disjoint sets.

use super::lists::Lists;

/// Classes of numbers, each known by its least member.
#[derive(Clone)]
pub(crate) struct Partition(Vec<u32>);

impl Partition {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    pub fn least(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.least(a);
        let b = self.least(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// At each least member its class, ascending; elsewhere nothing.
    pub fn classes(&mut self) -> Lists<u32> {
        let leasts: Vec<u32> = (0..self.0.len() as u32).map(|member| self.least(member)).collect();
        Lists::grouped(leasts.len(), 0, leasts.iter().copied().zip(0..))
    }
}
