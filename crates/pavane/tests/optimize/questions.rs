//! Budgets, reaches, values and curves against brute force.

use std::ops::ControlFlow;

use fastrand::Rng;
use pavane::optimize::{Answer, Budgets, Objective, Question, Share};
use pavane::{Cost, ItemKind, OptionId, Problem, Subproblem, Weights};

use crate::small::random_problem;

/// A question in plain terms, which the oracle reads with no help from the library's own.
pub struct Case {
    pub problem: Problem,
    pub forced: Subproblem,
    objective: Objective,
    is_packing: bool,
    demand: u32,
    /// In hundredths, by item, and then of items that no option covers.
    weights: Vec<u128>,
    /// For a reach, in tenths of a percent.
    share: u128,
}

/// Options, their cost, and the weight that they cover in hundredths.
type Choice = (Vec<OptionId>, Cost, u128);

impl Case {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_problem(rng);
        let some = |rng: &mut Rng| problem.options().filter(|_| rng.u8(0..25) == 0).collect::<Vec<_>>();
        let forced = Subproblem { included: some(rng), excluded: some(rng) };
        let few: Vec<_> = problem.options().filter(|_| rng.u8(..4) == 0).collect();
        let share = [0, 1000, 500, rng.u128(..=1000), rng.u128(..=1000)][rng.usize(..5)];
        let objective = match seed % 5 {
            0 => Objective::Maximize,
            1 | 2 => Objective::Reach(Share::percent(Cost::new(share, 1)).unwrap()),
            _ if rng.u8(..10) == 0 => Objective::Budget(Cost::new(rng.u128(..30), 1)),
            _ => Objective::Budget(problem.total_cost(&few)),
        };
        let style = rng.u8(..5);
        let mut weight = || match style {
            0 => 100,
            1 => 100 * rng.u128(..3),
            2 => 10_u128.pow(30) + rng.u128(..4),
            3 => rng.u128(..3) * 10_u128.pow(rng.u32(..30)),
            _ => rng.u128(..5000),
        };
        let needs = problem.items().map(|item| problem.kind(item).bounds().0 > 0);
        let weights = needs
            .chain(seed.is_multiple_of(7).then_some(true))
            .map(|needs| if needs { weight() } else { 0 })
            .collect();
        let demand = if objective.is_partial() { 1 + rng.u32(..6) / 4 } else { 1 };
        Self { problem, forced, objective, is_packing: rng.bool(), demand, weights, share }
    }

    /// Few options and so many items that the linear programs have sparse factors.
    pub fn wide(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut problem = Problem::with_items(600).unwrap();
        for _ in 0..12 {
            let density = rng.u8(20..45);
            let items: Vec<_> =
                problem.items().filter(|_| rng.u8(..100) < density).map(|item| (item, None)).collect();
            problem.add_option_with(items, Some((u64::from(density) + rng.u64(..5)).into())).unwrap();
        }
        let share = rng.u128(500..850);
        let objective = match seed % 2 {
            0 => Objective::Budget(rng.u64(90..220).into()),
            _ => Objective::Reach(Share::percent(Cost::new(share, 1)).unwrap()),
        };
        let weights = problem.items().map(|_| rng.u128(..900)).collect();
        let demand = 1 + u32::from(seed.is_multiple_of(5));
        Self { problem, forced: Subproblem::default(), objective, is_packing: false, demand, weights, share }
    }

    /// The best score, by counts alone, where all items are plain.
    pub fn best_score(&self) -> Option<Cost> {
        let mut holders = vec![0_u32; self.problem.item_count()];
        for option in self.problem.options() {
            for item in self.problem.items_of(option) {
                holders[item.index()] |= 1 << option.index();
            }
        }
        let figures = (0..1_u32 << self.problem.option_count()).map(|set| {
            let options =
                Vec::from_iter(self.problem.options().filter(|option| set >> option.index() & 1 == 1));
            let items = holders.iter().zip(&self.weights);
            let covered: u128 =
                items.filter(|item| (item.0 & set).count_ones() >= self.demand).map(|item| item.1).sum();
            (self.problem.total_cost(&options), covered)
        });
        match self.objective {
            Objective::Budget(budget) => {
                figures.filter(|one| one.0 <= budget).map(|one| Cost::new(one.1, 2)).max()
            }
            _ => figures.filter(|one| self.reaches(one.1)).map(|one| one.0).min(),
        }
    }

    fn reaches(&self, covered: u128) -> bool {
        1000 * covered >= self.share * self.weights.iter().sum::<u128>()
    }

    pub fn weights(&self) -> Weights {
        Weights::new(&self.problem, self.weights.iter().map(|&weight| Cost::new(weight, 2))).unwrap()
    }

    pub fn question(&self) -> Question {
        let question = match self.objective {
            Objective::Budget(cost) => Question::budget(cost),
            Objective::Reach(share) => Question::reach(share),
            _ if self.is_packing => Question::packing(),
            _ => Question::maximize(),
        };
        question.demand(self.demand).weights(self.weights())
    }

    /// `None` unless the options go together, whatever they cost and cover.
    fn weigh(&self, options: &[OptionId]) -> Option<Choice> {
        let problem = &self.problem;
        let is_partial = self.objective.is_partial();
        let mut covered = 0;
        for item in problem.items() {
            let entries = options.iter().flat_map(|&option| problem.entries(option));
            let colours: Vec<_> = entries.filter(|entry| entry.0 == item).map(|entry| entry.1).collect();
            let count = colours.len() as u32;
            let fits = match problem.kind(item) {
                ItemKind::Secondary => {
                    count < 2 || colours.iter().all(|&colour| colour.is_some() && colour == colours[0])
                }
                ItemKind::Primary { min, max } if is_partial => {
                    covered += u128::from(count >= min.max(self.demand)) * self.weights[item.index()];
                    min == max || count <= max
                }
                ItemKind::Primary { min, max } => count <= max && (self.is_packing || count >= min),
            };
            if !fits {
                return None;
            }
        }
        let is_allowed = self.forced.included.iter().all(|option| options.contains(option))
            && !self.forced.excluded.iter().any(|option| options.contains(option))
            && (!is_partial || options.iter().all(|&option| problem.is_usable(option)));
        is_allowed.then(|| (options.to_vec(), problem.total_cost(options), covered))
    }

    fn choices(&self) -> impl Iterator<Item = Choice> {
        let options = |set: usize| {
            Vec::from_iter(self.problem.options().filter(|option| set >> option.index() & 1 == 1))
        };
        (0..1 << self.problem.option_count()).filter_map(move |set| self.weigh(&options(set)))
    }

    /// Everything that meets the question and has no spare option, with its score, the best first.
    pub fn brute_force(&self) -> Vec<(Cost, Vec<OptionId>)> {
        let reaches = |covered: u128| self.reaches(covered);
        let scored = |(options, cost, covered): Choice| {
            let mut fewer = (0..options.len())
                .filter_map(|place| self.weigh(&[&options[..place], &options[place + 1..]].concat()));
            let score = match self.objective {
                Objective::Budget(budget) => {
                    (cost <= budget && fewer.all(|rest| rest.2 < covered)).then(|| Cost::new(covered, 2))
                }
                Objective::Reach(_) => {
                    (reaches(covered) && !fewer.any(|rest| reaches(rest.2))).then_some(cost)
                }
                _ => Some(cost),
            };
            Some((score?, options.clone()))
        };
        let mut all: Vec<_> = self.choices().filter_map(scored).collect();
        all.sort();
        if self.objective.wants_most() {
            all.reverse();
        }
        all
    }

    pub fn scores(&self, found: &Answer) -> Vec<(Cost, Vec<OptionId>)> {
        let is_budget = matches!(self.objective, Objective::Budget(_));
        let solutions = found.solutions.iter();
        solutions
            .map(|one| (if is_budget { one.covered.unwrap() } else { one.cost }, one.options.clone()))
            .collect()
    }
}

