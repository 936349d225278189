//! Printing that survives a closed or blocked pipe, and never passes on control characters from a file.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Signals;
use super::flags::is_dash;
use crate::format::printable;
use crate::output::{start_of, write_whole};

/// A pipe that has room takes this many bytes without blocking.
const PIECE: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Out,
    Error,
}

impl Stream {
    /// Waits until a write would not block. Returns false if a signal has come meanwhile.
    pub(super) fn wait_for_room(self) -> bool {
        #[cfg(unix)]
        {
            use std::os::fd::AsFd;

            use rustix::event::{PollFd, PollFlags, Timespec, poll};

            let (out, error) = (io::stdout(), io::stderr());
            let stream = if let Self::Out = self { out.as_fd() } else { error.as_fd() };
            loop {
                let is_ending = Signals::received().is_some();
                let timeout = Timespec { tv_sec: 0, tv_nsec: if is_ending { 0 } else { 100_000_000 } };
                match poll(&mut [PollFd::new(&stream, PollFlags::OUT)], Some(&timeout)) {
                    Ok(0) | Err(rustix::io::Errno::INTR) if is_ending => return false,
                    Ok(0) | Err(rustix::io::Errno::INTR) => {}
                    _ => break,
                }
            }
        }
        true
    }

    /// Once a signal has come, what would block is dropped, so that the process can end.
    fn write(self, text: &[u8]) -> io::Result<()> {
        text.chunks(PIECE).take_while(|_| self.wait_for_room()).try_for_each(|piece| match self {
            Self::Out => io::stdout().write_all(piece).and_then(|()| io::stdout().flush()),
            Self::Error => io::stderr().write_all(piece),
        })
    }
}

/// Prints to stdout. If the reader has gone, that is no error.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match Stream::Out.write(text.as_ref()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Prints a line to stdout.
pub(super) fn say(line: &str) -> Result<()> {
    print(printable(line) + "\n")
}

/// Prints a line to stderr.
pub(super) fn note(line: &str) {
    let _ = Stream::Error.write((printable(line) + "\n").as_bytes());
}

pub(super) fn complain(message: &str) {
    note(&format!("gridmatch: {message}"));
}

/// Writes a page, a picture or a table to a file that the user named. An existing file is replaced only if gridmatch
/// made it as the same kind of file, so a slip of the hand destroys nothing.
pub(super) fn save(path: &Path, content: &str) -> Result<()> {
    if is_dash(path) {
        return print(content);
    } else if path.is_file() {
        let start = start_of(path, 4096).with_context(|| format!("cannot read {}", path.display()))?;
        if !start.is_empty() && !is_same_kind(&String::from_utf8_lossy(&start), content) {
            bail!("{} holds something else, so it stays; remove it, or choose another name", path.display());
        }
    }
    write_whole(path, content.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}

/// A page, a picture and the like have a mark of gridmatch's near their start. A table has its header.
fn is_same_kind(old: &str, new: &str) -> bool {
    /// Each kind, how it starts, and a mark that follows. The last is how release 0.1.0 wrote its JSON.
    const MARKS: [(&str, &str, &str); 7] = [
        ("html", "<!doctype html>", "<meta name=\"generator\" content=\"gridmatch\">"),
        ("svg", "<svg ", "class=\"gridmatch\""),
        ("markdown", "## PASS <!-- gridmatch -->", ""),
        ("markdown", "## FAIL <!-- gridmatch -->", ""),
        ("markdown", "## gridmatch report <!-- gridmatch -->", ""),
        ("json", "{\n  \"generator\": \"gridmatch\"", ""),
        ("json", "{\n  \"source\": \"", "\",\n  \"records\": ["),
    ];
    let kind = |text: &str| {
        MARKS.iter().find(|(_, start, mark)| text.starts_with(start) && text.contains(mark)).map(|it| it.0)
    };
    kind(new).map_or_else(|| old.lines().next() == new.lines().next(), |new| kind(old) == Some(new))
}
