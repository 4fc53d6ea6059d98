//! On projects that use the real crates, `check --for build` passes exactly when `cargo build` does.

use std::collections::BTreeSet;

use oclenv_testdata::{Status, System};

/// Builds one project in each environment, with one target directory. Cargo does not notice that a toolkit came or
/// went, so the crate whose build script searches is cleaned each time.
fn matrix(project: &str, searcher: &str, environments: &[&str]) {
    let target = tempfile::tempdir().unwrap();
    let builder =
        System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).share(target.path(), "/home/user/target");
    let builder = builder.part("rust-crates").part("conda-cuda12");
    let mut outcomes = BTreeSet::new();
    for environment in environments {
        let system = builder.build(&format!("{project}\nCONDA=$(own_path conda-cuda12)\n{environment}"));
        let checked = system.run("cargo oclenv check --for build");
        let built = system.run(&format!("cargo clean -p app {searcher} && CARGO_PROFILE_DEV_DEBUG=0 cargo build"));
        assert!(checked.status == Status::Exited((!built.success()).into()), "{environment}\n{checked}\n{built}");
        assert!(!checked.stdout.contains("dependencies-unknown"), "{checked}");
        outcomes.insert(built.success());
    }
    assert_eq!(outcomes.len(), 2, "some environments must build, and some must not");
}

const OPENCL: &[&str] = &[
    "",
    "ocl_icd",
    "ocl_icd_dev",
    "cuda_loader; user_env CUDA_PATH=$CUDA",
    "cuda_loader; user_env LIBRARY_PATH=$CUDA_LIB",
    "cuda_loader; user_env LD_LIBRARY_PATH=$CUDA_LIB",
    "cuda_loader; user_env RUSTFLAGS= LDFLAGS=-L$CUDA_LIB",
    "loader_copy $OCL_ICD /usr/local/lib; link_name /usr/local/lib",
    "old_loader $LIB 1.2; link_name $LIB",
    "old_loader $LIB 2.1; link_name $LIB",
    "ocl_icd_dev; rm /usr/bin/cc",
];

const TOOLKITS: &[&str] = &[
    "",
    "ln -s $CONDA /usr/local/cuda",
    "ln -s $CONDA /usr/local/cuda-12.9",
    "ln -s $CONDA /opt/cuda",
    "user_env CUDA_HOME=$CONDA",
    "user_env CONDA_PREFIX=$CONDA",
    "user_env CUDA_LIBRARY_PATH=$CONDA",
    "user_env LIBRARY_PATH=$CONDA/targets/x86_64-linux/lib/stubs",
    "ln -s $CONDA /usr/local/cuda; user_env CUDA_PATH=/opt/gone",
    "cuda_loader",
];

#[test]
fn ocl() {
    let dependency = r#"ocl = { version = "0.19", features = ["opencl_version_2_0"] }"#;
    let main = "std::hint::black_box(ocl::ffi::clSVMAlloc as *const ());";
    matrix(&format!("crate_user '{dependency}' '{main}'"), "", OPENCL);
}

/// This is what `opencl3` links with its feature `static`, with which the crate between them does not compile.
#[test]
fn opencl_sys() {
    let dependency = r#"opencl-sys = { version = "0.6", features = ["static", "CL_VERSION_2_0"] }"#;
    let main = "std::hint::black_box(opencl_sys::clSVMAlloc as *const ());";
    matrix(&format!("crate_user '{dependency}' '{main}'"), "", OPENCL);
}

#[test]
fn opencl3() {
    let project = "crate_user 'opencl3 = \"0.12\"' 'opencl3::platform::get_platforms().ok();'";
    matrix(project, "", &["", "ocl_icd", "rm /usr/bin/cc"]);
}

#[test]
fn cudarc_linked() {
    let project = "cudarc_user 0.19.10 'driver dynamic-linking cuda-12090' 'cudarc::driver::result::init().ok();'";
    matrix(project, "-p cudarc", TOOLKITS);
}

#[test]
fn cudarc_for_the_installed_release() {
    let environments = [
        "",
        "ln -s $CONDA /usr/local/cuda",
        "ln -s $CONDA/bin/nvcc /usr/local/bin",
        "fake_nvcc /usr/local/bin 12.7",
        "fake_nvcc /usr/local/bin 14.0",
        "fake_nvcc /usr/local/bin 14.0; user_env CUDARC_CUDA_VERSION=13000",
        "user_env CUDARC_CUDA_VERSION=12.4",
    ];
    matrix("cudarc_user 0.19.10 'dynamic-loading cuda-version-from-build-system' ''", "-p cudarc", &environments);
}

#[test]
fn cudarc_with_no_release() {
    matrix("cudarc_user 0.19.10 dynamic-loading ''", "-p cudarc", &["", "user_env CUDARC_CUDA_VERSION=12040"]);
}

#[test]
fn cust_raw() {
    matrix("crate_user 'cust_raw = \"0.11\"' 'unsafe { cust_raw::cuInit(0); }'", "-p cust_raw", TOOLKITS);
}

#[test]
fn a_repair_that_env_would_refuse_is_not_offered() {
    let builder = System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).part("rust-crates");
    let system = builder.build("cudarc_user 0.19.10 'driver dynamic-loading' ''");
    // With no CUDA at all, the crate can be made to build but not to run.
    for (stage, is_repairable) in [("", false), ("--for build", true)] {
        let [checked, env] = ["check", "env"].map(|command| system.run(&format!("cargo oclenv {command} {stage}")));
        assert!(checked.stdout.contains("error[crate-release-unsupported]"), "{checked}");
        assert_eq!([env.success(), checked.stdout.contains("oclenv env")], [is_repairable; 2], "{checked}\n{env}");
    }
    system.run("cargo oclenv run --for build -- cargo check").assert_success();
}
