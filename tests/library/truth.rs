//! Slow and plain solutions, written from the rules, and petgraph as a second matcher.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

use gridmatch::grid::{Cell, Grid};
use gridmatch::puzzles::skandi::Direction;
use petgraph::graph::UnGraph;

pub(crate) type Edges = Vec<(u32, u32)>;
pub(crate) type Question = (Cell, Direction);

pub(crate) fn maximum_matching(vertices: usize, edges: &[(u32, u32)]) -> Edges {
    let mut graph = UnGraph::<(), ()>::default();
    (0..vertices).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.iter().filter(|(a, b)| a != b));
    petgraph::algo::maximum_matching(&graph).edges().map(|(a, b)| (a.index() as u32, b.index() as u32)).collect()
}

/// Each edge in both directions.
pub(crate) fn both_ways(edges: &[(u32, u32)]) -> impl Iterator<Item = (u32, u32)> {
    edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)])
}

/// Some cells of a small board, as one bit for each.
fn bits(board: &Grid, cells: impl IntoIterator<Item = impl Borrow<Cell>>) -> u32 {
    cells.into_iter().map(|cell| 1 << (cell.borrow().row * board.cols() + cell.borrow().col)).sum()
}

pub(crate) fn cells(board: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let cols = board.cols();
    (0..board.rows()).flat_map(move |row| (0..cols).map(move |col| Cell { row, col }))
}

fn is_set(board: &Grid, cell: Cell) -> bool {
    board.get(cell.row, cell.col)
}

fn block(board: &Grid, cell: Cell) -> Vec<Cell> {
    let span = |at: usize, len: usize| at.saturating_sub(1)..len.min(at + 2);
    span(cell.row, board.rows())
        .flat_map(|row| span(cell.col, board.cols()).map(move |col| Cell { row, col }))
        .collect()
}

fn is_blank(board: &Grid, cell: Cell) -> bool {
    block(board, cell).into_iter().all(|near| !is_set(board, near))
}

/// What one click opens in ordinary Minesweeper.
fn opened_by(board: &Grid, click: Cell) -> BTreeSet<Cell> {
    let (mut opened, mut stack) = (BTreeSet::from([click]), vec![click]);
    while let Some(cell) = stack.pop() {
        if is_blank(board, cell) {
            stack.extend(block(board, cell).into_iter().filter(|&near| opened.insert(near)));
        }
    }
    opened
}

/// For each cell, what a click on it closes: every cell that some ordinary click opens with it.
pub(crate) fn closings(board: &Grid) -> BTreeMap<Cell, BTreeSet<Cell>> {
    let openings: BTreeSet<_> = cells(board).map(|cell| opened_by(board, cell)).collect();
    let closed_by = |cell| openings.iter().filter(|opening| opening.contains(&cell)).flatten().copied().collect();
    cells(board).map(|cell| (cell, closed_by(cell))).collect()
}

/// The fewest clicks, by trying every order of clicks on open cells.
pub(crate) fn fewest_clicks(board: &Grid) -> usize {
    let moves: Vec<(u32, u32)> =
        closings(board).iter().map(|(at, closed)| (bits(board, [at]), bits(board, closed))).collect();
    // A cell that only its own click closes can wait until the end.
    let is_alone = |&&(at, closed): &&(u32, u32)| at == closed;
    let mut clicks = moves.iter().filter(is_alone).count();
    let mut states = BTreeSet::from([moves.iter().filter(|it| !is_alone(it)).map(|it| it.0).sum::<u32>()]);
    while !states.contains(&0) {
        let after =
            |open: u32| moves.iter().filter(move |(at, _)| open & at != 0).map(move |(_, closed)| open & !closed);
        states = states.into_iter().flat_map(after).collect();
        clicks += 1;
    }
    clicks
}

/// The cells that touch no blank, the number of regions, and the pairs of regions that share a number.
pub(crate) fn region_graph(board: &Grid) -> (usize, usize, Edges) {
    let (mut region, mut regions) = (BTreeMap::new(), 0);
    for cell in cells(board).filter(|&cell| is_blank(board, cell)) {
        if !region.contains_key(&cell) {
            region.extend(opened_by(board, cell).into_iter().filter(|&it| is_blank(board, it)).map(|it| (it, regions)));
            regions += 1;
        }
    }
    let (mut alone, mut edges) = (0, Vec::new());
    for cell in cells(board) {
        let touched: BTreeSet<u32> = block(board, cell).iter().filter_map(|near| region.get(near).copied()).collect();
        match Vec::from_iter(touched)[..] {
            [] => alone += 1,
            [_] => {}
            [a, b] => edges.push((a, b)),
            _ => panic!("{cell} touches three regions"),
        }
    }
    (alone, regions as usize, edges)
}

