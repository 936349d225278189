//! A left vertex, which several threads may read and change.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Labels from this one up mean that no alternating path leads to a free left vertex.
pub(super) const FAR: u32 = u32::MAX / 2;

/// The label is at most the number of matched edges on any alternating path to a free left vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub(super) label: u32,
    pub(super) mate: u32,
}

impl State {
    #[inline(always)]
    fn to_bits(self) -> u64 {
        u64::from(self.mate) << 32 | u64::from(self.label)
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Self { label: bits as u32, mate: (bits >> 32) as u32 }
    }
}

/// A label holds only for its mate, so the two change together, in one word.
#[derive(Debug)]
pub(super) struct Node(AtomicU64);

impl Node {
    #[inline(always)]
    pub(super) fn new(state: State) -> Self {
        Self(state.to_bits().into())
    }

    #[inline(always)]
    pub(super) fn get(&self) -> State {
        State::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, state: State) {
        self.0.store(state.to_bits(), Relaxed);
    }

    /// Sets the state unless it is no longer `seen`, and returns whether it did.
    #[inline(always)]
    pub(super) fn replace(&self, seen: State, state: State) -> bool {
        self.0.compare_exchange(seen.to_bits(), state.to_bits(), Relaxed, Relaxed).is_ok()
    }
}
