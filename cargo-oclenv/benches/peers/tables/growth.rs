//! Each job against itself on a smaller input.

use std::fs;

use oclenv_testdata::{part, system_elf_files};

use super::diagnosing::{check_binaries, explain_log};
use super::{Contender, Machine, Row, row};

pub(super) const ROWS: &[Row] = &[
    row("`check --binary`, a 500 MB library", "16 kB", |machine| both(&machine, [500_000_000, 1], large_library)),
    row("`check --binary`, 1,000 files", "100", |machine| both(&machine, [1000, 100], many_binaries)),
    row("`check opencl`, 1,000 search directories", "100", |machine| both(&machine, [1000, 100], many_directories)),
    row("`scan`, 100 toolkits", "10", |machine| {
        both(&machine, [100, 10], |machine, count| with_toolkits(machine, count).ours(&["scan"]).prints("cuda-9"))
    }),
    row("`check cuda --for build`, 100 toolkits", "10", |machine| {
        both(&machine, [100, 10], |machine, count| {
            with_toolkits(machine, count).ours(&["check", "cuda", "--for", "build"]).prints("cuda").ends_with(&[1])
        })
    }),
    row("`diff`, 1,000 snapshots", "100", |machine| both(&machine, [1000, 100], many_snapshots)),
    row("`explain --log`, 100 MB", "10 MB", |machine| {
        both(&machine, [100_000_000, 10_000_000], |machine, size| explain_log(&machine, size))
    }),
];

fn both(machine: &Machine, sizes: [usize; 2], job: fn(Machine, usize) -> Contender) -> [Contender; 2] {
    sizes.map(|size| job(machine.moved_to(&size.to_string()), size))
}

fn large_library(machine: Machine, bytes: usize) -> Contender {
    machine.write(
        "large.s",
        format!(".section .note.GNU-stack\n.section .rodata\n.globl bulk\nbulk: .fill {bytes}, 1, 1\n"),
    );
    machine.run("cc", &["-shared", "large.s", "-o", "liblarge.so"]).output();
    check_binaries(&machine, &["liblarge.so".into()]).prints("no problems")
}

/// Evenly spread over the system's files, so that both sizes have the same mix.
fn many_binaries(machine: Machine, count: usize) -> Contender {
    let files = system_elf_files();
    assert!(files.len() >= count, "the system has only {} ELF files", files.len());
    check_binaries(&machine, &Vec::from_iter((0..count).map(|at| files[at * files.len() / count].clone())))
}

fn many_directories(machine: Machine, count: usize) -> Contender {
    let dirs: Vec<_> = (0..count).map(|at| machine.home.join(format!("{at}/lib"))).collect();
    dirs.iter().for_each(|dir| fs::create_dir_all(dir).unwrap());
    let machine =
        ["LD_LIBRARY_PATH", "LIBRARY_PATH"].into_iter().fold(machine, |it, name| it.with_first(name, dirs.clone()));
    machine.ours(&["check", "opencl"]).prints("no problems")
}

/// Each has its own copy of the real runtime and its header.
fn with_toolkits(machine: Machine, count: usize) -> Machine {
    let real = part("conda-cuda12").join("targets/x86_64-linux");
    for prefix in (0..count).map(|at| machine.new_install(&format!("cuda-{at}"))) {
        for file in ["lib/libcudart.so.12", "include/cuda_runtime_api.h"] {
            fs::create_dir(prefix.join(file).with_file_name("")).unwrap();
            fs::copy(real.join(file), prefix.join(file)).unwrap();
        }
    }
    machine
}

/// One machine in fifty lacks a library.
fn many_snapshots(machine: Machine, count: usize) -> Contender {
    for at in 0..count {
        let name = if at % 50 == 7 { "h100-container-without-nvvm.json" } else { "h100-container.json" };
        let snapshot = fs::read(oclenv_testdata::directory().join("snapshots").join(name)).unwrap();
        machine.write(&format!("fleet/{at}.json"), snapshot);
    }
    let sound = format!("{} of {count}", count - count / 50);
    machine.ours(&["diff", "fleet"]).prints(&sound).prints("libnvidia-nvvm").ends_with(&[0, 1])
}
