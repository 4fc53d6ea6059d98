//! What a plan lists, what a saved one locks, and consent.

use serde_json::{Value, json};

use crate::*;

/// The name of each install, with its requested packages as `NAME=VERSION`.
fn requested(plan: &Value) -> String {
    let install = |install: &Value| {
        let packages = install["packages"].as_array().unwrap().iter().filter(|package| package["requested"] == true);
        let mut names = Vec::from_iter(packages.map(|it| format!("{}={}", it["name"], it["version"]).replace('"', "")));
        names.sort();
        format!("{}: {}", install["name"].as_str().unwrap(), names.join(" "))
    };
    Vec::from_iter(plan["installs"].as_array().unwrap().iter().map(install)).join("; ")
}

/// Empty packages with conda-forge's names.
fn namesakes() -> Server {
    let empty = |name, version| Package::new("linux-64", name, version, "conda");
    let opencl = ["pocl-cpu", "ld_impl_linux-64", "intel-opencl-rt", "ocl-icd", "opencl-headers", "gxx"];
    let mut packages = Vec::from(opencl.map(|name| empty(name, "1")));
    for (release, newest_gcc) in [("12.0", 12), ("12.4", 13), ("12.9", 14), ("13.2", 15)] {
        packages.push(empty("cuda-version", release));
        let names =
            ["cuda-cudart", "cuda-cudart-dev", "cuda-driver-dev_linux-64", "cuda-nvcc-impl", "cuda-crt-dev_linux-64"];
        let depends = json!([format!("cuda-version {release}.*")]);
        let names = names.into_iter().chain(["cuda-nvcc-dev_linux-64"]);
        let limits = json!([format!("gcc_impl_linux-64 >=6,<{}", newest_gcc + 1)]);
        packages.extend(
            names.map(|name| empty(name, release).with("depends", depends.clone()).with("constrains", limits.clone())),
        );
    }
    // A release whose other packages are not there yet.
    packages.push(empty("cuda-version", "13.3"));
    Server::offering(&packages)
}

fn plan_on(server: &Server, setup: &str, args: &str) -> Value {
    system(server, setup).run(&format!("cargo oclenv plan {args} --format json")).json()
}

#[test]
fn only_what_is_missing_is_listed() {
    let server = namesakes();
    let cases = [
        ("", "opencl", "pocl: ld_impl_linux-64=1 pocl-cpu=1"),
        ("", "opencl --for build", "opencl-base: ocl-icd=1"),
        ("pocl", "opencl --for run", "opencl-base: ocl-icd=1"),
        ("ocl_icd; pocl", "opencl --for run", ""),
        ("ocl_icd; pocl", "opencl", "opencl-base: opencl-headers=1"),
        ("ocl_icd; pocl; unpack opencl-headers", "opencl", ""),
        ("ocl_icd; pocl", "opencl --for run --runtime pocl", "pocl: ld_impl_linux-64=1 pocl-cpu=1"),
        ("ocl_icd; pocl", "opencl --runtime intel", "intel-cpu: intel-opencl-rt=1"),
        ("ocl_icd; register gone /opt/gone.so", "opencl --for run", "pocl: ld_impl_linux-64=1 pocl-cpu=1"),
    ];
    for (setup, args, expected) in cases {
        assert_eq!(requested(&plan_on(&server, setup, args)), expected, "`plan {args}` after `{setup}`");
    }
}

/// Stands in for the system's g++.
fn gxx(version: &str) -> String {
    format!("write /usr/local/bin/g++ '#!/bin/sh' 'echo {version}'; chmod +x /usr/local/bin/g++")
}

#[test]
fn cuda_is_the_newest_release_that_the_machine_can_use() {
    const PASCAL: &str = "nvidia_gpu 'GTX 1080' 1b80";
    let (server, driver) = (namesakes(), |version| format!("write /sys/module/nvidia/version {version}"));
    let cases = [
        ("true".into(), "cuda", Ok("cuda-13.2")),
        ("true".into(), "cuda@12", Ok("cuda-12.9")),
        (driver("550.54.14"), "cuda", Ok("cuda-12.4")),
        (driver("550.54.14"), "cuda@12.9", Ok("cuda-12.9")),
        (driver("550.54.14"), "cuda@13", Err("needs driver 580")),
        (driver("550.54.14"), "cuda@13 --for build", Ok("cuda-13.2")),
        (driver("470.42.01"), "cuda", Err("this one is 470.42.01")),
        (PASCAL.into(), "cuda", Ok("cuda-12.9")),
        (PASCAL.into(), "cuda@13", Err("no longer supports")),
        ("pci_gpu 02 10de 1b80 vfio-pci".into(), "cuda", Ok("cuda-13.2")),
        (format!("{}; {}", driver("550.54.14"), gxx("14.2.0")), "cuda", Ok("gxx")),
        (gxx("15.1.0"), "cuda@12", Ok("gxx")),
        ("true".into(), "cuda@11", Err("no such release")),
    ];
    for (setup, args, expected) in cases {
        let plan = plan_on(&server, &format!("{}; {setup}", gxx("12.2.0")), args);
        let (listed, case) = (requested(&plan), format!("`plan {args}` after `{setup}`: {plan:#}"));
        match expected {
            Ok(part) => assert!(listed.contains(part) && listed.contains("gxx") == (part == "gxx"), "{case}"),
            Err(cause) => {
                assert!(listed.is_empty() && plan["unmet"].to_string().contains(cause), "{case}");
                assert!(plan["vendor"][0]["command"].as_str().unwrap().contains("--installpath"), "{case}");
            }
        }
    }
}

