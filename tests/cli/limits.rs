//! Input of any shape works within the limits, and is refused beyond them, in little memory.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::sandbox::Sandbox;

/// Runs gridmatch with at most this many megabytes of address space for data.
fn capped(megabytes: u32, arguments: &str) -> String {
    format!("(ulimit -d {}; exec gridmatch {arguments} -j2)", megabytes * 1024)
}

#[test]
fn endless_input_is_refused() {
    let sandbox = Sandbox::with(&[]);
    for (source, cause) in [
        ("tr '\\0' . < /dev/zero", "more than the limit of 268435456 cells"),
        ("(echo 2 2; tr '\\0' 1 < /dev/zero)", "more than the limit of 268435456 cells"),
        ("yes ................................", "more than the limit of 268435456 cells"),
        ("yes '. ' | tr -d '\\n'", "longer than the limit of 64 MiB"),
        ("tr '\\0' ' ' < /dev/zero", "longer than the limit"),
        ("yes words | tr -d '\\n'", "longer than the limit"),
        ("yes ''", "no board within the limit"),
        ("yes words", "no board within the limit"),
        ("cat /dev/zero", "binary data"),
        ("printf '16384 16385\\n.\\n'", "more than the limit of 268435456 cells"),
    ] {
        sandbox.exits(1, &format!("{source} | {}", capped(200, "solve -"))).says(cause);
    }
    sandbox.exits(1, &format!("printf '16384 16384\\n*.\\n' | {}", capped(20, "solve -"))).says("row 1 is 2 long");
}

#[test]
fn a_compressed_bomb_is_refused() {
    let sandbox = Sandbox::with(&[]);
    let boards = "1 1\n.\n".repeat(1 << 20);
    let mut member = GzEncoder::new(Vec::new(), Compression::best());
    member.write_all(boards.as_bytes()).unwrap();
    sandbox.write("bomb.in.gz", member.finish().unwrap().repeat(100));
    let links: Vec<_> = (0..100).map(|index| format!("{index}.in")).collect();
    let members =
        [("real.in", boards.as_str())].into_iter().chain(links.iter().map(|name| (name.as_str(), "-> real.in")));
    sandbox.zip("bomb.zip", &members.collect::<Vec<_>>());
    for name in ["bomb.in.gz", "bomb.zip"] {
        sandbox.exits(1, &capped(200, &format!("solve {name}"))).says("expands past the limit");
        assert!(sandbox.answers("outputs").is_empty());
    }
}

#[test]
fn boards_of_extreme_shapes_are_solved() {
    let sandbox = Sandbox::with(&[]);
    for size in ["1x1", "1x100000", "100000x1", "2x100000", "100000x2"] {
        sandbox.ok(&format!(
            "for it in minesrev skandi; do gridmatch gen $it --size {size} | gridmatch solve - --certify || exit; done"
        ));
    }
    // The largest board allowed is one blank region.
    let largest = format!("gridmatch gen minesrev --family empty --size 16384x16384 | {}", capped(400, "solve -"));
    assert_eq!(sandbox.ok(&largest).stdout, "1\n");
}

#[test]
fn memory_does_not_grow_with_a_file_or_a_folder() {
    let sandbox = Sandbox::with(&[]);
    let streamed = format!("gridmatch gen minesrev --cases 60000 | {} | wc -l", capped(32, "solve -"));
    assert_eq!(sandbox.ok(&streamed).stdout.trim(), "60000");
    sandbox.ok(
        "gridmatch gen minesrev --size 3000x3000 -o giant && for it in $(seq 2 40); do ln -s 1.in giant/$it.in; done",
    );
    sandbox.ok(&capped(64, "solve giant")).says("40 files, 40 cases, 0 failures");
}
