//! What judges call their files.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The extensions that answers have, the usual one first.
pub(in crate::batch) const ANSWER_EXTENSIONS: [&str; 4] = ["out", "ans", "a", "sol"];
/// The extension of the files that `--clicks` writes.
pub(in crate::batch) const MOVES_EXTENSION: &str = "clicks";

/// The files that mark a folder as gridmatch's own. Walks pass by a folder of answers.
pub(in crate::batch) const ANSWERS_MARKER: &str = ".gridmatch-outputs";
pub(in crate::batch) const GENERATED_MARKER: &str = ".gridmatch-inputs";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::batch) enum Naming {
    Input,
    Answer,
    Other,
}

pub(in crate::batch) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The file's name without a last `.gz`, split at its dots.
fn parts(path: &Path) -> Vec<&OsStr> {
    let mut rest =
        Path::new(if has_extension(path, "gz") { path.file_stem() } else { path.file_name() }.unwrap_or_default());
    let mut parts = Vec::new();
    while let (Some(stem), Some(extension)) = (rest.file_stem(), rest.extension()) {
        parts.push(extension);
        rest = Path::new(stem);
    }
    parts.push(rest.as_os_str());
    parts.reverse();
    parts
}

/// What follows `word` in a name such as `input0.txt`, `input_big.txt` or `input.3`.
fn after_word<'a>(parts: &[&'a OsStr], word: &str) -> Option<&'a str> {
    let (head, rest) = parts[0].to_str()?.split_at_checked(word.len())?;
    let is_text =
        |part: &&OsStr| part.eq_ignore_ascii_case("txt") || part.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    (head.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic) && parts[1..].iter().all(is_text))
        .then_some(rest)
}

/// What a name says that the file is. The last part that says anything decides.
pub(in crate::batch) fn naming(path: &Path, answer_extension: &str) -> Naming {
    let parts = parts(path);
    for (index, part) in parts.iter().enumerate().skip(1).rev() {
        let is_any = |words: &[&str]| words.iter().any(|word| part.eq_ignore_ascii_case(word));
        // In `skandi.in.a` the last part is a test's label.
        let is_label = index + 1 < parts.len() || index > 1 && parts[index - 1].eq_ignore_ascii_case("in");
        if is_any(&["in"]) {
            return Naming::Input;
        } else if is_any(&["out", "ans", MOVES_EXTENSION])
            || !is_label && (is_any(&ANSWER_EXTENSIONS) || is_any(&[answer_extension]) && !is_any(&["txt"]))
        {
            return Naming::Answer;
        }
    }
    match (after_word(&parts, "input"), after_word(&parts, "output").or(after_word(&parts, "answer"))) {
        (Some(_), _) => Naming::Input,
        (_, Some(_)) => Naming::Answer,
        _ => Naming::Other,
    }
}

/// `word` in the letter case of `model`.
fn in_case_of(model: &OsStr, word: &str) -> OsString {
    match model.as_encoded_bytes() {
        [b'A'..=b'Z', b'A'..=b'Z', ..] => word.to_ascii_uppercase(),
        [b'A'..=b'Z', ..] if word == "output" => "Output".into(),
        _ => word.into(),
    }
    .into()
}

/// The path of an input's answer.
pub(in crate::batch) fn answer_path(input: &Path, extension: &str) -> PathBuf {
    let found = parts(input);
    let mut parts: Vec<OsString> = found.iter().map(Into::into).collect();
    let mut folder = input.parent().unwrap_or(Path::new("")).to_path_buf();
    if let Some(index) = (1..found.len()).rfind(|&index| found[index].eq_ignore_ascii_case("in")) {
        parts[index] = in_case_of(found[index], extension);
    } else if let Some(rest) = after_word(&found, "input") {
        parts[0] = in_case_of(found[0], "output");
        parts[0].push(rest);
        if extension != ANSWER_EXTENSIONS[0] {
            parts.pop_if(|last| last.eq_ignore_ascii_case("txt"));
            parts.push(extension.into());
        }
        if let Some(name) = folder.file_name().filter(|name| name.eq_ignore_ascii_case("input")) {
            folder.set_file_name(in_case_of(name, "output"));
        }
    } else {
        parts.push(extension.into());
    }
    folder.join(parts.join(OsStr::new(".")))
}

/// The path of the answer beside an input on disk, whose folder may be `input` without the path saying so.
pub(in crate::batch) fn answer_beside(input: &Path, extension: &str) -> PathBuf {
    let folder =
        input.parent().filter(|folder| folder.file_name().is_none() && after_word(&parts(input), "input").is_some());
    let real = folder.and_then(|folder| folder.join(".").canonicalize().ok());
    match (
        real.filter(|real| real.file_name().is_some_and(|name| name.eq_ignore_ascii_case("input"))),
        input.file_name(),
    ) {
        (Some(real), Some(name)) => answer_path(&real.join(name), extension),
        _ => answer_path(input, extension),
    }
}

/// A path as text. Bytes that are not UTF-8 become `\xNN`, so different paths stay different.
pub(in crate::batch) fn display(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// Orders names so that 2 comes before 10. It is a total order on any bytes.
pub(super) fn natural_order(a: &OsStr, b: &OsStr) -> Ordering {
    // A run of digits sorts as one token where a digit would: by its length, then by its text.
    fn tokens(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|token| {
            let value = &token[token.iter().take_while(|&&byte| byte == b'0').count()..];
            if token[0].is_ascii_digit() { (b'0', value.len(), value) } else { (token[0], 0, &[][..]) }
        })
    }
    tokens(a.as_encoded_bytes()).cmp(tokens(b.as_encoded_bytes())).then_with(|| a.cmp(b))
}

/// The order in which a walk meets two paths.
pub(super) fn walk_order(a: &Path, b: &Path) -> Ordering {
    let mut parts = a.iter().zip(b).map(|(a, b)| natural_order(a, b));
    parts.find(|order| order.is_ne()).unwrap_or_else(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_follow_each_judges_scheme() {
        for (input, extension, answer) in [
            ("a/x.in", "out", "a/x.out"),
            ("X.IN", "out", "X.OUT"),
            ("skandi.dummy.in.1a", "out", "skandi.dummy.out.1a"),
            ("t/input/input0.txt", "out", "t/output/output0.txt"),
            ("Input/Input07.TXT", "out", "Output/Output07.TXT"),
            ("input/input0.txt", "clicks", "output/output0.clicks"),
            ("x.in.gz", "ans", "x.ans"),
            ("01", "a", "01.a"),
            ("in", "out", "in.out"),
            ("board.txt.gz", "out", "board.txt.out"),
            ("inputs.txt", "out", "inputs.txt.out"),
        ] {
            assert_eq!(answer_path(Path::new(input), extension), Path::new(answer));
            assert_eq!(naming(Path::new(answer), extension), Naming::Answer, "{answer}");
        }
    }

    #[test]
    fn only_clear_names_say_input() {
        for name in ["x.in", "x.In.gz", "skandi.in.a", "INPUT_1.txt", "input.txt", "out.in", "x.in.txt"] {
            assert_eq!(naming(Path::new(name), "out"), Naming::Input, "{name}");
        }
        for name in ["01", "in", "input_gen.py", "inputs.txt", "main.c", "x.inc", "1.a.txt"] {
            assert_eq!(naming(Path::new(name), "out"), Naming::Other, "{name}");
        }
    }

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["01", "1", "1a", "2", "10", "a", "a2.in", "a10.in", "a99999999999999999999999", "b"];
        let mut names = sorted.map(OsStr::new);
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted.map(OsStr::new));
    }
}
