//! Numbers as people read them.

/// Three significant digits, and the unit that keeps them below 1000.
fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = if unit == 0 { 0 } else { usize::from(value < 99.95) + usize::from(value < 9.995) };
    format!("{value:.decimals$} {}", units[unit])
}

pub(super) fn time(nanoseconds: impl std::borrow::Borrow<u64>) -> String {
    scaled(*nanoseconds.borrow() as f64, &["ns", "µs", "ms", "s"])
}

pub(super) fn bytes(bytes: f64) -> String {
    scaled(bytes, &["B", "kB", "MB", "GB", "TB"])
}

pub(super) fn size(rows: u32, cols: u32) -> String {
    format!("{rows}×{cols}")
}

/// The name of the boards of one puzzle and size.
pub(super) fn boards(puzzle: &str, rows: u32, cols: u32) -> String {
    format!("{puzzle} {}", size(rows, cols))
}

pub(super) fn case(file: &str, number: u64) -> String {
    format!("{file} case {number}")
}

/// A share as a percentage, with two significant digits.
pub(super) fn percent(share: f64) -> String {
    let decimals = [0.0995, 0.00995].iter().filter(|&&bound| 0.0 < share && share < bound).count();
    format!("{:.decimals$}%", 100.0 * share)
}

/// With two significant digits, as `gen` takes it.
pub(super) fn density(density: f64) -> String {
    let decimals = if density > 0.0 { (1.0 - density.log10().floor()).max(2.0) as usize } else { 0 };
    format!("{density:.decimals$}")
}

/// A time as a multiple of an earlier one.
pub(super) fn factor(before_ns: u64, after_ns: u64) -> String {
    let factor = after_ns as f64 / before_ns as f64;
    let decimals = [99.95, 9.995, 0.095].iter().filter(|&&bound| factor < bound).count();
    format!("{factor:.decimals$}×")
}

/// How a time has changed, such as `12% slower` or `3.1× faster`.
pub(super) fn change(before_ns: u64, after_ns: u64) -> String {
    let factor = before_ns.max(after_ns) as f64 / before_ns.min(after_ns).max(1) as f64;
    let direction = if after_ns > before_ns { "slower" } else { "faster" };
    match factor {
        ..1.005 => "the same".into(),
        ..1.95 => format!("{:.0}% {direction}", 100.0 * factor - 100.0),
        ..9.95 => format!("{factor:.1}× {direction}"),
        _ => format!("{}× {direction}", count(factor.round() as u64)),
    }
}

/// With commas between the thousands.
pub(super) fn count(count: impl std::borrow::Borrow<u64>) -> String {
    let digits = count.borrow().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun, such as `1 file` or `12,000 files`.
pub fn count_of(number: u64, noun: &str) -> String {
    crate::format::plural(count(number), noun)
}

/// Such as `2 files, 40 cases, 1 failure`.
pub(super) fn totals(files: u64, cases: u64, failures: u64) -> String {
    [(files, "file"), (cases, "case"), (failures, "failure")].map(|(count, noun)| count_of(count, noun)).join(", ")
}

/// What ends a list that leaves out `omitted` items, if it leaves out any.
pub(super) fn and_more(omitted: u64) -> Option<String> {
    (omitted > 0).then(|| format!("and {} more", count(omitted)))
}

/// The first `most` items, and then how many more there are.
pub(crate) fn first_of(mut items: Vec<String>, most: usize) -> Vec<String> {
    let omitted = items.drain(most.min(items.len())..).len();
    items.extend(and_more(omitted as u64));
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        let times = [0, 999, 1_000, 9_996, 99_960, 999_600, 1_234_567_000_000].map(time);
        assert_eq!(times, ["0 ns", "999 ns", "1.00 µs", "10.0 µs", "100 µs", "1.00 ms", "1235 s"]);
        assert_eq!([0, 999, 1_000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([0.0, 0.0012, 0.0612, 0.0999, 1.0].map(percent), ["0%", "0.12%", "6.1%", "10%", "100%"]);
        assert_eq!([0.0, 0.00123, 0.0612, 0.3, 1.0].map(density), ["0", "0.0012", "0.061", "0.30", "1.00"]);
        let changes = [1000, 1120, 1999, 50_000, 800].map(|after| change(1000, after));
        assert_eq!(changes, ["the same", "12% slower", "2.0× slower", "50× slower", "25% faster"]);
    }
}
