//! The commands that judge, list and explain.

use std::path::{Path, PathBuf};

use oclenv_testdata::{part, system_elf_files};

use super::machine::GDB;
use super::{Contender, Machine, Row, row};

const FIND_OPENCL: &str = "CMake's FindOpenCL";

pub(super) const ROWS: &[Row] = &[
    row("`--version`", "`true`", |machine| [machine.ours(&["--version"]), machine.run("true", &[])]),
    row("`check opencl --for run`", "`clinfo -l`", |machine| {
        [machine.ours(&["check", "opencl", "--for", "run"]).prints("libpocl"), machine.clinfo(&["-l"])]
    }),
    row("`check opencl`", FIND_OPENCL, |machine| against_cmake(machine, &["opencl"], "opencl: no problems")),
    row("`check opencl`, every SDK", FIND_OPENCL, |machine| {
        against_cmake(machine.with_every_sdk(), &["opencl"], "opencl: no problems")
    }),
    row("`check` of four stacks, every SDK", FIND_OPENCL, |machine| {
        against_cmake(machine.with_every_sdk().repaired(), &[], "opencl, cuda, rocm and oneapi: no problems")
    }),
    row("`check` that tries a repair, every SDK", FIND_OPENCL, |machine| {
        against_cmake(machine.with_every_sdk(), &[], "repair this shell's environment")
    }),
    row("`check --probe`", "`clinfo`", |machine| {
        [machine.ours(&["check", "opencl", "--for", "run", "--probe"]).prints("no problems"), machine.clinfo(&[])]
    }),
    row("`check --binary`, gdb", "`ldd -r`", |machine| against_ldd(&machine, &[GDB.into()])),
    row("`check --binary`, system files", "`ldd -r`", |machine| against_ldd(&machine, &system_elf_files())),
    row("`tree`, gdb", "`libtree -vv`", |machine| against_libtree(&machine, &[GDB.into()])),
    row("`tree`, system files", "`libtree -vv`", |machine| against_libtree(&machine, &system_elf_files())),
    row("`scan`", "`clinfo`", |machine| [machine.ours(&["scan"]).prints("libpocl"), machine.clinfo(&[])]),
    row("`scan`, every SDK", "`clinfo`", |machine| {
        [machine.clone().with_every_sdk().ours(&["scan"]).prints("oneAPI").prints("ROCm"), machine.clinfo(&[])]
    }),
    row("`why libOpenCL.so`", "`cc -Wl,--trace`", |machine| {
        machine.write("app.c", "int main(void) { return 0; }");
        let link = machine.run("cc", &["app.c", "-lOpenCL", "-Wl,--trace"]);
        [machine.ours(&["why", "libOpenCL.so"]), link].map(|contender| contender.prints("/libOpenCL.so"))
    }),
    row("`snapshot`", "`clinfo`", |machine| [machine.ours(&["snapshot"]).prints("libpocl"), machine.clinfo(&[])]),
    row("`explain CODE`", "`rustc --explain`", |machine| {
        let rustc = machine.run(Path::new(env!("CARGO")).with_file_name("rustc"), &["--explain", "E0308"]);
        [machine.ours(&["explain", "icd-dangling"]).prints("icd-dangling"), rustc]
    }),
    row("`explain --log`, 100 kB", "`grep -i`, same patterns", |machine| against_grep(&machine, 100_000)),
    row("`explain --log`, 100 MB", "`grep -i`, same patterns", |machine| against_grep(&machine, 100_000_000)),
];

fn against_cmake(machine: Machine, needs: &[&str], verdict: &str) -> [Contender; 2] {
    [machine.ours(&["check"]).args(needs).prints(verdict), machine.cmake("OpenCL")]
}

/// Some system plugins lack a library that their host brings, which both sides report.
pub(super) fn check_binaries(machine: &Machine, files: &[PathBuf]) -> Contender {
    let options = files.iter().flat_map(|file| [Path::new("--binary"), file]);
    machine.ours(&["check"]).args(options).prints("ELF file").ends_with(&[0, 1])
}

pub(super) fn ldd(machine: &Machine, files: &[PathBuf]) -> Contender {
    machine.run("ldd", &["-r"]).args(files).prints("libc.so.6").ends_with(&[0, 1])
}

pub(super) fn libtree(machine: &Machine, files: &[PathBuf]) -> Contender {
    const MISSING_LIBRARY: i32 = 28;
    let libtree = machine.run(part("libtree").join("usr/bin/libtree"), &["-vv"]);
    libtree.args(files).prints("libc.so.6").ends_with(&[0, MISSING_LIBRARY])
}

fn against_ldd(machine: &Machine, files: &[PathBuf]) -> [Contender; 2] {
    [check_binaries(machine, files), ldd(machine, files)]
}

fn against_libtree(machine: &Machine, files: &[PathBuf]) -> [Contender; 2] {
    let last = files.last().unwrap().file_name().unwrap().to_str().unwrap();
    [machine.ours(&["tree"]).args(files).prints("libc.so.6").prints(last).ends_with(&[0, 1]), libtree(machine, files)]
}

/// A CI log of this many bytes, with one error at its end.
pub(super) fn explain_log(machine: &Machine, size: usize) -> Contender {
    let noise = "2027-01-01T10:00:00.000Z \x1b[1m\x1b[32m   Compiling\x1b[0m some-crate v1.2.3\r\n\
                 2027-01-01T10:00:00.100Z [ 42%] Building CXX object src/CMakeFiles/app.dir/main.cpp.o\r\n";
    machine.write("log", noise.repeat(size / noise.len()) + LOGGED_ERROR);
    machine.ours(&["explain", "--log", "log"]).prints(LOGGED_ERROR).ends_with(&[0, 1])
}

const LOGGED_ERROR: &str = "cannot find -lOpenCL";

/// grep gets the longest text of each pattern, so that it need not use a regular expression.
fn against_grep(machine: &Machine, size: usize) -> [Contender; 2] {
    let patterns = oclenv::rules::all().flat_map(|rule| rule.symptoms).flat_map(|symptom| symptom.patterns);
    let texts = patterns.filter_map(|pattern| pattern.split('*').max_by_key(|text| text.len()));
    machine.write("patterns", Vec::from_iter(texts).join("\n"));
    [explain_log(machine, size), machine.run("grep", &["-iFf", "patterns", "log"]).prints(LOGGED_ERROR)]
}
