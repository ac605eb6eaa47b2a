//! The variables by activity: how much they have had to do with recent conflicts (Moskewicz et al., 2001).

const ABSENT: u32 = u32::MAX;
/// The place of a variable that is out of scope.
const BARRED: u32 = u32::MAX - 1;
/// All activities are scaled down when the next bump passes this.
const LARGEST_BUMP: f32 = 1e30;
/// The activity at the start is at most this, and only breaks ties.
const FIRST_ACTIVITY: f32 = 1e-3;

/// A binary heap that holds every variable in scope without a value, and some others.
pub(super) struct Heap {
    /// Activities with their variables, the greatest first.
    nodes: Vec<(f32, u32)>,
    /// These two are by variable.
    places: Vec<u32>,
    activities: Vec<f32>,
    /// It grows, so that old conflicts fade.
    bump: f32,
    /// The variables that are not barred.
    scope: Vec<u32>,
}

impl Default for Heap {
    fn default() -> Self {
        Self { nodes: Vec::new(), places: Vec::new(), activities: Vec::new(), bump: 1.0, scope: Vec::new() }
    }
}

impl Heap {
    /// `rank` is from 0 to 1.
    pub fn add_variable(&mut self, rank: f32) {
        self.activities.push(rank * FIRST_ACTIVITY);
        self.places.push(ABSENT);
        self.scope.push(self.places.len() as u32 - 1);
        self.insert(self.places.len() - 1);
    }

    /// Bars all variables but these. Returns how many it has looked at.
    pub fn confine(&mut self, variables: impl Iterator<Item = usize>) -> usize {
        let before = self.scope.len();
        for variable in self.scope.drain(..) {
            self.places[variable as usize] = BARRED;
        }
        self.nodes.clear();
        for variable in variables {
            if self.places[variable] == BARRED {
                self.places[variable] = ABSENT;
                self.scope.push(variable as u32);
                self.insert(variable);
            }
        }
        before + self.scope.len()
    }

    /// Whether no variable is barred.
    pub fn holds_all(&self) -> bool {
        self.scope.len() == self.places.len()
    }

    pub fn activity(&self, variable: usize) -> f32 {
        self.activities[variable]
    }

    #[inline(always)]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.nodes.push((0.0, 0));
            self.rise(self.nodes.len() - 1, (self.activities[variable], variable as u32));
        }
    }

    /// As if it had taken part in so many conflicts.
    #[inline]
    pub fn bump(&mut self, variable: usize, conflicts: f32) {
        self.activities[variable] += conflicts * self.bump;
        if self.places[variable] < BARRED {
            self.rise(self.places[variable] as usize, (self.activities[variable], variable as u32));
        }
    }

    /// Multiplies the weight of all conflicts so far.
    pub fn decay(&mut self, factor: f32) {
        self.bump /= factor;
        if self.bump > LARGEST_BUMP {
            for activity in self.activities.iter_mut().chain(self.nodes.iter_mut().map(|node| &mut node.0)) {
                // Subnormal numbers are slow.
                *activity = (*activity / self.bump).max(f32::MIN_POSITIVE);
            }
            self.bump = 1.0;
        }
    }

    pub fn top(&self) -> Option<usize> {
        self.nodes.first().map(|node| node.1 as usize)
    }

    /// Removes the top. The hole sinks to a leaf before it is filled, which takes no unpredictable branch.
    pub fn pop(&mut self) {
        self.places[self.nodes[0].1 as usize] = ABSENT;
        let Some(last) = self.nodes.pop().filter(|_| !self.nodes.is_empty()) else { return };
        let mut hole = 0;
        while let Some(&[left, right]) = self.nodes.get(2 * hole + 1..2 * hole + 3) {
            let child = 2 * hole + 1 + usize::from(right.0 > left.0);
            self.put(hole, self.nodes[child]);
            hole = child;
        }
        if let Some(&only) = self.nodes.get(2 * hole + 1) {
            self.put(hole, only);
            hole = 2 * hole + 1;
        }
        self.rise(hole, last);
    }

    #[inline(always)]
    fn put(&mut self, place: usize, node: (f32, u32)) {
        self.nodes[place] = node;
        self.places[node.1 as usize] = place as u32;
    }

    #[inline]
    fn rise(&mut self, mut place: usize, node: (f32, u32)) {
        while place > 0 && self.nodes[(place - 1) / 2].0 < node.0 {
            self.put(place, self.nodes[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, node);
    }
}