/// Each Skandi question, and the cells that it fills.
pub(crate) fn words(board: &Grid) -> BTreeMap<Question, Vec<Cell>> {
    let word = |from: Cell, (down, right): (usize, usize)| {
        let cells = (1..).map(|step| Cell { row: from.row + down * step, col: from.col + right * step });
        cells.take_while(|&cell| cell.row < board.rows() && cell.col < board.cols() && !is_set(board, cell)).collect()
    };
    let both = |cell| [((cell, Direction::Across), word(cell, (0, 1))), ((cell, Direction::Down), word(cell, (1, 0)))];
    board.set_cells().flat_map(both).filter(|(_, cells): &(_, Vec<_>)| !cells.is_empty()).collect()
}

/// The smallest cover with the most across questions, by trying every set. `None` if there is no cover.
pub(crate) fn canonical_cover(board: &Grid) -> Option<Vec<Question>> {
    let words: Vec<(Question, u32)> = words(board).into_iter().map(|(it, cells)| (it, bits(board, cells))).collect();
    let empty = bits(board, cells(board).filter(|&cell| !is_set(board, cell)));
    let chosen = |set: u32| words.iter().enumerate().filter(move |(index, _)| set >> index & 1 != 0).map(|it| it.1);
    let covers = (0..1 << words.len()).filter(|&set| chosen(set).fold(0, |filled, word| filled | word.1) == empty);
    let best =
        covers.min_by_key(|&set| (set.count_ones(), chosen(set).filter(|word| word.0.1 == Direction::Down).count()))?;
    Some(chosen(best).map(|word| word.0).collect())
}

/// The questions, and for each empty cell the numbers of those that fill it.
pub(crate) fn fillers(board: &Grid) -> (Vec<Question>, BTreeMap<Cell, Vec<u32>>) {
    let (questions, words): (Vec<_>, Vec<_>) = words(board).into_iter().unzip();
    let mut fillers: BTreeMap<_, Vec<u32>> =
        cells(board).filter(|&it| !is_set(board, it)).map(|it| (it, Vec::new())).collect();
    for (index, word) in (0..).zip(&words) {
        word.iter().for_each(|cell| fillers.get_mut(cell).unwrap().push(index));
    }
    (questions, fillers)
}

/// The canonical cover by König's construction on petgraph's matching, for boards of any size.
pub(crate) fn cover_by_matching(board: &Grid) -> Option<Vec<Question>> {
    let (questions, fillers) = fillers(board);
    if fillers.values().any(Vec::is_empty) {
        return None;
    }
    let forced: BTreeSet<u32> = fillers.values().filter(|it| it.len() == 1).map(|it| it[0]).collect();
    let edges: Edges =
        fillers.values().filter(|it| !it.iter().any(|it| forced.contains(it))).map(|it| (it[0], it[1])).collect();
    let mate: BTreeMap<_, _> = both_ways(&maximum_matching(questions.len(), &edges)).collect();
    let arcs: BTreeSet<_> = both_ways(&edges).collect();
    let is_across = |question: u32| questions[question as usize].1 == Direction::Across;
    let mut stack: Vec<u32> =
        (0..questions.len() as u32).filter(|it| is_across(*it) && !mate.contains_key(it)).collect();
    let mut reached: BTreeSet<u32> = stack.iter().copied().collect();
    while let Some(across) = stack.pop() {
        for &(_, down) in arcs.range((across, 0)..=(across, u32::MAX)) {
            if reached.insert(down) && reached.insert(mate[&down]) {
                stack.push(mate[&down]);
            }
        }
    }
    let is_chosen = |question: &u32| forced.contains(question) || is_across(*question) != reached.contains(question);
    Some((0..questions.len() as u32).filter(is_chosen).map(|index| questions[index as usize]).collect())
}
