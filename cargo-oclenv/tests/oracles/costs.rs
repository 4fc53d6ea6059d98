//! What a command asks of the file system, as strace counts it, and what it keeps between two questions.

use std::path::{Path, PathBuf};
use std::process::Command;

use oclenv::sdk::installed::RECEIPT;
use oclenv::{Host, Request, Stages};
use oclenv_testdata::file_calls;

use crate::support::elf::Elf;
use crate::support::process::{PRODUCT, Run, tool};
use crate::support::workshop::{Workshop, text, write};

fn at_home(home: &Path, args: &[&str]) -> Command {
    let mut command = tool(PRODUCT);
    command.args(args).env("HOME", home).current_dir(home);
    command
}

#[test]
fn no_command_walks_the_home_directory() {
    let workshop = Workshop::new();
    let home = workshop.directory("home");
    for dir in ["private", ".local/share/private", ".local/lib/private", ".cache/private", "projects/private"] {
        write(&home.join(dir).join("lib/libOpenCL.so.1"), "");
    }
    let commands: [&[&str]; 8] = [
        &["check"],
        &["check", "opencl", "cuda", "rocm", "oneapi"],
        &["scan"],
        &["why", "libOpenCL.so.1"],
        &["env"],
        &["flags", "opencl", "cudart"],
        &["container", "--runtime", "docker"],
        &["snapshot"],
    ];
    for args in commands {
        let calls = file_calls(&at_home(&home, args));
        assert!(
            calls.iter().any(|call| call.contains("statx(AT_FDCWD, \"/etc/ld.so.cache")),
            "{args:?} looked for nothing: {calls:#?}"
        );
        let lists_home = |call: &str| call.contains(&format!("\"{}\"", text(&home))) && call.contains("O_DIRECTORY");
        let nosy: Vec<_> = calls.iter().filter(|call| call.contains("private") || lists_home(call)).collect();
        assert!(nosy.is_empty(), "{args:?}: {nosy:#?}");
    }
}

/// Asserts that the second hundred of something costs no more calls than the first.
fn assert_linear(what: &str, command_for: impl Fn(&Path, usize) -> Command) {
    let workshop = Workshop::new();
    let [one, hundred, two_hundred] =
        [1, 101, 201].map(|count| file_calls(&command_for(&workshop.directory(&count.to_string()), count)).len());
    let (first, second) = (hundred - one, two_hundred - hundred);
    // Threads make a few calls of their own, and a long directory takes more than one read.
    assert!(first >= 100 && second <= first + first / 20, "{what}: {one}, {hundred} and {two_hundred} calls");
}

#[test]
fn calls_grow_no_faster_than_search_directories() {
    assert_linear("directories", |home, count| {
        let dirs: Vec<_> = (0..count).map(|at| home.join(format!("{at}/lib"))).collect();
        dirs.iter().for_each(|dir| write(&dir.join("libother.so"), ""));
        let mut command = at_home(home, &["check", "opencl", "cudart", "--for", "run"]);
        command.env("LD_LIBRARY_PATH", std::env::join_paths(dirs).unwrap());
        command
    });
}

#[test]
fn calls_grow_no_faster_than_sdks() {
    assert_linear("toolkits", |home, count| {
        for prefix in (0..count).map(|at| home.join(format!(".local/share/oclenv/installs/cuda-{at}"))) {
            write(&prefix.join(RECEIPT), "");
            write(&prefix.join("include/cuda.h"), "#define CUDA_VERSION 12040\n");
        }
        assert_eq!(at_home(home, &["scan"]).finish().stdout.matches("12.4").count(), count);
        at_home(home, &["scan"])
    });
}

#[test]
fn calls_grow_no_faster_than_binaries() {
    assert_linear("binaries", |home, count| {
        (0..count).for_each(|at| write(&home.join(format!("bin/{at}")), std::fs::read("/bin/true").unwrap()));
        at_home(home, &["check", "--binary", "bin"])
    });
}

/// One host is asked under several environments, as the resolver asks it.
#[test]
fn a_library_that_has_bound_once_is_bound_again_beside_other_files() {
    let workshop = Workshop::new();
    let [whole, lacking, user] = ["whole", "lacking", "user"].map(|name| workshop.directory(name));
    for (dir, source) in [(&whole, "int count;"), (&lacking, "int other;")] {
        Elf::library(&workshop).source(source, "-fPIC").soname("libapi.so").link(&dir.join("libapi.so"));
    }
    let source = "extern int count; int get(void) { return count; }";
    Elf::library(&workshop).source(source, "-fPIC").needs(["libapi.so"]).link(&user.join("libuser.so"));
    let program = user.join("app");
    Elf::program(&workshop).needs(["libuser.so"]).link(&program);

    let (host, request) =
        (Host::live(), Request { binaries: vec![program.clone()], stages: Stages::Run, ..Request::default() });
    for (dir, works) in [(&whole, true), (&lacking, false), (&whole, true)] {
        let path = std::env::join_paths::<_, &PathBuf>([dir, &user]).unwrap();
        assert_eq!(tool(&program).env("LD_LIBRARY_PATH", &path).finish().succeeded(), works);
        let report = oclenv::check(&host.with_variables([("LD_LIBRARY_PATH".into(), Some(path))]), &request);
        assert_eq!(report.has_errors(), !works, "{report:#?}");
    }
}

#[test]
fn a_version_is_found_wherever_it_stands_in_a_long_header() {
    let (workshop, mut random) = (Workshop::new(), fastrand::Rng::with_seed(1));
    // Only the first 32 KiB are read at first, and the macro may straddle their end.
    for offset in (32_740..32_780).chain((0..20).map(|_| random.usize(..100_000))) {
        let path = workshop.directory("include").join(format!("{offset}.h"));
        let comment = format!("/*\n#define VERSION 1\n{}*/\n", " ".repeat(offset.saturating_sub(24)));
        write(&path, format!("{comment}#define VERSION 12090\n{}", "int filler;\n".repeat(4000)));
        assert_eq!(Host::live().header_number(&path, "VERSION"), Some(12090), "at {offset}");
    }
}
