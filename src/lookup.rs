//! Finding items by a digest, in 8 bytes an item.

const END: u32 = u32::MAX;

/// Chains together the items whose digests end alike. Digests are evenly spread, so a chain has about one item.
#[derive(Default)]
pub(crate) struct Lookup {
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl Lookup {
    /// Has room for `len` items.
    pub(crate) fn new(len: usize) -> Self {
        Self { firsts: vec![END; len.next_power_of_two()], nexts: Vec::with_capacity(len) }
    }

    /// Items are numbered from 0, in the order in which they are added.
    pub(crate) fn add(&mut self, digest: u64) {
        let chain = digest as usize & (self.firsts.len() - 1);
        let first = std::mem::replace(&mut self.firsts[chain], self.nexts.len() as u32);
        self.nexts.push(first);
    }

    /// The items that may have this digest, the newest first.
    pub(crate) fn candidates(&self, digest: u64) -> impl Iterator<Item = usize> + Clone + use<'_> {
        let item = |link: Option<&u32>| link.filter(|&&link| link != END).map(|&link| link as usize);
        let first = item(self.firsts.get(digest as usize & self.firsts.len().wrapping_sub(1)));
        std::iter::successors(first, move |&before| item(self.nexts.get(before)))
    }
}