#[test]
fn an_administrators_steps_are_listed_apart_for_this_distribution() {
    let server = namesakes();
    let closed = "ocl_icd; intel_gpu; intel_opencl; closed_device $RENDER render";
    let cases = [
        ("distribution debian 12; intel_gpu", "opencl", "sudo apt-get install intel-opencl-icd"),
        ("distribution arch 1; intel_gpu", "opencl", "sudo pacman -S intel-compute-runtime"),
        (closed, "opencl --for run", "usermod"),
        ("distribution debian 12; pci_gpu 01 10de 2684", "cuda --for run", "sudo apt-get install"),
    ];
    for (setup, args, command) in cases {
        let plan = plan_on(&server, setup, args);
        assert!(
            plan["administrator"][0]["command"].as_str().is_some_and(|it| it.contains(command)),
            "{setup}: {plan:#}"
        );
    }
    assert_eq!(plan_on(&server, "ocl_icd; pocl", "opencl")["administrator"], json!([]));
}

#[test]
fn the_group_is_listed_once_whether_or_not_a_driver_loads() {
    let server = namesakes();
    for (setup, args, times) in [
        ("intel_gpu", "opencl@1.2 --for run", 1),
        ("ocl_icd; intel_gpu; intel_opencl", "opencl --for run", 1),
        ("amd_gpu 110000", "rocm --for run", 1),
        ("intel_gpu", "opencl --for build", 0),
        ("intel_gpu", "cuda --for run", 0),
    ] {
        let plan = plan_on(&server, &format!("distribution debian 12; {setup}; closed_device $RENDER render"), args);
        assert_eq!(plan["administrator"].to_string().matches("usermod -aG render").count(), times, "{args}: {plan:#}");
    }
}

#[test]
fn check_offers_an_install_only_where_something_is_missing() {
    let server = namesakes();
    let offer =
        |setup| system(&server, setup).run("cargo oclenv check opencl --for run").stdout.contains("oclenv install");
    assert_eq!(["", "ocl_icd", "ocl_icd; pocl_library"].map(offer), [true, true, false]);
    assert!(server.take_requests().is_empty());
}

#[test]
fn a_plan_shows_each_step_and_changes_nothing() {
    let (_server, system) = usual();
    let (plan, sha256) = (system.run(PLAN).assert_success(), Package::support().build().1["sha256"].take());
    let line = plan.stdout.lines().find(|line| line.contains("support")).unwrap();
    for fact in ["1.0", " B", &sha256.as_str().unwrap()[..12], "MIT", "for level-zero"] {
        assert!(line.contains(fact), "{plan}");
    }
    assert_nothing_installed(&system);
}

#[test]
fn what_cannot_be_solved_is_unmet_and_says_why() {
    let too_new = Package::loader("1.0").with("depends", json!(["__glibc >=9"]));
    for (packages, cause) in [(vec![], "no package `level-zero`"), (vec![too_new], "__glibc >=9")] {
        let system = system(&Server::offering(&packages), "");
        let (plan, install) = (system.run(PLAN), system.run(INSTALL));
        assert!(plan.status == Status::Exited(1) && plan.stdout.contains(cause), "{plan}");
        assert!(install.status == Status::Exited(1) && install.stderr.contains(cause), "{install}");
    }
}

#[test]
fn a_saved_plan_gives_the_same_bytes_elsewhere_with_no_network() {
    let (server, login) = usual();
    let shared = tempfile::tempdir().unwrap();
    let build = || System::builder().program(PRODUCT).share(shared.path(), "/opt/shared").build("");
    let (fetcher, node) = (build(), build());
    let plan = login.run(&format!("{PLAN} --format json")).assert_success().stdout;
    login.run(INSTALL).assert_success();
    server.offer(&[Package::loader("1.1"), Package::loader("1.0"), Package::support()]);
    std::fs::write(shared.path().join("plan"), format!("\u{feff}{}", plan.replace('\n', "\r\n"))).unwrap();
    let install = "cargo oclenv install --yes --plan /opt/shared/plan --downloads /opt/shared";
    assert_refused(&node.run(&format!("{install} --offline")), &["--offline"]);
    fetcher.run(&format!("{install} --download-only --channel {}", server.address())).assert_success();
    node.run(&format!("{install} --offline")).assert_success();
    assert_eq!(contents(&node, PREFIX), contents(&login, PREFIX));
}

