//! An edit changes a file's contents and nothing else, and can be interrupted or raced.

use std::os::unix::fs::{MetadataExt, chown};
use std::process::Command;

use crate::*;

const WORKSPACE: &str = "rust_toolchain; write Cargo.toml '[workspace]' 'resolver = \"2\"' 'members = []'";

#[test]
fn hard_links_and_attributes_stay() {
    let system = system("write old.json; ln old.json twin.json; write tagged.json");
    let attribute = |call: &str| format!("python3 -c 'import os; {call}'");
    let (set, get) = (
        attribute(r#"os.setxattr("tagged.json", "user.a", b"")"#),
        attribute(r#"os.getxattr("tagged.json", "user.a")"#),
    );
    printed(&system, "cargo oclenv snapshot -o old.json && grep -q answers twin.json && [[ old.json -ef twin.json ]]");
    // Only from Linux 6.6 on does the test's file system take such an attribute.
    printed(&system, &format!("! {set} || {{ cargo oclenv snapshot -o tagged.json && {get}; }}"));
}

/// A throwaway system has one account, so this uses the test's own: root gives the file away, and others regroup it.
#[test]
fn the_owner_and_group_stay() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("s.json");
    std::fs::write(&file, "").unwrap();
    let groups = String::from_utf8(Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
    let last_group = groups.split_whitespace().last().unwrap().parse().unwrap();
    chown(&file, Some(12), Some(34)).or_else(|_| chown(&file, None, Some(last_group))).unwrap();
    let before = file.metadata().unwrap();
    let mut snapshot = Command::new(env!("CARGO_BIN_EXE_cargo-oclenv"));
    assert!(snapshot.args(["snapshot", "--root"]).arg(dir.path()).arg("-o").arg(&file).status().unwrap().success());
    let after = file.metadata().unwrap();
    assert!((after.uid(), after.gid()) == (before.uid(), before.gid()) && after.len() > 0);
}

#[test]
fn a_read_only_file_is_refused_and_nothing_else_is_written() {
    let system = system("package app app; write s.json mine; chmod a-w s.json app/Cargo.toml");
    assert_says(&system.run("cargo oclenv snapshot -o s.json"), 2, &["s.json", "read-only"]);
    assert_says(&system.run("cargo oclenv init opencl --path app"), 2, &["Cargo.toml", "read-only"]);
    assert_eq!(printed(&system, "cat s.json; ls -A app"), "mine\nCargo.toml\nsrc\n");
}

#[test]
fn a_log_that_a_descriptor_leads_to_keeps_its_lines() {
    let system = system("");
    for (path, redirection) in [("/dev/stdout", ">log"), ("/dev/stdout", ">>log"), ("/dev/fd/3", ">log 3>&1")] {
        let job = format!("rm -f log; {{ echo first; cargo oclenv snapshot -o {path}; echo last; }} {redirection}");
        assert_eq!(printed(&system, &format!("{job}; cut -c1-9 log")), "first\n{\"schema\"\nlast\n");
    }
}

#[test]
fn a_second_run_finishes_an_init_that_was_killed_at_any_step() {
    let system = system(&format!("{WORKSPACE}; cc -w -shared -fPIC -o /opt/crash.so /run/sources/install/crash.c"));
    let state = "find . -type f | sort | xargs cksum";
    for command in ["cargo-oclenv init opencl --path a", "cargo-oclenv init cudart --path a --force"] {
        printed(&system, "rm -rf /tmp/before; cp -a . /tmp/before");
        let finished = printed(&system, &format!("{command} && {state}"));
        for step in 1.. {
            let restore = "rm -rf ./*; cp -a /tmp/before/. .";
            if system.run(&format!("{restore}; CRASH_AT={step} LD_PRELOAD=/opt/crash.so {command}; exit $?")).success()
            {
                assert!(step > 4, "only {step} steps were seen");
                break;
            }
            assert_eq!(printed(&system, &format!("{command} && {state}")), finished, "after step {step}");
        }
    }
}

#[test]
fn inits_that_run_at_once_all_join_the_workspace() {
    let job = "seq 12 | xargs -P 12 -I {} cargo-oclenv init opencl --path sys{} && cargo tree --offline | grep -c sys";
    assert_eq!(printed(&system(WORKSPACE), job), "12\n");
}
