//! `gridmatch report`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridmatch::report::{Report, count_of};

use super::{FAILURE, SUCCESS, terminal};

const EXAMPLES: &str = "\
Exits 1 if an answer changed, a shard or the run is unfinished, or --fail-above trips.

Examples:
  gridmatch report outputs --html report.html
  gridmatch report new --baseline old --fail-above 20";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Output folders or results tables, taken as one run
    #[arg(value_name = "RUN", default_value = "outputs")]
    runs: Vec<PathBuf>,
    /// Compare with this earlier run
    #[arg(long, value_name = "RUN")]
    baseline: Option<PathBuf>,
    /// Also write a page that needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the figures as JSON; `-` for stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Fail on a slowdown beyond this and the noise
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percent)]
    fail_above: Option<f64>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..f64::INFINITY).contains(percent)).ok_or("a percentage is 0 or more, such as 20")
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let report = Report::load(&args.runs, args.baseline.as_deref())?;
    if ![&args.html, &args.json].iter().any(|path| path.as_deref() == Some(Path::new("-"))) {
        terminal::print(report.to_text())?;
    }
    if let Some(path) = &args.html {
        terminal::save(path, &report.to_html())?;
    }
    if let Some(path) = &args.json {
        terminal::save(path, &report.to_json())?;
    }

    let mut faults = report.gaps.clone();
    if let Some(comparison) = &report.comparison {
        faults.extend((comparison.changed > 0).then(|| format!("{} changed", count_of(comparison.changed, "answer"))));
        if let Some(percent) = args.fail_above.filter(|_| faults.is_empty() || comparison.speedup.is_some()) {
            let remedy =
                "--fail-above needs cases with timings in both runs; solve one dataset twice, without --no-timings";
            let speedup = comparison.speedup.context(remedy)?;
            let slowdown = 100.0 / speedup.ratio - 100.0;
            faults.extend(
                speedup
                    .is_slower_than(percent)
                    .then(|| format!("{slowdown:.0}% slower, beyond {percent}% and the noise")),
            );
        }
    }
    faults.iter().for_each(|fault| terminal::complain(fault));
    Ok(if faults.is_empty() { SUCCESS } else { FAILURE })
}
