//! The table of proofs that VeriPB checks.

use anyhow::{Context, ensure};

use crate::case::{Case, Question};
use crate::runner::Runner;
use crate::versus::families;

/// Families that have no solution, and covers, each with a size.
const REFUTED: [(&str, usize); 4] =
    [("langford-none", 13), ("mutilated", 12), ("pigeons", 14), ("queen-graph", 6)];
const COVERS: [(&str, usize); 3] = [("grid-domination", 13), ("matchsticks", 6), ("triple-cover", 27)];

pub fn print(runner: &Runner) -> anyhow::Result<()> {
    println!("| problem | verdict | without a proof, s | with one, s | proof, kB | VeriPB, s |");
    println!("|---|---|--:|--:|--:|--:|");
    for (question, rows) in [(Question::Solve, &REFUTED[..]), (Question::Optimize, &COVERS)] {
        for &(name, size) in rows.iter().filter(|row| runner.is_selected(row.0)) {
            let family =
                families(question).iter().find(|family| family.name == name).context("no such family")?;
            check(
                runner,
                &format!("{name} {size}"),
                &Case::of(question, &family.make(Some(size), runner.seed))?,
            )?;
        }
    }
    Ok(())
}

/// Prints the row of a problem that has a cheapest cover, or else no solution.
fn check(runner: &Runner, name: &str, case: &Case) -> anyhow::Result<()> {
    let overran = |program: &str| format!("{program} overran on {name}; raise --limit");
    let plain = case.pavane(runner)?.with_context(|| overran("pavane"))?;
    let file = &case.file();
    let optimum = Some(plain.value.as_str()).filter(|&value| value != "no");
    let scratch = tempfile::tempdir()?;
    let model = scratch.path().join("model.opb");
    let proof = scratch.path().join("proof.pbp");
    let mut convert = runner.pavane()?;
    convert.arg("convert").arg(file).args(optimum.map(|_| "--cover")).args(["--to", "opb", "-o"]).arg(&model);
    ensure!(convert.status()?.success(), "{name} was not converted");
    let mut pavane = runner.pavane()?;
    pavane.arg(if optimum.is_some() { "cover" } else { "solve" }).arg(file).args(["--threads", "1"]);
    let proving = runner.best(pavane.arg("--proof").arg(&proof), None)?.with_context(|| overran("pavane"))?;
    ensure!(proving.code == Some(optimum.is_none().into()), "{name}: {}", proving.stderr);
    let mut veripb = runner.required("veripb")?;
    let checking = runner.best(veripb.args([&model, &proof]), None)?.with_context(|| overran("veripb"))?;
    let verdict = format!("s VERIFIED BOUNDS {0} <= obj <= {0}", optimum.unwrap_or("INF"));
    let is_accepted = checking.code == Some(0) && checking.stdout.lines().any(|line| line == verdict);
    ensure!(is_accepted, "{name}: {}{}", checking.stdout, checking.stderr);
    println!(
        "| {name} | {} | {:.3} | {:.3} | {:.1} | {:.3} |",
        optimum.map_or("no solution".into(), |cost| format!("optimum {cost}")),
        plain.seconds,
        proving.seconds,
        proof.metadata()?.len() as f64 / 1e3,
        checking.seconds
    );
    Ok(())
}
