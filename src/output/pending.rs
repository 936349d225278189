//! A file on its way to its path. If the same bytes are there already, nothing is written.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::Draft;
use super::files::Standing;
use super::{Claim, Files, Found, Ledger};
use crate::digest::Digest;

pub(crate) struct Pending {
    ledger: Arc<Ledger>,
    /// The path below the ledger's folder.
    pub(crate) name: PathBuf,
    pub(crate) path: PathBuf,
    /// What stood at the path when this file was begun.
    pub(crate) found: Found,
    pub(crate) standing: Standing,
    /// Whether a different file may be replaced.
    pub(crate) may_replace: bool,
    digest: Digest,
    state: State,
}

enum State {
    Empty,
    /// The old file starts with all that has been written.
    Same {
        old: File,
        len: u64,
    },
    Drafted(Draft),
}

impl Pending {
    pub(crate) fn new(
        files: &Files,
        ledger: &Arc<Ledger>,
        name: PathBuf,
        is_answer: bool,
        overwrite: bool,
    ) -> io::Result<Self> {
        let found = files.inspect(ledger, &name, is_answer)?;
        let (path, may_replace) = (ledger.folder.join(&name), overwrite || !matches!(found, Found::Foreign { .. }));
        Ok(Self {
            ledger: Arc::clone(ledger),
            name,
            path,
            standing: found.standing(),
            found,
            may_replace,
            digest: Digest::default(),
            state: State::Empty,
        })
    }

    pub(crate) fn write(&mut self, files: &Files, bytes: &[u8]) -> io::Result<()> {
        self.digest.add(bytes);
        if files.is_dry || !self.may_replace || bytes.is_empty() {
            return Ok(());
        }
        if matches!(self.state, State::Empty) && self.found != Found::Nothing {
            self.state = State::Same { old: File::open(&self.path)?, len: 0 };
        }
        if let State::Same { old, len } = &mut self.state
            && continues_with(old, bytes)
        {
            *len += bytes.len() as u64;
            return Ok(());
        }
        let mut draft = self.take_draft(files)?;
        draft.file.write_all(bytes)?;
        self.state = State::Drafted(draft);
        Ok(())
    }

    /// The digest of all that has been written.
    pub(crate) fn digest(&self) -> u64 {
        self.digest.value()
    }

    pub(crate) fn is_same(&self) -> bool {
        self.found.digest() == Some(self.digest())
    }

    /// Gives the file its name, and notes in the ledger which `input` it answers. Someone else's file with the same
    /// bytes stays theirs. Returns whether a different file was replaced.
    pub(crate) fn publish(&mut self, files: &Files, input: &Path, input_digest: u64) -> io::Result<bool> {
        self.publish_as(files, input, input_digest, |_| Ok(()))
    }

    /// Publishes a file that is no answer.
    pub(crate) fn publish_plain(&mut self, files: &Files, is_executable: bool) -> io::Result<bool> {
        self.publish_as(files, Path::new(""), 0, |file| if is_executable { make_executable(file) } else { Ok(()) })
    }

    fn publish_as(
        &mut self,
        files: &Files,
        input: &Path,
        input_digest: u64,
        prepare: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<bool> {
        let is_same = self.is_same();
        if !is_same && !self.may_replace {
            return Err(io::Error::other("a different file is there, and it stays; --overwrite replaces it"));
        }
        let draft = (!is_same && !files.is_dry).then(|| self.take_draft(files)).transpose()?;
        let claim =
            Claim { name: self.name.as_path().into(), digest: self.digest(), input: input.into(), input_digest };
        if let Some(draft) = draft {
            prepare(&draft.file)?;
            self.standing = Some((claim.digest, files.publish(draft, &self.ledger, &claim, &self.found)?));
        } else if matches!(self.found, Found::Own { .. }) {
            files.renew(&self.ledger, &claim)?;
        }
        Ok(!is_same && self.found != Found::Nothing)
    }

    /// The draft starts with all that has been written.
    fn take_draft(&mut self, files: &Files) -> io::Result<Draft> {
        match std::mem::replace(&mut self.state, State::Empty) {
            State::Drafted(draft) => Ok(draft),
            State::Empty => files.draft(&self.path),
            State::Same { mut old, len } => {
                let mut draft = files.draft(&self.path)?;
                old.rewind()?;
                let copied = io::copy(&mut old.take(len), &mut draft.file)?;
                if copied == len { Ok(draft) } else { Err(io::Error::other("another program is changing it")) }
            }
        }
    }
}

fn continues_with(file: &mut File, bytes: &[u8]) -> bool {
    let mut buffer = vec![0; bytes.len().min(1 << 16)];
    bytes.chunks(1 << 16).all(|chunk| {
        let found = &mut buffer[..chunk.len()];
        file.read_exact(found).is_ok() && found == chunk
    })
}

/// Whoever may read the file may run it.
fn make_executable(file: &File) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
    }
    file.set_permissions(permissions)
}
