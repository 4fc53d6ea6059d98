//! How views are created and shared.

use crate::{assert_refuses, printed, system};

const BROKEN: &str = "ocl_icd; headers; app_source; driver /opt/AMDAPPSDK-3.0/lib/x86_64/sdk/libamdocl64.so AMD
    register amdocl64 libamdocl64.so; nvidia_driver 580.65.06";

#[test]
fn a_second_application_changes_nothing() {
    let wheel = "wheel=env/lib/python3.11/site-packages/nvidia/cuda_runtime; cudart 12.9 $wheel/lib $wheel/include
        write $wheel/include/cuda.h 'int cuInit(unsigned);'; user_env VIRTUAL_ENV=$HOME/env";
    let shadowed = "cuda_toolkit 12.9; old_loader /opt/old 1.2; user_env LD_LIBRARY_PATH=/opt/old OCL_ICD_FILENAMES=:x";
    for more in [wheel, shadowed] {
        let system = system(&format!("{BROKEN}; {more}"));
        for needs in ["", "opencl", "cuda", "cudart opencl"] {
            let apply = format!("eval \"$(cargo oclenv env {needs})\"; env | sort");
            let both = printed(&system, &format!("env | sort; echo; {apply}; echo; {apply}"));
            let [before, once, twice] = both.split("\n\n").map(str::trim).collect::<Vec<_>>()[..] else {
                panic!("{both}")
            };
            assert!(before != once && once == twice, "env {needs}:\n{once}\n\n{twice}");
        }
    }
}

#[test]
fn fifty_runs_at_once_share_one_view() {
    let system = system(&format!("{BROKEN}; app"));
    let platforms = printed(&system, "seq 50 | xargs -P 50 -I {} cargo oclenv run -- ./app");
    assert_eq!(platforms, "platform: AMD\n".repeat(50));
    assert_eq!(printed(&system, "ls -A .local/share/oclenv/views | wc -l"), "1\n");
}

#[test]
fn check_offers_the_repair_and_writes_nothing() {
    let system = system(BROKEN);
    let report = system.run("cargo oclenv check opencl").stdout;
    assert_eq!(report.matches("eval \"$(cargo oclenv env opencl)\"").count(), 2, "{report}");
    assert_eq!(printed(&system, "ls -A"), "app.c\n");
}

#[test]
fn a_home_that_cannot_be_written_names_the_setting() {
    let system = system(&format!("{BROKEN}; app"));
    for home in ["HOME=/opt", "-u HOME"] {
        assert_refuses(system.run(&format!("env {home} cargo oclenv env opencl")), 2, &["OCLENV_HOME"]);
    }
    printed(&system, "HOME=/opt OCLENV_HOME=/tmp/ours cargo oclenv env opencl");
}

#[test]
fn a_view_that_was_damaged_or_removed_is_made_again() {
    let system = system(&format!("{BROKEN}; app"));
    for damage in
        ["rm .local/share/oclenv/views/*/*.icd", "truncate -s 0 .local/share/oclenv/views/*/*.icd", "rm -r .local"]
    {
        printed(
            &system,
            &format!("eval \"$(cargo oclenv env opencl)\" && {damage} && ! ./app && cargo oclenv run -- ./app"),
        );
    }
}
