//! `pavane radar`

use std::io::Write;
use std::path::PathBuf;

use pavane::Cost;
use pavane::optimize::{self, Share};
use pavane::report::{self, Exact, Status};
use pavane_puzzles::Fewest;
use pavane_puzzles::radar::{Map, Siting, Surface};
use serde::Serialize;

use super::{Run, blame, emit};
use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{Files, Kind, Output, is_dash, note, shown};
use crate::session::SearchArgs;
use crate::source::read_text;
use crate::stopping;
use crate::verdict::percent;

#[derive(clap::Args)]
#[command(after_help = "\
The file is a CSV of name, kind (city, site or both), and x, y or latitude, longitude.
Sites may have a `cost` column, and cities a `weight` column.

Examples:
  pavane radar places.csv -k 3 -o map.svg
  pavane radar places.csv --radius 150
  pavane radar places.csv --radius 150 -k 3")]
#[command(group = clap::ArgGroup::new("question").args(["sites", "radius"]).required(true).multiple(true))]
pub struct Args {
    /// The cities and sites; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Find the least radius with which K sites reach every city; with --radius, the K that reach the most weight
    #[arg(short = 'k', long, value_name = "K")]
    sites: Option<usize>,
    /// Find the fewest or cheapest sites that reach every city with this radius (kilometres on Earth)
    #[arg(long, value_name = "R")]
    radius: Option<f64>,
    /// With --radius, find the sites within this cost that reach the most weight
    #[arg(long, value_name = "COST", requires = "radius", conflicts_with_all = ["sites", "emit"])]
    budget: Option<Cost>,
    /// With --radius, find the cheapest sites that reach this share of the weight, such as 95%
    #[arg(long, value_name = "SHARE", requires = "radius", conflicts_with_all = ["sites", "emit", "budget"])]
    reach: Option<Share>,
    /// Also draw the map as SVG; `-` prints the picture alone
    #[arg(short, long, value_name = "MAP.svg")]
    output: Option<PathBuf>,
    #[command(flatten)]
    json: Json,
    /// Print the cover problem of that radius as dlx instead
    #[arg(long, conflicts_with_all = ["json", "output"])]
    emit: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct Answer<'a> {
    status: Status,
    radius: f64,
    /// Where the sites have costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Exact<Cost>>,
    /// The weight that is reached, where that need not be all.
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Option<Exact<Cost>>,
    /// On what is sought.
    bound: Option<Exact<String>>,
    sites: Option<Vec<&'a str>>,
}

/// The sites that a search chose, and what it has proved.
struct Chosen {
    sites: Vec<usize>,
    covered: Option<Cost>,
    bound: String,
}

impl Chosen {
    fn of_fewest(fewest: Fewest<usize>) -> Self {
        Self { sites: fewest.chosen, covered: None, bound: fewest.bound.to_string() }
    }

