//! Random histories of a dataset and its output folder. No user's file is ever changed, and `resume` with `prune`
//! always ends where a fresh run does.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gridmatch::Grid;
use gridmatch::batch::{self, Control, Dataset, Selection, SolveOptions};
use gridmatch::grid::Symbols;
use gridmatch::minesrev::Minesrev;
use gridmatch::puzzle::{BoardError, Counts, Puzzle, Solve};
use proptest::prelude::*;

use crate::seeded;

const INPUTS: [&str; 5] = ["1", "2", "3", "s/4", "s/5"];
/// Boards of one size with different answers, and a file that fails.
const BOARDS: [&str; 4] = ["1 5\n.....\n", "1 5\n*....\n", "1 5\n..*..\n", "1 5\n..?..\n"];

#[derive(Clone, Debug)]
enum Event {
    Edit(usize, usize),
    Delete(usize),
    /// A user writes a number, which may be the right one, under one of an input's answer names.
    UserFile(usize, &'static str, u8),
    LoseAnswer(usize),
    Run {
        resume: bool,
        prune: bool,
    },
    /// The run is stopped, or killed, in the middle of this board.
    Interrupt {
        resume: bool,
        kill: bool,
        board: usize,
    },
}

fn events() -> impl Strategy<Value = Event> {
    let input = || 0..INPUTS.len();
    prop_oneof![
        4 => (input(), 0..BOARDS.len()).prop_map(|(input, board)| Event::Edit(input, board)),
        1 => input().prop_map(Event::Delete),
        1 => (input(), prop::sample::select(&["out", "ans", "clicks"][..]), 1..4u8).prop_map(|(a, b, c)| Event::UserFile(a, b, c)),
        1 => input().prop_map(Event::LoseAnswer),
        3 => any::<[bool; 2]>().prop_map(|[resume, prune]| Event::Run { resume, prune }),
        2 => (any::<[bool; 2]>(), 0..4usize).prop_map(|([resume, kill], board)| Event::Interrupt { resume, kill, board }),
    ]
}

type Tree = BTreeMap<PathBuf, Vec<u8>>;

fn read_tree(root: &Path) -> Tree {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|found| found.file_type().is_file());
    files.map(|file| (file.path().into(), fs::read(file.path()).unwrap())).collect()
}

fn write_file(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
}

fn restore(root: &Path, tree: &Tree) {
    fs::remove_dir_all(root).unwrap();
    tree.iter().for_each(|(path, content)| write_file(path, content));
}

/// MINESREV, with a hook that is called before each board.
struct Hooked;
struct HookedSolver(Box<dyn Solve>);
static HOOK: Mutex<Option<Box<dyn FnMut() + Send>>> = Mutex::new(None);

impl Puzzle for Hooked {
    fn name(&self) -> &'static str {
        Minesrev.name()
    }

    fn symbols(&self) -> Symbols {
        Minesrev.symbols()
    }

    fn solver(&self) -> Box<dyn Solve> {
        Box::new(HookedSolver(Minesrev.solver()))
    }
}

impl Solve for HookedSolver {
    fn solve(&mut self, board: &Grid) -> Result<Counts, BoardError> {
        HOOK.lock().unwrap().iter_mut().for_each(|hook| hook());
        self.0.solve(board)
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        self.0.write_answer(out);
    }
}

struct History {
    root: PathBuf,
    in_place: bool,
    users_files: Tree,
}

impl History {
    fn input(&self, input: usize) -> PathBuf {
        self.root.join(format!("d/{}.in", INPUTS[input]))
    }

    fn answer(&self, input: usize, extension: &str) -> PathBuf {
        self.root.join(format!("{}/{}.{extension}", if self.in_place { "d" } else { "o" }, INPUTS[input]))
    }

    fn write(&mut self, path: PathBuf, content: &str) {
        write_file(&path, content.as_bytes());
        self.users_files.insert(path, content.into());
    }

    fn run(&self, resume: bool, prune: bool, mut control: Control) {
        let mut options = SolveOptions::new(self.root.join("o"));
        (options.resume, options.prune, options.in_place, options.timings) = (resume, prune, self.in_place, false);
        control.threads = 1.try_into().ok();
        let dataset = Dataset::find(Selection::new([self.root.join("d")], &[&Hooked])).unwrap();
        let totals = batch::solve(&dataset, &options, &control, &mut |_| {}).unwrap().totals;
        let rows = fs::read_to_string(self.root.join("o/results.csv")).unwrap().lines().count() as u64;
        assert_eq!(rows, 1 + totals.cases + totals.failures);
    }

    /// A kill leaves the files as they are at that moment.
    fn interrupt(&self, resume: bool, kill: bool, board: usize) {
        let (control, (sender, moment), mut boards) = (Control::default(), std::sync::mpsc::channel(), 0);
        let (root, stop) = (self.root.clone(), control.stop.clone());
        *HOOK.lock().unwrap() = Some(Box::new(move || {
            if boards == board {
                stop.store(usize::from(!kill), Ordering::SeqCst);
                std::thread::sleep(Duration::from_millis(25));
                sender.send(kill.then(|| read_tree(&root))).unwrap();
            }
            boards += 1;
        }));
        self.run(resume, false, control);
        *HOOK.lock().unwrap() = None;
        moment.try_iter().flatten().for_each(|tree| restore(&self.root, &tree));
    }

    fn take(&mut self, event: &Event) {
        match *event {
            Event::Edit(input, board) => self.write(self.input(input), BOARDS[board]),
            Event::UserFile(input, extension, number) => {
                self.write(self.answer(input, extension), &format!("{number}\r\n"))
            }
            Event::Delete(input) | Event::LoseAnswer(input) => {
                let path = if let Event::Delete(_) = event { self.input(input) } else { self.answer(input, "out") };
                self.users_files.remove(&path);
                // An empty folder goes too, since only the clock could tell it from an unmounted disk.
                let _ = fs::remove_file(&path).and_then(|()| fs::remove_dir(path.parent().unwrap()));
            }
            Event::Run { resume, prune } => self.run(resume, prune, Control::default()),
            Event::Interrupt { resume, kill, board } => self.interrupt(resume, kill, board),
        }
    }

    fn visible(&self) -> BTreeMap<PathBuf, String> {
        let is_visible =
            |path: &Path| !path.file_name().unwrap().to_string_lossy().starts_with('.') && !path.ends_with("run.json");
        read_tree(&self.root)
            .into_iter()
            .filter(|it| is_visible(&it.0))
            .map(|it| (it.0, String::from_utf8(it.1).unwrap()))
            .collect()
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_history_ends_where_a_fresh_run_does(in_place: bool, events in prop::collection::vec(events(), 1..25)) {
        let folder = tempfile::tempdir().unwrap();
        let mut history = History { root: folder.path().join("root"), in_place, users_files: Tree::new() };
        history.write(history.root.join("d/0.in"), BOARDS[0]);
        (0..INPUTS.len()).for_each(|input| history.take(&Event::Edit(input, input % 3)));
        for event in events.iter().chain([&Event::Run { resume: true, prune: true }]) {
            history.take(event);
            let changed = history.users_files.iter().find(|(path, content)| fs::read(path).ok().as_ref() != Some(content));
            prop_assert_eq!(changed, None, "after {:?}", event);
        }
        let resumed = history.visible();
        restore(&history.root, &history.users_files);
        history.run(false, false, Control::default());
        prop_assert_eq!(resumed, history.visible());
    }
}
