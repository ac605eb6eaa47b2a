//! Refutes the claim that every cheapest cover has an option, or that none has.
//!
//! An option that is in every cheapest cover cannot be swapped for one that costs no more. So for each such rival it has
//! an item that the rival lacks, and that no other option of the cover holds. If just one item can be that, its other
//! options are in no cheapest cover, which may force more options in. On a graph this is the rule of unconfined
//! vertices (Xiao and Nagamochi, 2013); with no step taken, it is dominance.

use super::cover::Cover;
use crate::core::bitset::set_bits;
use crate::optimize::presolve::tuning::{MOST_PROBED_ITEMS, PROBE_WORK};

/// Which cheapest covers have an option.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    Unknown,
    All,
    None,
}

pub(super) struct Probe {
    /// By option, with those that have one in the order in which they got it.
    claims: Vec<Claim>,
    claimed: Vec<u32>,
    /// The options in all covers that may have lost an item of their own.
    suspects: Vec<u32>,
    /// The items that a suspect may have to itself, and by option the set of those that it holds.
    own: Vec<u32>,
    shared: Vec<u32>,
    work: usize,
}

impl Probe {
    pub fn new(options: usize) -> Self {
        Self {
            claims: vec![Claim::Unknown; options],
            claimed: Vec::new(),
            suspects: Vec::new(),
            own: Vec::new(),
            shared: vec![0; options],
            work: 0,
        }
    }

    pub fn refutes(&mut self, option: u32, claim: Claim, cover: &mut Cover) -> bool {
        self.claim(option, claim);
        let is_refuted = !self.is_tenable(cover);
        for option in self.claimed.drain(..) {
            self.claims[option as usize] = Claim::Unknown;
        }
        self.suspects.clear();
        cover.work += std::mem::take(&mut self.work);
        is_refuted
    }

    fn claim(&mut self, option: u32, claim: Claim) {
        self.claims[option as usize] = claim;
        self.claimed.push(option);
    }

    fn is_tenable(&mut self, cover: &Cover) -> bool {
        let mut next = 0;
        while self.work < PROBE_WORK {
            let is_tenable = if let Some(&option) = self.claimed.get(next) {
                next += 1;
                self.follow(option, cover)
            } else if let Some(option) = self.suspects.pop() {
                self.is_irreplaceable(option, cover)
            } else {
                break;
            };
            if !is_tenable {
                return false;
            }
        }
        true
    }

    /// Looks at the items of an option with a new claim. Gives `false` if one is left with no option.
    fn follow(&mut self, option: u32, cover: &Cover) -> bool {
        let is_in = self.claims[option as usize] == Claim::All;
        if is_in {
            self.suspects.push(option);
        }
        if cover.degree(option) > MOST_PROBED_ITEMS {
            return true;
        }
        for item in cover.items_of(option) {
            let options = cover.options_of(item).iter().copied();
            self.work += 8 + 2 * options.len();
            if is_in {
                let others = options.filter(|&it| it != option && self.claims[it as usize] == Claim::All);
                self.suspects.extend(others);
                continue;
            }
            let mut left = options.filter(|&other| self.claims[other as usize] != Claim::None);
            match (left.next(), left.next()) {
                (None, _) => return false,
                (Some(only), None) if self.claims[only as usize] == Claim::Unknown => {
                    self.claim(only, Claim::All)
                }
                _ => {}
            }
        }
        true
    }

    /// Gives `false` if some cheapest cover does without an option that all were to have.
    fn is_irreplaceable(&mut self, option: u32, cover: &Cover) -> bool {
        if cover.degree(option) > MOST_PROBED_ITEMS {
            return true;
        }
        self.own.clear();
        for item in cover.items_of(option) {
            let options = cover.options_of(item);
            self.work += 8 + 2 * options.len();
            if options.iter().all(|&other| other == option || self.claims[other as usize] != Claim::All) {
                self.own.push(item);
            }
        }
        for (place, &item) in self.own.iter().enumerate() {
            self.work += 8 + 4 * cover.options_of(item).len();
            for &rival in cover.options_of(item) {
                self.shared[rival as usize] |= 1 << place;
            }
        }
        let all = ((1_u64 << self.own.len()) - 1) as u32;
        let mut is_replaceable = all == 0;
        let mut private = if all == 1 { all } else { 0 };
        for &rival in self.own.iter().flat_map(|&item| cover.options_of(item)) {
            let shared = std::mem::take(&mut self.shared[rival as usize]);
            let lacking = all - shared;
            if shared != 0
                && lacking.count_ones() <= 1
                && rival != option
                && cover.costs_no_more(rival, option)
            {
                is_replaceable |= lacking == 0;
                private |= lacking;
            }
        }
        for place in set_bits(private.into()) {
            for &other in cover.options_of(self.own[place]) {
                if self.claims[other as usize] == Claim::Unknown {
                    self.claim(other, Claim::None);
                }
            }
        }
        !is_replaceable
    }
}
