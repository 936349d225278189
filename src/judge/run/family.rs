//! A program's *family* is its process and all that descend from it. Linux lets a family be measured and killed
//! whole. Elsewhere a program is measured only at its end, and only its process group is killed.

use std::fs;
use std::os::fd::OwnedFd;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) cpu: Duration,
    /// Resident memory.
    pub(super) bytes: u64,
}

impl Usage {
    pub(super) fn max(self, other: Self) -> Self {
        Self { cpu: self.cpu.max(other.cpu), bytes: self.bytes.max(other.bytes) }
    }
}

/// The CPU time that a family has used, and the memory that it has now.
pub(super) fn usage(head: Pid) -> Usage {
    let (mut ticks, mut pages, mut members) = (0, 0, vec![head]);
    while let Some(pid) = members.pop() {
        let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
        // The fields are numbered as in proc(5). The second is a name in brackets, and may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0);
        ticks += (14..=17).map(field).sum::<u64>();
        pages += field(24);
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            members.extend(children(pid, thread.file_name().display()));
        }
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Usage { cpu, bytes: pages * rustix::param::page_size() as u64 }
}

fn children(pid: Pid, thread: impl std::fmt::Display) -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// A descriptor that becomes readable when a child exits.
pub(super) fn exit_notice(_child: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return process::pidfd_open(_child, process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

/// Makes this process the parent of any descendant whose own parent dies.
fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Runs in a new child. It will die with its parent, and keeps its family together while it lives.
pub(super) fn bind_to_parent() {
    #[cfg(target_os = "linux")]
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
    adopt_orphans();
}

/// The processes that outlive their program. Linux makes them children of this process's main thread.
#[derive(Debug)]
pub(super) struct Orphans {
    /// Children that this process already had, such as a shell's `>(tee log)`. The lock lets one thread kill at a time.
    spared: Mutex<Vec<Pid>>,
}

impl Orphans {
    pub(super) fn adopt() -> Self {
        adopt_orphans();
        let own = process::getpid();
        Self { spared: children(own, own).into() }
    }

    pub(super) fn kill(&self) {
        let (own, spared) = (process::getpid(), self.spared.lock().unwrap_or_else(PoisonError::into_inner));
        // A program has a process group of its own, so nothing in this process's group comes from one.
        let is_orphan = |pid: &Pid| !spared.contains(pid) && process::getpgid(Some(*pid)) != process::getpgid(None);
        // Each orphan that dies may leave orphans of its own.
        loop {
            let mut orphans = children(own, own);
            orphans.retain(|pid| is_orphan(pid) && process::kill_process(*pid, Signal::KILL).is_ok());
            if orphans.is_empty() {
                return;
            }
            orphans.into_iter().for_each(|pid| _ = process::waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}
