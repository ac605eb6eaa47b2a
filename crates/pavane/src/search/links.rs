//! Dancing Links (Knuth, "Dancing Links", 2000), with colours and multiplicities.
//!
//! Each item heads a circular list of the ones in its column, and the items that still need options
//! form a ring. A node that is unlinked keeps its own links, so it can put itself back, provided
//! that things are put back in reverse order:
//!
//! ```text
//! unlink x:  down[up[x]] = down[x];  up[down[x]] = up[x]
//! relink x:  down[up[x]] = x;        up[down[x]] = x
//! ```
//!
//! Invariant: the column of an item that is not covered lists exactly its live options. An option's
//! nodes lie side by side, which does the job of left and right links.

use std::ops::Range;

use super::moves::{Choice, Moves};
use super::tuning::STARVED_SCAN;
use crate::core::instance::{Entry, Instance, PLAIN};

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub up: u32,
    pub down: u32,
    pub item: u32,
    pub option: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub left: u32,
    pub right: u32,
    /// The options in the column.
    pub size: u32,
    /// The chosen options that hold the item, and the colour that they give it.
    pub used: u32,
    colour: u32,
}

pub(crate) struct Links {
    instance: Instance,
    /// One for each item, and last the root of the ring.
    pub heads: Vec<Head>,
    /// First the top of each column, then the ones of the matrix, option by option.
    pub nodes: Vec<Node>,
    /// The options that were included or excluded.
    decided: Vec<bool>,
    work: u64,
}

impl Links {
    pub fn new(instance: Instance) -> Self {
        let items = instance.item_count() as u32;
        let head = |item| Head { left: item, right: item, size: 0, used: 0, colour: PLAIN };
        let mut heads: Vec<Head> = (0..=items).map(head).collect();
        for item in (0..items).filter(|&item| instance.bounds[item as usize].min > 0) {
            let last = std::mem::replace(&mut heads[items as usize].left, item);
            heads[last as usize].right = item;
            heads[item as usize] = Head { left: last, right: items, ..head(item) };
        }
        let mut nodes = Vec::with_capacity(instance.size() as usize);
        nodes.extend((0..items).map(|item| Node { up: item, down: item, item, option: u32::MAX }));
        for option in instance.option_numbers() {
            for &item in instance.items_of(option) {
                let node = nodes.len() as u32;
                let up = std::mem::replace(&mut nodes[item as usize].up, node);
                nodes[up as usize].down = node;
                nodes.push(Node { up, down: item, item, option });
                heads[item as usize].size += 1;
            }
        }
        Self { decided: vec![false; instance.option_count()], instance, heads, nodes, work: 0 }
    }

    /// The nodes of an option.
    pub fn row(&self, option: u32) -> Range<usize> {
        let span = self.instance.options.span(option as usize);
        let tops = self.instance.item_count();
        span.start + tops..span.end + tops
    }

    fn colour(&self, node: usize) -> u32 {
        self.instance.colours.get(node - self.instance.item_count()).copied().unwrap_or(PLAIN)
    }

    /// Takes an option out of all its columns but the one that holds the node `except`.
    fn hide(&mut self, option: u32, except: usize) {
        for node in self.row(option).filter(|&node| node != except) {
            let Node { up, down, item, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            self.heads[item as usize].size -= 1;
            self.work += 3;
        }
    }

    fn unhide(&mut self, option: u32, except: usize) {
        for node in self.row(option).filter(|&node| node != except) {
            let Node { up, down, item, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.heads[item as usize].size += 1;
        }
    }

    /// Hides the options of `item`, except those that give it this colour.
    fn cover(&mut self, Entry { item, colour }: Entry) {
        let mut node = self.nodes[item as usize].down as usize;
        while node != item as usize {
            if colour == PLAIN || colour != self.colour(node) {
                self.hide(self.nodes[node].option, node);
            }
            node = self.nodes[node].down as usize;
        }
    }

    fn uncover(&mut self, Entry { item, colour }: Entry) {
        let mut node = self.nodes[item as usize].up as usize;
        while node != item as usize {
            if colour == PLAIN || colour != self.colour(node) {
                self.unhide(self.nodes[node].option, node);
            }
            node = self.nodes[node].up as usize;
        }
    }

    /// The number of ways to choose the first option that `item` still needs.
    fn branches(&self, item: usize) -> u32 {
        let Head { size, used, .. } = self.heads[item];
        (size + 1).saturating_sub(self.instance.bounds[item].min - used)
    }

    /// Whether every column is a well-linked list of the size that its head says.
    fn is_sound(&self) -> bool {
        (0..self.instance.item_count()).all(|item| {
            let below = |&node: &usize| Some(self.nodes[node].down as usize).filter(|&next| next != item);
            let linked = |&node: &usize| self.nodes[self.nodes[node].down as usize].up as usize == node;
            std::iter::successors(Some(item), below).filter(linked).count()
                == self.heads[item].size as usize + 1
        })
    }
}

impl Moves for Links {
    fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The item with the fewest branches.
    fn choose(&mut self) -> Choice {
        debug_assert!(self.nodes.len() > 100 || self.is_sound());
        let root = self.instance.item_count();
        let mut best = Choice::Satisfied;
        let mut fewest = u32::MAX;
        let mut item = self.heads[root].right as usize;
        let mut seen = 0;
        // With a forced item in hand, a long look for a starved one costs more than it saves.
        while item != root && fewest > u32::from(seen >= STARVED_SCAN) {
            if self.branches(item) < fewest {
                best = Choice::Item(item as u32);
                fewest = self.branches(item);
            }
            item = self.heads[item].right as usize;
            seen += 1;
        }
        self.work += seen;
        best
    }

    fn candidate(&mut self, item: u32) -> Option<(u32, u32)> {
        let first = self.nodes[item as usize].down;
        let branches = self.branches(item as usize);
        (branches > 0).then(|| (self.nodes[first as usize].option, branches))
    }

    fn is_live(&self, option: u32) -> bool {
        let fits = |Entry { item, colour }| {
            let head = self.heads[item as usize];
            head.used < self.instance.bounds[item as usize].max || (colour != PLAIN && colour == head.colour)
        };
        !self.decided[option as usize] && self.instance.entries(option).all(fits)
    }

    fn include(&mut self, option: u32) {
        self.exclude(option);
        for place in self.instance.options.span(option as usize) {
            let entry = self.instance.entry(place);
            let head = &mut self.heads[entry.item as usize];
            let bounds = self.instance.bounds[entry.item as usize];
            head.used += 1;
            head.colour = entry.colour;
            let Head { left, right, used, .. } = *head;
            if used == bounds.min {
                self.heads[left as usize].right = right;
                self.heads[right as usize].left = left;
            }
            if used == bounds.max {
                self.cover(entry);
            }
        }
    }

    fn undo_include(&mut self, option: u32) {
        for place in self.instance.options.span(option as usize).rev() {
            let entry = self.instance.entry(place);
            let bounds = self.instance.bounds[entry.item as usize];
            let Head { left, right, used, .. } = self.heads[entry.item as usize];
            if used == bounds.max {
                self.uncover(entry);
            }
            if used == bounds.min {
                self.heads[left as usize].right = entry.item;
                self.heads[right as usize].left = entry.item;
            }
            self.heads[entry.item as usize].used -= 1;
        }
        self.undo_exclude(option);
    }

    fn exclude(&mut self, option: u32) {
        self.decided[option as usize] = true;
        self.hide(option, usize::MAX);
    }

    fn undo_exclude(&mut self, option: u32) {
        self.unhide(option, usize::MAX);
        self.decided[option as usize] = false;
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
