//! What a folder holds. A folder may have a great many files, so each is listed only once in a run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::HIDDEN_PREFIX;
use crate::threads::lock;

#[derive(Default)]
pub(crate) struct Listing {
    /// Whether the folder is missing, or has only hidden files.
    pub(super) is_empty: bool,
    /// The names of gridmatch's hidden files, and of the tables and records.
    pub(crate) names: Vec<String>,
}

impl Listing {
    pub(super) fn read(folder: &Path) -> Self {
        let entries = match Path::new(".").join(folder).read_dir() {
            Ok(entries) => entries,
            Err(error) => return Self { is_empty: error.kind() == io::ErrorKind::NotFound, names: Vec::new() },
        };
        let mut listing = Self { is_empty: true, names: Vec::new() };
        for name in entries.flatten().map(|entry| entry.file_name()) {
            let bytes = name.as_encoded_bytes();
            listing.is_empty &= bytes.starts_with(b".");
            if bytes.starts_with(HIDDEN_PREFIX.as_bytes()) || bytes.ends_with(b".csv") || bytes.ends_with(b".json") {
                listing.names.extend(name.into_string());
            }
        }
        listing
    }

    pub(super) fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a String> {
        self.names.iter().filter(move |name| name.starts_with(prefix))
    }
}

#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<OsString, Arc<Listing>>>);

impl Listings {
    /// The folder as it was when it was first asked for.
    pub(crate) fn of(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = lock(&self.0);
        match listings.get(folder.as_os_str()) {
            Some(listing) => Arc::clone(listing),
            None => Arc::clone(listings.entry(folder.into()).or_insert(Listing::read(folder).into())),
        }
    }

    pub(super) fn all(&self) -> Vec<(PathBuf, Arc<Listing>)> {
        lock(&self.0).iter().map(|(folder, listing)| (folder.into(), Arc::clone(listing))).collect()
    }
}
