//! Listing the files under some paths, through links, in natural order.

use std::collections::{HashSet, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use walkdir::WalkDir;

use super::classify::why_ignored;
use super::containers::Packing;
use super::entry::{Content, Entry, Root};
use super::{Progress, Reason, schemes};
use crate::output::{HIDDEN_PREFIX, folder_of};
use crate::paths;

/// Gives each path its place in the tree that the answers mirror. A lone folder or archive is that tree itself.
/// Several paths are laid out from their common parent folder.
pub(super) fn roots(paths: &[PathBuf]) -> Vec<Arc<Root>> {
    let absolute: Vec<_> = paths.iter().map(|path| absolute(path)).collect();
    let shared_folders = |path: &PathBuf| {
        path.parent().map_or(0, |folder| folder.iter().zip(&absolute[0]).take_while(|(a, b)| a == b).count())
    };
    let depth = absolute.iter().map(shared_folders).min().unwrap_or(0);
    let root = |(path, absolute): (&PathBuf, &PathBuf)| {
        let is_folder = path.is_dir();
        let is_the_tree = paths.len() == 1 && (is_folder || Packing::of(path).is_some());
        let prefix = if is_the_tree { PathBuf::new() } else { absolute.iter().skip(depth).collect() };
        Arc::new(Root { path: path.clone(), prefix, is_folder })
    };
    paths.iter().zip(&absolute).map(root).collect()
}

/// The names in an absolute path. Links are resolved only as far as a `..` needs it, so the rest keep their names.
fn absolute(path: &Path) -> PathBuf {
    let whole = match path.ancestors().find(|start| start.ends_with("..")) {
        Some(start) => paths::real(start).join(path.strip_prefix(start).unwrap_or(path)),
        None => std::path::absolute(path).unwrap_or_else(|_| path.into()),
    };
    whole.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

/// Every file under a root. Archives are not opened. Each file adds 1 to `found`.
pub(super) fn walk(root: &Arc<Root>, found: &Progress) -> Vec<Entry> {
    if !root.is_folder {
        found.fetch_add(1, Ordering::Relaxed);
        return vec![named_member(root).unwrap_or_else(|| file_at(root.path.clone(), root))];
    }
    let mut entries = Vec::new();
    // Any link is followed once. Behind a link, another is followed only if it leads somewhere new, or folders that
    // link to each other would have more paths than can ever be listed.
    let (mut folders, mut walked) = (VecDeque::from([(root.path.clone(), 0)]), HashSet::new());
    while let Some((folder, links_followed)) = folders.pop_front() {
        let real = paths::real(&folder);
        let mut link = Entry::new(folder.clone(), root, Content::Special);
        if links_followed > 1 && real.ancestors().any(|above| walked.contains(above)) {
            link.reason = Reason::WalkedAlready;
            entries.push(link);
        } else if links_followed > 0 && paths::real(folder_of(&folder)).starts_with(&real) {
            entries.push(Entry { content: Content::unreadable("it is a link to a folder that holds it"), ..link });
        } else {
            walked.insert(real);
            let mut links = walk_without_links(&folder, root, found, &mut entries);
            links.sort();
            folders.extend(links.into_iter().map(|link| (link, links_followed + 1)));
        }
    }
    entries.sort_by_cached_key(|entry| paths::natural_key(entry.below_root()));
    entries
}

/// Returns the links to folders.
fn walk_without_links(folder: &Path, root: &Arc<Root>, found: &Progress, entries: &mut Vec<Entry>) -> Vec<PathBuf> {
    let (mut walk, mut links) = (WalkDir::new(folder).min_depth(1).into_iter(), Vec::new());
    while let Some(next) = walk.next() {
        let met = match next {
            Ok(met) => met,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                entries.push(Entry::new(error.path().unwrap_or(folder).into(), root, Content::unreadable(cause)));
                continue;
            }
        };
        let (kind, name) = (met.file_type(), met.file_name());
        if name.as_encoded_bytes().starts_with(HIDDEN_PREFIX.as_bytes()) {
            continue;
        } else if let Some(reason) = why_ignored(name) {
            if kind.is_dir() {
                walk.skip_current_dir();
            }
            entries.push(Entry { reason, ..Entry::new(met.into_path(), root, Content::Special) });
        } else if kind.is_file() {
            let content = Packing::of(met.path()).map_or(Content::File, Content::Archive);
            entries.push(Entry::new(met.into_path(), root, content));
        } else if kind.is_symlink() && met.path().is_dir() {
            links.push(met.into_path());
        } else if !kind.is_dir() {
            entries.push(file_at(met.into_path(), root));
        }
        found.fetch_add(u64::from(!kind.is_dir()), Ordering::Relaxed);
    }
    links
}

fn file_at(path: PathBuf, root: &Arc<Root>) -> Entry {
    let content = match (path.metadata(), Packing::of(&path)) {
        (Ok(found), Some(packing)) if found.is_file() || path == root.path => Content::Archive(packing),
        (Ok(found), _) if found.is_file() => Content::File,
        (Ok(_), _) => Content::Special,
        (Err(_), _) if path.is_symlink() => Content::unreadable("it is a link that leads nowhere"),
        (Err(cause), _) => Content::unreadable(cause),
    };
    Entry::new(path, root, content)
}

/// The member that a path such as `tests.zip/1.in` names.
fn named_member(root: &Arc<Root>) -> Option<Entry> {
    let mut above = root.path.ancestors().skip(1);
    let (path, packing) = above.find_map(|path| Some((path, Packing::of(path).filter(|_| path.is_file())?)))?;
    let archive = Entry::new(path.into(), root, Content::Archive(packing));
    archive.unpacked().into_iter().find(|member| *member.path == root.path)
}

/// The files outside the roots that may be their answers: those in the folder that a naming scheme pairs with a
/// root's, and with `beside_files` those beside each file that was named.
pub(super) fn nearby(roots: &[Arc<Root>], beside_files: bool) -> Vec<Entry> {
    let mut folders = Vec::new();
    for root in roots.iter().filter(|root| root.is_folder || beside_files) {
        let folder = if root.is_folder { &root.path } else { root.path.parent().unwrap_or(Path::new("")) };
        if folders.last().is_none_or(|last| last != folder) {
            let named = if folder.file_name().is_some() { folder.into() } else { paths::real(folder) };
            folders.extend(schemes::answer_folder(&named));
            folders.extend((!root.is_folder).then(|| folder.to_path_buf()));
        }
    }
    folders.sort();
    folders.dedup();
    let files_in = |folder: PathBuf| {
        let root = Arc::new(Root { path: folder.clone(), ..Root::default() });
        let names = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
        names.filter(|name| why_ignored(name).is_none()).map(move |name| file_at(folder.join(name), &root))
    };
    folders.into_iter().flat_map(files_in).filter(|entry| matches!(entry.content, Content::File)).collect()
}

impl Entry {
    /// An archive's members, or itself as an error if it cannot be opened. Any other entry stays as it is.
    pub(super) fn unpacked(self) -> Vec<Self> {
        let Content::Archive(packing) = self.content else { return vec![self] };
        match packing.list(&self.path) {
            Ok(members) => members.into_iter().map(|member| self.member(member)).collect(),
            Err(cause) => vec![Self { content: Content::unreadable(cause), reason: Reason::Undecided, ..self }],
        }
    }
}
