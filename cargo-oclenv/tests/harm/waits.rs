//! No wait is without an end.

use std::time::Duration;

use crate::*;

/// One limit of 20 s fits in this, and two do not.
const LIMIT: Duration = Duration::from_secs(38);

#[test]
fn a_tool_that_hangs_is_waited_for_once_and_ended_with_its_children() {
    let slow = r#"write slow '#!/bin/sh' 'sleep 100 & echo $$ $! >>/tmp/pids; wait'; chmod +x slow"#;
    let system = system(&format!("ocl_icd_dev; pocl; {slow}"));
    let output = system.run_within(LIMIT, "CC=./slow PKG_CONFIG=./slow cargo oclenv check opencl");
    assert_says(&output, 1, &["slow` failed: it did not answer in 20 s", "not judged: what pkg-config gives"]);
    let states =
        printed(&system, "sleep 0.5; for pid in $(</tmp/pids); do grep -s State /proc/$pid/status || echo gone; done");
    assert!(states.lines().count() >= 4 && states.lines().all(|it| it == "gone" || it.contains("zombie")), "{states}");
}

#[test]
fn a_directory_that_does_not_answer_is_left_out() {
    let system = system("ocl_icd_dev; pocl; app; cc -w -shared -fPIC -o /opt/stall.so /run/sources/harm/stall.c");
    let run = |variable: &str, command: &str| {
        system.run_within(LIMIT, &format!("{variable} LD_PRELOAD=/opt/stall.so /usr/local/bin/cargo-oclenv {command}"))
    };
    let path = "PATH=$PATH:/opt/gone/a:/opt/gone/b";
    assert_says(&run(path, "run -- ./app"), 0, &["platform:", "/opt/gone does not answer"]);
    assert_says(&run(path, "check"), 0, &["not judged: /opt/gone\n"]);
    system.run_as_root("rm $VENDORS/pocl.icd").assert_success();
    assert_says(&run("HOME=/opt/gone/home", "run -- ./app"), 0, &["platform:"]);
    assert_says(&run("CUDA_HOME=/opt/gone/cuda", "check opencl --for build"), 0, &["not judged: /opt/gone\n"]);
}
