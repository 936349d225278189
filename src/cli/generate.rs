//! `gridmatch gen`.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::grid::MAX_CELLS;
use crate::puzzle::{Family, Puzzle, Recipe};
use crate::report::{count_of, first_of};
use crate::{paths, puzzles};
use anyhow::{Context, Result, bail};

use super::flags::{PuzzleName, Running};
use super::progress::Progress;
use super::{FAILURE, SUCCESS, Signals, terminal};
use crate::batch::generate::{Destination, Generated, generate, generate_stream};

/// How many files a message names.
const NAMED: usize = 9;

const EXAMPLES: &str = "\
Examples:
  gridmatch gen minesrev --size 16x30 --cases 50 --seed 7 > games.in
  gridmatch gen skandi --family knight --size 500x500 --files 20 -o inputs
  gridmatch gen skandi --size 64x64,500x500 --density 0.01,0.06,0.3 --files 10 -o sweep
  gridmatch gen skandi --suite -o tests";

#[derive(clap::Args)]
#[command(after_help = after_help())]
pub(super) struct Args {
    /// The puzzle
    #[arg(value_parser = PuzzleName::parser())]
    puzzle: PuzzleName,
    /// The pattern
    #[arg(long, value_name = "F", default_value = "random")]
    family: String,
    /// Rows and columns; a list gives a subfolder for each
    #[arg(long, value_name = "RxC", default_value = "50x50", value_parser = size, value_delimiter = ',')]
    size: Vec<(usize, usize)>,
    /// The share of random cells, 0 to 1, or a list [default: the family's]
    #[arg(long, visible_alias = "noise", value_name = "D", value_parser = density, value_delimiter = ',')]
    density: Vec<f64>,
    /// Mirror the pattern left to right
    #[arg(long)]
    mirror: bool,
    /// The cases in each file
    #[arg(long, value_name = "T", default_value = "1", value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    cases: u64,
    /// The same seed gives the same bytes everywhere
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// Write 1.in to N.in
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u32).range(1..))]
    files: Option<u32>,
    /// Write a full test set within the judge's limits
    #[arg(long, requires = "output", conflicts_with_all = ["family", "size", "density", "mirror", "cases", "files"])]
    suite: bool,
    /// Where to write [default: stdout]
    #[arg(short, long, value_name = "DIR", value_parser = super::flags::folder())]
    output: Option<PathBuf>,
    /// Replace different files that gridmatch does not own
    #[arg(long)]
    overwrite: bool,
    /// Remove the files of an earlier set that are not in this one
    #[arg(long, requires = "output")]
    prune: bool,
    #[command(flatten)]
    running: Running,
}

fn families(puzzle: &dyn Puzzle) -> impl Iterator<Item = Family> {
    [Family::RANDOM].into_iter().chain(puzzle.families().iter().copied())
}

fn family_names(puzzle: &dyn Puzzle) -> String {
    families(puzzle).map(|family| family.name).collect::<Vec<_>>().join(", ")
}

fn after_help() -> String {
    let lines = puzzles::ALL.iter().map(|&puzzle| format!("  {:<9} {}\n", puzzle.name(), family_names(puzzle)));
    format!("Families:\n{}\n{EXAMPLES}", lines.collect::<String>())
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (rows.parse::<usize>(), cols.parse::<usize>()) {
        (Ok(rows), Ok(cols)) if (1..=MAX_CELLS).contains(&rows.saturating_mul(cols)) => Ok((rows, cols)),
        _ => Err(format!("a size is rows x columns, such as 16x30, with 1 to {MAX_CELLS} cells")),
    }
}

fn density(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|density| (0.0..=1.0).contains(density)).ok_or("a density is from 0 to 1, such as 0.15")
}

/// Each size at each density, with its subfolder. A single recipe has none.
fn recipes(args: &Args, family: Family) -> Result<Vec<(PathBuf, Recipe)>> {
    let densities = if args.density.is_empty() { &[family.density][..] } else { &args.density };
    let is_list = args.size.len() * densities.len() > 1;
    if is_list && args.output.is_none() {
        bail!("a list of sizes or densities makes several files; name a folder for them with -o");
    }
    let mut parts = Vec::new();
    for &(rows, cols) in &args.size {
        for &density in densities {
            let folder = if is_list { format!("{rows}x{cols}-{density}") } else { String::new() };
            parts.push((PathBuf::from(folder), Recipe { family, rows, cols, density, mirror: args.mirror }));
        }
    }
    let mut seen = HashSet::new();
    parts.retain(|(folder, _)| seen.insert(folder.clone()));
    Ok(parts)
}

pub(super) fn run(args: Args, signals: &Signals) -> Result<u8> {
    let puzzle = args.puzzle.puzzle();
    let family = families(puzzle).find(|family| family.name == args.family).with_context(|| {
        format!("{} has no family {:?}; choose from {}", puzzle.name(), args.family, family_names(puzzle))
    })?;
    let files = match args.suite {
        true => Generated::Suite(puzzle.suite(args.seed)),
        false => Generated::Series {
            parts: recipes(&args, family)?,
            seed: args.seed,
            files: args.files.unwrap_or(1) as usize,
            cases: args.cases,
        },
    };
    let Some(folder) = args.output else {
        generate_stream(puzzle, files, std::io::stdout(), &args.running.control())?;
        return Ok(SUCCESS);
    };
    let bytes = files.bytes();
    let progress = Progress::start(move || bytes, &args.running, signals);
    let destination = Destination { folder: &folder, overwrite: args.overwrite, prune: args.prune };
    let (totals, left) = generate(puzzle, files, destination, &progress.control, &mut |it| progress.note_failure(it))?;
    drop(progress);
    if !args.running.quiet {
        let files = count_of(totals.files - totals.failures, "file");
        let removed = (totals.removed > 0).then(|| format!("; {} removed", count_of(totals.removed, "earlier file")));
        terminal::say(&format!("{files} in {}{}", folder.display(), removed.unwrap_or_default()))?;
    }
    if !left.is_empty() {
        let names = first_of(left.iter().map(|path| paths::display(path)).collect(), NAMED);
        let (count, names) = (count_of(left.len() as u64, "file"), names.join(", "));
        terminal::complain(&format!("left over from an earlier set: {count} ({names}); --prune removes them"));
    }
    Ok(if totals.failures == 0 { SUCCESS } else { FAILURE })
}