#[test]
fn the_shell_script_installs_and_its_text_stays_text() {
    let licence = json!("MIT $(touch ran)\nPLAN\ntouch ran\n");
    let system = system(&Server::offering(&[Package::loader("1.0").with("license", licence), Package::support()]), "");
    system.run(&format!("{PLAN} --format shell >install.sh && sh install.sh --prefix here")).assert_success();
    system.run("[[ -e here/lib/libze_loader.so && ! -e ran ]]").assert_success();
}

#[test]
fn a_bad_plan_is_refused_by_name() {
    let (_server, system) = usual();
    system.run(&format!("{PLAN} --format json >good")).assert_success();
    let edits = [
        (r#"s/"schema": 1/"schema": 7/"#, "schema 7"),
        (r#"s|"name": "level-zero"|"name": "../up"|"#, "../up"),
        (r#"s|"noarch/|"../|"#, "not a package of a channel"),
        (r#"s|"sha256": ".|"sha256": "|"#, "checksum"),
        (r#"s/"ze_loader"/"vulkan"/"#, "vulkan"),
        ("20,$d", "EOF"),
    ];
    for (edit, cause) in edits {
        assert_refused(
            &system.run(&format!("sed '{edit}' good >bad; cargo oclenv install -y --plan bad")),
            &["bad", cause],
        );
    }
    assert_refused(&system.run("cargo oclenv install -y --plan /dev/zero"), &["larger than"]);
    assert_refused(&system.run("sed s/linux-64/linux-aarch64/ good | cargo oclenv install -y --plan -"), &["aarch64"]);
    assert_nothing_installed(&system);
}

#[test]
fn nothing_is_downloaded_without_consent() {
    let proprietary = Package::support().with("license", json!("LicenseRef-Vendor-Agreement"));
    let server = Server::offering(&[Package::loader("1.0"), proprietary]);
    let system =
        system(&server, "mkdir /dev/pts; mount -n -t devpts -o ptmxmode=666 pts /dev/pts; ln -s pts/ptmx /dev");
    let asking = "cargo oclenv install ze_loader --for build";
    let answer = |answers: &str| {
        system.run(&format!("printf '{answers}' | script --quiet --return --command '{asking}' /dev/null"))
    };
    assert_refused(&system.run(INSTALL), &["support", "LicenseRef-Vendor-Agreement", "--accept-licence"]);
    assert_refused(&system.run(&format!("{asking} --accept-licence")), &["--yes"]);
    let edited = format!(r#"{PLAN} --format json | sed 's/"proprietary": true/"proprietary": false/'"#);
    assert_refused(&system.run(&format!("{edited} | cargo oclenv install -y --plan -")), &["--accept-licence"]);
    for answers in [r"y\ny\n", r"accept\n\n"] {
        assert_eq!(answer(answers).status, Status::Exited(2));
    }
    assert!(server.take_requests().iter().all(|head| head.contains("repodata")));
    answer(r"accept\ny\n").assert_success();
    system.run(&format!("cargo oclenv uninstall --all && {INSTALL} --accept-licence")).assert_success();
}

#[test]
fn a_refusal_says_where_to_read_the_licence() {
    for (licence, place) in [
        ("LicenseRef-NVIDIA-End-User-License-Agreement", "https://docs.nvidia.com/cuda/eula/"),
        ("LicenseRef-cuDNN-Software-License-Agreement", "https://docs.nvidia.com/deeplearning/cudnn/"),
        ("LicenseRef-Proprietary-Intel-End-User-License-Agreement-for-Developer-Tools", "https://www.intel.com/"),
    ] {
        let server = Server::offering(&[Package::loader("1.0"), Package::support().with("license", json!(licence))]);
        assert_refused(&system(&server, "").run(INSTALL), &[place]);
    }
}

#[test]
fn needs_that_no_version_meets_conflict() {
    let server = namesakes();
    let system = system(&server, "");
    for needs in ["cuda@11 cuda@12", "cudart@12.4 'cuda@>12.4'", "cudnn@8 cudnn@9"] {
        assert_refused(&system.run(&format!("cargo oclenv plan {needs}")), &["conflict"]);
    }
    system.run("cargo oclenv plan cuda@12 'cuda@>12.4' --for build").assert_success();
}
