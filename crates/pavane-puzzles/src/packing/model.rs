//! A packing puzzle as an exact cover.
//!
//! There is an item for each open cell and each kind of piece, and an option for each placement. Equal pieces
//! share one item, whose bounds are their number. Where holes are few or limited, an optional cell is a primary
//! item with an option that leaves it empty, and one more item counts those; else it is a secondary item. A model for a
//! search is [pruned](super::prune) first.

use pavane::{ItemId, ItemKind, Limits, Problem, Stop};

use super::area::{Areas, areas, colours_rule_out, reachable, span};
use super::placements::{Kind, Placements, SITE_WORK};
use super::prune::{Pruned, prune};
use super::{Need, Puzzle};
use crate::names::{name_briefly, name_by_number};
use crate::{Error, Failure, Result};

/// A puzzle is loose if most of its cells are optional, and one in so many may stay empty.
const LOOSE_PART: usize = 16;

pub(super) struct Model {
    /// Its first options are the placements, in order, and the rest are the `holes`.
    pub(super) problem: Problem,
    /// The sites that have an option to stay empty.
    pub(super) holes: Vec<usize>,
    /// Why there is no packing, if that is plain without a search.
    pub(super) obstacle: Option<String>,
    /// Whether so much may stay empty that a beam search is likely to find a packing first.
    pub(super) is_loose: bool,
    labels: Vec<Label>,
}

/// What a model is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// For a search: where areas or colours rule out any packing, one item in no option stands for it all.
    Search,
    /// For others to read: it is whole, and every bound is a number.
    Export,
}

/// What is known of a puzzle before its problem is built.
struct Outline {
    optional: usize,
    /// The most cells that the puzzle lets stay empty.
    limit: usize,
    /// `None` where no area suits both the pieces and the board.
    areas: Option<Areas>,
    pruned: Option<Pruned>,
}

enum Label {
    Site(usize),
    Kind(usize),
    Holes,
    Obstacle,
}

impl Model {
    /// Lists the placements and builds the problem.
    pub(super) fn new(
        puzzle: &Puzzle,
        placements: &mut Placements,
        purpose: Purpose,
        limits: &Limits,
    ) -> Result<Self, Failure> {
        let mut model = Self {
            problem: Problem::new(),
            holes: Vec::new(),
            obstacle: None,
            is_loose: false,
            labels: Vec::new(),
        };
        let room = placements.open.len();
        let optional =
            placements.open.iter().filter(|&&site| puzzle.board[site].need == Need::Optional).count();
        let most_holes = puzzle.most_holes.map_or(optional, |most| most.min(optional));
        let reached = reachable(&placements.kinds, room, limits)?;
        let areas = areas(&placements.kinds, room - most_holes, &reached);
        model.obstacle = match &areas {
            Ok(areas) if areas.least == room => colours_rule_out(puzzle, placements),
            Ok(_) => None,
            Err(obstacle) => Some(obstacle.clone()),
        };
        if model.obstacle.is_some() && purpose == Purpose::Search {
            model.item(ItemKind::ONCE, Label::Obstacle)?;
            return Ok(model);
        }
        placements.list(puzzle, limits)?;
        model.obstacle = model.obstacle.or_else(|| placements.misfit(puzzle));
        let areas = areas.ok();
        let holes = areas.as_ref().map_or(0, |areas| room - areas.least);
        let mut pruned = None;
        if model.obstacle.is_none() && purpose == Purpose::Search {
            let is_required = |&site: &usize| holes == 0 || puzzle.board[site].need == Need::Required;
            let required: Vec<usize> = placements.open.iter().copied().filter(is_required).collect();
            pruned = prune(placements, puzzle.board.len(), &required, limits)?;
            if placements.misfit(puzzle).is_some() {
                model.obstacle =
                    Some("wherever the pieces lie, some piece or cell is left without a fit".into());
            }
            model.is_loose = model.obstacle.is_none() && 2 * optional > room && LOOSE_PART * holes >= room;
        }
        model.build(
            puzzle,
            placements,
            Outline { optional, limit: most_holes, areas, pruned },
            purpose,
            limits,
        )?;
        Ok(model)
    }

    fn item(&mut self, kind: ItemKind, label: Label) -> Result<ItemId> {
        self.labels.push(label);
        self.problem.add_item(kind).map_err(Error::new)
    }

