//! Generated crates, built by Cargo against real packages. All share one target directory.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use oclenv_testdata::part;
use tempfile::TempDir;

use crate::support::{DEBIAN_LIBRARIES, PRODUCT, Variables, init, prefix_with_loader, succeeded, write};

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../resolver");
pub const KINDS: [(&str, &[&str]); 2] = [("standalone", &[]), ("backed", &["--library-path", LIBRARY])];

pub fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated")
}

/// A command with none of the variables that name SDKs, or that Cargo sets for tests.
pub fn command(program: impl AsRef<OsStr>, dir: &Path, variables: Variables) -> Command {
    let is_kept = |name: &str| ["PATH", "HOME", "CARGO_HOME"].contains(&name) || name.starts_with("RUSTUP");
    let mut command = Command::new(program);
    command.current_dir(dir).env_clear().envs(std::env::vars().filter(|(name, _)| is_kept(name)));
    command.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
    command.env("CARGO_TARGET_DIR", target_dir()).env("OCLENV_HOME", dir.join("../home"));
    command.envs(variables.iter().copied());
    command
}

#[track_caller]
pub fn cargo(dir: &Path, variables: Variables, args: &str) -> String {
    succeeded(command(env!("CARGO"), dir, variables).args(args.split(' ')).output().unwrap())
}

/// Makes Cargo take published crates from the part that has them, below `dir`.
fn use_vendored_crates(dir: &Path) {
    let vendor = part("rust-crates").join("vendor");
    let config = format!("source.crates-io.replace-with = 'own'\nsource.own.directory = {vendor:?}");
    write(dir.join(".cargo/config.toml"), config);
}

