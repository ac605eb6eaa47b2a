//! Finds programs and corpus files, and times whole processes.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use wait_timeout::ChildExt;

#[derive(clap::Args, Clone)]
pub struct Runner {
    /// A folder of public files, for the tables that take them
    pub corpus: Option<PathBuf>,
    /// Run only the rows whose name holds one of these, apart by commas
    #[arg(long, global = true, value_delimiter = ',')]
    pub only: Vec<String>,
    /// The seed of the generated problems
    #[arg(long, global = true, default_value_t = 1)]
    pub seed: u64,
    /// The seconds after which a run is ended
    #[arg(long, global = true, default_value_t = 20.0)]
    pub limit: f64,
    /// Leave out the peers
    #[arg(long, global = true)]
    pub no_peers: bool,
}

/// A process that ended by itself.
pub struct Run {
    pub seconds: f64,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Runner {
    /// The `pavane` command that was built beside this runner.
    pub fn pavane(&self) -> anyhow::Result<Command> {
        let path = std::env::current_exe()?.with_file_name(format!("pavane{}", std::env::consts::EXE_SUFFIX));
        anyhow::ensure!(path.exists(), "build the command first: cargo build --release");
        Ok(Command::new(path))
    }

    /// The same, with a limit of at most this many seconds.
    pub fn within(&self, seconds: f64) -> Self {
        Self { limit: self.limit.min(seconds), ..self.clone() }
    }

    /// A peer, if it is on PATH.
    pub fn peer(&self, name: &str) -> Option<Command> {
        which::which(name).ok().filter(|_| !self.no_peers).map(Command::new)
    }

    /// A peer without which a table would mislead.
    pub fn required(&self, name: &str) -> anyhow::Result<Command> {
        self.peer(name).with_context(|| format!("{name} is not on PATH; --no-peers times Pavane alone"))
    }

    pub fn is_selected(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.contains(part))
    }

    /// The selected files of a folder in the corpus that have one of these extensions, each with its name, in order.
    pub fn files(&self, folder: &str, extensions: &[&str]) -> anyhow::Result<Vec<(String, PathBuf)>> {
        let folder = self.corpus.as_ref().context("this table needs a corpus of public files")?.join(folder);
        let mut files = Vec::new();
        for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some((name, extension)) = name.trim_end_matches(".gz").rsplit_once('.')
                && extensions.contains(&extension)
                && self.is_selected(name)
            {
                files.push((name.into(), entry.path()));
            }
        }
        files.sort();
        Ok(files)
    }

    /// Runs a process once, by the wall clock. `None` means that it passed the limit.
    pub fn time(&self, command: &mut Command, stdin: Option<&Path>) -> anyhow::Result<Option<Run>> {
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        command.stdin(stdin.map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from));
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let started = Instant::now();
        let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
        let Some(status) = child.wait_timeout(Duration::from_secs_f64(self.limit))? else {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        };
        let seconds = started.elapsed().as_secs_f64();
        let text = |mut file: File| -> std::io::Result<String> {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into())
        };
        Ok(Some(Run { seconds, code: status.code(), stdout: text(stdout)?, stderr: text(stderr)? }))
    }

    /// The fastest of up to five runs; it stops repeating after half a second.
    pub fn best(&self, command: &mut Command, stdin: Option<&Path>) -> anyhow::Result<Option<Run>> {
        let started = Instant::now();
        let mut runs = Vec::new();
        while runs.is_empty() || (runs.len() < 5 && started.elapsed().as_secs_f64() < 0.5) {
            let Some(run) = self.time(command, stdin)? else { break };
            runs.push(run);
        }
        Ok(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)))
    }
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
