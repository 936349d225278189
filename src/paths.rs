//! Paths as text, as bytes, and in order.

use std::path::{Component, Path, PathBuf};

/// A path as text. Bytes that are not UTF-8 become `\xNN`, so different paths stay different.
pub(crate) fn display(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// `base.join(rest)`, but without a trailing slash if `rest` is empty.
pub(crate) fn join(base: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() { base.into() } else { base.join(rest) }
}

/// The rest of a `path` that was made by joining it to `base`. On Unix this is a slice, and so is quick.
pub(crate) fn below<'a>(path: &'a Path, base: &Path) -> &'a Path {
    #[cfg(unix)]
    if let Some(rest) = path.as_os_str().as_encoded_bytes().strip_prefix(base.as_os_str().as_encoded_bytes()) {
        let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
        return Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&rest[slashes..]));
    }
    path.strip_prefix(base).unwrap_or(Path::new(""))
}

/// Resolves `.` and `..` without asking the file system. `None` if the path leads above its start.
pub(crate) fn resolve(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut resolved, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir => resolved.pop().then_some(())?,
            _ => resolved.push(part),
        }
        Some(resolved)
    })
}

/// The absolute path without links, as far as it exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let resolved = |start: &Path| Some(join(&start.canonicalize().ok()?, absolute.strip_prefix(start).ok()?));
    absolute.ancestors().find_map(resolved).unwrap_or_else(|| absolute.clone())
}

/// Like [`real`], but a file that is itself a link keeps its name.
pub(crate) fn in_real_folder(file: &Path) -> PathBuf {
    real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default())
}

/// Whether nothing can be known about a file, or about the archive that holds it: the way to it is lost, such as behind
/// a link to a disk that is not mounted, or it may not be opened.
pub(crate) fn is_out_of_reach(path: &Path) -> bool {
    match path.ancestors().find_map(|above| Some((above, above.metadata().ok()?))) {
        Some((file, found)) if found.is_file() => std::fs::File::open(file).is_err(),
        nearest => nearest.is_none_or(|(nearest, _)| nearest != path),
    }
}

/// Whether a relative path has only names in it, and so cannot lead out of its folder.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// The way from the folder `from` to `to`. Both are absolute.
pub(crate) fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

/// The deepest folder that all the files lie in, as the first one's path spells it. Empty if there is none.
pub(crate) fn shared_folder(files: impl IntoIterator<Item = impl AsRef<Path>>) -> PathBuf {
    let mut files = files.into_iter().peekable();
    let mut shared = files.peek().map_or(PathBuf::new(), |first| first.as_ref().into());
    for file in files {
        let folder = file.as_ref().parent().unwrap_or(Path::new(""));
        while !folder.starts_with(&shared) {
            shared = shared.parent().map_or(PathBuf::new(), Into::into);
        }
    }
    shared
}

/// Sorting by this key gives the order of a walk: folder by folder, with 2 before 10. No two paths share a key.
pub(crate) fn natural_key(path: &Path) -> Box<[u8]> {
    let mut key = Vec::with_capacity(64);
    for name in path.iter().map(|name| name.as_encoded_bytes()) {
        for token in name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
            // A run of digits stands where a digit would, and sorts by its length and then by its text.
            let value = &token[token.iter().take_while(|&&byte| byte == b'0').count()..];
            match token[0].is_ascii_digit() {
                true => key.extend([b'0', value.len().min(255) as u8].iter().chain(value)),
                false => key.push(token[0]),
            }
        }
        // The name itself tells `01` from `1`.
        key.push(0);
        key.extend_from_slice(name);
        key.push(0);
    }
    key.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_share_whole_folders_only() {
        let shared = |files: &[&str]| display(&shared_folder(files));
        assert_eq!([shared(&[]), shared(&["a/1", "ab/1"]), shared(&["/a/1", "a/1"])], [""; 3]);
        assert_eq!([shared(&["./a/1"]), shared(&["./a/b/1", "./a/b"]), shared(&["/a/1", "/b"])], ["./a", "./a", "/"]);
    }

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["01", "1", "1a", "2", "10", "a/z", "a.in", "a2.in", "a10.in", "a99999999999999999999999", "b"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| natural_key(Path::new(name)));
        assert_eq!(names, sorted);
    }
}
