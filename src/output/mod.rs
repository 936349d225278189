//! Writing files so that nothing is lost.
//!
//! Every file appears whole or not at all. A *ledger* is a hidden file that lists what gridmatch wrote below its
//! folder. A file is gridmatch's *own* while a ledger lists it with the content that it has, and only such a file is
//! replaced or removed without being asked.

mod draft;
mod files;
mod ledger;
mod ledgers;
mod listing;
mod lock;
mod pending;

pub(crate) use draft::{folder_of, write_whole};
pub(crate) use files::{Files, Found};
pub(crate) use ledger::{Claim, Ledger};
pub(crate) use ledgers::Ledgers;
pub(crate) use lock::FolderLock;
pub(crate) use pending::Pending;

/// How the names of all gridmatch's hidden files start.
pub(crate) const HIDDEN_PREFIX: &str = ".gridmatch-";
