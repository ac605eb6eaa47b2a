//! `pavane._native`. It works on numbers; the package in `python/` puts the caller's names on them.

mod build;
mod call;
mod feed;
mod packing;
mod problem;
mod proof;
mod read;
mod sheet;
mod solutions;
mod sudoku;
mod sudoku_grades;
mod wanted;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        build::{from_arrays, from_options},
        feed::note_fork,
        packing::{Packings, Puzzle},
        problem::Core,
        read::{parse, read, with_costs},
        sheet::sudoku_sheet,
        solutions::Solutions,
        sudoku::Grid,
        sudoku_grades::{SudokuHint, sudoku_forms, sudoku_grade, sudoku_grades, sudoku_steps},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Writes a file, and replaces an old one only once the new one is whole.
    #[pyfunction]
    fn save(path: std::path::PathBuf, text: &str) -> std::io::Result<()> {
        let mut file = pavane::replace::Replacement::new(&path)?;
        std::io::Write::write_all(&mut file, text.as_bytes())?;
        file.commit()
    }

    /// Runs the `pavane` command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| pavane_cli::run(arguments))
    }
}
