//! The limits of docs/limits.md, from both sides, under caps on memory and processor time.
//!
//! The inputs below a limit are so large that a cost of their square would break the caps.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::crafted::{self, Method, words};
use crate::support::elf::Elf;
use crate::support::loaders::install_glibc_loader;
use crate::support::process::{Finished, PRODUCT, Run, oclenv, tool};
use crate::support::seeds::for_each_row;
use crate::support::workshop::{Workshop, text, write};

const MIB: usize = 1 << 20;

/// Megabytes of writable memory and seconds of processor time, for a build that is not optimized.
type Caps = (u64, u64);
const TO_REFUSE: Caps = (100, 10);
const TO_READ: Caps = (500, 60);

fn capped(command: &mut Command, (megabytes, seconds): Caps) -> Finished {
    // SAFETY: `setrlimit` is async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            for (resource, cap) in [(libc::RLIMIT_DATA, megabytes << 20), (libc::RLIMIT_CPU, seconds)] {
                libc::setrlimit(resource, &libc::rlimit { rlim_cur: cap, rlim_max: cap });
            }
            Ok(())
        })
    };
    let finished = command.finish();
    assert!(matches!(finished.code, Some(0..=2)), "{finished:#?}");
    finished
}

#[track_caller]
fn assert_says(finished: &Finished, code: i32, phrases: &[&str]) {
    let says = |phrase: &&str| finished.stdout.contains(phrase) || finished.stderr.contains(phrase);
    assert!(finished.code == Some(code) && phrases.iter().all(says), "not {code} and {phrases:?}: {finished:#?}");
}

/// A library that needs `count` others, whose names are `length` bytes long, and has this run path.
fn needing(count: usize, length: usize, run_path: &str) -> Vec<u8> {
    let names: String = (0..count).map(|index| format!("{index:x<length$}\0")).collect();
    let needed = (0..count).map(|index| (crafted::DT_NEEDED, (index * (length + 1)) as u64));
    let values: Vec<_> = needed.chain([(crafted::DT_RUNPATH, names.len() as u64)]).collect();
    crafted::library(&values, (names + run_path).as_bytes(), &[])
}

#[test]
fn dynamic_sections() {
    let dirs = |count: usize| (0..count).map(|index| format!("/d{index}")).collect::<Vec<_>>().join(":");
    let rows = [
        ("4096 libraries", needing(4096, 8, ""), needing(4097, 8, "")),
        ("4096 bytes", needing(1000, 4096, ""), needing(1000, 4097, "")),
        ("1 MiB", needing(4, 8, &"x".repeat(MIB)), needing(4, 8, &"x".repeat(MIB + 1))),
        ("1048576", needing(250, 8, &dirs(1000)), needing(1100, 8, &dirs(1000))),
    ];
    for_each_row(&Workshop::new(), 0..rows.len(), |&row, top| {
        let ((limit, below, past), file) = (&rows[row], top.join("lib.so"));
        write(&file, below);
        assert_says(&capped(oclenv("tree").arg(&file), TO_READ), 1, &["\"path\": null"]);
        write(&file, past);
        assert_says(&capped(oclenv("tree").arg(&file), TO_REFUSE), 2, &[&text(&file), &format!("limit of {limit}")]);
        assert_says(&capped(oclenv("check").arg("--binary").arg(&file), TO_REFUSE), 1, &[&text(&file), limit]);
    });
}

#[test]
fn tables_that_give_one_long_name_many_times() {
    const COUNT: u32 = 100_000;
    let import = words(&[0, 0x12, 0, 0, 0, 0]).repeat(COUNT as usize);
    let hash = words(&[1, COUNT, 1, 0, 0, 0, 0, 0]);
    let symbols = [(crafted::DT_SYMTAB, import), (crafted::DT_GNU_HASH, hash), (crafted::DT_HASH, words(&[1, COUNT]))];
    let versions = [(crafted::DT_VERNEED, [words(&[1, 0, 16, 0]), words(&[0, 0, 0, 16]).repeat(40_000)].concat())];
    let tables: [&[_]; 2] = [&symbols, &versions];
    for_each_row(&Workshop::new(), [(0, MIB), (0, 9 * MIB), (1, 1024), (1, MIB)], |&(table, length), top| {
        write(&top.join("lib.so"), crafted::library(&[], &vec![b'x'; length], tables[table]));
        assert_ne!(capped(oclenv("check").arg("--binary").arg(top), TO_READ).code, Some(2));
    });
}

