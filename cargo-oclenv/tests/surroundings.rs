//! Every command, in surroundings that it may not take for granted, ends clearly and with the right status.

#![cfg(all(target_os = "linux", feature = "installer"))]

use oclenv_testdata::{Output, Status, System};

/// What a command takes from its surroundings.
#[derive(Clone, Copy, PartialEq)]
enum Uses {
    Stdout,
    Compiler,
    /// The ICD loader's file.
    Loader,
    /// A directory of ours in the user's home.
    Home,
    /// `/proc`, to start itself as a probe.
    Proc,
}
use Uses::*;

/// Each succeeds in the system of [`system`]. `~` is spelt out before a test changes anything.
const COMMANDS: &[(&str, &[Uses])] = &[
    ("check", &[Stdout, Loader]),
    ("check opencl --for build", &[Stdout, Loader, Compiler]),
    ("check opencl --for run --format json", &[Stdout, Loader]),
    ("check opencl --for run --probe", &[Stdout, Loader, Proc]),
    ("check --binary ~/app", &[Stdout, Loader]),
    ("check opencl --snapshot ~/a.json", &[Stdout]),
    ("scan", &[Stdout, Loader]),
    ("tree ~/app", &[Stdout, Loader]),
    ("why libOpenCL.so.1", &[Stdout, Loader]),
    ("link -- cc ~/app.c -o ~/linked -lOpenCL", &[Stdout, Loader, Compiler]),
    ("flags opencl", &[Stdout, Loader, Compiler]),
    ("env opencl --for run --format json", &[Stdout, Loader]),
    ("run opencl --for run -- /bin/true", &[Loader]),
    ("container opencl --runtime bwrap", &[Stdout, Loader, Home]),
    ("snapshot", &[Stdout, Loader]),
    ("diff ~/a.json ~/a.json", &[Stdout]),
    ("init opencl --print", &[Stdout]),
    ("init opencl --path ~/made-sys", &[]),
    ("plan opencl --for run --offline", &[Stdout, Loader, Home]),
    ("install opencl --for run --offline --yes", &[Loader, Home, Proc]),
    ("uninstall --all", &[Home]),
    ("explain library-not-found", &[Stdout]),
    ("explain --log ~/log", &[Stdout, Loader]),
    ("completions bash", &[Stdout]),
    ("--help", &[Stdout]),
];

const LOADER: &str = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1";

fn system() -> System {
    let shrink = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shrink.c");
    let builder = System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).show(shrink, "/opt/shrink.c");
    let system = builder
        .share("/dev/full", "/dev/full")
        .build("ocl_icd_dev; device_driver vendor; app; app_source; echo 'cannot find -lOpenCL' >log");
    system.run("cargo-oclenv snapshot -o a.json").assert_success();
    system
}

