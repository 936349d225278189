//! Union-find in which each item points to an earlier item of its set, and the first to itself.

use std::hint::select_unpredictable;

/// Starts again with `len` sets of one item.
#[inline(always)]
pub(super) fn reset(earlier: &mut Vec<u32>, len: usize) {
    earlier.clear();
    earlier.extend(0..len as u32);
}

#[inline(always)]
pub(super) fn join(earlier: &mut [u32], a: u32, b: u32) {
    let (a, b) = (first(earlier, a), first(earlier, b));
    earlier[a.max(b) as usize] = a.min(b);
}

/// The first item of a set, by path halving.
#[inline(always)]
fn first(earlier: &mut [u32], mut item: u32) -> u32 {
    loop {
        let further = earlier[earlier[item as usize] as usize];
        earlier[item as usize] = further;
        if earlier[further as usize] == further {
            return further;
        }
        item = further;
    }
}

/// Replaces each item's pointer with the number of its set, in the order of their first items. Returns their count.
#[inline(always)]
pub(super) fn number(items: &mut [u32]) -> usize {
    let mut count = 0;
    for item in 0..items.len() {
        let earlier = items[item] as usize;
        items[item] = select_unpredictable(earlier == item, count, items[earlier]);
        count += u32::from(earlier == item);
    }
    count as usize
}
