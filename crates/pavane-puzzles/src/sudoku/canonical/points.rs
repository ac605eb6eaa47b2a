//! A grid as points that its symmetries permute: digits, lines, bands and the two directions.
//!
//! Each point has a colour: a hash of all that is known of it which no symmetry changes. Rows and columns are
//! treated alike, so that transposing is one more symmetry. A collision of hashes could cost time, but no form.
//!
//! The order of the colours picks the form, and people store forms. So the hashes must stay as they are.

use crate::sudoku::Rules;
use crate::sudoku::constraints::digits_of;

/// A clue or a pencil mark: the points of its row, its column and its digit.
struct Entry {
    points: [u8; 3],
    is_clue: bool,
}

/// The digits come first, then the rows, the columns, the bands, the stacks and the two directions.
pub(super) struct Points {
    side: usize,
    /// The lines in a band, and in a stack.
    lines: [usize; 2],
    entries: Vec<Entry>,
    /// The band or stack of each line, and the direction of each of those.
    parents: Vec<u8>,
    /// Whether each point is in an entry. Those that are not can trade places with their siblings.
    is_used: Vec<bool>,
    pub(super) first_colours: Vec<u64>,
}

pub(super) fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) ^ 0x5555
}

fn add(colour: &mut u64, value: u64) {
    *colour = colour.wrapping_add(value);
}

impl Points {
    pub(super) fn new(rules: &Rules, (height, width): (usize, usize), clues: &[u8]) -> Self {
        let side = rules.side();
        let mut entries = Vec::with_capacity(clues.len());
        for (row, clues) in clues.chunks(side).enumerate() {
            for (column, &clue) in clues.iter().enumerate() {
                let points = |digit: u8| [(side + row) as u8, (2 * side + column) as u8, digit - 1];
                if clue != 0 {
                    entries.push(Entry { points: points(clue), is_clue: true });
                } else if rules.has_candidates() {
                    let digits = digits_of(rules.digits(row * side + column));
                    entries.extend(digits.map(|digit| Entry { points: points(digit), is_clue: false }));
                }
            }
        }
        let bands = 3 * side;
        let stacks = bands + width;
        let directions = stacks + height;
        let mut parents = Vec::with_capacity(directions);
        parents.resize(side, 0);
        for (parent, count) in
            (bands..directions).map(|band| (band, if band < stacks { height } else { width }))
        {
            parents.extend(std::iter::repeat_n(parent as u8, count));
        }
        parents.extend((bands..directions).map(|band| (directions + usize::from(band >= stacks)) as u8));
        let mut is_used = vec![false; directions + 2];
        for &point in entries.iter().flat_map(|entry| &entry.points) {
            is_used[usize::from(point)] = true;
        }
        for point in side..directions {
            is_used[usize::from(parents[point])] |= is_used[point];
        }
        let kind = |point: usize| [side, bands, directions].partition_point(|&start| start <= point);
        let mut first_colours: Vec<u64> =
            (0..directions + 2).map(|point| mix(kind(point) as u64 + 1)).collect();
        add(&mut first_colours[directions], u64::from(height != width));
        let mut points = Self { side, lines: [height, width], entries, parents, is_used, first_colours };
        points.colour_by_company(clues);
        points
    }

    /// In a full grid every line looks like every other. What differs is how often two digits stand together in a
    /// box's row, and in a box's column.
    fn colour_by_company(&mut self, clues: &[u8]) {
        let side = self.side;
        let mut pairs = Vec::with_capacity(4 * self.entries.len());
        let mut counts = vec![[0u8; 2]; side * side];
        let mut run = Vec::with_capacity(side);
        for (direction, (across, along)) in [(side, 1), (1, side)].into_iter().enumerate() {
            let length = self.lines[1 - direction];
            for line in 0..side {
                for start in (0..side).step_by(length) {
                    run.clear();
                    for clue in
                        (start..start + length).map(|at| usize::from(clues[line * across + at * along]))
                    {
                        if clue != 0 {
                            for &other in &run {
                                let pair = (clue - 1).min(other) * side + (clue - 1).max(other);
                                counts[pair][direction] = counts[pair][direction].wrapping_add(1);
                                pairs.push((
                                    direction,
                                    pair,
                                    [(1 + direction) * side + line, clue - 1, other],
                                ));
                            }
                            run.push(clue - 1);
                        }
                    }
                }
            }
        }
        for (direction, pair, points) in pairs {
            let company =
                mix(u64::from(counts[pair][direction]) << 8 | u64::from(counts[pair][1 - direction]));
            for point in points {
                add(&mut self.first_colours[point], company);
            }
        }
    }

