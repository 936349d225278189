//! Reading strings of bits that are stored in words, lowest bit first.

use fearless_simd::{mask8x64, prelude::*, u8x64};

#[inline(always)]
pub(crate) fn get(words: &[u64], position: usize) -> bool {
    words[position / 64] >> (position % 64) & 1 != 0
}

#[inline(always)]
pub(crate) fn set(words: &mut [u64], position: usize) {
    words[position / 64] |= 1 << (position % 64);
}

#[inline(always)]
pub(crate) fn count(words: &[u64]) -> usize {
    let mut total = 0;
    for word in words {
        total += word.count_ones() as usize;
    }
    total
}

/// A word with its lowest `count` bits set; all of them from 64 on.
#[inline(always)]
pub(crate) fn low(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// A word with bit 0 set, and every `step`th after it.
#[inline(always)]
pub(crate) fn every(step: usize) -> u64 {
    const WORDS: [u64; 65] = {
        let (mut words, mut index) = ([1; 65], 64);
        while index < 64 * 64 {
            let (step, bit) = (index / 64, index % 64);
            words[step] |= ((bit % step == 0) as u64) << bit;
            index += 1;
        }
        words
    };
    WORDS[step.min(64)]
}

/// The 64 bits from bit `offset` (below 64) of the two-word string `first`, `second`.
#[inline(always)]
pub(crate) fn funnel(first: u64, second: u64, offset: usize) -> u64 {
    first >> offset | second << 1 << (63 - offset)
}

/// The 64 bits from `position` on. Bits past the end are clear.
#[inline(always)]
pub(crate) fn window(words: &[u64], position: usize) -> u64 {
    let word = |index: usize| words.get(index).copied().unwrap_or(0);
    funnel(word(position / 64), word(position / 64 + 1), position % 64)
}

/// Sets the bits of `piece` from `position` on. Those that would lie past the end must be clear.
#[inline(always)]
pub(crate) fn insert(words: &mut [u64], position: usize, piece: u64) {
    words[position / 64] |= piece << (position % 64);
    if let Some(next) = words.get_mut(position / 64 + 1) {
        *next |= piece >> 1 >> (63 - position % 64);
    }
}

/// Combines `other` into `words`, word by word.
#[inline(always)]
pub(crate) fn update(words: &mut [u64], other: &[u64], combine: impl Fn(u64, u64) -> u64) {
    for (word, &other) in words.iter_mut().zip(other) {
        *word = combine(*word, other);
    }
}

/// Combines two `others` into `words`, word by word.
#[inline(always)]
pub(crate) fn update_with_both(words: &mut [u64], others: [&[u64]; 2], combine: impl Fn(u64, u64, u64) -> u64) {
    for ((word, &first), &second) in words.iter_mut().zip(others[0]).zip(others[1]) {
        *word = combine(*word, first, second);
    }
}

/// Keeps each bit of `words` only if `other`, which is as long, has the bit `step` positions on.
#[inline(always)]
pub(crate) fn keep_where_ahead(words: &mut [u64], other: &[u64], step: usize) {
    let ahead = other.get(step / 64..).unwrap_or_default();
    let (whole, rest) = words.split_at_mut(ahead.len().saturating_sub(1));
    update_with_both(whole, [ahead, ahead.get(1..).unwrap_or_default()], |word, a, b| word & funnel(a, b, step % 64));
    for (index, word) in (whole.len()..).zip(rest) {
        *word &= window(other, index * 64 + step);
    }
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| Ones(word).map(move |bit| index * 64 + bit))
}

/// The indices of one word's set bits, ascending.
pub(crate) struct Ones(pub(crate) u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0;
        self.0 &= word.wrapping_sub(1);
        (word != 0).then(|| word.trailing_zeros() as usize)
    }
}

/// Lists set bits a block at a time. Unlike [`ones`], it seldom has a branch for the processor to mispredict at the
/// end of a word.
#[derive(Debug, Default)]
pub(crate) struct Lister {
    positions: Vec<u32>,
}

impl Lister {
    /// The words in a block: few enough for the list to stay in the first-level cache.
    pub(crate) const BLOCK: usize = 64;

    /// The positions of the set bits in `words`, which is block number `block` of its string. Few words should have
    /// over `USUAL` of them, which is a power of two.
    #[inline(always)]
    pub(crate) fn list<S: Simd, const USUAL: usize>(&mut self, simd: S, block: usize, words: &[u64]) -> &[u32] {
        if self.positions.len() < words.len() * 64 {
            self.positions.resize(words.len() * 64, 0);
        }
        let (positions, mut count) = (&mut self.positions[..], 0);
        let indices = u8x64::from_fn(simd, |lane| lane as u8);
        for (base, mut word) in ((block * Self::BLOCK * 64) as u32..).step_by(64).zip(words.iter().copied()) {
            let (end, mut found) =
                (count + word.count_ones() as usize, indices.compress(mask8x64::from_bitmask(simd, word)));
            loop {
                // Narrower vectors would have to compress a word in several parts, which takes twice as long.
                if S::u8s::LEN == 64 {
                    (found.widen().0.widen().0 + base).store_slice(&mut positions[count..count + 16]);
                    (count, found) = (count + 16, found.slide::<16>(0));
                } else {
                    for position in &mut positions[count..count + USUAL] {
                        (*position, word) = (base + word.trailing_zeros(), word & word.wrapping_sub(1));
                    }
                    count += USUAL;
                }
                if count >= end {
                    break;
                }
            }
            count = end;
        }
        &self.positions[..count]
    }
}

/// Counts the set bits up to any position in constant time.
#[derive(Debug, Default)]
pub(crate) struct Ranks {
    pub(crate) words: Vec<u64>,
    before: Vec<u32>,
}

impl Ranks {
    /// Prepares for queries on `words`, and returns how many bits are set.
    #[inline(always)]
    pub(crate) fn index(&mut self) -> usize {
        self.before.resize(self.words.len(), 0);
        let mut total = 0;
        for (before, word) in self.before.iter_mut().zip(&self.words) {
            *before = total;
            total += word.count_ones();
        }
        total as usize
    }

    /// A function from a position to the number of set bits at or before it.
    #[inline(always)]
    pub(crate) fn counter(&self) -> impl Fn(usize) -> u32 {
        let (words, before) = (&self.words[..], &self.before[..self.words.len()]);
        #[inline(always)]
        move |position| before[position / 64] + (words[position / 64] << (63 - position % 64)).count_ones()
    }
}
