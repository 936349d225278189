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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        let times = [0, 999, 1_000, 9_996, 99_960, 999_600, 1_234_567_000_000].map(time);
        assert_eq!(times, ["0 ns", "999 ns", "1.00 µs", "10.0 µs", "100 µs", "1.00 ms", "1235 s"]);
        assert_eq!([0, 999, 1_000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
    }
}
