//! Printing that survives a closed pipe and never passes on control characters from a file.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use gridmatch::format::printable;

/// Prints to stdout. If the reader has gone, that is no error.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Prints a line to stderr.
pub(super) fn note(line: &str) {
    let _ = io::stderr().write_all((printable(line) + "\n").as_bytes());
}

pub(super) fn complain(message: &str) {
    note(&format!("gridmatch: {message}"));
}

/// Writes a page or a picture to a file that the user named. An existing file is replaced only if it
/// is of the same kind, so a slip of the hand cannot destroy an input or a table.
pub(super) fn save(path: &Path, content: &str) -> Result<()> {
    const ALIKE: usize = 4;
    if path == Path::new("-") {
        return print(content);
    } else if path.is_file() {
        let mut start = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(std::fs::File::open(path)?, 32), &mut start)?;
        let is_record = start.windows(6).any(|word| word == b"\"tool\"");
        if is_record || !start.is_empty() && !start.starts_with(&content.as_bytes()[..ALIKE]) {
            bail!("{} holds something else, so it stays; remove it, or choose another name", path.display());
        }
    }
    gridmatch::batch::write_whole(path, content.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
