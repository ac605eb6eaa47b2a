//! What the page draws: a snapshot of the links for each step, and only the names that those show.
//!
//! Places within a window are written as one base-36 digit each, since they are most of a page's size.

use foldhash::{HashMap, HashSet};
use serde::{Serialize, Serializer};

use super::stage::Stage;
use super::window::{WHOLE_SIDE, Window};
use crate::ItemKind;
use crate::search::moves::Moves;

const RADIX: u32 = 36;
const _: () = assert!(WHOLE_SIDE < RADIX as usize);
/// Stands for a node or an item outside the window.
const OUTSIDE: char = '.';

/// Items and options go by the engine's numbers.
#[derive(Debug, Default, Serialize)]
pub(super) struct Album {
    items: Register<ShownItem>,
    options: Register<ShownOption>,
    colours: Register<String>,
    parts: Vec<Part>,
    snapshots: Vec<Snapshot>,
    #[serde(skip)]
    places: HashMap<Window, usize>,
}

/// Things by number, in the order in which they were first shown.
#[derive(Debug, Default)]
struct Register<T> {
    numbers: HashSet<usize>,
    entries: Vec<(usize, T)>,
}

impl<T> Register<T> {
    fn enter(&mut self, number: usize, make: impl FnOnce() -> T) {
        if self.numbers.insert(number) {
            self.entries.push((number, make()));
        }
    }
}

impl<T: Serialize> Serialize for Register<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The keys of a JavaScript object are text.
        serializer.collect_map(self.entries.iter().map(|(number, entry)| (number.to_string(), entry)))
    }
}

#[derive(Debug, Default, Serialize)]
struct ShownItem {
    name: String,
    min: u32,
    /// `None` if there is no upper bound.
    max: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    secondary: bool,
}

#[derive(Debug, Default, Serialize)]
struct ShownOption {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
}

/// The matrix within a window.
#[derive(Debug, Serialize)]
struct Part {
    items: Vec<u32>,
    options: Vec<u32>,
    /// The columns of each row's ones.
    ones: Vec<String>,
    /// Row, column and colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    colours: Vec<(usize, usize, usize)>,
    /// The engine's number for each node: the tops of the columns, then the ones.
    #[serde(skip)]
    nodes: Vec<u32>,
}

/// The state of a part.
#[derive(Debug, PartialEq, Serialize)]
struct Snapshot {
    part: usize,
    /// For each node: the rows above and below it, where 0 is the top, and `1` if it is linked.
    links: String,
    /// For the root and each item: the columns to its left and right, where 0 is the root.
    ring: String,
    /// For each option: `l`ive, `c`hosen, set `a`side or `g`one.
    rows: String,
    sizes: Vec<u32>,
    used: Vec<u32>,
    /// Column and colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    colours: Vec<(usize, usize)>,
    /// In the whole matrix: the items that need an option, and the live options.
    left: (usize, usize),
}

fn digit(place: usize) -> char {
    char::from_digit(place as u32, RADIX).expect("a window is small")
}

/// The place of `number` in a list that `head` stands before.
fn place_after(head: u32, list: &[u32], number: u32) -> char {
    if number == head { '0' } else { list.binary_search(&number).map_or(OUTSIDE, |place| digit(place + 1)) }
}

impl Album {
    /// The number of the part that a window shows.
    pub fn part(&mut self, stage: &Stage, window: Window) -> usize {
        if let Some(&place) = self.places.get(&window) {
            return place;
        }
        let Window { items, options } = window.clone();
        for &item in &items {
            let (min, max) = stage.bounds(item);
            self.items.enter(item as usize, || ShownItem {
                name: stage.item_name(item),
                min,
                max: (max != ItemKind::UNBOUNDED).then_some(max),
                secondary: !stage.problem.kind(stage.item_id(item)).is_primary(),
            });
        }
        let mut nodes = items.clone();
        let mut ones = vec![String::new(); options.len()];
        let mut colours = Vec::new();
        for (row, &option) in options.iter().enumerate() {
            let cost = || stage.problem.cost(stage.option_id(option)).to_string();
            self.options.enter(option as usize, || ShownOption {
                name: stage.option_name(option),
                cost: stage.problem.has_costs().then(cost),
            });
            for (node, (item, colour)) in stage.links().row(option).zip(stage.entries(option)) {
                let Ok(column) = items.binary_search(&item) else { continue };
                ones[row].push(digit(column));
                nodes.push(node as u32);
                if let Some(colour) = colour {
                    self.colours.enter(colour.index(), || stage.colour_name(colour));
                    colours.push((row, column, colour.index()));
                }
            }
        }
        self.parts.push(Part { items, options, ones, colours, nodes });
        self.places.insert(window, self.parts.len() - 1);
        self.parts.len() - 1
    }

    /// The number of a snapshot of a part as it is now.
    pub fn snapshot(&mut self, stage: &Stage, part: usize) -> usize {
        let Part { items, options, nodes, .. } = &self.parts[part];
        let links = stage.links();
        let root = links.instance().item_count() as u32;
        let top = links.nodes.first().map_or(0, |top| top.option);
        let row_of = |node: u32| place_after(top, options, links.nodes[node as usize].option);
        let node_state = |&number: &u32| {
            let node = links.nodes[number as usize];
            let is_linked = links.nodes[node.up as usize].down == number;
            [row_of(node.up), row_of(node.down), digit(is_linked.into())]
        };
        let head = |&item: &u32| links.heads[item as usize];
        let neighbours =
            |item| [head(item).left, head(item).right].map(|next| place_after(root, items, next));
        let row_state = |option: &u32| match links.is_live(*option) {
            true => 'l',
            false if stage.chosen.contains(option) => 'c',
            false if stage.aside.contains(option) => 'a',
            false => 'g',
        };
        let mut colours = Vec::new();
        for (column, &item) in items.iter().enumerate() {
            let Some(colour) = stage.colour(item) else { continue };
            self.colours.enter(colour.index(), || stage.colour_name(colour));
            colours.push((column, colour.index()));
        }
        let snapshot = Snapshot {
            part,
            links: nodes.iter().flat_map(node_state).collect(),
            ring: std::iter::once(&root).chain(items).flat_map(neighbours).collect(),
            rows: options.iter().map(row_state).collect(),
            sizes: items.iter().map(|item| head(item).size).collect(),
            used: items.iter().map(|item| head(item).used).collect(),
            colours,
            left: stage.left,
        };
        if self.snapshots.last() != Some(&snapshot) {
            self.snapshots.push(snapshot);
        }
        self.snapshots.len() - 1
    }
}
