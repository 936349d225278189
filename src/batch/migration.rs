//! Taking over a folder of release 0.1.0, which had no ledger and marked the whole folder as its own.
//!
//! Only files that the release can be shown to have written are adopted. Any other is someone else's from then on.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::dataset::Shard;
use crate::dataset::schemes::{MOVES_EXTENSION, answer_path};
use crate::error::Error;
use crate::output::{Claim, Files, folder_of};
use crate::results::schema::is_version_1_table;
use crate::results::{Finished, RunFile, RunFiles, RunRecord, Table};
use crate::{digest, paths, stamp};

const ANSWERS_MARKER: &str = ".gridmatch-outputs";
const GENERATED_MARKER: &str = ".gridmatch-inputs";

/// Adopts the generated inputs: those with the names and the characters that `gen` gave them.
pub(super) fn take_over_generated(folder: &Path, files: &Files) -> Result<(), Error> {
    let claim = |path: &Path| {
        let is_named_so = path.file_name()?.as_encoded_bytes()[0].is_ascii_digit() && path.extension()? == "in";
        let text = is_named_so.then(|| fs::read(path).ok())??;
        let name =
            path.strip_prefix(folder).ok().filter(|_| text.iter().all(|byte| b"0123456789 \n.*".contains(byte)))?;
        Some(Claim { name: name.to_path_buf().into(), digest: digest::of_bytes(&text), ..Claim::default() })
    };
    let found = || WalkDir::new(folder).max_depth(2).into_iter().flatten().filter(|found| found.file_type().is_file());
    adopt(folder, GENERATED_MARKER, files, || found().filter_map(|found| claim(found.path())).collect())
}

/// Adopts the answers that agree with the folder's tables.
pub(super) fn take_over_answers(folder: &Path, files: &Files, run_files: &RunFiles) -> Result<(), Error> {
    adopt(folder, ANSWERS_MARKER, files, || {
        let (real_folder, mut claims) = (paths::real(folder), Vec::new());
        for (_, shard) in run_files.visible().filter(|(kind, _)| *kind == RunFile::Results) {
            let arguments = record(folder, shard).map_or(Vec::new(), |record| record.arguments);
            let _ = for_each_input(folder, shard, |input, rows| {
                let origin = paths::way(
                    &real_folder,
                    &paths::real(folder_of(input)).join(input.file_name().unwrap_or_default()),
                );
                for (name, digest) in answers_of(folder, input, rows, &arguments) {
                    claims.push(Claim { name: name.into(), digest, input: origin.clone().into(), input_digest: 0 });
                }
                Ok(())
            });
        }
        claims
    })
}

fn adopt(
    folder: &Path,
    marker: &str,
    files: &Files,
    claims: impl FnOnce() -> Vec<Claim<'static>>,
) -> Result<(), Error> {
    if files.ledgers.listings.of(folder).names.iter().any(|name| name == marker) {
        files.ledgers.adopt(folder, &claims(), files.is_dry).map_err(Error::output(folder))?;
        if !files.is_dry {
            let _ = fs::remove_file(folder.join(marker));
        }
    }
    Ok(())
}

/// Gives a table of format version 1 an index, so that an interrupted run can keep its rows.
pub(super) fn index_table(folder: &Path, shard: Option<Shard>, run_files: &mut RunFiles) -> Result<(), Error> {
    let start = record(folder, shard).and_then(|record| humantime::parse_rfc3339(&record.start).ok());
    let Some(start) = start.filter(|_| is_version_1_table(&run_files.path(RunFile::Results))) else { return Ok(()) };
    let mut table = run_files.new_table()?;
    let copied = for_each_input(folder, shard, |input, rows| copy_rows(&mut table, input, rows, start));
    // A table that cannot be read only goes without an index.
    let _ = copied.and_then(|()| table.flush());
    Ok(())
}

