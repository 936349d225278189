//! The neighbours of each vertex in an undirected graph where most vertices have few.
//!
//! A list of up to four is stored in place and padded with a *dummy* vertex, one past the last. A loop over it then
//! has no end to mispredict, and needs one cache line. Callers keep a harmless entry for the dummy in their own arrays.

use std::hint::select_unpredictable;

use super::{Adjacency, Block, NONE, prefetch, refill};

/// The most neighbours that are stored in place.
const SHORT: usize = 4;

/// Ends an entry whose first word is the number of its list in `long`.
const LONG: u32 = NONE;

#[derive(Debug, Default)]
pub(super) struct Lists {
    entries: Vec<[u32; SHORT]>,
    long: Adjacency,
    arcs: usize,
    /// While filling: the arcs that did not fit in place, and the entries of the vertices that they leave.
    spilt: Vec<(u32, u32)>,
    kept: Vec<[u32; SHORT]>,
}

impl Lists {
    /// Rebuilds the lists. Loops are dropped, and so are repeated edges unless both ends have long lists.
    pub(super) fn fill(&mut self, vertices: usize, edges: &[(u32, u32)]) {
        let dummy = vertices as u32;
        refill(&mut self.entries, vertices, [dummy; SHORT]);
        let (entries, spilt, kept) = (&mut self.entries[..], &mut self.spilt, &mut self.kept);
        spilt.clear();
        let mut arcs = 0;
        for &(a, b) in edges {
            let (of_a, of_b) = (entries[a as usize], entries[b as usize]);
            if (a == b) | has(of_a, b) | has(of_b, a) {
                continue;
            }
            arcs += 2;
            for (from, to, [first, second, third, last]) in [(a, b, of_a), (b, a, of_b)] {
                entries[from as usize] = [to, first, second, third];
                if last != dummy {
                    spilt.push((from, last));
                }
            }
        }
        self.arcs = arcs;
        if spilt.is_empty() {
            return;
        }
        for (from, _) in spilt.iter_mut() {
            let entry = &mut entries[*from as usize];
            if entry[SHORT - 1] != LONG {
                kept.push(std::mem::replace(entry, [kept.len() as u32, dummy, dummy, LONG]));
            }
            *from = entry[0];
        }
        let kept_arcs = (0..).zip(&*kept).flat_map(|(list, entry)| entry.iter().map(move |&to| (list, to)));
        self.long.fill(kept.len(), kept_arcs.chain(spilt.iter().copied()));
        recycle(spilt);
        recycle(kept);
    }

    /// The number of vertices, which is also the dummy.
    #[inline(always)]
    pub(super) fn vertices(&self) -> usize {
        self.entries.len()
    }

    /// Calls `visit` with each neighbour of `vertex`, and perhaps with the dummy.
    #[inline(always)]
    pub(super) fn for_each(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        let entry = self.entries[vertex as usize];
        if entry[SHORT - 1] != LONG {
            for other in entry {
                visit(other);
            }
        } else {
            for &other in self.long.of(entry[0]) {
                visit(other);
            }
        }
    }

    /// The neighbours of `vertex`, without the dummy.
    #[inline(always)]
    pub(super) fn of(&self, vertex: u32) -> &[u32] {
        let entry = &self.entries[vertex as usize];
        if entry[SHORT - 1] == LONG {
            return self.long.of(entry[0]);
        }
        let dummy = self.vertices() as u32;
        &entry[..entry.iter().map(|&other| select_unpredictable(other == dummy, 0, 1)).sum()]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, vertex: u32) {
        prefetch(&self.entries, vertex);
    }

    /// Starts loading what the `upcoming` vertices will need, in two stages as each draws near: its list, and then
    /// whatever `neighbour` asks for.
    #[inline(always)]
    pub(super) fn prefetch_ahead<'a>(&self, upcoming: impl Fn(usize) -> Option<&'a u32>, neighbour: impl Fn(u32)) {
        if let (Some(&far), Some(&near)) = (upcoming(16), upcoming(8)) {
            self.prefetch(far);
            self.entries[near as usize].into_iter().for_each(neighbour);
        }
    }
}

impl super::bipartite::Lists for Lists {
    fn vertices(&self) -> usize {
        Lists::vertices(self)
    }

    fn arcs(&self) -> usize {
        self.arcs
    }

    fn prefetch(&self, later: &[u32], _: &[u32]) {
        later.iter().for_each(|&vertex| self.prefetch(vertex));
    }

    fn search_cost(&self) -> usize {
        (SHORT * self.entries.len() + self.long.arcs()) / 2
    }

    /// A short list repeats its first neighbour in place of the dummy, so that all have one length.
    fn copy(&self, vertices: &[u32], block: &mut Block) {
        let (entries, dummy) = (&self.entries[..], self.vertices() as u32);
        let is_long = |vertex: u32| entries[vertex as usize][SHORT - 1] == LONG;
        let most = |vertex| if is_long(vertex) { self.of(vertex).len() } else { 0 };
        block.fill(vertices, most, |vertex, out| {
            let entry = entries[vertex as usize];
            if is_long(vertex) || entry[0] == dummy {
                let list = self.of(vertex);
                out[..list.len()].copy_from_slice(list);
                return list.len();
            }
            out[..SHORT].copy_from_slice(&entry.map(|other| select_unpredictable(other == dummy, entry[0], other)));
            SHORT
        });
    }
}

/// Empties a buffer whose step is over. A large one is freed, so that the next step can have its memory.
pub(super) fn recycle<T>(buffer: &mut Vec<T>) {
    buffer.clear();
    if buffer.capacity() > 1 << 14 {
        *buffer = Vec::new();
    }
}

#[inline(always)]
fn has(entry: [u32; SHORT], vertex: u32) -> bool {
    (entry[0] == vertex) | (entry[1] == vertex) | (entry[2] == vertex) | (entry[3] == vertex)
}
