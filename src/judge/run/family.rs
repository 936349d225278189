//! A program's *family* is its process and all that descend from it. Linux lets a family be measured and killed
//! whole. Elsewhere a program is measured only at its end, and only its process group is killed.

use std::fs;
use std::os::fd::OwnedFd;
use std::sync::Mutex;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

use crate::threads::lock;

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
    let (mut ticks, mut pages) = (0, 0);
    for (pid, _) in members(head) {
        let stat = stat(&format!("/proc/{pid}"));
        let field = |number: usize| stat.get(number - STATE).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0);
        // Fields 14 to 17 are the user and system times of the process and of its dead children. 24 is its resident size.
        ticks += (14..=17).map(field).sum::<u64>();
        pages += field(24);
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Usage { cpu, bytes: pages * rustix::param::page_size() as u64 }
}

/// Whether any thread of a family is running, or waits only for a processor or a disk.
pub(super) fn is_busy(head: Pid) -> bool {
    let is_busy =
        |pid, thread| matches!(stat(&format!("/proc/{pid}/task/{thread}")).first(), Some(it) if it == "R" || it == "D");
    members(head).into_iter().any(|(pid, threads)| threads.into_iter().any(|thread| is_busy(pid, thread)))
}

/// Each process of a family, with its threads.
fn members(head: Pid) -> Vec<(Pid, Vec<String>)> {
    let (mut members, mut unseen) = (Vec::new(), vec![head]);
    while let Some(pid) = unseen.pop() {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let threads: Vec<String> = threads.map(|thread| thread.file_name().to_string_lossy().into()).collect();
        unseen.extend(threads.iter().flat_map(|thread| children(pid, thread)));
        members.push((pid, threads));
    }
    members
}

/// The number of the state among the fields of a `stat` file, as in proc(5).
const STATE: usize = 3;

/// The fields of a `stat` file from the state on. The one before it is a name in brackets, and may hold anything.
fn stat(folder: &str) -> Vec<String> {
    let text = fs::read(format!("{folder}/stat")).unwrap_or_default();
    String::from_utf8_lossy(&text).rsplit(')').next().unwrap_or_default().split_whitespace().map(Into::into).collect()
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
        let (own, spared) = (process::getpid(), lock(&self.spared));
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
