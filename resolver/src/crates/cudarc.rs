//! cudarc, which compiles the bindings of one CUDA release, and links or opens a library for each feature.

use std::path::{Path, PathBuf};

use super::table::{USUAL_CUDA_ROOTS, linking, nvcc_on_path, roots_in};
use super::{Crate, Demands, Opened, Steering, library_linked_as};
use crate::host::Question;
use crate::sdk::VersionMark;
use crate::sdk::catalog::{CUDA_DRIVER, Stack};
use crate::{Host, Need, Stages, Version};

pub(super) const DEFAULT_FEATURES: &[&str] = &["default", "driver", "runtime", "nvrtc", "cublas", "cublaslt", "curand"];

const FROM_BUILD_SYSTEM: &str = "cuda-version-from-build-system";
const ROOT_VARIABLES: [&str; 5] = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR", "CUDNN_LIB"];
const LIBRARY_DIRS: [&str; 9] = [
    "lib",
    "lib/stubs",
    "lib/x86_64",
    "lib/x86_64-linux-gnu",
    "lib64",
    "lib64/stubs",
    "targets/x86_64-linux",
    "targets/x86_64-linux/lib",
    "targets/x86_64-linux/lib/stubs",
];

/// Each feature, the library that it uses, and the archives that stand for that under `static-linking`.
const LIBRARIES: [(&str, &str, &[&str]); 10] = [
    ("driver", "cuda", &["cuda", "cudart_static"]),
    ("runtime", "cudart", &[]),
    ("nvrtc", "nvrtc", &["nvrtc_static", "nvptxcompiler_static", "nvrtc-builtins_static"]),
    ("curand", "curand", &["curand_static", "culibos"]),
    ("cublas", "cublas", &["cublas_static", "cublasLt_static", "culibos"]),
    ("cublaslt", "cublasLt", &["cublasLt_static", "culibos"]),
    ("cusparse", "cusparse", &["cusparse_static", "culibos"]),
    ("cusolver", "cusolver", &["cusolver_static", "cusolver_lapack_static", "cusolver_metis_static"]),
    ("cudnn", "cudnn", &["cudnn"]),
    ("nccl", "nccl", &["nccl_static"]),
];

/// The CUDA release whose bindings cudarc compiles.
pub struct CudaChoice {
    /// What chose it.
    pub source: ReleaseSource,
    /// The release, unless the source names none.
    pub release: Option<Version>,
    /// The releases that this version of the crate has bindings for, oldest first, if its source is at hand.
    pub supported: Option<Vec<Version>>,
    /// Whether this version of the crate reads [`VARIABLE`](Self::VARIABLE).
    pub reads_variable: bool,
    /// Whether it looks up every function of the release at its first call.
    pub loads_every_function: bool,
}

/// What chooses cudarc's release, strongest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReleaseSource {
    /// `CUDARC_CUDA_VERSION`, with this value.
    Variable(String),
    /// A feature such as `cuda-12040`.
    Feature,
    /// What this `nvcc` says of itself.
    Nvcc(PathBuf),
    /// The feature `fallback-latest`, with no `nvcc`.
    Latest,
    /// Nothing does.
    Nothing,
}

impl CudaChoice {
    /// The variable that overrides the features.
    pub const VARIABLE: &str = "CUDARC_CUDA_VERSION";

    /// A release as that variable and the features spell it: 12.4 is `12040`.
    pub fn spell(release: &Version) -> String {
        format!("{}0{}0", release.major(), release.minor())
    }

    /// Whether the build script is known to stop at this choice.
    pub fn is_rejected(&self) -> bool {
        self.release.as_ref().is_none_or(|release| self.supported.as_ref().is_some_and(|all| !all.contains(release)))
    }

    fn of(it: &Crate, host: &Host) -> Option<CudaChoice> {
        let supported = it.all_features.as_deref().map(releases).filter(|all| !all.is_empty());
        let variable = host.variable(Self::VARIABLE).map(|value| value.to_string_lossy().into_owned());
        let reads_variable = !it.is_before("0.16.6");
        let (source, release) = match (variable.filter(|_| reads_variable), releases(&it.features).pop()) {
            (Some(value), _) => (ReleaseSource::Variable(value.clone()), spelt(&value)),
            (None, Some(release)) => (ReleaseSource::Feature, Some(release)),
            (None, None) if supported.is_some() && !it.has(FROM_BUILD_SYSTEM) => (ReleaseSource::Nothing, None),
            (None, None) if !asks_nvcc(it) => return None,
            (None, None) => match host.which("nvcc") {
                Some(nvcc) => {
                    let release = release_of(host, &nvcc)?;
                    (ReleaseSource::Nvcc(nvcc), Some(release))
                }
                None if it.has("fallback-latest") => (ReleaseSource::Latest, Some(supported.as_ref()?.last()?.clone())),
                None => return None,
            },
        };
        let is_linked = it.has("dynamic-linking") || it.has("static-linking");
        let loads_every_function = !is_linked && !it.is_before("0.16") && it.is_before("0.19.5");
        Some(CudaChoice { source, release, supported, reads_variable, loads_every_function })
    }
}

