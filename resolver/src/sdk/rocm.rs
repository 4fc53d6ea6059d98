//! Where AMD's SDKs and drivers are installed. Of two layouts that fit one root, the earlier one names it.

use super::catalog::Stack;
use super::layout::VersionMark::{FileName, RootName, Text};
use super::layout::{Layout, Place};

/// AMD's own packages, classic or from TheRock, and whatever is laid out like them. HIP's version is ROCm's in its
/// first two numbers. No soname tells the release.
const ROCM: Layout = Layout {
    name: "ROCm",
    stack: Stack::Rocm,
    roots: &[
        Place::Variable("ROCM_PATH"),
        Place::Variable("HIP_PATH"),
        Place::Variable("ROCM_HOME"),
        Place::Environment("."),
        Place::Program("hipcc"),
        Place::SearchPath,
        Place::PkgConfig,
        Place::Path("/opt/rocm"),
        Place::Path("/opt/rocm/core"),
        Place::Path("/opt/rocm/core-*"),
        Place::Path("/opt/rocm-*"),
    ],
    markers: &[
        "share/hip/version",
        "include/hip/hip_version.h",
        "lib/libhsa-runtime64.so.1",
        "lib/libamdhip64.so",
        "lib/libamdhip64.so.7",
        "lib/libamdhip64.so.6",
        "lib/libamdhip64.so.5",
        "lib/libamdocl64.so",
        "opencl/lib/libamdocl64.so",
        ".info/version",
    ],
    libraries: &["lib/{multiarch}", "lib64", "lib", "lib/opencl", "hip/lib", "opencl/lib", "lib/rocm_sysdeps/lib"],
    includes: &["include", "hip/include", "opencl/include"],
    programs: &["bin", "hip/bin", "llvm/bin", "lib/llvm/bin"],
    version: &[
        Text(".info/version", ""),
        FileName("lib/libamdhip64.so.*.*"),
        FileName("lib/{multiarch}/libamdhip64.so.*.*"),
        FileName("lib64/libamdhip64.so.*.*"),
        RootName,
    ],
    ..Layout::PREFIX
};

const CONDA: Layout = Layout {
    name: "conda ROCm",
    roots: &[Place::Variable("ROCM_PATH"), Place::Environment("."), Place::SearchPath],
    markers: &["conda-meta/hip-runtime-amd-*", "conda-meta/rocr-runtime-*"],
    version: &[FileName("conda-meta/hip-runtime-amd-*.json"), FileName("conda-meta/rocr-runtime-*.json")],
    ..ROCM
};

const DISTRIBUTION: Layout = Layout {
    name: "distribution's ROCm",
    roots: &[Place::Path("/usr")],
    markers: &["share/hip/version", "lib/{multiarch}/libhsa-runtime64.so.1", "lib64/libhsa-runtime64.so.1"],
    ..ROCM
};

const WHEELS: Layout = Layout {
    name: "ROCm wheels",
    roots: &[
        Place::Environment("lib/python*/site-packages/_rocm_sdk_devel"),
        Place::Environment("lib/python*/site-packages/_rocm_sdk_core"),
        Place::Python("lib/python*/site-packages/_rocm_sdk_core"),
        Place::Below("HOME", ".local/lib/python*/site-packages/_rocm_sdk_core"),
    ],
    markers: &["../_rocm_sdk_core/lib"],
    libraries: &["lib", "lib/opencl", "lib/rocm_sysdeps/lib", "../_rocm_sdk_libraries_*/lib"],
    version: &[FileName("../rocm_sdk_core-*.dist-info"), Text(".info/version", "")],
    ..ROCM
};

const APP_SDK: Layout = Layout {
    name: "AMD APP SDK",
    roots: &[Place::Variable("AMDAPPSDKROOT"), Place::Path("/opt/AMDAPP*"), Place::Below("HOME", "AMDAPPSDK-3.0")],
    markers: &["lib/{arch}"],
    libraries: &["lib/{arch}/sdk", "lib/{arch}"],
    programs: &["bin/{arch}"],
    version: &[RootName],
    ..Layout::PREFIX
};

pub(crate) const AMDGPU_PRO: Layout = Layout {
    name: "amdgpu-pro",
    role: super::Role::Driver,
    roots: &[Place::Path("/opt/amdgpu-pro")],
    markers: &["lib/{multiarch}", "lib64"],
    libraries: &["lib/{multiarch}", "lib64", "../amdgpu/lib/{multiarch}", "../amdgpu/lib64"],
    version: &[Text("VERSION", "")],
    ..Layout::PREFIX
};

pub(super) const LAYOUTS: &[Layout] = &[WHEELS, CONDA, DISTRIBUTION, ROCM, APP_SDK, AMDGPU_PRO];
