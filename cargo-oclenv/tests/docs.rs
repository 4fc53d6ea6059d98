//! The docs say what the command says.

use std::process::Command;

use oclenv_testdata::System;

const PRODUCT: &str = env!("CARGO_BIN_EXE_cargo-oclenv");

#[test]
fn the_reference_of_findings_is_current() {
    let generated = Command::new(PRODUCT).args(["explain", "--format", "markdown"]).output().unwrap().stdout;
    assert!(
        generated == include_bytes!("../../docs/findings.md"),
        "run: cargo run -- explain --format markdown > docs/findings.md"
    );
}

/// A block of Rust or bash there follows a link to the file that it is from.
#[test]
fn the_architectures_examples_are_parts_of_real_files() {
    let docs = oclenv_testdata::directory().with_file_name("docs");
    let pieces: Vec<_> = include_str!("../../docs/architecture.md").split("```").collect();
    let mut quoted = 0;
    for pair in pieces.chunks_exact(2) {
        if let Some(code) = pair[1].strip_prefix("rust\n").or(pair[1].strip_prefix("bash\n")) {
            let link = pair[0].strip_suffix("):\n\n").and_then(|text| text.rsplit_once("]("));
            let (_, file) = link.unwrap_or_else(|| panic!("no link leads to:\n{code}"));
            assert!(std::fs::read_to_string(docs.join(file)).unwrap().contains(code), "{file} does not hold:\n{code}");
            quoted += 1;
        }
    }
    assert!(quoted >= 5, "only {quoted} examples were found");
}

#[test]
fn only_cargos_options_stand_under_its_heading() {
    let help = String::from_utf8(Command::new(PRODUCT).args(["check", "-h"]).output().unwrap().stdout).unwrap();
    let (own, of_cargo) = help.split_once("Cargo project:").unwrap();
    assert!(own.contains("--probe ") && own.contains("--deny ") && of_cargo.contains("--features "), "{help}");
}

#[test]
fn the_readmes_session_is_real() {
    let system = System::builder().program(PRODUCT).build(
        "distribution debian 12; ocl_icd_dev; app; register amdocl64 libamdocl64.so
        driver /opt/AMDAPPSDK-3.0/lib/x86_64/sdk/libamdocl64.so 'AMD Accelerated Parallel Processing'",
    );
    let (_, rest) = include_str!("../../README.md").split_once("```console\n$ ").unwrap();
    for step in rest.split_once("```").unwrap().0.split("$ cargo").map(|step| step.trim_start_matches("cargo")) {
        let (arguments, shown) = step.split_once('\n').unwrap();
        assert_eq!(system.run(&format!("cargo{arguments} 2>&1")).stdout.trim_end(), shown.trim_end());
    }
}

#[test]
fn completions_load_in_their_shells() {
    let system = System::builder()
        .program(PRODUCT)
        .part("shells")
        .build("user_env PATH=$(own_path shells)/bin:/usr/local/bin:/usr/bin");
    let bash = "eval \"$(cargo oclenv completions bash)\"; COMP_WORDS=(cargo-oclenv check open) COMP_CWORD=2
        $(complete -p cargo-oclenv | grep -o '_cargo[^ ]*') cargo-oclenv open check; echo ${COMPREPLY[@]}";
    assert_eq!(system.run(bash).stdout, "opencl\n");
    let checked = "cargo oclenv completions zsh | zsh -n && cargo oclenv completions fish | fish --no-config -n";
    system.run(checked).assert_success();
}
