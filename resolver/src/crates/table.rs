//! The table of crates.

use std::path::{Path, PathBuf};

use super::{Crate, Demands, Lookup, Opened, Steering, cudarc, library_linked_as};
use crate::sdk::catalog::{CUDA_DRIVER, HIP, Stack};
use crate::text::split;
use crate::{Host, Level, Need, Stages};

/// A crate that touches a GPU stack itself.
#[derive(Debug)]
pub struct KnownCrate {
    /// Its name.
    pub name: &'static str,
    /// The crates that always bring it in, and pass features on to it under the same names.
    wrappers: &'static [&'static str],
    /// Those of its default features that matter here.
    pub default_features: &'static [&'static str],
    pub(super) demands: fn(&Crate, &Host) -> Demands,
}

const fn known(
    name: &'static str,
    wrappers: &'static [&'static str],
    default_features: &'static [&'static str],
    demands: fn(&Crate, &Host) -> Demands,
) -> KnownCrate {
    KnownCrate { name, wrappers, default_features, demands }
}

/// Every crate whose needs are inferred.
pub const KNOWN: &[KnownCrate] = &[
    known("cl-sys", &["ocl", "ocl-core"], &["opencl_version_1_2"], |it, _| links_opencl(it, "opencl_version_")),
    known("opencl-sys", &[], &[], opencl_sys),
    known("cl3", &["opencl3"], &["dynamic"], cl3),
    known("cudarc", &[], cudarc::DEFAULT_FEATURES, cudarc::demands),
    known("cust_raw", &["cust"], &[], cust_raw),
    known("bindgen_cuda", &[], &[], bindgen_cuda),
    known("cudaforge", &[], &[], cudaforge),
    known("cuda-bindings", &[], &[], cuda_bindings),
    known("cubecl-hip-sys", &["cubecl-hip"], &[], cubecl_hip_sys),
    known("llama-cpp-sys-2", &["llama-cpp-2"], &[], llama_cpp_sys),
    known("whisper-rs-sys", &["whisper-rs"], &[], whisper_rs_sys),
    known("ort-sys", &["ort"], &[], |it, _| runs_cuda_if(it.has("cuda") || it.has("tensorrt"))),
    known("torch-sys", &["tch"], &[], |it, host| {
        runs_cuda_if(it.has("download-libtorch") && host.variable("TORCH_CUDA_VERSION").is_some())
    }),
];

/// Where several crates look for a CUDA toolkit when no variable names one.
pub(super) const USUAL_CUDA_ROOTS: [&str; 4] = ["/usr", "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"];

impl KnownCrate {
    /// The crate with this name.
    pub fn named(name: &str) -> Option<&'static KnownCrate> {
        KNOWN.iter().find(|known| known.name == name)
    }

    /// The crate that a dependency of this name is, or always brings in.
    pub fn behind(name: &str) -> Option<&'static KnownCrate> {
        KNOWN.iter().find(|known| known.name == name || known.wrappers.contains(&name))
    }
}

fn needing(need: Need, stages: Stages) -> Demands {
    Demands { needs: vec![(need, stages)], ..Demands::default() }
}

fn runs_cuda_if(is_enabled: bool) -> Demands {
    if is_enabled { needing(Need::library(CUDA_DRIVER), Stages::Run) } else { Demands::default() }
}

/// Plain `-lOpenCL`, with the functions of the highest level that has its feature enabled.
fn links_opencl(it: &Crate, feature_prefix: &str) -> Demands {
    let is_enabled =
        |level: &&Level| it.has(&format!("{feature_prefix}{}_{}", level.version().major(), level.version().minor()));
    let need = Level::KNOWN.iter().rfind(is_enabled).and_then(|level| format!("opencl@{level}").parse().ok());
    needing(need.unwrap_or(Need::stack(Stack::OpenCl)), Stages::Both)
}

fn opencl_sys(it: &Crate, _: &Host) -> Demands {
    if it.has("static") || it.is_before("0.4") { links_opencl(it, "CL_VERSION_") } else { Demands::default() }
}

/// With `dynamic`, every function is looked up as it is called, whatever the level features say.
fn cl3(it: &Crate, host: &Host) -> Demands {
    if !it.has("dynamic") {
        return links_opencl(it, "CL_VERSION_");
    }
    let mut listed = host.variable("OPENCL_DYLIB_PATH").into_iter().flat_map(|list| split(list, b";"));
    let icd_loader = listed.find(|path| host.elf(path).is_ok_and(|elf| elf.arch == host.arch()));
    Demands { icd_loader, ..needing(Need::stack(Stack::OpenCl), Stages::Run) }
}

