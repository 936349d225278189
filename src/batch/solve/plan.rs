//! What a run does with each file. A dry run makes the same decisions, and [`Files`] then changes nothing.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::SolveOptions;
use super::places::{Place, Places};
use crate::dataset::{Dataset, Entry, Reason};
use crate::format::Fault;
use crate::input::Format;
use crate::output::{Claim, Files, Found, Ledger, Pending};
use crate::results::{Answered, Earlier, Failure, Finished, RunFiles};
use crate::{digest, stamp};

/// What is to be done with a file, as far as can be said before it is solved.
pub(super) enum Step {
    /// It is no input of this run.
    Skip,
    /// An earlier run solved it, and nothing has changed since.
    Keep(Finished),
    Fail(Fault),
    /// Its answer files, or why they cannot be written. It is solved either way, so that its cases have their rows.
    Solve(Result<Box<Answers>, Failure>),
}

/// The files that an input's answer goes to.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) answer: Option<Pending>,
    pub(super) moves: Option<Pending>,
}

impl Answers {
    pub(super) fn all(&self) -> impl Iterator<Item = &Pending> {
        self.answer.iter().chain(&self.moves)
    }
}

/// A change to a file that was there before the run.
#[derive(Debug)]
pub(crate) enum Change {
    /// With the input that the old file answered, if that is another.
    Replace(PathBuf, Option<PathBuf>),
    Remove(PathBuf, Removal),
    /// An answer whose input is gone stays.
    Orphan(PathBuf),
    /// An answer stays in spite of `prune`, because its input was not found but may still exist.
    Untraced(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    InputFails,
    InputChanged,
    InputIsGone,
    EarlierRun,
}

pub(super) struct Plan {
    pub(super) dataset: Dataset,
    pub(super) options: SolveOptions,
    pub(super) files: Arc<Files>,
    pub(super) places: Places,
    /// The run files of earlier runs.
    run_files: RunFiles,
    earlier: OnceLock<Earlier>,
    settings: u64,
}

impl Plan {
    pub(super) fn new(dataset: &Dataset, options: &SolveOptions, files: Arc<Files>, run_files: RunFiles) -> Self {
        let settings =
            format!("{} {} {}", env!("CARGO_PKG_VERSION"), options.in_place, options.fingerprint(dataset.selection()));
        let (places, settings) = (Places::new(dataset, options), digest::of_bytes(settings.as_bytes()));
        Self {
            dataset: dataset.clone(),
            options: options.clone(),
            files,
            places,
            run_files,
            earlier: OnceLock::new(),
            settings,
        }
    }

    pub(super) fn earlier(&self) -> &Earlier {
        self.earlier.get_or_init(|| self.run_files.earlier())
    }

    pub(super) fn step(&self, input: &Entry, place: &Place) -> Step {
        let is_listed = !place.ledger.mark_input(&place.input).is_empty();
        let is_this_shards = || self.dataset.selection().shard.is_none_or(|shard| shard.has(&input.relative()));
        let was_solved = || place.claims().iter().any(|(ledger, claim)| self.files.holds(ledger, claim));
        if input.reason == Reason::NoPuzzle && is_this_shards() && was_solved() {
            return Step::Fail(Fault::new("it was solved before, but now does not start like a puzzle"));
        } else if !input.reason.is_input() {
            // After a move the ledger has the input's old path, so the claims are marked by the answer's name too.
            if input.reason == Reason::OtherShard || input.reason.is_filtered() {
                place.ledger.on(&place.answer);
            }
            return Step::Skip;
        } else if let Some(cause) = input.why_unreadable() {
            return Step::Fail(io::Error::other(cause).into());
        } else if let Some(fault) = self.options.answers.then(|| self.places.check(input, place).err()).flatten() {
            return Step::Fail(fault);
        }
        let keep = |finished| {
            if !is_listed {
                self.follow_move(input, place);
            }
            Step::Keep(finished)
        };
        let earlier = self.options.resume.then(|| self.earlier().get(digest::of_path(&input.path))).flatten();
        let earlier = earlier.filter(|it| it.answered.by_digests != 0);
        if let Some(earlier) = earlier.filter(|earlier| self.stamps_hold(earlier, input, place)) {
            return unchanged(earlier, input).map_or_else(|| Step::Solve(self.answers(input, place)), keep);
        }
        let answers = self.answers(input, place);
        let kept = earlier.zip(answers.as_ref().ok()).and_then(|(mut earlier, answers)| {
            let before = std::mem::replace(&mut earlier.answered, self.answered(answers));
            (before.by_digests == earlier.answered.by_digests).then(|| unchanged(earlier, input))?
        });
        kept.map_or(Step::Solve(answers), keep)
    }

