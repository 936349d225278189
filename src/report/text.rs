//! Reports for a terminal.

use comfy_table::{CellAlignment, presets};

use super::growth::ends_of;
use super::table::Table;
use super::units::{self, count, time};
use super::{Comparison, Figures, Growth, Report, wording};
use crate::format::printable;
use crate::results::RunRecord;

/// A comparison fits a screen of 80×24, with the command and the next prompt.
const SCREEN_COLUMNS: usize = 80;
const SCREEN_LINES: usize = 22;
/// The rows in a table of sizes or folders.
const MOST_GROUPS: usize = 20;

/// The table's lines, or nothing if it has no rows.
fn lines(table: &Table) -> Vec<String> {
    if table.rows.is_empty() {
        return Vec::new();
    }
    let mut laid_out = comfy_table::Table::new();
    laid_out.load_style(presets::NOTHING).set_header(&table.header).add_rows(table.rows.iter().map(|row| &row.cells));
    for (index, column) in laid_out.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index > 0 && !table.is_prose {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    laid_out.trim_fmt().lines().map(String::from).chain(table.footnote()).collect()
}

/// The table and a blank line, or nothing if it has no rows.
fn paragraph(table: &Table) -> String {
    if table.rows.is_empty() { String::new() } else { lines(table).join("\n") + "\n\n" }
}

/// What `solve` prints when it ends.
pub fn closing_summary(record: &RunRecord, figures: &Figures) -> String {
    let (totals, seconds) = (record.totals, record.wall_ns.max(1) as f64 / 1e9);
    let skipped = if totals.skipped > 0 { format!(", {} skipped", count(totals.skipped)) } else { String::new() };
    let (cases, bytes) = (count((totals.cases as f64 / seconds) as u64), units::bytes(totals.bytes as f64 / seconds));
    // The totals include the inputs that were kept, which took no time to solve.
    let rates = if totals.kept == 0 { format!(" ({cases} cases/s, {bytes}/s)") } else { String::new() };
    format!(
        "{}{skipped} in {}{rates}\n\n{}{}",
        units::totals(totals.files, totals.cases, totals.failures),
        time(record.wall_ns),
        paragraph(&Table::puzzles(figures)),
        paragraph(&Table { omitted: 0, ..Table::slowest(figures).limited(5) }),
    )
}

pub(super) fn report(report: &Report) -> String {
    let text = report.comparison.as_ref().map_or_else(|| statistics(report), |it| comparison(report, it));
    text.trim_end().to_string() + "\n"
}

fn statistics(report: &Report) -> String {
    let figures = &report.figures;
    let mut head = vec![wording::totals(report)];
    head.extend(wording::machines(&report.records));
    head.extend(wording::spread(figures));
    head.extend(wording::errors(report).iter().map(|error| format!("error: {error}")));
    head.extend(wording::warnings(report).iter().map(|warning| format!("warning: {warning}")));
    let mut text = head.join("\n") + "\n\n";
    let groups = [
        Table::puzzles(figures),
        Table::folders(figures, MOST_GROUPS),
        Table::sizes(figures, MOST_GROUPS),
        Table::hardest_densities(figures).limited(MOST_GROUPS),
    ];
    text.extend(groups.iter().map(paragraph));
    text.extend(figures.growth.iter().map(histogram));
    text.extend([Table::slowest(figures), Table::failures(figures)].iter().map(paragraph));
    text
}

fn histogram(growth: &Growth) -> String {
    let bins = growth.time_histogram(10);
    let most = bins.iter().map(|bin| bin.1).max().unwrap_or(1);
    let shares = growth.shares().map(|(name, share)| format!("{name} {share:.0}%")).join(", ");
    let exponent = wording::growth(growth).map_or(String::new(), |growth| format!("; {growth}"));
    let mut text = format!("{}: {shares}{exponent}\n", printable(&growth.puzzle));
    for (span, cases) in bins {
        let [from, to] = ends_of(&span);
        let bar = "█".repeat((40 * cases).div_ceil(most) as usize);
        text += &format!("{from:>9} to {to:>7}  {bar:<40} {}\n", count(cases));
    }
    text + "\n"
}

/// The verdict, and then as much as fits the screen.
fn comparison(report: &Report, comparison: &Comparison) -> String {
    let first = |lines: Vec<String>, most: usize, indent: &str| {
        // The count of the others takes a line too.
        let shown = if lines.len() > most { most - 1 } else { most };
        units::first_of(lines, shown).into_iter().map(|line| format!("{indent}{line}")).collect::<Vec<_>>()
    };
    let mut screen = vec![printable(&comparison.verdict.to_string())];
    screen.extend(first(wording::further_reasons(comparison), 4, "      "));
    screen.extend(wording::circumstances(comparison));
    screen.extend(first(wording::warnings(report), 3, "warning: "));

    // A table takes a blank line, its header and perhaps a footnote, besides its rows.
    let height = |lines: &[String]| lines.iter().map(|it| it.chars().count().div_ceil(SCREEN_COLUMNS).max(1)).sum();
    let room = |screen: &[String]| SCREEN_LINES.saturating_sub(height(screen));
    let add = |screen: &mut Vec<String>, table: Table, room: usize| {
        let rows = if table.omitted == 0 && table.rows.len() + 2 <= room { room } else { room.saturating_sub(3) };
        let lines = lines(&narrowed(table.limited(rows)));
        screen.extend((!lines.is_empty()).then(String::new).into_iter().chain(lines));
    };
    // Every group matters more than the slowest cases, but not more than a changed answer.
    let reserved = if comparison.changed > 0 && room(&screen) >= 12 { 5 } else { 0 };
    let for_groups = room(&screen) - reserved;
    add(&mut screen, Table::before_and_after(comparison), for_groups);
    for table in Table::evidence(comparison) {
        let room = room(&screen).min(8);
        add(&mut screen, table, room);
    }
    screen.join("\n")
}

/// Cuts the start off names that would make the table wider than the screen.
fn narrowed(mut table: Table) -> Table {
    let width = |column: usize| table.rows.iter().map(|row| row.cells[column].chars().count()).max().unwrap_or(0);
    let figures: usize = (1..table.header.len()).map(|column| 2 + width(column).max(table.header[column].len())).sum();
    let most = SCREEN_COLUMNS.saturating_sub(figures).max(12);
    for name in table.rows.iter_mut().map(|row| &mut row.cells[0]) {
        if let Some(excess @ 1..) = name.chars().count().checked_sub(most) {
            *name = ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect();
        }
    }
    table
}
