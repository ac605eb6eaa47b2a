//! `pavane radar`

use std::io::Write;
use std::path::PathBuf;

use pavane::report::{self, Status};
use pavane_puzzles::radar::{Map, Surface};
use serde::Serialize;

use super::{Run, blame, emit};
use crate::exit::Exit;
use crate::flags::Json;
use crate::output::{Files, Kind, Output, is_dash, note, shown};
use crate::session::SearchArgs;
use crate::source::read_text;
use crate::stopping;

#[derive(clap::Args)]
#[command(after_help = "\
The file is a CSV of name, kind (city, site or both), and x, y or latitude, longitude.

Examples:
  pavane radar places.csv -k 3 -o map.svg
  pavane radar places.csv --radius 150")]
#[command(group = clap::ArgGroup::new("question").args(["sites", "radius"]).required(true))]
pub struct Args {
    /// The cities and sites; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Find the least radius with which K sites reach every city
    #[arg(short = 'k', long, value_name = "K")]
    sites: Option<usize>,
    /// Find the fewest sites that reach every city with this radius (kilometres on Earth)
    #[arg(long, value_name = "R")]
    radius: Option<f64>,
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
    /// On the radius for `-k`, and else on the number of sites.
    bound: Option<serde_json::Value>,
    sites: Option<Vec<&'a str>>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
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

        let (radius, found, stop) = match self.radius {
            Some(radius) if self.emit => (radius, None, None),
            Some(radius) => {
                let (fewest, stop) = map.fewest_sites(radius, &run.settings())?.into_parts();
                (radius, fewest.map(|fewest| (fewest.chosen, fewest.bound.into())), stop)
            }
            None => {
                let (plan, stop) = map.least_radius(self.sites.unwrap_or(0), &run.settings())?.into_parts();
                (plan.radius, Some((plan.sites, plan.bound.into())), stop)
            }
        };
        if let Some(out) = out.take_if(|_| self.emit) {
            stop.map_or(Ok(()), Err)?;
            return emit(&blame(map.problem_within(radius, &run.limits), None)??, out);
        }
        run.session.finish();
        let (sites, bound): (Option<Vec<usize>>, _) = found.unzip();
        let names =
            sites.as_ref().map(|sites| sites.iter().map(|&site| &map.sites()[site].name[..]).collect());
        let status = stop.map_or(if sites.is_some() { Status::Optimal } else { Status::None }, Status::from);
        let answer = Answer { status, radius, bound, sites: names };
        let unit = if map.surface() == Surface::Earth { " km" } else { "" };
        if let Some(out) = out {
            self.print(&answer, unit, stop.is_some(), out)?;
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
            (Some(stop), Some(bound)) => {
                Exit::stopped(stop, &format!("not proved the best, and the lower bound is {bound}"))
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

    fn print(&self, answer: &Answer, unit: &str, is_partial: bool, mut out: Output) -> std::io::Result<()> {
        if self.json.is_on {
            report::write_line(&mut out, answer)?;
        } else if let Some(names) = &answer.sites {
            let partial = if is_partial { " (partial)" } else { "" };
            writeln!(out, "radius {:.6}{unit}{partial}\nsites {}", answer.radius, names.len())?;
            for name in names {
                writeln!(out, "{}", shown(name))?;
            }
        }
        out.finish()
    }
}
