//! `wsl-driver-shadowed`

use std::path::Path;

use crate::rules::finding::Cause;
use crate::rules::loading::with_better_copy;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, symptom};
use crate::sdk::nvidia::driver::{self, WSL_DIR};
use crate::search::nvidia::LIBCUDA;

pub(super) const RULE: Rule = Rule {
    code: "wsl-driver-shadowed",
    title: "Under WSL, a driver for Linux hides the one that Windows provides",
    explanation: "\
Under WSL the GPU belongs to Windows, which puts its own `libcuda.so.1` in `/usr/lib/wsl/lib`. A driver for Linux looks
for a kernel module that is not there, and finds no device. It usually arrives as a dependency of the package `cuda`
or of a distribution's toolkit. NVIDIA's `cuda-toolkit` packages come without it.",
    symptoms: &[symptom::NO_CUDA_DEVICE],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let (host, of_windows) = (&survey.host, Path::new(WSL_DIR).join(LIBCUDA));
    let finding = || {
        let loaded = program
            .nvidia
            .cuda()
            .filter(|loaded| driver::is_wsl(host) && !host.same_file(&loaded.path, &of_windows))?;
        let version = loaded.version.as_ref()?;
        let better = program
            .copies(survey, LIBCUDA.as_ref())
            .into_iter()
            .find(|copy| host.same_file(&copy.path, &of_windows))?;
        let finding =
            Finding::error(format!("{} is driver {version} for Linux, but this is WSL", loaded.path.display()))
                .caused_by(Cause::wrong_copy(&survey.host, &loaded.path));
        let remove = Fix::advice("remove NVIDIA's driver packages from Linux").as_root();
        Some(with_better_copy(survey, program, finding, loaded.object, &better).with_fixes([remove]))
    };
    Vec::from_iter(finding())
}
