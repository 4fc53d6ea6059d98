//! Tells an nvcc's release, and chooses a C++ compiler that it accepts: each release of CUDA refuses the compilers that
//! came after it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::error::BuildError;
use super::places::{directories, newest_first};
use super::system::CompilerVersion;
use super::target::Target;
use super::version::Version;

/// The variables in which the user chooses it.
const VARIABLES: [&str; 2] = ["NVCC_CCBIN", "CUDAHOSTCXX"];
/// The variables whose options nvcc adds to its command line, in order.
pub const FLAG_VARIABLES: [&str; 2] = ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"];

/// The compiler for `-ccbin`, or `None` if the user's own options for nvcc name one.
pub fn choose(target: &Target, nvcc: &Path) -> Result<Option<PathBuf>, BuildError> {
    let mut flags = String::new();
    for name in FLAG_VARIABLES {
        flags += &target.exact_variable(name).unwrap_or_default().to_string_lossy();
    }
    if flags.contains("-ccbin") || flags.contains("--compiler-bindir") {
        return Ok(None);
    }
    let mut limits = String::new();
    if let Some(header) = header_of(target, nvcc, "crt/host_config.h") {
        if !flags.contains("-allow-unsupported-compiler") {
            limits = target.system.text(&header).unwrap_or_default();
        }
    }

    let mut compilers = Vec::new();
    for name in VARIABLES {
        let Some(chosen) = target.variable(name) else { continue };
        // It may be a directory, or a wrapper that only nvcc can judge.
        match target.program(&chosen) {
            Some(program) if target.system.compiler_version(&program).is_some() => compilers.push(chosen),
            None if !target.system.is_dir(&chosen) => return Err(BuildError::no_program(name, &chosen)),
            _ => return Ok(Some(chosen)),
        }
        break;
    }
    if compilers.is_empty() {
        compilers = candidates(target, nvcc);
    }
    let mut error = BuildError::new(format!("cannot find a C++ compiler that {} accepts", nvcc.display()));
    let mut of_unknown_version = None;
    for compiler in compilers {
        let Some(path) = target.program(&compiler) else { continue };
        let Some(CompilerVersion { is_clang, major }) = target.system.compiler_version(&path) else {
            of_unknown_version.get_or_insert(compiler);
            continue;
        };
        match compiler_limit(&limits, is_clang) {
            Some(limit) if major > limit => {
                error.refusals.push(format!("{} is version {major}, and the limit is {limit}", compiler.display()));
            }
            _ => return Ok(Some(compiler)),
        }
    }
    if of_unknown_version.is_some() {
        return Ok(of_unknown_version);
    }
    let wanted = compiler_limit(&limits, false).map_or("g++".into(), |limit| format!("g++-{limit}"));
    Err(error.with_help(format!("install {wanted}, or set NVCC_CCBIN to a compiler that nvcc accepts")))
}

/// One of the headers that come with an nvcc.
fn header_of(target: &Target, nvcc: &Path, name: &str) -> Option<PathBuf> {
    let nvcc = target.system.real_path(nvcc);
    target.file_in(&directories(target, nvcc.parent()?, &["../include", "../targets/*/include"]), name)
}

/// The release of CUDA that an nvcc belongs to.
pub fn release_of(target: &Target, nvcc: &Path) -> Option<Version> {
    let header = header_of(target, nvcc, "cuda_runtime_api.h")?;
    Some(Version::of_cuda_number(target.system.macro_value(&header, "CUDART_VERSION")?))
}

/// `CXX`, the default compilers, their older releases, and last the one that conda installs beside nvcc. The system's
/// come first, since the objects are linked with the system's `libstdc++`.
fn candidates(target: &Target, nvcc: &Path) -> Vec<PathBuf> {
    let mut compilers = Vec::new();
    let prefix = if target.is_native { String::new() } else { format!("{}-", target.multiarch) };
    let of_user =
        if target.is_native { target.variable("CXX") } else { target.exact_variable(&target.own_name("CXX")) };
    compilers.extend(of_user);
    for name in [format!("{prefix}g++"), format!("{prefix}clang++")] {
        compilers.push(PathBuf::from(&name));
        for dir in target.list("PATH") {
            compilers.extend(newest_first(target, &dir, &format!("{name}-*")).iter().map(|name| dir.join(name)));
        }
    }
    let nvcc_dir = &target.system.real_path(nvcc).with_file_name("");
    let of_conda = newest_first(target, nvcc_dir, &format!("{}-conda*-g++", target.arch));
    compilers.extend(of_conda.iter().map(|name| nvcc_dir.join(name)));
    compilers
}

/// The newest major version of gcc or clang that the text of `crt/host_config.h` accepts.
pub fn compiler_limit(host_config: &str, is_clang: bool) -> Option<u32> {
    let after = |key: &str| Some(Version::find(host_config.split_once(key)?.1.lines().next()?)?.major());
    if is_clang {
        after("clang version must be less than")?.checked_sub(1)
    } else {
        after("#if __GNUC__ >")
    }
}

/// Asks a compiler for its predefined macros, which tell what it is.
pub fn ask_version(compiler: &Path) -> Option<CompilerVersion> {
    let output = Command::new(compiler).args(["-dM", "-E", "-xc", "/dev/null"]).output().ok()?;
    CompilerVersion::of_macros(&String::from_utf8_lossy(&output.stdout))
}

impl CompilerVersion {
    /// Reads what a compiler prints for `-dM -E`.
    pub fn of_macros(macros: &str) -> Option<CompilerVersion> {
        let number = |name| macros.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let clang = number("#define __clang_major__ ");
        Some(CompilerVersion { is_clang: clang.is_some(), major: clang.or_else(|| number("#define __GNUC__ "))? })
    }
}