    /// Gives the claims on a kept input's answers the input's present path, after either folder has moved.
    fn follow_move(&self, input: &Entry, place: &Place) {
        let names = self.names(input, place);
        for claim in names.iter().flatten().flat_map(|name| place.ledger.on(name)) {
            if claim.is_answer() && self.files.holds(&place.ledger, &claim) {
                // A claim with the old path still says whose the file is.
                let _ = self.files.renew(&place.ledger, &Claim { input: place.input.as_path().into(), ..claim });
            }
        }
    }

    /// The names of an input's answer, and of its moves.
    fn names<'a>(&self, input: &Entry, place: &'a Place) -> [Option<Cow<'a, Path>>; 2] {
        let has_moves = self.options.answers && self.options.moves && input.format() == Format::Text;
        [
            self.options.answers.then(|| place.answer.as_path().into()),
            has_moves.then(|| self.places.moves(input, place).into()),
        ]
    }

    fn answers(&self, input: &Entry, place: &Place) -> Result<Box<Answers>, Failure> {
        let pending = |name: Cow<Path>| {
            let pending = Pending::new(&self.files, &place.ledger, name.to_path_buf(), true, self.options.overwrite);
            pending.map_err(|cause| Failure::writing(&place.ledger.folder.join(name))(cause))
        };
        let [answer, moves] = self.names(input, place).map(|name| name.map(pending).transpose());
        Ok(Box::new(Answers { answer: answer?, moves: moves? }))
    }

    /// Hashes the settings together with an input's answer files as they now stand.
    pub(super) fn answered(&self, answers: &Answers) -> Answered {
        let digests = answers.all().map(|file| (&file.name, Some(file.standing.map_or(0, |(digest, _)| digest))));
        let stamps = answers.all().map(|file| (&file.name, file.standing.map_or(Some(0), |(_, stamp)| stamp)));
        Answered { by_digests: self.sum(digests).unwrap_or(0), by_stamps: self.sum(stamps).unwrap_or(0) }
    }

    /// Each file comes with its digest or its stamp, which is 0 if the file is missing. `None` if one is not known.
    fn sum(&self, mut files: impl Iterator<Item = (impl AsRef<Path>, Option<u64>)>) -> Option<u64> {
        files.try_fold(self.settings, |sum, (name, number)| {
            Some(digest::of_numbers([sum, digest::of_path(name.as_ref()), number?]))
        })
    }

    /// Whether the settings and the answer files are known to be as they were, without reading any file.
    fn stamps_hold(&self, earlier: &Finished, input: &Entry, place: &Place) -> bool {
        let stamp = |name: &Path| match place.ledger.folder.join(name).metadata() {
            Ok(found) => stamp::settled_at(&found, self.earlier().end_of(earlier)),
            Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(0),
        };
        let names = self.names(input, place);
        self.sum(names.iter().flatten().map(|name| (name, stamp(name)))) == Some(earlier.answered.by_stamps)
    }

    /// The claims on the files that mislead once an input has changed or failed.
    pub(super) fn answers_of<'a>(&self, input: &Entry, place: &'a Place) -> Vec<(&'a Ledger, Claim<'a>)> {
        let mut claims = place.claims();
        // A file that is no input, or cannot be read, may share its answer's name with a real input, whose answer stays.
        if input.reason.is_input() && input.why_unreadable().is_none() && self.options.answers {
            claims.extend(place.displaced());
        }
        claims
    }

    /// Whether the outcome of solving could change any file that is there. If not, a dry run need not solve it.
    pub(super) fn has_files_at_stake(&self, answers: &Answers, place: &Place) -> bool {
        answers.all().any(|file| file.found != Found::Nothing) || !place.claims().is_empty()
    }
}

/// The entry with the input's present stamp, if the input is as it was.
pub(super) fn unchanged(earlier: Finished, input: &Entry) -> Option<Finished> {
    let stamp = input.stamp();
    let is_same = stamp == Some(earlier.stamp) || earlier.digest != 0 && input.digest() == Some(earlier.digest);
    is_same.then(|| earlier.stamped(stamp))
}
