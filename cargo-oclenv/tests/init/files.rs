//! What `init` writes, and what it leaves alone.

use std::fs;
use std::process::Command;

use crate::support::{init, read, succeeded, write};

#[test]
fn every_need_gives_formatted_source() {
    let scratch = tempfile::tempdir().unwrap();
    let needs: Vec<_> = oclenv::sdk::catalog::LIBRARIES.iter().map(|library| library.name).collect();
    let crates: [(&str, &[&str], &str); 5] = [
        ("standalone", &needs, "--static"),
        ("backed", &needs, "--library"),
        ("bindings", &["opencl"], "--bindgen"),
        ("launched", &["cuda"], "--kernels"),
        ("loaded", &["cuda-driver"], "--kernels"),
    ];
    for (name, needs, kind) in crates {
        succeeded(init(scratch.path(), &[needs, &[kind, "--path", name]].concat()));
        let mut cargo = Command::new(env!("CARGO"));
        succeeded(cargo.args(["fmt", "--check"]).current_dir(scratch.path().join(name)).output().unwrap());
    }
}

#[test]
fn a_manifest_keeps_its_comments_order_and_line_endings() {
    let before = "\u{feff}# Ours.\n[package]\nversion = \"1.0.0\" # why\nname = \"gpu\"\nedition = \"2021\"\n\n[features]\nb = []\na = []\n";
    let after = "\u{feff}# Ours.\n[package]\nversion = \"1.0.0\" # why\nname = \"gpu\"\nedition = \"2021\"\nlinks = \"gpu\"\n\n\
        [package.metadata.oclenv]\nneeds = [\"cuda@>=11.8,<13\"]\n\n[features]\nb = []\na = []\n\n\
        [build-dependencies]\noclenv = { git = 'a\"b', default-features = false }\n";
    let scratch = tempfile::tempdir().unwrap();
    let manifest = scratch.path().join("Cargo.toml");
    write(manifest.clone(), before.replace('\n', "\r\n"));
    for _ in 0..2 {
        succeeded(init(scratch.path(), &["cuda@>=11.8,<13", "--library-git", "a\"b"]));
        assert_eq!(read(&manifest), after.replace('\n', "\r\n"));
    }
    assert!(scratch.path().join("build.rs").exists() && !scratch.path().join("src").exists());
}

#[test]
fn nothing_is_replaced_without_force() {
    let scratch = tempfile::tempdir().unwrap();
    let script = scratch.path().join("build.rs");
    write(script.clone(), "// mine");
    let refusal = init(scratch.path(), &["opencl", "--name", "gpu"]);
    assert!(refusal.status.code() == Some(2) && String::from_utf8_lossy(&refusal.stderr).contains("build.rs"));
    let printed = succeeded(init(scratch.path(), &["opencl", "--print"]));
    assert_eq!((read(&script).as_str(), fs::read_dir(&scratch).unwrap().count()), ("// mine", 1));
    succeeded(init(scratch.path(), &["opencl", "--name", "gpu", "--force"]));
    assert_eq!(read(&script), printed);
}

#[test]
fn a_version_beyond_the_tables_is_not_impossible() {
    for need in ["cuda@99", "cudart@13.40", "cuda@7.5", "cuda@>=12.7", "cuda-driver@12.7", "rocm@99", "opencl@1.5"] {
        let scratch = tempfile::tempdir().unwrap();
        succeeded(init(scratch.path(), &[need, "--name", "gpu"]));
        assert!(read(scratch.path().join("Cargo.toml")).contains(need));
    }
}

#[test]
fn force_gives_what_a_fresh_start_gives() {
    let starts: [&[&str]; 5] = [
        &["cudart@12", "cublas", "--static"],
        &["opencl", "--library", "--pkg-config"],
        &["cuda", "--library-git", "url"],
        &["rocm", "cublas", "--bindgen"],
        &["cuda", "--kernels"],
    ];
    let files_after = |runs: &[&[&str]]| {
        let scratch = tempfile::tempdir().unwrap();
        for args in runs {
            succeeded(init(scratch.path(), &[args, &["--path", "gpu", "--force"][..]].concat()));
        }
        ["Cargo.toml", "build.rs", "oclenv.rs", "src/lib.rs", "tests/smoke.rs", "examples/scale.rs"]
            .map(|file| fs::read_to_string(scratch.path().join("gpu").join(file)).ok())
    };
    for new in starts {
        let fresh = files_after(&[new]);
        for old in starts {
            let forced = files_after(&[old, new]);
            assert!(forced == fresh, "{old:?}, then {new:?}:\n{}", forced[0].as_ref().unwrap());
        }
    }
}

