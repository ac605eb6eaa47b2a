//! The flags that give the rules.

use std::path::PathBuf;

use anyhow::ensure;
use pavane_puzzles::sudoku::{Global, Symbols, Variant};

use crate::flags::LimitArgs;
use crate::source::read_text;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// The boxes' rows and columns, such as 2x3 [default: as square as can be]
    #[arg(long, value_name = "RxC", value_parser = Variant::parse_boxes)]
    boxes: Option<(usize, usize)>,
    /// Both long diagonals hold each digit once (Sudoku X)
    #[arg(long)]
    diagonals: bool,
    /// The shaded windows hold each digit once (Windoku)
    #[arg(long)]
    windows: bool,
    /// Cells a knight's move apart differ
    #[arg(long, alias = "antiknight")]
    anti_knight: bool,
    /// Cells that touch at a corner differ
    #[arg(long, alias = "antiking")]
    anti_king: bool,
    /// Cells that share an edge are not consecutive, unless a dot is on it
    #[arg(long, alias = "nonconsecutive")]
    non_consecutive: bool,
    /// All Kropki dots are given
    #[arg(long)]
    all_dots: bool,
    /// Five 9x9 grids that overlap in their corner boxes
    #[arg(long)]
    samurai: bool,
    /// The symbols, such as 1-9A-G, 0-F, A-P or numbers [default: by the content]
    #[arg(long, value_name = "LIST")]
    symbols: Option<Symbols>,
    /// A file of rules, such as regions, cages and lines, that hold for every puzzle
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}

impl RuleArgs {
    pub fn variant(&self, limits: &LimitArgs) -> anyhow::Result<Variant> {
        let read = |path| read_text(path, limits)?.parse::<Variant>().map_err(|error| error.in_file(path));
        let mut variant = self.rules.as_deref().map(read).transpose()?.unwrap_or_default();
        ensure!(agree(&self.boxes, &variant.boxes), "--boxes differs from the boxes in --rules");
        ensure!(agree(&self.symbols, &variant.symbols), "--symbols differs from the symbols in --rules");
        variant.boxes = self.boxes.or(variant.boxes);
        variant.diagonals |= self.diagonals;
        variant.windows |= self.windows;
        variant.samurai |= self.samurai;
        let globals = [
            (self.anti_knight, Global::AntiKnight),
            (self.anti_king, Global::AntiKing),
            (self.non_consecutive, Global::NonConsecutive),
            (self.all_dots, Global::AllDots),
        ];
        variant.globals.extend(globals.into_iter().filter_map(|(is_set, global)| is_set.then_some(global)));
        variant.symbols = self.symbols.clone().or(variant.symbols);
        Ok(variant)
    }
}
