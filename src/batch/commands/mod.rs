//! What each batch command does with its files.

pub(super) mod generate;
pub(super) mod options;
mod repeat;
pub(super) mod solve;
mod store;
pub(super) mod stream;
mod targets;
pub(super) mod validate;
pub(super) mod verify;