#[test]
fn the_best_match_brute_force() {
    let mut kinds = [0; 4];
    for seed in 0..4000 {
        let case = Case::random(seed);
        let all = case.brute_force();
        kinds[all.first().map_or(0, |best| 1 + best.1.len().min(2))] += 1;
        for best in [1, 5] {
            let question = case.question().best(best);
            let found = case.problem.search().within(&case.forced).answer(&question).complete().unwrap();
            let scores = case.scores(&found);
            let firsts = |list: &[(Cost, _)]| Vec::from_iter(list.iter().take(best).map(|one| one.0));
            assert_eq!(firsts(&scores), firsts(&all), "seed {seed}, best {best}");
            assert!(scores.iter().all(|one| all.contains(one)), "seed {seed}, best {best}");
            assert!(found.solutions.windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}");
            assert_eq!(found.bound, all.first().map(|one| one.0), "seed {seed}");
            for solution in &found.solutions {
                assert_eq!(
                    question.check(&case.problem, &solution.options).as_ref(),
                    Ok(solution),
                    "seed {seed}"
                );
            }
        }
    }
    // No solution, the empty one, one option, and more.
    assert!(kinds.iter().all(|&count| count > 200), "{kinds:?}");
}

#[test]
fn many_items_match_brute_force() {
    for seed in 0..20 {
        let case = Case::wide(seed);
        let found = case.problem.search().answer(&case.question()).complete().unwrap();
        let best = case.best_score();
        assert_eq!((found.score(), found.bound), (best, best), "seed {seed}");
    }
}

