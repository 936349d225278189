//! Solving one stream into another.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::batch::cases::{Cases, Delivery, Extras, Route};
use crate::batch::{Control, Error, Failure, Text, pipeline};
use crate::format::Fault;
use crate::puzzle::Puzzle;

/// Solves one input, and writes only the judge's answer. Returns the fault if the input has one; the
/// answers of the cases before it have then been written. With `certify`, every answer is proved.
///
/// ```
/// use std::io::{Read, pipe};
///
/// let (mut answer, writer) = pipe()?;
/// let input = &b"2 3\n111\n100\n"[..];
/// let solved = gridmatch::batch::solve_stream(input, writer, gridmatch::puzzles::ALL, false, &Default::default())?;
/// assert_eq!(solved, Ok(()));
///
/// let mut text = [0; 12];
/// answer.read_exact(&mut text)?;
/// assert_eq!(&text, b"1\n2 1 DESNO\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_stream(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    puzzles: &[&'static dyn Puzzle],
    certify: bool,
    control: &Control,
) -> Result<Result<(), Fault>, Error> {
    let route = Stream(Mutex::new(Some((Box::new(input), Box::new(Print(output))))));
    let extras = Extras { answers: true, moves: false, proofs: certify };
    let mut verdict = Err(Fault::new("the run was stopped"));
    pipeline::run_eagerly(Cases { route, puzzles: puzzles.to_vec(), extras }, control, &mut |portion| {
        if let Some(end) = &portion.end {
            verdict = end.as_ref().map_err(|failure| failure.fault.clone()).copied();
        }
        Ok(())
    })?;
    Ok(verdict)
}

struct Stream(Mutex<Option<(Text, Box<dyn Delivery>)>>);

impl Route for Stream {
    fn files(&self) -> usize {
        1
    }

    fn name(&self, _: usize) -> String {
        "-".into()
    }

    fn open(&self, _: usize) -> Result<(Text, Box<dyn Delivery>), Failure> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).take().expect("a file is opened once"))
    }
}

pub(super) struct Print<W>(pub(super) W);

impl<W: Write> Print<W> {
    /// A stream has no other file to go on with, so any error ends the run.
    pub(super) fn print(&mut self, text: &[u8]) -> Result<(), Failure> {
        let printed = self.0.write_all(text).and_then(|()| self.0.flush());
        printed.map_err(|cause| Failure::fatal(Error::output(Path::new("the output"))(cause)))
    }
}

impl<W: Write + Send> Delivery for Print<W> {
    fn write(&mut self, answers: &[u8]) -> Result<(), Failure> {
        self.print(answers)
    }

    fn complete(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}
