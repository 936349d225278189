//! Any bytes give boards or a fault with a place. A board reads back the same, and its answer is proved.

#![no_main]

use gridmatch::format::{Reader, write_board};
use gridmatch::grid::Grid;
use gridmatch::{puzzle, puzzles};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut reader = Reader::new(text, puzzle::alphabets(puzzles::ALL));
    let mut board = Grid::default();
    while let Ok(Some(_)) = reader.read(&mut board).inspect_err(|fault| assert!(fault.place.is_some())) {
        let puzzle = puzzles::ALL[reader.alphabet().expect("a board has an alphabet")];
        let (mut clean, mut again) = (Vec::new(), Grid::default());
        write_board(&board, puzzle.symbols(), &mut clean);
        Reader::new(&clean[..], [puzzle.symbols()]).read(&mut again).expect("a clean board can be read");
        assert_eq!(board, again);
        let mut solver = puzzle.solver();
        if solver.solve(&board).is_ok() {
            solver.certify(&board).expect("every answer has a proof");
        }
    }
    if text.len() < 64 {
        let _ = puzzle::validate(text, puzzles::ALL, None);
    }
});
