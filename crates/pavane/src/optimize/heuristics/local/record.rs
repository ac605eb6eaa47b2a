//! The best cover so far, kept in time proportional to the moves that led to it.

pub(super) struct Record {
    marks: Vec<Mark>,
    /// The options that have moved since the best cover.
    moved: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    is_taken: bool,
    is_best: bool,
    has_moved: bool,
}

impl Record {
    pub fn new(options: usize) -> Self {
        Self { marks: vec![Mark::default(); options], moved: Vec::new() }
    }

    #[inline(always)]
    pub fn is_taken(&self, option: u32) -> bool {
        self.marks[option as usize].is_taken
    }

    #[inline(always)]
    pub fn note(&mut self, option: u32, is_taken: bool) {
        let mark = &mut self.marks[option as usize];
        mark.is_taken = is_taken;
        if !std::mem::replace(&mut mark.has_moved, true) {
            self.moved.push(option);
        }
    }

    /// Makes the taken options the best cover.
    pub fn keep(&mut self) {
        for option in self.moved.drain(..) {
            let mark = &mut self.marks[option as usize];
            mark.is_best = mark.is_taken;
            mark.has_moved = false;
        }
    }

    pub fn best(&self) -> Vec<u32> {
        (0..).zip(&self.marks).filter(|(_, mark)| mark.is_best).map(|(option, _)| option).collect()
    }
}
