//! `init` in a crate that has a script already.

use std::path::Path;

use tempfile::TempDir;

use crate::support::{init, read, succeeded, system, write};

/// What `init cudart opencl` of 0.1.0 wrote.
const OLD_SCRIPT: &str = include_str!("../../../testdata/released/0.1.0/build.rs.in");

fn new_crate(args: &[&str]) -> TempDir {
    let scratch = tempfile::tempdir().unwrap();
    succeeded(init(scratch.path(), &[args, &["--name", "gpu"]].concat()));
    scratch
}

fn edit(file: &Path, old: &str, new: &str) {
    let text = read(file);
    assert!(text.contains(old), "{text}");
    write(file.into(), text.replacen(old, new, 1));
}

#[track_caller]
fn assert_refused(dir: &Path, args: &[&str], cause: &str) {
    let output = init(dir, args);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
}

#[test]
fn more_needs_and_a_newer_tool_keep_the_users_edits() {
    let scratch = new_crate(&["cudart@12", "--static"]);
    let files = ["build.rs", "oclenv.rs", "Cargo.toml", "src/lib.rs"].map(|file| scratch.path().join(file));
    let [script, module, manifest, lib] = &files;
    assert!(read(script).lines().count() <= 10, "{}", read(script));
    let fresh_module = read(module);
    edit(script, "    Ok(())", "    println!(\"cargo:rustc-cfg=mine\");\n    Ok(())");
    edit(module, env!("CARGO_PKG_VERSION"), "0.0.9");
    edit(manifest, "\"cudart@12\"]", "\"cudart@12\"] # why");
    let edited = read(script);

    succeeded(init(scratch.path(), &["opencl@1.2", "cuda@13"]));
    assert!(read(script) == edited && read(module) == fresh_module && read(lib).contains("clGetPlatformIDs"));
    assert!(
        read(manifest).contains("needs = [\"cuda@13\", \"opencl@1.2\"] # why\nstatic = true"),
        "{}",
        read(manifest)
    );
    assert!(succeeded(init(scratch.path(), &[])).contains("nothing to write"));

    write(lib.clone(), "// mine");
    assert!(succeeded(init(scratch.path(), &["nvrtc", "--kernels"])).contains("gpu.kernels().file("));
    assert!(read(script) == edited && read(lib) == "// mine" && read(module).contains("pub fn kernels"));
    assert_refused(scratch.path(), &["cublas@12"], "no CUDA release meets both");
    assert_refused(scratch.path(), &["--library"], "take `mod oclenv;` out");
    edit(module, env!("CARGO_PKG_VERSION"), "99.0.0");
    assert_refused(scratch.path(), &[], "is of version 99.0.0");
    write(module.clone(), "// mine");
    assert_refused(scratch.path(), &[], "not replacing");
}

#[test]
fn a_script_that_nobody_has_edited_follows_the_options() {
    let (scratch, fresh) = (new_crate(&["cuda"]), new_crate(&["cuda", "--kernels", "--library"]));
    succeeded(init(scratch.path(), &["--kernels", "--library"]));
    for file in ["build.rs", "Cargo.toml", "src/lib.rs", "kernels/scale.cu", "examples/scale.rs"] {
        assert_eq!(read(scratch.path().join(file)), read(fresh.path().join(file)));
    }
    assert!(!scratch.path().join("oclenv.rs").exists());
}

#[test]
fn sources_wait_for_an_edited_script_to_generate_their_bindings() {
    let (scratch, fresh) = (new_crate(&["cudart"]), new_crate(&["cudart", "--bindgen"]));
    let [script, lib] = ["build.rs", "src/lib.rs"].map(|file| scratch.path().join(file));
    edit(&script, "fn main", "// mine\nfn main");
    let before = read(&lib);
    let printed = succeeded(init(scratch.path(), &["--bindgen"]));
    assert_eq!(read(&lib), before);
    write(script, format!("mod oclenv;\n{}", &printed[printed.find("fn main").unwrap()..]));
    succeeded(init(scratch.path(), &[]));
    assert_eq!(read(lib), read(fresh.path().join("src/lib.rs")));
}

