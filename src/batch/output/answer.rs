//! One output file, which is left alone if it already holds the same bytes.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::draft::Draft;
use super::folder::Folder;
use crate::batch::Failure;

pub(in crate::batch) struct OutputFile {
    folder: Arc<Folder>,
    pub(in crate::batch) path: PathBuf,
    pub(in crate::batch) exists: bool,
    /// Whether a file that differs may be replaced.
    may_replace: bool,
    state: State,
}

enum State {
    /// Nothing has been written.
    New,
    /// The existing file starts with all that has been written.
    Same {
        old: File,
        len: u64,
    },
    Writing(Draft),
}

impl OutputFile {
    pub(in crate::batch) fn new(folder: &Arc<Folder>, path: PathBuf, may_replace: bool) -> Result<Self, Failure> {
        let exists = folder.prepare(&path).map_err(Failure::writing(&path))?;
        let old = (exists && path.is_file()).then(|| File::open(&path).ok()).flatten();
        let state = old.map_or(State::New, |old| State::Same { old, len: 0 });
        Ok(Self { folder: Arc::clone(folder), path, exists, may_replace, state })
    }

    pub(in crate::batch) fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        if let State::Same { old, len } = &mut self.state
            && continues_with(old, bytes)
        {
            *len += bytes.len() as u64;
            return Ok(());
        }
        let written = self.draft().and_then(|mut draft| {
            draft.file.write_all(bytes)?;
            self.state = State::Writing(draft);
            Ok(())
        });
        written.map_err(Failure::writing(&self.path))
    }

    /// Gives the file its name, unless it has not changed.
    pub(in crate::batch) fn publish(&mut self) -> Result<(), Failure> {
        if let State::Same { old, .. } = &mut self.state
            && matches!(old.read(&mut [0]), Ok(0))
        {
            return Ok(());
        }
        let published = self.draft().and_then(|draft| self.folder.publish(draft, &self.path, self.exists));
        published.map_err(Failure::writing(&self.path))
    }

    /// Takes the draft, which starts with all that has been written.
    fn draft(&mut self) -> io::Result<Draft> {
        match std::mem::replace(&mut self.state, State::New) {
            State::Writing(draft) => Ok(draft),
            _ if self.exists && !self.may_replace => {
                Err(io::Error::other("a different file is there, and it stays; --overwrite replaces it"))
            }
            State::New => self.folder.draft(&self.path),
            State::Same { mut old, len } => {
                let mut draft = self.folder.draft(&self.path)?;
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
