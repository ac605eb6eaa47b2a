//! Learnt clauses, each watched by two of its literals.

use super::tuning::LOW_GLUE;

/// Says that an option is chosen, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub fn new(option: u32, chosen: bool) -> Self {
        Self(option << 1 | u32::from(chosen))
    }

    pub fn option(self) -> usize {
        self.0 as usize >> 1
    }

    pub fn is_chosen(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy)]
struct ClauseHeader {
    start: u32,
    len: u32,
    /// The number of decision levels that it spanned. 0 keeps it for good.
    glue: u32,
    /// The conflict in which it was last of use.
    used_at: u32,
}

#[derive(Clone, Copy)]
struct Watcher {
    clause: u32,
    /// Another of its literals: while that holds, the clause needs no look.
    blocker: Literal,
}

/// What a look at a literal's clauses found.
pub(super) enum Visit {
    /// This clause has no literal left but its first, which may be false too.
    Unit(u32),
    Done,
}

pub(super) struct Clauses {
    headers: Vec<ClauseHeader>,
    literals: Vec<Literal>,
    /// By literal, the clauses to look at when it becomes false.
    watchers: Vec<Vec<Watcher>>,
}

impl Clauses {
    pub fn new(options: usize) -> Self {
        Self { headers: Vec::new(), literals: Vec::new(), watchers: vec![Vec::new(); 2 * options] }
    }

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn literal_count(&self) -> usize {
        self.literals.len()
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        let ClauseHeader { start, len, .. } = self.headers[clause as usize];
        &self.literals[start as usize..][..len as usize]
    }

    pub fn touch(&mut self, clause: u32, now: u32) {
        self.headers[clause as usize].used_at = now;
    }

    /// Watches the first two literals.
    pub fn add(&mut self, literals: &[Literal], glue: u32, now: u32) -> u32 {
        let clause = self.headers.len() as u32;
        self.headers.push(ClauseHeader {
            start: self.literals.len() as u32,
            len: literals.len() as u32,
            glue,
            used_at: now,
        });
        self.literals.extend(literals);
        self.watchers[literals[0].index()].push(Watcher { clause, blocker: literals[1] });
        self.watchers[literals[1].index()].push(Watcher { clause, blocker: literals[0] });
        clause
    }

    /// Finds other watches for the clauses of `falsified`, from `*place` on. `truth` is 1 for a true
    /// literal and -1 for a false one.
    #[inline]
    pub fn revisit(&mut self, falsified: Literal, place: &mut usize, truth: &[i8], work: &mut u64) -> Visit {
        let mut watchers = std::mem::take(&mut self.watchers[falsified.index()]);
        let mut at = *place;
        let mut spent = 0;
        let mut visit = Visit::Done;
        while let Some(&Watcher { clause, blocker }) = watchers.get(at) {
            at += 1;
            if truth[blocker.index()] > 0 {
                continue;
            }
            let ClauseHeader { start, len, .. } = self.headers[clause as usize];
            let literals = &mut self.literals[start as usize..][..len as usize];
            let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
            watchers[at - 1].blocker = other;
            spent += 15;
            if truth[other.index()] > 0 {
                continue;
            }
            literals[0] = other;
            literals[1] = falsified;
            let Some(spare) = literals[2..].iter().position(|literal| truth[literal.index()] >= 0) else {
                visit = Visit::Unit(clause);
                break;
            };
            spent += spare;
            literals.swap(1, 2 + spare);
            at -= 1;
            self.watchers[literals[1].index()].push(watchers.swap_remove(at));
        }
        *work += (spent + 3 * (at - *place)) as u64;
        *place = at;
        self.watchers[falsified.index()] = watchers;
        visit
    }

    /// Drops the less useful half. Only moves that hold for good may be on the trail, all propagated.
    pub fn reduce(&mut self, truth: &[i8]) {
        let mut headers = std::mem::take(&mut self.headers);
        let literals = std::mem::take(&mut self.literals);
        for watchers in &mut self.watchers {
            watchers.clear();
        }
        headers.sort_by_key(|header| (header.glue > 0, header.glue > LOW_GLUE, u32::MAX - header.used_at));
        let lasting = headers.partition_point(|header| header.glue == 0);
        let mut open = Vec::new();
        for header in &headers[..lasting.max(headers.len() / 2)] {
            open.clear();
            open.extend(
                literals[header.start as usize..][..header.len as usize]
                    .iter()
                    .filter(|it| truth[it.index()] >= 0),
            );
            if open.iter().all(|literal: &Literal| truth[literal.index()] == 0) {
                self.add(&open, header.glue, header.used_at);
            }
        }
    }
}