/// Links these from a toolkit. The linker drops a library that is never called, so only the first must load.
pub(super) fn linking(links: Vec<&'static str>, link_dirs: Vec<PathBuf>, steering: Option<Steering>) -> Demands {
    let need = |(at, library)| if at == 0 { Need::library(library) } else { Need::library(library).implied() };
    let needs = links.iter().filter_map(|name| library_linked_as(name)).enumerate().map(need);
    let needs = needs.map(|need| (need, Stages::Run)).collect();
    Demands { needs, links, link_dirs, link_steering: steering, ..Demands::default() }
}

/// The roots in those of these variables that are set.
pub(super) fn roots_in(host: &Host, variables: &[&str]) -> Vec<PathBuf> {
    variables.iter().filter_map(|name| host.variable(name)).map(PathBuf::from).collect()
}

fn among(host: &Host, what: &'static str, roots: &[PathBuf], variable: &'static str, accepts: Accepts) -> Lookup {
    let places = roots.iter().map(|root| root.display().to_string()).collect();
    let is_found = roots.iter().any(|root| accepts(host, root));
    Lookup { what, places, is_found, steering: Steering::Root(Stack::Cuda, variable), accepts }
}

type Accepts = fn(&Host, &Path) -> bool;

fn has_nvcc(host: &Host, root: &Path) -> bool {
    host.exists(root.join("bin/nvcc"))
}

pub(super) fn nvcc_on_path(host: &Host) -> Lookup {
    let (places, is_found) = (vec!["PATH".into()], host.which("nvcc").is_some());
    Lookup { what: "nvcc", places, is_found, steering: Steering::Programs(Stack::Cuda), accepts: has_nvcc }
}

/// The crate `find_cuda_helper` takes its library directories from these roots alone: no `CUDA_PATH` or `CUDA_HOME`.
fn helper_roots(host: &Host) -> Vec<PathBuf> {
    let usual = ["/opt/cuda", "/usr/local/cuda"].map(PathBuf::from);
    [host.list_variable("CUDA_LIBRARY_PATH"), usual.into(), host.glob("/usr/local", "cuda-*")].concat()
}

fn helper_dirs(host: &Host, root: &Path) -> Vec<PathBuf> {
    let (plain, target) = (root.join("lib64"), root.join("targets/x86_64-linux"));
    let dirs =
        [host.is_dir(&plain).then_some(plain), host.exists(target.join("include/cuda.h")).then(|| target.join("lib"))];
    dirs.into_iter().flatten().flat_map(|dir| [dir.clone(), dir.join("stubs")]).collect()
}

fn linking_by_helper(host: &Host, links: Vec<&'static str>) -> Demands {
    let dirs = helper_roots(host).iter().flat_map(|root| helper_dirs(host, root)).collect();
    linking(links, dirs, Some(Steering::Root(Stack::Cuda, "CUDA_LIBRARY_PATH")))
}

/// In Git it has another build script under the same version.
fn cust_raw(it: &Crate, host: &Host) -> Demands {
    if it.is_from_git {
        return runs_cuda_if(true);
    }
    let accepts: Accepts = |host, root| !helper_dirs(host, root).is_empty();
    let toolkit = among(host, "CUDA toolkit", &helper_roots(host), "CUDA_LIBRARY_PATH", accepts);
    Demands { lookups: vec![toolkit], ..linking_by_helper(host, vec!["cuda"]) }
}

fn compiling_kernels(host: &Host, lookups: Vec<Lookup>) -> Demands {
    Demands { lookups, asks_the_gpu: host.variable("CUDA_COMPUTE_CAP").is_none(), ..Demands::default() }
}

