//! Confidence intervals.

/// The half-width of a 95% interval, for an estimate with this variance and at least one degree of freedom.
pub(super) fn margin(variance: f64, freedom: usize) -> f64 {
    const STUDENT: [f64; 19] = [
        12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131,
        2.120, 2.110, 2.101, 2.093,
    ];
    STUDENT.get(freedom - 1).copied().unwrap_or(1.96 + 2.5 / freedom as f64) * variance.max(0.0).sqrt()
}

pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
