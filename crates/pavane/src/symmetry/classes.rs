//! Sorts graphs into isomorphism classes.
//!
//! Singling out points and refining leads to a leaf, where every point has a colour of its own. A canonical form
//! would compare all of a graph's leaves. Here only the first graph of each class has them all listed, and any later
//! one needs a single path, since whichever leaf it comes to is among those. Even that is put off until refinement
//! alone cannot tell two graphs apart.

use foldhash::HashMap;

use super::graph::{EdgeIndex, Graph};
use super::leaves::{Leaf, Reach, first_leaf, for_each_leaf, leaf_at};
use super::tuning::{KEPT_ORDERS, MAX_LEAVES};
use crate::{Limits, Meter, Reservation, Stop};

/// Each class is known by its number, and by the key that its first graph was made from.
pub(crate) struct Classes<'a, K> {
    keys: Vec<K>,
    /// By the trace of the first refinement.
    families: HashMap<u64, Family>,
    /// By certificate, or the next free number after it.
    leaves: HashMap<u64, KnownLeaf>,
    bytes: usize,
    memory: Reservation<'a>,
}

/// Classes that refinement alone does not tell apart.
struct Family {
    classes: Vec<u32>,
    /// So many of them have a leaf listed, and so many all.
    begun: usize,
    listed: usize,
    reach: Reach,
}

struct KnownLeaf {
    class: u32,
    path: Box<[u32]>,
    /// Saves following the path again.
    order: Option<Box<[u32]>>,
}

impl<'a, K> Classes<'a, K> {
    pub fn new(limits: &'a Limits) -> Self {
        let memory = limits.empty_reservation();
        Self { keys: Vec::new(), families: HashMap::default(), leaves: HashMap::default(), bytes: 0, memory }
    }

    /// The class of `graph`, if that is quick to tell.
    pub fn find(
        &self,
        graph: &Graph,
        graph_of: &impl Fn(&K) -> Graph,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        let root = graph.refine(None, meter)?;
        let Some(family) = self.families.get(&root.trace) else { return Ok(None) };
        self.class_of(graph, &first_leaf(graph, root, family.reach, meter)?, graph_of, meter)
    }

    /// The class of `graph`, which `graph_of` makes of `key`. `None` if it is the first of a new one.
    pub fn insert(
        &mut self,
        key: K,
        graph: &Graph,
        graph_of: &impl Fn(&K) -> Graph,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        let root = graph.refine(None, meter)?;
        let class = self.keys.len() as u32;
        let mut leaf = None;
        while let Some(family) = self.families.get(&root.trace) {
            let reach = family.reach;
            let own = leaf.take().map_or_else(|| first_leaf(graph, root.clone(), reach, meter), Ok)?;
            if let Some(class) = self.class_of(graph, &own, graph_of, meter)? {
                return Ok(Some(class));
            }
            if family.listed == family.classes.len() {
                leaf = Some(own);
                break;
            }
            self.list_more(root.trace, graph_of, meter)?;
            leaf = Some(own).filter(|_| self.families[&root.trace].reach == reach);
        }
        self.grow(200 + 2 * size_of::<K>() + leaf.as_ref().map_or(0, |leaf| KnownLeaf::bytes(leaf, true)))?;
        if let Some(leaf) = &leaf {
            self.add_leaf(class, leaf, true);
        }
        self.keys.push(key);
        let fresh = || Family { classes: Vec::new(), begun: 0, listed: 0, reach: Reach::Any };
        let family = self.families.entry(root.trace).or_insert_with(fresh);
        family.classes.push(class);
        family.begun += usize::from(leaf.is_some());
        Ok(None)
    }

    fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes += bytes;
        self.memory.resize(self.bytes)
    }

    fn class_of(
        &self,
        graph: &Graph,
        leaf: &Leaf,
        graph_of: &impl Fn(&K) -> Graph,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        for known in (0..).map_while(|step| self.leaves.get(&leaf.certificate.wrapping_add(step))) {
            let rival = graph_of(&self.keys[known.class as usize]);
            meter.spend(8 * rival.round_cost())?;
            let map = match &known.order {
                Some(order) => leaf.map_to(order),
                None => leaf.map_to(&leaf_at(&rival, &known.path, meter)?.order),
            };
            if map.is_some_and(|map| EdgeIndex::new(&rival).edge_map(graph, &map).is_some()) {
                return Ok(Some(known.class as usize));
            }
        }
        Ok(None)
    }

    fn add_leaf(&mut self, class: u32, leaf: &Leaf, keeps_order: bool) {
        let mut places = (0..).map(|step| leaf.certificate.wrapping_add(step));
        let is_own = |known: &KnownLeaf| known.class == class && *known.path == *leaf.path;
        let place = places.find(|place| self.leaves.get(place).is_none_or(is_own)).expect("a free place");
        self.leaves.insert(place, KnownLeaf::new(class, leaf, keeps_order));
    }

    /// Lists one leaf of the next class of a family, or else all of them.
    fn list_more(
        &mut self,
        trace: u64,
        graph_of: &impl Fn(&K) -> Graph,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Family { ref classes, begun, listed, reach } = self.families[&trace];
        let class = classes[listed];
        let graph = graph_of(&self.keys[class as usize]);
        let root = graph.refine(None, meter)?;
        let mut count = 0;
        let mut add = |leaf: &Leaf| {
            count += 1;
            let keeps_order = count == 1 || count * graph.points() <= KEPT_ORDERS;
            self.grow(KnownLeaf::bytes(leaf, keeps_order))?;
            self.add_leaf(class, leaf, keeps_order);
            Ok(reach == Reach::Least || count < MAX_LEAVES)
        };
        let is_whole = match begun == listed {
            true => add(&first_leaf(&graph, root, reach, meter)?)?,
            false => for_each_leaf(&graph, root, reach, meter, add)?,
        };
        let family = self.families.get_mut(&trace).expect("the same family");
        match is_whole {
            true if begun == listed => family.begun += 1,
            true => family.listed += 1,
            false => {
                *family = Family { begun: 0, listed: 0, reach: Reach::Least, classes: family.classes.clone() }
            }
        }
        Ok(())
    }
}

impl KnownLeaf {
    fn new(class: u32, leaf: &Leaf, keeps_order: bool) -> Self {
        Self { class, path: leaf.path[..].into(), order: keeps_order.then(|| leaf.order[..].into()) }
    }

    fn bytes(leaf: &Leaf, keeps_order: bool) -> usize {
        3 * size_of::<Self>() + 4 * (leaf.path.len() + if keeps_order { leaf.order.len() } else { 0 })
    }
}
