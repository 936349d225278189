//! Adjacency lists in two flat arrays.

use super::refill;

/// The neighbours of vertex `v` are `targets[starts[v]..starts[v + 1]]`.
#[derive(Debug, Default)]
pub(crate) struct Adjacency {
    pub(crate) starts: Vec<u32>,
    /// May go on past the last list, with anything.
    pub(crate) targets: Vec<u32>,
}

impl Adjacency {
    #[inline(always)]
    pub(crate) fn vertices(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline(always)]
    pub(crate) fn of(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Copies a vertex's list to `out[at..]` and returns its length. It copies whole pieces, so
    /// `targets` must go on for `PIECE` entries past the last list.
    #[inline(always)]
    pub(super) fn copy_list<const PIECE: usize>(&self, vertex: u32, out: &mut Vec<u32>, at: usize) -> usize {
        let start = self.starts[vertex as usize] as usize;
        let len = self.starts[vertex as usize + 1] as usize - start;
        if out.len() < at + len + PIECE {
            out.resize(at + len + 64 * PIECE, 0);
        }
        let mut copied = 0;
        loop {
            out[at + copied..][..PIECE].copy_from_slice(&self.targets[start + copied..][..PIECE]);
            copied += PIECE;
            if copied >= len {
                return len;
            }
        }
    }

    /// Rebuilds the lists from `(from, to)` arcs, by counting sort.
    #[inline]
    pub(super) fn fill(&mut self, vertices: usize, arcs: impl Iterator<Item = (u32, u32)> + Clone) {
        refill(&mut self.starts, vertices + 2, 0);
        let starts = &mut self.starts[..];
        arcs.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        let mut total = 0u32;
        for start in starts.iter_mut() {
            total = total.checked_add(*start).expect("fewer than 2^32 arcs");
            *start = total;
        }
        self.targets.resize(total as usize, 0);
        let targets = &mut self.targets[..];
        arcs.for_each(|(from, to)| {
            let next = &mut starts[from as usize + 1];
            targets[*next as usize] = to;
            *next += 1;
        });
        self.starts.pop();
    }

    /// Rebuilds the lists from undirected edges, and drops repeated ones.
    pub(super) fn fill_undirected(&mut self, vertices: usize, edges: &[(u32, u32)], seen: &mut Vec<u32>) {
        self.fill(vertices, edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
        refill(seen, vertices, super::NONE);
        let (mut read, mut kept) = (0, 0);
        for vertex in 0..vertices {
            let end = self.starts[vertex + 1] as usize;
            for index in read..end {
                let neighbour = self.targets[index];
                self.targets[kept] = neighbour;
                kept += usize::from(seen[neighbour as usize] != vertex as u32);
                seen[neighbour as usize] = vertex as u32;
            }
            self.starts[vertex + 1] = kept as u32;
            read = end;
        }
    }
}
