//! Rotations and reflections, as matrices.

/// A rotation or a reflection about the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::packing) struct Motion(pub(super) [[i32; 3]; 3]);

impl Motion {
    pub(super) fn apply(self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        self.0.map(|[a, b, c]| a * x + b * y + c * z)
    }

    /// The motion that does `first`, and then this one.
    pub fn after(self, Self([x, y, z]): Self) -> Self {
        Self(self.0.map(|[a, b, c]| [0, 1, 2].map(|axis| a * x[axis] + b * y[axis] + c * z[axis])))
    }

    pub fn reflects(self) -> bool {
        let [a, b, c] = self.0;
        let term = |i: usize| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
        term(0) + term(1) + term(2) < 0
    }
}

/// All products of `turns`, the identity first, and then each of them after `mirror`.
pub(super) fn generated(turns: &[Motion], mirror: Motion) -> Vec<Motion> {
    let mut motions = vec![Motion([[1, 0, 0], [0, 1, 0], [0, 0, 1]])];
    let mut next = 0;
    while let Some(&known) = motions.get(next) {
        next += 1;
        for turn in turns {
            if !motions.contains(&turn.after(known)) {
                motions.push(turn.after(known));
            }
        }
    }
    let reflections: Vec<Motion> = motions.iter().map(|rotation| rotation.after(mirror)).collect();
    [motions, reflections].concat()
}
