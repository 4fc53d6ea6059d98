//! The library's jobs. Each is the first call in a new process, as in a build script, and only that call is timed.

use std::path::{Path, PathBuf};
use std::time::Instant;

use oclenv::resolve::Linkage;
use oclenv::search::dynamic::DynamicLoaders;
use oclenv::{BuildScript, Host, Request, Stages};
use oclenv_testdata::system_elf_files;

use super::diagnosing::{ldd, libtree};
use super::machine::GDB;
use super::{Contender, Machine, Row, row};

/// Makes this program do one job.
pub const OPTION: &str = "--library";

pub(super) const ROWS: &[Row] = &[
    row("Library: `check`, OpenCL to run", "`clinfo -l`", |machine| {
        [job(&machine, "check-run").prints("0 findings"), machine.clinfo(&["-l"])]
    }),
    row("Library: `check`, OpenCL, every SDK", "CMake's FindOpenCL", |machine| {
        [job(&machine.clone().with_every_sdk(), "check").prints("has errors: false"), machine.cmake("OpenCL")]
    }),
    row("Library: `check`, gdb", "`ldd -r`", |machine| binding(&machine, &[GDB.into()])),
    row("Library: `check`, system files", "`ldd -r`", |machine| binding(&machine, &system_elf_files())),
    row("Library: the closure of gdb", "`libtree -vv`", |machine| {
        [job(&machine, "closure").args([GDB]).prints("libc.so.6"), libtree(&machine, &[GDB.into()])]
    }),
    row("Library: `resolve` and `flags`", "CMake's FindOpenCL", |machine| {
        [job(&machine, "flags").prints("-lOpenCL"), machine.cmake("OpenCL")]
    }),
    row("Library: `BuildScript::link`", "`pkg-config`", |machine| {
        let cargo =
            machine.clone().with("TARGET", oclenv::TARGET).with("HOST", oclenv::TARGET).with("OUT_DIR", &machine.home);
        let peer = machine.run("pkg-config", &["--cflags", "--libs", "OpenCL"]).prints("-lOpenCL");
        [job(&cargo, "build-script").prints("rustc-link-lib"), peer]
    }),
];

fn job(machine: &Machine, name: &str) -> Contender {
    machine.run(std::env::current_exe().expect("this program"), &[OPTION, name]).timing_itself()
}

fn binding(machine: &Machine, files: &[PathBuf]) -> [Contender; 2] {
    [job(machine, "check-run").args(files).prints(&format!("{} binaries", files.len())), ldd(machine, files)]
}

/// Does a job on the files that follow its name, and prints the result and the nanoseconds that it took.
pub fn do_job(args: &[String]) {
    let (name, files) = args.split_first().expect("a job");
    let needs = files.is_empty().then(|| "opencl".parse().unwrap());
    let request = Request { binaries: files.iter().map(PathBuf::from).collect(), ..Request::new(needs) };
    let start = Instant::now();
    println!("{}", result_of(name, &Host::live(), request));
    println!("{}", start.elapsed().as_nanos());
}

fn result_of(job: &str, host: &Host, request: Request) -> String {
    match job {
        "check" => format!("has errors: {}", oclenv::check(host, &request).has_errors()),
        "check-run" => {
            let report = oclenv::check(host, &Request { stages: Stages::Run, ..request });
            format!("{} findings, {} binaries", report.findings.len(), report.binaries)
        }
        "closure" => {
            let path = &request.binaries[0];
            let process = DynamicLoaders::new(host).start(path, host.elf(path).unwrap());
            format!("{:?}", Vec::<&Path>::from_iter(process.startup.closure.iter().map(|&object| process.path(object))))
        }
        "flags" => {
            format!("{:?}", oclenv::resolve::resolve(host, &request).flags(Linkage::Dynamic).unwrap().link_args())
        }
        "build-script" => format!("{} libraries", BuildScript::new(["opencl"]).link().unwrap().libraries.len()),
        _ => panic!("there is no job `{job}`"),
    }
}