    fn build(
        &mut self,
        puzzle: &Puzzle,
        placements: &Placements,
        Outline { optional, limit, areas, pruned }: Outline,
        purpose: Purpose,
        limits: &Limits,
    ) -> Result<(), Failure> {
        let mut meter = limits.meter();
        let room = placements.open.len();
        // Where no area suits both the pieces and the board, the areas imply nothing.
        let areas_agree = areas.is_some();
        let areas = areas.unwrap_or(Areas { least: room - limit, most: room });
        let fewest_holes = room - areas.most;
        let most_holes = room - areas.least;
        // Each hole is one more level of search. That pays where they are few, or where no cell would guide it.
        let pieces = placements.kinds.iter().fold(0, |pieces: usize, kind| pieces.saturating_add(kind.most));
        let are_few = 3 * most_holes <= optional && (most_holes <= pieces || 4 * optional > 3 * room);
        let counts_holes = most_holes > 0 && (limit < optional || are_few);
        let may_stay_empty = |site: usize| most_holes > 0 && puzzle.board[site].need == Need::Optional;
        let mut site_items = vec![None; puzzle.board.len()];
        for &site in &placements.open {
            let is_hole = may_stay_empty(site) && counts_holes;
            let is_implied = |pruned: &Pruned| pruned.implies(site, placements, |site| !may_stay_empty(site));
            if !is_hole && pruned.as_ref().is_some_and(is_implied) {
                continue;
            }
            let kind = if may_stay_empty(site) && !is_hole { ItemKind::Secondary } else { ItemKind::ONCE };
            site_items[site] = Some(self.item(kind, Label::Site(site))?);
            self.holes.extend(is_hole.then_some(site));
        }

        let sites_are_primary = most_holes == 0 || counts_holes;
        let copies = |kind: &Kind| {
            let least = kind.least.min(room + 1);
            (kind.size, least, kind.most.min(room).max(least))
        };
        let all = || placements.kinds.iter().map(copies);
        let (all_least, all_most) = span(all());
        let mut kind_items = Vec::new();
        let mut by_area = None;
        for (index, (size, least, most)) in all().enumerate() {
            // What the other kinds leave of the area may keep this one within its bounds.
            let can_have = areas.most.saturating_sub(all_least - size * least) / size;
            let must_have = areas.least.saturating_sub(all_most - size * most).div_ceil(size);
            let free = least == 0 && most >= room / size;
            let implied = areas_agree
                && !free
                && by_area.is_none()
                && most > 1
                && must_have >= least
                && can_have <= most;
            by_area = by_area.or(implied.then_some(index));
            let kind = match (least, most) {
                _ if sites_are_primary && (free || implied) || most == 0 => None,
                (0, 1) if areas_agree && must_have == 1 => Some(ItemKind::ONCE),
                (0, 1) if sites_are_primary => Some(ItemKind::Secondary),
                _ if most >= room / size && least < most && purpose == Purpose::Search => {
                    Some(ItemKind::Primary { min: least as u32, max: ItemKind::UNBOUNDED })
                }
                _ => Some(ItemKind::Primary { min: least as u32, max: most as u32 }),
            };
            kind_items.push(kind.map(|kind| self.item(kind, Label::Kind(index))).transpose()?);
        }
        for placement in &placements.all {
            meter.spend(SITE_WORK * placements.kinds[placement.kind].size as u64)?;
            let sites = placements.sites(placement).filter_map(|site| site_items[site]);
            self.problem
                .add_option(kind_items[placement.kind].into_iter().chain(sites))
                .map_err(Error::new)?;
        }
        if counts_holes {
            let holes = self
                .item(ItemKind::Primary { min: fewest_holes as u32, max: most_holes as u32 }, Label::Holes)?;
            for &site in &self.holes {
                self.problem.add_option([holes].into_iter().chain(site_items[site])).map_err(Error::new)?;
            }
        }
        Ok(())
    }

    /// The problem with cells named as in `r2c3`, and pieces by their names. Option `F@r2c3.4` is the fourth
    /// way to lay F with that as its first cell.
    pub(super) fn named(
        self,
        puzzle: &Puzzle,
        placements: &Placements,
        limits: &Limits,
    ) -> Result<Problem, Stop> {
        let mut problem = self.problem;
        let addresses = puzzle.addresses();
        let mut used = foldhash::HashSet::default();
        let mut meter = limits.meter();
        for (item, label) in problem.items().zip(&self.labels) {
            meter.spend(10 * SITE_WORK)?;
            let name = match *label {
                Label::Site(site) => puzzle.address_name(addresses[site]),
                Label::Kind(kind) => puzzle
                    .piece_name(placements.kinds[kind].members[0].0)
                    .replace(|c: char| !c.is_alphanumeric(), "_"),
                Label::Holes => "holes".into(),
                Label::Obstacle => unreachable!("only a model for a search has it"),
            };
            if used.insert(name.clone()) {
                name_briefly(&mut problem, item, &name);
            } else {
                name_by_number(&mut problem, item, &name);
            }
        }
        let cell = |site: usize| puzzle.address_name(addresses[site]);
        let mut ways = foldhash::HashMap::default();
        let mut options = problem.options();
        for (placement, option) in placements.all.iter().zip(&mut options) {
            meter.spend(10 * SITE_WORK)?;
            let piece = puzzle.piece_name(placements.kinds[placement.kind].members[0].0);
            let first = placements.sites(placement).min().expect("a piece has a cell");
            let way: &mut usize = ways.entry((placement.kind, first)).or_default();
            *way += 1;
            problem.name_option(option, &format!("{piece}@{}.{way}", cell(first)));
        }
        for (&site, option) in self.holes.iter().zip(options) {
            problem.name_option(option, &format!("hole@{}", cell(site)));
        }
        Ok(problem)
    }
}
