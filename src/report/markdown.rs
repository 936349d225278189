//! The report as Markdown, for a pull request.

use super::table::{Row, Table};
use super::{Report, wording};
use crate::format::printable;

/// Tells gridmatch's own files from others.
const MARK: &str = "<!-- gridmatch -->";
/// A table with more rows is folded.
const OPEN_ROWS: usize = 20;
/// A comment on a pull request has room for about this many rows in each table.
const MOST_ROWS: usize = 100;

pub(super) fn report(report: &Report) -> String {
    let figures = &report.figures;
    let (heading, mut points, mut facts, tables);
    if let Some(comparison) = &report.comparison {
        heading = comparison.verdict.word();
        points = comparison.verdict.reasons.clone();
        facts = vec![format!("Compared {} with {}.", report.source, comparison.baseline)];
        facts.extend(wording::circumstances(comparison));
        tables = [Table::before_and_after(comparison)].into_iter().chain(Table::evidence(comparison)).collect();
    } else {
        heading = "gridmatch report";
        points = wording::errors(report).iter().map(|error| format!("error: {error}")).collect();
        facts = vec![format!("Run {}.", wording::totals(report))];
        facts.extend(wording::machines(&report.records).iter().map(|machine| format!("On {machine}.")));
        facts.extend(wording::spread(figures));
        facts.extend(
            figures.growth.iter().filter_map(|it| Some(format!("For {}, {}.", it.puzzle, wording::growth(it)?))),
        );
        tables = vec![
            Table::puzzles(figures),
            Table::hardest_densities(figures),
            Table::slowest(figures),
            Table::sizes(figures, MOST_ROWS),
            Table::folders(figures, MOST_ROWS),
            Table::failures(figures),
        ];
    }
    points.extend(wording::warnings(report).iter().map(|warning| format!("warning: {warning}")));
    let points = points.iter().take(OPEN_ROWS).map(|point| format!("- {}\n", escaped(point))).collect();
    let mut blocks = vec![format!("## {heading} {MARK}\n"), points, escaped(&facts.join(" ")) + "\n"];
    blocks.extend(tables.into_iter().filter(|it| !it.rows.is_empty()).map(|it| table(&it.limited(MOST_ROWS))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let alignments = (0..table.header.len()).map(|column| if column == 0 || table.is_prose { "---" } else { "--:" });
    let head =
        line(table.header.iter().map(|&name| name.into()).collect()) + &line(alignments.map(Into::into).collect());
    let rows = |rows: &[Row]| {
        head.clone() + &String::from_iter(rows.iter().map(|row| line(row.cells.iter().map(|it| escaped(it)).collect())))
    };
    let (open, folded) = table.rows.split_at(table.rows.len().min(OPEN_ROWS));
    let mut text = rows(open);
    if !folded.is_empty() {
        text += &format!("\n<details><summary>{} more</summary>\n\n{}\n</details>\n", folded.len(), rows(folded));
    }
    text + &table.footnote().map_or(String::new(), |footnote| format!("\n{footnote}\n"))
}

/// Any word that could be markup, a link, a mention or an emoji becomes code. Backslashes would not do: code hosts
/// look for mentions and references after they have read the Markdown.
fn escaped(text: &str) -> String {
    let is_made_of = |word: &str, marks: &str| word.chars().all(|it| !it.is_ascii_punctuation() || marks.contains(it));
    let word = |word: &str| {
        let stem = word.strip_suffix(':').unwrap_or(word);
        if is_made_of(stem, ".,;()%'/") && !word.to_lowercase().contains("www.") {
            word.into()
        } else if is_made_of(word, ".,;()%'/:-_+=^@#") {
            format!("`{word}`")
        } else {
            let entity = |it: char| if it.is_ascii_punctuation() { format!("&#{};", it as u8) } else { it.into() };
            format!("<code>{}</code>", word.chars().map(entity).collect::<String>())
        }
    };
    printable(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_plain_words_stay_as_they_are() {
        for (text, expected) in [
            ("d/1.in case 4: 1,200 (50×50), 3%", "d/1.in case 4: 1,200 (50×50), 3%"),
            ("@me #12 :smile: www.a.b _a_ - http://a", "`@me` `#12` `:smile:` `www.a.b` `_a_` `-` `http://a`"),
            ("a|b `c` <i>", "<code>a&#124;b</code> <code>&#96;c&#96;</code> <code>&#60;i&#62;</code>"),
        ] {
            assert_eq!(super::escaped(text), expected);
        }
    }
}
