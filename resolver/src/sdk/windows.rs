//! Where SDKs keep their import libraries on Windows. Here `{arch}` stands for `x64` or `arm64`.

use super::catalog::Stack;
use super::layout::{Layout, Place};

const CUDA: Layout = Layout {
    name: "CUDA toolkit",
    stack: Stack::Cuda,
    roots: &[
        Place::Variable("CUDA_PATH"),
        Place::Variable("CUDA_HOME"),
        Place::Below("CONDA_PREFIX", "Library"),
        Place::Below("ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*"),
    ],
    libraries: &["lib/{arch}", "lib"],
    ..Layout::PREFIX
};

const CUDA_WHEELS: Layout = Layout {
    name: "CUDA wheels",
    roots: &[Place::Environment("Lib/site-packages/nvidia")],
    libraries: &["*/lib/{arch}"],
    ..CUDA
};

const HIP: Layout = Layout {
    name: "HIP SDK",
    stack: Stack::Rocm,
    roots: &[Place::Variable("HIP_PATH"), Place::Below("ProgramFiles", "AMD/ROCm/*")],
    libraries: &["lib"],
    ..Layout::PREFIX
};

const ONEAPI: Layout = Layout {
    name: "oneAPI",
    stack: Stack::OneApi,
    roots: &[
        Place::Variable("CMPLR_ROOT"),
        Place::Below("ONEAPI_ROOT", "compiler/*"),
        Place::Below("LEVEL_ZERO_V1_SDK_PATH", "."),
        Place::Below("ProgramFiles(x86)", "Intel/oneAPI/compiler/*"),
    ],
    libraries: &["lib", "windows/lib"],
    ..Layout::PREFIX
};

const OPENCL_SDK: Layout = Layout {
    name: "OpenCL SDK",
    roots: &[Place::Variable("OPENCL_ROOT"), Place::Variable("OPENCL_PATH"), Place::Below("INTELOCLSDKROOT", ".")],
    libraries: &["lib/{arch}", "lib"],
    ..Layout::PREFIX
};

/// It serves every stack.
pub const VCPKG: Layout = Layout {
    name: "vcpkg",
    roots: &[
        Place::Below("VCPKG_ROOT", "installed/{arch}-windows"),
        Place::Below("VCPKG_INSTALLATION_ROOT", "installed/{arch}-windows"),
    ],
    libraries: &["lib"],
    ..Layout::PREFIX
};

/// The layouts of the vendors' own SDKs.
pub const LAYOUTS: &[Layout] = &[OPENCL_SDK, CUDA, CUDA_WHEELS, HIP, ONEAPI];