#[test]
fn a_crate_keeps_its_own_choice_of_when_to_link_and_what_to_package() {
    let package = "[package]\nname = 'gpu'\nedition = '2021'\ninclude = ['src']\n[features]\na = []\n";
    let link = "link(name = \"OpenCL\")";
    for (source, settings) in [
        (
            format!("#[{link}]\n/// Doc.\n#[cfg(feature = \"a\")]\nextern {{}}"),
            Some("link = false\n\n[package.metadata.oclenv.features.a]\nlink = true"),
        ),
        (
            format!("#[cfg_attr(\n  not(feature = \"a\"),\n  {link}\n)]\nextern {{}}"),
            Some("\n[package.metadata.oclenv.features.a]\nlink = false"),
        ),
        (format!("#[cfg(feature = \"a\")]\n#[{link}]\nextern {{}}\n#[{link}]\nextern {{}}"), None),
        (format!("#[cfg(feature = \"a\")]\nmod a;\n#[{link}]\nextern {{}}"), None),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        write(scratch.path().join("Cargo.toml"), package);
        write(scratch.path().join("src/lib.rs"), &source);
        succeeded(init(scratch.path(), &["opencl"]));
        let manifest = read(scratch.path().join("Cargo.toml"));
        let after_needs = manifest.split_once("[\"opencl\"]\n").unwrap().1.split_once("[features]").unwrap().0;
        assert_eq!(after_needs.trim_end(), settings.unwrap_or_default(), "{source}");
        assert!(manifest.contains("include = ['src', \"/oclenv.rs\", \"/build.rs\"]"), "{manifest}");
    }
}

/// The old script lets the toolkit's loader run in place of the system's, which it has linked.
#[test]
fn a_crate_of_the_first_release_builds_is_judged_and_is_upgraded() {
    let system = system(&format!(
        r#"ocl_icd; pocl; cuda_toolkit 12.9; nvidia_loader $CUDA_LIB; nvidia_driver 575.57.08
        package old old 'links = "old"' '[package.metadata.oclenv]' 'needs = ["cudart", "opencl"]'
        write old/src/main.rs 'use old as _; extern "C" {{ fn clRetainDeviceEXT(); }}' \
            'fn main() {{ std::hint::black_box(clRetainDeviceEXT as *const ()); }}'
        cat >old/build.rs <<'SCRIPT'
{OLD_SCRIPT}
SCRIPT"#
    ));
    let run = |command: &str| system.run(&format!("cd old; {command}"));
    run("cargo build --offline").assert_success();
    assert!(run("target/debug/old").stderr.contains("undefined symbol: clRetainDeviceEXT"));
    let checked = run("cargo oclenv check --deny warnings");
    let is_told = ["[loader-mismatch]", "`cargo oclenv init --force`"].iter().all(|text| checked.stdout.contains(text));
    assert!(!checked.success() && is_told, "{checked}");

    assert!(run("cargo oclenv init").stderr.contains("pass --force"));
    run("cargo oclenv init --force && cargo build --offline && target/debug/old").assert_success();
    assert!(!run("cargo oclenv check --deny warnings").assert_success().stdout.contains("not judged"));
}

#[test]
fn an_upgrade_keeps_a_static_link_and_the_needs_that_the_script_did_not_bring() {
    for (args, needs) in [
        (&["--force"][..], "\"cudart\", \"opencl\", \"rocm\"]\nstatic = true"),
        (&["cublas", "--force"], "\"cublas\", \"rocm\"]"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let settings = "[package.metadata.oclenv]\nneeds = [\"cudart\", \"opencl\", \"rocm\"]\n";
        write(scratch.path().join("Cargo.toml"), format!("[package]\nname = 'gpu'\nedition = '2021'\n{settings}"));
        write(scratch.path().join("build.rs"), OLD_SCRIPT.replace("is_static: false", "is_static: true"));
        succeeded(init(scratch.path(), args));
        let manifest = read(scratch.path().join("Cargo.toml"));
        assert!(manifest.trim_end().ends_with(needs), "{manifest}");
    }
}
