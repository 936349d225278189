//! What judges call their files: one table of naming schemes, read in both directions.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::containers::Codec;
use crate::input::Format;

/// The extension of the files that list a solution's moves.
pub(crate) const MOVES_EXTENSION: &str = "clicks";
const USUAL_EXTENSION: &str = "out";
/// The first two always mean an answer. The next two do unless the file is a board, and the others if it has an input.
const ANSWER_EXTENSIONS: &[&str] = &["out", "ans", "a", "sol", "ok", "res", "diff"];
#[rustfmt::skip]
const DOCUMENT_EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cs", "go", "h", "hpp", "java", "js", "kt", "pas", "py", "rb", "rs", "sh", "ts",
    "html", "pdf", "rst", "tex", "toml", "xml", "yaml", "yml",
];
const DOCUMENT_NAMES: &[&str] = &["changelog", "editorial", "license", "notes", "readme", "statement", "todo"];
const RECORD_EXTENSIONS: [&str; 2] = ["jsonl", "ndjson"];

/// The part of a path that tells an input from its answer.
#[derive(Clone, Copy)]
enum Mark {
    /// An extension, which a test's label may follow.
    Extension,
    /// A word in the name. The function says whether the text before and after it, and the extensions, fit.
    Word(fn(&str, &str, &[&OsStr]) -> bool),
    /// The name of the folder, which changes along with a word. With `alone`, it also marks any `.txt` file.
    Folder { alone: bool },
    /// The extension of a file whose name is a number.
    Numbered,
}

struct Scheme {
    mark: Mark,
    input: &'static str,
    /// gridmatch writes the first.
    answers: &'static [&'static str],
}

/// The first scheme that fits an input names its answer. If none does, `.out` is added to its name.
const SCHEMES: &[Scheme] = &[
    // Most judges' `x.in`, COCI's `skandi.in.1a`, and Themis's `A.INP`.
    Scheme { mark: Mark::Extension, input: "in", answers: ANSWER_EXTENSIONS },
    Scheme { mark: Mark::Extension, input: "inp", answers: ANSWER_EXTENSIONS },
    // `input0.txt` of CMS, HackerRank and Sharif, and Code Jam's `ts1_input.txt`.
    Scheme { mark: Mark::Word(starts_or_ends), input: "input", answers: &["output", "answer"] },
    // cf-tool's `in1.txt`, and old USACO's `I.1`.
    Scheme { mark: Mark::Word(is_numbered), input: "in", answers: &["out", "ans"] },
    Scheme { mark: Mark::Word(has_a_number_as_extension), input: "i", answers: &["o"] },
    // AtCoder's `in/1.txt`, and the folder of `input/input0.txt`.
    Scheme { mark: Mark::Folder { alone: true }, input: "in", answers: &["out"] },
    Scheme { mark: Mark::Folder { alone: false }, input: "input", answers: &["output"] },
    Scheme { mark: Mark::Numbered, input: "dat", answers: &["ans"] },
    Scheme { mark: Mark::Numbered, input: "txt", answers: &["out"] },
];

fn starts_or_ends(before: &str, after: &str, _: &[&OsStr]) -> bool {
    before.is_empty() || !after.contains(char::is_alphabetic)
}

fn is_numbered(before: &str, after: &str, extensions: &[&OsStr]) -> bool {
    before.is_empty() && !after.contains(char::is_alphabetic) && !(after.is_empty() && extensions.is_empty())
}

fn has_a_number_as_extension(before: &str, after: &str, extensions: &[&OsStr]) -> bool {
    before.is_empty() && after.is_empty() && extensions.first().is_some_and(|first| is_number(first))
}

/// What a file's name says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Input,
    /// It has a test's name, such as `01`, but so may other things.
    LikeATest,
    Answer,
    /// Source code or a document, whatever boards it may quote.
    Document,
    Other,
}

fn is_any(part: &OsStr, words: &[&str]) -> bool {
    words.iter().any(|word| part.eq_ignore_ascii_case(word))
}

fn is_number(part: &OsStr) -> bool {
    !part.is_empty() && part.as_encoded_bytes().iter().all(u8::is_ascii_digit)
}

/// `word` in the letter case of `model`.
fn in_case_of(model: &OsStr, word: &str) -> OsString {
    match model.as_encoded_bytes() {
        [b'A'..=b'Z'] | [b'A'..=b'Z', b'A'..=b'Z', ..] => word.to_ascii_uppercase(),
        [b'A'..=b'Z', ..] if word.len() > 3 => word[..1].to_ascii_uppercase() + &word[1..],
        _ => word.into(),
    }
    .into()
}

