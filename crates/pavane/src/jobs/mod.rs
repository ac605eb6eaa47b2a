//! Checkpoints and parts of a long run.
