//! One problem in a file, and the answers of Pavane and of each peer to a question about it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};
use pavane::format::{self, Format};
use pavane::{ItemKind, Problem};
use tempfile::TempDir;

use crate::families::model::{Goal, Model};
use crate::runner::Runner;

/// The script that drives the solvers from PyPI.
const PEER_SCRIPT: &str = include_str!("../peers.py");
/// The seconds that a solver which keeps its own limit gets besides, to start and to read.
const GRACE: f64 = 30.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Question {
    /// Visit every solution
    List,
    /// Count the solutions by any method
    Count,
    /// Find one solution, or show that there is none
    Solve,
    /// Prove the best solution
    Optimize,
    /// Prove the most within a budget, or the cheapest share
    Budget,
}

/// A count, an optimum, `yes` or `no`, and the seconds that it took.
pub struct Answer {
    pub value: String,
    pub seconds: f64,
}

pub struct Case {
    question: Question,
    goal: Goal,
    problem: Problem,
    folder: TempDir,
}

impl Case {
    pub fn new(question: Question, goal: Goal, dlx: &str) -> anyhow::Result<Self> {
        let problem = format::parse(dlx, Some(Format::Dlx))?.problem;
        let case = Self { question, goal, problem, folder: tempfile::tempdir()? };
        std::fs::write(case.file(), dlx)?;
        Ok(case)
    }

    pub fn of(question: Question, model: &Model) -> anyhow::Result<Self> {
        let case = Self::new(question, model.goal, &model.text())?;
        std::fs::write(case.weights(), model.weights_csv())?;
        Ok(case)
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("problem.dlx")
    }

    fn weights(&self) -> PathBuf {
        self.folder.path().join("weights.csv")
    }

    /// What Pavane and the script are both told after the solver's name.
    fn ask(&self, command: &mut Command) {
        match (self.question, self.goal) {
            (Question::List, _) => command.args(["count", "--enumerate"]),
            (Question::Count, _) => command.arg("count"),
            (Question::Solve, _) => command.arg("solve"),
            (_, Goal::Cheapest) => command.arg("optimize"),
            (_, Goal::MostValue) => command.args(["optimize", "--maximize"]),
            (_, Goal::Cover) => command.arg("cover"),
            (_, Goal::Budget(cost)) => {
                command.args(["cover", &format!("--budget={cost}"), "--weights"]).arg(self.weights())
            }
            (_, Goal::Reach(share)) => {
                command.args(["cover", &format!("--reach={share}%"), "--weights"]).arg(self.weights())
            }
        };
        command.arg(self.file());
    }

    /// The whole command on one thread. `None` means that it passed the limit.
    pub fn pavane(&self, runner: &Runner) -> anyhow::Result<Option<Answer>> {
        let mut command = runner.pavane()?;
        self.ask(&mut command);
        command.args(["--threads", "1"]).args(match self.question {
            Question::List | Question::Count => None,
            Question::Solve => Some("--numbers"),
            Question::Optimize | Question::Budget => Some("--json"),
        });
        let Some(run) = runner.best(&mut command, None)? else { return Ok(None) };
        let value = match (run.code, self.question) {
            (Some(1), _) => "no".into(),
            (Some(0), Question::List | Question::Count) => run.stdout.trim().into(),
            (Some(0), Question::Solve) => {
                self.problem.check(&format::parse_solution(&self.problem, &run.stdout)?)?;
                "yes".into()
            }
            (Some(0), _) => {
                let json: serde_json::Value = serde_json::from_str(&run.stdout)?;
                ensure!(json["status"] == "optimal", "pavane says {json}");
                json[if matches!(self.goal, Goal::Budget(_)) { "covered" } else { "cost" }].to_string()
            }
            _ => bail!("pavane says {}", run.stderr),
        };
        Ok(Some(Answer { value, seconds: run.seconds }))
    }

    /// The peers that can take it.
    pub fn peers(&self) -> Vec<&'static str> {
        let is_plain = |item| [ItemKind::ONCE, ItemKind::Secondary].contains(&self.problem.kind(item));
        match (self.question, self.problem.items().all(is_plain)) {
            (Question::List, true) => vec!["ssxcc", if self.problem.has_colours() { "dlx2" } else { "dlx1" }],
            (Question::List, false) => vec!["ssmcc", "dlx3"],
            (Question::Count, true) => vec!["dlx6", "ganak", "ssxcc"],
            (Question::Count, false) => vec!["ganak", "ssmcc"],
            (Question::Solve, true) => vec!["cadical", "ssxcc-wtd", "kissat", "cp-sat"],
            (Question::Solve, false) => vec!["cadical", "ssmcc-wtd", "kissat", "cp-sat"],
            (Question::Optimize | Question::Budget, _) => vec!["highs", "scip", "cp-sat"],
        }
    }

    /// `None` means that the peer passed the limit, or ran out of room.
    pub fn peer(&self, runner: &Runner, name: &str) -> anyhow::Result<Option<Answer>> {
        if name.starts_with("dlx") || name.starts_with("ss") {
            return self.knuth(runner, name, &self.file());
        }
        let mut python = runner.required("python3")?;
        python.args(["-c", PEER_SCRIPT, name, &runner.limit.to_string()]);
        self.ask(&mut python);
        let run = Runner { limit: runner.limit + GRACE, ..runner.clone() }.time(&mut python, None)?;
        // The script ends itself by a signal at its limit.
        let Some(run) = run.filter(|run| run.code.is_some()) else { return Ok(None) };
        let said =
            run.stdout.lines().last().and_then(|line| line.split_once(' ')).filter(|_| run.code == Some(0));
        let (value, seconds) = said.with_context(|| format!("{name} says {}{}", run.stdout, run.stderr))?;
        Ok(Some(Answer { value: value.into(), seconds: seconds.parse()? }))
    }

    fn knuth(&self, runner: &Runner, name: &str, file: &Path) -> anyhow::Result<Option<Answer>> {
        let mut command = runner.required(name)?;
        command.args((self.question == Question::Solve).then_some("t1"));
        let Some(run) = runner.best(&mut command, Some(file))? else { return Ok(None) };
        let count = run.stderr.split("Altogether ").nth(1).and_then(|rest| rest.split(' ').next());
        let value = match count {
            None if run.code.is_none() || run.stderr.contains("verflow") => return Ok(None),
            None => bail!("{name} says {}", run.stderr),
            Some("0") if self.question == Question::Solve => "no",
            Some(_) if self.question == Question::Solve => "yes",
            Some(count) => count,
        };
        Ok(Some(Answer { value: value.into(), seconds: run.seconds }))
    }
}

impl Answer {
    /// Whether a peer says the same. dlx6 counts modulo 2^64.
    pub fn agrees_with(&self, peer: &str, theirs: &Self) -> bool {
        let wrapped = || {
            self.value
                .bytes()
                .fold(0u64, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()))
        };
        self.value == theirs.value || (peer == "dlx6" && wrapped().to_string() == theirs.value)
    }
}
