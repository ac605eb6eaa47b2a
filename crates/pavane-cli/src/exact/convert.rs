//! `pavane convert`

use pavane::format::{self, Format, Target};
use pavane::optimize::Goal;

use crate::cheapest::asked::Asked;
use crate::exit::Exit;
use crate::flags::{Destination, Forced, LimitArgs, one_of};
use crate::output::{extension_of, note};
use crate::source::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pavane convert matrix.csv --to dlx
  pavane convert problem.dlx --to cnf -o problem.cnf
  pavane convert graph.gr --cover --to lp
  pavane convert sites.sets --budget 12 --to opb")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of::<Target>(Target::NAMES))]
    to: Target,
    #[command(flatten)]
    asked: Asked,
    #[command(flatten)]
    forced: Forced,
    /// Drop all names, so that items and colours get short ones, as Knuth's programs need
    #[arg(long)]
    short_names: bool,
    #[command(flatten)]
    output: Destination,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        self.check_extension()?;
        let Asked { cover, partial, maximize, .. } = &self.asked;
        let mut out = self.output.create(&mut partial.files(&self.source)?, self.to == Target::Json)?;
        let written = self.source.read_for(*maximize, &self.limits)?.problem;
        let question = self.asked.special(&written, &self.limits)?;
        let mut problem = if question.is_some() { written } else { cover.apply(written)? };
        let forced = self.forced.subproblem(&problem)?;
        anyhow::ensure!(
            self.to == Target::Opb || (question.is_none() && forced == Default::default()),
            "--include, --exclude, --maximize, --budget and --reach go with --to opb"
        );
        if self.short_names {
            problem.clear_names();
        }
        match self.to {
            Target::Opb => {
                let question = question.unwrap_or_else(|| Goal::default().into());
                problem.search().within(&forced).write_model(&question, &mut out)
            }
            target => format::write(&problem, target, &mut out),
        }?;
        out.finish()?;
        if self.to == Target::Dlx && format::has_long_names(&problem) {
            note("some names are too long for Knuth's programs; --short-names replaces them");
        } else if self.to == Target::Cnf && problem.has_costs() {
            note("clauses hold the solutions but not their costs; lp holds both");
        }
        Ok(Exit::Done)
    }

    /// A file that is named for another format would be read as that.
    fn check_extension(&self) -> anyhow::Result<()> {
        let Some(path) = &self.output.path else { return Ok(()) };
        let extension = extension_of(path);
        let is_other = match extension.parse::<Target>() {
            Ok(target) => target != self.to,
            Err(_) => {
                extension.parse::<Format>().is_ok()
                    || (matches!(&*extension, "csv" | "tsv") && self.to != Target::Matrix)
            }
        };
        anyhow::ensure!(
            !is_other,
            "cannot write {} as .{extension}: this writes {1} (.{1})",
            path.display(),
            self.to
        );
        Ok(())
    }
}
