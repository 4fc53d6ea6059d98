//! Damaged files and odd surroundings get a finding or an error that names the file, and never stop a scan.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;

use crate::cache::ldconfig;
use crate::support::elf::{Elf, sections};
use crate::support::flaws::Flaw;
use crate::support::loaders::install_glibc_loader;
use crate::support::process::{Finished, PRODUCT, Run, copy_executable, is_root, oclenv, tool};
use crate::support::seeds::{Choose, for_each_row, for_each_seed};
use crate::support::workshop::{Workshop, symlink, text, write};

const LIBRARY: &str = "libsample.so.1";

#[test]
fn damaged_inputs_are_each_reported() {
    let workshop = Workshop::new();
    let originals = Sample::build(&workshop);
    for_each_seed(&workshop, 10, |rng, top| {
        let mut inputs = Vec::new();
        for index in 0..60 {
            let input = top.join(format!("damaged-{index:02}"));
            let original = rng.pick(&[&originals.program, &originals.library]);
            write(&input, damage_elf(rng, original));
            inputs.push(input);
        }
        let tree = survives(oclenv("tree").args(&inputs).arg(&originals.program));
        inputs.iter().for_each(|input| assert_names(&tree, &text(input)));
        assert_traced(&tree, &originals.program);
        assert_traced(&survives(oclenv("tree").arg(top).arg(&originals.program)), &originals.program);
        survives(oclenv("check").arg("--binary").arg(top));
    });
}

#[test]
fn damaged_dependencies_do_not_stop_a_scan() {
    let workshop = Workshop::new();
    let originals = Sample::build(&workshop);
    for_each_seed(&workshop, 10, |rng, top| {
        let mut programs = Vec::new();
        for index in 0..30 {
            let directory = top.join(index.to_string());
            write(&directory.join(LIBRARY), damage_elf(rng, &originals.library));
            fs::copy(&originals.program, directory.join("program")).unwrap();
            programs.push(directory.join("program"));
        }
        let tree = survives(oclenv("tree").args(&programs));
        programs.iter().for_each(|program| assert_traced(&tree, program));
        let check = survives(oclenv("check").arg("--binary").arg(top));
        assert!(!check.list("findings").is_empty(), "{check:#?}");
    });
}

#[test]
fn a_truncated_library_is_an_error_that_names_it() {
    let workshop = Workshop::new();
    let sample = Sample::build(&workshop);
    let bytes = fs::read(&sample.library).unwrap();
    // Each length ends before the dynamic section.
    for_each_row(&workshop, [0, 3, 4, 20, 63, 64, 200, 1000, 4096], |&length, _| {
        write(&sample.library, &bytes[..length]);
        assert!(!tool(&sample.program).finish().succeeded());
        let check = survives(oclenv("check").arg("--binary").arg(&sample.program));
        assert_eq!(check.code, Some(1), "{check:#?}");
        assert_names(&check, &text(&sample.library));
    });
}

#[test]
fn a_damaged_cache_does_not_hide_the_run_path() {
    let workshop = Workshop::new();
    let root = workshop.directory("root");
    install_glibc_loader(&root);
    Elf::library(&workshop).link(&root.join("opt/lib/libnear.so"));
    Elf::program(&workshop).needs(["libnear.so", "libfar.so"]).runpath("/opt/lib").link(&root.join("program"));
    write(&root.join("etc/ld.so.conf"), "");
    let cache = root.join("etc/ld.so.cache");
    let formats = [("old", ""), ("compat", ""), ("new", "glibc-hwcaps/x86-64-v2")];
    let originals = formats.map(|(format, subdirectory)| {
        Elf::library(&workshop).link(&root.join("usr/lib").join(subdirectory).join("libfar.so"));
        ldconfig(&root, format);
        fs::read(&cache).unwrap()
    });
    for_each_seed(&workshop, 80, |rng, _| {
        let bytes = rng.pick(&originals);
        let regions = [0..64, 0..bytes.len()];
        write(&cache, damage(rng, bytes, &regions));
        let tree = survives(oclenv("tree").arg("/program").arg("--root").arg(&root));
        assert_eq!(tree.list("objects")[0]["loads"][0]["path"], "/opt/lib/libnear.so", "{tree:#?}");
    });
}

/// Things with a file's name that cannot be read as one.
#[derive(Clone, Copy, Debug)]
enum Obstacle {
    Absent,
    Fifo,
    Flawed(Flaw),
}

