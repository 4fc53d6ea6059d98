//! `check --for build` passes exactly when the real build does.

use std::collections::BTreeSet;

use oclenv_testdata::{Status, System};

use crate::support::PRODUCT;

/// The functions that the smoke tests call.
const LIBRARIES: &str = r#"
    part() { library "$1/lib$2.so.$3" "const char *$4(int status) { return \"fine\"; }"; }
    runtime() { cudart $1 $2/lib64 $2/include; part $2/lib64 cudart ${1%.*} cudaGetErrorName; }
    blas() { part $2/lib64 cublas $1 cublasGetStatusName; }
    archive() { cc -c -fPIC -xc - -o /run/system/a.o <<<"$(defines $2)"; ar rc $1 /run/system/a.o; }
"#;

/// Builds one crate on each system, with one target directory, and holds each outcome against the expected one.
fn matrix(args: &str, systems: &[(&str, bool)]) {
    let target = tempfile::tempdir().unwrap();
    let builder = System::builder().program(PRODUCT).share(target.path(), "/home/user/target");
    let mut outcomes = BTreeSet::new();
    for &(setup, builds) in systems {
        let system =
            builder.build(&format!("rust_toolchain; user_env CARGO_TARGET_DIR=$HOME/target\n{LIBRARIES}{setup}"));
        system
            .run(&format!("cargo oclenv init {args} --path sys; cat settings >>sys/Cargo.toml || true"))
            .assert_success();
        let checked = system.run("cd sys; cargo oclenv check --for build");
        let built = system.run("cd sys; cargo test --offline --test smoke --no-run");
        assert!(built.success() == builds, "{setup}\n{built}");
        assert!(checked.status == Status::Exited((!builds).into()), "{setup}\n{checked}\n{built}");
        assert!(builds || checked.stdout.contains("error[build-script-fails]"), "{setup}\n{checked}");
        outcomes.insert(builds);
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn opencl() {
    matrix(
        "opencl@2.0",
        &[
            ("", false),
            ("ocl_icd", true),
            ("old_loader $LIB 1.2", false),
            ("old_loader $LIB 1.2; cuda_loader", true),
            ("loader_copy $OCL_ICD /opt/site; write /etc/ld.so.conf.d/site.conf /opt/site", true),
            ("loader_copy $OCL_ICD /opt/site", false),
            ("ocl_icd; user_env OPENCL_ROOT=/opt/gone", false),
            ("ocl_icd; write settings 'headers = true'", false),
            ("ocl_icd; headers; write settings 'headers = true'", true),
            ("ocl_icd; write settings \"target.'cfg(unix)'.needs = ['opencl@<2']\"", false),
        ],
    );
}

#[test]
fn a_toolkit_with_archives() {
    let toolkit =
        "runtime 12.9 /opt/cuda; blas 12 /opt/cuda; archive /opt/cuda/lib64/libcudart_static.a cudaGetErrorName";
    matrix(
        "cudart@12 cublas --static",
        &[
            (toolkit, false),
            (&format!("{toolkit}; archive /opt/cuda/lib64/libcublas_static.a cublasGetStatusName"), true),
            (&format!("{toolkit}; user_env CUBLAS_STATIC=0"), true),
            (&format!("{toolkit}; rm /opt/cuda/lib64/libcublas*; blas 13 /opt/cuda; user_env CUBLAS_STATIC=0"), false),
            ("runtime 12.9 /opt/cuda; blas 12 /usr/local/cuda; user_env CU{DART,BLAS}_STATIC=0", false),
        ],
    );
}

#[test]
fn the_driver() {
    let wheel = "venv/lib/python3.11/site-packages/nvidia/cu13";
    let headers =
        format!("cudart 13.0 {wheel}/lib {wheel}/include; write {wheel}/include/cuda.h 'int cuDriverGetVersion();'");
    matrix(
        "cuda-driver",
        &[
            (&headers, false),
            (&format!("{headers}; user_env VIRTUAL_ENV=$HOME/venv"), true),
            ("driver_library $LIB libcuda.so.1 580.65.06 \"$(defines cuDriverGetVersion)\"", true),
        ],
    );
}

#[test]
fn a_script_that_is_told_nothing_stops_the_build_and_the_check() {
    let system = crate::support::system("ocl_icd_dev");
    system.run("cargo oclenv init opencl --path sys; sed -i s/package.metadata/workspace.metadata/ sys/Cargo.toml");
    for command in ["cargo build --offline", "cargo oclenv check"] {
        let output = system.run(&format!("cd sys; {command}"));
        assert!(!output.success() && output.stderr.contains("does not tell its build script what to link"), "{output}");
    }
}

/// The first toolkit is the resolver's choice, but has no archive.
#[test]
fn run_keeps_a_scripts_choice_and_repairs_where_it_has_none() {
    let system = crate::support::system(&format!(
        "{LIBRARIES}runtime 12.9 /usr/local/cuda; runtime 12.4 /opt/cuda; ocl_icd; pocl
        archive /opt/cuda/lib64/libcudart_static.a cudaGetErrorName"
    ));
    let built = system.run("cargo oclenv init cudart opencl --static --path sys; cd sys; cargo build --offline");
    assert!(built.assert_success().stderr.contains("Compiling"));
    let again = system.run("cd sys; cargo oclenv run -- cargo build --offline").assert_success();
    assert!(!again.stderr.contains("Compiling"), "{again}");
    assert!(system.run("cd sys; cargo oclenv check --for build").stdout.contains("/opt/cuda/lib64/libcudart_static.a"));
    let repaired = system.run("cd sys; OPENCL_ROOT=/gone cargo oclenv run -- cargo build --offline").assert_success();
    assert!(!repaired.stderr.contains("build-script-fails"), "{repaired}");
}

#[test]
fn an_sdk_that_only_pkg_config_names_is_found_by_scan_flags_and_run() {
    let system = crate::support::system(
        r#"loader_copy $OCL_ICD /opt/odd/libs; link_name /opt/odd/libs; pocl; app_source; old_headers /opt/odd-dev
        cuda_toolkit 12.9 /opt/toolkit
        pc() { write pc/$1.pc "Name: $1" 'Description: A package' 'Version: 1' "Libs: -L$2 -l$3" "Cflags: -I$4"; }
        pc OpenCL /opt/odd/libs OpenCL /opt/odd-dev
        pc cudart-12.9 /opt/toolkit/targets/x86_64-linux/lib cudart /opt/toolkit/include"#,
    );
    for (command, shown) in [
        ("cargo oclenv scan", "/opt/toolkit"),
        ("cargo oclenv flags cudart", "-lcudart"),
        ("cc app.c -o app $(cargo oclenv flags opencl) && ./app && echo ran", "ran"),
        ("cargo oclenv run opencl -- sh -c 'cc app.c -o app -lOpenCL && ./app && echo ran'", "ran"),
    ] {
        for (dir, is_found) in [("$HOME/pc", true), ("/absent", false)] {
            let output = system.run(&format!("export PKG_CONFIG_PATH={dir}; {command}"));
            assert!((output.success() && output.stdout.contains(shown)) == is_found, "{output}");
        }
    }
}