pub fn new_crate(scratch: &TempDir, name: &str, args: &[&str], kind: &[&str]) -> PathBuf {
    succeeded(init(scratch.path(), &[args, kind, &["--path", name]].concat()));
    use_vendored_crates(scratch.path());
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

/// The wheels have no `libcuda`.
#[test]
fn a_script_makes_a_driver_stub_and_writes_only_in_out_dir() {
    let (scratch, wheels) = (tempfile::tempdir().unwrap(), part("wheel-cuda12"));
    for (kind_name, kind) in KINDS {
        let dir = new_crate(&scratch, &format!("stub-{kind_name}-sys"), &["cuda-driver"], kind);
        cargo(&dir, &[("VIRTUAL_ENV", &wheels)], "test --no-run");
        assert!(!scratch.path().join("home").exists());
    }
}

#[test]
fn a_script_follows_the_repaired_environment() {
    let (scratch, wheels) = (tempfile::tempdir().unwrap(), part("wheel-cuda12"));
    let dir = new_crate(&scratch, "driver-sys", &["cuda-driver", "cudart"], &[]);
    let mut run = command(PRODUCT, &dir, &[("VIRTUAL_ENV", &wheels)]);
    succeeded(run.args(["run", "cuda", "--", env!("CARGO"), "test", "--no-run"]).output().unwrap());
}

#[test]
fn only_a_script_with_the_feature_finds_what_pkg_config_names() {
    let scratch = tempfile::tempdir().unwrap();
    let (loader, files) = (prefix_with_loader(&scratch.path().join("sdk")), scratch.path().join("files"));
    // No loader that a machine may have already is of this level.
    let mut bytes = std::fs::read(&loader).unwrap();
    let node = bytes.windows(10).position(|window| window == b"OPENCL_3.0").unwrap();
    bytes[node + 9] = b'1';
    write(loader.clone(), bytes);
    let libs = format!("Libs: -L{} -lOpenCL", loader.parent().unwrap().display());
    write(files.join("OpenCL.pc"), format!("Name: OpenCL\nDescription: A loader\nVersion: 3.1\n{libs}\n"));
    for (kind_name, kind) in KINDS {
        for (options, is_found) in [(&["opencl@3.1"][..], false), (&["--pkg-config"], true)] {
            let dir = new_crate(&scratch, &format!("packaged-{kind_name}-sys"), options, kind);
            for (program, args) in [(env!("CARGO"), ["test", "--test=smoke"]), (PRODUCT, ["check", "--for=build"])] {
                let output = command(program, &dir, &[("PKG_CONFIG_PATH", &files)]).args(args).output().unwrap();
                assert_eq!(output.status.success(), is_found, "{output:?}");
            }
        }
        let dir = scratch.path().join(format!("packaged-{kind_name}-sys"));
        write(dir.join(".cargo/config.toml"), format!("env.PKG_CONFIG_PATH = {files:?}"));
        cargo(&dir, &[], "test --test=smoke");
        succeeded(command(PRODUCT, &dir, &[]).args(["check", "--for=build"]).output().unwrap());
    }
}

/// The variables with which bindgen finds an unpacked libclang, and that finds its own headers.
fn libclang() -> [(&'static str, PathBuf); 3] {
    let (root, libraries) = (part("debian-hipcc"), part("debian-hipcc").join(DEBIAN_LIBRARIES));
    let resources = oclenv::Host::live().glob(root, "usr/lib/llvm-15/lib/clang/15.*").remove(0);
    let args = format!("-resource-dir {}", oclenv::text::quote(resources)).into();
    [("LIBCLANG_PATH", libraries.clone()), ("LD_LIBRARY_PATH", libraries), ("BINDGEN_EXTRA_CLANG_ARGS", args)]
}

#[test]
fn generated_bindings_have_the_level_that_was_asked_for() {
    let (scratch, wheels, libclang) = (tempfile::tempdir().unwrap(), part("wheel-cuda12"), libclang());
    let libclang = libclang.each_ref().map(|(name, dir)| (*name, dir.as_path()));
    let variables = [&libclang[..], &[("VIRTUAL_ENV", &wheels)]].concat();
    let dir = new_crate(&scratch, "bindings-sys", &["opencl@1.2", "cudart", "nvrtc"], &["--bindgen"]);
    // A name from a glob gives way to one that is defined here, but two globs with the same name clash.
    let absent = "mod later { pub const clSVMAlloc: u8 = 0; } use later::*; const _: u8 = clSVMAlloc;";
    let present = "(clCreateImage, CL_DEVICE_TYPE_GPU, cudaMallocAsync, cudaDeviceProp::clone, nvrtcCompileProgram)";
    let test = format!("#![allow(warnings)] use bindings_sys::*; {absent} #[test] fn names() {{ let _ = {present}; }}");
    cargo(&dir, &variables, "clippy --all-targets -- -D warnings");
    cargo(&dir, &variables, "package --registry crates-io");
    write(dir.join("tests/level.rs"), test);
    assert!(cargo(&dir, &variables, "test").contains("3 passed"));
    cargo(
        &dir,
        &[&libclang[..], &[("DOCS_RS", "1".as_ref()), ("CUDA_HOME", "/absent".as_ref())]].concat(),
        "doc --no-deps",
    );
}

/// Each program takes its `-sys` crate from a copy that `init` has been applied to. The loader has no link name.
#[test]
fn published_crates_run_a_kernel() {
    const KERNEL: &str = r#"const KERNEL: &str = "kernel void triple(global uint *number) { *number *= 3; }";"#;
    let (scratch, prefix) = (tempfile::tempdir().unwrap(), part("conda-intel-opencl"));
    let loader = prefix_with_loader(&scratch.path().join("sdk"));
    let vendors = prefix.join("etc/OpenCL/vendors/");
    let variables = [("OPENCL_LIBRARY", &*loader), ("OCL_ICD_VENDORS", &vendors)];
    use_vendored_crates(scratch.path());
    let opencl3 = "opencl3 = '0.12'\nopencl-sys = { version = '0.6', features = ['static'] }";
    for (sys, version, dependencies, main) in [
        ("cl-sys", "0.4.3", "ocl = '0.19'", include_str!("ocl.rs.in")),
        ("opencl-sys", "0.6.5", opencl3, include_str!("opencl3.rs.in")),
    ] {
        let published = part("rust-crates").join(format!("vendor/{sys}-{version}"));
        succeeded(Command::new("cp").arg("-r").arg(published).arg(scratch.path().join(sys)).output().unwrap());
        succeeded(init(&scratch.path().join(sys), &["opencl@1.2", "--force"]));
        let app = scratch.path().join(format!("on-{sys}"));
        let package =
            format!("[package]\nname = 'on-{sys}'\nedition = '2021'\n[patch.crates-io]\n{sys}.path = '../{sys}'\n");
        write(app.join("Cargo.toml"), format!("{package}[dependencies]\n{dependencies}"));
        write(app.join("src/main.rs"), format!("{KERNEL}\n{main}"));
        // The program has no run path, so it is told where the loader is.
        let lib = loader.parent().unwrap();
        assert!(cargo(&app, &[&variables[..], &[("LD_LIBRARY_PATH", lib)]].concat(), "run --quiet").ends_with("42"));
        succeeded(command(PRODUCT, &app, &variables).args(["check", "--for=build"]).output().unwrap());
        if sys == "opencl-sys" {
            // By default it links nothing, and so needs no SDK.
            write(app.join("Cargo.toml"), format!("{package}[dependencies]\nopencl3 = '0.12'"));
            write(app.join("src/main.rs"), "fn main() {}");
            let no_sdk = [("OPENCL_ROOT", Path::new("/absent"))];
            cargo(&app, &no_sdk, "check");
            succeeded(command(PRODUCT, &app, &no_sdk).args(["check", "--for=build"]).output().unwrap());
        }
    }
}

#[test]
fn a_known_crate_is_not_judged_by_the_script_that_init_has_replaced() {
    let (scratch, conda) = (tempfile::tempdir().unwrap(), part("conda-cuda12"));
    let (published, dir) = (part("rust-crates").join("vendor/cust_raw-0.11.3"), scratch.path().join("cust_raw"));
    succeeded(Command::new("cp").arg("-r").arg(published).arg(&dir).output().unwrap());
    use_vendored_crates(scratch.path());
    succeeded(init(&dir, &["cuda-driver", "--force"]));
    cargo(&dir, &[("CONDA_PREFIX", &conda)], "build");
    succeeded(command(PRODUCT, &dir, &[("CONDA_PREFIX", &conda)]).args(["check", "--for=build"]).output().unwrap());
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
            let line =
                format!("println!(\"cargo:rustc-link-arg=-Wl,-rpath,{{}}\", std::env::var({variable:?}).unwrap());");
            (on_sys, line)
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
