//! After `flags --merge`, the real Cargo gives rustc all that it gave before, and our flags.

use crate::*;

/// A program and a doctest that call a loader which no search finds, and compile only with the user's own flag.
const PROJECT: &str = r#"rust_toolchain; pocl; loader_copy $OCL_ICD /opt/sdk/lib; user_env OPENCL_ROOT=/opt/sdk
    package work/app app '[lints.rust]' 'unexpected_cfgs = "allow"' '[package.metadata.oclenv]' 'needs = ["opencl"]'
    write work/app/src/lib.rs '//! ```' '//! app::list();' '//! ```' \
        '#[link(name = "OpenCL")] extern "C" { fn clGetPlatformIDs(n: u32, p: usize, c: &mut u32) -> i32; }' \
        'pub fn list() { assert_eq!(unsafe { clGetPlatformIDs(0, 0, &mut 0) }, 0); }'
    write work/app/src/main.rs 'fn main() { app::list(); assert!(cfg!(mine)); }'"#;

const FRESH: &str = "cd work/app; rm -rf .cargo ../.cargo ~/.cargo";
const MERGE: &str = "cargo oclenv flags opencl --merge";

#[test]
fn the_users_flags_stay_wherever_they_are_set() {
    let system = system(PROJECT);
    let (list, string) = ("rustflags = ['--cfg', 'mine']", "rustflags = '--cfg mine'");
    let (own, parents, homes) = (".cargo/config.toml", "../.cargo/config.toml", "~/.cargo/config.toml");
    let triple = "target.x86_64-unknown-linux-gnu";
    for files in [
        vec![(parents, format!("build.{list}"))],
        vec![(homes, format!("build.{list}"))],
        vec![(own, format!("build.{list}\ntarget.'cfg(windows)'.rustflags = ['-g']"))],
        vec![(own, format!("build.{list}\ntarget.'cfg(target_feature = \"neon\")'.rustflags = ['-g']"))],
        vec![(own, format!("build.rustflags = ['-g']\ntarget.'cfg(target_feature = \"sse2\")'.{list}"))],
        vec![(own, format!("build.rustflags = ['--cfg', 'a']\ntarget.'cfg(a)'.{list}"))],
        vec![(
            own,
            format!("build.rustflags = ['-Ctarget-feature=+sse3']\ntarget.'cfg(target_feature = \"sse3\")'.{list}"),
        )],
        vec![(parents, format!("build.{string}"))],
        vec![(homes, format!("{triple}.{string}"))],
        vec![(parents, "build.rustflags = '-g'".into()), (own, format!("build.{string}"))],
        vec![(".cargo/config", format!("build.{list}"))],
        vec![(own, "include = ['more.toml']".into()), (".cargo/more.toml", format!("build.{list}"))],
    ] {
        let setup: String = files.iter().map(|(path, text)| write(path, text)).collect();
        let twice = format!("{MERGE} && cat .cargo/* >/tmp/once && {MERGE} && cat .cargo/* | cmp - /tmp/once");
        printed(&system, &format!("{FRESH}; {setup} {twice} && cargo build -q && env -i target/debug/app"));
    }
}

#[test]
fn the_flags_of_a_member_and_of_other_projects_stay() {
    let system = system(&format!("{PROJECT}; write work/Cargo.toml 'workspace.members = [\"app\"]'"));
    let members = write(".cargo/config.toml", "build.rustflags = ['--cfg', 'mine']");
    printed(&system, &format!("{FRESH}; {members} (cd ..; {MERGE}) && cargo run -q"));
    printed(&system, &format!("{FRESH}; {members} (cd /tmp; {MERGE} ~/.cargo/config.toml) && cargo run -q"));
}

#[test]
fn doctests_link_and_check_passes_the_working_project() {
    let system = system(PROJECT);
    let doc_flags = write("../.cargo/config.toml", "build.rustdocflags = ['--cfg', 'mine']");
    let tested = system.run(&format!("{FRESH}; {doc_flags} {MERGE} && unset OPENCL_ROOT && cargo test --doc -v"));
    assert_says(&tested, 0, &["1 passed", "--cfg mine"]);
    assert_says(&system.run("cd work/app; env -u OPENCL_ROOT cargo oclenv check"), 0, &["no problems"]);
}

#[test]
fn a_file_that_cargo_would_ignore_is_not_written() {
    let system = system(PROJECT);
    let legacy = system.run(&format!("{FRESH}; {} {MERGE} .cargo/config.toml", write(".cargo/config", "")));
    assert_says(&legacy, 2, &["Cargo ignores"]);
    let nearer = write(".cargo/config.toml", "build.rustflags = '-g'");
    assert_says(&system.run(&format!("{FRESH}; {nearer} {MERGE} ../.cargo/config.toml")), 2, &["would replace"]);
}

#[test]
fn variables_are_the_users_or_are_kept_current() {
    let hidden = "rm $VENDORS/pocl.icd; link_name /opt/sdk/lib";
    let system = system(&format!("{PROJECT}; {hidden}"));
    let users = write("../.cargo/config.toml", "env.OPENCL_LIBRARY = '/own.so'");
    let merged = printed(&system, &format!("{FRESH}; {users} {MERGE}; cat .cargo/config.toml"));
    assert!(merged.contains("OCL_ICD_VENDORS") && !merged.contains("OPENCL_LIBRARY"), "{merged}");
    system.run_as_root("register pocl libpocl.so.2").assert_success();
    let merged = printed(&system, &format!("cd work/app; {MERGE}; cat .cargo/config.toml"));
    assert!(!merged.contains("OCL_ICD_VENDORS"), "{merged}");
}

#[test]
fn check_reads_included_files() {
    let system = system(&format!("{PROJECT}; link_name /opt/sdk/lib"));
    let files = write(".cargo/config.toml", "include = ['a/gpu.toml', { path = 'absent.toml', optional = true }]")
        + &write(".cargo/a/gpu.toml", "build.rustflags = ['-L/opt/sdk/lib']");
    printed(&system, &format!("{FRESH}; {files} cargo build -q && cargo oclenv check --for build"));
}
