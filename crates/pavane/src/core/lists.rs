//! Many short lists in one allocation.

use std::ops::Index;

#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    /// List `k` is `values[bounds[k]..bounds[k + 1]]`.
    bounds: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Default for Lists<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T: Copy> Lists<T> {
    pub fn with_capacity(lists: usize, values: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        Self { bounds, values: Vec::with_capacity(values) }
    }

    /// Sorts (list, value) pairs into `count` lists, keeping their order. `blank` is any value.
    pub fn grouped(count: usize, blank: T, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Shifted by one place, so that filling a list moves its start to where its end belongs.
        let mut bounds = vec![0u32; count + 2];
        // `for_each`, because a `for` loop over a flattened iterator compiles to slower code.
        pairs.clone().for_each(|(list, _)| bounds[list as usize + 2] += 1);
        for list in 2..bounds.len() {
            bounds[list] += bounds[list - 1];
        }
        let mut values = vec![blank; bounds[count + 1] as usize];
        pairs.for_each(|(list, value)| {
            let next = &mut bounds[list as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        bounds.pop();
        Self { bounds, values }
    }

    /// Appends a list, and lends it back.
    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> &mut [T] {
        let start = self.values.len();
        self.values.extend(list);
        self.bounds.push(self.values.len() as u32);
        &mut self.values[start..]
    }

    pub fn clear(&mut self) {
        self.bounds.truncate(1);
        self.values.clear();
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a list lies in [`Self::values`].
    #[inline(always)]
    pub fn span(&self, list: usize) -> std::ops::Range<usize> {
        self.bounds[list] as usize..self.bounds[list + 1] as usize
    }

    /// All lists, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        self.bounds.windows(2).map(|span| &self.values[span[0] as usize..span[1] as usize])
    }
}

impl Lists<u32> {
    /// For each of `count` numbers, the lists that hold it.
    pub fn transposed(&self, count: usize) -> Self {
        let numbered = (0..).zip(self.iter());
        Self::grouped(count, 0, numbered.flat_map(|(list, values)| values.iter().map(move |&it| (it, list))))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: usize) -> &[T] {
        &self.values[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}
