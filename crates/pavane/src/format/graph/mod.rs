//! Graphs, and the covering problems that they pose. Every vertex is an option.

mod edge_list;
mod numbered;

use std::borrow::Cow;

use foldhash::HashSet;
pub(super) use numbered::{has_header, question_in};

use super::orlib::add_options_by_pairs;
use crate::input::ReadError;
use crate::{Cost, ItemId, OptionId, Problem};

named_enum! {
    /// What is asked of a graph.
    pub enum GraphQuestion {
        /// Vertices that are, or are next to, every vertex.
        DominatingSet = "dominating-set",
        /// Vertices that touch every edge.
        VertexCover = "vertex-cover",
    }
}

pub(super) fn no_question() -> ReadError {
    ReadError::new("this is a graph, and nothing says what is asked of it").of_graph()
}

/// An undirected graph, with its edges as they were listed.
#[derive(Default)]
pub(super) struct Graph {
    vertices: usize,
    edges: Vec<[u32; 2]>,
    /// One for each vertex, or none where they go by their numbers from 1.
    names: Vec<String>,
    /// One for each vertex, or none.
    costs: Vec<Cost>,
}

impl Graph {
    pub fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self, ReadError> {
        if has_header(text) { numbered::parse(text, warnings) } else { edge_list::parse(text, warnings) }
    }

    fn name(&self, vertex: u32) -> Cow<'_, str> {
        self.names.get(vertex as usize).map_or_else(|| (vertex + 1).to_string().into(), Cow::from)
    }

    /// Keeps the first listing of each edge, in whichever direction.
    fn drop_repeats(&mut self) {
        let mut seen = HashSet::default();
        self.edges.retain(|&[u, v]| seen.insert([u.min(v), u.max(v)]));
    }

    pub fn pose(self, question: GraphQuestion) -> Result<Problem, ReadError> {
        match question {
            GraphQuestion::DominatingSet => self.dominating_set(),
            GraphQuestion::VertexCover => self.vertex_cover(),
        }
    }

    fn dominating_set(self) -> Result<Problem, ReadError> {
        let neighbours = self.edges.iter().flat_map(|&[u, v]| [(u, v), (v, u)]);
        let selves = (0..self.vertices as u32).map(|vertex| (vertex, vertex));
        let mut problem = self.cover(self.vertices, neighbours.chain(selves))?;
        for (item, name) in problem.items().zip(&self.names) {
            problem.name_item(item, name);
        }
        Ok(problem)
    }

    fn vertex_cover(mut self) -> Result<Problem, ReadError> {
        self.drop_repeats();
        let ends = (0..).zip(&self.edges).flat_map(|(edge, &[u, v])| [(u, edge), (v, edge)]);
        let mut problem = self.cover(self.edges.len(), ends)?;
        for (item, &[u, v]) in problem.items().zip(&self.edges) {
            problem.name_item(item, &format!("{}-{}", self.name(u), self.name(v)));
        }
        Ok(problem)
    }

    /// The problem in which each (vertex, item) pair is a one.
    fn cover(
        &self,
        items: usize,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
    ) -> Result<Problem, ReadError> {
        let mut problem = Problem::with_items(items).map_err(ReadError::new)?;
        let pairs = pairs.map(|(vertex, item)| (vertex, ItemId::new(item as usize)));
        add_options_by_pairs(&mut problem, self.vertices, pairs, |vertex| self.costs.get(vertex).copied())?;
        for (vertex, name) in self.names.iter().enumerate() {
            problem.name_option(OptionId::new(vertex), name);
        }
        Ok(problem)
    }
}
