//! The record of the files that gridmatch wrote below one folder.
//!
//! A ledger has a line for each file, and the line is added before the file appears. So a run that is killed never
//! leaves a file that it cannot account for. A line ends with its own hash, and a damaged line is ignored. Each shard
//! adds to a ledger file of its own, and reads them all.
//!
//! A ledger also has a line for each folder of inputs, with the folder's [identity](crate::stamp::identity).

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::appender::{Appender, read_unless_in_use};
use super::draft::write_whole;
use super::listing::Listing;
use crate::digest::{self, of_path as key};
use crate::lookup::Lookup;
use crate::paths;
use crate::threads::lock;

const FILE_NAME: &str = ".gridmatch-ledger";
/// How the name starts in a line that is about a folder of inputs. No file has such a name.
const FOLDER_MARK: &str = ".gridmatch-folder";

/// What a ledger says about one file. Its paths lead from the ledger's folder, so that both can move together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Claim<'a> {
    pub(crate) name: Cow<'a, Path>,
    pub(crate) digest: u64,
    /// The input that the file answers. Empty if it is no answer.
    pub(crate) input: Cow<'a, Path>,
    /// Changes whenever the input's answer may.
    pub(crate) input_digest: u64,
}

impl<'a> Claim<'a> {
    /// Says that the folder at the end of `way` has this identity. The name is the same for each such line on one
    /// way, so that the newest replaces the others.
    pub(crate) fn on_folder(way: &'a Path, identity: u64) -> Self {
        let name = Path::new(FOLDER_MARK).join(format!("{:x}", key(way)));
        Self { name: name.into(), digest: identity, input: way.into(), input_digest: 0 }
    }

    pub(crate) fn is_answer(&self) -> bool {
        !self.input.as_os_str().is_empty()
    }

    fn is_on_folder(&self) -> bool {
        self.name.starts_with(FOLDER_MARK)
    }

    pub(super) fn to_line(&self) -> Vec<u8> {
        let mut line = Vec::with_capacity(128);
        for path in [&self.name, &self.input] {
            escape(path, &mut line);
            line.push(b'\t');
        }
        let _ = write!(line, "{:x}\t{:x}\t", self.digest, self.input_digest);
        let _ = writeln!(line, "{:x}", digest::of_bytes(&line) as u32);
        line
    }

    /// `None` if the line is damaged.
    fn from_line(line: &'a [u8]) -> Option<Self> {
        let (fields, check) = line.split_at(memchr::memrchr(b'\t', line)? + 1);
        let is_whole = from_hex(check)? == u64::from(digest::of_bytes(fields) as u32);
        // A ledger may have come with someone else's dataset, and has no say outside its folder.
        Self::from_sound_line(line).filter(|claim| is_whole && paths::stays_inside(&claim.name))
    }

    /// Reads the first fields of `line`, and no further.
    fn from_sound_line(line: &'a [u8]) -> Option<Self> {
        let mut fields = line.split(|&byte| byte == b'\t');
        let (name, input) = (unescape(fields.next()?)?, unescape(fields.next()?)?);
        Some(Self { name, input, digest: from_hex(fields.next()?)?, input_digest: from_hex(fields.next()?)? })
    }
}

fn from_hex(digits: &[u8]) -> Option<u64> {
    digits
        .iter()
        .try_fold(0u64, |number, &digit| Some(number.checked_mul(16)? | u64::from(char::from(digit).to_digit(16)?)))
}

/// Writes `%XX` for a byte that is no text, or would end a field.
fn escape(path: &Path, out: &mut Vec<u8>) {
    let is_text = path.to_str().is_some();
    for &byte in path.as_os_str().as_encoded_bytes() {
        if byte < b' ' || byte == b'%' || !byte.is_ascii() && !is_text {
            let _ = write!(out, "%{byte:02X}");
        } else {
            out.push(byte);
        }
    }
}

fn unescape(field: &[u8]) -> Option<Cow<'_, Path>> {
    let field = str::from_utf8(field).ok()?;
    let Some((start, escaped)) = field.split_once('%') else { return Some(Path::new(field).into()) };
    let mut bytes = Vec::from(start);
    for piece in escaped.split('%') {
        let (byte, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(byte, 16).ok()?);
        bytes.extend_from_slice(rest.as_bytes());
    }
    Some(paths::from_bytes(&bytes).into())
}

/// Where a sound line starts in a ledger's text, and the keys of its two paths.
struct Line {
    start: usize,
    name: u64,
    input: u64,
}

/// The ledger of one folder as it stood when it was read, and what this run adds to it.
pub(crate) struct Ledger {
    pub(crate) folder: PathBuf,
    /// The files that were read, and whether this run may rewrite each.
    files: Vec<(PathBuf, bool)>,
    text: Vec<u8>,
    lines: Vec<Line>,
    by_name: Lookup,
    by_input: Lookup,
    /// For each line, whether this run has met its input.
    is_in_use: Vec<AtomicBool>,
    appender: Appender,
    /// For each name whose old lines no longer hold: the hash of the line that does.
    settled: Mutex<HashMap<u64, Option<u64>>>,
}

