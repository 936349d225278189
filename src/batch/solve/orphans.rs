//! Finding the answers whose input is gone, once a run has met all its files.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::plan::{Change, Plan, Removal};
use crate::error::Error;
use crate::paths;

/// Also removes the answers from the `broken` archives, which could not be read.
pub(super) fn settle(plan: &Plan, broken: &[PathBuf]) -> Result<Vec<Change>, Error> {
    let broken: HashSet<_> = broken.iter().map(|path| paths::real(path)).collect();
    let listed = LazyCell::new(|| {
        let whole =
            plan.dataset.entries().iter().filter(|it| it.is_unopened() || it.is_member() && *it.path != it.root.path);
        HashSet::<&Path>::from_iter(whole.map(|it| it.disk_path())).into_iter().map(paths::real).collect::<HashSet<_>>()
    });
    let fate = |input: &Path| match input.symlink_metadata().map_err(|error| error.kind()) {
        Err(ErrorKind::NotFound) => Some(Removal::InputIsGone),
        Err(ErrorKind::NotADirectory) => {
            let archive = paths::real(input.ancestors().find(|path| path.exists())?);
            if broken.contains(&archive) {
                Some(Removal::InputFails)
            } else {
                listed.contains(&archive).then_some(Removal::InputIsGone)
            }
        }
        _ => None,
    };

    let (mut changes, shard) = (Vec::new(), plan.dataset.selection().shard);
    // Beside the inputs, a wider or a narrower run may have a ledger on answers in this run's folders.
    let folders = plan.dataset.roots().iter().filter(|root| root.is_folder && plan.options.in_place);
    let folders: Vec<_> = folders.map(|root| paths::real(&root.path)).collect();
    let (ledgers, mut settled) = (&plan.files.ledgers, HashSet::new());
    let in_hand = ledgers.in_hand().into_iter().map(|ledger| (ledger, true));
    for (ledger, is_in_hand) in in_hand.chain(ledgers.consulted().into_iter().map(|ledger| (ledger, false))) {
        let is_ours =
            |name: &Path| is_in_hand || folders.iter().any(|folder| ledger.folder.join(name).starts_with(folder));
        let unused = ledger.unused().filter(|claim| claim.is_answer() && is_ours(&claim.name));
        let mut lost: Vec<_> =
            unused.filter_map(|claim| Some((fate(&ledger.folder.join(&claim.input))?, claim))).collect();
        lost.retain(|(why, claim)| {
            (*why == Removal::InputFails || shard.is_none_or(|it| it.has(&claim.name)))
                && plan.files.holds(&ledger, claim)
        });
        lost.sort_by_cached_key(|(_, claim)| paths::natural_key(&claim.name));
        lost.retain(|(_, claim)| settled.insert(paths::real(&ledger.folder.join(&claim.name))));
        for (why, claim) in lost {
            let path = ledger.folder.join(&claim.name);
            if why == Removal::InputIsGone && !plan.options.prune {
                changes.push(Change::Orphan(path));
            } else if plan.files.remove(&ledger, &claim).map_err(Error::output(&path))? {
                changes.push(Change::Remove(path, why));
            }
        }
    }
    Ok(changes)
}