/// A file's name without a compression's extension.
fn plain_name(path: &Path) -> &OsStr {
    if Codec::of(path).is_some() { path.file_stem() } else { path.file_name() }.unwrap_or_default()
}

/// A file's plain name, split at its dots.
fn parts(path: &Path) -> Vec<&OsStr> {
    let name = plain_name(path);
    if let Some(text) = name.to_str().filter(|text| !text.starts_with('.')) {
        return text.split('.').map(OsStr::new).collect();
    }
    let (mut rest, mut parts) = (Path::new(name), Vec::new());
    while let (Some(stem), Some(extension)) = (rest.file_stem(), rest.extension()) {
        parts.insert(0, extension);
        rest = Path::new(stem);
    }
    parts.insert(0, rest.as_os_str());
    parts
}

fn joined(parts: &[&[&OsStr]]) -> OsString {
    parts.concat().join(OsStr::new("."))
}

impl Scheme {
    /// The index of the last extension that marks an input.
    fn extension_at(&self, parts: &[&OsStr]) -> Option<usize> {
        let Mark::Extension = self.mark else { return None };
        (1..parts.len()).rfind(|&index| parts[index].eq_ignore_ascii_case(self.input))
    }

    /// The first part, with the word `from` changed to `to`.
    fn with_word(&self, parts: &[&OsStr], from: &str, to: &str) -> Option<OsString> {
        let Mark::Word(fits) = self.mark else { return None };
        let (stem, extensions) = (parts[0].to_str()?, &parts[1..]);
        extensions.iter().all(|part| is_any(part, &["txt"]) || is_number(part)).then_some(())?;
        stem.char_indices().find_map(|(at, _)| {
            let (before, (word, after)) = (&stem[..at], stem[at..].split_at_checked(from.len())?);
            let is_whole = !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
            (word.eq_ignore_ascii_case(from) && is_whole && fits(before, after, extensions))
                .then(|| [before.as_ref(), &*in_case_of(word.as_ref(), to), after.as_ref()].into_iter().collect())
        })
    }

    fn fits_number(&self, parts: &[&OsStr]) -> bool {
        matches!((self.mark, parts), (Mark::Numbered, [stem, last]) if is_number(stem) && is_any(last, &[self.input]))
    }
}

/// The folder beside `folder` that a scheme pairs it with. `ends` gives a scheme's names for the two.
fn twin_folder(folder: &Path, ends: fn(&Scheme) -> (&'static str, &'static str)) -> Option<PathBuf> {
    let (name, schemes) =
        (folder.file_name()?, SCHEMES.iter().filter(|scheme| matches!(scheme.mark, Mark::Folder { .. })));
    let (_, twin) = schemes.map(ends).find(|(from, _)| name.eq_ignore_ascii_case(from))?;
    Some(folder.with_file_name(in_case_of(name, twin)))
}

/// The folder for the answers of the inputs in `folder`, if it is another.
pub(super) fn answer_folder(folder: &Path) -> Option<PathBuf> {
    twin_folder(folder, |scheme| (scheme.input, scheme.answers[0]))
}

pub(super) fn format_of(path: &Path) -> Format {
    let name = Path::new(plain_name(path));
    if name.extension().is_some_and(|last| is_any(last, &RECORD_EXTENSIONS)) { Format::JsonLines } else { Format::Text }
}

