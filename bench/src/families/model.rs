//! A problem under construction, and its text in the dlx format that Pavane and all its peers read.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use pavane::{ItemKind, Problem};

/// An item's kind and two numbers. A capital letter makes it primary, and any other secondary.
pub type Item = (char, usize, usize);

/// Knuth's programs take one character for a colour.
const COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What is asked of a problem with costs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Goal {
    #[default]
    Cheapest,
    Cover,
    MostValue,
    /// The most weight within this cost.
    Budget(usize),
    /// The least cost of this percentage of the weight.
    Reach(usize),
}

#[derive(Clone, Default)]
pub struct Choice {
    entries: Vec<(usize, Option<usize>)>,
    cost: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Model {
    pub goal: Goal,
    numbers: HashMap<Item, usize>,
    kinds: Vec<ItemKind>,
    weights: Vec<usize>,
    options: Vec<Choice>,
    /// The items in the order that they are written in.
    order: Vec<usize>,
}

impl Model {
    pub fn asking(goal: Goal) -> Self {
        Self { goal, ..Self::default() }
    }

    /// A problem without colours or costs, less the items whose kind is not kept.
    pub fn of(problem: &Problem, is_kept: impl Fn(ItemKind) -> bool) -> Self {
        let mut model = Self::default();
        for item in problem.items().filter(|&item| is_kept(problem.kind(item))) {
            let number = model.number(('I', item.index(), 0));
            model.kinds[number] = problem.kind(item);
        }
        for option in problem.options() {
            let items = problem.items_of(option).iter().filter(|&&item| is_kept(problem.kind(item)));
            model.option(items.map(|item| ('I', item.index(), 0)));
        }
        model
    }

    fn number(&mut self, item: Item) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.order.push(self.kinds.len());
            self.weights.push(1);
            self.kinds.push(if item.0.is_uppercase() { ItemKind::ONCE } else { ItemKind::Secondary });
            self.kinds.len() - 1
        })
    }

    pub fn bound(&mut self, item: Item, min: usize, max: usize) {
        let number = self.number(item);
        self.kinds[number] = ItemKind::Primary { min: min as u32, max: max as u32 };
    }

    pub fn weigh(&mut self, mut weight: impl FnMut() -> usize) {
        self.weights.fill_with(&mut weight);
    }

    /// Begins an option, to which `and`, `paint` and `cost` add.
    pub fn option(&mut self, items: impl IntoIterator<Item = Item>) -> &mut Self {
        self.options.push(Choice::default());
        self.and(items)
    }

    fn last(&mut self) -> &mut Choice {
        self.options.last_mut().expect("an option was begun")
    }

    pub fn and(&mut self, items: impl IntoIterator<Item = Item>) -> &mut Self {
        for item in items {
            let number = self.number(item);
            self.last().entries.push((number, None));
        }
        self
    }

    pub fn paint(&mut self, items: impl IntoIterator<Item = (Item, usize)>) -> &mut Self {
        for (item, colour) in items {
            let number = self.number(item);
            self.last().entries.push((number, Some(colour)));
        }
        self
    }

    pub fn cost(&mut self, cost: usize) {
        self.last().cost = Some(cost);
    }

    pub fn shuffle(&mut self, rng: &mut Rng) {
        rng.shuffle(&mut self.order);
        rng.shuffle(&mut self.options);
    }

    pub fn text(&self) -> String {
        let mut names = Vec::new();
        let (primary, secondary): (Vec<usize>, _) =
            self.order.iter().partition(|&&item| self.kinds[item].is_primary());
        for item in primary {
            names.push(match self.kinds[item].bounds() {
                (1, 1) => format!("i{item}"),
                (min, max) => format!("{min}:{max}|i{item}"),
            });
        }
        names.extend((!secondary.is_empty()).then(|| "|".into()));
        names.extend(secondary.iter().map(|item| format!("i{item}")));
        let mut text = names.join(" ") + "\n";
        for option in self.options.iter().filter(|option| !option.entries.is_empty()) {
            for &(item, colour) in &option.entries {
                _ = match colour {
                    Some(colour) => write!(text, "i{item}:{} ", char::from(COLOURS[colour])),
                    None => write!(text, "i{item} "),
                };
            }
            _ = match option.cost {
                Some(cost) => writeln!(text, "|{cost}"),
                None => writeln!(text),
            };
        }
        text
    }

    pub fn weights_csv(&self) -> String {
        let rows = self.weights.iter().enumerate().map(|(item, weight)| format!("i{item},{weight}\n"));
        rows.fold("item,weight\n".into(), |text, row| text + &row)
    }
}
