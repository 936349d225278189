//! A file that gets its name only when it is whole.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

/// How the names of temporary files start. The next run removes any that a killed one left.
pub(super) const PREFIX: &str = ".gridmatch-part";

pub(super) struct Draft {
    pub(super) file: File,
    /// `None` for a file without a name, which costs less and cannot be left behind.
    name: Option<TempPath>,
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Draft {
    /// Starts a file that will be published at `target`. A temporary name starts with `prefix`.
    pub(super) fn new(target: &Path, prefix: &str) -> io::Result<Self> {
        match unnamed::create(folder_of(target)) {
            Some(file) => Ok(Self { file, name: None }),
            None => Self::named(target, prefix),
        }
    }

    fn named(target: &Path, prefix: &str) -> io::Result<Self> {
        // `File::create_new` gives the usual permissions, where `tempfile` would give private ones.
        let named = Builder::new().prefix(prefix).make_in(folder_of(target), |path| File::create_new(path))?;
        let (file, name) = named.into_parts();
        Ok(Self { file, name: Some(name) })
    }

    /// Gives the file its name. Unless `replace` is set, that fails if the name is taken.
    pub(super) fn publish(mut self, target: &Path, prefix: &str, replace: bool) -> io::Result<File> {
        let Some(name) = self.name else {
            let link = |path: &Path| unnamed::link(&self.file, path);
            let linked = match replace {
                true => {
                    Builder::new().prefix(prefix).make_in(folder_of(target), link).map(|it| Some(it.into_temp_path()))
                }
                false => link(target).map(|()| None),
            };
            return match linked {
                Ok(name) => Ok(name.map_or(Ok(()), |name| name.persist(target)).map(|()| self.file)?),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(error),
                // The file system has no hard links.
                Err(_) => {
                    let mut copy = Self::named(target, prefix)?;
                    self.file.rewind()?;
                    io::copy(&mut self.file, &mut copy.file)?;
                    let _ = copy.file.set_permissions(self.file.metadata()?.permissions());
                    copy.publish(target, prefix, replace)
                }
            };
        };
        // On Linux this is a network file system, as a rule, and those report a full disk only now.
        if cfg!(target_os = "linux") {
            self.file.sync_data()?;
        }
        match if replace { name.persist(target) } else { name.persist_noclobber(target) } {
            // Without hard links, a plain rename is the only way.
            Err(failed) if !replace && target.symlink_metadata().is_err() => failed.path.persist(target)?,
            renamed => renamed?,
        }
        Ok(self.file)
    }
}

/// Writes a file whole or not at all. A link or a device, such as `/dev/stdout`, is written through.
pub(crate) fn write_whole(target: &Path, content: &[u8]) -> io::Result<()> {
    if target.is_symlink() || target.exists() && !target.is_file() {
        return std::fs::write(target, content);
    }
    let mut draft = Draft::new(target, PREFIX)?;
    draft.file.write_all(content)?;
    if let Ok(old) = target.metadata() {
        let _ = draft.file.set_permissions(old.permissions());
    }
    draft.publish(target, PREFIX, true).map(drop)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;
    use std::sync::LazyLock;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, io};

    /// Before Linux 6.10, an ordinary user can link an open file only through `/proc`.
    static HAS_PROC: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/self/fd").exists());

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        HAS_PROC.then(|| open(folder, flags, Mode::from_raw_mode(0o666)).ok())?.map(File::from)
    }

    pub(super) fn link(file: &File, target: &Path) -> io::Result<()> {
        let through_proc =
            |_| linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, target, AtFlags::SYMLINK_FOLLOW);
        Ok(linkat(file, "", CWD, target, AtFlags::EMPTY_PATH).or_else(through_proc)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_appears_whole_and_replaces_only_on_request() {
        for start in [Draft::new, Draft::named] {
            let folder = tempfile::tempdir().unwrap();
            let target = folder.path().join("a.out");
            let draft = |text: &str| {
                start(&target, PREFIX).map(|it| (&it.file).write_all(text.as_bytes()).map(|()| it)).unwrap().unwrap()
            };
            let first = draft("first");
            assert!(!target.exists());
            first.publish(&target, PREFIX, false).unwrap();
            assert!(draft("second").publish(&target, PREFIX, false).is_err());
            assert_eq!(std::fs::read_to_string(&target).unwrap(), "first");
            draft("third").publish(&target, PREFIX, true).unwrap();
            drop(draft("abandoned"));
            assert_eq!(std::fs::read_to_string(&target).unwrap(), "third");
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }
}
