//! Showing a [`Picture`] on a terminal or as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use askama::Template;

use crate::format::printable;
use crate::grid::Cell;
use crate::puzzle::{Ink, Mark, Picture, Tile};

/// The colours of groups, for SVG and as their nearest among a terminal's 256.
const GROUPS: [(&str, u8); 8] = [
    ("#b5d4ff", 153),
    ("#ffd9a8", 223),
    ("#bfe8bd", 151),
    ("#ddc9fb", 183),
    ("#ffc6d3", 218),
    ("#a9e7e6", 159),
    ("#f2ec9d", 229),
    ("#d9cbb8", 187),
];
const PLAIN: (&str, u8) = ("#f7f8fa", 255);
const SOLID: (&str, u8) = ("#2b3445", 237);
const FAULT: (&str, u8) = ("#f0596b", 203);

/// The side of a cell in the SVG.
const SIDE: usize = 24;
const MARGIN: usize = 36;

fn colour(ink: Ink) -> (&'static str, u8) {
    match ink {
        Ink::Plain => PLAIN,
        Ink::Solid => SOLID,
        Ink::Fault => FAULT,
        Ink::Group(group) => GROUPS[group % GROUPS.len()],
    }
}

/// Two characters for a tile, which makes it about square.
fn tile_as_text(tile: Tile, in_colour: bool, out: &mut String) {
    let glyphs = match (tile.mark, tile.text, tile.ink) {
        (Some(Mark::Right), _, Ink::Fault) => ['!', '→'],
        (Some(Mark::Down), _, Ink::Fault) => ['↓', '!'],
        (Some(Mark::RightAndDown), _, Ink::Fault) => ['!', '!'],
        (Some(Mark::Right), ..) => [' ', '→'],
        (Some(Mark::Down), ..) => ['↓', ' '],
        (Some(Mark::RightAndDown), ..) => ['↓', '→'],
        (Some(Mark::Ring), text, _) => [text.unwrap_or('.'), 'o'],
        (Some(Mark::Diamond), text, _) => [text.unwrap_or('.'), '◆'],
        (None, Some(line @ ('─' | '┼')), _) => [line, '─'],
        (None, Some(text), _) => [text, ' '],
        (None, None, _) if in_colour => [' ', ' '],
        (None, None, Ink::Solid) => ['#', ' '],
        (None, None, _) => ['.', ' '],
    };
    if in_colour {
        let text = if matches!(tile.ink, Ink::Solid | Ink::Fault) {
            "1;38;5;231"
        } else if tile.mark.is_some() {
            "1;38;5;160"
        } else {
            "22;38;5;240"
        };
        let _ = write!(out, "\x1b[{text};48;5;{}m", colour(tile.ink).1);
    }
    out.extend(glyphs);
}

/// The lines above the board: every tenth column's number, and then each column's last digit.
fn column_numbers(picture: &Picture) -> [String; 2] {
    let (mut tens, mut units) = (String::new(), String::new());
    for (index, number) in (picture.cols.start + 1..=picture.cols.end).enumerate() {
        let has_room_before_ten = index == 0 && number > 10 && 2 * (10 - number % 10) > number.to_string().len();
        if number.is_multiple_of(10) || has_room_before_ten {
            tens = format!("{tens:width$}{number}", width = 2 * index);
        }
        let _ = write!(units, "{} ", number % 10);
    }
    [tens, units]
}

/// A picture as lines of text with row and column numbers and a legend, `in_colour` or plain.
pub fn picture_as_text(picture: &Picture, in_colour: bool) -> String {
    let reset = if in_colour { "\x1b[0m" } else { "" };
    let mut out = format!("{}\n\n", picture.caption);
    let width = picture.rows.end.to_string().len();
    for line in column_numbers(picture).iter().filter(|line| !line.is_empty()) {
        let _ = writeln!(out, "{:width$}  {}", "", line.trim_end());
    }
    for (number, row) in (picture.rows.start + 1..).zip(picture.tiles.chunks(picture.cols.len().max(1))) {
        let _ = write!(out, "{number:>width$}  ");
        row.iter().for_each(|&tile| tile_as_text(tile, in_colour, &mut out));
        out.truncate(if in_colour { out.len() } else { out.trim_end_matches(' ').len() });
        let _ = writeln!(out, "{reset}");
    }
    out.push('\n');
    for &(tile, meaning) in &picture.legend {
        tile_as_text(tile, in_colour, &mut out);
        let _ = writeln!(out, "{reset} {meaning}");
    }
    if !picture.faults.is_empty() {
        let _ = writeln!(out, "\n{}", picture.faults.iter().map(|it| printable(it)).collect::<Vec<_>>().join("\n"));
    }
    out
}