impl Ledger {
    /// `text` holds the lines that a dry run would have written. What cannot be read counts as lost, which only makes
    /// gridmatch more careful.
    pub(super) fn read(folder: &Path, listing: &Listing, shard_suffix: &str, mut text: Vec<u8>) -> Self {
        let own_path = folder.join(format!("{FILE_NAME}{shard_suffix}"));
        let mut files = Vec::new();
        for path in listing.starting_with(FILE_NAME).map(|name| folder.join(name)).filter(|path| path.is_file()) {
            let _ = File::open(&path).and_then(|mut file| file.read_to_end(&mut text));
            text.extend((text.last() != Some(&b'\n')).then_some(b'\n'));
            files.push((path.clone(), shard_suffix.is_empty() || path == own_path));
        }
        let most = memchr::memchr_iter(b'\n', &text).count();
        let (mut lines, mut by_name, mut by_input) = (Vec::with_capacity(most), Lookup::new(most), Lookup::new(most));
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &text) {
            if let Some(claim) = Claim::from_line(&text[start..end]) {
                let (name, input) = (key(&claim.name), key(&claim.input));
                by_name.add(name);
                by_input.add(input);
                lines.push(Line { start, name, input });
            }
            start = end + 1;
        }
        let is_in_use = lines.iter().map(|_| AtomicBool::new(false)).collect();
        let (folder, appender, settled) = (folder.into(), Appender::new(own_path), Mutex::default());
        Self { folder, files, text, lines, by_name, by_input, is_in_use, appender, settled }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn claim(&self, line: usize) -> Option<Claim<'_>> {
        Claim::from_sound_line(&self.text[self.lines[line].start..])
    }

    /// The lines whose `field` is `path`. From now on they count as in use.
    fn mark(&self, lookup: &Lookup, field: fn(&Line) -> u64, path: &Path) -> Vec<usize> {
        let key = key(path);
        let lines = lookup.candidates(key).filter(|&line| field(&self.lines[line]) == key);
        lines.inspect(|&line| self.is_in_use[line].store(true, Ordering::Relaxed)).collect()
    }

    /// Notes that an input is still there, and returns the lines on its answers.
    pub(crate) fn mark_input(&self, input: &Path) -> Vec<usize> {
        self.mark(&self.by_input, |line| line.input, input)
    }

    /// The claims on a file. From now on they count as in use.
    pub(crate) fn on(&self, name: &Path) -> Vec<Claim<'_>> {
        self.mark(&self.by_name, |line| line.name, name).into_iter().filter_map(|line| self.claim(line)).collect()
    }

    /// The claims on the answers of an input. From now on they count as in use.
    pub(crate) fn of_input(&self, input: &Path) -> Vec<Claim<'_>> {
        self.mark_input(input).into_iter().filter_map(|line| self.claim(line)).collect()
    }

    /// The way from the ledger's folder to another.
    pub(crate) fn way_to(&self, folder: &Path) -> PathBuf {
        paths::way(&paths::real(&self.folder), &paths::real(folder))
    }

    /// The way to each folder of inputs, and its identity. A way on which two lines disagree is left out.
    pub(crate) fn folders(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        let claims = (0..self.lines.len()).filter_map(|line| self.claim(line)).filter(Claim::is_on_folder);
        let is_agreed = |claim: &Claim| self.on(&claim.name).iter().all(|other| other == claim);
        claims.filter(is_agreed).map(|claim| (claim.input.into_owned(), claim.digest))
    }

    /// The claims on files that this run has not asked for.
    pub(crate) fn unused(&self) -> impl Iterator<Item = Claim<'_>> {
        let is_unused = |&line: &usize| !self.is_in_use[line].load(Ordering::Relaxed);
        (0..self.lines.len()).filter(is_unused).filter_map(|line| self.claim(line)).filter(|it| !it.is_on_folder())
    }

    /// Adds a line, unless it is there.
    pub(crate) fn add(&self, claim: &Claim) -> io::Result<()> {
        if self.on(&claim.name).contains(claim) { Ok(()) } else { self.append(&claim.to_line()) }
    }

    pub(super) fn append(&self, lines: &[u8]) -> io::Result<()> {
        self.appender.append(lines)
    }

    /// Notes that a file now is as `claim` says, or is gone, so that any other line on it can go.
    pub(super) fn settle(&self, name: &Path, claim: Option<&Claim>) {
        if self.on(name).iter().any(|old| Some(old) != claim) {
            lock(&self.settled).insert(key(name), claim.map(|claim| digest::of_bytes(&claim.to_line())));
        }
    }

    /// Drops the lines that no longer hold. If that fails, they only take up room.
    pub(super) fn tidy(&self) {
        let settled = lock(&self.settled);
        self.appender.close(|side| self.files.iter().any(|(path, _)| path == side));
        let holds = |line: &&[u8]| {
            let claim = line.strip_suffix(b"\n").and_then(Claim::from_line);
            claim.is_some_and(|claim| {
                settled.get(&key(&claim.name)).is_none_or(|&it| it == Some(digest::of_bytes(line)))
            })
        };
        for (path, _) in self.files.iter().filter(|(_, may_rewrite)| *may_rewrite && !settled.is_empty()) {
            if let Some((_lock, text)) = read_unless_in_use(path) {
                let lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').filter(holds).collect();
                let _ = if lines.is_empty() { fs::remove_file(path) } else { write_whole(path, &lines.concat()) };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_and_no_damaged_one_does() {
        let name = paths::from_bytes(b"a%41/\t\n\xff.out");
        let claim = Claim { name: name.into(), digest: 77, input: Path::new("../ž.in").into(), input_digest: 1 << 63 };
        let mut line = claim.to_line();
        assert_eq!(line.pop(), Some(b'\n'));
        assert_eq!(Claim::from_line(&line), Some(claim.clone()));
        for at in 0..line.len() {
            let mut damaged = line.clone();
            damaged[at] ^= 1;
            assert_eq!((Claim::from_line(&damaged), Claim::from_line(&line[..at])), (None, None));
        }
        let outside = Claim { name: Path::new("../a.out").into(), ..claim }.to_line();
        assert_eq!(Claim::from_line(outside.trim_ascii_end()), None);
    }
}
