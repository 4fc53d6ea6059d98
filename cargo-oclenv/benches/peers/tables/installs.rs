//! The installer against micromamba, with the same packages from conda-forge.
//!
//! They are Intel's CPU runtime, since the machine has PoCL already.

use serde_json::Value;

use super::{Contender, Machine, Row, row};

pub(super) const ROWS: &[Row] = &[
    row("`plan`", "`micromamba create --dry-run`", |machine| {
        let machine = online(machine);
        [ours(&machine, &["plan"]).prints("intel"), create(&machine).args(["--dry-run"])]
    }),
    // Each run starts with no index, no download and no prefix. Ours also runs a kernel.
    row("`install`, cold", "`micromamba create`", |machine| {
        let machine = online(machine);
        let without = |dir| machine.run("rm", &["-rf", dir]);
        [install(&machine).after(without("ours")), create(&machine).after(without("peer"))]
    }),
    row("`install`, repeated", "`micromamba create`", |machine| {
        let machine = online(machine);
        let both = [install(&machine), create(&machine)];
        // The plan that the peer is given is empty once ours is installed, so that is done last.
        create(&machine).output();
        install(&machine).output();
        both
    }),
    row("`uninstall`", "`micromamba env remove`", |machine| {
        let machine = online(machine);
        let remove = micromamba(&machine, &["env", "remove"]);
        [machine.ours(&["uninstall", "--all"]).after(install(&machine)), remove.after(create(&machine))]
    }),
];

/// The machine, reaching the network as this process does.
fn online(machine: Machine) -> Machine {
    let is_for_network =
        |name: &str| name.ends_with("_PROXY") || name.starts_with("SSL_") || name.ends_with("_CA_BUNDLE");
    let (ours, peers) = (machine.home.join("ours"), machine.home.join("peer/cache"));
    machine
        .inheriting(|name| is_for_network(&name.to_uppercase()))
        .with("OCLENV_HOME", ours)
        .with("XDG_CACHE_HOME", peers)
}

fn ours(machine: &Machine, args: &[&str]) -> Contender {
    machine.ours(args).args(["opencl", "--for", "run", "--runtime", "intel"])
}

fn install(machine: &Machine) -> Contender {
    ours(machine, &["install", "--yes", "--accept-licence"])
}

/// micromamba, asked for exactly the packages of our plan.
fn create(machine: &Machine) -> Contender {
    let plan: Value = serde_json::from_str(&ours(machine, &["plan", "--format", "json"]).output()).expect("a plan");
    let packages = plan["installs"][0]["packages"].as_array().expect("a machine that lacks Intel's runtime");
    let spec = |package: &Value| {
        let (file, text) = (package["file"].as_str().unwrap(), |key: &str| package[key].as_str().unwrap());
        let build = file.rsplit('-').next().unwrap().trim_end_matches(".conda").trim_end_matches(".tar.bz2");
        format!("{}=={}={build}", text("name"), text("version"))
    };
    micromamba(machine, &["create", "--channel", "conda-forge"]).args(packages.iter().map(spec))
}

fn micromamba(machine: &Machine, args: &[&str]) -> Contender {
    let (program, root) = (oclenv::Host::live().which("micromamba"), machine.home.join("peer"));
    let places = ["--root-prefix".into(), root.clone(), "--prefix".into(), root.join("prefix")];
    machine.run(program.expect("micromamba is on PATH"), args).args(["--yes", "--quiet"]).args(places)
}