    /// The work of one round.
    pub(super) fn work(&self) -> u64 {
        (4 * self.entries.len() + 16 * self.parents.len()) as u64
    }

    /// Lets each point's colour take in those of the points that it meets.
    pub(super) fn spread(&self, colours: &mut [u64]) {
        let mut sums = [0; 256];
        for entry in &self.entries {
            let [row, column, digit] = entry.points.map(|point| colours[usize::from(point)]);
            let value = mix(row.wrapping_add(column) ^ digit.rotate_left(17) ^ u64::from(entry.is_clue));
            for point in entry.points {
                add(&mut sums[usize::from(point)], value);
            }
        }
        for (point, colour) in colours.iter_mut().enumerate() {
            *colour = mix(colour.rotate_left(7) ^ sums[point]);
            if let Some(&parent) = self.parents.get(point).filter(|_| point >= self.side) {
                add(&mut sums[usize::from(parent)], *colour);
            }
        }
        for point in (self.side..self.parents.len()).rev() {
            colours[point] = mix(colours[point] ^ colours[usize::from(self.parents[point])].rotate_left(23));
        }
    }

    /// How many colours the used points have, and the points of the largest class, if that has several. Singling
    /// out one of a small class, such as a band, tells little, and a regular grid would need a deep tree.
    pub(super) fn classes(&self, colours: &[u64]) -> (usize, Vec<usize>) {
        let used = (0..colours.len()).filter(|&point| self.is_used[point]);
        let mut sorted = Vec::with_capacity(colours.len());
        sorted.extend(used.clone().map(|point| colours[point]));
        sorted.sort_unstable();
        let classes = sorted.chunk_by(|one, other| one == other);
        let largest = classes.clone().filter(|class| class.len() > 1).max_by_key(|class| class.len());
        (
            classes.count(),
            largest.map_or(Vec::new(), |class| used.filter(|&point| colours[point] == class[0]).collect()),
        )
    }

    /// The points in order of colour, as far as a symmetry may order them: the point that goes to each place.
    pub(super) fn order(&self, colours: &[u64]) -> Vec<usize> {
        let side = self.side;
        let [height, width] = self.lines;
        let directions = self.parents.len();
        let key = |&point: &usize| (!self.is_used[point], colours[point]);
        let mut order: Vec<usize> = (0..colours.len()).collect();
        order[..side].sort_unstable_by_key(key);
        if height == width && key(&(directions + 1)) < key(&directions) {
            order.swap(directions, directions + 1);
            order[3 * side..directions].rotate_left(width);
        }
        order[3 * side..][..width].sort_unstable_by_key(key);
        order[3 * side + width..directions].sort_unstable_by_key(key);
        let mut place = side;
        for index in 3 * side..directions {
            let band = order[index] - 3 * side;
            let (first, count) = if band < width {
                (side + band * height, height)
            } else {
                (2 * side + (band - width) * width, width)
            };
            let lines = &mut order[place..][..count];
            for (line, point) in lines.iter_mut().zip(first..) {
                *line = point;
            }
            lines.sort_unstable_by_key(key);
            place += count;
        }
        order
    }

    /// The digits of each cell with the points in that order. Bit 0 marks a clue.
    pub(super) fn grid(&self, order: &[usize]) -> Vec<u64> {
        let side = self.side;
        let mut places = [0; 256];
        for (place, &point) in order.iter().enumerate() {
            places[point] = place as u8;
        }
        let mut grid = vec![0; side * side];
        for entry in &self.entries {
            let [one, other, digit] = entry.points.map(|point| usize::from(places[usize::from(point)]));
            grid[(one.min(other) - side) * side + one.max(other) - 2 * side] |=
                2 << digit | u64::from(entry.is_clue);
        }
        grid
    }
}
