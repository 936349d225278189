//! What a matched bipartite graph can be asked.

use super::BipartiteMatcher;

/// A set of vertices that touches every edge. One as large as a matching proves both optimal (König).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexCover {
    /// The left vertices in the cover, in order.
    pub left: Vec<u32>,
    /// The right vertices in the cover, in order.
    pub right: Vec<u32>,
}

/// A maximum matching of a bipartite graph. It borrows the matcher, so it cannot be mistaken for the
/// matching of a later graph.
#[derive(Clone, Copy, Debug)]
pub struct BipartiteMatching<'a> {
    matcher: &'a BipartiteMatcher,
    len: usize,
}

impl<'a> BipartiteMatching<'a> {
    pub(super) fn new(matcher: &'a BipartiteMatcher) -> Self {
        let uncounted = Self { matcher, len: 0 };
        Self { len: uncounted.pairs().count(), ..uncounted }
    }

    /// The number of matched pairs.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether nothing is matched, which means that the graph has no edge.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The matched `(left, right)` pairs, in order of their left vertices.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let engine = &self.matcher.engine;
        (0..engine.lefts() as u32).filter_map(|left| Some((left, engine.mate(left)?)))
    }

    /// The right vertex that the left vertex `left` is matched to.
    ///
    /// # Panics
    ///
    /// If the graph has no such vertex.
    pub fn mate(&self, left: u32) -> Option<u32> {
        self.matcher.mate(left)
    }

    /// The proof that no matching is larger: the minimum vertex cover with the most left vertices. It is
    /// unique, so it does not depend on which maximum matching was found.
    pub fn proof(&self) -> VertexCover {
        let engine = &self.matcher.engine;
        VertexCover {
            left: (0..engine.lefts() as u32).filter(|&left| engine.covers_left(left)).collect(),
            right: (0..engine.rights() as u32).filter(|&right| engine.covers_right(right)).collect(),
        }
    }
}
