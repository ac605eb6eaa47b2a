//! A problem by numbers, and the questions that can be asked of it.

use pavane::format::{self, Format};
use pavane::optimize::{Goal, Question};
use pavane::report::Report;
use pavane::trace::{Mode, Trace};
use pavane::{Colour, Cost, ItemId, ItemKind, OptionId, Problem, Search, Weights};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::call::{Call, Result, from_js, refuse, to_js};
use crate::reply::{counted, reply};

/// What the optimiser is asked. Numbers are decimal text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    /// `None` where overlaps are not allowed.
    demand: Option<u32>,
    at_most: Option<String>,
    maximize: bool,
    budget: Option<String>,
    reach: Option<String>,
    weights: Vec<String>,
}

fn cost(text: &str) -> Result<Cost> {
    text.parse().map_err(refuse)
}

impl Wanted {
    fn question(&self, problem: &Problem) -> Result<Question> {
        let at_most = self.at_most.as_deref().map(cost).transpose()?;
        let question = match (&self.budget, &self.reach) {
            (Some(budget), _) => Question::budget(cost(budget)?),
            (_, Some(share)) => Question::reach(share.parse().map_err(refuse)?),
            _ if self.maximize => Question::maximize(),
            _ => Goal { overlaps: self.demand.is_some(), at_most, any: at_most.is_some(), ..Goal::default() }
                .into(),
        };
        let weights: Vec<Cost> = self.weights.iter().map(|weight| cost(weight)).collect::<Result<_>>()?;
        Ok(question.demand(self.demand.unwrap_or(1)).weights(Weights::new(problem, weights).map_err(refuse)?))
    }
}

#[wasm_bindgen]
pub struct Core {
    problem: Problem,
    /// How it was read, if it is from a text.
    format: Option<Format>,
    warnings: Vec<String>,
}

impl From<Problem> for Core {
    fn from(problem: Problem) -> Self {
        Self { problem, format: None, warnings: Vec::new() }
    }
}

#[wasm_bindgen]
impl Core {
    /// Items and no options yet. Each item has its least and most times, or two of `u32::MAX` if it is secondary.
    #[wasm_bindgen(constructor)]
    pub fn new(bounds: &[u32]) -> Result<Core> {
        let mut problem = Problem::new();
        for &[min, max] in bounds.as_chunks().0 {
            let kind = if min == u32::MAX { ItemKind::Secondary } else { ItemKind::Primary { min, max } };
            problem.add_item(kind).map_err(refuse)?;
        }
        Ok(problem.into())
    }

    /// `ends` says where each option's run of `items` ends. `colours` lie beside those from 1, with 0 for none.
    /// `costs` has a line for each option.
    pub fn add(&mut self, ends: &[u32], items: &[u32], colours: &[u32], costs: Option<String>) -> Result<()> {
        let mut costs = costs.as_deref().map(|costs| costs.split('\n'));
        let mut start = 0;
        for &end in ends {
            let colour = |at: usize| Some(Colour::new(colours.get(at)?.checked_sub(1)? as usize));
            let entries = (start..end as usize).map(|at| (ItemId::new(items[at] as usize), colour(at)));
            let cost = costs.as_mut().and_then(Iterator::next).map(cost).transpose()?;
            self.problem.add_option_with(entries, cost).map_err(refuse)?;
            start = end as usize;
        }
        Ok(())
    }

    #[wasm_bindgen(getter, js_name = optionCount)]
    pub fn option_count(&self) -> usize {
        self.problem.option_count()
    }

    /// Names its parts, for messages and for its trace.
    pub fn label(&mut self, options: Vec<String>, items: Vec<String>, colours: Vec<String>) {
        for (number, name) in options.iter().enumerate() {
            self.problem.name_option(OptionId::new(number), name);
        }
        for (number, name) in items.iter().enumerate() {
            self.problem.name_item(ItemId::new(number), name);
        }
        for (number, name) in colours.iter().enumerate() {
            self.problem.name_colour(Colour::new(number), name);
        }
    }

