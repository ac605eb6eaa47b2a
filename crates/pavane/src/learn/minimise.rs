//! Shortens a learnt clause. The literals of one level are replaced by one that implies them all, where that brings in
//! no other (shrinking: Fleury and Biere, 2021). Failing that, those that follow from the rest are dropped
//! (Sörensson and Biere, 2009).

use std::cmp::Reverse;

use super::analyse::Mark;
use super::literal::Literal;
use super::solver::Solver;
use super::trail::Reason;
use super::tuning::MINIMISING_DEPTH;

impl Solver<'_> {
    /// Works on the literals below the present level, and leaves the latest first. Returns how many levels they span.
    pub(super) fn minimise(&mut self) -> u32 {
        let mut learnt = std::mem::take(&mut self.analysis.learnt);
        learnt.sort_unstable_by_key(|&literal| Reverse(self.trail.fact(literal).place));
        self.work += 25 * learnt.len() as u64;
        let glue = self.analysis.glue(learnt.iter().map(|&literal| self.trail.fact(literal).level));
        let mut kept = 0;
        let mut start = 0;
        while start < learnt.len() {
            let level = self.trail.fact(learnt[start]).level;
            let len = learnt[start..].iter().take_while(|&&it| self.trail.fact(it).level == level).count();
            let block = start..start + len;
            start = block.end;
            if let Some(point) = self.shrink(&learnt[block.clone()]) {
                self.statistics.shrunk += len as u64 - 1;
                learnt[kept] = point;
                kept += 1;
                continue;
            }
            for place in block {
                // The earliest literal of a level has a cause on that level which the clause does not imply.
                let is_implied = self.trail.fact(learnt[place]).reason != Reason::Decision;
                if place + 1 < start && is_implied && self.causes_follow(learnt[place], 0) {
                    self.statistics.minimised += 1;
                } else {
                    learnt[kept] = learnt[place];
                    kept += 1;
                }
            }
        }
        learnt.truncate(kept);
        self.analysis.learnt = learnt;
        glue
    }

    /// One false literal that can stand for all of these, which are of one level, the latest first.
    fn shrink(&mut self, block: &[Literal]) -> Option<Literal> {
        if let [only] = *block {
            return Some(only);
        }
        if self.trail.fact(block[0]).level == self.assumed_level() {
            return None;
        }
        let mut opened = std::mem::take(&mut self.analysis.scratch);
        opened.clear();
        opened.extend(block);
        for literal in block {
            self.analysis.is_open[literal.variable()] = true;
        }
        let point = self.implication_point(&mut opened);
        for literal in &opened {
            self.analysis.is_open[literal.variable()] = false;
        }
        self.work += 10 * opened.len() as u64;
        self.analysis.scratch = opened;
        point
    }

    fn implication_point(&mut self, opened: &mut Vec<Literal>) -> Option<Literal> {
        let level = self.trail.fact(opened[0]).level;
        let mut place = self.trail.fact(opened[0]).place as usize + 1;
        for resolved in 1.. {
            let is_open = |literal: &Literal| self.analysis.is_open[literal.variable()];
            place = self.trail.literals[..place].iter().rposition(is_open)?;
            let literal = !self.trail.literals[place];
            if resolved == opened.len() {
                return Some(literal);
            }
            let mut causes = self.causes(literal);
            while let Some(cause) = causes.next(self) {
                if self.trail.fact(cause).level < level {
                    if !self.follows(cause, 1) {
                        return None;
                    }
                } else if !std::mem::replace(&mut self.analysis.is_open[cause.variable()], true) {
                    opened.push(cause);
                }
            }
        }
        None
    }

    fn causes_follow(&mut self, literal: Literal, depth: u32) -> bool {
        let mut causes = self.causes(literal);
        while let Some(cause) = causes.next(self) {
            if !self.follows(cause, depth + 1) {
                return false;
            }
        }
        true
    }

    /// Whether a literal is false wherever those of the clause are.
    #[inline(always)]
    fn follows(&mut self, literal: Literal, depth: u32) -> bool {
        let mark = self.analysis.marks[literal.variable()];
        if mark != Mark::None {
            return mark == Mark::Seen;
        }
        let fact = self.trail.fact(literal);
        if fact.level == 0 {
            return true;
        }
        let is_level_absent = self.analysis.stamps[fact.level as usize] != self.analysis.stamp;
        if is_level_absent || fact.reason == Reason::Decision || depth > MINIMISING_DEPTH {
            return false;
        }
        self.work += 20;
        let follows = self.causes_follow(literal, depth);
        self.analysis.mark(literal, if follows { Mark::Seen } else { Mark::Needed });
        follows
    }
}
