//! Deciding what each file is: first by its name, then by asking the reader, and last by its neighbours.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::io::Read;
use std::path::{Component, Path};

use super::Selection;
use super::containers::Packing;
use super::entry::{Content, Entry};
use super::globs::Globs;
use super::pairing::Inputs;
use super::schemes::{self, Naming};
use crate::input::looks_like_input;
use crate::output::Ledgers;
use crate::paths;

/// Why a file is an input, or why it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Undecided,
    Named,
    InputName,
    LooksLikeBoard,
    HasAnswer,
    Unreadable,
    Tar,
    OtherShard,
    AnswerName,
    Answer,
    NoPuzzle,
    Hidden,
    MacMetadata,
    NotRegular,
    WalkedAlready,
    Excluded,
    NotIncluded,
}

impl Reason {
    /// Whether the file is an input of this shard.
    pub(crate) fn is_input(self) -> bool {
        (Self::Named..=Self::Tar).contains(&self)
    }

    /// Whether the file's bytes will be wanted.
    pub(super) fn may_be_input(self) -> bool {
        self.is_input() || self == Self::Undecided
    }

    pub(crate) fn is_input_of_any_shard(self) -> bool {
        self.is_input() || self == Self::OtherShard
    }

    pub(crate) fn is_answer(self) -> bool {
        matches!(self, Self::AnswerName | Self::Answer)
    }

    pub(crate) fn is_filtered(self) -> bool {
        matches!(self, Self::Excluded | Self::NotIncluded)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Undecided => "not looked at",
            Self::Named => "named on the command line",
            Self::InputName => "its name says input",
            Self::LooksLikeBoard => "it starts like a puzzle",
            Self::HasAnswer => "it has an answer beside it",
            Self::Unreadable => "it may be a puzzle, but cannot be read",
            Self::Tar => "it is an archive",
            Self::OtherShard => "another shard's",
            Self::AnswerName => "its name says answer",
            Self::Answer => "the answer of another input",
            Self::NoPuzzle => "it does not start like a puzzle",
            Self::Hidden => "hidden",
            Self::MacMetadata => "macOS metadata",
            Self::NotRegular => "not a regular file",
            Self::WalkedAlready => "a link to a folder that the walk has been through",
            Self::Excluded => "matches --exclude",
            Self::NotIncluded => "matches no --include",
        })
    }
}

pub(super) fn why_ignored(name: &OsStr) -> Option<Reason> {
    match name.as_encoded_bytes() {
        [b'.', ..] => Some(Reason::Hidden),
        b"__MACOSX" => Some(Reason::MacMetadata),
        _ => None,
    }
}

pub(super) struct Classifier {
    pub(super) selection: Selection,
    pub(super) globs: Globs,
}

impl Classifier {
    /// The extension that the user chose for answers.
    fn extension(&self) -> Option<&str> {
        self.selection.answer_extension.as_deref()
    }

    fn naming(&self, entry: &Entry) -> Naming {
        schemes::naming(&entry.path, self.extension())
    }

    /// Leaves a file undecided if its name does not tell.
    pub(super) fn by_name(&self, entry: &Entry) -> Reason {
        let below = entry.below_root();
        let is_archive = matches!(entry.content, Content::Archive(_));
        // What cannot be read may be a folder or an archive, with files inside that a pattern would take.
        let may_hold_files = is_archive
            || entry.why_unreadable().is_some() && (below.extension().is_none() || Packing::of(below).is_some());
        let mut names = below.components().filter(|part| matches!(part, Component::Normal(_)));
        if below.as_os_str().is_empty() {
            Reason::Named
        } else if let Some(reason) = names.find_map(|name| why_ignored(name.as_os_str())) {
            reason
        } else if self.globs.excludes(below, may_hold_files) {
            Reason::Excluded
        } else if is_archive {
            Reason::Tar
        } else if !may_hold_files && !self.globs.includes(below) {
            Reason::NotIncluded
        } else {
            let may_be_board = || schemes::may_name_a_board(&entry.path, self.extension());
            match (self.naming(entry), &entry.content) {
                (Naming::Answer, Content::File | Content::Member(_)) if may_be_board() => Reason::Undecided,
                (Naming::Answer, _) => Reason::AnswerName,
                (_, Content::Special) => Reason::NotRegular,
                (Naming::Input, _) => Reason::InputName,
                (Naming::Document, _) => Reason::NoPuzzle,
                (Naming::LikeATest | Naming::Other, _) => Reason::Undecided,
            }
        }
    }

