//! `pavane radar`

use std::io::Write;
use std::path::PathBuf;

use pavane::input;
use pavane_puzzles::radar::{Map, Surface};

use super::{emit, keep_input, save_picture};
use crate::exit::{Exit, stop_name};
use crate::output::{self, note};
use crate::session::SearchArgs;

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
    /// Also draw the map as SVG
    #[arg(short, long, value_name = "MAP.svg")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the cover problem of that radius as dlx instead
    #[arg(long)]
    emit: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        keep_input(&self.file, self.output.as_deref())?;
        let map = input::read_text(&self.file)?.parse::<Map>().map_err(|error| error.in_file(&self.file))?;
        let session = self.search.start();
        let (radius, found, stop) = match self.radius {
            Some(radius) if self.emit => (radius, None, None),
            Some(radius) => {
                let (fewest, stop) = map.fewest_sites(radius, &session.settings)?.into_parts();
                (radius, fewest.map(|fewest| (fewest.chosen, serde_json::json!(fewest.bound))), stop)
            }
            None => {
                let (plan, stop) = map.least_radius(self.sites.unwrap_or(0), &session.settings)?.into_parts();
                (plan.radius, Some((plan.sites, plan.bound.into())), stop)
            }
        };
        session.finish();
        if self.emit {
            return stop.map_or_else(|| emit(&map.problem(radius)?), |stop| Err(stop.into()));
        }
        let (sites, bound) = found.unzip();
        let names = sites
            .as_ref()
            .map(|sites| sites.iter().map(|&site| &map.sites()[site].name[..]).collect::<Vec<_>>());
        let unit = if map.surface() == Surface::Earth { " km" } else { "" };
        let mut out = output::open(None)?;
        if self.json {
            let status = stop.map_or(if sites.is_some() { "optimal" } else { "none" }, stop_name);
            writeln!(
                out,
                "{}",
                serde_json::json!({"status": status, "radius": radius, "bound": bound, "sites": names})
            )?;
        } else if let Some(names) = names {
            let partial = if stop.is_some() { " (partial)" } else { "" };
            writeln!(out, "radius {radius:.6}{unit}{partial}\nsites {}\n{}", names.len(), names.join("\n"))?;
        }
        out.flush()?;
        if let Some((path, sites)) = self.output.as_deref().zip(sites.as_ref()) {
            save_picture(path, &map.to_svg(sites, radius))?;
        }
        Ok(match (stop, bound) {
            (Some(stop), Some(bound)) => {
                Exit::stopped(stop, &format!("not proved the best, and the lower bound is {bound}"))
            }
            (Some(stop), None) => Exit::stopped(stop, "partial search, nothing found yet"),
            (None, Some(_)) => Exit::Done,
            (None, None) => {
                let plan = map.least_radius(map.sites().len(), &pavane::Settings::default())?.complete()?;
                let reach =
                    |city| map.nearest(city, plan.sites.iter().copied()).map(|site| map.distance(city, site));
                let city =
                    (0..map.cities().len()).find(|&city| reach(city) == Some(plan.radius)).unwrap_or(0);
                note(format_args!(
                    "no solution: {} is {:.6}{unit} from the nearest site",
                    map.cities()[city].name,
                    plan.radius
                ));
                Exit::NoSolution
            }
        })
    }
}
