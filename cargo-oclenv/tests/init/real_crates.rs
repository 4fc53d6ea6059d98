//! Generated crates, built by Cargo against real packages. All share one target directory.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use oclenv_testdata::part;
use tempfile::TempDir;

use crate::support::{DEBIAN_LIBRARIES, PRODUCT, Variables, init, prefix_with_loader, succeeded, write};

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../resolver");
const KINDS: [(&str, &[&str]); 2] = [("standalone", &[]), ("backed", &["--library-path", LIBRARY])];

fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated")
}

/// A command with none of the variables that name SDKs, or that Cargo sets for tests.
fn command(program: impl AsRef<OsStr>, dir: &Path, variables: Variables) -> Command {
    let is_kept = |name: &str| ["PATH", "HOME", "CARGO_HOME"].contains(&name) || name.starts_with("RUSTUP");
    let mut command = Command::new(program);
    command.current_dir(dir).env_clear().envs(std::env::vars().filter(|(name, _)| is_kept(name)));
    command.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
    command.env("CARGO_TARGET_DIR", target_dir()).env("OCLENV_HOME", dir.join("../home"));
    command.envs(variables.iter().copied());
    command
}

#[track_caller]
fn cargo(dir: &Path, variables: Variables, args: &str) -> String {
    succeeded(command(env!("CARGO"), dir, variables).args(args.split(' ')).output().unwrap())
}

fn new_crate(scratch: &TempDir, name: &str, args: &[&str], kind: &[&str]) -> PathBuf {
    succeeded(init(scratch.path(), &[args, kind, &["--path", name]].concat()));
    scratch.path().join(name)
}

/// Both kinds pass their smoke test, and `check` finds the library too.
/// A crate on a library that no registry has cannot be packaged.
fn passes(name: &str, args: &[&str], variables: Variables) {
    let scratch = tempfile::tempdir().unwrap();
    for (kind_name, kind) in KINDS {
        let dir = new_crate(&scratch, &format!("{name}-{kind_name}-sys"), args, kind);
        assert!(cargo(&dir, variables, "test --test smoke").contains("1 passed"));
        let checked = command(PRODUCT, &dir, variables).arg("check").output().unwrap();
        let report = String::from_utf8_lossy(&checked.stdout);
        let false_alarms = ["[library-not-found]", "[loader-not-found]", "[toolkit-off-load-path]", "[link-"];
        assert!(report.contains(": checked ") && !false_alarms.iter().any(|code| report.contains(code)), "{report}");
        cargo(&dir, variables, "clippy --all-targets -- -D warnings");
        if kind.is_empty() {
            cargo(&dir, variables, "package");
        }
    }
}

#[test]
fn opencl_with_no_link_name() {
    let prefix = tempfile::tempdir().unwrap();
    prefix_with_loader(prefix.path());
    passes("opencl", &["opencl@2.0"], &[("OPENCL_ROOT", prefix.path())]);
}

#[test]
fn a_link_attribute_needs_no_link_name() {
    let (scratch, cuda) = (tempfile::tempdir().unwrap(), part("conda-cuda13"));
    let prefix = scratch.path().join("prefix");
    prefix_with_loader(&prefix);
    let libraries = [
        ("OpenCL", "clUnloadCompiler", &["opencl"][..], ("OPENCL_ROOT", &*prefix)),
        ("cudart", "cudaGetLastError", &["cudart", "--static"], ("CUDA_HOME", &cuda)),
    ];
    for (library, function, args, root) in libraries {
        for (kind_name, kind) in KINDS {
            let name = format!("attribute-{}-{kind_name}", args[0]);
            let dir = scratch.path().join(&name);
            write(dir.join("Cargo.toml"), format!("[package]\nname = '{name}'\nedition = '2024'\n"));
            let declaration =
                format!("#[link(name = {library:?})] unsafe extern \"C\" {{ safe fn {function}() -> i32; }}");
            write(
                dir.join("src/main.rs"),
                format!("{declaration} fn main() {{ print!(\"gave {{}}\", {function}()); }}"),
            );
            new_crate(&scratch, &name, args, kind);
            assert!(cargo(&dir, &[root], "run --quiet").contains("gave "));
        }
    }
}

#[test]
fn cudart_from_wheels() {
    passes("cudart", &["cuda@12"], &[("VIRTUAL_ENV", &part("wheel-cuda12"))]);
}

#[test]
fn static_cudart_from_conda() {
    passes("static", &["cudart", "--static"], &[("CUDA_HOME", &part("conda-cuda13"))]);
}

