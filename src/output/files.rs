//! The one rule for files, and the only code that replaces or removes an answer or a generated input.

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::draft::{self, Draft, folder_of};
use super::listing::Listing;
use super::{Claim, Ledger, Ledgers};
use crate::{digest, stamp};

/// What stands at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Nothing,
    /// A file that gridmatch wrote, and that has not changed.
    Own {
        digest: u64,
        stamp: Option<u64>,
        input: Option<PathBuf>,
    },
    /// Anyone else's file, or a link to a file.
    Foreign {
        digest: u64,
        stamp: Option<u64>,
    },
}

impl Found {
    pub(crate) fn digest(&self) -> Option<u64> {
        self.standing().map(|(digest, _)| digest)
    }

    pub(super) fn standing(&self) -> Standing {
        match self {
            Self::Nothing => None,
            &Self::Own { digest, stamp, .. } | &Self::Foreign { digest, stamp } => Some((digest, stamp)),
        }
    }
}

/// What is at a path now: the file's digest and its stamp, or nothing.
pub(crate) type Standing = Option<(u64, Option<u64>)>;

/// One run's hand on the file system.
pub(crate) struct Files {
    pub(crate) ledgers: Ledgers,
    /// In a dry run every decision is made, and nothing is changed.
    pub(crate) is_dry: bool,
    temporary_prefix: String,
    /// How the temporary files start that no running program can be using.
    stale_prefix: String,
    /// Cleared when the run is over. A worker that outlives a stopped run then changes nothing.
    is_open: RwLock<bool>,
}

impl Files {
    pub(crate) fn new(shard_suffix: &str, is_dry: bool) -> Self {
        let temporary_prefix = format!("{}{shard_suffix}.", draft::PREFIX);
        Self {
            ledgers: Ledgers::new(shard_suffix),
            is_dry,
            stale_prefix: if shard_suffix.is_empty() { draft::PREFIX.into() } else { temporary_prefix.clone() },
            temporary_prefix,
            is_open: true.into(),
        }
    }

    /// Looks at the file `name` below a ledger's folder. It is gridmatch's own only if it was written as the same
    /// kind of file: an answer, or none.
    pub(crate) fn inspect(&self, ledger: &Ledger, name: &Path, is_answer: bool) -> io::Result<Found> {
        let (path, claims) = (ledger.folder.join(name), ledger.on(name));
        // In a fresh folder there is no need to look at each file.
        let is_hidden = name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if self.ledgers.listings.of(path.parent().unwrap_or(&path)).is_empty && !is_hidden {
            return Ok(Found::Nothing);
        }
        let Some(Seen { digest, stamp, is_link }) = look_at(&path)? else { return Ok(Found::Nothing) };
        Ok(match claims.iter().find(|claim| claim.digest == digest && claim.is_answer() == is_answer) {
            _ if is_link => Found::Foreign { digest, stamp },
            Some(claim) => Found::Own { digest, stamp, input: Some(claim.input.to_path_buf()) },
            None if self.ledgers.claims_above(&path, Some(ledger)).contains(&(digest, is_answer)) => {
                Found::Own { digest, stamp, input: None }
            }
            None => Found::Foreign { digest, stamp },
        })
    }

    /// Whether a file is still as its claim says.
    pub(crate) fn holds(&self, ledger: &Ledger, claim: &Claim) -> bool {
        let found = look_at(&ledger.folder.join(&claim.name));
        if matches!(found, Ok(None)) {
            ledger.settle(&claim.name, None);
        }
        found.ok().flatten().is_some_and(|seen| seen.digest == claim.digest && !seen.is_link)
    }

    /// Removes a file if it is still as its claim says, and returns whether it was.
    pub(crate) fn remove(&self, ledger: &Ledger, claim: &Claim) -> io::Result<bool> {
        let holds = self.holds(ledger, claim);
        if holds {
            self.change(|| fs::remove_file(ledger.folder.join(&claim.name)))?;
            ledger.settle(&claim.name, None);
        }
        Ok(holds)
    }

