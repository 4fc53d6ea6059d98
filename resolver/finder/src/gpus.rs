//! The GPUs to compile kernels for: the manifest's, else those that the usual variables name, else this machine's.

use std::path::Path;
use std::process::Command;

use super::error::BuildError;
use super::target::{add_once, Target};
use super::version::Version;

const NVIDIA_VARIABLES: [&str; 3] = ["CUDA_COMPUTE_CAP", "CUDAARCHS", "TORCH_CUDA_ARCH_LIST"];
const AMD_VARIABLES: [&str; 4] = ["GPU_TARGETS", "AMDGPU_TARGETS", "HCC_AMDGPU_TARGET", "PYTORCH_ROCM_ARCH"];
/// CMake's words that name no particular GPU.
const NO_GPU: [&str; 4] = ["native", "all", "all-major", "OFF"];
const AMD_NODES: &str = "/sys/class/kfd/kfd/topology/nodes";

/// One of NVIDIA's architectures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NvidiaGpu {
    /// 90 for `sm_90` and `sm_90a`.
    pub number: u32,
    /// What follows `sm_`, such as `90a`.
    pub name: String,
}

/// Machine code for an architecture, or PTX that the driver compiles for that one and any later.
#[derive(Debug, PartialEq)]
pub struct Code {
    pub gpu: NvidiaGpu,
    pub is_ptx: bool,
}

/// What `nvcc` is to generate. It is empty, for nvcc's default, only if that is too old to list its architectures.
pub fn for_nvcc(target: &Target, of_manifest: &[String], nvcc: &Path) -> Result<Vec<Code>, BuildError> {
    let (_, mut gpus) = named_nvidia(target, of_manifest)?;
    if !gpus.is_empty() {
        return Ok(codes_for(gpus));
    }
    if target.is_native {
        gpus = gpus_printed_by(Path::new("nvidia-smi"), &["--query-gpu=compute_cap", "--format=csv,noheader"]);
    }
    let known = gpus_printed_by(nvcc, &["--list-gpu-arch"]);
    Ok(if gpus.is_empty() { portable_codes(&known) } else { codes_for_present(gpus, &known) })
}

/// The NVIDIA GPUs that the manifest or a variable names, with what names them.
pub fn named_nvidia(target: &Target, of_manifest: &[String]) -> Result<(&'static str, Vec<NvidiaGpu>), BuildError> {
    let (source, names) = named(target, of_manifest, false, &NVIDIA_VARIABLES);
    let mut gpus = Vec::new();
    for name in &names {
        let Some(gpu) = parse_nvidia(name) else {
            let error = BuildError::new(format!("`{name}` in {source} is not a GPU such as sm_80"));
            return Err(error.with_help(format!("correct {source}")));
        };
        gpus.push(gpu);
    }
    Ok((source, gpus))
}

/// Machine code for each GPU, and PTX for those after the newest. PTX for a name such as `90a` runs on no other.
fn codes_for(mut gpus: Vec<NvidiaGpu>) -> Vec<Code> {
    gpus.sort();
    gpus.dedup();
    let newest = gpus.last().filter(|gpu| gpu.name == gpu.number.to_string()).cloned();
    let mut codes: Vec<_> = gpus.into_iter().map(|gpu| Code { gpu, is_ptx: false }).collect();
    codes.extend(newest.map(|gpu| Code { gpu, is_ptx: true }));
    codes
}

/// A GPU that is newer than nvcc gets the PTX of the newest older one that nvcc knows.
fn codes_for_present(present: Vec<NvidiaGpu>, known: &[NvidiaGpu]) -> Vec<Code> {
    let (mut supported, mut as_ptx) = (Vec::new(), Vec::new());
    for gpu in present {
        match known.iter().rfind(|known| known.number <= gpu.number) {
            Some(older) if *older != gpu => as_ptx.push(older.clone()),
            _ => supported.push(gpu),
        }
    }
    let mut codes = codes_for(supported);
    for gpu in as_ptx {
        add_once(&mut codes, Code { gpu, is_ptx: true });
    }
    codes
}

