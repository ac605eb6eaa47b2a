//! Looks for a solution that is itself symmetric (Kramer and Mesner, 1976).
//!
//! A solution that a symmetry of order p keeps is made of whole orbits of options. With those as its options, the
//! quotient has about a pth of the items, and so a far smaller tree. This strategy finds the symmetries, and searches
//! the quotient of one random symmetry of prime order after another. It finds solutions, but proves nothing.

use fastrand::Rng;

use super::breaking::Breaking;
use super::seeker::{Quest, Seeker};
use super::systematic::Systematic;
use super::tuning::{
    BARREN_PROMISE, BARREN_WORK, LONGEST_QUOTIENT, MOST_REFINING_ROUNDS, QUOTIENT_PROMISE, QUOTIENT_WORK,
    REFINING_GROWTH, REFINING_ROUNDS,
};
use crate::core::instance::{Entry, Instance, PLAIN};
use crate::core::lists::Lists;
use crate::core::origin::Origin;
use crate::core::scheduler::{Method, Status};
use crate::learn::luby;
use crate::symmetry::automorphisms::Finder;
use crate::symmetry::graph::Graph;
use crate::symmetry::sampler::Sampler;
use crate::{Engine, Meter, Solution, Stop, Subproblem};

pub(super) struct Quotients<'a> {
    quest: &'a Quest<'a>,
    graph: Graph,
    /// The work that the next search for symmetries may take.
    budget: u64,
    group: Option<Sampler>,
    /// The order of the group.
    order: f64,
    /// The symmetries tried, and the searches that ran out of time.
    tries: u64,
    runs: u64,
    /// The work of those searches, and of the other tries.
    searched: u64,
    wasted: u64,
    random: Rng,
}

impl<'a> Quotients<'a> {
    pub fn new(quest: &'a Quest<'a>, seed: u64) -> Self {
        // Items that bind nothing would only add symmetries that move no option.
        let instance = quest.instance;
        let columns = instance.columns();
        let binds = |&item: &u32| {
            let bounds = instance.bounds[item as usize];
            bounds.min > 0 || columns[item as usize].len() > bounds.max as usize
        };
        let items: Vec<u32> = instance.item_numbers().filter(binds).collect();
        let graph = Graph::of(&instance.select(&items, &instance.option_numbers().collect::<Vec<_>>()));
        let budget = REFINING_ROUNDS * graph.round_cost();
        Self {
            quest,
            graph,
            budget,
            group: None,
            order: 1.0,
            tries: 0,
            runs: 0,
            searched: 0,
            wasted: 0,
            random: Rng::with_seed(seed),
        }
    }

    /// Returns whether there may be any. The search cannot pause, so it is tried again with more work, and in the
    /// end a subgroup will do.
    fn find_symmetries(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let Quest { instance, limits, wants_one, .. } = *self.quest;
        let mut own = limits.meter().within(self.budget);
        let (group, ending) = Finder::new(&self.graph, &mut own).find(None);
        meter.charge(own.work());
        limits.check()?;
        if ending == Err(Stop::Interrupted) && self.budget < MOST_REFINING_ROUNDS * self.graph.round_cost() {
            self.budget = self.budget.saturating_mul(REFINING_GROWTH);
            return Ok(true);
        }
        if group.generators.is_empty() {
            return Ok(false);
        }
        self.order = group.factors.iter().map(|&factor| factor as f64).product();
        let sampler = Sampler::new(instance.option_count(), &group.generators, &mut self.random, meter)?;
        if wants_one {
            let until = meter.work() + own.work();
            let breaking = Breaking::best(instance, &sampler, &mut self.random, meter, until)?;
            self.quest.breaking.get_or_init(|| breaking);
        }
        self.group = Some(sampler);
        Ok(true)
    }

    /// Searches the quotient by these orbits for a while.
    fn search(&mut self, orbits: &Lists<u32>, meter: &mut Meter) -> Result<Option<Vec<u32>>, Stop> {
        let Quest { instance, limits, .. } = *self.quest;
        let Some(mut quotient) = quotient(instance, orbits, meter) else { return Ok(None) };
        let origin = quotient.detach();
        let all = Subproblem::default();
        let until = meter.work() + (QUOTIENT_WORK * luby(self.runs + 1)).min(LONGEST_QUOTIENT);
        let status = Systematic::new(&quotient, &all, limits, Engine::Auto).advance(meter, until)?;
        self.runs += u64::from(matches!(status, Status::Paused));
        let Status::Found(found) = status else { return Ok(None) };
        let chosen = found.iter().flat_map(|orbit| &orbits[origin.options[orbit.index()] as usize]);
        // Equal items were told by their hashes.
        Ok(Some(chosen.copied().collect::<Vec<u32>>()).filter(|chosen| instance.is_solution(chosen)))
    }
}