    /// Like [`remove`](Self::remove), and then removes up to this many `folders` above the file, if they are empty.
    pub(crate) fn prune(&self, ledger: &Ledger, claim: &Claim, folders: usize) -> io::Result<bool> {
        let is_removed = self.remove(ledger, claim)?;
        let above = claim.name.ancestors().skip(1).filter(|folder| is_removed && !folder.as_os_str().is_empty());
        let _ = self.change(|| above.take(folders).try_for_each(|folder| fs::remove_dir(ledger.folder.join(folder))));
        Ok(is_removed)
    }

    /// Notes that one of gridmatch's own files already is as `claim` says.
    pub(crate) fn renew(&self, ledger: &Ledger, claim: &Claim) -> io::Result<()> {
        self.change(|| ledger.add(claim).map(|()| ledger.settle(&claim.name, Some(claim))))
    }

    pub(super) fn draft(&self, target: &Path) -> io::Result<Draft> {
        self.while_open(|| {
            Draft::new(target, &self.temporary_prefix).or_else(|_| {
                fs::create_dir_all(folder_of(target))?;
                Draft::new(target, &self.temporary_prefix)
            })
        })
    }

    /// Puts a draft in the place of what was `found`, unless that has changed meanwhile. Returns its stamp.
    pub(super) fn publish(
        &self,
        draft: Draft,
        ledger: &Ledger,
        claim: &Claim,
        found: &Found,
    ) -> io::Result<Option<u64>> {
        let path = ledger.folder.join(&claim.name);
        if *found != Found::Nothing {
            if look_at(&path)?.is_some_and(|seen| Some(seen.digest) != found.digest()) {
                return Err(io::Error::other("another program is changing it"));
            }
            // Some file systems have no permissions.
            let _ = path.metadata().and_then(|old| keep_permissions(&draft.file, old.permissions()));
        }
        self.while_open(|| {
            ledger.add(claim)?;
            let file = draft.publish(&path, &self.temporary_prefix, *found != Found::Nothing)?;
            ledger.settle(&claim.name, Some(claim));
            Ok(file.metadata().ok().as_ref().and_then(stamp::fresh))
        })
    }

    /// Replaces a file that needs no ledger, because its content shows whose it is.
    pub(crate) fn rewrite(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let mut draft = self.draft(path)?;
        io::Write::write_all(&mut draft.file, content)?;
        draft.publish(path, &self.temporary_prefix, path.symlink_metadata().is_ok()).map(drop)
    }

    fn change(&self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        if self.is_dry { Ok(()) } else { self.while_open(change) }
    }

    fn while_open<T>(&self, change: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let is_open = self.is_open.read().unwrap_or_else(PoisonError::into_inner);
        if *is_open { change() } else { Err(io::Error::other("the run is over")) }
    }

    /// Ends the run, and removes the temporary files of dead runs. If this one was cut short, it has some too.
    pub(crate) fn close(&self, is_complete: bool) {
        *self.is_open.write().unwrap_or_else(PoisonError::into_inner) = false;
        if self.is_dry {
            return;
        }
        for (folder, listing) in self.ledgers.listings.all() {
            let listing = if is_complete { listing } else { Listing::read(&folder).into() };
            listing.starting_with(&self.stale_prefix).for_each(|name| _ = fs::remove_file(folder.join(name)));
        }
        self.ledgers.tidy();
    }
}

/// A file that is meant to be run stays so, whatever the old one's permissions were.
fn keep_permissions(file: &File, old: Permissions) -> io::Result<()> {
    #[cfg(unix)]
    let old = {
        use std::os::unix::fs::PermissionsExt;
        Permissions::from_mode(old.mode() | file.metadata()?.permissions().mode() & 0o100)
    };
    file.set_permissions(old)
}

struct Seen {
    digest: u64,
    stamp: Option<u64>,
    is_link: bool,
}

/// `None` if nothing is at `path`.
fn look_at(path: &Path) -> io::Result<Option<Seen>> {
    let found = match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    let is_link = found.is_symlink();
    let found = if is_link { path.metadata().ok() } else { Some(found) };
    let found =
        found.filter(fs::Metadata::is_file).ok_or_else(|| io::Error::other("something that is no file is there"))?;
    Ok(Some(Seen { digest: digest::of_file(File::open(path)?, found.len())?, stamp: stamp::fresh(&found), is_link }))
}
