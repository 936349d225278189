//! Finding the *orphans*: the answers whose input is gone.
//!
//! A path that leads nowhere proves nothing, since either folder may have moved and a disk may be unmounted. So an
//! input counts as gone only if it is missing from a folder or an archive that this run has been through.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::plan::{Change, Plan, Removal};
use crate::dataset::Entry;
use crate::error::Error;
use crate::output::{Claim, Ledger};
use crate::{paths, stamp};

/// What became of an input that the run did not meet. Where two searches disagree, the earlier variant holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Present,
    /// Its archive is damaged.
    Fails,
    /// It is gone, and so are this many of the folders above it.
    Gone(usize),
    Unknown,
}

/// Notes in the output folder's ledger which folder each root is, so that a later run knows it after a move.
pub(super) fn note_roots(plan: &Plan) {
    if plan.options.answers && !plan.options.in_place {
        let ledger = plan.files.ledgers.of(&plan.options.output);
        for root in plan.dataset.roots().iter().filter(|root| root.is_folder) {
            let (way, identity) = (ledger.way_to(&root.path), stamp::identity(&root.path));
            // Without the note, a later run only prunes less.
            let _ = plan.files.renew(&ledger, &Claim::on_folder(&way, identity.unwrap_or(0)));
        }
    }
}

/// Counts or removes the orphans, once a run has met all its files. Also removes the answers from the `broken`
/// archives that are damaged.
pub(super) fn settle(plan: &Plan, broken: &[PathBuf]) -> Result<Vec<Change>, Error> {
    let (mut changes, mut settled) = (Vec::new(), HashSet::new());
    let (ledgers, shard, prunes) = (&plan.files.ledgers, plan.dataset.selection().shard, plan.options.prune);
    // Beside the inputs, a wider or a narrower run may have a ledger on answers in this run's folders.
    let folders = plan.dataset.roots().iter().filter(|root| root.is_folder && plan.options.in_place);
    let folders: Vec<_> = folders.map(|root| paths::real(&root.path)).collect();
    let is_in_folders = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let archives = LazyCell::new(|| archives(plan, broken));

    let in_hand = ledgers.in_hand().into_iter().map(|ledger| (ledger, true));
    for (ledger, is_in_hand) in in_hand.chain(ledgers.consulted().into_iter().map(|ledger| (ledger, false))) {
        let search = LazyCell::new(|| Search::new(plan, &ledger, &archives, is_in_folders(&ledger.folder)));
        let is_ours = |claim: &Claim| is_in_hand || is_in_folders(&ledger.folder.join(&claim.name));
        let is_lost = |claim: &Claim| ledger.folder.join(&claim.input).symlink_metadata().is_err();
        let lost = ledger.unused().filter(|claim| claim.is_answer() && is_ours(claim) && is_lost(claim));
        let mut lost: Vec<_> = lost.map(|claim| (search.fate(&claim), claim)).collect();
        lost.retain(|(fate, claim)| {
            let is_this_shards = shard.is_none_or(|it| it.has(&claim.name));
            let matters = match fate {
                Fate::Present => false,
                Fate::Fails => true,
                Fate::Gone(_) => is_this_shards,
                // `holds` forgets a missing answer, and this one may come back with its disk.
                Fate::Unknown => is_this_shards && prunes && ledger.folder.join(&claim.name).exists(),
            };
            // A shard cannot drop another's old lines, so the same file may since have a claim for a living input.
            let is_reclaimed = || ledger.on(&claim.name).iter().any(|it| it.digest == claim.digest && !is_lost(it));
            matters && !is_reclaimed() && plan.files.holds(&ledger, claim)
        });
        lost.sort_by_cached_key(|(fate, claim)| (paths::natural_key(&claim.name), *fate));
        lost.retain(|(_, claim)| settled.insert(paths::real(&ledger.folder.join(&claim.name))));
        for (fate, claim) in lost {
            let path = ledger.folder.join(&claim.name);
            let (why, folders) = match fate {
                // Another shard may be about to write into an empty folder, unless the inputs' folder is gone too.
                Fate::Gone(gone) if prunes => (Removal::InputIsGone, shard.map_or(usize::MAX, |_| gone)),
                Fate::Fails => (Removal::InputFails, 0),
                _ => {
                    changes.push(if fate == Fate::Unknown { Change::Untraced(path) } else { Change::Orphan(path) });
                    continue;
                }
            };
            if plan.files.prune(&ledger, &claim, folders).map_err(Error::output(&path))? {
                changes.push(Change::Remove(path, why));
            }
        }
    }
    Ok(changes)
}

