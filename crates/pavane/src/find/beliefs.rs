//! Chooses the option that belief propagation thinks most likely to be in a solution.
//!
//! Each option tells each of its items its odds, were that item not there. An item that needs one
//! option gives each the odds of 1 to the sum of the others'. Where constraints overlap little, as in
//! Latin squares, the fixed point comes close to the true shares of all solutions.

use fastrand::Rng;

use super::dives::Guide;
use super::tuning::{
    BELIEF_CHOICES, BELIEF_FAILURES, BELIEF_NOISE, BELIEF_ROUNDS, FIRST_BELIEF_NOISE, FIRST_BELIEF_ROUNDS,
    FIRST_TRUST, TRUST,
};
use crate::Meter;
use crate::core::instance::{Bounds, Instance};
use crate::search::sparse::Sparse;

pub(super) struct Beliefs {
    /// Beside the columns: what the item holds against the option, 1 to its odds.
    doubts: Vec<f64>,
    /// For each option, 1 to the product of its doubts.
    odds: Vec<f64>,
    is_coloured: Vec<bool>,
    /// The live ones of the items that take part, item by item.
    links: Vec<Link>,
    items: Vec<LinkRun>,
    /// The options that were live when the odds were last brought up to date.
    candidates: Vec<u32>,
    is_fresh: bool,
    /// Before the odds are brought up to date.
    choices_left: u32,
    /// At 1 this is belief propagation proper, which hardens its guesses too early; at 0, matrix scaling.
    trust: f64,
    /// How far odds are scattered. Each run draws this and `trust` anew.
    noise: f64,
}

#[derive(Clone, Copy, Default)]
struct Link {
    option: u32,
    /// Its place in the columns.
    place: u32,
    doubt: f64,
}

struct LinkRun {
    /// Where its links end.
    end: usize,
    /// The odds of staying uncovered, and 1 to the number of options that it needs.
    idle: f64,
    scale: f64,
}

impl Beliefs {
    pub fn new(instance: &Instance) -> Self {
        Self {
            doubts: vec![1.0; instance.one_count()],
            odds: vec![1.0; instance.option_count()],
            is_coloured: instance.coloured_items(),
            links: vec![Link::default(); instance.one_count() + 1],
            items: Vec::new(),
            candidates: Vec::new(),
            is_fresh: true,
            choices_left: 0,
            trust: FIRST_TRUST,
            noise: FIRST_BELIEF_NOISE,
        }
    }

    /// For each option, the chance that it is in a solution, as believed before any choice.
    pub fn chances(instance: &Instance, meter: &mut Meter) -> Vec<f32> {
        let mut beliefs = Self::new(instance);
        meter.charge(beliefs.update(&Sparse::new(instance.clone())));
        beliefs.odds.iter().map(|odds| (1.0 - 1.0 / (1.0 + odds)) as f32).collect()
    }

    /// Returns the number of links. Colours and loose upper bounds are left to propagation.
    fn gather(&mut self, state: &Sparse) -> usize {
        self.items.clear();
        self.odds.fill(1.0);
        let mut end = 0;
        for (item, (&Bounds { min, max }, &used)) in state.instance.bounds.iter().zip(&state.used).enumerate()
        {
            if self.is_coloured[item] || used >= max || (used >= min && max - used > 1) {
                continue;
            }
            for (place, &option) in state.columns.span(item).zip(&state.columns[item]) {
                self.links[end] = Link { option, place: place as u32, doubt: self.doubts[place] };
                end += usize::from(state.live[option as usize]);
            }
            self.items.push(LinkRun {
                end,
                idle: f64::from(used >= min),
                scale: 1.0 / f64::from(min.saturating_sub(used).max(1)),
            });
        }
        for link in self.links[..end].iter() {
            self.odds[link.option as usize] /= link.doubt;
        }
        end
    }

    /// Returns the work.
    fn update(&mut self, state: &Sparse) -> u64 {
        let sweeps = if std::mem::take(&mut self.is_fresh) { FIRST_BELIEF_ROUNDS } else { BELIEF_ROUNDS };
        let links = self.gather(state);
        self.candidates.resize(self.odds.len(), 0);
        let mut live = 0;
        for (option, &is_live) in (0..).zip(&state.live) {
            self.candidates[live] = option;
            live += usize::from(is_live);
        }
        self.candidates.truncate(live);
        for _ in 0..sweeps {
            self.sweep();
        }
        for link in self.links[..links].iter() {
            self.doubts[link.place as usize] = link.doubt;
        }
        (self.links.len() + 2 * links * (1 + sweeps) + 4 * sweeps * self.items.len()) as u64
    }

    /// Item by item, as in matrix scaling: updating all at once would oscillate.
    fn sweep(&mut self) {
        let mut start = 0;
        for &LinkRun { end, idle, scale } in &self.items {
            let links = &mut self.links[std::mem::replace(&mut start, end)..end];
            let sum =
                idle + links.iter().map(|link| self.odds[link.option as usize] * link.doubt).sum::<f64>();
            for link in links {
                let message = self.odds[link.option as usize] * link.doubt;
                link.doubt = ((sum - self.trust * message) * scale).clamp(1e-12, 1e12);
                self.odds[link.option as usize] = message / link.doubt;
            }
        }
    }
}

impl Guide for Beliefs {
    const PATIENCE: u64 = BELIEF_FAILURES;

    fn choose(&mut self, state: &mut Sparse, random: &mut Rng, work: &mut u64) -> u32 {
        if self.choices_left == 0 {
            self.choices_left = BELIEF_CHOICES;
            *work += self.update(state);
        }
        self.choices_left -= 1;
        *work += self.candidates.len() as u64;
        let mut best = (f64::NEG_INFINITY, 0);
        for &option in &self.candidates {
            let odds = self.odds[option as usize];
            // Few come near enough to the best for their noise to matter.
            if odds * (1.0 + self.noise) > best.0 && state.live[option as usize] {
                let score = odds * (1.0 + self.noise * random.f64());
                if score > best.0 {
                    best = (score, option);
                }
            }
        }
        // Odds that have left the range of numbers leave no best.
        let any = || state.live_options(state.open_items()[0]).next().expect("an open item has options");
        if best.0 >= 0.0 { best.1 } else { any() }
    }

    fn failed(&mut self, _: u32) {
        self.choices_left = 0;
    }

    fn restarted(&mut self, random: &mut Rng) {
        self.trust = TRUST.start + (TRUST.end - TRUST.start) * random.f64();
        self.noise = BELIEF_NOISE.start + (BELIEF_NOISE.end - BELIEF_NOISE.start) * random.f64().powi(2);
        self.doubts.fill(1.0);
        self.is_fresh = true;
        self.choices_left = 0;
    }
}
