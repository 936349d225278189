//! Tar archives and compressed files. `tests/cases/packed` has some that were made with the usual tools.

use std::io::Write;

use crate::sandbox::Sandbox;
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

const TARS: [&str; 4] = ["t.tar", "t.tar.gz", "t.tar.zst", "t.tar.xz"];

/// Each tar holds `t/` with `1.in`, `1.out`, `02`, `02.a`, `README` and the links `3.in` and `4.in`, with answers.
fn packed() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("cp \"$CASES\"/packed/* . && gzip -dc t.tar.gz > t.tar");
    sandbox
}

#[test]
fn every_command_takes_every_container() {
    let sandbox = packed();
    for tar in TARS {
        sandbox.ok(&format!("gridmatch solve {tar} -o o-{tar}")).says("4 files, 7 cases, 0 failures, 1 skipped");
        assert_eq!(sandbox.answers(&format!("o-{tar}")), ["t/02.out", "t/1.out", "t/3.out", "t/4.out"]);
        assert_eq!(sandbox.read(format!("o-{tar}/t/3.out")), MINES_ANSWER);
        sandbox.ok(&format!("gridmatch solve {tar} -o o-{tar} --resume")).says("earlier run: 4 inputs");
        sandbox.ok(&format!(
            "gridmatch verify {tar} && gridmatch verify {tar} --answers o-{tar} && gridmatch validate {tar}"
        ));
        sandbox.ok(&format!("gridmatch show {tar}/t/02")).says("skandi 3×3");
    }
    sandbox.ok("tar xf t.tar && rm t/*.out && gridmatch verify t --answers t.tar.zst");
    for file in ["one.in.gz", "one.in.zst", "one.in.xz"] {
        sandbox.ok(&format!(
            "gridmatch solve {file} && gridmatch verify {file} --answers outputs && gridmatch validate < {file}"
        ));
        let twice = sandbox.ok(&format!("gridmatch solve - < {file}; cat {file} | gridmatch solve -")).stdout;
        assert_eq!((twice, sandbox.read("outputs/one.out")), (MINES_ANSWER.repeat(2), MINES_ANSWER.into()));
    }
}

#[test]
fn a_container_that_is_cut_off_is_an_error() {
    let sandbox = packed();
    for name in TARS.into_iter().chain(["one.in.gz", "one.in.zst", "one.in.xz"]) {
        let whole = std::fs::read(sandbox.path(name)).unwrap();
        // A plain tar is also cut exactly between two members.
        for len in if name == "t.tar" { [0, 1030, 1536] } else { [0, whole.len() / 2, whole.len() - 1] } {
            sandbox.write(format!("cut/{name}"), &whole[..len]);
            sandbox.exits(1, &format!("gridmatch solve cut/{name}")).says(&format!("cut/{name}"));
            sandbox.exits(1, &format!("gridmatch verify cut/{name} --answers t.tar"));
        }
    }
}

#[test]
fn a_tar_is_read_once_however_large_its_members() {
    let sandbox = Sandbox::with(&[("d/a.in", SKANDI), ("d/notes", "words"), ("d/z.in", MINES)]);
    sandbox
        .ok("gridmatch gen minesrev --cases 2000 > d/big.in; cp d/big.in d/unnamed; sed '9s/./x/' d/big.in > d/bad.in");
    // A pipe cannot be read twice.
    sandbox.ok("mkfifo t.tar; gridmatch solve d -o unpacked; true");
    for threads in [1, 3] {
        let ran = sandbox.exits(1, &format!("tar cf - -C d . > t.tar & gridmatch solve t.tar -o o -j{threads}"));
        ran.says("5 files").says("1 failure").says("t.tar/bad.in:9:1");
        sandbox.ok("diff -r -x '.gridmatch-*' -x 'r*' o unpacked");
    }
}