/// Gives each command, with what it uses, to `is_right`, and shows every output that it refuses.
fn for_each_command(run: impl Fn(&str) -> Output, is_right: impl Fn(&Output, &str, &[Uses]) -> bool) {
    let wrong = COMMANDS.iter().filter_map(|(arguments, uses)| {
        let mut output = run(&format!("/usr/local/bin/cargo-oclenv {}", arguments.replace('~', "/home/user")));
        let is_wrong = output.stderr.contains("panicked") || !is_right(&output, arguments, uses);
        output.stdout = output.stdout.chars().take(1000).collect();
        is_wrong.then(|| format!("{output}\n\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

fn ends(output: &Output, code: i32, words: &str) -> bool {
    output.status == Status::Exited(code) && (output.stdout.contains(words) || output.stderr.contains(words))
}

#[test]
fn the_table_has_every_command() {
    let help = std::process::Command::new(env!("CARGO_BIN_EXE_cargo-oclenv")).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let listed = help.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    for name in listed.filter(|&name| name != "help") {
        assert!(COMMANDS.iter().any(|(arguments, _)| arguments.split(' ').next() == Some(name)), "{name}");
    }
}

#[test]
fn nobody_reading_stdout_leaves_the_verdict_as_it_is() {
    let system = system();
    let closed_pipe = "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-;";
    for_each_command(|command| system.run(&format!("{closed_pipe} {command} >&4")), |output, _, _| output.success());
    for_each_command(|command| system.run(&format!("{command} <&- >&- 2>&-")), |output, _, _| output.success());
    let broken = system.run(&format!("{closed_pipe} cargo-oclenv check cuda >&4"));
    assert_eq!(broken.status, Status::Exited(1), "{broken}");
}

#[test]
fn a_full_stdout_is_a_failure() {
    let system = system();
    for_each_command(
        |command| system.run(&format!("{command} >/dev/full")),
        |output, _, uses| if uses.contains(&Stdout) { ends(output, 2, "No space left") } else { output.success() },
    );
}

#[test]
fn an_empty_environment_lacks_only_a_home_and_a_linker() {
    const NO_LINKER: &str = "cannot find 'ld'";
    let system = system();
    let real = system.run("env -i /usr/bin/cc app.c -o linked -lOpenCL");
    assert!(ends(&real, 1, NO_LINKER), "{real}");
    for_each_command(
        |command| system.run(&format!("env -i {command}")),
        |output, arguments, uses| match uses.contains(&Home) {
            true => ends(output, 2, "HOME"),
            false if arguments.starts_with("link") => ends(output, 1, NO_LINKER),
            false => output.success(),
        },
    );
}

#[test]
fn a_missing_compiler_is_named_by_what_builds() {
    let system = system();
    system.run_as_root("rm /usr/bin/{cc,gcc,ld}").assert_success();
    for_each_command(
        |command| system.run(command),
        |output, arguments, uses| match uses.contains(&Compiler) {
            // It cannot judge a link that it cannot try.
            true if arguments.starts_with("link") => ends(output, 2, "`cc`"),
            true => ends(output, 1, "`cc`"),
            false => output.success(),
        },
    );
}

fn without_proc(system: &System, command: &str) -> Output {
    let hide = "mount -n -t tmpfs none /proc; [ ! -d /sys ] || rmdir /sys";
    system.run_as_root(&format!("exec unshare --mount sh -ec '{hide}; {command}'"))
}

#[test]
fn only_a_probe_needs_proc_and_nothing_needs_sys() {
    let system = system();
    for_each_command(
        |command| without_proc(&system, command),
        |output, _, uses| if uses.contains(&Proc) { ends(output, 2, "/proc") } else { output.success() },
    );
}

#[test]
fn without_proc_a_program_has_no_origin() {
    let system = system();
    let build =
        "library lib/libf.so \"$(defines f)\"; program near \"$(calls f)\" lib/libf.so '-Wl,-rpath,$ORIGIN/lib'";
    system.run_as_root(&format!("{build}; ./near; cargo-oclenv check --binary near")).assert_success();
    let (real, ours) = (without_proc(&system, "./near"), without_proc(&system, "cargo-oclenv check --binary near"));
    assert!(ends(&real, 127, "libf.so") && ends(&ours, 1, "/proc is not mounted"), "{real}\n{ours}");
}

#[test]
fn a_deleted_working_directory_is_empty() {
    let system = system();
    let run = |command: &str| system.run(&format!("mkdir gone && cd gone && rmdir ../gone && {command}"));
    for_each_command(run, |output, _, _| output.success());
    // Each of these paths would lead somewhere from the root.
    for (command, code, words) in [
        ("cargo-oclenv tree bin/sh", 2, "bin/sh does not exist"),
        ("cargo-oclenv check --binary usr/bin", 2, "usr/bin does not exist"),
        ("LD_LIBRARY_PATH=usr/lib/x86_64-linux-gnu/gconv cargo-oclenv why UTF-16.so", 1, "does not find"),
        ("cargo-oclenv init opencl", 2, "cannot write /proc/self/cwd/"),
    ] {
        let output = run(command);
        assert!(ends(&output, code, words), "{output}");
    }
}

#[test]
fn a_library_that_shrinks_is_named_and_a_report_starts_again() {
    let system = system();
    system
        .run_as_root(&format!("cc -shared -fPIC /opt/shrink.c -o /opt/shrink.so; cp {LOADER} whole"))
        .assert_success();
    // The first length takes the headers, and the second only what they point to.
    for length in [0, 4096] {
        let shrink = format!("cp whole {LOADER}; SHRINK={LOADER} SHRINK_TO={length} LD_PRELOAD=/opt/shrink.so");
        for_each_command(
            |command| system.run_as_root(&format!("{shrink} {command}")),
            |output, arguments, uses| match arguments.split(' ').next().unwrap() {
                _ if !uses.contains(&Loader) => output.success(),
                _ if !output.stderr.contains("/libOpenCL.so") || !output.stderr.contains(" shrank while") => false,
                // To a linker, an empty file is a script that names nothing.
                _ if length == 0 && arguments.ends_with("--for build") => output.success(),
                "check" | "tree" | "why" => ends(output, 1, if length == 0 { "is empty" } else { "is truncated" }),
                "scan" => ends(output, 0, "missing  libOpenCL.so.1"),
                _ => output.status == Status::Exited(2) && output.stdout.is_empty(),
            },
        );
    }
}