    fn of(mut found: optimize::Answer) -> Option<Self> {
        let best = found.solutions.pop()?;
        let sites = best.options.iter().map(|option| option.index()).collect();
        Some(Self { sites, covered: best.covered, bound: found.bound?.to_string() })
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let asks_most = self.sites.is_some() && self.radius.is_some();
        anyhow::ensure!(
            !(asks_most && self.emit),
            "--emit prints a cover, which has no place for -k beside --radius"
        );
        let prints_picture = self.output.as_deref().is_some_and(is_dash);
        anyhow::ensure!(!(prints_picture && self.json.is_on), "--json and `-o -` both need standard output");
        let mut files = Files::reading([&self.file]);
        let mut out = (!prints_picture).then(|| files.stdout()).transpose()?;
        let picture =
            self.output.as_deref().map(|path| files.create(Some(path), &[Kind::Svg])).transpose()?;
        let text = read_text(&self.file, &self.search.limits)?;
        let run = Run::new(&self.search);
        let map = blame(Map::parse_within(&text, &run.limits), Some(&self.file))??;
        drop(text);
        if !self.emit {
            stopping::keep_results();
        }

        if self.sites.is_some() && !map.costs().is_empty() {
            note("-k counts sites, whatever they cost; --radius with --budget goes by their costs");
        }
        if self.radius.is_none() && !map.weights().is_empty() {
            note(
                "-k alone reaches every city, whatever its weight; with --radius it reaches the most weight",
            );
        }
        let (radius, chosen, stop) = match self.radius {
            Some(radius) if self.emit => (radius, None, None),
            Some(radius) if self.siting() == Siting::Everywhere && map.costs().is_empty() => {
                let (fewest, stop) = map.fewest_sites(radius, &run.settings())?.into_parts();
                (radius, fewest.map(Chosen::of_fewest), stop)
            }
            Some(radius) => {
                let (found, stop) = map.best_sites(radius, self.siting(), &run.settings())?.into_parts();
                (radius, Chosen::of(found), stop)
            }
            None => {
                let (plan, stop) = map.least_radius(self.sites.unwrap_or(0), &run.settings())?.into_parts();
                let bound = serde_json::to_string(&plan.bound)?;
                (plan.radius, Some(Chosen { sites: plan.sites, covered: None, bound }), stop)
            }
        };
        if let Some(out) = out.take_if(|_| self.emit) {
            if let Some(stop) = stop {
                return Err(stop.into());
            }
            return emit(&blame(map.problem_within(radius, &run.limits), None)??, out);
        }
        run.session.finish();
        let sites = chosen.as_ref().map(|chosen| &chosen.sites);
        let cost = sites.and_then(|sites| map.cost_of(sites)).map(Exact);
        let covered = chosen.as_ref().and_then(|chosen| chosen.covered).map(Exact);
        let bound = chosen.as_ref().map(|chosen| Exact(chosen.bound.clone()));
        let names =
            sites.as_ref().map(|sites| sites.iter().map(|&site| &map.sites()[site].name[..]).collect());
        let status = stop.map_or(if sites.is_some() { Status::Optimal } else { Status::None }, Status::from);
        let answer = Answer { status, radius, cost, covered, bound, sites: names };
        let unit = if map.surface() == Surface::Earth { " km" } else { "" };
        if let Some(out) = out {
            self.print(&answer, &map, unit, out)?;
        }
        match (picture, &sites) {
            (Some(mut picture), Some(sites)) => {
                picture.write_all(map.to_svg(sites, radius).as_bytes())?;
                picture.finish()?;
            }
            (Some(_), None) => note("no picture was drawn"),
            (None, _) => {}
        }
        Ok(match (stop, answer.bound) {
            (Some(stop), Some(Exact(bound))) => {
                let side = if covered.is_some() && self.reach.is_none() { "upper" } else { "lower" };
                Exit::stopped(stop, &format!("not proved the best, and the {side} bound is {bound}"))
            }
            (Some(stop), None) => Exit::stopped(stop, "partial search, nothing found yet"),
            (None, Some(_)) => Exit::Done,
            (None, None) => {
                let reason = map.remotest_city(&run.limits).map(|(city, distance)| {
                    format!(": {} is {distance:.6}{unit} from the nearest site", map.cities()[city].name)
                });
                note(format_args!("no solution{}", reason.unwrap_or_default()));
                Exit::NoSolution
            }
        })
    }

    fn siting(&self) -> Siting {
        let asked =
            [self.sites.map(Siting::Count), self.budget.map(Siting::Budget), self.reach.map(Siting::Reach)];
        asked.into_iter().flatten().next().unwrap_or(Siting::Everywhere)
    }

    fn print(&self, answer: &Answer, map: &Map, unit: &str, mut out: Output) -> std::io::Result<()> {
        if self.json.is_on {
            report::write_line(&mut out, answer)?;
        } else if let Some(names) = &answer.sites {
            let partial = if answer.status.is_stopped() { " (partial)" } else { "" };
            writeln!(out, "radius {:.6}{unit}{partial}", answer.radius)?;
            if let Some(Exact(cost)) = answer.cost {
                writeln!(out, "cost {cost}")?;
            }
            if let Some((Exact(covered), total)) = answer.covered.zip(map.total_weight()) {
                writeln!(out, "covered {covered} of {total} ({})", percent(covered, total))?;
            }
            writeln!(out, "sites {}", names.len())?;
            for name in names {
                writeln!(out, "{}", shown(name))?;
            }
        }
        out.finish()
    }
}
