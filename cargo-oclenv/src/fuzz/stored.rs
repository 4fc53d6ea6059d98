//! The targets for the files that we write and read back.

use std::fs;

use oclenv::rules::{Survey, why};
use oclenv::sdk::catalog::Stack;
use oclenv::sdk::installed::RECEIPT;
use oclenv::snapshot::{self, Profile, Snapshot};
use oclenv::{Host, Need, Request};
use serde_json::json;
use tempfile::TempDir;

use super::Target;
use crate::commands::scan;
use crate::install::plan::Plan;
use crate::install::receipt::Receipt;
use crate::output::{Page, findings};

pub const SNAPSHOT: Target = Target {
    name: "snapshot",
    seeds: |sample| {
        let host = Host::rooted(sample.root()).unwrap();
        let variables = [("HOME", "/opt"), ("LD_LIBRARY_PATH", "/opt:$ORIGIN"), ("OCL_ICD_VENDORS", "pocl.icd")];
        let changed = host.with_variables(variables.map(|(name, value)| (name.into(), Some(value.into()))));
        [host, changed].iter().map(|host| Snapshot::record(host, &judge).to_json()).collect()
    },
    run: |input| {
        let Ok(snapshot) = Snapshot::from_json(input).map_err(|error| error.to_string()) else { return };
        let host = snapshot.into_host();
        judge(&host);
        snapshot::differences(&Profile::default(), &Profile::of(&host));
    },
};

/// Does what `check`, `scan` and `why` do, and gives the findings' codes.
fn judge(host: &Host) -> Vec<String> {
    host.elf("/bin/sh").ok();
    let request = Request { binaries: vec!["/bin/sh".into()], ..Request::new(Stack::ALL.map(Need::stack)) };
    let survey = Survey::new(host, &request);
    let mut report = survey.judge();
    oclenv::resolve::offer_repair(&survey, &mut report, || "env".into());
    findings::write(&mut Page::plain(), &report.findings);
    scan::json(&survey);
    why::explain(&survey, "clSVMAlloc".as_ref(), None);
    report.findings.iter().map(|finding| finding.code.into()).collect()
}

/// Each input is read as a plan and as a receipt.
pub const PLAN: Target = Target {
    name: "plan",
    seeds: |_| {
        let sha256 = "0a".repeat(32);
        let packages = json!([{
            "name": "pocl", "version": "7.0", "file": "linux-64/pocl-7.0-0.conda", "size": 1, "sha256": sha256,
            "licence": "MIT", "proprietary": false, "requested": true, "reason": "a driver",
        }]);
        let plan = json!({
            "schema": 1, "platform": "linux-64", "needs": ["opencl@2.0"], "stage": "run", "unmet": ["a\nb"],
            "installs": [{"name": "pocl", "stack": "opencl", "packages": packages}],
            "administrator": [{"summary": "a", "command": "b"}],
        });
        let receipt = json!({
            "schema": 1, "name": "pocl", "stack": "opencl", "packages": packages, "prefix": "/p", "proven": ["opencl"],
            "files": {"lib/a": {"size": 1, "sha256": sha256}, "lib/b": {"target": "a"}}, "directories": ["lib"],
        });
        vec![plan.to_string().into(), receipt.to_string().into()]
    },
    run: |input| {
        thread_local!(static PREFIX: TempDir = tempfile::tempdir().unwrap());
        let prefix = PREFIX.with(|dir| dir.path().to_owned());
        // Rewriting a file in place would make some file systems flush it.
        fs::remove_file(prefix.join(RECEIPT)).ok();
        fs::write(prefix.join(RECEIPT), input).unwrap();
        let stays_inside = |path: &std::path::Path| path.is_relative() && path.iter().all(|name| name != "..");
        if let Ok(plan) = Plan::read(&prefix.join(RECEIPT)) {
            plan.request().unwrap();
            assert!(plan.installs.iter().all(|bundle| stays_inside(bundle.name.as_ref())));
            for package in plan.installs.iter().flat_map(|bundle| &bundle.packages) {
                assert!(stays_inside(package.file.as_ref()));
                _ = (package.stem(), package.needs_consent());
            }
        }
        if let Ok(Some(receipt)) = Receipt::read(&prefix) {
            assert!(receipt.files.keys().chain(&receipt.directories).all(|path| stays_inside(path)));
            _ = (receipt.damaged(&prefix).len(), receipt.strangers(&prefix));
        }
    },
};
