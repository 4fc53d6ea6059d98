//! The device nodes that each runtime opens, and which of them stand in its way.

use std::path::{Path, PathBuf};

use super::{Kind, Runtime};
use crate::Host;
use crate::rules::portable::rusticl;
use crate::rules::{Program, Survey};
use crate::sdk::gpus::Gpu;
use crate::sdk::nvidia::driver::is_wsl;

/// The nodes that keep a runtime from every GPU.
#[derive(Default)]
pub(super) struct Obstacles<'a> {
    /// The GPUs that it is for, as far as the kernel shows them.
    pub gpus: Vec<&'a Gpu>,
    pub missing: Vec<PathBuf>,
    pub closed: Vec<PathBuf>,
}

/// A runtime needs all of its shared nodes, and the node of one GPU: containers and batch jobs get only some.
pub(super) fn obstacles(survey: &Survey, kind: Kind) -> Obstacles<'_> {
    let host = &survey.host;
    let Some((shared, dir, prefix)) = nodes_of(host, kind) else { return Obstacles::default() };
    let shared: Vec<PathBuf> = shared.iter().map(PathBuf::from).collect();
    let present = numbered(host, dir, prefix);
    let are_all_open = !present.is_empty() && shared.iter().chain(&present).all(|node| host.may_open(node));
    // Under WSL every runtime goes through /dev/dxg.
    if are_all_open || is_wsl(host) || kind.is_idle(survey) {
        return Obstacles::default();
    }
    let gpus: Vec<_> = survey.gpus().iter().filter(|gpu| kind.is_for(gpu)).collect();
    let node_of = |gpu: &&Gpu| if kind == Kind::Nvidia { gpu.nvidia_node.clone() } else { gpu.render_node.clone() };
    let mut own: Vec<_> = gpus.iter().filter_map(node_of).collect();
    // A GPU that is split into partitions has more nodes than sysfs lists under its address.
    let is_another_gpus = |node: &PathBuf| survey.gpus().iter().any(|gpu| gpu.render_node.as_ref() == Some(node));
    own.extend(present.into_iter().filter(|node| !own.contains(node) && !is_another_gpus(node)).collect::<Vec<_>>());
    if own.is_empty() {
        own.push(Path::new(dir).join(format!("{prefix}*")));
    }
    if own.iter().any(|node| host.may_open(node)) {
        own.clear();
    } else if own.iter().any(|node| host.exists(node)) {
        own.retain(|node| host.exists(node));
    }
    let (closed, missing) =
        shared.into_iter().filter(|node| !host.may_open(node)).chain(own).partition(|node| host.exists(node));
    Obstacles { gpus, missing, closed }
}

/// The nodes that a kind of runtime shares among its GPUs, and the directory and prefix of each GPU's own.
fn nodes_of(host: &Host, kind: Kind) -> Option<(&'static [&'static str], &'static str, &'static str)> {
    match kind {
        Kind::Other => None,
        Kind::Rusticl if rusticl::needs_no_gpu(host) => None,
        Kind::Nvidia => Some((&["/dev/nvidiactl", "/dev/nvidia-uvm"], "/dev", "nvidia")),
        Kind::Rocm => Some((&["/dev/kfd"], "/dev/dri", "renderD")),
        Kind::AmdGraphics | Kind::Intel | Kind::Rusticl => Some((&[], "/dev/dri", "renderD")),
    }
}

/// Every node that a program's runtimes may use, and that opens for the user.
pub(crate) fn device_nodes(survey: &Survey, program: &Program) -> Vec<PathBuf> {
    let (host, mut nodes) = (&survey.host, Vec::new());
    for runtime in Runtime::all(survey, program) {
        let Some((shared, dir, prefix)) = nodes_of(host, runtime.kind) else { continue };
        let is_anothers = |node: &PathBuf| {
            survey.gpus().iter().any(|gpu| gpu.render_node.as_ref() == Some(node) && !runtime.kind.is_for(gpu))
        };
        nodes.extend(shared.iter().map(PathBuf::from));
        nodes.extend(numbered(host, dir, prefix).into_iter().filter(|node| !is_anothers(node)));
        nodes.extend((runtime.kind == Kind::Nvidia).then(|| "/dev/nvidia-uvm-tools".into()));
    }
    nodes.retain(|node| host.may_open(node));
    nodes
}

/// The files in `dir` whose names are `prefix` and a number.
fn numbered(host: &Host, dir: &str, prefix: &str) -> Vec<PathBuf> {
    let names = host.list(dir).unwrap_or_default();
    let numbers = names.iter().filter_map(|name| name.to_str()?.strip_prefix(prefix)?.parse::<u32>().ok());
    let numbers: std::collections::BTreeSet<_> = numbers.collect();
    numbers.into_iter().map(|number| Path::new(dir).join(format!("{prefix}{number}"))).collect()
}

/// The nodes, for a message.
pub(super) fn names(nodes: &[PathBuf]) -> String {
    crate::text::list(nodes.iter().map(|node| node.display().to_string()))
}