/// What `check` says of a HIP program with this section.
fn check_device_code(workshop: &Workshop, top: &Path, name: &str, section: Vec<u8>, caps: Caps) -> Finished {
    let (program, runtime) = (top.join("program"), "libamdhip64.so.6");
    Elf::library(workshop).soname(runtime).link(&top.join(runtime));
    let linked = Elf::program(workshop).source(&crafted::section_source(name), "-fPIE");
    linked.needs([runtime]).runpath("$ORIGIN").link(&program);
    crafted::fill_section(&program, section.len() as u64, [(0, section)]);
    capped(oclenv("check").arg("--binary").arg(program), caps)
}

fn assert_notes(check: &Finished, phrase: &str) {
    let says = |message: &str| message.contains("program") && message.contains(phrase);
    assert!(check.list("findings").iter().any(|it| says(it["message"].as_str().unwrap())), "{phrase}: {check:#?}");
}

#[test]
fn compressed_bundles() {
    let workshop = Workshop::new();
    for_each_row(&workshop, [Method::Zlib, Method::Zstd], |&method, top| {
        let check = |zeros, count, caps| {
            let section = crafted::compressed_bundle(method, zeros).repeat(count);
            check_device_code(&workshop, top, ".hip_fatbin", section, caps)
        };
        assert_notes(&check(1 << 30, 2, TO_REFUSE), "has HIP code for gfx90a");
        assert_notes(&check(MIB, 500, TO_READ), "has HIP code for gfx90a");
        assert_notes(&check(0, 16_384, TO_READ), "has HIP code for gfx90a");
        assert_notes(&check(MIB / 4, 16_385, TO_REFUSE), "limit of 16384 compressed bundles");
    });
}

#[test]
fn targets_of_device_code() {
    let workshop = Workshop::new();
    for_each_row(&workshop, [(1024, "code for"), (1025, "limit of 1024 targets")], |&(count, phrase), top| {
        let targets = || (0..100_000).map(|index| index % count);
        let fatbins = targets().flat_map(|sm| crafted::fatbin(sm, 80)).collect();
        assert_notes(&check_device_code(&workshop, top, ".nv_fatbin", fatbins, TO_REFUSE), phrase);
        let bundles = targets().flat_map(|number| crafted::bundle(&format!("gfx{number}"), 0)).collect();
        assert_notes(&check_device_code(&workshop, top, ".hip_fatbin", bundles, TO_REFUSE), phrase);
    });
}

/// `start`, and then `line` for as long as the text stays within `size`.
fn repeated(start: &str, line: &str, size: usize) -> String {
    start.to_owned() + &line.repeat((size - start.len()) / line.len())
}

fn make_sparse(path: &Path, size: usize) {
    File::create(path).unwrap().set_len(size as u64).unwrap();
}

