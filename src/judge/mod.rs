//! Judging an answer to one input, and drawing it.
//!
//! The program's other tools for problem setters are here too, but are not part of the library.

mod check;
mod draw;
#[cfg(feature = "cli")]
mod error;
#[cfg(feature = "cli")]
pub(crate) mod packages;
#[cfg(feature = "cli")]
pub(crate) mod protocols;
#[cfg(feature = "cli")]
mod proved;
#[cfg(all(feature = "cli", unix))]
pub(crate) mod run;
#[cfg(all(feature = "cli", unix))]
pub(crate) mod standing;
#[cfg(all(feature = "cli", unix))]
pub(crate) mod stress;

pub use check::{check, check_with};
pub use draw::{DrawError, Drawing, draw};
#[cfg(feature = "cli")]
pub(crate) use error::Error;
#[cfg(all(feature = "cli", unix))]
pub(crate) use proved::problem_of;