/// The last extension that says anything decides. `extension` is the one that the user chose for answers.
pub(crate) fn naming(path: &Path, extension: Option<&str>) -> Naming {
    let parts = parts(path);
    let marks_input =
        |part: &OsStr| SCHEMES.iter().any(|it| matches!(it.mark, Mark::Extension) && is_any(part, &[it.input]));
    for (index, part) in parts.iter().enumerate().skip(1).rev() {
        // In `skandi.in.a` the last part is a test's label.
        let is_last = index + 1 == parts.len();
        let is_label = !is_last || index > 1 && marks_input(parts[index - 1]);
        let is_chosen = extension.is_some_and(|it| is_any(part, &[it])) && !is_any(part, &["txt"]);
        if marks_input(part) {
            return Naming::Input;
        } else if is_any(part, &["out", "ans", MOVES_EXTENSION])
            || is_chosen && index + 2 == parts.len() && format_of(path) == Format::JsonLines
            || !is_label && (is_chosen || is_any(part, &ANSWER_EXTENSIONS[..4]))
        {
            return Naming::Answer;
        }
    }
    for scheme in SCHEMES {
        if scheme.with_word(&parts, scheme.input, "").is_some() {
            let letters = parts[0].as_encoded_bytes().iter().filter(|byte| byte.is_ascii_alphabetic()).count();
            return if scheme.input == "input" && letters == "input".len() { Naming::Input } else { Naming::LikeATest };
        } else if scheme.answers.iter().any(|word| scheme.with_word(&parts, word, "").is_some()) {
            return Naming::Answer;
        }
    }
    if parts.len() > 1 && is_any(parts[parts.len() - 1], DOCUMENT_EXTENSIONS) || is_any(parts[0], DOCUMENT_NAMES) {
        return Naming::Document;
    }
    let is_numbered = parts.len() == 1 && is_number(parts[0]) || SCHEMES.iter().any(|it| it.fits_number(&parts));
    if is_numbered { Naming::LikeATest } else { Naming::Other }
}

/// Whether a name is an answer's only by an extension that a board may have too, as `board.a` and `case.sol` are.
pub(super) fn may_name_a_board(path: &Path, chosen: Option<&str>) -> bool {
    let name = Path::new(plain_name(path));
    let is_loose = |last: &OsStr| is_any(last, &ANSWER_EXTENSIONS[2..4]) && !is_any(last, chosen.as_slice());
    name.extension().is_some_and(is_loose) && naming(&name.with_extension(""), chosen) != Naming::Answer
}

/// Whether a name means an answer only if it has a test beside it.
pub(super) fn is_weak_answer(path: &Path) -> bool {
    parts(path).last().is_some_and(|last| is_any(last, &ANSWER_EXTENSIONS[4..]))
}

/// The path of an input's answer, with the `chosen` extension or else its scheme's.
pub(crate) fn answer_path(input: &Path, chosen: Option<&str>) -> PathBuf {
    let (parts, folder) = (parts(input), input.parent().unwrap_or(Path::new("")));
    let (extension, (last, stem)) = (chosen.unwrap_or(USUAL_EXTENSION), parts.split_last().expect("there is a part"));
    let is_txt = !stem.is_empty() && is_any(last, &["txt"]);
    // Where the name or the folder marks an answer, only an unusual extension needs to be written.
    let in_twin_folder = |first: &OsStr| {
        let (rest, unusual) = (&parts[1..], [OsStr::new(extension)]);
        let name = match extension {
            USUAL_EXTENSION => joined(&[&[first], rest]),
            _ => joined(&[&[first], &rest[..rest.len() - usize::from(is_txt)], &unusual]),
        };
        answer_folder(folder).as_deref().unwrap_or(folder).join(name)
    };
    for scheme in SCHEMES {
        if let Some(at) = scheme.extension_at(&parts) {
            return folder.join(joined(&[&parts[..at], &[&in_case_of(parts[at], extension)], &parts[at + 1..]]));
        } else if let Some(first) = scheme.with_word(&parts, scheme.input, scheme.answers[0]) {
            return in_twin_folder(&first);
        } else if matches!(scheme.mark, Mark::Folder { alone: true })
            && is_txt
            && folder.file_name().is_some_and(|it| is_any(it, &[scheme.input]))
        {
            return in_twin_folder(parts[0]);
        } else if scheme.fits_number(&parts) {
            return folder.join(joined(&[stem, &[&in_case_of(last, chosen.unwrap_or(scheme.answers[0]))]]));
        }
    }
    let (before, after) = parts.split_at(parts.len() - usize::from(format_of(input) == Format::JsonLines));
    folder.join(joined(&[before, &[extension.as_ref()], after]))
}

