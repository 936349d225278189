//! Vectors that are kept from one graph to the next, and may be far larger than the cache.

/// Empties `buffer`, and gives it room for `len` values.
#[inline]
pub(crate) fn empty<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.clear();
    if buffer.capacity() < len {
        buffer.reserve(len);
        ask_for_huge_pages(buffer);
    }
}

/// Makes `buffer` hold `len` copies of `value`, in the memory that it has.
#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    empty(buffer, len);
    buffer.resize(len, value);
}

/// Makes `buffer` hold at least `len` values that mean nothing. It takes fresh zeroed memory and copies
/// nothing, so pages that are never used are never touched.
#[inline]
pub(crate) fn make_room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        *buffer = vec![T::default(); len.max(2 * std::mem::take(buffer).len())];
        ask_for_huge_pages(buffer);
    }
}

/// On a single large board, touching fresh memory in small pages takes up to half of the time.
#[cold]
#[allow(unsafe_code, unused_variables)]
fn ask_for_huge_pages<T>(buffer: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 1 << 21;
        let skipped = buffer.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let len = (buffer.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        let start = buffer.as_mut_ptr().wrapping_byte_add(skipped).cast();
        if len > 0 {
            // SAFETY: the range lies inside the buffer, and this advice changes no byte of it.
            let _ = unsafe { rustix::mm::madvise(start, len, rustix::mm::Advice::LinuxHugepage) };
        }
    }
}

/// Asks for `items[index]` to be brought into the cache. The searches wander over graphs far larger than
/// the cache, and know their next vertices well ahead.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(items: &[T], index: u32) {
    // SAFETY: SSE is part of every x86-64 processor, and a prefetch neither reads nor faults at any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index as usize).cast());
    }
}
