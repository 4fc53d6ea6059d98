//! Where reports offer `install`.

use oclenv_testdata::System;

use crate::package::Package;
use crate::server::Server;
use crate::{PRODUCT, system};

/// The install that the finding with this code offers, among those that `question` prints.
#[track_caller]
fn offer(system: &System, question: &str, code: &str) -> Option<String> {
    let (command, rest) = question.split_once(' ').unwrap_or((question, ""));
    let report = system.run(&format!("cargo oclenv {command} --format json {rest}")).json();
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code);
    let fixes = finding.unwrap_or_else(|| panic!("no {code}: {report:#}"))["fixes"].as_array().unwrap();
    let place =
        fixes.iter().position(|fix| fix["command"].as_str().is_some_and(|it| it.contains("oclenv install ")))?;
    assert!(fixes[..place].iter().all(|fix| fix["command"].is_string() && fix["needs_root"] == false), "{report:#}");
    fixes[place]["command"].as_str().map(str::to_owned)
}

const CUDART_USER: &str =
    r#"library /tmp/libcudart.so.12 "$(defines f)"; program app "$(calls f)" /tmp/libcudart.so.12"#;
const CUDARC: &str = r#"package . app '[dependencies.cudarc]' 'version = "0.19"' 'default-features = false'"#;

#[test]
fn each_finding_that_a_download_cures_offers_it() {
    let opening = format!(r#"{CUDARC} 'features = ["nvrtc", "cuda-12090"]'"#);
    let linking = format!(r#"{CUDARC} 'features = ["nvrtc", "dynamic-linking", "cuda-12090"]'"#);
    let compiling = r#"package . app '[build-dependencies]' 'bindgen_cuda = "0.1"'"#;
    let calling = r#"write app.c "$(calls cudaMalloc)"; write log 'ld: cannot find -lcudart'"#;
    for (setup, question, code, arguments) in [
        (CUDART_USER, "check --binary app", "library-not-found", "cudart@12 --for run &&"),
        (&opening, "check --for run", "crate-library-not-opened", "nvrtc@12 --for run &&"),
        (&linking, "check --for build", "crate-library-not-linked", "nvrtc@12 --for build &&"),
        (compiling, "check --for build", "crate-toolkit-not-found", "cuda --for build &&"),
        (calling, "link -- cc app.c", "link-library-missing", "cudart --for build &&"),
        (calling, "link -- cc app.c -lcudart", "link-library-not-found", "cudart --for build &&"),
        (calling, "explain --log log", "link-name-missing", "cudart --for build &&"),
        ("ocl_icd; link_name $LIB", "check opencl --for build", "headers-not-found", "opencl --for build &&"),
        ("ocl_icd; register other libm.so.6", "check opencl --for run", "icd-not-a-driver", "opencl --for run &&"),
        (
            "ocl_icd; sycl; opencl_adapter; user_env LD_LIBRARY_PATH=$ONEAPI_LIB",
            "check sycl --for run",
            "sycl-no-device",
            "opencl --for run --runtime intel &&",
        ),
    ] {
        let offered = offer(&System::builder().program(PRODUCT).build(setup), question, code);
        let expected = format!("cargo oclenv install {arguments}");
        assert!(offered.as_ref().is_some_and(|command| command.starts_with(&expected)), "{code}: {offered:?}");
    }
}

#[test]
fn a_finding_that_no_download_cures_offers_none() {
    for (setup, question, code) in [
        // OpenCL does lack everything, but this toolkit only has to be found.
        ("cuda_toolkit 12.4", "check opencl cudart --for run", "library-not-found"),
        ("ocl_icd; pocl; register vendor /opt/gone/libvendor.so", "check opencl --for run", "icd-dangling"),
        ("user_env CFLAGS=-m32", "check opencl --for build", "link-name-missing"),
    ] {
        assert_eq!(offer(&System::builder().program(PRODUCT).build(setup), question, code), None, "{code}");
    }
}

#[test]
fn the_offer_makes_a_link_work() {
    let server = Server::offering(&[Package::loader("1.0"), Package::support()]);
    let system = system(&server, "write app.c 'int main(void) { return 0; }'");
    let refusal = system.run("cargo oclenv flags ze_loader");
    let command = offer(&system, "link -- cc app.c -lze_loader", "link-library-not-found").expect("an offer");
    assert!(refusal.stderr.contains(&command), "{refusal}");
    system.run_and_keep_variables(&command.replacen(" install ", " install --yes ", 1)).assert_success();
    system.run("cc app.c -lze_loader").assert_success();
}

#[test]
fn the_offer_gets_past_a_root_variable() {
    let package = |name| Package::new("linux-64", name, "12.4", "conda");
    let cudart = package("cuda-cudart-dev")
        .library("libcudart.so.12")
        .file("include/cuda_runtime_api.h", "#define CUDART_VERSION 12040\n");
    let server = Server::offering(&[package("cuda-version"), package("cuda-crt-dev_linux-64"), cudart]);
    for (root, code) in [("/opt/gone", "root-variable-unusable"), ("/usr/local/cuda-13.0", "version-not-met")] {
        let system = system(&server, &format!("cuda_toolkit 13.0; user_env CUDA_HOME={root}"));
        let question = "check cudart@12 --for build";
        let command = offer(&system, question, code).expect("an offer");
        system.run_and_keep_variables(&command.replacen(" install ", " install --yes ", 1)).assert_success();
        system.run(&format!("cargo oclenv {question}")).assert_success();
    }
}