    pub fn parse(text: &str, format: Option<String>) -> Result<Core> {
        let parsed = format::parse(text, format.map(|name| name.parse()).transpose().map_err(refuse)?)?;
        Ok(Self { problem: parsed.problem, format: Some(parsed.format), warnings: parsed.warnings })
    }

    /// The names of the items, those of the options if they have any, the format, and the reader's warnings.
    pub fn legend(&self) -> Result<JsValue> {
        let problem = &self.problem;
        let items: Vec<String> = problem.items().map(|item| problem.item_name(item).into()).collect();
        let names =
            || problem.options().map(|option| problem.option_name(option).into()).collect::<Vec<String>>();
        let format = self.format.map(|format| format.to_string());
        to_js(&(items, problem.has_option_names().then(names), format, &self.warnings))
    }

    /// The bounds as the constructor takes them, the colour of each entry of `rows` or nothing, and any costs.
    pub fn details(&self) -> Result<JsValue> {
        let problem = &self.problem;
        let bounds = |item| {
            if problem.kind(item).is_primary() { problem.kind(item).bounds().into() } else { [u32::MAX; 2] }
        };
        let bounds: Vec<u32> = problem.items().flat_map(bounds).collect();
        let mut colours = Vec::<String>::new();
        let mut costs = Vec::new();
        for option in problem.options() {
            for (_, colour) in problem.entries(option) {
                colours.push(colour.map(|colour| problem.colour_name(colour)).unwrap_or_default().into());
            }
            costs.extend(problem.has_costs().then(|| problem.cost(option).to_string()));
        }
        to_js(&(bounds, colours, costs))
    }

    /// Each option as its length and then its items.
    pub fn rows(&self) -> Vec<u32> {
        let mut rows = Vec::new();
        for option in self.problem.options() {
            let items = self.problem.items_of(option);
            rows.push(items.len() as u32);
            rows.extend(items.iter().map(|item| item.index() as u32));
        }
        rows
    }

    pub fn solve(&self, call: &Call) -> Result<JsValue> {
        let (found, stop) = self.search(call).solve().into_parts();
        reply(Report::solved(&self.problem, found.as_deref(), stop), stop)
    }

    pub fn solutions(&self, call: &Call) -> Solutions {
        Solutions(self.search(call).solutions())
    }

    pub fn count(&self, call: &Call, visits: bool) -> Result<JsValue> {
        let search = self.search(call);
        counted(if visits { search.enumerate().map(Into::into) } else { search.count() })
    }

    pub fn answer(&self, call: &Call, wanted: JsValue) -> Result<JsValue> {
        let question = from_js::<Wanted>(wanted)?.question(&self.problem)?;
        let (answer, stop) = self.search(call).answer(&question).into_parts();
        reply(Report::answer(&self.problem, &answer, stop), stop)
    }

    pub fn trace(&self, is_cover: bool, steps: Option<usize>) -> Result<JsValue> {
        let mode = if is_cover { Mode::Cover } else { Mode::Exact };
        to_js(&Trace::record(&self.problem, mode, steps.unwrap_or(Trace::STEPS)))
    }

    fn search(&self, call: &Call) -> Search<'_> {
        let ids = |numbers: Vec<u32>| numbers.into_iter().map(|number| OptionId::new(number as usize));
        self.problem
            .search()
            .settings(&call.settings())
            .include(ids(call.include()))
            .exclude(ids(call.exclude()))
    }
}

#[wasm_bindgen]
pub struct Solutions(pavane::Solutions);

#[wasm_bindgen]
impl Solutions {
    /// Searches until there are some, and gives each as its length and then its options. None are the end.
    pub fn batch(&mut self) -> Result<Vec<u32>> {
        self.gather()
    }
}

impl Solutions {
    #[cfg_attr(pavane_lean, optimize(speed), inline(never))]
    fn gather(&mut self) -> Result<Vec<u32>> {
        let mut batch = Vec::new();
        while let Some(solution) = self.0.next_slice().transpose()? {
            batch.push(solution.len() as u32);
            batch.extend(solution.iter().map(|option| option.index() as u32));
            if self.0.buffered() == 0 {
                break;
            }
        }
        Ok(batch)
    }
}