impl Obstacle {
    const ALL: [Self; 6] = [
        Self::Absent,
        Self::Fifo,
        Self::Flawed(Flaw::SymlinkLoop),
        Self::Flawed(Flaw::Dangling),
        Self::Flawed(Flaw::Empty),
        Self::Flawed(Flaw::Text),
    ];

    fn create(self, workshop: &Workshop, path: &Path) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match self {
            Self::Absent => {}
            Self::Fifo => drop(tool("mkfifo").arg(path).succeed()),
            Self::Flawed(flaw) => flaw.create(workshop, path),
        }
    }
}

#[test]
fn an_unreadable_input_is_named_and_the_rest_reported() {
    let workshop = Workshop::new();
    let sample = Sample::build(&workshop);
    for_each_row(&workshop, Obstacle::ALL, |obstacle, top| {
        let input = top.join("obstacle");
        obstacle.create(&workshop, &input);
        let tree = survives(oclenv("tree").arg(&input).arg(&sample.program));
        assert_eq!(tree.code, Some(2), "{tree:#?}");
        assert_names(&tree, &text(&input));
        assert_traced(&tree, &sample.program);

        let check = survives(oclenv("check").arg("--binary").arg(&input));
        assert!(!check.succeeded(), "{check:#?}");
        assert_names(&check, &text(&input));
    });
}

#[test]
fn an_obstacle_in_a_librarys_place_is_an_error() {
    let workshop = Workshop::new();
    for_each_row(&workshop, Obstacle::ALL, |obstacle, top| {
        obstacle.create(&workshop, &top.join(LIBRARY));
        Elf::program(&workshop).needs([LIBRARY]).runpath("$ORIGIN").link(&top.join("program"));
        let check = survives(oclenv("check").arg("--binary").arg(top.join("program")));
        assert_eq!(check.code, Some(1), "{check:#?}");
        assert_names(&check, LIBRARY);
    });
}

#[test]
fn obstacles_in_place_of_system_files_do_not_stop_a_scan() {
    let workshop = Workshop::new();
    for_each_row(&workshop, Obstacle::ALL, |obstacle, root| {
        install_glibc_loader(root);
        for file in [
            "etc/ld.so.cache",
            "etc/ld.so.conf",
            "etc/ld.so.preload",
            "etc/OpenCL/vendors/driver.icd",
            "usr/include/CL/cl.h",
            "usr/lib/libOpenCL.so",
            "usr/lib/libOpenCL.so.1",
        ] {
            obstacle.create(&workshop, &root.join(file));
        }
        survives(oclenv("scan").arg("--root").arg(root)).json();
        let check = survives(oclenv("check").args(["opencl", "--root"]).arg(root));
        assert_eq!(check.code, Some(1), "{check:#?}");
    });
}

#[test]
fn a_directory_is_scanned_past_obstacles_and_cycles() {
    let workshop = Workshop::new();
    let sample = Sample::build(&workshop);
    let directory = sample.program.parent().unwrap();
    for (index, obstacle) in Obstacle::ALL.into_iter().enumerate() {
        obstacle.create(&workshop, &directory.join(format!("obstacle{index}")));
    }
    symlink(".", &directory.join("here"));
    symlink("..", &directory.join("below/up"));
    assert_traced(&survives(oclenv("tree").arg(directory)), &sample.program);
    survives(oclenv("check").arg("--binary").arg(directory)).json();
}

#[test]
fn what_the_user_may_not_read_is_named_or_skipped_as_the_loader_skips_it() {
    let workshop = Workshop::new();
    let sample = Sample::build(&workshop);
    let top = sample.program.parent().unwrap();
    let (closed, secret) = (top.join("closed"), workshop.directory("open").join(LIBRARY));
    for copy in [&closed.join(LIBRARY), &secret] {
        copy_executable(&sample.library, copy);
    }
    // Root may read anything, and another user may be unable to reach the build directory.
    let product = workshop.directory("bin").join("cargo-oclenv");
    copy_executable(PRODUCT, &product);
    let search_path = format!("{}:{}", closed.display(), secret.parent().unwrap().display());
    let as_user = |program: &Path| {
        const NOBODY: u32 = 65534;
        let mut command = tool(program);
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.env("LD_LIBRARY_PATH", &search_path);
        command
    };
    let set_mode =
        |mode| [&closed, &secret].map(|path| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap());
    let tree = |input: &Path| survives(as_user(&product).args(["tree", "--format", "json"]).arg(input));

    set_mode(0o000);
    let run = as_user(&sample.program).finish();
    let [of_program, of_directory, of_secret] = [&sample.program, top, &secret].map(tree);
    set_mode(0o755);

    assert!(run.succeeded(), "{run:#?}");
    assert_eq!(of_program.list("objects")[0]["loads"][0]["path"], text(&sample.library));
    assert_traced(&of_directory, &sample.program);
    assert_names(&of_directory, &text(&closed));
    assert_eq!(of_secret.code, Some(2), "{of_secret:#?}");
    assert_names(&of_secret, &text(&secret));
}

