//! How a source in each language is compiled and run.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use super::Allowance;

/// In a command, the words `SOURCE`, `BINARY` and `FOLDER` stand for paths, `CLASS` for Java's main class, and
/// `HEAP` for the flag that limits Java's memory.
pub(super) struct Language {
    extensions: &'static [&'static str],
    compile: &'static [&'static str],
    run: &'static [&'static str],
}

/// Python is not compiled, but a syntax error is still a compile error.
const PYTHON_CHECK: &str = "\
import sys
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error: sys.exit(f'error: {error}')";

const LANGUAGES: &[Language] = &[
    Language {
        extensions: &["c"],
        compile: &["gcc", "-O2", "-pipe", "-o", "BINARY", "SOURCE", "-lm"],
        run: &["BINARY"],
    },
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        compile: &["g++", "-O2", "-pipe", "-std=gnu++20", "-pthread", "-o", "BINARY", "SOURCE"],
        run: &["BINARY"],
    },
    Language {
        extensions: &["rs"],
        compile: &["rustc", "-O", "--edition=2021", "--crate-name=solution", "-o", "BINARY", "SOURCE"],
        run: &["BINARY"],
    },
    Language {
        extensions: &["java"],
        compile: &["javac", "-J-XX:-UsePerfData", "-encoding", "UTF-8", "-d", "FOLDER", "SOURCE"],
        run: &["java", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-Xss256m", "HEAP", "-cp", "FOLDER", "CLASS"],
    },
    Language {
        extensions: &["py"],
        compile: &["python3", "-c", PYTHON_CHECK, "SOURCE"],
        run: &["python3", "-B", "SOURCE"],
    },
];

pub(super) struct Commands {
    pub(super) compile: Vec<OsString>,
    pub(super) run: Vec<OsString>,
}

pub(super) fn of(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
}

impl Language {
    /// The commands for the source at `path`, which holds `text`. What they make goes into `folder`.
    pub(super) fn commands(&self, path: &Path, text: &[u8], folder: &Path, allowed: Allowance) -> io::Result<Commands> {
        let (mut source, mut class) = (path.to_path_buf(), String::new());
        if self.run.contains(&"CLASS") {
            // javac wants a file to be named for its public class, and contestants' files seldom are.
            let names = JavaNames::of(&String::from_utf8_lossy(text));
            (source, class) = (folder.join(names.file + ".java"), names.main);
            fs::write(&source, text)?;
        }
        let expand = |word: &&str| match *word {
            "SOURCE" => source.clone().into(),
            "BINARY" => folder.join("solution").into(),
            "FOLDER" => folder.into(),
            "CLASS" => class.clone().into(),
            "HEAP" => format!("-Xmx{}m", allowed.memory.max(16)).into(),
            word => OsString::from(word),
        };
        Ok(Commands { compile: self.compile.iter().map(expand).collect(), run: self.run.iter().map(expand).collect() })
    }
}

#[derive(Debug, PartialEq, Eq)]
struct JavaNames {
    /// The name that the file must have.
    file: String,
    /// The outermost class round `void main`, with its package.
    main: String,
}

impl JavaNames {
    fn of(source: &str) -> Self {
        let (mut package, mut public, mut class, mut main, mut depth) = (String::new(), None, "Main", None, 0);
        let code =
            without_comments_and_quotes(source).replace('{', " { ").replace('}', " } ").replace([';', '(', '<'], " ");
        let words: Vec<_> = ["", ""].into_iter().chain(code.split_whitespace()).collect();
        for window in words.windows(3) {
            match (depth, window) {
                (_, [.., "{"]) => depth += 1,
                (_, [.., "}"]) => depth -= 1,
                (0, [_, "package", name]) => package = format!("{name}."),
                (0, [.., "public"]) => public = Some(None),
                (0, [_, "class", name]) => {
                    class = name;
                    public = public.map(|known: Option<&str>| known.or(Some(name)));
                }
                (1, [_, "void", "main"]) => main = main.or(Some(class)),
                _ => {}
            }
        }
        let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '$'));
        Self { file: public.flatten().filter(is_name).unwrap_or("Main").into(), main: package + main.unwrap_or(class) }
    }
}

fn without_comments_and_quotes(mut source: &str) -> String {
    let mut code = String::new();
    while let Some(start) = source.find(['/', '"', '\'']) {
        code.extend([&source[..start], " "]);
        let pairs = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'"), ("/", "")];
        let (open, close) = pairs.into_iter().find(|(open, _)| source[start..].starts_with(open)).unwrap_or_default();
        let mut rest = source[start + open.len()..].chars();
        while !rest.as_str().starts_with(close) {
            match rest.next() {
                Some('\\') if open == close => _ = rest.next(),
                Some(_) => {}
                None => return code,
            }
        }
        source = &rest.as_str()[close.len()..];
    }
    code + source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_is_run_by_the_class_that_has_main() {
        for (source, file, main) in [
            ("public final class Solve{public static void main(String[] a){}}", "Solve", "Solve"),
            ("class Edge<T> {} class B { static class C {} static void main (String[] a) {} } class D {}", "Main", "B"),
            ("package a.b; // public class X {\n /* class Y */ public class Z { void main() {} }", "Z", "a.b.Z"),
            (r#"class A { char c = '{', d = '\''; String s = "\"{"; } public class B { void main() {} }"#, "B", "B"),
        ] {
            assert_eq!(JavaNames::of(source), JavaNames { file: file.into(), main: main.into() });
        }
    }
}
