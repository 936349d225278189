//! Running one program to its end, within a budget.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::family::{self, Usage};
use super::{Error, Program};
use crate::pipeline::Control;

/// How often a running program is measured.
const TICK: Duration = Duration::from_millis(10);

/// This much of the start of stderr is kept, and this much of its end.
const KEPT: usize = 1 << 13;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) time: Duration,
    /// In bytes.
    pub(super) memory: u64,
    /// The bytes of stdout, and of any other file.
    pub(super) output: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Excess {
    Time,
    Waiting,
    Memory,
    Output,
}

pub(super) struct Ending {
    pub(super) status: ExitStatus,
    pub(super) excess: Option<Excess>,
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) peak_bytes: u64,
    pub(super) output: File,
    pub(super) errors: String,
}

impl Budget {
    fn excess(self, usage: Usage, output: &File) -> Option<Excess> {
        let has_flooded = output.metadata().is_ok_and(|file| file.len() > self.output);
        let tests = [
            (usage.bytes > self.memory, Excess::Memory),
            (has_flooded, Excess::Output),
            (usage.cpu > self.time, Excess::Time),
        ];
        tests.into_iter().find_map(|(is_over, excess)| is_over.then_some(excess))
    }
}

/// Runs a program until it ends, exceeds the budget or is stopped. Then kills its whole process group.
///
/// Stdin and stdout are files, so a program that ignores one or floods the other blocks nobody. Only a compiler has
/// no `input`.
pub(super) fn run(
    program: &Program,
    input: Option<File>,
    output: File,
    budget: Budget,
    control: &Control,
) -> Result<Ending, Error> {
    let mut command = Command::new(&program.command[0]);
    command.args(&program.command[1..]).current_dir(&program.folder);
    if input.is_none() {
        // A compiler that is killed leaves its temporary files behind.
        command.env("TMPDIR", &program.folder);
    }
    command.stdin(input.map_or(Stdio::null(), Stdio::from)).stdout(output.try_clone()?).stderr(Stdio::piped());
    confine(&mut command, budget);
    let start = Instant::now();
    let mut child =
        command.spawn().map_err(|cause| Error::NotStarted { program: program.command[0].clone().into(), cause })?;
    let (pid, mut errors) = (Pid::from_child(&child), Errors { pipe: child.stderr.take(), text: Vec::new() });
    let exit = family::exit_notice(pid);

    let (mut seen, mut excess, mut next_look) = (Usage::default(), None, TICK);
    while excess.is_none() && !control.is_stopped() {
        errors.read(exit.as_ref(), if exit.is_some() { TICK } else { TICK / 10 });
        // The process is not reaped yet, so that its number cannot pass to another before its group is killed.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if !matches!(process::waitid(WaitId::Pid(pid), options), Ok(None)) {
            break;
        } else if start.elapsed() >= next_look {
            next_look = start.elapsed() + TICK;
            seen = seen.max(family::usage(pid));
            // On a crowded machine a program is late through no fault of its own, but then it is not asleep.
            let has_waited = start.elapsed() > 2 * budget.time + Duration::from_secs(1) && !family::is_busy(pid);
            excess = budget.excess(seen, &output).or(has_waited.then_some(Excess::Waiting));
        }
    }
    let wall = start.elapsed();
    let _ = process::kill_process_group(pid, Signal::KILL);
    let (status, usage) = reap(pid)?;
    // A pipe holds no more than this, and a child that left the group may go on writing.
    (0..(1 << 16) / KEPT).take_while(|_| errors.read(None::<&File>, Duration::ZERO)).count();

    let usage = seen.max(usage);
    let by_signal = (status.signal() == Some(libc::SIGXFSZ)).then_some(Excess::Output);
    let excess = excess.or(budget.excess(usage, &output)).or(by_signal);
    let errors = String::from_utf8_lossy(&errors.text).into();
    Ok(Ending { status, excess, cpu: usage.cpu, wall, peak_bytes: usage.bytes, output, errors })
}

/// Gives the program a process group of its own, and limits that hold even if gridmatch is killed.
#[allow(unsafe_code)]
fn confine(command: &mut Command, budget: Budget) {
    let limits = [
        (Resource::Core, 0),
        (Resource::Cpu, budget.time.as_secs() + 2),
        (Resource::Fsize, budget.output + 1),
        // As on most judges, the stack may take all of the memory.
        (Resource::Stack, budget.memory.clamp(8 << 20, 1 << 30)),
    ];
    let limits = limits.map(|(resource, wanted)| {
        let maximum = process::getrlimit(resource).maximum;
        (resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum })
    });
    let prepare = move || {
        family::bind_to_parent();
        limits.into_iter().for_each(|(resource, limit)| _ = process::setrlimit(resource, limit));
        Ok(())
    };
    // SAFETY: between fork and exec, `prepare` only makes system calls. It takes no lock and allocates nothing.
    unsafe { command.process_group(0).pre_exec(prepare) };
}

/// Waits for a child, and returns what it and the children that it waited for have used.
#[allow(unsafe_code)]
fn reap(pid: Pid) -> io::Result<(ExitStatus, Usage)> {
    // SAFETY: all zeros is a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to local values of the types that `wait4` writes.
    while unsafe { libc::wait4(pid.as_raw_pid(), &raw mut status, 0, &raw mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let bytes = usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok((ExitStatus::from_raw(status), Usage { cpu: duration(usage.ru_utime) + duration(usage.ru_stime), bytes }))
}

/// A program's stderr. It must be read while the program runs, or a full pipe would block the program.
struct Errors {
    pipe: Option<ChildStderr>,
    text: Vec<u8>,
}

impl Errors {
    /// Waits until there is text, `other` is ready or the time is up. Returns whether text was read.
    fn read(&mut self, other: Option<&impl AsFd>, timeout: Duration) -> bool {
        let sources = [self.pipe.as_ref().map(AsFd::as_fd), other.map(AsFd::as_fd)];
        let mut sources: Vec<_> = sources.iter().flatten().map(|it| PollFd::new(it, PollFlags::IN)).collect();
        let _ = poll(&mut sources, Timespec::try_from(timeout).ok().as_ref());
        let is_ready = sources.first().is_some_and(|first| !first.revents().is_empty());
        let Some(pipe) = self.pipe.as_mut().filter(|_| is_ready) else { return false };
        let mut buffer = [0; KEPT];
        match pipe.read(&mut buffer) {
            Ok(count @ 1..) => self.text.extend(&buffer[..count]),
            _ => self.pipe = None,
        }
        if self.text.len() > 2 * KEPT {
            self.text.drain(KEPT..self.text.len() - KEPT);
        }
        self.pipe.is_some()
    }
}
