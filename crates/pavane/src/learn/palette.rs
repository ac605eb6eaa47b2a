//! The literals of colours. An item that has two colours, and is sure to get one, has one variable for both.

use super::literal::Literal;
use super::sink::Meaning;
use super::solver::Solver;
use crate::Stop;
use crate::core::instance::{Entry, Instance, PLAIN};
use crate::core::lists::Lists;

pub(super) struct Palette {
    /// By colour.
    literals: Vec<Literal>,
    /// The literals of each item's colours, ascending.
    items: Lists<Literal>,
}

impl Palette {
    pub fn new(instance: &Instance, columns: &Lists<u32>, solver: &mut Solver) -> Result<Self, Stop> {
        let mut owners = vec![None; instance.colour_count as usize + 1];
        let mut has_plain = vec![false; instance.item_count()];
        for Entry { item, colour } in instance.ones() {
            owners[colour as usize] = Some(item);
            has_plain[item as usize] |= colour == PLAIN;
        }
        let owned = (0..).zip(&owners).skip(1).filter_map(|(colour, &item)| Some((item?, colour)));
        let colours = Lists::grouped(instance.item_count(), PLAIN, owned);
        // An item that no option colours may as well have any colour, but a proof cannot assume so.
        let mut is_total: Vec<bool> = has_plain.iter().map(|&it| !it && solver.log.sink.is_none()).collect();
        for item in instance.needy_items().filter(|_| solver.log.sink.is_some()) {
            for coloured in always_coloured(instance, &columns[item as usize]) {
                is_total[coloured as usize] = !has_plain[coloured as usize];
            }
        }
        let mut palette = Self { literals: vec![Literal::default(); owners.len()], items: Lists::default() };
        for (item, colours) in (0..).zip(colours.iter()) {
            let mut literals: Vec<Literal> = Vec::new();
            let is_total = is_total[item as usize] && !colours.is_empty();
            for &colour in colours {
                let literal = match literals[..] {
                    [first] if is_total && colours.len() == 2 => !first,
                    _ => solver.add_variable(Meaning::Colour { item, colour })?,
                };
                palette.literals[colour as usize] = literal;
                literals.push(literal);
            }
            if is_total && colours.len() == 2 {
                solver.log.derive_either(literals[0], Meaning::Colour { item, colour: colours[1] });
            } else if is_total {
                solver.add_implied_clause(&literals)?;
            }
            palette.items.push(literals);
        }
        Ok(palette)
    }

    pub fn literal(&self, colour: u32) -> Literal {
        self.literals[colour as usize]
    }

    pub fn of_item(&self, item: u32) -> &[Literal] {
        &self.items[item as usize]
    }

    /// An item's colours, unless they are the two values of one variable.
    pub fn rivals(&self, item: u32) -> &[Literal] {
        match self.of_item(item) {
            &[first, second] if first == !second => &[],
            literals => literals,
        }
    }

    pub fn of_option(&self, instance: &Instance, option: u32) -> impl Iterator<Item = Literal> {
        instance.entries(option).filter(|entry| entry.colour != PLAIN).map(|entry| self.literal(entry.colour))
    }
}

/// The items to which each of these options gives a colour.
pub(super) fn always_coloured(instance: &Instance, options: &[u32]) -> Vec<u32> {
    let coloured = |option: u32| instance.entries(option).filter(|it| it.colour != PLAIN).map(|it| it.item);
    if options.iter().any(|&option| coloured(option).next().is_none()) {
        return Vec::new();
    }
    let mut items: Vec<u32> = options.iter().flat_map(|&option| coloured(option)).collect();
    items.sort_unstable();
    items.chunk_by(u32::eq).filter(|run| run.len() == options.len()).map(|run| run[0]).collect()
}