#[test]
fn text_files_of_a_system() {
    let workshop = Workshop::new();
    let long_macro = format!("#define A 1{}+1\n", " ".repeat(MIB));
    let rows = [
        ("usr/include/CL/cl.h", repeated("#include <CL/cl.h>\n", "extern clA\n", 2 * MIB)),
        ("usr/include/CL/cl.h", repeated(&long_macro, "#if A\n#endif\n", 4 * MIB)),
        ("usr/include/CL/cl.h", repeated("#if ", "(", 4 * MIB)),
        ("usr/include/CL/cl.h", repeated("#if 0\n", "#elif 0\n", 2 * MIB)),
        ("etc/OpenCL/vendors/a.icd", repeated("", "x", 16 * MIB)),
        ("etc/ld.so.conf", (0..200_000).map(|index| format!("/d{index}\ninclude /etc/*\n")).collect()),
        ("etc/ld.so.preload", (0..500_000).map(|index| format!("lib{index}.so\n")).collect()),
    ];
    for_each_row(&workshop, 0..rows.len(), |&row, root| {
        install_glibc_loader(root);
        Elf::library(&workshop).link(&root.join("usr/lib/libOpenCL.so"));
        Elf::library(&workshop).link(&root.join("usr/lib/libOpenCL.so.1"));
        let (file, below) = &rows[row];
        write(&root.join(file), below);
        let check = |caps| capped(oclenv("check").args(["opencl", "--root"]).arg(root), caps);
        assert_says(&check(TO_READ), 1, &["findings"]);
        if file.ends_with(".h") {
            assert_says(&capped(tool(PRODUCT).args(["snapshot", "--root"]).arg(root), TO_READ), 0, &["answers"]);
        }
        make_sparse(&root.join(file), 16 * MIB + 1);
        let counts_as_absent = file.starts_with("etc/ld.so.");
        assert_says(&check(TO_REFUSE), 1, &if counts_as_absent { vec![] } else { vec![*file, "limit of 16 MiB"] });
    });
}

#[test]
fn linker_scripts() {
    let workshop = Workshop::new();
    // How many inputs each script names, from the outermost in.
    let rows: [(&[usize], bool); 6] =
        [(&[4096], true), (&[4097], false), (&[16; 3], true), (&[16; 8], false), (&[1; 12], true), (&[1; 13], false)];
    for_each_row(&workshop, rows, |&(counts, is_within), root| {
        let file = |level: usize| root.join(format!("usr/lib/libs{level}.so"));
        for (level, count) in counts.iter().enumerate() {
            write(&file(level), format!("INPUT({})", format!("-ls{} ", level + 1).repeat(*count)));
        }
        Elf::library(&workshop).link(&file(counts.len()));
        let why = capped(oclenv("why").args(["-ls0", "--root"]).arg(root), TO_REFUSE);
        assert_eq!(why.found_by("linker").is_some(), is_within, "{why:#?}");
        assert!(is_within || why.stdout.contains("limit of 4096 inputs"), "{why:#?}");
    });
}

#[test]
fn response_files() {
    let rows = [
        ("@file".to_owned(), "2000 response files"),
        ("a ".repeat(MIB + 1), "1048576 arguments"),
        (repeated("@file", " ", 15 * MIB), "64 MiB"),
        ("x".repeat(16 * MIB + 1), "limit of 16 MiB"),
    ];
    let link = |top: &Path, caps| capped(oclenv("link").args(["cc", "main.c", "@file"]).current_dir(top), caps);
    let workshop = Workshop::new();
    for_each_row(&workshop, 0..rows.len(), |&row, top| {
        write(&top.join("file"), &rows[row].0);
        assert_says(&link(top, (200, 20)), 2, &["file", rows[row].1]);
    });
    let top = workshop.directory("below");
    write(&top.join("main.c"), "int main(void) { return 0; }");
    write(&top.join("file"), "@inner ".repeat(1999));
    write(&top.join("inner"), "-Wall ".repeat(5));
    assert_says(&link(&top, TO_READ), 0, &["cc main.c @file"]);
}

