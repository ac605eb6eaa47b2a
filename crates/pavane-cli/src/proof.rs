//! `--proof`

use std::path::PathBuf;

use anyhow::ensure;
use pavane::optimize::Question;
use pavane::proof::{Claim, ProofError};
use pavane::{Search, Settings, Stop};

use crate::exit::Exit;
use crate::output::{Files, Output, is_dash};
use crate::stopping;

#[derive(clap::Args)]
pub struct ProofArgs {
    /// Write a proof of the verdict, which VeriPB checks against `pavane convert --to opb`
    #[arg(id = "proof", long, value_name = "PROOF", conflicts_with_all = ["all", "checkpoint"])]
    path: Option<PathBuf>,
}

/// The proof that a command is to write, if any.
pub struct Proof(Option<Output>);

/// What kept a proof from being written, if anything did.
#[must_use]
pub struct Unwritten(Option<ProofError>);

impl ProofArgs {
    pub fn create(&self, files: &mut Files) -> anyhow::Result<Proof> {
        let Some(path) = &self.path else { return Ok(Proof(None)) };
        ensure!(!is_dash(path), "a proof needs a file, not standard output");
        Ok(Proof(Some(files.create_proof(path)?)))
    }
}

impl Proof {
    /// Proves what a search has found, unless `stop` cut it short. The file appears only once the proof is whole.
    pub fn write(
        self,
        search: &Search,
        settings: &Settings,
        question: &Question,
        claim: Claim,
        stop: Option<Stop>,
    ) -> Unwritten {
        let Some(mut out) = self.0 else { return Unwritten(None) };
        if let Some(stop) = stop {
            return Unwritten(Some(stop.into()));
        }
        stopping::keep_results();
        let rest = Settings { time_limit: stopping::time_left(), progress: None, ..settings.clone() };
        let proved = search.clone().settings(&rest).prove(question, claim, &mut out);
        Unwritten(proved.and_then(|()| Ok(out.finish()?)).err())
    }
}

impl Unwritten {
    /// How a command ends that has printed its answer, and would otherwise end so.
    pub fn or(self, exit: Exit) -> anyhow::Result<Exit> {
        match self.0 {
            None => Ok(exit),
            Some(ProofError::Stopped(stop)) => Ok(Exit::stopped(stop, "no proof was written")),
            // With no cause attached, a closed pipe does not pass for success.
            Some(error) => anyhow::bail!("no proof was written: {error}"),
        }
    }
}
