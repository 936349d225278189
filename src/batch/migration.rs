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

/// Stands for the input's digest in the claim on a generated file that was only adopted. The release kept no record
/// of those, so such a file is replaced as it would have been, but is never removed.
pub(super) const ADOPTED: u64 = 1;

/// Adopts the inputs that have the names and the characters that `gen` gave them: `1.in` onwards, and a suite's.
pub(super) fn take_over_generated(folder: &Path, files: &Files) -> Result<(), Error> {
    let claim = |name: PathBuf| {
        let text =
            fs::read(folder.join(&name)).ok().filter(|text| text.iter().all(|it| b"0123456789 \n.*".contains(it)))?;
        Some(Claim { name: name.into(), digest: digest::of_bytes(&text), input_digest: ADOPTED, ..Claim::default() })
    };
    let is_of_suite = |name: &PathBuf| {
        let text = name.to_string_lossy();
        let file = text.strip_prefix("subtask").and_then(|rest| rest.get(2..)).unwrap_or(&text);
        matches!(file.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', .., b'.', b'i', b'n'])
    };
    adopt(folder, GENERATED_MARKER, files, || {
        let series =
            (1..).map(|number| PathBuf::from(format!("{number}.in"))).take_while(|name| folder.join(name).is_file());
        let found = WalkDir::new(folder).max_depth(2).into_iter().flatten().filter(|found| found.file_type().is_file());
        series.chain(found.map(|found| found.relative_path().into()).filter(is_of_suite)).filter_map(claim).collect()
    })
}

/// Adopts the answers that agree with the folder's tables.
pub(super) fn take_over_answers(folder: &Path, files: &Files, run_files: &RunFiles) -> Result<(), Error> {
    adopt(folder, ANSWERS_MARKER, files, || {
        let (real_folder, mut claims) = (paths::real(folder), Vec::new());
        for (_, shard) in run_files.visible().filter(|(kind, _)| *kind == RunFile::Results) {
            let arguments = record(folder, shard).map_or(Vec::new(), |record| record.arguments);
            let depth = shared_depth(folder, shard);
            let _ = for_each_input(folder, shard, |input, rows| {
                // If the run was made from another folder, its inputs cannot be found, and none may count as gone.
                let is_in_reach = folder_of(input).is_dir() || input.ancestors().any(Path::is_file);
                let origin =
                    if is_in_reach { paths::way(&real_folder, &paths::in_real_folder(input)) } else { ".".into() };
                for (name, digest) in answers_of(folder, (input, depth), rows, &arguments) {
                    claims.push(Claim { name: name.into(), digest, input: origin.clone().into(), input_digest: 0 });
                }
                Ok(())
            });
        }
        claims
    })
}

/// How many leading folders all of a table's inputs share.
fn shared_depth(folder: &Path, shard: Option<Shard>) -> usize {
    let mut inputs = Vec::new();
    let _ = for_each_input(folder, shard, |input, _| {
        inputs.push(input.to_path_buf());
        Ok(())
    });
    paths::shared_folder(inputs).iter().count()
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
    // Without an index, an interrupted run loses the old rows, which is no reason to stop.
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

/// The names and digests of an input's answer files. The table does not say which of its folders they mirror, but
/// as a rule they leave out the first `depth`, or fewer.
fn answers_of(
    folder: &Path,
    (input, depth): (&Path, usize),
    rows: &[csv::StringRecord],
    arguments: &[String],
) -> Vec<(PathBuf, u64)> {
    let Some(answers) = rows.iter().map(answer_in).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let chosen = arguments.iter().enumerate().find_map(|(at, word)| match word.strip_prefix("--answer-ext")? {
        "" => arguments.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    });
    let moves = arguments.iter().any(|word| word == "--clicks").then_some(MOVES_EXTENSION);
    let real = paths::in_real_folder(input);
    let usual = (0..=depth).rev().map(|depth| input.iter().skip(depth).collect());
    let mirrored = usual.chain((0..real.iter().count()).map(|depth| real.iter().skip(depth).collect()));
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

/// Whether a line is a click or a question, exactly as the release wrote them.
fn is_listed(line: &str) -> bool {
    let cell = [" DESNO", " DOLJE"].into_iter().find_map(|word| line.strip_suffix(word)).unwrap_or(line);
    cell.split_once(' ').is_some_and(|(row, column)| row.parse::<u64>().is_ok() && column.parse::<u64>().is_ok())
}

/// The file's digest, if it is the `answers` on lines of their own, each with no list or one of that length.
fn digest_if_agreeing(path: &Path, answers: &[u64]) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut lines = BufReader::new(File::open(path).ok()?).lines().peekable();
    for &answer in answers {
        lines.next()?.ok().filter(|line| *line == answer.to_string())?;
        let listed =
            std::iter::from_fn(|| lines.next_if(|line| line.as_ref().is_ok_and(|line| is_listed(line)))).count();
        (listed == 0 || listed as u64 == answer).then_some(())?;
    }
    lines.next().is_none().then(|| File::open(path).and_then(digest::of_reader).ok())?
}
