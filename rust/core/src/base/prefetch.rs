//! Cache prefetching, since a crowd's data is far larger than the nearest caches.

/// How many items ahead of a loop to prefetch.
pub const AHEAD: usize = 3;

/// Starts to fetch this many bytes. It reads nothing, so any address will do.
#[inline]
pub fn prefetch_bytes(start: *const u8, length: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..length + 63).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset.min(length - 1)).cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, length);
}

/// Starts to fetch a value.
#[inline]
pub fn prefetch<T>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of::<T>());
}
