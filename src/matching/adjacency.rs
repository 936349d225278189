//! Adjacency lists in two flat arrays.

use super::{make_room, prefetch, refill};

/// Lists are copied in pieces of this many vertices, whatever their real length.
pub(crate) const PIECE: usize = 16;

/// The neighbours of vertex `v` are `targets[starts[v]..starts[v + 1]]`.
#[derive(Debug, Default)]
pub(crate) struct Adjacency {
    pub(crate) starts: Vec<u32>,
    /// Goes on for at least [`PIECE`] entries past the last list, which mean nothing.
    pub(crate) targets: Vec<u32>,
}

impl Adjacency {
    #[inline(always)]
    pub(crate) fn vertices(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline(always)]
    pub(crate) fn arcs(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    #[inline(always)]
    pub(crate) fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Starts loading a list. One of up to two pieces takes no branch.
    #[inline(always)]
    pub(super) fn prefetch_list(&self, vertex: u32) {
        let (start, end) = (self.starts[vertex as usize], self.starts[vertex as usize + 1]);
        for at in [start, start + PIECE as u32 - 1, end] {
            prefetch(&self.targets, at);
        }
        (start + 2 * PIECE as u32 - 1..end).step_by(PIECE).for_each(|at| prefetch(&self.targets, at));
    }

    /// Rebuilds the lists from `(from, to)` arcs, by counting sort.
    #[inline]
    pub(super) fn fill(&mut self, vertices: usize, arcs: impl Iterator<Item = (u32, u32)> + Clone) {
        let mut append = self.size_lists(vertices, arcs.clone().map(|(from, _)| from));
        arcs.for_each(|(from, to)| append(from, to));
    }

    /// Rebuilds the lists from the arcs of `other`, reversed. Once `is_needed` says no, they mean nothing.
    pub(super) fn fill_reversed(&mut self, vertices: usize, other: &Self, is_needed: impl Fn() -> bool) {
        if !is_needed() {
            return;
        }
        const BLOCK: usize = 256;
        let arcs = &other.targets[..other.arcs()];
        let mut append = self.size_lists(vertices, arcs.iter().copied());
        // A loop over each short list would mispredict its end. So each list's owner is noted at its first arc,
        // and one loop over a block of arcs carries the owners along.
        let (mut marked, mut owner) = (0, 0);
        for (block, arcs) in arcs.chunks(BLOCK).enumerate().take_while(|_| is_needed()) {
            let mut owners = [0; BLOCK];
            while (other.starts[marked] as usize) < block * BLOCK + arcs.len() {
                owners[other.starts[marked] as usize % BLOCK] = marked as u32;
                marked += 1;
            }
            for (&target, &starting) in arcs.iter().zip(&owners) {
                owner = starting.max(owner);
                append(target, owner);
            }
        }
    }

    /// Sizes the lists for arcs from these `sources`, and returns the function that must then add each.
    #[inline(always)]
    fn size_lists(&mut self, vertices: usize, sources: impl Iterator<Item = u32>) -> impl FnMut(u32, u32) {
        refill(&mut self.starts, vertices + 1, 0);
        // Each list's cursor ends up where the next list starts.
        let cursors = &mut self.starts[1..];
        sources.for_each(|from| cursors[from as usize] += 1);
        let mut total = 0u32;
        for cursor in cursors.iter_mut() {
            let len = std::mem::replace(cursor, total);
            total = total.checked_add(len).expect("fewer than 2^32 arcs");
        }
        make_room(&mut self.targets, total as usize + PIECE);
        let targets = &mut self.targets[..];
        #[inline(always)]
        move |from, to| {
            targets[cursors[from as usize] as usize] = to;
            cursors[from as usize] += 1;
        }
    }
}
