//! Reports hide what snapshots hide.

use crate::*;

#[test]
fn no_report_repeats_a_flags_value() {
    let config =
        "build.rustflags = ['-Clink-arg=-Wl,--defsym=k=SECRET', '-Clink-arg=-DK=SECRET', '-Clink-arg=-fno-such']";
    let system = system(&format!("ocl_icd_dev; {APP}; {}", write("app/.cargo/config.toml", config)));
    for (before, need, cause) in [
        ("CFLAGS='-DK=SECRET -fno-such-option'", "opencl", "-fno-such-option"),
        ("CFLAGS=-fno-such=SECRET", "opencl", "-fno-such"),
        ("CFLAGS=-march=SECRET", "opencl", "-march"),
        ("CC='cc -DK=SECRET -m32' LDFLAGS='-Wl,-k,SECRET -static'", "opencl", "-m32"),
        ("LDFLAGS='-Wl,-k,SECRET -static'", "opencl", "-static"),
        ("cd app;", "", "-fno-such"),
    ] {
        for format in ["human", "json", "sarif", "github", "junit", "markdown"] {
            let output = system.run(&format!("{before} cargo oclenv check {need} --for build --format {format}"));
            assert_says(&output, 1, &[cause.trim_start_matches('-').split('-').next().unwrap()]);
            assert_silent_on(&output, &["SECRET"]);
        }
    }
}

#[test]
fn a_quoted_line_of_a_log_loses_its_tokens() {
    let line = "TOKEN=SECRET cc -DK=SECRET --api-key SECRET https://me:SECRET@host/a?k=SECRET: cannot find -lOpenCL";
    let system = system(&write("log", line));
    for format in ["human", "json"] {
        let output = system.run(&format!("cargo oclenv explain --log log --format {format}"));
        assert_says(&output, 1, &["cannot find -lOpenCL"]);
        assert_silent_on(&output, &["SECRET"]);
    }
}
