//! A room of walls: set the fewest bombs that, going off together, destroy every ordinary wall.
//!
//! A bomb on an empty cell blasts in four directions up to the first wall. Each ordinary wall is an item, and
//! each empty cell an option that covers the walls in its sight.
//!
//! ```
//! use pavane_puzzles::bombs::Room;
//!
//! let room = Room::new(&["*#*", "#.#", "*.*"])?;
//! let fewest = room.clear(&pavane::Settings::default()).complete()?;
//! assert_eq!(fewest.expect("every wall is in reach").chosen, [(1, 1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use pavane::{ItemId, ItemKind, Outcome, Problem, Settings};

use crate::error::bail;
use crate::fewest::fewest;
use crate::names::name_briefly;
use crate::{Error, Fewest, Result};

/// A room, ready to solve.
#[derive(Clone, Debug)]
pub struct Room {
    problem: Problem,
    /// The row and column of each option.
    places: Vec<(usize, usize)>,
}

impl Room {
    /// A room from its rows: `*` is concrete, `#` an ordinary wall and `.` empty.
    pub fn new(rows: &[impl AsRef<str>]) -> Result<Self> {
        let height = rows.len();
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let mut problem = Problem::new();
        let mut empty = Vec::new();
        let mut walls = Vec::new();
        for (r, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            if let Some(other) = row.chars().find(|c| !"*#.".contains(*c)) {
                bail!("`{other}` in row {} is none of * (concrete), # (wall) and . (empty)", r + 1);
            }
            if row.len() != width {
                bail!("row {} has {} cells, and the first has {width}", r + 1, row.len());
            }
            for (c, cell) in row.bytes().enumerate() {
                let mut wall = None;
                if cell == b'#' {
                    let item = problem.add_item(ItemKind::ONCE).map_err(Error::new)?;
                    name_briefly(&mut problem, item, &format!("r{}c{}", r + 1, c + 1));
                    wall = Some(item);
                }
                walls.push(wall);
                empty.push(cell == b'.');
            }
        }
        let mut in_sight: Vec<[Option<ItemId>; 4]> = vec![[None; 4]; walls.len()];
        let rows = (0..height).map(|r| (0, (0..width).map(|c| r * width + c).collect::<Vec<_>>()));
        let columns = (0..width).map(|c| (2, (0..height).map(|r| r * width + c).collect()));
        for (axis, mut line) in rows.chain(columns) {
            for direction in [axis, axis + 1] {
                let mut last = None;
                for &cell in &line {
                    if empty[cell] { in_sight[cell][direction] = last } else { last = walls[cell] }
                }
                line.reverse();
            }
        }
        let mut places = Vec::new();
        for (cell, walls) in in_sight.into_iter().enumerate().filter(|(_, walls)| *walls != [None; 4]) {
            problem.add_option(walls.into_iter().flatten()).map_err(Error::new)?;
            places.push((cell / width, cell % width));
        }
        Ok(Self { problem, places })
    }

    /// The room as a minimum cover.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The rows and columns, from 0, of the fewest bombs; none if some wall is out of reach.
    pub fn clear(&self, settings: &Settings) -> Outcome<Option<Fewest<(usize, usize)>>> {
        fewest(&self.problem, settings, |option| self.places[option])
    }
}