#[test]
fn members_of_a_tar_get_the_same_care_as_files() {
    let mut tar = tar::Builder::new(Vec::new());
    let members =
        [("../up.in", MINES), ("/abs.in", MINES), ("a.in", SKANDI), ("a.in", MINES), ("07", "?"), ("07.a", "1\n")];
    for (name, text) in members.into_iter().chain([("out/x.txt", "10\n11\n"), ("in/x.txt", MINES), ("n.zip", "PK")]) {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        tar.append(&header, text.as_bytes()).unwrap();
    }
    let sandbox = Sandbox::with(&[("d/more.7z", "7z"), ("d/x.in.bz2", "BZh")]);
    sandbox.write("d/t.tar", tar.into_inner().unwrap());
    let ran = sandbox.exits(1, "gridmatch solve d").says("7 failures").says("its name leads out of the archive");
    ran.says("another member of the archive").says("d/t.tar/07:1:1").says("d/more.7z: ").says("n.zip: cannot be read");
    assert_eq!(sandbox.answers("outputs"), ["t.tar/a.out", "t.tar/out/x.txt"]);
    assert_eq!((sandbox.read("outputs/t.tar/a.out"), sandbox.files(".").len()), (SKANDI_ANSWER.into(), 7));
    sandbox.ok("gridmatch solve d --no-answers --include a.in --exclude '*.7z' --exclude '*.bz2' --exclude n.zip");
}

#[test]
fn a_tar_without_inputs_leaves_the_last_run_alone() {
    let sandbox = Sandbox::with(&[("a.in", MINES), ("d/notes", "words"), ("d/1.out", MINES_ANSWER)]);
    sandbox.ok("gridmatch solve a.in && cp -r outputs before && tar czf t.tgz d");
    sandbox.exits(2, "gridmatch solve t.tgz").says("every file in t.tgz is skipped");
    sandbox.ok("diff -r before outputs");
}

#[test]
fn a_volume_label_is_no_member() {
    let mut label = tar::Header::new_old();
    label.set_path("Tests of May").unwrap();
    label.set_entry_type(tar::EntryType::new(b'V'));
    label.set_cksum();
    let sandbox = packed();
    sandbox.write("label", label.as_bytes());
    sandbox.ok("cat label t.tar > v.tar; gridmatch solve v.tar && gridmatch verify v.tar").says("4 files, 7 cases");
    sandbox.exits(1, "cp label cut.tar; gridmatch solve cut.tar").says("cut off");
}

#[test]
fn ordinary_oddities_of_gzip_and_zip_are_read() {
    let sandbox = Sandbox::with(&[("a.in", MINES)]);
    sandbox.ok("(gzip < a.in; head -c 70000 /dev/zero) > z.in.gz; gridmatch solve z.in.gz");
    sandbox.exits(1, "echo more >> z.in.gz; gridmatch solve z.in.gz").says("no whole gzip file");
    sandbox.zip(
        "t.zip",
        &[("t/", ""), ("u/", ""), ("t/1.in", SKANDI), ("t/2.in", "-> 3.in"), ("t/3.in", "-> 1.in"), ("v/1.in", MINES)],
    );
    let renamed = |from: &[u8]| {
        let mut zip = std::fs::read(sandbox.path("t.zip")).unwrap();
        let places: Vec<_> = memchr::memmem::find_iter(&zip, from).collect();
        places.into_iter().for_each(|at| zip[at] = b't');
        sandbox.write("same.zip", zip);
    };
    renamed(b"u/");
    sandbox.ok("gridmatch solve same.zip -o o");
    assert_eq!(sandbox.read("o/t/2.out"), SKANDI_ANSWER);
    renamed(b"v/1.in");
    sandbox.exits(1, "gridmatch solve same.zip -o o").says("the same name");
    assert!(sandbox.answers("o").is_empty());
}

#[test]
fn one_limit_covers_an_archive_and_all_that_is_in_it() {
    // Each member expands to 120 MiB, which is within the limit on its own.
    let frame = zstd::encode_all(format!("1 1048570\n{}\n", ".".repeat(1_048_570)).as_bytes(), 1).unwrap();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for member in 0..4 {
        zip.start_file(format!("{member}.in.zst"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&frame.repeat(120)).unwrap();
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.write("n.zip", zip.finish().unwrap().into_inner());
    sandbox.exits(1, "gridmatch solve n.zip -j4").says("expands past the limit");
}
