//! What is printed works where it is used.

use crate::*;

#[test]
fn fixes_name_this_program_as_the_shell_can_call_it() {
    let system = system(
        "ocl_icd; app; pocl_library; rm /usr/local/bin/cargo; install -D /usr/local/bin/cargo-oclenv 'my tools/gpu'",
    );
    for program in ["cargo-oclenv", "'my tools/gpu'"] {
        let report = system.run(&format!("{program} check opencl --for run --format json")).json();
        let fix = report["findings"][0]["fixes"][0]["command"].as_str().unwrap();
        assert!(fix.contains(" env opencl"), "{report:#}");
        printed(&system, &format!("{fix} && ./app"));
    }
}

#[test]
fn every_sarif_result_has_a_location_in_the_checkout() {
    let system = system("app; mkdir .git; package project project");
    for (before, question, uri) in [
        ("", "cuda", "."),
        ("cd project;", "--binary ../app", "project/Cargo.toml"),
        ("GITHUB_WORKFLOW_REF=me/repo/.github/workflows/ci.yml@refs/heads/main", "cuda", ".github/workflows/ci.yml"),
    ] {
        let log = system.run(&format!("{before} cargo oclenv check {question} --format sarif")).json();
        let results = log["runs"][0]["results"].as_array().unwrap();
        let is_placed =
            |it: &serde_json::Value| it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri;
        assert!(!results.is_empty() && results.iter().all(is_placed), "{log:#}");
    }
}

#[test]
fn an_error_in_toml_is_one_line_that_quotes_nothing() {
    let broken = "[registry]\ntoken = 'SECRET";
    let system = system(&format!(
        "ocl_icd_dev; {APP}; {}{}",
        write("app/.cargo/config.toml", broken),
        write("bad/Cargo.toml", broken)
    ));
    for command in [
        "cd app; cargo-oclenv check",
        "cd app; cargo-oclenv flags opencl --merge",
        "cargo-oclenv init opencl --path bad",
    ] {
        let output = system.run(command);
        assert_says(&output, 2, &[".toml", "2: "]);
        assert_silent_on(&output, &["\\n", "SECRET"]);
    }
}

#[test]
fn utf_16_is_named() {
    let system = system("");
    for encoding in ["UTF-16", "UTF-16BE"] {
        printed(&system, &format!("cargo oclenv snapshot | iconv -f UTF-8 -t {encoding} >file.json"));
        let plan = cfg!(feature = "installer").then_some("install --plan");
        for command in ["check --snapshot"].into_iter().chain(plan) {
            assert_says(&system.run(&format!("cargo oclenv {command} file.json")), 2, &["file.json", "UTF-16"]);
        }
    }
}