fn bindgen_cuda(_: &Crate, host: &Host) -> Demands {
    let mut roots = roots_in(host, &["CUDA_PATH", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR", "CUDNN_LIB"]);
    roots.extend(USUAL_CUDA_ROOTS.map(PathBuf::from));
    let header =
        among(host, "include/cuda.h", &roots, "CUDA_PATH", |host, root| host.exists(root.join("include/cuda.h")));
    compiling_kernels(host, vec![nvcc_on_path(host), header])
}

fn cudaforge(_: &Crate, host: &Host) -> Demands {
    let mut roots = roots_in(host, &["CUDA_HOME"]);
    roots.extend(USUAL_CUDA_ROOTS.map(PathBuf::from));
    let mut nvcc = among(host, "nvcc", &roots, "CUDA_HOME", has_nvcc);
    nvcc.is_found |= host.which("nvcc").is_some() || host.path_variable("NVCC").is_some_and(|path| host.exists(path));
    nvcc.places.insert(0, "PATH".into());
    compiling_kernels(host, vec![nvcc])
}

/// The first variable that is set decides alone.
fn cuda_bindings(_: &Crate, host: &Host) -> Demands {
    let usual = ["/usr/local/cuda-13.3", "/usr/local/cuda-13.2", "/usr/local/cuda-13", "/usr/local/cuda", "/opt/cuda"];
    let chosen = roots_in(host, &["CUDA_TOOLKIT_PATH", "CUDA_HOME"]).into_iter().next();
    let roots = chosen.map_or(usual.map(PathBuf::from).into(), |root| vec![root]);
    let accepts: Accepts = |host, root| {
        let mut headers = [root.join("include/cuda.h")].into_iter().chain(host.glob(root, "targets/*/include/cuda.h"));
        headers.find_map(|path| host.header_number(path, "CUDA_VERSION")) >= Some(13000)
    };
    let toolkit = among(host, "toolkit of CUDA 13 or later", &roots, "CUDA_TOOLKIT_PATH", accepts);
    Demands { lookups: vec![toolkit], ..runs_cuda_if(true) }
}

/// It tries no name with HIP's real major version, so it relies on the development links.
fn cubecl_hip_sys(it: &Crate, host: &Host) -> Demands {
    if it.is_before("7.14") {
        return needing(Need::library(HIP), Stages::Run);
    }
    let roots = roots_in(host, &["ROCM_PATH", "HIP_PATH"]);
    let dirs: Vec<_> = roots.into_iter().flat_map(|root| [root.join("lib"), root]).chain([PathBuf::new()]).collect();
    let open = |name| {
        let files = ["", ".1", ".0"].map(|suffix| format!("lib{name}.so{suffix}"));
        let candidates = dirs.iter().flat_map(|dir| files.iter().map(|file| dir.join(file).into())).collect();
        Some(Opened { library: library_linked_as(name)?, candidates, is_required: true })
    };
    Demands { opens: ["amdhip64", "hiprtc"].into_iter().filter_map(open).collect(), ..Demands::default() }
}

fn linking_hipblas(host: &Host, variables: &[&'static str]) -> Demands {
    let root = roots_in(host, variables).into_iter().next().unwrap_or("/opt/rocm".into());
    let steering = Steering::Root(Stack::Rocm, variables[0]);
    linking(vec!["amdhip64", "rocblas", "hipblas"], vec![root.join("lib")], Some(steering))
}

/// With `dynamic-link`, CMake does the linking, by a search of its own.
fn llama_cpp_sys(it: &Crate, host: &Host) -> Demands {
    let mut demands = if it.has("dynamic-link") {
        runs_cuda_if(it.has("cuda"))
    } else if it.has("cuda") {
        let mut links = vec!["cuda", "cudart_static", "cublas_static", "cublasLt_static", "culibos"];
        links.retain(|&name| name != "cuda" || !it.has("cuda-no-vmm"));
        Demands { needs: runs_cuda_if(true).needs, ..linking_by_helper(host, links) }
    } else if it.has("rocm") {
        linking_hipblas(host, &["ROCM_PATH", "HIP_PATH"])
    } else {
        Demands::default()
    };
    let stages = if host.variable("OPENCL_LIBRARY").is_some() { Stages::Run } else { Stages::Both };
    demands.needs.extend(it.has("opencl").then(|| (Need::stack(Stack::OpenCl), stages)));
    demands
}

fn whisper_rs_sys(it: &Crate, host: &Host) -> Demands {
    if it.has("cuda") {
        let dirs = ["/usr/local/cuda/lib64", "/usr/local/cuda/lib64/stubs", "/opt/cuda/lib64", "/opt/cuda/lib64/stubs"];
        linking(vec!["cuda", "cudart", "cublas", "cublasLt", "culibos"], dirs.map(PathBuf::from).into(), None)
    } else if it.has("hipblas") {
        linking_hipblas(host, &["HIP_PATH"])
    } else {
        Demands::default()
    }
}
