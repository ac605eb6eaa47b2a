//! Langford's problem: arrange two each of 1 to n so that k numbers lie between the two k's.

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    Number(usize),
    Slot(usize),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(11), |word| word.parse())?;
    let mut builder = pavane::Builder::new();
    for k in 1..=n {
        builder.primary(Item::Number(k));
        for at in 0..(2 * n).saturating_sub(k + 1) {
            builder.option((k, at), [Item::Number(k), Item::Slot(at), Item::Slot(at + k + 1)]);
        }
    }
    let model = builder.build()?;
    let Some(places) = model.solve() else {
        println!("no arrangement");
        return Ok(());
    };
    let mut row = vec![0; 2 * n];
    for &(k, at) in places {
        (row[at], row[at + k + 1]) = (k, k);
    }
    println!("{row:?} is one of {} arrangements", model.problem().count());
    Ok(())
}