fn spelt(text: &str) -> Option<Version> {
    let number: u32 = text.parse().ok()?;
    Some(Version::of_cuda_number(number)).filter(|release| CudaChoice::spell(release) == text)
}

fn releases(features: &[String]) -> Vec<Version> {
    let mut releases: Vec<_> = features.iter().filter_map(|name| spelt(name.strip_prefix("cuda-")?)).collect();
    releases.sort();
    releases
}

/// What `nvcc --version` says. One in a view may not exist yet, so its header is read instead.
fn release_of(host: &Host, nvcc: &Path) -> Option<Version> {
    if host.is_in_view(nvcc) || host.data_dir().is_some_and(|ours| nvcc.starts_with(ours)) {
        return VersionMark::CudaMacro("include/cuda_runtime_api.h", "CUDART_VERSION")
            .read(host, nvcc.ancestors().nth(2)?);
    }
    let question = Question { topic: "the CUDA release that cudarc chooses", tools: "nvcc", args: &["--version"] };
    let said = host.ask_tool(nvcc, &[], &question).ok()?;
    Version::find(String::from_utf8_lossy(&said).split_once(", release ")?.1)
}

fn asks_nvcc(it: &Crate) -> bool {
    it.has(FROM_BUILD_SYSTEM) && !it.is_before("0.12")
}

pub(super) fn demands(it: &Crate, host: &Host) -> Demands {
    let choice = CudaChoice::of(it, host);
    let release = choice.as_ref().filter(|choice| !choice.is_rejected()).and_then(|choice| choice.release.clone());
    // cuDNN and NCCL also have a feature for each of their versions.
    let is_enabled = |name: &str| it.features.iter().any(|feature| feature.split('-').next() == Some(name));
    let used = LIBRARIES.iter().filter(|(feature, ..)| is_enabled(feature));
    let (dirs, steering) = (|| link_dirs(it, host), Some(Steering::Root(Stack::Cuda, "CUDA_PATH")));
    let mut demands = if it.has("static-linking") {
        linking(used.flat_map(|(.., archives)| *archives).copied().collect(), dirs(), steering)
    } else if it.has("dynamic-linking") || it.is_before("0.11") {
        linking(
            used.map(|(_, name, _)| *name).chain(it.has("cublas").then_some("cublasLt")).collect(),
            dirs(),
            steering,
        )
    } else {
        let opens = used.filter_map(|(feature, name, _)| opened(it, feature, name, release.as_ref())).collect();
        Demands { opens, ..Demands::default() }
    };
    if it.has("driver") {
        // Bindings that were chosen for want of a toolkit say nothing of what the program calls.
        let is_meant = choice.as_ref().is_some_and(|choice| choice.source != ReleaseSource::Latest);
        let versioned = release.filter(|_| is_meant).and_then(|release| format!("cuda-driver@{release}").parse().ok());
        demands.needs.retain(|(need, _)| need.library != Some(CUDA_DRIVER));
        demands.needs.insert(0, (versioned.unwrap_or(Need::library(CUDA_DRIVER)), Stages::Run));
    }
    demands
        .lookups
        .extend((choice.is_none() && asks_nvcc(it) && !it.has("fallback-latest")).then(|| nvcc_on_path(host)));
    Demands { cuda_choice: choice, ..demands }
}

/// In later versions, any variable turns the usual roots off.
fn link_dirs(it: &Crate, host: &Host) -> Vec<PathBuf> {
    let mut roots = roots_in(host, &ROOT_VARIABLES);
    if roots.is_empty() || it.is_before("0.17.8") {
        roots.extend(USUAL_CUDA_ROOTS.map(PathBuf::from));
    }
    roots.iter().flat_map(|root| LIBRARY_DIRS.map(|dir| root.join(dir))).filter(|dir| host.is_dir(dir)).collect()
}

/// A library that only the default features ask for may never be called. Nor may NVRTC, which `driver` once implied.
fn opened(it: &Crate, feature: &str, name: &str, release: Option<&Version>) -> Option<Opened> {
    let library = library_linked_as(name)?;
    let fallbacks: &[u32] = if it.is_before("0.16.7") { &[11, 10, 1] } else { &[12, 11, 10, 9, 1] };
    let own = release.map_or(vec![13, 12], |release| vec![release.major()]);
    let versioned = own.iter().chain(fallbacks).map(|major| format!("lib{name}.so.{major}"));
    let names = [library.link_file()].into_iter().chain(versioned).map(Into::into);
    let is_default = it.has("default") && DEFAULT_FEATURES.contains(&feature);
    let is_required = library.is_driver || !(is_default || feature == "nvrtc" && it.has("driver"));
    Some(Opened { library, candidates: crate::text::distinct(names, Clone::clone), is_required })
}
