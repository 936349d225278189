//! A problem setter's tools: judging an answer, and drawing a board.

mod check;
mod draw;

pub use check::check;
pub use draw::{Drawing, draw};