#[test]
fn listing_gives_each_of_the_best_once() {
    for seed in 5000..6500 {
        let case = Case::random(seed);
        let all = case.brute_force();
        let mut listed = Vec::new();
        let outcome = case.problem.search().within(&case.forced).for_each_best(&case.question(), |one| {
            listed.push(one.options);
            ControlFlow::Continue(())
        });
        let mut best: Vec<_> = all.iter().filter(|one| one.0 == all[0].0).map(|one| one.1.clone()).collect();
        listed.sort();
        best.sort();
        assert_eq!(listed, best, "seed {seed}");
        assert_eq!(outcome.complete().unwrap().bound, all.first().map(|one| one.0), "seed {seed}");
    }
}

#[test]
fn a_curve_has_what_each_budget_buys() {
    let mut sampled = 0;
    for seed in (7000..10_000).filter(|seed| seed % 5 == 3) {
        let case = Case::random(seed);
        let Objective::Budget(budget) = case.objective else { unreachable!() };
        let most = (seed % 3 == 0).then_some(budget);
        let mut choices: Vec<_> =
            case.choices().filter(|choice| most.is_none_or(|most| choice.1 <= most)).collect();
        choices.sort_by_key(|choice| (choice.1, std::cmp::Reverse(choice.2)));
        choices.dedup_by(|later, earlier| later.2 <= earlier.2);
        for steps in [100, 2] {
            let budgets =
                Budgets { most, steps, weights: case.weights(), demand: case.demand, ..Budgets::default() };
            let curve = case.problem.search().within(&case.forced).curve(&budgets).complete().unwrap();
            for step in &curve.steps {
                let best = choices
                    .iter()
                    .rfind(|choice| choice.1 <= step.budget)
                    .map(|choice| Cost::new(choice.2, 2));
                assert_eq!((Some(step.covered), Some(step.bound)), (best, best), "seed {seed}");
                let (_, cost, covered) = case.weigh(&step.options).unwrap();
                assert!(cost <= step.budget && Cost::new(covered, 2) == step.covered, "seed {seed}");
            }
            let greatest = choices.last().map(|choice| Cost::new(choice.2, 2));
            assert_eq!(curve.steps.last().map(|step| step.covered), greatest, "seed {seed}");
            assert_eq!(curve.is_whole, choices.len() <= steps + 1, "seed {seed}");
            if curve.is_whole {
                assert!(
                    curve.steps.iter().map(|step| step.budget).eq(choices.iter().map(|choice| choice.1)),
                    "seed {seed}"
                );
            }
            sampled += usize::from(!curve.is_whole);
        }
    }
    assert!(sampled > 20, "{sampled}");
}
