//! The ledgers that one run deals with: those that it adds to, and those that it only consults.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::listing::{Listing, Listings};
use super::{Claim, Ledger, folder_of};
use crate::digest::of_path as key;
use crate::threads::lock;

/// A folder's real path, and each ledger in it or above it.
pub(crate) struct Above {
    real: PathBuf,
    pub(crate) ledgers: Vec<Arc<Ledger>>,
}

/// The keys of the two folders that [`Ledgers::above`] was given.
type Question = (u64, Option<u64>);

fn sorted(by_folder: &Mutex<HashMap<PathBuf, Arc<Ledger>>>) -> Vec<Arc<Ledger>> {
    let mut ledgers: Vec<_> = lock(by_folder).values().cloned().collect();
    ledgers.sort_by(|a, b| a.folder.cmp(&b.folder));
    ledgers
}

/// The ledgers that a run has read, by folder.
#[derive(Default)]
pub(crate) struct Ledgers {
    shard_suffix: String,
    pub(crate) listings: Listings,
    /// The ledgers that the run may add to.
    in_hand: Mutex<HashMap<PathBuf, Arc<Ledger>>>,
    above: Mutex<HashMap<Question, Arc<Above>>>,
    consulted: Mutex<HashMap<PathBuf, Arc<Ledger>>>,
}

impl Ledgers {
    pub(crate) fn new(shard_suffix: &str) -> Self {
        Self { shard_suffix: shard_suffix.into(), ..Self::default() }
    }

    pub(crate) fn of(&self, folder: &Path) -> Arc<Ledger> {
        let read = || Ledger::read(folder, &self.listings.of(folder), &self.shard_suffix, Vec::new()).into();
        Arc::clone(lock(&self.in_hand).entry(folder.into()).or_insert_with(read))
    }

    fn consult(&self, folder: &Path) -> Arc<Ledger> {
        let read = || Ledger::read(folder, &Listing::read(folder), &self.shard_suffix, Vec::new()).into();
        Arc::clone(lock(&self.consulted).entry(folder.into()).or_insert_with(read))
    }

    /// Takes files that were written before there were ledgers for gridmatch's own.
    pub(crate) fn adopt(&self, folder: &Path, claims: &[Claim], is_dry: bool) -> io::Result<()> {
        let mut lines: Vec<_> = claims.iter().flat_map(Claim::to_line).collect();
        if !is_dry {
            self.of(folder).append(&std::mem::take(&mut lines))?;
        }
        let ledger = Ledger::read(folder, &Listing::read(folder), &self.shard_suffix, lines);
        lock(&self.in_hand).insert(folder.into(), ledger.into());
        Ok(())
    }

    /// The ledgers that [`of`](Self::of) has given out, in the order of their folders.
    pub(crate) fn in_hand(&self) -> Vec<Arc<Ledger>> {
        sorted(&self.in_hand)
    }

    /// The ledgers in a folder and above it, besides that of `home`. An earlier run may have been given a wider or a
    /// narrower folder than this one.
    pub(crate) fn above(&self, folder: &Path, home: Option<&Ledger>) -> Arc<Above> {
        let look_above = || {
            let (real, home) = (crate::paths::real(folder), home.map(|home| crate::paths::real(&home.folder)));
            let ledgers = real.ancestors().filter(|&it| Some(it) != home.as_deref()).map(|folder| self.consult(folder));
            let ledgers = ledgers.filter(|ledger| !ledger.is_empty()).collect();
            Arc::new(Above { real, ledgers })
        };
        Arc::clone(
            lock(&self.above).entry((key(folder), home.map(|home| key(&home.folder)))).or_insert_with(look_above),
        )
    }

    /// Every ledger that [`above`](Self::above) has found, in the order of their folders.
    pub(crate) fn consulted(&self) -> Vec<Arc<Ledger>> {
        sorted(&self.consulted)
    }

    /// The digests that the ledgers above a file claim for it, and whether each is an answer's.
    pub(super) fn claims_above(&self, path: &Path, home: Option<&Ledger>) -> Vec<(u64, bool)> {
        let above = self.above(folder_of(path), home);
        let real = above.real.join(path.file_name().unwrap_or_default());
        let claims =
            above.ledgers.iter().flat_map(|ledger| ledger.on(real.strip_prefix(&ledger.folder).unwrap_or(&real)));
        claims.map(|claim| (claim.digest, claim.is_answer())).collect()
    }

    /// Whether a file is an answer of gridmatch's own. Its `digest` is asked for only if a ledger lists it.
    pub(crate) fn claims_answer(&self, path: &Path, digest: impl FnOnce() -> Option<u64>) -> bool {
        let claims = self.claims_above(path, None);
        claims.iter().any(|&(_, is_answer)| is_answer) && digest().is_some_and(|it| claims.contains(&(it, true)))
    }

    pub(super) fn tidy(&self) {
        self.in_hand().iter().for_each(|ledger| ledger.tidy());
    }
}