/// PTX for the oldest architecture, which serves every GPU. A driver that is older than nvcc cannot read it, so each
/// generation also gets machine code.
fn portable_codes(known: &[NvidiaGpu]) -> Vec<Code> {
    let mut generations = known.to_vec();
    generations.dedup_by_key(|gpu| gpu.number / 10);
    let mut codes = Vec::new();
    codes.extend(known.first().map(|oldest| Code { gpu: oldest.clone(), is_ptx: true }));
    codes.extend(generations.into_iter().map(|gpu| Code { gpu, is_ptx: false }));
    codes
}

/// The architectures for `hipcc`. Its code runs on no others, so there must be one.
pub fn for_hipcc(target: &Target, of_manifest: &[String]) -> Result<Vec<String>, BuildError> {
    let (_, mut gpus) = named(target, of_manifest, true, &AMD_VARIABLES);
    if gpus.is_empty() && target.is_native {
        gpus = present_amd(target);
    }
    if gpus.is_empty() {
        let error = BuildError::new("no AMD GPU is named or present, and HIP has no portable code".into());
        return Err(
            error.with_help("add `gpus = [\"gfx90a\"]` to [package.metadata.oclenv], or set GPU_TARGETS".into())
        );
    }
    Ok(gpus)
}

/// One maker's GPUs in the manifest, or else in the first variable that has any, with what names them.
fn named(
    target: &Target,
    of_manifest: &[String],
    is_amd: bool,
    variables: &[&'static str],
) -> (&'static str, Vec<String>) {
    let mut names = of_manifest.to_vec();
    names.retain(|name| names_amd(name) == is_amd);
    if !names.is_empty() {
        return ("the manifest's `gpus`", names);
    }
    for variable in variables {
        let value = target.variable(variable).unwrap_or_default();
        for name in value.to_string_lossy().split([',', ';', ' ']) {
            if !name.is_empty() && !NO_GPU.contains(&name) {
                names.push(name.to_owned());
            }
        }
        if !names.is_empty() {
            return (variable, names);
        }
    }
    ("", names)
}

/// Whether a GPU's name is one of AMD's, such as `gfx90a`.
pub fn names_amd(name: &str) -> bool {
    name.starts_with("gfx")
}

/// Reads the spellings of nvcc, CMake and PyTorch: `sm_90a`, `86`, `80-real` and `8.6+PTX`.
pub fn parse_nvidia(text: &str) -> Option<NvidiaGpu> {
    let name = text.trim_start_matches("sm_").trim_start_matches("compute_").replace('.', "");
    let name = name.trim_end_matches("-real").trim_end_matches("-virtual").trim_end_matches("+PTX");
    let number = name.trim_end_matches(['a', 'f']).parse().ok().filter(|number| *number >= 10)?;
    Some(NvidiaGpu { number, name: name.to_owned() })
}

/// The architectures that a program prints, a line each, with the oldest first.
fn gpus_printed_by(program: &Path, args: &[&str]) -> Vec<NvidiaGpu> {
    let Ok(output) = Command::new(program).args(args).output() else { return Vec::new() };
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut gpus: Vec<_> = printed.lines().filter_map(|line| parse_nvidia(line.trim())).collect();
    gpus.sort();
    gpus
}

/// The kernel writes `gfx90a` as 90010: two decimal digits for each of the last two hexadecimal ones.
fn present_amd(target: &Target) -> Vec<String> {
    let mut gpus = Vec::new();
    for node in target.system.names(Path::new(AMD_NODES), "*") {
        let properties = target.system.text(&Path::new(AMD_NODES).join(node).join("properties")).unwrap_or_default();
        let value = properties.split_once("gfx_target_version ").unwrap_or_default().1;
        match Version::find(value).map(|value| value.major()) {
            None | Some(0) => {}
            Some(number) => {
                add_once(&mut gpus, format!("gfx{}{:x}{:x}", number / 10000, number / 100 % 100, number % 100))
            }
        }
    }
    gpus
}
