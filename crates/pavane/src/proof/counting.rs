//! Counting and parity arguments, each as one step of cutting planes.
//!
//! A shortage is a weighted sum of the items' bounds. For residues, that sum is an equation whose left side the modulus
//! divides and whose right side it does not. Each half is divided and rounded, and the two then contradict each other.

use super::log::Log;
use super::race::Premises;
use crate::core::scheduler::{Method, Status};
use crate::find::modular::Modular;
use crate::find::relaxation::Farkas;
use crate::{Meter, Reservation, Stop};

enum Argument<'a> {
    Shortage(Farkas),
    Residues { modular: Modular, _memory: Reservation<'a> },
}

pub(super) struct Counting<'a, 'l> {
    premises: &'a Premises<'a>,
    argument: Argument<'a>,
    log: &'a mut Log<'l>,
}

impl<'a, 'l> Counting<'a, 'l> {
    pub fn shortage(premises: &'a Premises, log: &'a mut Log<'l>) -> Self {
        Self { premises, argument: Argument::Shortage(Farkas::new(&premises.formula.instance)), log }
    }

    pub fn residues(premises: &'a Premises, log: &'a mut Log<'l>) -> Result<Self, Stop> {
        let instance = &premises.formula.instance;
        let _memory = premises.limits.reserve(Modular::matrix_bytes(instance))?;
        let modular = Modular::new(instance, &Modular::POWERS);
        Ok(Self { premises, argument: Argument::Residues { modular, _memory }, log })
    }

    fn write(&mut self) {
        let Self { premises, argument, log } = self;
        let put_sum = |log: &mut Log, weights: &[(u32, i64)], sign: i64| {
            log.put_sum(
                weights.iter().filter_map(|&(item, weight)| premises.pressed(item, sign * weight, &[])),
            );
        };
        log.put(format_args!("pol"));
        match argument {
            Argument::Shortage(Farkas { proof: Some(weights), .. }) => put_sum(log, weights, 1),
            Argument::Residues { modular: Modular { proof: Some((modulus, weights)), .. }, .. } => {
                put_sum(log, weights, 1);
                log.put(format_args!(" {modulus} d"));
                put_sum(log, weights, -1);
                log.put(format_args!(" {modulus} d +"));
            }
            _ => unreachable!("an argument that has ended has its weights"),
        }
        log.derive(format_args!(""));
    }
}

impl Method for Counting<'_, '_> {
    type Answer = ();

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<()>, Stop> {
        let status = match &mut self.argument {
            Argument::Shortage(farkas) => farkas.advance(meter, until)?,
            Argument::Residues { modular, .. } => modular.advance(meter, until)?,
        };
        Ok(match status {
            Status::Paused => Status::Paused,
            Status::Exhausted => {
                self.write();
                Status::Exhausted
            }
            _ => Status::Retired,
        })
    }
}