/// All shapes of one kind make one path, which keeps the file small.
#[derive(Default, Template)]
#[template(path = "picture.svg")]
struct Svg<'a> {
    caption: &'a str,
    size: (usize, usize),
    fills: BTreeMap<&'static str, String>,
    words: String,
    mines: String,
    arrows: String,
    links: String,
    rings: String,
    diamonds: String,
    /// A centre and its text.
    digits: Vec<(usize, usize, char)>,
    rulers: Vec<(usize, usize, usize)>,
    legend: Vec<(usize, usize, &'a str)>,
}

impl Svg<'_> {
    /// Adds a tile with its top left corner at `x`, `y`.
    fn add(&mut self, tile: Tile, x: usize, y: usize) {
        let _ = write!(self.fills.entry(colour(tile.ink).0).or_default(), "M{x} {y}h23v23h-23z");
        let (x, y) = (x + SIDE / 2, y + SIDE / 2);
        let shape = |path: &mut String, steps: &str| path.push_str(&format!("M{x} {y}{steps}"));
        match tile.text {
            Some('─') => shape(&mut self.words, "m-12 0h24"),
            Some('│') => shape(&mut self.words, "m0-12v24"),
            Some('┼') => shape(&mut self.words, "m-12 0h24m-12-12v24"),
            Some('*') => shape(&mut self.mines, "m0-6v12m-5-9l10 6m0-6l-10 6"),
            Some(text) => self.digits.push((x, y, text)),
            None => {}
        }
        match tile.mark {
            Some(Mark::Ring) => shape(&mut self.rings, "m-8.5 0a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0"),
            Some(Mark::Diamond) => shape(&mut self.diamonds, "m-12 0l12-12l12 12l-12 12z"),
            Some(Mark::Right) => shape(&mut self.arrows, "m-6 0h13m-5-5l5 5l-5 5"),
            Some(Mark::Down) => shape(&mut self.arrows, "m0-6v13m-5-5l5 5l5-5"),
            Some(Mark::RightAndDown) => shape(&mut self.arrows, "m-4-4h12m-3-3l3 3l-3 3m-9-3v12m-3-3l3 3l3-3"),
            None => {}
        }
    }
}

/// A picture as an SVG file with a legend.
pub fn picture_as_svg(picture: &Picture) -> String {
    let mut svg = Svg { caption: &picture.caption, ..Svg::default() };
    let left = MARGIN.max(14 + 7 * picture.rows.end.to_string().len());
    let top = MARGIN + SIDE;
    // A line may lead to the cell just outside the picture.
    let corner = |cell: Cell| {
        (left + cell.col * SIDE - picture.cols.start * SIDE, top + cell.row * SIDE - picture.rows.start * SIDE)
    };
    for (cell, &tile) in picture.cells().zip(&picture.tiles) {
        let (x, y) = corner(cell);
        svg.add(tile, x, y);
        let is_numbered = |at: usize, start: usize| (at + 1).is_multiple_of(5) || at == start && at % 5 < 3;
        if cell.row == picture.rows.start && is_numbered(cell.col, picture.cols.start) {
            svg.rulers.push((x + SIDE / 2, y - 9, cell.col + 1));
        }
        if cell.col == picture.cols.start && is_numbered(cell.row, picture.rows.start) {
            svg.rulers.push((x / 2, y + SIDE / 2, cell.row + 1));
        }
    }
    for [(x1, y1), (x2, y2)] in picture.lines.iter().map(|&(from, to)| [corner(from), corner(to)]) {
        let _ = write!(svg.links, "M{} {}L{} {}", x1 + SIDE / 2, y1 + SIDE / 2, x2 + SIDE / 2, y2 + SIDE / 2);
    }
    let text_width = |text: &str| text.chars().count() * 15 / 2;
    let widest_key = picture.legend.iter().map(|(_, meaning)| 2 * SIDE + text_width(meaning)).max().unwrap_or(0);
    let widest_fault = picture.faults.iter().map(|fault| text_width(fault)).max().unwrap_or(0);
    let width = (picture.cols.len() * SIDE).max(text_width(&picture.caption) * 6 / 5).max(widest_key).max(widest_fault);
    let (mut x, mut y) = (0, top + picture.rows.len() * SIDE + 16);
    for &(tile, meaning) in &picture.legend {
        if x > 0 && x + SIDE + 8 + text_width(meaning) > width {
            (x, y) = (0, y + SIDE + 6);
        }
        svg.add(tile, left + x, y);
        svg.legend.push((left + x + SIDE + 7, y + SIDE / 2, meaning));
        x += 2 * SIDE + text_width(meaning);
    }
    for fault in &picture.faults {
        y += SIDE;
        svg.legend.push((left, y + SIDE / 2 + 6, fault));
    }
    svg.size = (left + width + SIDE, y + SIDE + 16);
    svg.render().expect("rendering to memory cannot fail") + "\n"
}
