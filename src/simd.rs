//! The instruction set that the kernels run on, chosen once at run time.
//!
//! Each kernel is written once, generic over [`Simd`], and marked `#[inline(always)]` so that it is
//! compiled into the dispatching function with that level's instructions.

use std::sync::LazyLock;

use fearless_simd::{Level, prelude::*};

/// The environment variable that selects a lower level than the processor's best.
const OVERRIDE: &str = "GRIDMATCH_SIMD";

static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let levels = supported();
    let wanted = std::env::var(OVERRIDE).unwrap_or_default();
    *levels.iter().find(|(name, _)| *name == wanted).unwrap_or(&levels[0])
});

/// The levels that this processor can run, best first.
fn supported() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let known: &[(&str, Option<Level>)] = &[
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Simd::level)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Simd::level)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(Simd::level)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Simd::level)),
        ("baseline", Some(Level::baseline())),
    ];
    known.iter().filter_map(|&(name, level)| Some((name, level?))).collect()
}

/// The names of the SIMD levels that this processor can run, best first.
///
/// The environment variable `GRIDMATCH_SIMD` selects one of them. Every level gives the same answers.
pub fn simd_levels() -> Vec<&'static str> {
    supported().into_iter().map(|(name, _)| name).collect()
}

/// The name of the SIMD level in use.
pub fn simd_level() -> &'static str {
    CHOSEN.0
}

#[inline]
pub(crate) fn level() -> Level {
    CHOSEN.1
}
