//! `gridmatch report`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::report::{LoadError, Report};
use anyhow::{Result, bail};

use super::flags::{DEFAULT_OUTPUTS, is_dash};
use super::{FAILURE, SUCCESS, terminal};

const EXAMPLES: &str = "\
Exits 1 if the run is not whole, or if a comparison says FAIL.

Examples:
  gridmatch report outputs --html report.html
  gridmatch report new --baseline old --fail-above 20 --markdown comment.md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Output folders or results tables, taken as one run
    #[arg(value_name = "RUN", default_value = DEFAULT_OUTPUTS)]
    runs: Vec<PathBuf>,
    /// Compare with this earlier run, and fail if an answer changed
    #[arg(long, value_name = "RUN")]
    baseline: Option<PathBuf>,
    /// Also fail on a slowdown beyond this and the noise, or on vanished cases
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percent)]
    fail_above: Option<f64>,
    /// Also write a page that needs no other file; `-` for stdout
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write Markdown for a pull request; `-` for stdout
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the figures as JSON; `-` for stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..f64::INFINITY).contains(percent)).ok_or("a percentage is 0 or more, such as 20")
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let forms = [
        (&args.html, Report::to_html as fn(&Report) -> String),
        (&args.markdown, Report::to_markdown),
        (&args.json, Report::to_json),
    ];
    let on_stdout = forms.iter().filter(|(path, _)| path.as_deref().is_some_and(is_dash)).count();
    if on_stdout > 1 {
        bail!("only one of --html, --markdown and --json can be `-`");
    }
    let report = match args.baseline.as_deref().zip(args.fail_above) {
        Some((baseline, limit)) => Report::gate(&args.runs, baseline, limit),
        None => Report::load(&args.runs, args.baseline.as_deref()),
    };
    if let Err(LoadError::Untimed) = report {
        bail!("--fail-above needs cases with timings in both runs; solve one dataset twice, without --no-timings");
    }
    let report = report?;

    if on_stdout == 0 {
        terminal::print(report.to_text())?;
    }
    for (path, render) in forms {
        path.iter().try_for_each(|path| terminal::save(path, &render(&report)))?;
    }
    // Shards belong together. Whole runs side by side were more likely meant as a comparison.
    if let ([first, .., last], None) = (&args.runs[..], &args.baseline)
        && report.records.iter().all(|record| record.shard.is_none())
    {
        let (count, first, last) = (args.runs.len(), first.display(), last.display());
        terminal::complain(&format!(
            "these {count} runs were counted as one; to compare two, use: gridmatch report {last} --baseline {first}"
        ));
    }
    if report.passes() {
        return Ok(SUCCESS);
    }
    match &report.comparison {
        None => report.gaps.iter().for_each(|gap| terminal::complain(gap)),
        Some(_) if on_stdout == 0 && io::stdout().is_terminal() => {}
        Some(comparison) => terminal::complain(&comparison.verdict.to_string()),
    }
    Ok(FAILURE)
}
