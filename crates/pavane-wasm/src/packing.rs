//! Packing puzzles.

use std::ops::ControlFlow;

use pavane::{Limits, Outcome, Settings};
use pavane_puzzles::packing::{self, ChangeRequest, Need, Packer, Packing, Painter, Placed};
use wasm_bindgen::prelude::*;

use crate::call::{Call, Result, from_js, to_js};
use crate::problem::Core;
use crate::reply::counted;

#[wasm_bindgen]
extern "C" {
    pub type Visitor;
    /// Takes a packing's layout, and says whether to go on.
    #[wasm_bindgen(method)]
    fn visit(this: &Visitor, layout: Vec<u32>) -> bool;
}

/// Each piece that is used as its length, its number, and the numbers of the cells under it.
fn layout(packing: Packing) -> Vec<u32> {
    let mut layout = Vec::new();
    for placed in packing.pieces {
        layout.extend([1 + placed.sites.len() as u32, placed.piece as u32]);
        layout.extend(placed.sites.iter().map(|&site| site as u32));
    }
    layout
}

fn packing(mut layout: &[u32]) -> Packing {
    let mut pieces = Vec::new();
    while let [length, piece, rest @ ..] = layout {
        let sites;
        (sites, layout) = rest.split_at(*length as usize - 1);
        pieces.push(Placed {
            piece: *piece as usize,
            sites: sites.iter().map(|&site| site as usize).collect(),
        });
    }
    Packing { pieces }
}

#[wasm_bindgen]
pub struct Puzzle(packing::Puzzle);

#[wasm_bindgen]
impl Puzzle {
    /// The puzzle of a file's text, or else an empty one, with some changes.
    #[wasm_bindgen(constructor)]
    pub fn new(text: Option<String>, changes: JsValue) -> Result<Puzzle> {
        let limits = Limits::start(&Settings::default());
        Ok(Self(from_js::<ChangeRequest>(changes)?.puzzle(text.as_deref(), 0, &limits)?))
    }

    /// The name of each piece, and the coordinates of each cell of the board, with whether it is blocked.
    pub fn legend(&self) -> Result<JsValue> {
        let from = usize::from(!self.0.grid.is_solid());
        let names: Vec<_> = (0..self.0.pieces.len()).map(|piece| self.0.piece_name(piece)).collect();
        let cells: Vec<_> =
            self.0.board.iter().map(|site| (&site.cell[from..], site.need == Need::Blocked)).collect();
        to_js(&(names, cells))
    }

    pub fn grid(&self) -> String {
        self.0.grid.name().into()
    }

    pub fn text(&self, layout: &[u32]) -> String {
        Painter::new(&self.0).text(&packing(layout))
    }

    pub fn problem(&self, call: &Call) -> Result<Core> {
        Ok(self.0.problem_within(&Limits::start(&call.settings()))?.into())
    }

    pub fn solve(&self, call: &Call) -> Result<Option<Vec<u32>>> {
        Ok(self.run(call, Packer::solve)?.complete()?.map(layout))
    }

    pub fn count(&self, call: &Call, is_distinct: bool) -> Result<JsValue> {
        counted(self.run(call, if is_distinct { Packer::count_distinct } else { Packer::count })?)
    }

    #[wasm_bindgen(js_name = forEach)]
    pub fn for_each(&self, call: &Call, is_distinct: bool, visitor: &Visitor) -> Result<()> {
        let visit = |packing| {
            if visitor.visit(layout(packing)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let outcome = self.run(call, |packer, settings| {
            if is_distinct {
                packer.for_each_distinct(settings, visit)
            } else {
                packer.for_each(settings, visit)
            }
        })?;
        Ok(outcome.complete().map(drop)?)
    }

    fn run<'a, T>(
        &'a self,
        call: &Call,
        job: impl FnOnce(&Packer<'a>, &Settings) -> Outcome<T>,
    ) -> Result<Outcome<T>> {
        let limits = Limits::start(&call.settings());
        Ok(job(&Packer::within(&self.0, &limits)?, &limits.rest()))
    }
}