/// The orbits of a power of `element` whose order is prime. `None` if it has none, or its order is too large to hold.
fn prime_orbits(element: &[u32], random: &mut Rng) -> Option<Lists<u32>> {
    let mut cycles = Lists::default();
    let mut is_seen = vec![false; element.len()];
    for start in 0..element.len() as u32 {
        if !is_seen[start as usize] {
            let points = std::iter::successors(Some(start), |&point| Some(element[point as usize]));
            cycles.push(points.take_while(|&point| !std::mem::replace(&mut is_seen[point as usize], true)));
        }
    }
    let mut length = cycles.iter().map(<[u32]>::len).max().filter(|&length| length > 1)?;
    let mut primes = Vec::new();
    while let Some(prime) = (2..=length).find(|&factor| length.is_multiple_of(factor)) {
        primes.push(prime);
        length /= prime;
    }
    // The larger the prime, the smaller the quotient.
    let prime = primes[random.u32(..primes.len() as u32).max(random.u32(..primes.len() as u32)) as usize];
    // The power moves just the cycles whose lengths hold the prime most often.
    let mut power = prime;
    while cycles.iter().any(|cycle| cycle.len().is_multiple_of(power * prime)) {
        power *= prime;
    }
    let mut orbits = Lists::default();
    for cycle in cycles.iter() {
        let stride = if cycle.len().is_multiple_of(power) { cycle.len() / prime } else { cycle.len() };
        for start in 0..stride {
            orbits.push(cycle[start..].iter().step_by(stride).copied());
        }
    }
    Some(orbits)
}

/// Its options are the orbits that have no item twice, but for a shared colour, and its origin numbers those.
/// Of plain items with the same options it has one. `None` if an item is left with too few.
fn quotient(instance: &Instance, orbits: &Lists<u32>, meter: &mut Meter) -> Option<Instance> {
    let mut merged = Instance {
        bounds: instance.bounds.clone(),
        colour_count: instance.colour_count,
        ..Instance::default()
    };
    merged.origin = Origin::identity(instance.item_count(), 0);
    // By item: the last orbit that had it with the colour, and the number and the hash of its options.
    let mut last = vec![(u32::MAX, PLAIN); instance.item_count()];
    let mut columns = vec![(0, 0u64); instance.item_count()];
    let mut entries: Vec<Entry> = Vec::new();
    let mut hashes = Rng::with_seed(0);
    meter.charge(8 * instance.size());
    'orbits: for (number, orbit) in (0..).zip(orbits.iter()) {
        entries.clear();
        for entry in orbit.iter().flat_map(|&option| instance.entries(option)) {
            match std::mem::replace(&mut last[entry.item as usize], (number, entry.colour)) {
                (orbit, _) if orbit != number => entries.push(entry),
                (_, colour) if colour != PLAIN && colour == entry.colour => {}
                _ => continue 'orbits,
            }
        }
        let hash = hashes.u64(..);
        for entry in &entries {
            let (len, sum) = &mut columns[entry.item as usize];
            *len += 1;
            *sum = sum.wrapping_add(hash.wrapping_mul(2 * u64::from(entry.colour) + 1));
        }
        merged.push_option(entries.iter().copied());
        merged.origin.options.push(number);
    }
    if columns.iter().zip(&instance.bounds).any(|(column, bounds)| column.0 < bounds.min) {
        return None;
    }
    meter.charge(8 * merged.size());
    let mut seen = foldhash::HashSet::default();
    let is_new = |&item: &u32| seen.insert((columns[item as usize], instance.bounds[item as usize]));
    let items: Vec<u32> = instance.item_numbers().filter(is_new).collect();
    Some(merged.select(&items, &merged.option_numbers().collect::<Vec<_>>()))
}

impl Seeker for Quotients<'_> {
    /// Where every quotient is refuted at once, as in a graph colouring, the next is likely to be too.
    fn promise(&mut self) -> f64 {
        let searched = BARREN_WORK + self.searched as f64;
        (QUOTIENT_PROMISE * searched / (searched + self.wasted as f64)).max(BARREN_PROMISE)
    }
}

impl Method for Quotients<'_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        while meter.work() < until {
            let Some(group) = &mut self.group else {
                if !self.find_symmetries(meter)? {
                    return Ok(Status::Retired);
                }
                continue;
            };
            // By now it has seen most elements, and settled them all.
            if (self.tries - self.runs) as f64 > 2.0 * self.order {
                return Ok(Status::Retired);
            }
            self.tries += 1;
            let start = meter.work();
            let runs = self.runs;
            let element = group.next(&mut self.random);
            meter.spend(100 + 15 * element.len() as u64)?;
            let Some(orbits) = prime_orbits(element, &mut self.random) else { continue };
            if let Some(chosen) = self.search(&orbits, meter)? {
                return Ok(Status::Found(self.quest.instance.origin.solution(chosen).collect()));
            }
            let account = if self.runs > runs { &mut self.searched } else { &mut self.wasted };
            *account += meter.work() - start;
        }
        Ok(Status::Paused)
    }
}
