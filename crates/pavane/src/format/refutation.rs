//! Refutations as text: a versioned first line that names the kind, then a line for each item.

use std::fmt::Write;

use foldhash::HashMap;

use super::words::{AtLine, content_lines};
use crate::input::{ReadError, is_control};
use crate::{ItemId, Problem, Refutation};

pub(super) const TITLE: &str = "pavane-explanation";
const VERSION: &str = "1";

/// Each item's name as a line can hold it: bare if it is one unique word, else after its number.
fn labels(problem: &Problem) -> Vec<String> {
    let mut holders: HashMap<_, u32> = HashMap::default();
    for item in problem.items() {
        *holders.entry(problem.item_name(item)).or_default() += 1;
    }
    let label = |item: ItemId| {
        let name = problem.item_name(item);
        let is_plain = holders[&name] == 1
            && !name.is_empty()
            && !name.starts_with(['#', '@'])
            && !name.contains(|c: char| c.is_whitespace() || is_control(c));
        if is_plain { name.into() } else { format!("@{} {name:?}", item.index() + 1) }
    };
    problem.items().map(label).collect()
}

/// The refutation in the problem's item names, with comments that say how to read it.
pub fn write_refutation(problem: &Problem, refutation: &Refutation) -> String {
    let labels = labels(problem);
    let mut text = format!("{TITLE} {VERSION} ");
    let weights = match refutation {
        Refutation::Conflict(items) => {
            text += "conflict\n# These items cannot all be covered, even if no other need be.\n";
            for item in items {
                _ = writeln!(text, "{}", labels[item.index()]);
            }
            return text;
        }
        Refutation::Residues { modulus, weights } => {
            _ = writeln!(text, "modulo {modulus}\n# Give the items these weights, and all others 0.");
            _ = writeln!(
                text,
                "# Every option weighs a multiple of {modulus}, but the items to be covered do not."
            );
            weights
        }
        Refutation::Shortage(weights) => {
            text += "shortage\n# Give the items these weights, and all others 0.\n";
            text += "# The items to be covered weigh more than all options of positive weight together.\n";
            weights
        }
    };
    for (item, weight) in weights {
        _ = writeln!(text, "{weight} {}", labels[item.index()]);
    }
    text
}

#[derive(serde::Deserialize)]
struct Explained {
    explanation: String,
}

/// Reads what [`write_refutation`] wrote, or JSON with that under `explanation`. `None` if it is neither.
/// [`Search::verify`](crate::Search::verify) tells whether it is right.
pub fn parse_refutation(problem: &Problem, text: &str) -> Result<Option<Refutation>, ReadError> {
    if let Ok(report) = serde_json::from_str::<Explained>(text) {
        return parse_refutation(problem, &report.explanation);
    }
    let mut lines = content_lines(text, '#');
    let Some((first, head)) = lines.next() else { return Ok(None) };
    let head = head.to_lowercase();
    let mut refutation = match head.split_whitespace().collect::<Vec<_>>()[..] {
        [TITLE, VERSION, "conflict"] => Ok(Refutation::Conflict(Vec::new())),
        [TITLE, VERSION, "shortage"] => Ok(Refutation::Shortage(Vec::new())),
        [TITLE, VERSION, "modulo", modulus] => match modulus.parse() {
            Ok(modulus @ 2..) => Ok(Refutation::Residues { modulus, weights: Vec::new() }),
            _ => Err(format!("expected a modulus of 2 or more, found `{modulus}`")),
        },
        [TITLE, VERSION, ..] => Err("expected `conflict`, `shortage` or `modulo N` after the version".into()),
        [TITLE, version, ..] => {
            Err(format!("this explanation has version {version}, and this Pavane reads {VERSION}"))
        }
        _ => return Ok(None),
    }
    .at_line(first)?;
    let labels = labels(problem);
    let mut unused: HashMap<&str, ItemId> =
        labels.iter().filter_map(|label| label.split(' ').next()).zip(problem.items()).collect();
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let mut item = |name: Option<&str>| {
            let name = name.ok_or("expected a weight and an item")?;
            unused
                .remove(name)
                .ok_or_else(|| format!("item `{name}` is not in the problem, or is listed twice"))
        };
        match &mut refutation {
            Refutation::Conflict(items) => items.push(item(words.next()).at_line(number)?),
            Refutation::Residues { weights, .. } | Refutation::Shortage(weights) => {
                let word = words.next().unwrap_or_default();
                let weight: i32 = word
                    .parse()
                    .map_err(|_| format!("expected a 32-bit whole weight, found `{word}`"))
                    .at_line(number)?;
                weights.push((item(words.next()).at_line(number)?, weight.into()));
            }
        }
        if let Some(extra) = words.next().filter(|word| !word.starts_with('"')) {
            return Err(format!("expected one item on a line, found `{extra}` too")).at_line(number);
        }
    }
    Ok(Some(refutation))
}
