//! `plan`, `install` and `uninstall`, against tiny packages that a server on loopback offers.
#![cfg(target_os = "linux")]

mod archives;
mod crashes;
mod damage;
mod network;
mod offers;
mod package;
mod plans;
mod prefixes;
#[cfg(feature = "real-sdks")]
mod real;
mod server;

use oclenv_testdata::{Output, Status, System};

use package::Package;
use server::Server;

const PRODUCT: &str = env!("CARGO_BIN_EXE_cargo-oclenv");
/// Level Zero's loader is the need here, since a real link proves it with no driver.
const INSTALL: &str = "cargo oclenv install ze_loader --for build --yes";
const PLAN: &str = "cargo oclenv plan ze_loader --for build";
const DATA: &str = "/home/user/.local/share/oclenv";
const PREFIX: &str = "/home/user/.local/share/oclenv/installs/level-zero";

/// A bare system whose user has `server` as the channel.
fn system(server: &Server, setup: &str) -> System {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/install");
    let builder = System::builder().program(PRODUCT).show(sources, "/run/sources");
    builder.build(&format!("user_env OCLENV_CHANNEL={}\n{setup}", server.address()))
}

/// The usual channel, and a system that uses it.
fn usual() -> (Server, System) {
    let server = Server::offering(&[Package::loader("1.0"), Package::support()]);
    let system = system(&server, "");
    (server, system)
}

/// Each name below `dir` with its kind, mode, target and checksum. A receipt's contents are left out: it gains proofs.
fn contents(system: &System, dir: &str) -> String {
    let list = r"find . -mindepth 1 -printf '%p %y %m %l\n' -type f ! -name '.oclenv-*' -exec sha256sum {} \;";
    system.run(&format!("[[ -e {dir} ]] || exit 0; cd {dir} && {list} | sort")).assert_success().stdout
}

/// Asserts that the command could not do its job, and said so with each of these texts.
#[track_caller]
fn assert_refused(output: &Output, texts: &[&str]) {
    assert_eq!(output.status, Status::Exited(2), "{output}");
    texts.iter().for_each(|text| assert!(output.stderr.contains(text), "`{text}` is not said:\n{output}"));
}

#[track_caller]
fn assert_nothing_installed(system: &System) {
    assert_eq!(contents(system, &format!("{DATA}/installs")), "");
}