/// The paths that the input of an answer may have, the likeliest first. None has a compression's extension.
pub(super) fn input_paths(answer: &Path, chosen: Option<&str>) -> impl Iterator<Item = PathBuf> + use<> {
    let (parts, folder) = (parts(answer), answer.parent().unwrap_or(Path::new("")));
    let marks_answer = |part: &OsStr| is_any(part, ANSWER_EXTENSIONS) || chosen.is_some_and(|it| is_any(part, &[it]));
    let mut names = Vec::new();
    let with_words = |parts: &[&OsStr], names: &mut Vec<OsString>| {
        for (scheme, word) in SCHEMES.iter().flat_map(|scheme| scheme.answers.iter().map(move |word| (scheme, word))) {
            names.extend(scheme.with_word(parts, word, scheme.input).map(|first| joined(&[&[&first], &parts[1..]])));
        }
    };
    for at in (1..parts.len()).rev().filter(|&at| marks_answer(parts[at])) {
        let (before, after) = (&parts[..at], &parts[at + 1..]);
        let with = |extension| joined(&[before, &[&in_case_of(parts[at], extension)], after]);
        names.extend(SCHEMES.iter().filter(|it| matches!(it.mark, Mark::Extension)).map(|it| with(it.input)));
        if after.is_empty() {
            names.push(joined(&[before]));
            names.extend(SCHEMES.iter().filter(|it| matches!(it.mark, Mark::Numbered)).map(|it| with(it.input)));
            with_words(&[before, &["txt".as_ref()]].concat(), &mut names);
            with_words(before, &mut names);
        } else if format_of(answer) == Format::JsonLines && after.len() == 1 {
            let extensions = [after[0]].into_iter().chain(RECORD_EXTENSIONS.map(OsStr::new));
            names.extend(extensions.map(|last| joined(&[before, &[last]])));
        }
    }
    with_words(&parts, &mut names);
    let twin = twin_folder(folder, |scheme| (scheme.answers[0], scheme.input));
    let same_name = parts.last().filter(|last| is_any(last, &["txt"])).map(|_| joined(&[&parts]));
    let in_twin: Vec<_> =
        twin.iter().flat_map(|twin| names.iter().chain(&same_name).map(|name| twin.join(name))).collect();
    let folder = folder.to_path_buf();
    names.into_iter().map(move |name| folder.join(name)).chain(in_twin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_follow_each_judges_scheme_and_lead_back() {
        for (input, extension, answer) in [
            ("a/x.in", None, "a/x.out"),
            ("in/x.in", None, "in/x.out"),
            ("X.IN", None, "X.OUT"),
            ("A.INP", None, "A.OUT"),
            ("skandi.dummy.in.1a", None, "skandi.dummy.out.1a"),
            ("t/input/input0.txt", None, "t/output/output0.txt"),
            ("Input/Input07.TXT", None, "Output/Output07.TXT"),
            ("input/input0.txt", Some("ans"), "output/output0.ans"),
            ("in/input1.txt", None, "out/output1.txt"),
            ("in/a_01.txt", None, "out/a_01.txt"),
            ("in/1.txt", Some("ans"), "out/1.ans"),
            ("in1.txt", None, "out1.txt"),
            ("ts1_input.txt", None, "ts1_output.txt"),
            ("I.1", None, "O.1"),
            ("001.dat", None, "001.ans"),
            ("1.txt", None, "1.out"),
            ("01", None, "01.out"),
            ("01", Some("a"), "01.a"),
            ("x.in", Some("expected"), "x.expected"),
            ("in", None, "in.out"),
            ("i.txt", None, "i.txt.out"),
            ("inputs.txt", None, "inputs.txt.out"),
            ("d.jsonl", None, "d.out.jsonl"),
            ("d.ndjson", Some("a"), "d.a.ndjson"),
        ] {
            for compression in ["", ".gz", ".ZST", ".xz"] {
                assert_eq!(answer_path(Path::new(&format!("{input}{compression}")), extension), Path::new(answer));
            }
            assert!(input_paths(Path::new(answer), extension).any(|path| path == Path::new(input)), "{answer}");
            assert!(naming(Path::new(answer), extension) == Naming::Answer || answer == "out/a_01.txt", "{answer}");
        }
    }

    #[test]
    fn only_clear_names_say_input() {
        for (expected, names) in [
            (Naming::Input, &["x.in", "x.In.gz", "skandi.in.a", "INPUT_1.txt", "input.txt", "out.in", "x.in.txt"][..]),
            (Naming::Document, &["input_gen.py", "main.c", "README.md"]),
            (Naming::LikeATest, &["input_format.txt", "01", "1.txt", "in1.txt", "I.1", "user_input.txt"]),
            (Naming::Other, &["in", "inputs.txt", "train.a.jsonl", "x.inc", "1.a.txt", "o.txt", "x.res"]),
        ] {
            names.iter().for_each(|name| assert_eq!(naming(Path::new(name), None), expected, "{name}"));
        }
    }
}
