//! Variables, which are numbered from 0, and their negations.

/// Twice its variable, and one more if it is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal(pub(super) u32);

impl Literal {
    #[inline(always)]
    pub fn new(variable: usize, is_positive: bool) -> Self {
        Self(2 * variable as u32 + u32::from(!is_positive))
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline(always)]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Its place in a table of all literals.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
