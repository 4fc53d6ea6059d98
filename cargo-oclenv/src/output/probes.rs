//! The devices that probes found, and how their kernels fared.

use oclenv::rules::probe::{Api, Device, DeviceKind, Kernel};
use serde_json::{Value, json};

use super::{BAD, FAINT, GOOD, PLAIN, Page, STRONG, lossy};
use crate::probe::Probe;

pub fn write(page: &mut Page, probes: &[Probe]) {
    if probes.is_empty() {
        page.line("nothing was probed: no driver that was asked for loads");
    }
    for Probe { trial, outcome } in probes {
        let version = outcome.version.as_ref().map_or(String::new(), |version| format!(" {version}"));
        let together = if trial.drivers.len() > 1 { " together" } else { "" };
        page.put(STRONG, format_args!("probed {}{version}", trial.api.name()));
        page.line(format_args!(": {}{together}", trial.subject()));
        if outcome.devices.is_empty() {
            page.line("  no device was listed");
        }
        for device in &outcome.devices {
            let (style, word) = match device.kernel {
                Kernel::Passed => (GOOD, "kernel passed"),
                Kernel::Failed => (BAD, "kernel failed"),
                Kernel::NotReached => (PLAIN, "not reached"),
                Kernel::NotApplicable => (PLAIN, "listed"),
            };
            let scale = if trial.api == Api::Cuda { "compute capability" } else { trial.api.name() };
            let version = device.version.as_ref().map_or(String::new(), |version| format!(", {scale} {version}"));
            page.put(style, format_args!("  {word:13}")).put(PLAIN, format_args!("  {}  ", device.name));
            page.put(FAINT, format_args!("({}{version})", kind(device))).end();
        }
    }
}

pub fn json(probes: &[Probe]) -> Value {
    let device = |device: &Device| {
        let kernel = match device.kernel {
            Kernel::Passed => "passed",
            Kernel::Failed => "failed",
            Kernel::NotReached => "not-reached",
            Kernel::NotApplicable => "not-applicable",
        };
        let version = device.version.as_ref().map(ToString::to_string);
        json!({"name": device.name, "platform": device.platform, "kind": kind(device), "version": version, "kernel": kernel})
    };
    let probe = |Probe { trial, outcome }: &Probe| {
        json!({
            "api": trial.api.name(),
            "library": lossy(&trial.library),
            "drivers": Value::from_iter(trial.drivers.iter().map(lossy)),
            "version": outcome.version.as_ref().map(ToString::to_string),
            "devices": Value::from_iter(outcome.devices.iter().map(device)),
            "failures": Value::from_iter(outcome.failures.iter().map(|failure| outcome.describe(failure))),
            "output": outcome.output,
        })
    };
    probes.iter().map(probe).collect()
}

fn kind(device: &Device) -> &'static str {
    match device.kind {
        DeviceKind::Cpu => "cpu",
        DeviceKind::Gpu => "gpu",
        DeviceKind::Other => "other",
    }
}
