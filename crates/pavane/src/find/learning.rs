//! Clause learning as a strategy.

use super::beliefs::Beliefs;
use super::seeker::{Quest, Seeker};
use super::strategy::Strategy;
use super::tuning::{LEARNING_LEAD, TABLE_PROMISE, USEFUL_GLUE};
use crate::core::scheduler::{Method, Status};
use crate::learn::{Model, Purpose, Verdict};
use crate::{Meter, Solution, Stop};

pub(super) struct Learning<'a> {
    quest: &'a Quest<'a>,
    seed: u64,
    /// Made at its first turn.
    model: Option<Model<'a>>,
    /// The last solution, until it is ruled out.
    found: Option<Vec<u32>>,
    has_broken_symmetry: bool,
}

impl<'a> Learning<'a> {
    pub fn new(quest: &'a Quest<'a>, seed: u64) -> Self {
        Self { quest, seed, model: None, found: None, has_broken_symmetry: false }
    }

    fn search(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        let Quest { instance, limits, wants_one, .. } = *self.quest;
        let purpose = if wants_one { Purpose::One } else { Purpose::All };
        let model = match &mut self.model {
            Some(model) => model,
            none => {
                let model = none.insert(Model::new(instance, purpose, self.seed, None, limits, meter)?);
                // Beliefs know nothing of colours, and are no help to a proof that a solution is the only one.
                let is_guided = wants_one && !instance.has_colours();
                if !crate::LEAN
                    && is_guided
                    && let Ok(_memory) = limits.reserve(Strategy::Beliefs.bytes(instance))
                {
                    model.favour(&Beliefs::chances(instance, meter));
                }
                model
            }
        };
        if let Some(breaking) = self.quest.breaking.get().filter(|_| !self.has_broken_symmetry) {
            self.has_broken_symmetry = true;
            model.narrow(&breaking.included, &breaking.excluded)?;
        }
        if let Some(found) = self.found.take() {
            model.block(&found)?;
        }
        let verdict = model.solver.solve(meter, until)?;
        Ok(match verdict {
            Verdict::Paused => Status::Paused,
            Verdict::Refuted(_) => Status::Exhausted,
            Verdict::Satisfied => {
                let chosen = self.found.insert(model.solution());
                Status::Found(instance.origin.solution(chosen.iter().copied()).collect())
            }
        })
    }
}

impl Seeker for Learning<'_> {
    /// The more options its model does without, the further it is ahead of the strategies that have them all.
    fn promise(&mut self) -> f64 {
        let variables = self.model.as_ref().map_or(usize::MAX, |model| model.solver.variable_count());
        let thrift = self.quest.instance.option_count() as f64 / variables.max(1) as f64;
        thrift.clamp(1.0, TABLE_PROMISE)
    }

    /// Backtracking sees little of the items that need no option, so the more of those, the more short clauses gain.
    fn lead(&self) -> f64 {
        let glue = self.model.as_ref().and_then(|model| model.solver.usual_glue()).unwrap_or(USEFUL_GLUE);
        let brevity = (USEFUL_GLUE / glue).powi(2).clamp(1.0, LEARNING_LEAD);
        brevity.powf(1.0 - self.quest.exactness)
    }
}

impl Method for Learning<'_> {
    type Answer = Solution;

    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Solution>, Stop> {
        match self.search(meter, until) {
            Err(Stop::MemoryLimit) => Ok(Status::Retired),
            status => status,
        }
    }
}
