//! Listing the files under some paths, through links and into zip archives, in natural order.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::archive;
use super::entry::{Entry, Kind};
use super::names::{ANSWERS_MARKER, GENERATED_MARKER, has_extension, natural_order, walk_order};

/// Every file under `roots`. One that is no input whatever its name or content has its reason set.
pub(in crate::batch) fn walk(roots: &[PathBuf]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (root, prefix) in roots.iter().zip(prefixes(roots)) {
        let is_container = root.is_dir() || has_extension(root, "zip");
        // A lone folder's content goes straight into the output folder.
        walk_root(root, if roots.len() == 1 && is_container { PathBuf::new() } else { prefix }, &mut entries);
    }
    if roots.len() > 1 {
        let named: HashSet<_> = entries.iter().filter(|entry| entry.is_named).map(|it| it.relative.clone()).collect();
        let mut seen = HashSet::new();
        entries.retain(|it| it.is_named == named.contains(&it.relative) && seen.insert(it.relative.clone()));
    }
    entries
}

/// Each root's path from the nearest folder that holds them all, which keeps them apart.
fn prefixes(roots: &[PathBuf]) -> Vec<PathBuf> {
    let absolute = |root: &PathBuf| {
        let goes_up = root.components().any(|part| part == Component::ParentDir);
        let path = if goes_up { root.canonicalize() } else { std::path::absolute(root) };
        let parts = path.as_ref().unwrap_or(root).components();
        parts.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>()
    };
    let paths: Vec<PathBuf> = roots.iter().map(absolute).collect();
    let shared_folders = |path: &PathBuf| {
        path.parent().map_or(0, |folder| folder.iter().zip(&paths[0]).take_while(|(a, b)| a == b).count())
    };
    let depth = paths.iter().map(shared_folders).min().unwrap_or(0);
    paths.iter().map(|path| path.iter().skip(depth).collect()).collect()
}

fn walk_root(root: &Path, prefix: PathBuf, entries: &mut Vec<Entry>) {
    if !root.exists()
        && let Some(member) = named_member(root)
    {
        return entries.push(Entry { relative: prefix, is_named: true, reason: "", ..member });
    }
    let entry_at = |path: PathBuf, kind| {
        let inner = path.strip_prefix(root).unwrap_or(Path::new(""));
        let is_named = inner.as_os_str().is_empty();
        let relative = if is_named { prefix.clone() } else { prefix.join(inner) };
        Entry { is_named, ..Entry::new(path, relative, kind) }
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by(|a, b| natural_order(a.file_name(), b.file_name()));
    let (mut walk, first) = (walk.into_iter(), entries.len());
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let cause = match error.io_error() {
                    None => "it is a link to a folder that holds it".into(),
                    Some(_) if path.is_symlink() && !path.exists() => "it is a link that leads nowhere".into(),
                    Some(cause) => cause.to_string().into(),
                };
                let mut entry = entry_at(path.into(), Kind::Unreadable(cause));
                entry.reason = path.file_name().filter(|_| !entry.is_named).map_or("", why_ignored);
                entries.push(entry);
                continue;
            }
        };
        let (file_type, is_root) = (found.file_type(), found.depth() == 0);
        let mut reason = if is_root { "" } else { why_ignored(found.file_name()) };
        if found.file_name() == GENERATED_MARKER {
            continue;
        } else if file_type.is_dir() {
            if !is_root && reason.is_empty() && found.path().join(ANSWERS_MARKER).exists() {
                reason = "gridmatch's own output folder";
            }
            if reason.is_empty() {
                continue;
            }
            walk.skip_current_dir();
        }
        let kind = if file_type.is_file() { Kind::File } else { Kind::Special };
        let entry = Entry { reason, ..entry_at(found.into_path(), kind) };
        if file_type.is_file() && reason.is_empty() && has_extension(&entry.path, "zip") {
            walk_archive(entry, entries);
        } else {
            entries.push(entry);
        }
    }
    // walkdir reports a folder's errors ahead of its sorted entries.
    if entries[first..].iter().any(|entry| entry.why_unreadable().is_some()) {
        entries[first..].sort_by(|a, b| walk_order(&a.path, &b.path));
    }
}

/// The member that a path such as `tests.zip/1.in` names.
fn named_member(path: &Path) -> Option<Entry> {
    let archive = path.ancestors().find(|archive| has_extension(archive, "zip") && archive.is_file())?;
    let mut members = Vec::new();
    walk_archive(Entry::file(archive.into()), &mut members);
    members.into_iter().find(|member| member.path == path)
}

fn walk_archive(archive: Entry, entries: &mut Vec<Entry>) {
    match archive::list(&archive.path) {
        Err(error) => entries.push(Entry { kind: Kind::Unreadable(error.to_string().into()), ..archive }),
        Ok(members) => entries.extend(members.into_iter().map(|(name, member)| {
            let kind = member.map_or_else(|cause| Kind::Unreadable(cause.into()), |member| Kind::Member(member.into()));
            // `relative` leads writes, so it gets only the plain parts of the name.
            let plain: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
            let reason = plain.iter().map(why_ignored).find(|reason| !reason.is_empty()).unwrap_or("");
            let relative = if plain == name { archive.relative.join(plain) } else { PathBuf::new() };
            Entry { reason, ..Entry::new(archive.path.join(name), relative, kind) }
        })),
    }
}

fn why_ignored(name: &OsStr) -> &'static str {
    match name.as_encoded_bytes() {
        [b'.', ..] => "hidden",
        b"__MACOSX" => "macOS metadata",
        _ => "",
    }
}