#[test]
fn names_that_are_not_utf8_are_searched_like_any_other() {
    let workshop = Workshop::new();
    let directory = workshop.directory("top").join(OsStr::from_bytes(b"caf\xe9"));
    let (name, program) = (OsStr::from_bytes(b"lib\xff.so"), directory.join(OsStr::from_bytes(b"program\xfe")));
    let library = directory.join("lib").join(name);
    Elf::library(&workshop).arg("-soname").arg(name).link(&library);
    Elf::program(&workshop).arg(&library).link(&program);

    for (search_path, code) in [(directory.join("lib"), 0), (directory.clone(), 1)] {
        let variables = [("LD_LIBRARY_PATH", search_path.as_os_str()), ("UNRELATED", name)];
        assert_eq!(tool(&program).envs(variables).finish().succeeded(), code == 0);
        for arguments in [&["tree"][..], &["check", "--binary"]] {
            for format in ["human", "json"] {
                let mut command = tool(PRODUCT);
                let finished =
                    survives(command.args(arguments).arg(&program).args(["--format", format]).envs(variables));
                assert_eq!(finished.code, Some(code), "{finished:#?}");
            }
        }
    }
}

/// A program that works, and its versioned library beside it.
struct Sample {
    program: PathBuf,
    library: PathBuf,
}

impl Sample {
    fn build(workshop: &Workshop) -> Self {
        let directory = workshop.directory("sample");
        let (program, library) = (directory.join("program"), directory.join(LIBRARY));
        Elf::library(workshop)
            .source("int getpid(void); int count; int f(void) { return getpid(); }", "-fPIC")
            .soname(LIBRARY)
            .arg("--default-symver")
            .arg("--hash-style=both")
            .arg("/lib/x86_64-linux-gnu/libc.so.6")
            .link(&library);
        let user =
            Elf::program(workshop).source("extern int count, f(void); int g(void) { return f() + count; }", "-fPIE");
        user.arg(&library).runpath("$ORIGIN").link(&program);
        tool(&program).succeed();
        Self { program, library }
    }
}

/// Damages the headers or a section. Most of a small file is padding, where damage would show nothing.
fn damage_elf(rng: &mut Rng, original: &Path) -> Vec<u8> {
    let bytes = fs::read(original).unwrap();
    let mut regions = vec![0..64, 64..512, bytes.len() - 1024..bytes.len()];
    regions.extend(sections(&bytes).into_iter().map(|(_, extent)| extent));
    regions.retain(|region| !region.is_empty() && region.end <= bytes.len());
    damage(rng, bytes, &regions)
}

/// Cuts the file short in one of the regions, or overwrites a few runs of bytes in them.
fn damage(rng: &mut Rng, mut bytes: Vec<u8>, regions: &[Range<usize>]) -> Vec<u8> {
    let position = |rng: &mut Rng| {
        let region = rng.pick(regions);
        rng.usize(region)
    };
    if rng.one_in(5) {
        bytes.truncate(position(rng));
        return bytes;
    }
    for _ in 0..rng.usize(1..5) {
        let (start, length, any) = (position(rng), rng.pick(&[1, 1, 4, 8]), rng.u8(..));
        let end = bytes.len().min(start + length);
        bytes[start..end].fill(rng.pick(&[0, 0x7f, 0xff, any]));
    }
    bytes
}

/// Runs the command, which must end with one of its own statuses.
fn survives(command: &mut Command) -> Finished {
    let finished = command.finish();
    assert!(matches!(finished.code, Some(0..=2)) && !finished.stderr.contains("panicked"), "{finished:#?}");
    finished
}

fn assert_names(finished: &Finished, file: &str) {
    assert!(finished.stdout.contains(file) || finished.stderr.contains(file), "{file} is not named: {finished:#?}");
}

fn assert_traced(tree: &Finished, program: &Path) {
    let object = tree.list("objects").into_iter().find(|object| object["path"] == text(program));
    let object = object.unwrap_or_else(|| panic!("{} is not reported: {tree:#?}", program.display()));
    assert_eq!(object["loads"][0]["name"], LIBRARY, "{object}");
}
