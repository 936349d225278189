//! A third puzzle, through the public trait alone: cover the most free cells with dominoes.

use std::fs;

use gridmatch::batch::{self, Control, Dataset, Selection, SolveOptions};
use gridmatch::grid::{Grid, Symbols};
use gridmatch::matching::GeneralMatcher;
use gridmatch::puzzle::{BoardError, Counts, Puzzle, Solve};
use gridmatch::puzzles::minesrev::Minesrev;

struct Dominoes;

#[derive(Default)]
struct DominoSolver {
    matcher: GeneralMatcher,
    edges: Vec<(u32, u32)>,
    dominoes: usize,
}

impl Puzzle for Dominoes {
    fn name(&self) -> &'static str {
        "dominoes"
    }

    fn symbols(&self) -> Symbols {
        Symbols { clear: b'o', set: b'x' }
    }

    fn solver(&self) -> Box<dyn Solve> {
        Box::<DominoSolver>::default()
    }
}

impl Solve for DominoSolver {
    fn solve(&mut self, board: &Grid) -> Result<Counts, BoardError> {
        let (rows, cols) = (board.rows(), board.cols());
        assert!((rows, cols) != (1, 13), "a deliberate bug, for the test of panics");
        let is_free = |(row, col)| row < rows && col < cols && !board.get(row, col);
        let vertex = |(row, col)| (row * cols + col) as u32;
        self.edges.clear();
        for cell @ (row, col) in
            (0..rows * cols).map(|index| (index / cols, index % cols)).filter(|&cell| is_free(cell))
        {
            let neighbours = [(row, col + 1), (row + 1, col)].into_iter().filter(|&near| is_free(near));
            self.edges.extend(neighbours.map(|near| (vertex(cell), vertex(near))));
        }
        self.dominoes = self.matcher.solve(rows * cols, &self.edges).len();
        Ok(Counts { answer: self.dominoes, vertices: rows * cols - board.count(), matching: self.dominoes })
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        out.extend(format!("{}\n", self.dominoes).bytes());
    }
}

#[test]
fn it_is_solved_and_verified_beside_a_built_in_puzzle() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("1.in"), "2\n4 4\nxooo\noooo\noooo\nooox\n1 2\noo\n").unwrap();
    fs::write(dir.path().join("2.in"), "1 3\n*..\n").unwrap();
    let dataset = Dataset::find(Selection::new([dir.path()], &[&Dominoes, &Minesrev])).unwrap();
    let mut options = SolveOptions::new(dir.path().join("out"));
    options.timings = false;
    let record = batch::solve(&dataset, &options, &Control::default(), &mut |_| {}).unwrap();

    assert_eq!((record.totals.cases, record.totals.failures), (3, 0));
    assert_eq!(fs::read_to_string(options.output.join("1.out")).unwrap(), "6\n1\n");
    assert!(
        fs::read_to_string(options.output.join("results.csv"))
            .unwrap()
            .contains("1.in,1,dominoes,4,4,ok,6,14,6,,,,,,2\n")
    );
    let verified = batch::verify(&dataset, Some(&options.output), &Control::default(), &mut |_| {}).unwrap();
    assert_eq!((verified.files, verified.failures), (2, 0));
}

#[test]
fn a_panic_or_a_failed_proof_fails_one_file_and_leaves_no_answer() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("1.in"), "1 2\noo\n").unwrap();
    fs::write(dir.path().join("2.in"), "1 2\noo\n").unwrap();
    fs::write(dir.path().join("3.in"), "1 2\n..\n").unwrap();
    let dataset = Dataset::find(Selection::new([dir.path()], &[&Dominoes, &Minesrev])).unwrap();
    let mut options = SolveOptions::new(dir.path().join("out"));
    batch::solve(&dataset, &options, &Control::default(), &mut |_| {}).unwrap();
    fs::write(dir.path().join("1.in"), "1 13\nooooooooooooo\n").unwrap();
    options.certify = true;
    let mut causes = Vec::new();
    batch::solve(&dataset, &options, &Control::default(), &mut |it| {
        causes.extend(it.failure().map(|it| it.fault.to_string()))
    })
    .unwrap();

    assert!(
        matches!(&causes[..], [panic, proof] if panic.contains("has a bug") && proof.contains("fails its proof")),
        "{causes:?}"
    );
    assert_eq!(["1.out", "2.out", "3.out"].map(|name| options.output.join(name).exists()), [false, false, true]);
}