#[test]
fn snapshots() {
    let snapshot = |home: &str, answer: &str| {
        format!(r#"{{"schema":1,"kind":"oclenv-snapshot","home":"{home}","answers":{{"texts":{{"/a":{answer}}}}}}}"#)
    };
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let home_times = |count| snapshot(&"/h".repeat(MIB / 2), &format!("\"{}\"", "~".repeat(count)));
    let rows = [
        (snapshot("/h", &nested(120)), snapshot("/h", &nested(100_000)), "recursion limit"),
        (home_times(100), home_times(100_000), "limit of 256 MiB"),
    ];
    let scan = |file: &Path| capped(oclenv("scan").arg("--snapshot").arg(file), (600, 20));
    let workshop = Workshop::new();
    let file = workshop.directory("top").join("machine.json");
    for (below, past, cause) in rows {
        write(&file, below);
        assert_says(&scan(&file), 0, &["the snapshot lacks"]);
        write(&file, past);
        assert_says(&scan(&file), 2, &["machine.json", cause]);
    }
    make_sparse(&file, 100_000 * MIB);
    assert_says(&scan(&file), 2, &["machine.json", "limit of 256 MiB"]);
}

#[test]
#[cfg(feature = "installer")]
fn plans() {
    let top = Workshop::new();
    let (home, file) = (top.directory("home"), top.directory("top").join("plan.json"));
    let install = || {
        let arguments = ["install", "--offline", "--yes", "--plan"];
        capped(tool(PRODUCT).args(arguments).arg(&file).env("HOME", &home), (300, 30))
    };
    write(&file, repeated(r#"{"schema": 7}"#, " ", 64 * MIB - 1));
    assert_says(&install(), 2, &["plan.json", "it has schema 7"]);
    write(&file, repeated(r#"{"schema": 1, "later": "#, "[", MIB));
    assert_says(&install(), 2, &["plan.json", "EOF while parsing"]);
    make_sparse(&file, 100_000 * MIB);
    assert_says(&install(), 2, &["plan.json", "larger than 64 M"]);
}

/// Real device code has a header every few pages, and reading one brings the pages around it into memory.
#[test]
fn a_library_of_500_megabytes_takes_less_than_50() {
    const SIZE: u64 = 500 << 20;
    const STEP: u64 = 128 << 10;
    let (workshop, time) = (Workshop::new(), oclenv_testdata::part("gnu-time").join("usr/bin/time"));
    let loader = oclenv_testdata::part("ocl-icd").join("usr/lib/x86_64-linux-gnu");
    let rows = [
        (".data.rel.ro", vec![], ""),
        (".rodata", b"\0/usr/bin/clang-15\0x86_64-pc-linux-gnu\0".to_vec(), ""),
        (".nv_fatbin", crafted::fatbin(90, STEP as u32), "sm_90"),
        (".nv_fatbin", vec![], ""),
        (".hip_fatbin", crafted::bundle("gfx90a", STEP), "gfx90a"),
        (".hip_fatbin", crafted::compressed_bundle(Method::Zstd, 0), "gfx90a"),
    ];
    for_each_row(&workshop, 0..rows.len(), |&row, top| {
        let ((section, piece, target), library) = (&rows[row], top.join("libpocl.so.2"));
        let source = crafted::section_source(section) + "void clGetExtensionFunctionAddress(void) {}";
        Elf::library(&workshop).soname("libamdhip64.so.6").link(&top.join("libamdhip64.so.6"));
        let linked = Elf::library(&workshop).source(&source, "-fPIC").soname("libpocl.so.2");
        linked.needs(["libamdhip64.so.6"]).runpath("$ORIGIN").link(&library);
        crafted::fill_section(&library, SIZE, (0..SIZE / STEP).map(|index| (index * STEP, piece.clone())));
        write(&top.join("vendors/pocl.icd"), text(&library));
        for (arguments, phrase) in [
            ("check --binary libpocl.so.2", *target),
            ("tree libpocl.so.2", "libamdhip64.so.6 => /"),
            ("why clGetPlatformIDs --binary libpocl.so.2", "libamdhip64.so.6 does not define it"),
            ("why ./libpocl.so.2", "finds"),
            ("scan", "libpocl.so.2"),
            ("check opencl --for run", "libpocl.so.2"),
        ] {
            let mut command = tool(&time);
            command.args(["--quiet", "--format=%M", "--output=peak", PRODUCT]).args(arguments.split(' '));
            command.env("LD_LIBRARY_PATH", &loader).env("OCL_ICD_VENDORS", top.join("vendors")).current_dir(top);
            let finished = capped(&mut command, TO_READ);
            let kilobytes: u64 = fs::read_to_string(top.join("peak")).unwrap().trim().parse().unwrap();
            assert!(kilobytes < 50_000 && finished.stdout.contains(phrase), "{kilobytes} kB: {finished:#?}");
        }
        fs::remove_file(library).unwrap();
    });
}
