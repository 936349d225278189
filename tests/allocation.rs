//! Once its buffers are warm, reading, solving and printing a case allocates nothing.

use gridmatch::format::{Reader, write_board};
use gridmatch::grid::Grid;
use gridmatch::puzzle::{Family, Recipe};
use gridmatch::puzzles;

#[test]
fn warm_buffers_allocate_nothing() {
    for &puzzle in puzzles::ALL {
        let mut text = Vec::new();
        let families = puzzle.families().iter().chain([&Family::RANDOM; 20]);
        let recipes: Vec<_> =
            families.enumerate().map(|(index, &family)| Recipe::new(family, 90 - 2 * index, 20 + 3 * index)).collect();
        for _ in 0..3 {
            (0..)
                .zip(&recipes)
                .for_each(|(index, it)| write_board(&it.board(puzzle, 1, index), puzzle.symbols(), &mut text));
        }
        let mut reader = Reader::new(&text[..], [puzzle.symbols()]);
        let (mut board, mut solver, mut answer) = (Grid::default(), puzzle.solver(), Vec::new());
        let mut one_round = || {
            for _ in &recipes {
                assert!(reader.read(&mut board).unwrap().is_some());
                solver.solve(&board).unwrap();
                answer.clear();
                solver.write_answer(&mut answer);
            }
        };
        assert!(allocation_counter::measure(&mut one_round).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut one_round).count_total, 0, "{}", puzzle.name());
    }
}
