//! Goes back through the states of a finished sweep, and sums for each what its children lead to. States that lead
//! to no solution cost next to nothing this way.

use std::collections::VecDeque;

use super::steps::{Brood, State, Steps};
use crate::core::instance::Instance;
use crate::decompose::Counted;
use crate::decompose::diagram::{Diagram, push_branch};
use crate::decompose::encoding::NO_OPTION;
use crate::decompose::sums::{Polynomial, PolynomialList};
use crate::decompose::tuning::{LEAST_ROOM, NEAR_STATES};
use crate::{Meter, Stop};

/// One way on from a state: an option or [`NO_OPTION`], the step that it leads to, and the value of the state there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    option: u32,
    step: u32,
    value: u32,
}

/// Keeps a value for the ways from each state to the end. The end's own is number 0, at the step after the last.
pub(super) trait Ways {
    /// Comes before the states of `step`. Values past the `farthest` step are no longer needed.
    fn begin(&mut self, _step: usize, _farthest: usize) {}
    /// Makes the value of a state, and returns its number.
    fn sum(&mut self, links: &mut [Link], meter: &mut Meter) -> u32;
    fn bytes(&self) -> usize;
    fn finish(self, start: Option<u32>) -> Counted;
}

pub(super) struct AsDiagram {
    diagram: Diagram,
    words: Vec<u32>,
}

impl AsDiagram {
    pub fn new() -> Self {
        let mut own = Self { diagram: Diagram::default(), words: Vec::new() };
        push_branch(&mut own.words, &[], &[]);
        own.diagram.add(&own.words);
        own
    }
}

impl Ways for AsDiagram {
    fn sum(&mut self, links: &mut [Link], meter: &mut Meter) -> u32 {
        meter.charge(80 * links.len() as u64);
        // So that a rank means one solution, however the states were grouped.
        links.sort_unstable();
        self.words.clear();
        for link in links {
            push_branch(
                &mut self.words,
                Some(link.option).filter(|&it| it != NO_OPTION).as_slice(),
                &[link.value],
            );
        }
        self.diagram.add(&self.words)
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

pub(super) struct ByCost<'a> {
    instance: &'a Instance,
    step: usize,
    own: PolynomialList,
    /// From the next step on.
    later: VecDeque<PolynomialList>,
    /// Fresh memory is slow, so lists are used again.
    spare: Vec<PolynomialList>,
    /// Of all but its own.
    bytes: usize,
}

impl<'a> ByCost<'a> {
    pub fn new(instance: &'a Instance, steps: usize) -> Self {
        let mut own = PolynomialList::default();
        own.push(Polynomial::monomial(0));
        Self { instance, step: steps, own, later: VecDeque::new(), spare: Vec::new(), bytes: 0 }
    }
}

impl Ways for ByCost<'_> {
    fn begin(&mut self, step: usize, farthest: usize) {
        for _ in step..self.step {
            self.bytes += self.own.bytes();
            self.later.push_front(std::mem::take(&mut self.own));
        }
        self.step = step;
        self.spare.extend(self.later.drain(self.later.len().min(farthest - step)..));
        self.own = self.spare.pop().unwrap_or_default();
        self.bytes -= self.own.bytes();
        self.own.clear();
    }

    #[inline(always)]
    fn sum(&mut self, links: &mut [Link], meter: &mut Meter) -> u32 {
        let before = self.own.work();
        let part = |link: &Link| {
            (
                &self.later[link.step as usize - self.step - 1],
                link.value,
                self.instance.cost_of(&[link.option]),
            )
        };
        let value = self.own.push_sum(links.iter().map(part));
        meter.charge(links.len() as u64 * (20 + self.own.work() - before));
        value
    }

    fn bytes(&self) -> usize {
        self.bytes + 2 * self.own.bytes()
    }

    fn finish(self, start: Option<u32>) -> Counted {
        start.map(|start| self.own.get(start)).unwrap_or_default().into()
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

/// The states of one step that lead to solutions, with their values. They ascend, and then so do their children in long
/// runs, so that memory is read in order.
#[derive(Clone, Default)]
struct Live<const W: usize> {
    states: Vec<State<W>>,
    values: Vec<u32>,
    /// Where the last search ended.
    cursor: usize,
}

impl<const W: usize> Live<W> {
    fn bytes(&self) -> usize {
        8 * W * self.states.capacity() + 4 * self.values.capacity()
    }

    #[inline(always)]
    fn find(&mut self, state: &State<W>) -> Option<u32> {
        let near = &self.states[self.cursor..self.states.len().min(self.cursor + NEAR_STATES)];
        self.cursor = match near {
            [first, .., last] if first <= state && state <= last => {
                self.cursor + near.iter().filter(|&it| it < state).count()
            }
            _ => self.states.partition_point(|other| other < state),
        };
        (self.states.get(self.cursor) == Some(state)).then(|| self.values[self.cursor])
    }
}

/// `None` if it passes the memory limit.
pub(super) fn retrace<const W: usize>(
    steps: &Steps<W>,
    mut history: History,
    mut ways: impl Ways,
    meter: &mut Meter,
) -> Result<Option<Counted>, Stop> {
    let mut brood = Brood::default();
    let mut lanes = vec![Vec::new(); 64];
    let mut values: Vec<Live<W>> = vec![Live::default(); steps.steps.len()];
    values.push(Live { states: vec![[0; W]], values: vec![0], cursor: 0 });
    let mut bytes = history.bytes + values[steps.steps.len()].bytes();
    history.steps.truncate(steps.steps.len());
    while let Some((mut words, farthest)) = history.steps.pop() {
        let step = history.steps.len();
        ways.begin(step, farthest);
        bytes -= values.drain(values.len().min(farthest + 1)..).map(|live| live.bytes()).sum::<usize>();
        let options = &steps.steps[step].options;
        let states = words.as_chunks_mut::<W>().0;
        meter.spend(20 * states.len() as u64)?;
        states.sort_unstable();
        let mut own = Live::default();
        for block in states.chunks(64) {
            steps.children(step, block.iter().copied(), &mut brood, |next, children| {
                for child in children {
                    let link =
                        |value| Link { option: options[child.place as usize], step: next as u32, value };
                    lanes[child.source as usize].extend(values[next].find(&child.state).map(link));
                }
            });
            for (links, &state) in lanes.iter_mut().zip(block).filter(|(links, _)| !links.is_empty()) {
                own.states.push(state);
                own.values.push(ways.sum(links, meter));
                links.clear();
            }
            meter.spend(500 + 10 * std::mem::take(&mut brood.passes))?;
            if bytes + 2 * own.bytes() + ways.bytes() > (meter.limits().memory_left() / 4 * 3).max(LEAST_ROOM)
            {
                return Ok(None);
            }
        }
        bytes = bytes + own.bytes() - 8 * words.capacity();
        values[step] = own;
    }
    Ok(Some(ways.finish(values[0].values.first().copied())))
}