#[test]
fn a_new_crate_joins_its_workspace_with_a_free_links_value() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    write(root.join("Cargo.toml"), "[workspace]\nmembers = [\"crates/*\"]\n");
    write(root.join("crates/old/Cargo.toml"), "[package]\nname = \"old\"\nlinks = \"GPU\"\n");
    write(root.join("Cargo.lock"), "[[package]]\nname = \"far\"\nversion = \"1.0.0\"\n");
    write(root.join(".cargo/config.toml"), "[source.vendored]\ndirectory = \"vendor\"\n");
    write(root.join("vendor/far/Cargo.toml"), "[package]\nname = \"far\"\nlinks = \"gpu_2\"\n");
    for (dir, links) in [("crates/gpu", "gpu-3"), ("cuda", "cuda-2")] {
        succeeded(init(root, &["cuda", "--path", dir]));
        assert!(read(root.join(dir).join("Cargo.toml")).contains(&format!("links = \"{links}\"")));
    }
    assert_eq!(read(root.join("Cargo.toml")), "[workspace]\nmembers = [\"crates/*\", \"cuda\"]\n");
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let package = "[package]\nname = \"a\"\nedition = \"2021\"\n";
    let cases: [(&str, &[&str], &str); 18] = [
        ("[package", &["opencl"], "Cargo.toml is not valid TOML"),
        ("[workspace]", &["opencl"], "has no [package]"),
        (&format!("{package}metadata = 1"), &["opencl"], "`metadata` must be a table"),
        (package, &[], "name what the crate links"),
        (package, &["opencl", "--kernels"], "--kernels needs cuda"),
        (package, &["oneapi", "--bindgen"], "cannot bind SYCL"),
        (package, &["cuda", "cudart"], "both link libcudart.so"),
        (package, &["cuda@>13,<12"], "no version meets"),
        (package, &["cuda@>13,<12", "--library"], "no version meets"),
        (package, &["opencl@9"], "OpenCL has 1.0, 1.1"),
        (package, &["opencl@>1.2,<2", "--library"], "OpenCL has 1.0, 1.1"),
        (package, &["cublas@12.7"], "after CUDA 12.6 came 12.8"),
        (package, &["cuda@>11.8,<12", "--print"], "after CUDA 11.8 came 12.0"),
        (package, &["cudart@12", "cublas@13"], "no CUDA release meets both"),
        (package, &["opencl", "--path", "my gpu"], "\"my gpu\" cannot name a crate"),
        (package, &["cuda", "--path", "3d"], "--name cuda-sys"),
        (package, &["opencl", "--library-path", "absent"], "there is no Cargo.toml"),
        (package, &["opencl", "--path", "new", "--name", "fn"], "cannot name a crate"),
    ];
    for (manifest, args, cause) in cases {
        let scratch = tempfile::tempdir().unwrap();
        write(scratch.path().join("Cargo.toml"), manifest);
        let output = init(scratch.path(), args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{args:?}: {message}");
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 1);
        assert_eq!(read(scratch.path().join("Cargo.toml")), manifest);
    }
}

#[test]
fn a_new_member_gets_its_own_line_and_takes_no_comment() {
    for (before, after) in [
        ("[\n  \"a\", # old\n]", "[\n  \"a\", # old\n  \"b\",\n]"),
        ("[\r\n\t\"a\" # old\r\n]", "[\r\n\t\"a\", # old\r\n\t\"b\",\r\n]"),
        ("[\n    # none\n]", "[\n    # none\n    \"b\",\n]"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let manifest = scratch.path().join("Cargo.toml");
        write(manifest.clone(), format!("workspace.members = {before}"));
        write(scratch.path().join("a/Cargo.toml"), "[package]\nname = \"a\"\n");
        succeeded(init(scratch.path(), &["opencl", "--path", "b"]));
        assert_eq!(read(manifest).trim_end(), format!("workspace.members = {after}"));
        assert!(succeeded(init(scratch.path(), &["opencl", "--path", "b"])).contains("nothing to write"));
    }
}
