//! Writing a problem package into a folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::generate::write_with;
use crate::error::Error;
use crate::output::{Files, NewFile};

/// The Kattis tools refuse a package that has a hidden file. So between runs a package's ledger has this name.
const RESTING_LEDGER: &str = "gridmatch-ledger";

/// A package keeps a ledger of its own, as a shard does.
const SUFFIX: &str = "-package";

/// Writes the files under the usual rule. Then removes the tests of an earlier package that this one lacks, because
/// a judge would still run them.
pub(crate) fn write_package(folder: &Path, new_files: &[NewFile], overwrite: bool) -> Result<(), Error> {
    let (resting, in_use) = (folder.join(RESTING_LEDGER), folder.join(format!(".{RESTING_LEDGER}{SUFFIX}")));
    let rename =
        |from: &Path, to: &Path| if from.is_file() { fs::rename(from, to).map_err(Error::output(to)) } else { Ok(()) };
    rename(&resting, &in_use)?;
    let files = Files::new(SUFFIX, false);
    let written = write_with(&files, folder, new_files, overwrite).and_then(|()| remove_old(&files, folder, new_files));
    files.close(true);
    rename(&in_use, &resting).and(written)
}

/// Looks only in the package's subfolders, as other commands may have written files beside them.
fn remove_old(files: &Files, folder: &Path, new_files: &[NewFile]) -> Result<(), Error> {
    let names: HashSet<_> = new_files.iter().map(|new| new.name.as_path()).collect();
    let subfolders: HashSet<_> = names.iter().filter_map(|name| name.iter().next()).collect();
    let ledger = files.ledgers.of(folder);
    for claim in ledger.unused().filter(|claim| !claim.is_answer() && !names.contains(&*claim.name)) {
        if claim.name.iter().next().is_some_and(|first| subfolders.contains(first)) {
            // An empty folder would be an empty group of tests.
            files.prune(&ledger, &claim, usize::MAX).map_err(Error::output(&folder.join(&claim.name)))?;
        }
    }
    Ok(())
}
