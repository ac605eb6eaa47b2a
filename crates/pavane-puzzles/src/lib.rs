//! Puzzles modelled as covering problems.
