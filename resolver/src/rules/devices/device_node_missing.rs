//! `device-node-missing`

use super::nodes::{self, Obstacles, obstacles};
use super::{Kind, Runtime};
use crate::Host;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::sdk::gpus::{Gpu, Vendor};

pub(super) const RULE: Rule = Rule {
    code: "device-node-missing",
    title: "There is a GPU, but its device nodes are missing",
    explanation: "\
The kernel shows a GPU, and the nodes through which a driver reaches it are not in `/dev`. Either the right kernel
driver is not bound to it, or this is a container that was started without them: a container sees all of the host's
GPUs in sysfs. NVIDIA's libraries make their own nodes if they run as root or find `nvidia-modprobe`.

Where sysfs shows no GPU, or `/dev` is empty under `--root`, nothing is known and nothing is said.",
    symptoms: symptom::NO_DEVICE,
    judge: Judge::Program(judge),
};

const SET_USER_ID: u32 = 0o4000;

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |runtime: Runtime| {
        let Obstacles { gpus, missing, .. } = obstacles(survey, runtime.kind);
        let gpu = gpus.iter().find(|gpu| gpu.has_compute_driver()).or(gpus.first())?;
        let is_known = host.is_whole_machine() || host.list("/dev").is_ok_and(|names| !names.is_empty());
        if missing.is_empty() || !is_known || (runtime.kind == Kind::Nvidia && makes_its_own(host, gpu)) {
            return None;
        }
        let verb = if missing.len() == 1 { "is" } else { "are" };
        let finding = runtime.lost(format!("{} {verb} missing for the {gpu}", nodes::names(&missing)));
        let state = match &gpu.kernel_driver {
            Some(driver) => format!("the kernel driver `{driver}` is bound to it"),
            None => "no kernel driver is bound to it".into(),
        };
        let finding = finding.because(state).because(format!("so {} finds no GPU", runtime.name));
        Some(finding.with_fixes([fix(host, runtime.kind, gpu)]))
    };
    Runtime::all(survey, program).into_iter().filter_map(finding).collect()
}

/// Whether NVIDIA's libraries will load the kernel module and make the nodes when they are first used.
fn makes_its_own(host: &Host, gpu: &Gpu) -> bool {
    let has_helper = host.stat("/usr/bin/nvidia-modprobe").is_ok_and(|helper| helper.mode & SET_USER_ID != 0);
    let is_free = gpu.has_compute_driver() || gpu.kernel_driver.is_none();
    is_free && !host.is_container() && (has_helper || host.user().uid == 0)
}

fn fix(host: &Host, kind: Kind, gpu: &Gpu) -> Fix {
    let module = gpu.vendor.kernel_drivers()[0];
    let container_option = match (gpu.vendor, kind) {
        (Vendor::Nvidia, Kind::Nvidia) => "--gpus all",
        (_, Kind::Rocm) => "--device /dev/kfd --device /dev/dri",
        _ => "--device /dev/dri",
    };
    let by_root = match &gpu.kernel_driver {
        None => format!("load the kernel driver `{module}`; `{}dmesg` tells why it did not bind", fixes::sudo(host)),
        Some(other) if !gpu.has_compute_driver() => format!("bind the GPU to `{module}` in place of `{other}`"),
        Some(_) if host.is_container() => return Fix::advice(format!("start the container with `{container_option}`")),
        Some(_) if kind == Kind::Nvidia => "install `nvidia-modprobe`, which makes the nodes".into(),
        Some(_) => format!("look in `dmesg` for why `{module}` made no node; a container needs `{container_option}`"),
    };
    Fix::advice(by_root).as_root()
}
