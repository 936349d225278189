//! Why the problem setter's kit cannot do its job. A solution that fails is no such error: it gets a verdict.

use std::io;
use std::path::PathBuf;

use crate::format::Fault;

/// Why solutions cannot be judged, or a package cannot be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// A test cannot be read, solved or proved, or is outside the judge's limits.
    #[error("{}", fault.in_file(name))]
    BadTest {
        /// The test's file.
        name: String,
        /// What is wrong with it.
        fault: Fault,
    },
    /// There is no test.
    #[error("there are no tests")]
    NoTests,
    /// These two tests are of different puzzles.
    #[error("{0} and {1} are different puzzles, and a test set must be of one")]
    TwoPuzzles(String, String),
    /// This puzzle has no judge.
    #[error("{0} is not a contest problem")]
    NoProblem(&'static str),
    /// This path holds no solution.
    #[error("{} holds no solution: name an executable, or a C, C++, Rust, Java or Python source", .0.display())]
    NoSolution(PathBuf),
    /// A solution cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A compiler, an interpreter or a solution cannot be started.
    #[error("cannot start {}: {cause}", program.display())]
    NotStarted {
        /// The program.
        program: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A source that must compile does not.
    #[error("{name} does not compile: {message}")]
    NotCompiled {
        /// The source.
        name: String,
        /// The compiler's first error.
        message: String,
    },
    /// The temporary folder or the system failed.
    #[error("cannot work in the temporary folder: {0}")]
    Scratch(#[from] io::Error),
    /// A signal asked for the work to stop.
    #[error("interrupted")]
    Stopped,
}

/// The line of a compiler's messages that says most.
pub(super) fn first_error(errors: &str) -> String {
    let is_error =
        |line: &&str| ["error:", "error[", "Error:", "undefined reference"].iter().any(|it| line.contains(it));
    shortened(errors.lines().find(is_error).or(errors.lines().last()).unwrap_or("the compiler failed"))
}

pub(super) fn shortened(line: &str) -> String {
    line.chars().take(300).collect()
}
