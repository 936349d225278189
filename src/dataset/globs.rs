//! Choosing files by patterns, as `.gitignore` does.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::error::Error;

/// The paths that these take lie below a root. Among several patterns the last that matches decides, and `!` negates.
#[derive(Debug)]
pub(super) struct Globs {
    include: Gitignore,
    exclude: Gitignore,
}

impl Globs {
    pub(super) fn new(include: &[String], exclude: &[String]) -> Result<Self, Error> {
        Ok(Self { include: build(include)?, exclude: build(exclude)? })
    }

    /// As in git, nothing can be taken back from a folder that is excluded. An archive counts as a folder.
    pub(super) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let mut levels = path.ancestors().enumerate().filter(|(_, level)| !level.as_os_str().is_empty());
        !self.exclude.is_empty()
            && levels.any(|(up, level)| self.exclude.matched(level, is_folder || up > 0).is_ignore())
    }

    /// If every pattern is negated, all else is included.
    pub(super) fn includes(&self, path: &Path) -> bool {
        let found = self.include.matched_path_or_any_parents(path, false);
        found.is_ignore() || found.is_none() && self.include.num_ignores() == 0
    }
}

fn build(patterns: &[String]) -> Result<Gitignore, Error> {
    let invalid = |error: ignore::Error| Error::Settings(error.to_string());
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        // In a file these would be a comment, and a pattern that never matches.
        let line = match pattern.strip_prefix("./") {
            Some(anchored) => format!("/{anchored}"),
            None if pattern.starts_with('#') => format!("\\{pattern}"),
            None => pattern.clone(),
        };
        builder.add_line(None, &line).map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}
