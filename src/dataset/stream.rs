//! Classifying a tar's members as they pass, on a thread that reads the archive once.
//!
//! A member that its name or its first bytes decide is handed on at once. The few that depend on their neighbours,
//! and the links, wait for the end. Only if one of those is an input is the archive read again.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::classify::Classifier;
use super::containers::tar::{self, Body, Met};
use super::containers::{Archive, Listed, Packing};
use super::entry::{Content, Entry};
use super::{Progress, Reason};
use crate::output::Ledgers;
use crate::paths;

/// Members are handed on in groups of this many, or of this many bytes.
const GROUP: (usize, u64) = (128, 1 << 18);

/// The members of `tar` in the archive's order. If it is damaged, the last entry is the archive with that error.
pub(super) fn members(tar: Entry, classifier: Arc<Classifier>, progress: Progress) -> impl Iterator<Item = Entry> {
    let (sender, groups) = sync_channel(4);
    let (failed, refused) = (sender.clone(), tar.clone());
    let mut scan = Scan { tar, classifier, sender, group: Vec::new(), group_bytes: 0, waiting: Waiting::default() };
    let started = std::thread::Builder::new().spawn(move || {
        let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| scan.read(&progress)));
        if let Err(cause) =
            read.unwrap_or_else(|_| Err(io::Error::other("reading it sets off a bug; please report it")))
        {
            let mut failure = unreadable(scan.tar.clone(), cause);
            scan.classifier.by_shard(&mut failure);
            scan.group.push(failure);
        }
        let _ = scan.send_group();
    });
    if let Err(cause) = started {
        let _ = failed.send(vec![unreadable(refused, cause)]);
    }
    groups.into_iter().flatten()
}

fn unreadable(tar: Entry, cause: io::Error) -> Entry {
    Entry { content: Content::unreadable(cause), reason: Reason::Unreadable, ..tar }
}

struct Scan {
    tar: Entry,
    classifier: Arc<Classifier>,
    sender: SyncSender<Vec<Entry>>,
    group: Vec<Entry>,
    group_bytes: u64,
    waiting: Waiting,
}

#[derive(Default)]
struct Waiting {
    doubtful: Vec<Entry>,
    links: HashSet<PathBuf>,
    /// The names of all other members, each followed by a zero.
    names: Vec<u8>,
}

impl Scan {
    fn read(&mut self, progress: &Progress) -> io::Result<()> {
        let Content::Archive(Packing::Tar(codec)) = self.tar.content else { return Ok(()) };
        let archive = Archive::open(&self.tar.path, codec)?;
        tar::stream(&archive, progress, &mut |met| match met {
            Met::File(listed, body) => self.take_file(listed, body),
            Met::Link(name, _) => {
                self.waiting.links.insert(name);
                Ok(())
            }
        })?;
        let Waiting { mut doubtful, links, names } = std::mem::take(&mut self.waiting);
        let mut linked = Vec::new();
        let is_wanted = |name: &PathBuf| {
            self.classifier.by_name(&self.tar.member((name.clone(), Err(String::new())))).may_be_input()
        };
        let listed = match links.iter().any(is_wanted) {
            true => tar::list(&archive)?,
            false => links.iter().map(|name| (name.clone(), Err(String::new()))).collect(),
        };
        for link in listed.into_iter().filter(|(name, _)| links.contains(name)) {
            let mut entry = self.tar.member(link);
            self.decide(&mut entry, |_| Ok(()))?;
            if self.classifier.depends_on_neighbours(&entry) { &mut doubtful } else { &mut linked }.push(entry);
        }
        let others = names.split(|&byte| byte == 0).map(|name| self.tar.path.join(paths::from_bytes(name)).into());
        let others = others.chain(linked.iter().map(|entry| (*entry.path).into()));
        self.classifier.by_neighbours(&mut Vec::from_iter(&mut doubtful), others);
        linked.into_iter().chain(doubtful).try_for_each(|entry| self.hand_on(entry))
    }

    /// `fetch` is called if the entry's bytes are needed, now or later.
    fn decide(&self, entry: &mut Entry, fetch: impl FnOnce(&mut Entry) -> io::Result<()>) -> io::Result<()> {
        entry.reason = self.classifier.by_name(entry);
        if entry.reason.may_be_input() {
            fetch(entry)?;
        }
        if entry.reason == Reason::Undecided {
            entry.reason = self.classifier.by_content(entry, &Ledgers::default());
        }
        Ok(())
    }

    fn take_file(&mut self, listed: Listed, mut body: Body) -> io::Result<()> {
        let name_len = listed.0.as_os_str().len();
        let mut entry = self.tar.member(listed);
        self.decide(&mut entry, |entry| match &mut entry.content {
            Content::Member(member) => body.hold_start(member),
            _ => Ok(()),
        })?;
        let is_doubtful = self.classifier.depends_on_neighbours(&entry);
        if !is_doubtful {
            let path = entry.path.as_os_str().as_encoded_bytes();
            self.waiting.names.extend(path[path.len() - name_len..].iter().chain(&[0]));
            self.classifier.by_shard(&mut entry);
        }
        let mut send_rest = None;
        if let Content::Member(member) = &mut entry.content {
            if entry.reason.is_input() && !is_doubtful {
                self.group_bytes += member.stored_len;
                send_rest = body.connect(member);
            } else {
                member.release();
            }
        }
        if is_doubtful {
            self.waiting.doubtful.push(entry);
            return Ok(());
        }
        self.hand_on(entry)?;
        send_rest.map_or(Ok(()), |send_rest| self.send_group().and_then(|()| send_rest()))
    }

    fn hand_on(&mut self, mut entry: Entry) -> io::Result<()> {
        self.classifier.by_shard(&mut entry);
        self.group.push(entry);
        if self.group.len() < GROUP.0 && self.group_bytes < GROUP.1 { Ok(()) } else { self.send_group() }
    }

    fn send_group(&mut self) -> io::Result<()> {
        self.group_bytes = 0;
        self.sender.send(std::mem::take(&mut self.group)).map_err(|_| io::Error::other("the run is over"))
    }
}
