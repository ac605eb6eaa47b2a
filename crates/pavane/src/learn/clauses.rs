//! The clauses of three literals or more, end to end in one allocation, each behind a short header.

use std::ops::Range;

use super::literal::Literal;

/// The words of a header: the length, where the last search for a watch ended, and the [`Notes`].
pub(super) const HEADER: usize = 3;

/// Where a clause's header starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ClauseId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Given,
    Learnt,
    /// A reason that a bound or a table gave. It is not watched, and goes at the next sweep.
    Passing,
    Dropped,
}

#[derive(Clone, Copy)]
pub(super) struct Notes {
    pub kind: Kind,
    /// The fewest levels that its literals have been seen to span (Audemard and Simon, 2009).
    pub glue: u8,
    /// The reductions that it will outlast without being used.
    pub lives: u8,
    pub is_vivified: bool,
}

impl Notes {
    pub fn of(kind: Kind) -> Self {
        Self { kind, glue: 0, lives: 0, is_vivified: false }
    }

    fn pack(self) -> Literal {
        Literal(u32::from_le_bytes([self.kind as u8, self.glue, self.lives, self.is_vivified.into()]))
    }
}

/// One of the first two literals of a clause is looked after by each of its two watches.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another of its literals. While that is true, the clause need not be fetched.
    pub blocker: Literal,
    pub clause: ClauseId,
}

#[derive(Default)]
pub(super) struct Clauses {
    pub words: Vec<Literal>,
}

impl Clauses {
    pub fn add(&mut self, literals: &[Literal], notes: Notes) -> ClauseId {
        let end = self.words.len();
        self.words.resize(end + HEADER + literals.len(), Literal::default());
        self.write(end, literals, notes)
    }

    /// Puts a clause over the words from this place on.
    pub fn write(&mut self, place: usize, literals: &[Literal], notes: Notes) -> ClauseId {
        let (header, rest) = self.words[place..].split_at_mut(HEADER);
        header.copy_from_slice(&[Literal(literals.len() as u32), Literal(2), notes.pack()]);
        rest[..literals.len()].copy_from_slice(literals);
        ClauseId(place as u32)
    }

    /// Where its literals lie in `words`.
    #[inline(always)]
    pub fn span(&self, clause: ClauseId) -> Range<usize> {
        let start = clause.0 as usize + HEADER;
        start..start + self.words[clause.0 as usize].index()
    }

    #[inline(always)]
    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.words[self.span(clause)]
    }

    #[inline]
    pub fn notes(&self, clause: ClauseId) -> Notes {
        let [kind, glue, lives, is_vivified] = self.words[clause.0 as usize + 2].0.to_le_bytes();
        let kind = [Kind::Given, Kind::Learnt, Kind::Passing, Kind::Dropped][usize::from(kind & 3)];
        Notes { kind, glue, lives, is_vivified: is_vivified != 0 }
    }

    #[inline]
    pub fn set_notes(&mut self, clause: ClauseId, notes: Notes) {
        self.words[clause.0 as usize + 2] = notes.pack();
    }

    /// The clause at this place in `words`, unless that is the end.
    pub fn at(&self, place: usize) -> Option<ClauseId> {
        (place < self.words.len()).then_some(ClauseId(place as u32))
    }

    /// Those of one kind, the oldest first.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = ClauseId> + Clone {
        let all = std::iter::successors(self.at(0), |&clause| self.at(self.span(clause).end));
        all.filter(move |&clause| self.notes(clause).kind == kind)
    }
}
