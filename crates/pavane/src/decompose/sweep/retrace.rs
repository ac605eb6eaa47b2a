//! Turns the states of a finished sweep into a diagram.

use foldhash::HashMap;

use super::steps::{Brood, NO_OPTION, State, Steps};
use crate::decompose::diagram::{Diagram, push_branch};
use crate::decompose::tuning::LEAST_ROOM;
use crate::{Meter, Stop};

/// Goes back through each step's states, and links each to those of its children that lead to
/// solutions. No child is more than `reach` steps on. None if the diagram passes the memory limit.
pub(super) fn retrace<const W: usize>(
    steps: &Steps<W>,
    mut history: Vec<Vec<u64>>,
    reach: usize,
    meter: &mut Meter,
) -> Result<Option<Diagram>, Stop> {
    let mut diagram = Diagram::default();
    let mut brood = Brood::default();
    let mut words = Vec::new();
    let mut links = Vec::new();
    let mut nodes: Vec<HashMap<State<W>, u32>> = vec![HashMap::default(); steps.steps.len()];
    let mut history_bytes: usize = history.iter().map(|states| 8 * states.capacity()).sum();
    history.truncate(nodes.len());
    while let Some(states) = history.pop() {
        let step = history.len();
        for block in states.as_chunks::<W>().0.chunks(64) {
            links.clear();
            steps.children(step, block.iter().copied(), &mut brood, |next, children| {
                for child in children {
                    let node = nodes.get(next).map(|nodes| nodes.get(&child.state).copied());
                    links.extend((node != Some(None)).then_some((child.source, child.place, node.flatten())));
                }
            });
            links.sort_unstable();
            for links in links.chunk_by(|a, b| a.0 == b.0) {
                words.clear();
                for &(_, place, node) in links {
                    let option =
                        Some(steps.steps[step].options[place as usize]).filter(|&it| it != NO_OPTION);
                    push_branch(&mut words, option.as_slice(), node.as_slice());
                }
                nodes[step].insert(block[links[0].0 as usize], diagram.add(&words));
            }
            meter.spend(100 * links.len() as u64 + 1000)?;
            if diagram.bytes() + history_bytes > (meter.limits().memory_left() / 4 * 3).max(LEAST_ROOM) {
                return Ok(None);
            }
        }
        history_bytes -= 8 * states.capacity();
        nodes.get_mut(step + reach).map(std::mem::take);
    }
    if nodes[0].is_empty() {
        diagram.add(&[]);
    }
    Ok(Some(diagram))
}
