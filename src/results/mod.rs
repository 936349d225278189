//! What a run stores about itself: its tables, its record, and the index that lets a later run take up its work.

mod index;
mod portion;
pub(crate) mod reader;
mod record;
pub(crate) mod rows;
mod run_files;
pub(crate) mod schema;
mod table;

pub(crate) use index::{Answered, Earlier, Finished};
pub use portion::{Case, Failure, Observer, Portion, Times, Totals};
pub use record::RunRecord;
pub(crate) use run_files::RunFiles;
pub(crate) use schema::RunFile;
pub(crate) use table::Table;
