//! The corner of the matrix that is drawn, and the state of its links.

use serde::Serialize;

use crate::search::links::Links;
use crate::search::moves::Moves;
use crate::{ItemId, Problem};

const MOST_ITEMS: usize = 64;
const MOST_OPTIONS: usize = 100;
/// Stands for a node or an item outside the window.
const OUTSIDE: i64 = -1;

#[derive(Debug, Serialize)]
pub(super) struct Window {
    items: Vec<ShownItem>,
    options: Vec<ShownOption>,
    /// The engine's number for each node that is drawn: the tops of the columns, then the ones.
    #[serde(skip)]
    nodes: Vec<u32>,
    #[serde(skip)]
    state: Vec<i64>,
}

#[derive(Debug, Serialize)]
struct ShownItem {
    name: String,
    min: u32,
    max: u32,
}

#[derive(Debug, Serialize)]
struct ShownOption {
    name: String,
    cost: Option<String>,
    /// Each item, and the colour that the option gives it.
    ones: Vec<(u32, Option<String>)>,
}

impl Window {
    /// `items` gives the problem's item for each of the engine's.
    pub fn new(problem: &Problem, links: &Links, items: &[ItemId]) -> Self {
        let shown = &items[..items.len().min(MOST_ITEMS)];
        let column = |&item: &ItemId| {
            let (min, max) = problem.kind(item).bounds();
            ShownItem { name: problem.item_name(item).into(), min, max }
        };
        let mut nodes: Vec<u32> = (0..shown.len() as u32).collect();
        let mut options = Vec::new();
        for row in links.instance().option_numbers().take(MOST_OPTIONS) {
            let option = links.instance().origin.id(row);
            let mut ones = Vec::new();
            for node in links.row(row) {
                let column = links.nodes[node].item;
                let Some(&item) = shown.get(column as usize) else { continue };
                let colour = problem.entries(option).find(|entry| entry.0 == item).and_then(|entry| entry.1);
                ones.push((column, colour.map(|colour| problem.colour_name(colour).into())));
                nodes.push(node as u32);
            }
            let cost = problem.has_costs().then(|| problem.cost(option).to_string());
            options.push(ShownOption { name: problem.option_name(option).into(), cost, ones });
        }
        Self { items: shown.iter().map(column).collect(), options, nodes, state: Vec::new() }
    }

    pub fn notice(&self, links: &Links) -> Option<String> {
        let items = links.instance().item_count();
        let options = links.instance().option_count();
        (items > self.items.len() || options > self.options.len()).then(|| {
            format!(
                "The matrix is too large to draw: the page shows {} of its {items} items and {} of its \
                 {options} options. The search runs on all of it.",
                self.items.len(),
                self.options.len()
            )
        })
    }

    /// What has changed since the last call. The state is each node's up and down link; then each item's
    /// left and right link, size and count, with the root last; then whether each option is live.
    pub fn changes(&mut self, links: &Links) -> Vec<(usize, i64)> {
        let root = links.instance().item_count();
        let shown = self.items.len();
        let node = |node: u32| self.nodes.binary_search(&node).map_or(OUTSIDE, |place| place as i64);
        let item = |item: u32| match item as usize {
            item if item == root => shown as i64,
            item if item < shown => item as i64,
            _ => OUTSIDE,
        };
        let nodes = self.nodes.iter().map(|&place| links.nodes[place as usize]);
        let heads = (0..shown).chain([root]).map(|place| links.heads[place]);
        let state: Vec<i64> = (nodes.flat_map(|one| [node(one.up), node(one.down)]))
            .chain(
                heads
                    .flat_map(|head| [item(head.left), item(head.right), head.size.into(), head.used.into()]),
            )
            .chain((0..self.options.len() as u32).map(|option| links.is_live(option).into()))
            .collect();
        let before = std::mem::replace(&mut self.state, state);
        self.state
            .iter()
            .copied()
            .enumerate()
            .filter(|(place, value)| before.get(*place) != Some(value))
            .collect()
    }
}
