//! A CUDA root in the layout that nvcc, CMake and Rust's crates expect, whatever the install's own is.

use std::path::{Path, PathBuf};

use oclenv_finder::internal::{DRIVER_HEADERS, STUB_RESULT, driver_functions};

use super::environment::Environment;
use super::libraries;
use super::view::{Contents, leave_view};
use crate::Host;
use crate::formats::elf::link_stub;
use crate::host::Node;
use crate::rules::Survey;
use crate::sdk::catalog::{CUDA_DRIVER, Library, Stack};
use crate::sdk::nvidia::capability::Capability;
use crate::sdk::{FoundBy, Install};
use crate::text::{fits, join};

/// The toolkit's own programs. nvcc takes its root from the path that it is called by, and finds the rest from there.
const PROGRAMS: [&str; 14] = [
    "nvcc*",
    "__nvcc_*",
    "crt",
    "ptxas",
    "fatbinary",
    "nvlink",
    "cudafe++",
    "bin2c",
    "cuobjdump",
    "nvdisasm",
    "nvprune",
    "cu++filt",
    "cuda-gdb*",
    "compute-sanitizer",
];
const DRIVER_LINK: &str = "lib/stubs/libcuda.so";

/// Whether tools that are given this root find everything in it.
pub(super) fn is_conventional(host: &Host, root: &Path) -> bool {
    ["include/cuda.h", "lib64/libcudart.so", "lib64/stubs/libcuda.so"].iter().all(|file| host.exists(root.join(file)))
}

/// Adds the compiler and the stubs, and gives the file that `-lcuda` then stands for.
pub(super) fn add_to_view(
    survey: &Survey,
    contents: &mut Contents,
    install: Option<&Install>,
) -> Option<(&'static Library, PathBuf)> {
    let host = &survey.host;
    let mut link = |entry: PathBuf, file: &Path| contents.link(entry, leave_view(host, file));
    let files_in = |dirs: Vec<PathBuf>| dirs.into_iter().flat_map(|dir| host.glob(dir, "*"));
    let name_of = |file: &Path| file.file_name().unwrap_or_default().to_owned();
    for program in install.iter().flat_map(|install| files_in(install.program_dirs())) {
        if PROGRAMS.iter().any(|pattern| fits(pattern, name_of(&program))) {
            link(Path::new("bin").join(name_of(&program)), &program);
        }
    }
    for stub in install.iter().flat_map(|install| files_in(install.stub_dirs())).filter(|stub| fits("*.so", stub)) {
        link(Path::new("lib/stubs").join(name_of(&stub)), &stub);
    }
    for part in ["nvvm", "cuda_nvcc/nvvm", "extras", "version.json"]
        .iter()
        .flat_map(|part| host.glob(&install?.root, part).pop())
    {
        link(name_of(&part).into(), &part);
    }
    if install.is_none()
        && survey.request.stages.builds()
        && let Some((path, _)) = survey.linker().find(CUDA_DRIVER.link_name).shared()
    {
        return Some((CUDA_DRIVER, path.to_owned()));
    }
    if !contents.has(DRIVER_LINK) {
        contents.add(DRIVER_LINK, generated_stub(host, install).or_else(|| link_to_driver(survey))?);
    }
    Some((CUDA_DRIVER, DRIVER_LINK.into()))
}

/// Wheels have no `libcuda` at all, so one is made from the functions that their headers declare.
fn generated_stub(host: &Host, install: Option<&Install>) -> Option<Node> {
    let install = install.filter(|install| install.header(CUDA_DRIVER.header).is_some())?;
    let functions_in = |header: &[u8]| driver_functions(&String::from_utf8_lossy(header));
    let declared = DRIVER_HEADERS.iter().filter_map(|name| host.look_at(&install.header(name)?, functions_in).ok());
    let mut functions: Vec<_> = declared.flatten().collect();
    functions.sort_unstable();
    functions.dedup();
    Some(Node::File(link_stub(host.arch(), CUDA_DRIVER.soname?, &functions, STUB_RESULT)?.into()))
}

fn link_to_driver(survey: &Survey) -> Option<Node> {
    let copies = survey.inventory().copies_to_link(CUDA_DRIVER.soname?, survey.host.arch());
    Some(Node::Link(copies.into_iter().map(|copy| copy.path).find(|path| libraries::is_trusted(&survey.host, path))?))
}

/// Sets what Rust's CUDA crates and CMake read.
pub(super) fn set_variables(survey: &Survey, environment: &mut Environment, root: &Path, install: Option<&Install>) {
    let host = &survey.host;
    // No single name reaches every consumer.
    Stack::Cuda.root_variables().into_iter().for_each(|name| environment.set(name, root));
    // The published `find_cuda_helper` takes roots here, and later ones take library directories.
    environment.suggest(host, "CUDA_LIBRARY_PATH", join([root, &root.join("lib64")]));
    // Kernel builders ask `nvidia-smi` unless they are told. Code for the oldest GPU runs on the others too.
    if let Some(oldest) = survey
        .gpus()
        .iter()
        .filter(|gpu| !gpu.is_passed_through())
        .filter_map(Capability::of)
        .map(|gpu| gpu.major() * 10 + gpu.minor())
        .min()
    {
        environment.suggest(host, "CUDA_COMPUTE_CAP", oldest.to_string());
    }
    let nvcc = root.join("bin/nvcc");
    if host.exists(&nvcc) {
        ["NVCC", "CUDACXX"].into_iter().for_each(|name| environment.suggest(host, name, &nvcc));
    }
    // `install` brings a compiler only if the system has none that fits. Older nvccs do not read NVCC_CCBIN.
    let own_compiler =
        install.filter(|install| install.found_by == FoundBy::Installed).and_then(|it| it.program("g++"));
    if let Some(compiler) = own_compiler.filter(|_| host.path_variable("NVCC_CCBIN").is_none()) {
        environment.suggest(host, "NVCC_PREPEND_FLAGS", format!("-ccbin={}", compiler.display()));
    }
}