#[test]
fn hip() {
    passes("hip", &["rocm"], &[("ROCM_PATH", &part("conda-hip"))]);
}

#[test]
fn level_zero() {
    passes("ze", &["ze_loader@1"], &[("LIBRARY_PATH", &part("debian-level-zero").join(DEBIAN_LIBRARIES))]);
}

/// The wheels have no `libcuda`, so only the stub in the repaired environment lets this link.
#[test]
fn a_standalone_script_follows_the_repaired_environment() {
    let (scratch, wheels) = (tempfile::tempdir().unwrap(), part("wheel-cuda12"));
    let dir = new_crate(&scratch, "driver-sys", &["cuda-driver"], &[]);
    let mut run = command(PRODUCT, &dir, &[("VIRTUAL_ENV", &wheels)]);
    succeeded(run.args(["run", "cuda", "--", env!("CARGO"), "test", "--no-run"]).output().unwrap());
}

#[test]
fn the_library_makes_a_driver_stub_and_writes_only_in_out_dir() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = new_crate(&scratch, "stub-sys", &["cuda-driver"], KINDS[1].1);
    cargo(&dir, &[("VIRTUAL_ENV", &part("wheel-cuda12"))], "test --no-run");
    assert!(!scratch.path().join("home").exists());
}

#[test]
fn only_a_change_of_sdk_rebuilds() {
    let scratch = tempfile::tempdir().unwrap();
    let [old, new] = ["conda-cuda12", "conda-cuda13"].map(part);
    for (kind_name, kind) in KINDS {
        let name = format!("rerun-{kind_name}-sys");
        let dir = new_crate(&scratch, &name, &["cudart"], kind);
        let rebuilds = |variables: Variables| cargo(&dir, variables, "build").contains(&format!("Compiling {name}"));
        assert!(rebuilds(&[("CUDA_HOME", &old)]));
        assert!(!rebuilds(&[("CUDA_HOME", &old), ("UNRELATED", &new)]));
        assert!(rebuilds(&[("CUDA_HOME", &new)]));
    }
}

/// The loader is conda's, which knows its own prefix's drivers. CUDA's directory has another, and comes first on `-L`.
#[test]
fn a_binary_two_crates_downstream_runs_a_kernel_with_no_variable() {
    let (prefix, cuda) = (part("conda-intel-opencl"), part("conda-cuda12").join("targets/x86_64-linux/lib"));
    for (kind_name, kind) in KINDS {
        let (scratch, sys) = (tempfile::tempdir().unwrap(), format!("kernel-{kind_name}-sys"));
        new_crate(&scratch, &sys, &["opencl"], kind);
        let package = |name: &str, tables: &str| {
            let head = format!("[package]\nname = '{name}-{kind_name}'\nedition = '2021'\n[dependencies]\n");
            write(scratch.path().join(name).join("Cargo.toml"), head + tables);
        };
        let on_sys = format!("sys = {{ package = '{sys}', path = '../{sys}' }}\n");
        package("middle", &on_sys);
        write(scratch.path().join("middle/src/lib.rs"), include_str!("kernel.rs.in"));
        let (tables, run_path) = if kind.is_empty() {
            let variable = format!("DEP_{}_RUN_PATH", sys.to_uppercase().replace('-', "_"));
            (
                on_sys,
                format!("println!(\"cargo:rustc-link-arg=-Wl,-rpath,{{}}\", std::env::var({variable:?}).unwrap());"),
            )
        } else {
            let tables = format!("[build-dependencies]\noclenv = {{ path = {LIBRARY:?}, default-features = false }}");
            (tables, "oclenv::BuildScript::new([\"opencl\"]).add_run_path().unwrap();".into())
        };
        package("app", &format!("middle = {{ package = 'middle-{kind_name}', path = '../middle' }}\n{tables}"));
        let app = scratch.path().join("app");
        let search = format!("println!(\"cargo:rustc-link-search=native={}\");", cuda.display());
        write(app.join("build.rs"), format!("fn main() {{ {search} {run_path} }}"));
        write(app.join("src/main.rs"), "fn main() { print!(\"{}\", middle::triple(14)); }");
        cargo(&app, &[("OPENCL_ROOT", &prefix)], "build");
        let mut binary = Command::new(target_dir().join(format!("debug/app-{kind_name}")));
        assert_eq!(succeeded(binary.env_clear().current_dir(&scratch).output().unwrap()), "42");
    }
}