fn copy_rows(table: &mut Table, input: &Path, rows: &[csv::StringRecord], start: SystemTime) -> io::Result<()> {
    let holder = input.ancestors().find(|path| path.is_file()).unwrap_or(input);
    let found = holder.metadata().ok().filter(|found| found.modified().is_ok_and(|modified| modified < start));
    let Some(stamp) = found.as_ref().and_then(stamp::settled) else { return Ok(()) };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row.iter().chain(["", ""])))?;
    table.add(&writer.into_inner().map_err(io::Error::other)?)?;
    let failures = rows.iter().filter(|row| answer_in(row).is_none()).count() as u64;
    let mut finished = Finished::new(input, holder, Some(stamp));
    (finished.cases, finished.failures) = (rows.len() as u64 - failures, failures);
    table.finish_input(finished);
    Ok(())
}

fn record(folder: &Path, shard: Option<Shard>) -> Option<RunRecord> {
    RunRecord::read(&folder.join(RunFile::Record.name(shard)))
}

fn answer_in(row: &csv::StringRecord) -> Option<u64> {
    row.get(6)?.parse().ok()
}

/// Shows `visit` each input of a table of format version 1, with its rows.
fn for_each_input(
    folder: &Path,
    shard: Option<Shard>,
    mut visit: impl FnMut(&Path, &[csv::StringRecord]) -> io::Result<()>,
) -> io::Result<()> {
    let (path, mut rows) = (folder.join(RunFile::Results.name(shard)), Vec::<csv::StringRecord>::new());
    if !is_version_1_table(&path) {
        return Ok(());
    }
    for row in csv::Reader::from_path(path)?.into_records() {
        let row = row?;
        if rows.first().is_some_and(|first| first[0] != row[0]) {
            visit(rows[0][0].as_ref(), &rows)?;
            rows.clear();
        }
        rows.push(row);
    }
    rows.first().map_or(Ok(()), |first| visit(first[0].as_ref(), &rows))
}

/// The names and digests of an input's answer files. The table does not say which of its folders they mirror.
fn answers_of(folder: &Path, input: &Path, rows: &[csv::StringRecord], arguments: &[String]) -> Vec<(PathBuf, u64)> {
    let Some(answers) = rows.iter().map(answer_in).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let chosen = arguments.iter().enumerate().find_map(|(at, word)| match word.strip_prefix("--answer-ext")? {
        "" => arguments.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    });
    let moves = arguments.iter().any(|word| word == "--clicks").then_some(MOVES_EXTENSION);
    let real = paths::real(folder_of(input)).join(input.file_name().unwrap_or_default());
    let mirrored = [input, &real]
        .into_iter()
        .flat_map(|path| (0..path.iter().count()).map(|depth| path.iter().skip(depth).collect()));
    let mirrored: Vec<PathBuf> =
        mirrored.filter(|path: &PathBuf| path.iter().all(|part| Path::new(part).file_name().is_some())).collect();
    let find = |extension| {
        let mut names = mirrored.iter().flat_map(|input| old_names(input, extension));
        names.find_map(|name| digest_if_agreeing(&folder.join(&name), &answers).map(|digest| (name, digest)))
    };
    [chosen.unwrap_or("out").trim_start_matches('.')].into_iter().chain(moves).filter_map(find).collect()
}

/// The release knew fewer naming schemes. For the others it kept the folder, or added the extension.
fn old_names(input: &Path, extension: &str) -> [PathBuf; 3] {
    let name = answer_path(input, Some(extension));
    let plain = if paths::has_extension(input, "gz") { input.with_extension("") } else { input.into() };
    [input.with_file_name(name.file_name().unwrap_or_default()), name, plain.with_added_extension(extension)]
}

/// The file's digest, if it is the `answers` on lines of their own, each with no list or one of that length.
fn digest_if_agreeing(path: &Path, answers: &[u64]) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut lines = BufReader::new(File::open(path).ok()?).lines().peekable();
    for &answer in answers {
        lines.next()?.ok().filter(|line| *line == answer.to_string())?;
        let listed =
            std::iter::from_fn(|| lines.next_if(|line| line.as_ref().is_ok_and(|line| line.contains(' ')))).count();
        (listed == 0 || listed as u64 == answer).then_some(())?;
    }
    lines.next().is_none().then(|| File::open(path).and_then(digest::of_reader).ok())?
}