/// The archives that the run went through, each with the fate of a member that it did not meet.
fn archives<'a>(plan: &'a Plan, broken: &'a [PathBuf]) -> HashMap<&'a Path, Fate> {
    let is_of_whole = |it: &&Entry| it.is_unopened() || it.is_member() && *it.path != it.root.path;
    let listed = plan.dataset.entries().iter().filter(is_of_whole).map(|it| (it.disk_path(), Fate::Gone(0)));
    let fate = |path| if paths::is_out_of_reach(path) { Fate::Unknown } else { Fate::Fails };
    listed.chain(broken.iter().map(|path| (path.as_path(), fate(path)))).collect()
}

/// Looks for one ledger's inputs where the run has been.
struct Search<'a> {
    ledger: &'a Ledger,
    archives: &'a HashMap<&'a Path, Fate>,
    /// For each way from the ledger's folder: the root that it stands for, and whether that has moved since.
    roots: HashMap<PathBuf, (&'a Path, bool)>,
}

impl<'a> Search<'a> {
    /// `is_walked` says that the ledger's own folder lies inside a root.
    fn new(plan: &'a Plan, ledger: &'a Ledger, archives: &'a HashMap<&'a Path, Fate>, is_walked: bool) -> Self {
        let (mut roots, mut by_identity) = (HashMap::new(), HashMap::new());
        roots.extend(is_walked.then(|| (PathBuf::new(), (ledger.folder.as_path(), false))));
        for root in plan.dataset.roots() {
            let path = root.path.as_path();
            if root.is_folder {
                roots.insert(ledger.way_to(path), (path, false));
                by_identity.extend(stamp::identity(path).map(|identity| (identity, path)));
            } else if archives.contains_key(path) {
                roots.insert(paths::way(&paths::real(&ledger.folder), &paths::in_real_folder(path)), (path, false));
            }
        }
        for (way, identity) in ledger.folders() {
            if let Some(&root) = by_identity.get(&identity) {
                roots.entry(way).or_insert((root, true));
            }
        }
        Self { ledger, archives, roots }
    }

    fn fate(&self, claim: &Claim) -> Fate {
        let fate_under = |way: &Path| {
            let (&(root, has_moved), rest) = (self.roots.get(way)?, claim.input.strip_prefix(way).ok()?);
            paths::stays_inside(rest).then(|| self.fate_at(&root.join(rest), has_moved, claim))?
        };
        claim.input.ancestors().filter_map(fate_under).min().unwrap_or(Fate::Unknown)
    }

    /// `None` if nothing can be said.
    fn fate_at(&self, input: &Path, has_moved: bool, claim: &Claim) -> Option<Fate> {
        let Err(error) = input.symlink_metadata() else { return Some(Fate::Present) };
        let (folders, nearest) = input.ancestors().skip(1).enumerate().find(|(_, it)| it.symlink_metadata().is_ok())?;
        match error.kind() {
            // Members are met under their new paths, so after a move an unmet one may still be there.
            ErrorKind::NotADirectory => {
                self.archives.get(nearest).copied().filter(|&it| !has_moved || it == Fate::Fails)
            }
            // If more is missing than the answer's name mirrors, that is the whole dataset, which may have moved.
            ErrorKind::NotFound if folders < claim.name.iter().count() => {
                let has_files = nearest.read_dir().ok()?.next().is_some();
                let answer = self.ledger.folder.join(&claim.name);
                (has_files || was_emptied(&nearest.metadata().ok()?, &answer.metadata().ok()?))
                    .then_some(Fate::Gone(folders))
            }
            _ => None,
        }
    }
}

/// Whether an empty folder has lost a file since an answer was written. If not, it may be the place of a disk that
/// is not mounted.
fn was_emptied(folder: &Metadata, answer: &Metadata) -> bool {
    let (Ok(changed), Ok(written)) = (folder.modified(), answer.modified()) else { return false };
    written <= changed && folder.created().ok().is_none_or(|created| created < changed)
}
