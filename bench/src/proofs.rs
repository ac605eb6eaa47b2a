//! The table of proofs that VeriPB checks.

use std::path::Path;

use anyhow::{Context, ensure};

use crate::runner::Runner;

/// The files of `cover/` whose optima are proved, beside every file that has no solution.
const COVERS: [&str; 4] = ["scp41.txt", "matches-6x6.hgr", "triples-27.hgr", "grid-13x13.hgr"];

#[derive(clap::Subcommand)]
pub enum Table {
    /// Seconds to write a proof, its size, and seconds for `veripb` on PATH to check it
    Veripb,
}

impl Table {
    pub fn print(self, runner: &Runner) -> anyhow::Result<()> {
        println!("| file | verdict | without a proof, s | with one, s | proof, kB | VeriPB, s |");
        println!("|---|---|--:|--:|--:|--:|");
        for folder in ["dlx", "hard"] {
            for row in runner.rows(&format!("{folder}/expected.tsv"))? {
                if row[0].starts_with("find/") && row[1] == "no" {
                    check(runner, &runner.corpus.join(folder).join(&row[0]), None)?;
                }
            }
        }
        for row in runner.rows("cover/expected.tsv")?.iter().filter(|row| COVERS.contains(&&*row[0])) {
            check(runner, &runner.corpus.join("cover").join(&row[0]), Some(&row[3]))?;
        }
        Ok(())
    }
}

/// Prints the row of a file that has a cheapest cover of this cost, or else no solution.
fn check(runner: &Runner, file: &Path, optimum: Option<&str>) -> anyhow::Result<()> {
    let name = file.file_name().and_then(|name| name.to_str()?.split('.').next()).unwrap_or_default();
    let scratch = tempfile::tempdir()?;
    let (model, proof) = (scratch.path().join("model.opb"), scratch.path().join("proof.pbp"));
    let mut convert = runner.pavane()?;
    convert.arg("convert").arg(file).args(optimum.map(|_| "--cover")).args(["--to", "opb", "-o"]).arg(&model);
    ensure!(convert.status()?.success(), "{name} was not converted");
    let mut pavane = runner.pavane()?;
    pavane.arg(if optimum.is_some() { "cover" } else { "solve" }).arg(file).args(["--threads", "1"]);
    let overran = |program: &str| format!("{program} overran on {name}; raise --limit");
    let plain = runner.best(&mut pavane, None)?.with_context(|| overran("pavane"))?;
    let proving = runner.best(pavane.arg("--proof").arg(&proof), None)?.with_context(|| overran("pavane"))?;
    ensure!(proving.code == Some(optimum.is_none().into()), "{name}: {}", proving.stderr);
    let mut veripb = runner.peer("veripb").context("this table needs veripb on PATH")?;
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
