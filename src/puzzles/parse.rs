//! Parsing a board from a string. It lives here because it needs every puzzle's symbols.

use std::str::FromStr;

use super::ALL;
use crate::format::{Fault, Reader};
use crate::grid::Grid;
use crate::puzzle::alphabets;

impl FromStr for Grid {
    type Err = Fault;

    /// Reads one board in either puzzle's symbols, with or without its size, as a file would be read.
    ///
    /// ```
    /// use gridmatch::Grid;
    ///
    /// assert_eq!("*..\n.*.".parse::<Grid>()?, "2 3\n100\n010\n".parse()?);
    /// # Ok::<(), gridmatch::format::Fault>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is malformed, or does not hold exactly one board. A [`Reader`] reads several.
    fn from_str(text: &str) -> Result<Self, Fault> {
        let (mut reader, mut board) = (Reader::new(text.as_bytes(), alphabets(ALL)), Self::default());
        if reader.read(&mut board)?.is_none() {
            return Err(Fault::new("the text has no board in it"));
        }
        match reader.read(&mut Self::default())? {
            Some(_) => Err(Fault::new("the text has more than one board in it")),
            None => Ok(board),
        }
    }
}
