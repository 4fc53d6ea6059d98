//! `link-sycl-target-invalid`

use super::{Edit, Flaw, Link};
use crate::rules::{Finding, Judge, Rule, Survey, Symptom};
use crate::text::{distinct, is_among};

pub(super) const RULE: Rule = Rule {
    code: "link-sycl-target-invalid",
    title: "`-fsycl-targets` names a target that does not exist",
    explanation: "\
A SYCL target is a triple such as `spir64`, `spir64_x86_64` or `nvptx64-nvidia-cuda`, or the short name of one GPU,
such as `nvidia_gpu_sm_80` or `amd_gpu_gfx90a`. A vendor's name, as in `nvidia_cuda`, is neither, and can crash the
compiler. A value that resembles no known target is left for the compiler to judge.",
    symptoms: &[Symptom::of("oneapi", &["invalid SYCL target", "SYCL target is invalid"])],
    judge: Judge::Link(judge),
};

const OPTION: &str = "-fsycl-targets=";

/// What a valid target is, up to its first `-`.
const VALID: &str = "spir spir64 spirv32 spirv64 spir64_x86_64 spir64_gen spir64_fpga x86_64 nvptx nvptx64 amdgcn \
    native_cpu intel_gpu_* nvidia_gpu_sm_* amd_gpu_gfx*";

/// Words in an invalid target, and what its writer meant. The first row that fits counts.
const MEANINGS: [(&str, &str); 5] = [
    ("nvidia cuda nvptx nvptx64 ptx", "nvptx64-nvidia-cuda"),
    ("native", "native_cpu"),
    ("cpu x86 x64 amd64 host", "spir64_x86_64"),
    ("amd amdgpu amdgcn hip rocm", "amdgcn-amd-amdhsa"),
    ("spir spir64 spirv intel opencl zero", "spir64"),
];

fn judge(_: &Survey, link: &Link) -> Vec<Flaw> {
    let words = link.line.args.iter().filter(|_| !link.succeeds()).filter_map(|arg| arg.words[0].to_str());
    let targets = words.filter_map(|word| word.strip_prefix(OPTION)).flat_map(|list| list.split(','));
    let flaw = |target: &str| {
        let meant = meaning(target)?;
        let finding = Finding::error(format!("`{target}` is not a SYCL target"))
            .because(format!("the target for such a device is `{meant}`"))
            .with_evidence((meant == "amdgcn-amd-amdhsa").then(|| "that also needs the GPU's --offload-arch".into()));
        Some(Flaw::new(finding, [rename(link, target, &meant)], format!("use the target {meant}")))
    };
    targets.filter_map(flaw).collect()
}

/// The target that an invalid one stands for.
fn meaning(target: &str) -> Option<String> {
    let is_valid = |name: &str| is_among(VALID, name.split('-').next().unwrap_or(name));
    if is_valid(target) {
        return None;
    }
    let lower = target.trim().to_ascii_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let model = |prefix: &str| {
        let model = lower.split_once(prefix)?.1.trim_start_matches(['_', '-']);
        let is_model = model.starts_with(|c: char| c.is_ascii_digit()) && model.chars().all(char::is_alphanumeric);
        is_model.then_some(model)
    };
    let by_word = || MEANINGS.iter().find(|(hints, _)| hints.split(' ').any(|hint| words.contains(&hint)));
    (is_valid(&lower).then(|| lower.clone()))
        .or_else(|| model("sm").map(|model| format!("nvidia_gpu_sm_{model}")))
        .or_else(|| model("gfx").map(|model| format!("amd_gpu_gfx{model}")))
        .or_else(|| by_word().map(|(_, meant)| meant.to_string()))
}

/// Options for one target, such as `-Xsycl-target-backend=TARGET`, must go on naming it.
fn rename(link: &Link, target: &str, meant: &str) -> Edit {
    let mut line = link.line.clone();
    for word in line.args.iter_mut().map(|arg| &mut arg.words[0]) {
        let Some((option, list)) = word.to_str().and_then(|word| word.split_once('=')) else { continue };
        if OPTION.strip_suffix('=') == Some(option) || option.starts_with("-Xsycl-target-") {
            let targets = list.split(',').map(|each| if each == target { meant } else { each });
            *word = format!("{option}={}", distinct(targets, |each| *each).join(",")).into();
        }
    }
    Edit { summary: format!("write {meant} in place of {target}"), line }
}

#[cfg(test)]
mod tests {
    use super::meaning;

    #[test]
    fn targets_and_what_they_stand_for() {
        for left in ["spir64_gen-unknown-unknown", "x86_64", "nvptx64-nvidia-cuda", "intel_gpu_pvc", "riscv64", ""] {
            assert_eq!(meaning(left), None, "{left}");
        }
        for (target, meant) in [
            ("nvptx64_nvidia_cuda", "nvptx64-nvidia-cuda"),
            ("nvidia_gpu_sm80", "nvidia_gpu_sm_80"),
            ("gfx90a", "amd_gpu_gfx90a"),
            ("intel_cpu", "spir64_x86_64"),
            ("SPIR64_GEN", "spir64_gen"),
        ] {
            assert_eq!(meaning(target).as_deref(), Some(meant));
        }
    }
}
