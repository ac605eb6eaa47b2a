//! Work that outlives a process: checkpoints to resume from, and parts to share among machines.
//!
//! ```
//! use pavane::jobs::{self, Balance};
//!
//! let problem = pavane::format::parse("A: 1\nB: 1\nC: 2\nD: 2\nE: 1 2\n", None)?.problem;
//! let parts = jobs::split(&problem, 3, Balance::Solutions, &Default::default())?;
//! let counts = parts.iter().map(|part| part.of(&problem).count());
//! assert_eq!(counts.sum::<pavane::BigUint>(), problem.count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "files")]
mod cheapest;
#[cfg(feature = "files")]
mod checkpoint;
#[cfg(feature = "files")]
mod merge;
mod part;
#[cfg(feature = "files")]
mod resume;
mod split;
mod stamp;
mod tables;

use std::path::{Path, PathBuf};

#[cfg(feature = "files")]
pub use checkpoint::Checkpoint;
#[cfg(feature = "files")]
pub use merge::{Merged, merge, merge_stamped};
pub use part::{Part, Place};
#[cfg(feature = "files")]
pub use resume::SolutionFile;
pub use split::{Balance, MAX_PARTS, split};
pub use stamp::{Stamp, Stamped};
use xxhash_rust::xxh3::Xxh3;

use crate::Problem;

/// A file of a long run cannot be used or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct JobError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    #[source]
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

impl JobError {
    fn new(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { path: path.into(), cause: cause.into() }
    }
}

/// A hash of all but the names, the same on every machine.
fn fingerprint(problem: &Problem) -> String {
    let mut hash = Xxh3::new();
    let mut add = |numbers: [u32; 2]| hash.update(numbers.map(u32::to_le_bytes).as_flattened());
    add([problem.item_count() as u32, problem.cost_decimals().into()]);
    for item in problem.items() {
        add(if problem.kind(item).is_primary() { problem.kind(item).bounds().into() } else { [1, 0] });
    }
    for option in problem.options() {
        let cost = problem.cost_units(option);
        for shift in [0, 64] {
            add([(cost >> shift) as u32, (cost >> (shift + 32)) as u32]);
        }
        for (item, colour) in problem.entries(option) {
            add([item.index() as u32, colour.map_or(0, |colour| colour.index() as u32 + 1)]);
        }
        add([u32::MAX; 2]);
    }
    format!("{:032x}", hash.digest128())
}
