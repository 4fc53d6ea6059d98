//! Cargo projects: checking one, writing one, and building what was written.

use std::path::Path;

use super::{Contender, Machine, Row, row};

const CARGO: &str = env!("CARGO");
const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../resolver");
/// Cargo compiles a package from a registry or from Git as if this were 0.
const INCREMENTAL: &str = "CARGO_INCREMENTAL";

pub(super) const ROWS: &[Row] = &[
    row("`check`, 500 packages and no GPU crate", "`check` with no project", |machine| {
        [locked_project(&machine, "plain"), machine].map(|machine| machine.ours(&["check"]).prints("checked opencl"))
    }),
    row("`check`, 500 packages and a GPU crate", "`cargo metadata`", |machine| {
        let project = locked_project(&machine, "cl-sys");
        let metadata = project.run(CARGO, &["metadata", "--frozen", "--format-version=1"]);
        [project.ours(&["check"]).prints("checked cl-sys 1.0.0 and opencl: no problems"), metadata.prints("cl-sys")]
    }),
    row("`init`", "`cargo new`", |machine| {
        let new = machine.run(CARGO, &["new", "--lib", "--vcs", "none", "new-sys"]);
        let ours = machine.ours(&["init", "opencl", "--path", "new-sys"]);
        [ours, new].map(|contender| contender.after(machine.run("rm", &["-rf", "new-sys"])))
    }),
    row("Clean build, standalone script", "`system-deps`", |machine| against_system_deps(machine, &[])),
    row("Clean build, library-backed script", "`system-deps`", |machine| {
        against_system_deps(machine, &["--library-path", LIBRARY])
    }),
    row("Clean build as a dependency, standalone script", "`system-deps`", |machine| {
        against_system_deps(machine.with(INCREMENTAL, "0"), &[])
    }),
    row("Clean build as a dependency, library-backed script", "`system-deps`", |machine| {
        against_system_deps(machine.with(INCREMENTAL, "0"), &["--library-path", LIBRARY])
    }),
];

/// A `-sys` crate for OpenCL from an empty target directory, with its dependencies already downloaded.
fn against_system_deps(machine: Machine, kind: &[&str]) -> [Contender; 2] {
    machine.ours(&["init", "opencl", "--path", "ours"]).args(kind).output();
    let manifest = "[package]\nname = 'peer'\nedition = '2021'\n[build-dependencies]\nsystem-deps = '10'\n\
                    [package.metadata.system-deps]\nOpenCL = '1.2'\n";
    machine.write("peer/Cargo.toml", manifest);
    machine.write("peer/build.rs", "fn main() { system_deps::Config::new().probe().unwrap(); }");
    machine.write("peer/src/lib.rs", std::fs::read(machine.home.join("ours/src/lib.rs")).unwrap());

    let machine =
        machine.inheriting(|name| ["PATH", "HOME", "CARGO_HOME"].contains(&name) || name.starts_with("RUSTUP"));
    ["ours", "peer"].map(|name| {
        let project = machine.in_dir(name);
        project.clone().inheriting(|_| true).run(CARGO, &["fetch"]).output();
        project.run(CARGO, &["build", "--offline"]).after(project.run("rm", &["-rf", "target"]))
    })
}

/// The machine inside a project with 500 vendored packages in 20 chains. The last package is called `last`.
fn locked_project(machine: &Machine, last: &str) -> Machine {
    const PACKAGES: usize = 500;
    const CHAINS: usize = 20;
    let project =
        machine.in_dir("project").with("CARGO", CARGO).with("RUSTC", Path::new(CARGO).with_file_name("rustc"));
    let name = |at: usize| if at + 1 == PACKAGES { last.to_owned() } else { format!("package{at}") };
    let write = |dir: &Machine, own: &str, dependencies: std::ops::Range<usize>| {
        let dependencies: String = dependencies.map(|at| format!("{} = '1'\n", name(at))).collect();
        dir.write(
            "Cargo.toml",
            format!("[package]\nname = '{own}'\nversion = '1.0.0'\n[dependencies]\n{dependencies}"),
        );
        dir.write("src/lib.rs", "");
        dir.write(".cargo-checksum.json", r#"{"files":{}}"#);
    };
    write(&project, "app", 0..CHAINS);
    for at in 0..PACKAGES {
        write(&project.in_dir("vendor").in_dir(name(at)), &name(at), at + CHAINS..PACKAGES.min(at + CHAINS + 1));
    }
    project.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'",
    );
    project.run(CARGO, &["fetch"]).output();
    project
}
