//! A scratch folder in which `gridmatch` is on the path.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_gridmatch");
pub(crate) const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Sandbox(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|text| String::from_utf8(text).unwrap());
        Self { code: status.code().unwrap_or_else(|| -status.signal().unwrap()), stdout, stderr }
    }
}

impl Ran {
    /// Checks that stdout or stderr has the text.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }
}

impl Sandbox {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write_all(files);
        sandbox
    }

    pub(crate) fn write_all(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, content)| self.write(name, content));
    }

    /// Checks that each file has its content.
    #[track_caller]
    pub(crate) fn holds(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            assert_eq!(self.read(name), *content, "{name}");
        }
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn zip(&self, name: &str, members: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (index, &(member, content)) in members.iter().enumerate() {
            let method = [zip::CompressionMethod::DEFLATE, zip::CompressionMethod::STORE][index % 2];
            let options = SimpleFileOptions::default().compression_method(method);
            match content.strip_prefix("-> ") {
                Some(target) => zip.add_symlink(member, target, options).unwrap(),
                None => zip.start_file(member, options).map(|()| zip.write_all(content.as_bytes()).unwrap()).unwrap(),
            }
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    #[track_caller]
    pub(crate) fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The rows of a table, by column name.
    pub(crate) fn table(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub(crate) fn column(&self, table: &str, name: &str) -> Vec<String> {
        self.table(table).iter().map(|row| row[name].clone()).collect()
    }

    /// Every file under a folder in order. Hidden ones count too, but for gridmatch's ledgers and indexes.
    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        let walk = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
        let names = walk.filter(|it| !it.file_type().is_dir()).map(|it| it.relative_path().to_string_lossy().into());
        names
            .filter(|name: &String| !name.contains(".gridmatch-ledger") && !name.contains(".gridmatch-index"))
            .collect()
    }

    /// The files under a folder, without those that every run writes.
    pub(crate) fn answers(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_iter().filter(|name| name != "results.csv" && name != "run.json").collect()
    }

    /// Waits for a program that runs in the background to write a file.
    pub(crate) fn wait_for(&self, name: &str) {
        let start = std::time::Instant::now();
        while !self.path(name).exists() {
            assert!(start.elapsed().as_secs() < 120, "{name} never came");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }

    /// `$CASES` is the folder of sample files.
    pub(crate) fn command(&self, script: &str) -> Command {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command
            .args(["-c", script])
            .current_dir(self.0.path())
            .env("PATH", path)
            .env("CASES", format!("{PROJECT}/tests/cases"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32, script: &str) -> Ran {
        let ran = Ran::from(self.command(script).output().unwrap());
        assert_eq!(ran.code, code, "{script}\n{ran:#?}");
        ran
    }

    #[track_caller]
    pub(crate) fn ok(&self, script: &str) -> Ran {
        self.exits(0, script)
    }
}
