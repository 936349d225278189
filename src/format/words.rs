//! Reading an answer file word by word.

use std::io::Read;

use super::fault::excerpt;
use super::scanner::{Decoded, Scanner, decoded};
use super::{Fault, Place};

/// No word of an answer is longer. A longer one is cut here, and so matches nothing.
const LONGEST: usize = 32;

/// White space as C's `isspace` has it, which includes the vertical tab.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The words of an answer, in constant memory whatever the file holds.
pub struct Words {
    scanner: Scanner<Decoded<Box<dyn Read + Send>>>,
    line_start: u64,
    last: Place,
    failure: Option<Fault>,
    ignore_case: bool,
}

impl std::fmt::Debug for Words {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Words").field("last", &self.last).finish_non_exhaustive()
    }
}

impl Words {
    /// Reads words that any white space parts. With `ignore_case`, [`keyword`](Self::keyword) takes
    /// either letter case.
    pub fn new(source: impl Read + Send + 'static, ignore_case: bool) -> Self {
        let scanner = Scanner::new(decoded(Box::new(source) as Box<dyn Read + Send>), Vec::new(), 0);
        Self { last: scanner.place(1), scanner, line_start: 0, failure: None, ignore_case }
    }

    /// Reads a whole number without sign or leading zeros. `what` names it in the fault.
    ///
    /// # Errors
    ///
    /// If the next word is no such number or has more than 18 digits, or if the answer ends or cannot be read.
    #[inline]
    pub fn number(&mut self, what: &str) -> Result<u64, Fault> {
        self.expect(what, |word| {
            let is_plain = matches!(word, [_] | [b'1'..=b'9', ..]) && word.len() < 19;
            let append = |number, byte: &u8| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'));
            if is_plain { word.iter().try_fold(0, append) } else { None }
        })
    }

    /// Reads one of `keywords`, and returns its index. `what` names them in the fault.
    ///
    /// # Errors
    ///
    /// If the next word is none of them, or if the answer ends or cannot be read.
    #[inline]
    pub fn keyword<const LEN: usize>(&mut self, what: &str, keywords: &[&[u8; LEN]]) -> Result<usize, Fault> {
        let ignore_case = self.ignore_case;
        self.expect(what, |word| {
            let mut word: [u8; LEN] = word.try_into().ok()?;
            if ignore_case {
                word.make_ascii_uppercase();
            }
            // No early exit: which keyword comes next is as good as random.
            let matches =
                keywords.iter().enumerate().map(|(index, &&keyword)| usize::from(keyword == word) * (index + 1));
            matches.sum::<usize>().checked_sub(1)
        })
    }

    /// A fault at the word that was read last.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::at(self.last, cause)
    }

    /// Succeeds if no word is left.
    pub(crate) fn end(&mut self) -> Result<(), Fault> {
        self.expect("the end of the answer", |word| word.is_empty().then_some(()))
    }

    /// The error that ended the reading early, if one did. It is not the answer's fault.
    pub(crate) fn take_failure(&mut self) -> Option<Fault> {
        self.failure.take()
    }

    #[inline(always)]
    fn expect<T>(&mut self, what: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<T, Fault> {
        let len = self.find_word();
        self.last = self.scanner.place((self.scanner.offset() - self.line_start) as usize + 1);
        let word = self.scanner.take(len);
        parse(word).ok_or_else(|| match word {
            [] => Fault::at(self.last, format!("expected {what}, but the answer ends")),
            _ => Fault::at(self.last, format!("expected {what}, but found {}", excerpt(word))),
        })
    }

    /// Moves to the start of the next word and returns its length, or 0 at the end.
    #[inline(always)]
    fn find_word(&mut self) -> usize {
        loop {
            let text = match self.scanner.fill(LONGEST) {
                Ok(text) => text,
                Err(error) => {
                    self.failure = Some(error.into());
                    return 0;
                }
            };
            match text.first() {
                Some(b'\n') => {
                    self.scanner.line += 1;
                    self.line_start = self.scanner.offset() + 1;
                }
                Some(&byte) if is_space(byte) => {}
                _ => return text.iter().take(LONGEST).take_while(|&&byte| !is_space(byte)).count(),
            }
            self.scanner.advance(1);
        }
    }
}