    pub(super) fn by_content(&self, entry: &Entry, ledgers: &Ledgers) -> Reason {
        let is_own_answer = || !entry.is_member() && ledgers.claims_answer(&entry.path, || entry.digest());
        let start = || {
            let mut start = Vec::new();
            entry.open(None).and_then(|text| text.take(256).read_to_end(&mut start)).ok().map(|_| start)
        };
        // Under a test's name, only text with letters in it is plainly something else.
        let is_damaged_test = || {
            let is_letter = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphabetic();
            self.naming(entry) == Naming::LikeATest
                && !self.extension().is_some_and(|it| paths::has_extension(&entry.path, it))
                && !self.may_be_answer(entry)
                && start().is_some_and(|start| start.contains(&0) || !start.iter().any(is_letter))
        };
        // Under an answer's name, one small number on each line is an answer, even if `10` and `11` could be rows.
        let is_numbers = |start: Vec<u8>| {
            let mut lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            lines.all(|line| line.len() < 3 && line.iter().all(u8::is_ascii_digit))
        };
        let has_answer_name = self.naming(entry) == Naming::Answer;
        if has_answer_name && start().is_none_or(is_numbers) {
            return Reason::AnswerName;
        }
        match entry.open(None).and_then(|text| looks_like_input(text, entry.format(), &self.selection.syntax)) {
            Ok(false) | Err(_) if has_answer_name => Reason::AnswerName,
            Ok(true) if is_own_answer() => Reason::Answer,
            Ok(true) => Reason::LooksLikeBoard,
            Ok(false) if is_damaged_test() => Reason::InputName,
            Ok(false) => Reason::NoPuzzle,
            Err(_) => Reason::Unreadable,
        }
    }

    /// Whether another file's name could still change what this one is.
    pub(super) fn depends_on_neighbours(&self, entry: &Entry) -> bool {
        match entry.reason {
            Reason::NoPuzzle => true,
            Reason::Named | Reason::LooksLikeBoard => self.may_be_answer(entry),
            _ => false,
        }
    }

    fn may_be_answer(&self, entry: &Entry) -> bool {
        let naming = self.naming(entry);
        naming == Naming::Answer || naming != Naming::Input && schemes::input_paths(&entry.path, None).next().is_some()
    }

    /// Makes a `doubtful` file an answer if it has an input, and an input if it has an answer. `others` are the rest.
    pub(super) fn by_neighbours<'a>(&self, doubtful: &mut [&mut Entry], others: impl Iterator<Item = Cow<'a, Path>>) {
        if doubtful.is_empty() {
            return;
        }
        const OTHER: usize = usize::MAX;
        let extension = self.extension();
        let (answers, others): (Vec<_>, Vec<_>) =
            others.partition(|path| schemes::naming(path, extension) == Naming::Answer);
        let paths: Vec<_> = doubtful.iter().map(|entry| entry.path_with_folder().into_owned()).collect();
        let numbered = paths.iter().map(|path| Cow::from(path.as_path())).enumerate();
        let inputs = Inputs::new(numbered.chain(others.iter().map(|path| (OTHER, path.as_ref().into()))));
        // A board may well be called `x.txt`, so that extension alone makes no answer of it.
        let extension = extension.filter(|chosen| !chosen.eq_ignore_ascii_case("txt"));
        let mut answered = Vec::new();
        for (entry, path) in doubtful.iter_mut().zip(&paths) {
            let found = inputs.of_answer(path, extension);
            entry.reason = if found.is_empty() { entry.reason } else { Reason::Answer };
            answered.extend(found.into_iter().map(|input| (input, path.as_path())));
        }
        if doubtful.iter().any(|entry| entry.reason == Reason::NoPuzzle) {
            for answer in answers.iter().chain(&others) {
                answered.extend(inputs.of_answer(answer, extension).into_iter().map(|input| (input, &**answer)));
            }
        }
        for (number, answer) in answered {
            // `main.py.diff` is no answer to `main.py`.
            let is_meant = |entry: &Entry| !schemes::is_weak_answer(answer) || self.naming(entry) == Naming::LikeATest;
            if let Some(entry) = doubtful.get_mut(number).filter(|it| it.reason == Reason::NoPuzzle && is_meant(it)) {
                entry.reason = Reason::HasAnswer;
            }
        }
    }

    pub(super) fn by_shard(&self, entry: &mut Entry) {
        let is_others = self.selection.shard.is_some_and(|shard| !shard.has(&entry.relative()));
        if is_others && entry.reason.is_input() && !entry.is_unopened() {
            entry.reason = Reason::OtherShard;
        }
    }
}
