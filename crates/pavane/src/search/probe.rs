//! Guesses at the size of a search, from random paths through it (Knuth, 1975).

use fastrand::Rng;

use super::moves::{Choice, Moves};
use super::walker::Probe;
use crate::{Meter, Stop};

/// Walks one random path down from the present node, and returns to it. `optional` are the options to
/// branch on once no item needs more. A path that passes `max_work` is cut short, and then guesses too low.
pub(crate) fn random_path(
    moves: &mut impl Moves,
    optional: &[u32],
    max_work: u64,
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<Probe, Stop> {
    let until = meter.work().saturating_add(max_work);
    let mut probe = Probe::default();
    let mut weight = 1.0;
    let mut path = Vec::new();
    let mut optional = optional.iter();
    'path: while meter.check().is_ok() && meter.work() < until {
        let choice = moves.choose();
        let first = match choice {
            Choice::Item(item) => moves.candidate(item),
            Choice::Satisfied => optional.find(|&&it| moves.is_live(it)).map(|&option| (option, 2)),
        };
        let work = 5 + moves.take_work();
        meter.charge(work);
        probe.work += weight * work as f64;
        let Some((mut option, branches)) = first else {
            probe.solutions = if matches!(choice, Choice::Satisfied) { weight } else { 0.0 };
            break;
        };
        weight *= f64::from(branches);
        probe.nodes += weight;
        let skipped = random.u32(..branches);
        if let Choice::Item(item) = choice {
            for _ in 0..skipped {
                moves.exclude(option);
                path.push((option, false));
                let next = moves.candidate(item).filter(|_| meter.spend(moves.take_work()).is_ok());
                let Some((next, _)) = next.filter(|_| meter.work() < until) else { break 'path };
                option = next;
            }
        }
        let is_included = matches!(choice, Choice::Item(_)) || skipped == 0;
        moves.make(option, is_included);
        path.push((option, is_included));
    }
    for (option, is_included) in path.into_iter().rev() {
        moves.unmake(option, is_included);
    }
    meter.spend(moves.take_work()).map(|()| probe)
}
