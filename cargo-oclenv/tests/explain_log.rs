//! `explain --log` on logs that are not one job's plain output. The scenarios cover each rule's symptoms.

#![cfg(target_os = "linux")]

use oclenv_testdata::{Status, System};

fn system(setup: &str) -> System {
    System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).build(setup)
}

#[test]
fn an_error_is_tied_only_to_a_finding_about_what_it_names() {
    let system = system("ocl_icd");
    let ask = |log: &str| system.run(&format!("printf '{log}' | cargo oclenv explain --log -"));
    let here = ask(r"> > 10:00:01 /usr/bin/ld: \e[31mcannot find\e[0m -lOpenCL\r\n");
    assert!(here.status == Status::Exited(1) && here.stdout.contains("error[link-name-missing]"), "{here}");
    let other = ask(r"/usr/bin/ld: cannot find -lOpenCL\n/usr/bin/ld: cannot find -lzstd\n");
    assert!(other.stdout.contains("-lzstd\nThe cause may lie in the compiler command"), "{other}");
    assert!(ask("all is well").assert_success().stdout.contains("no error"));
    let missing = system.run("cargo oclenv explain --log absent.log");
    assert!(missing.status == Status::Exited(2) && missing.stderr.contains("absent.log"), "{missing}");
}

#[test]
fn another_machines_error_gets_its_likely_causes() {
    let output = system("ocl_icd; pocl").run("echo 'clGetPlatformIDs(-1001)' | cargo oclenv explain --log -");
    assert!(output.success() && output.stdout.contains("\n  no-driver-registered "), "{output}");
}

#[test]
fn an_unexplained_error_gets_its_next_step_once() {
    let system = system("ocl_icd_dev; pocl; nvidia_driver 575.57.08; installed_toolkit 12.4");
    for (log, steps) in [
        (r"undefined reference to cudaMalloc\nundefined reference to clGetPlatformIDs@OPENCL_1.0", &["link --`"][..]),
        ("clBuildProgram returns -11", &["check opencl --for run`", "container opencl --runtime"]),
        ("Segmentation fault", &["check --binary PROGRAM`", "container --runtime"]),
        ("fatal error: CL/cl.h: No such file or directory", &["check opencl --for build`"]),
    ] {
        let output = system.run(&format!("printf '{log}' | cargo oclenv explain --log -"));
        let given: Vec<_> = output.stdout.lines().filter(|line| line.starts_with("next: ")).collect();
        assert!(given.len() == steps.len() && given.iter().zip(steps).all(|(line, it)| line.contains(it)), "{output}");
    }
}

#[test]
fn link_asks_for_the_compiler_command_in_place_of_a_build_tool() {
    let output = system("write build '#!/bin/sh'; chmod +x build").run("cargo oclenv link -- ./build");
    assert!(output.status == Status::Exited(2) && output.stderr.contains("that make printed"), "{output}");
}

#[test]
fn likely_causes_are_of_the_stack_that_the_log_is_about() {
    let system = system("ocl_icd_dev; pocl; nvidia_driver 575.57.08; installed_toolkit 12.4");
    let (cuda, opencl) = ("undefined reference to cudaMalloc", "undefined reference to clFinish");
    let (of_cuda, of_opencl) = ("cuda-toolkits-mixed", "headers-newer-than-loader");
    for (log, listed, unlisted) in [
        (cuda, of_cuda, of_opencl),
        (opencl, of_opencl, of_cuda),
        ("libcudart.so.9.0: cannot open shared object file", "toolkit-off-load-path", "loader-not-found"),
        ("libOpenCL.so.1: cannot open shared object file", "loader-not-found", "cuda-driver-not-found"),
        (r"CUDA error 209\nSegmentation fault", "probe-crashed", "probe-drivers-clash"),
        ("Segmentation fault", "probe-drivers-clash", of_cuda),
    ] {
        let output = system.run(&format!("printf '{log}' | cargo oclenv explain --log -"));
        assert!(output.stdout.contains(listed) && !output.stdout.contains(unlisted), "{output}");
    }
    let both = system.run(&format!(r"printf '{cuda}\n{opencl}' | cargo oclenv explain --log -")).stdout;
    let (first, second) = both.split_once("line 2").unwrap();
    assert!(first.contains(of_cuda) && !first.contains(of_opencl) && second.contains(of_opencl), "{both}");
}

/// The limit on writable memory is below the length of the first line.
#[test]
fn a_log_larger_than_the_memory_is_read() {
    let log = "head -c 52M /dev/zero | tr '\\0' x; yes 'Compiling a crate' | head -c 1M; echo 'cannot find -lzstd'";
    let output = system("").run(&format!("({log}) | (ulimit -d 48000; cargo-oclenv explain --log -)"));
    assert!(output.success() && output.stdout.contains("cannot find -lzstd"), "{output}");
}

#[test]
fn a_library_that_is_not_installed_explains_the_linker_and_the_generated_script() {
    let system = system("");
    let of_script = "error: cannot find cuda@12 for x86_64-unknown-linux-gnu in the usual places";
    for line in ["/usr/bin/ld: cannot find -lcudart", of_script] {
        let output = system.run(&format!("echo '{line}' | cargo oclenv explain --log -"));
        let is_explained = output.stdout.contains("error[link-name-missing]: -lcudart fails");
        assert!(output.status == Status::Exited(1) && is_explained, "{output}");
    }
}
