//! Union-find by size.

use crate::matching::refill;

#[derive(Debug, Default)]
pub(super) struct Components {
    parent: Vec<u32>,
    size: Vec<u32>,
}

impl Components {
    /// Starts again with `len` single items.
    pub(super) fn reset(&mut self, len: u32) {
        self.parent.clear();
        self.parent.extend(0..len);
        refill(&mut self.size, len as usize, 1);
    }

    #[inline]
    pub(super) fn leader(&mut self, mut item: u32) -> u32 {
        while self.parent[item as usize] != item {
            self.parent[item as usize] = self.parent[self.parent[item as usize] as usize];
            item = self.parent[item as usize];
        }
        item
    }

    #[inline]
    pub(super) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a) as usize, self.leader(b) as usize);
        let (small, large) = if self.size[a] < self.size[b] { (a, b) } else { (b, a) };
        if small != large {
            self.parent[small] = large as u32;
            self.size[large] += self.size[small];
        }
    }

    pub(super) fn leads(&self, item: u32) -> bool {
        self.parent[item as usize] == item
    }

    pub(super) fn leads_odd(&self, item: u32) -> bool {
        self.leads(item) && self.size[item as usize] % 2 == 1
    }
}
