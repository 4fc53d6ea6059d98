//! What works without `run`, `env`, `flags` or a fix works with it, on the same driver.

use crate::*;

const HEALTHY: &str = "ocl_icd_dev; pocl; app";
const OFF_THE_PATH: &str =
    "ocl_icd; app; driver /opt/AMDAPPSDK-3.0/lib/x86_64/sdk/libamdocl64.so AMD; register amdocl64 libamdocl64.so";

#[test]
fn run_repairs_without_a_home_that_it_can_write_to() {
    let system = system(OFF_THE_PATH);
    for home in ["HOME=/opt", "-u HOME", "HOME=/absent", "OCLENV_HOME=/opt"] {
        assert_eq!(printed(&system, &format!("env {home} cargo oclenv run -- ./app")), "platform: AMD\n");
    }
    assert_eq!(printed(&system, "stat -c %a /tmp/oclenv-1000"), "700\n");
    let planted = "rm -r /tmp/oclenv-1000; ln -s ~ /tmp/oclenv-1000; HOME=/opt cargo oclenv run -- ./app && ls";
    assert_eq!(printed(&system, planted), "platform: AMD\napp\n");
    assert_says(&system.run("HOME=/opt TMPDIR=/opt cargo oclenv run -- echo started"), 0, &["started", "unrepaired"]);
}

#[test]
fn run_starts_its_command_below_a_manifest_that_cannot_be_read() {
    let system = system(&format!("{OFF_THE_PATH}; write Cargo.toml '[package'"));
    assert_says(&system.run("cargo oclenv run -- ./app"), 0, &["platform: AMD", "Cargo.toml:1"]);
    assert_says(&system.run("cargo oclenv run --manifest-path Cargo.toml -- ./app"), 2, &["Cargo.toml:1"]);
}

#[test]
fn a_need_that_was_only_inferred_stops_no_command_and_blames_no_other_stack() {
    let system = system(&format!(
        r#"{HEALTHY}; cuda_toolkit 12.9; library $CUDA_LIB/libcublas.so.12 "$(defines cublasGetProperty)"
        program both "$(calls cublasGetProperty)" $CUDA_LIB/libcublas.so.12 $OCL_ICD -Wl,-rpath,$CUDA_LIB
        package project project '[dependencies]' 'cust_raw = "0.11"'"#
    ));
    for command in ["./both", "cargo oclenv run opencl -- ./both", "cd project; cargo oclenv run -- ../both"] {
        assert_silent_on(&system.run(command).assert_success(), &["meets opencl"]);
    }
    assert_says(&system.run("cargo oclenv run cuda -- ./both"), 1, &["meets cuda"]);
}

#[test]
fn run_passes_on_how_sigpipe_was_set() {
    let system = system("");
    for trap in ["", "trap '' PIPE;"] {
        let ignored = |run: &str| printed(&system, &format!("{trap} {run} grep SigIgn /proc/self/status"));
        assert_eq!(ignored("cargo-oclenv run --"), ignored(""));
    }
}

#[test]
fn env_sets_nothing_on_a_healthy_machine_and_follows_a_later_choice_on_another() {
    let prefix = "loader_copy $OCL_ICD /opt/sdk/lib";
    assert_eq!(printed(&system(&format!("{HEALTHY}; {prefix}")), "cargo oclenv env opencl"), "");
    let apply = "eval \"$(cargo oclenv env opencl)\"";
    let job = format!("{apply}; export OPENCL_ROOT=/opt/sdk; {apply}; realpath $OPENCL_LIBRARY");
    assert_eq!(printed(&system(&format!("ocl_icd; pocl; {prefix}")), &job), "/opt/sdk/lib/libOpenCL.so.1\n");
}

#[test]
fn a_repair_keeps_the_projects_own_library_path() {
    let config = write("app/.cargo/config.toml", "env.LIBRARY_PATH = '/opt/own'");
    let system = system(&format!("ocl_icd; pocl; {APP}; {config}"));
    assert!(printed(&system, "cd app; cargo oclenv run -- printenv LIBRARY_PATH").ends_with("/lib:/opt/own\n"));
}

#[test]
fn the_directory_that_rustup_adds_is_not_exported() {
    let system = system("ocl_icd; pocl; old_loader /opt/old 1.2");
    let under_rustup = "RUST_RECURSION_COUNT=1 CARGO=/run/rust/bin/cargo LD_LIBRARY_PATH=/run/rust/lib:/opt/old";
    let exports = printed(&system, &format!("{under_rustup} cargo-oclenv env opencl --for run"));
    assert!(exports.contains("lib:/opt/old\n") && !exports.contains("/run/rust"), "{exports}");
}

#[test]
fn headers_and_flags_bring_no_warning() {
    let system = system(
        r#"pocl; loader_copy $OCL_ICD env/lib; cp -r $PARTS/opencl-headers/usr/include env; user_env CONDA_PREFIX=$HOME/env
        echo 'static int unused;' >>env/include/CL/cl.h
        write app.c '#define CL_TARGET_OPENCL_VERSION 120' '#include <CL/cl.h>' 'int main(void) { return 0; }'"#,
    );
    printed(&system, "cargo oclenv run opencl -- cc -Wall -Werror app.c");
    printed(&system, "eval \"cc -Werror app.c $(cargo oclenv flags opencl)\"");
}

#[test]
fn no_fix_exposes_a_directory_that_would_change_other_programs() {
    let system = system(
        r#"nvidia_driver 580.65.06; cudart 13.0 env/lib env/include; mkdir env/conda-meta; user_env CONDA_PREFIX=$HOME/env
        library env/lib/libtinfo.so.6 ''; program app 'int main(void) { return 0; }' env/lib/libcudart.so.13"#,
    );
    let report = system.run("cargo oclenv check --binary app");
    assert_says(&report, 1, &["env --binary app", "libtinfo.so.6"]);
    assert_silent_on(&report, &["export LD_LIBRARY_PATH"]);
}

#[test]
fn no_fix_edits_a_view() {
    let system = system(OFF_THE_PATH);
    system.run_and_keep_variables("eval \"$(cargo oclenv env opencl --for run)\"").assert_success();
    system.run_as_root("rm -r /opt/AMDAPPSDK-3.0; pocl; driver $LIB/libamdocl64.so AMD").assert_success();
    let report = system.run("cargo oclenv check opencl --for run");
    assert_says(&report, 1, &["unset OCL_ICD_VENDORS"]);
    assert_silent_on(&report, &["tee ", "rm /"]);
}

#[test]
fn a_root_variable_that_anyone_can_write_to_is_refused() {
    let system = system(&format!("{HEALTHY}; loader_copy $OCL_ICD /opt/open/lib; chmod 777 /opt/open/lib"));
    for command in ["env opencl", "flags opencl", "run opencl -- ./app"] {
        let output = system.run(&format!("OPENCL_ROOT=/opt/open cargo oclenv {command}"));
        assert_says(&output, 1, &["/opt/open/lib/libOpenCL.so.1", "anyone could replace it"]);
    }
}
