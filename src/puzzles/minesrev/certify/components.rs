//! Union-find by size.

use crate::matching::refill;

#[derive(Debug, Default)]
pub(super) struct Components {
    /// An item's parent or, for a leader, minus the size of its component.
    links: Vec<i32>,
}

impl Components {
    /// Starts again with `len` single items.
    pub(super) fn reset(&mut self, len: usize) {
        refill(&mut self.links, len, -1);
    }

    #[inline(always)]
    fn leader(&mut self, mut item: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[item]) {
            if self.links[parent] >= 0 {
                self.links[item] = self.links[parent];
            }
            item = parent;
        }
        item
    }

    #[inline(always)]
    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        let (small, large) = if self.links[a] > self.links[b] { (a, b) } else { (b, a) };
        if small != large {
            self.links[large] += self.links[small];
            self.links[small] = large as i32;
        }
    }

    pub(super) fn leads_odd(&self, item: usize) -> bool {
        self.links[item] % 2 == -1
    }

    /// Numbers the components from 0, and returns their count. After this only [`number`](Self::number) works.
    pub(super) fn freeze(&mut self) -> usize {
        let mut count = 0;
        for link in &mut self.links {
            count += i32::from(*link < 0);
            *link = if *link < 0 { -count } else { *link };
        }
        for item in 0..self.links.len() {
            let leader = self.leader(item);
            self.links[item] = self.links[leader];
        }
        count as usize
    }

    #[inline(always)]
    pub(super) fn number(&self, item: usize) -> usize {
        !self.links[item] as usize
    }
}
