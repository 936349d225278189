//! Admitting giant boards by the memory that is free, so that none ends the whole process.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::format::Fault;
use crate::grid::Grid;
use crate::pipeline::Stop;
use crate::puzzle::Puzzle;
use crate::threads::lock;

/// A board of no more cells than this is solved without asking.
const SMALL_CELLS: usize = 1 << 20;
/// No solver needs more bytes for a cell. While memory is plentiful, this saves looking at the board.
const MOST_PER_CELL: usize = 64;
/// What is left for everything but the solvers.
const RESERVE: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Budget {
    /// The bytes that were free when no giant board was being solved, and those promised since.
    bytes: Mutex<(usize, usize)>,
    is_returned: Condvar,
}

/// Memory that is promised to one board until this is dropped.
pub(super) struct Permit<'a>(&'a Budget, usize);

impl Budget {
    /// Waits until the board fits beside the others. `make_room` is called before it is refused.
    pub(super) fn admit(
        &self,
        (puzzle, board, certify): (&dyn Puzzle, &Grid, bool),
        stop: &Stop,
        mut make_room: impl FnMut() -> bool,
    ) -> Result<Option<Permit<'_>>, Fault> {
        let cells = board.rows() * board.cols();
        if cells <= SMALL_CELLS {
            return Ok(None);
        }
        let (mut bytes, mut estimate) = (lock(&self.bytes), None);
        loop {
            let (free, promised) = &mut *bytes;
            if *promised == 0 {
                *free = free_bytes().saturating_sub(RESERVE);
            }
            let needed = match cells.saturating_mul(MOST_PER_CELL) {
                most if most <= (*free - *promised) / 4 => most,
                _ => *estimate.get_or_insert_with(|| puzzle.memory_needed(board, certify)),
            };
            if needed <= *free - *promised {
                *promised += needed;
                return Ok(Some(Permit(self, needed)));
            } else if stop.is_requested() || *promised == 0 && !make_room() {
                let (size, needed, free) =
                    (format!("{}×{}", board.rows(), board.cols()), needed.div_ceil(1_000_000), *free / 1_000_000);
                return Err(Fault::new(format!(
                    "this {size} board may need {needed} MB of memory, but only {free} MB are free"
                )));
            } else if *promised > 0 {
                let waited = self.is_returned.wait_timeout(bytes, Duration::from_millis(50));
                bytes = waited.unwrap_or_else(PoisonError::into_inner).0;
            }
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        lock(&self.0.bytes).1 -= self.1;
        self.0.is_returned.notify_all();
    }
}

/// The least that the machine, the process's limits and its control groups leave.
#[cfg(target_os = "linux")]
fn free_bytes() -> usize {
    use std::fs::read_to_string;
    use std::path::Path;

    use rustix::process::{Resource, getrlimit};

    let [machine, process, groups] = ["meminfo", "self/status", "self/cgroup"]
        .map(|name| read_to_string(Path::new("/proc").join(name)).unwrap_or_default());
    let field = |text: &str, name: &str| {
        let kib = text.lines().find_map(|line| line.strip_prefix(name))?.trim().trim_end_matches(" kB");
        Some(kib.parse::<u64>().ok()? << 10)
    };
    let left = |limit: Option<u64>, used: &str| Some(limit?.saturating_sub(field(&process, used)?));
    let group_limit = |line: &str| {
        let (root, file) = match line.split_once(':')?.1.split_once(':')? {
            ("", path) => (Path::new("/sys/fs/cgroup").join(path.trim_start_matches('/')), "memory.max"),
            ("memory", path) => {
                (Path::new("/sys/fs/cgroup/memory").join(path.trim_start_matches('/')), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        root.ancestors().filter_map(|group| read_to_string(group.join(file)).ok()?.trim().parse::<u64>().ok()).min()
    };
    let limits = [
        field(&machine, "MemAvailable:").map(|free| free + field(&machine, "SwapFree:").unwrap_or(0)),
        left(getrlimit(Resource::As).current, "VmSize:"),
        left(getrlimit(Resource::Data).current, "VmData:"),
        left(groups.lines().filter_map(group_limit).min(), "VmRSS:"),
    ];
    limits.into_iter().flatten().min().map_or(usize::MAX, |free| free.try_into().unwrap_or(usize::MAX))
}

#[cfg(not(target_os = "linux"))]
fn free_bytes() -> usize {
    usize::MAX
}
