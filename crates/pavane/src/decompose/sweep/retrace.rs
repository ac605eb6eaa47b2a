//! Goes back through the states of a finished sweep, and sums for each what its children lead to. States that lead
//! to no solution cost next to nothing this way.

use foldhash::{HashMap, HashMapExt};

use super::steps::{Brood, State, Steps};
use crate::core::instance::Instance;
use crate::decompose::Counted;
use crate::decompose::diagram::{Diagram, push_branch};
use crate::decompose::encoding::NO_OPTION;
use crate::decompose::sums::Polynomial;
use crate::decompose::tuning::LEAST_ROOM;
use crate::{Meter, Stop};

/// What is kept of the ways from a state to the end.
pub(super) trait Ways {
    type Value;

    /// For the end itself.
    fn end(&mut self) -> Self::Value;
    /// For a state with these options, or [`NO_OPTION`], each with what it leads to. Also the bytes that it holds.
    fn sum(&mut self, links: &mut [(u32, &Self::Value)]) -> (Self::Value, usize);
    /// Beside the values.
    fn bytes(&self) -> usize;
    fn finish(self, start: Option<Self::Value>) -> Counted;
}

#[derive(Default)]
pub(super) struct AsDiagram {
    diagram: Diagram,
    words: Vec<u32>,
}

impl Ways for AsDiagram {
    type Value = u32;

    fn end(&mut self) -> u32 {
        push_branch(&mut self.words, &[], &[]);
        self.diagram.add(&self.words)
    }

    fn sum(&mut self, links: &mut [(u32, &u32)]) -> (u32, usize) {
        // So that a rank means one solution, however the states were grouped.
        links.sort_unstable();
        self.words.clear();
        for &(option, &node) in &*links {
            push_branch(&mut self.words, Some(option).filter(|&it| it != NO_OPTION).as_slice(), &[node]);
        }
        (self.diagram.add(&self.words), 0)
    }

    fn bytes(&self) -> usize {
        self.diagram.bytes()
    }

    fn finish(mut self, start: Option<u32>) -> Counted {
        if start.is_none() {
            self.diagram.add(&[]);
        }
        self.diagram.into()
    }
}

pub(super) struct ByCost<'a>(pub &'a Instance);

impl Ways for ByCost<'_> {
    type Value = Polynomial;

    fn end(&mut self) -> Polynomial {
        Polynomial::monomial(0)
    }

    #[inline(always)]
    fn sum(&mut self, links: &mut [(u32, &Polynomial)]) -> (Polynomial, usize) {
        let sum = Polynomial::sum(links.iter().map(|&(option, rest)| (self.0.cost_of(&[option]), rest)));
        let bytes = sum.bytes();
        (sum, bytes)
    }

    fn bytes(&self) -> usize {
        0
    }

    fn finish(self, start: Option<Polynomial>) -> Counted {
        start.unwrap_or_default().into()
    }
}

/// The states of each step.
#[derive(Default)]
pub(super) struct History {
    /// Each with the last step that a child of these or earlier states went to.
    steps: Vec<(Vec<u64>, usize)>,
    pub bytes: usize,
}

impl History {
    pub fn push(&mut self, states: Vec<u64>, farthest: usize) {
        self.bytes += 8 * states.capacity();
        self.steps.push((states, farthest));
    }
}

/// `None` if it passes the memory limit.
pub(super) fn retrace<const W: usize, T: Ways>(
    steps: &Steps<W>,
    mut history: History,
    mut ways: T,
    meter: &mut Meter,
) -> Result<Option<Counted>, Stop> {
    let end = ways.end();
    let mut brood = Brood::default();
    // By step, with their bytes.
    let mut values: Vec<(HashMap<State<W>, T::Value>, usize)> = Vec::new();
    values.resize_with(steps.steps.len(), Default::default);
    let mut bytes = history.bytes;
    history.steps.truncate(values.len());
    while let Some((states, farthest)) = history.steps.pop() {
        let step = history.steps.len();
        let unreachable = values.drain(values.len().min(farthest.max(step) + 1)..);
        bytes -= unreachable.map(|(_, bytes)| bytes).sum::<usize>();
        let options = &steps.steps[step].options;
        let mut own = HashMap::with_capacity(states.len() / W);
        let mut own_bytes = own.capacity() * size_of::<(State<W>, T::Value)>();
        let mut lanes = vec![Vec::new(); 64.min(states.len())];
        for block in states.as_chunks::<W>().0.chunks(64) {
            steps.children(step, block.iter().copied(), &mut brood, |next, children| {
                for child in children {
                    let value = match next == steps.steps.len() {
                        true => Some(&end),
                        false => values[next].0.get(&child.state),
                    };
                    lanes[child.source as usize]
                        .extend(value.map(|value| (options[child.place as usize], value)));
                }
            });
            let mut work = 1000;
            for (links, &state) in lanes.iter_mut().zip(block).filter(|(links, _)| !links.is_empty()) {
                let (value, bytes) = ways.sum(links);
                own.insert(state, value);
                own_bytes += bytes;
                work += links.len() * (50 + bytes / 16);
                links.clear();
            }
            meter.spend(work as u64)?;
            if bytes + own_bytes + ways.bytes() > (meter.limits().memory_left() / 4 * 3).max(LEAST_ROOM) {
                return Ok(None);
            }
        }
        bytes = bytes + own_bytes - 8 * states.capacity();
        values[step] = (own, own_bytes);
    }
    let start = values.swap_remove(0).0.into_values().next();
    Ok(Some(ways.finish(start)))
}
