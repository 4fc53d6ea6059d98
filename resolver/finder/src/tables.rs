//! The libraries, and the places of their SDKs. Generated from the catalog of `cargo oclenv`.

use super::catalog::{Kind, Layout, Library, Place::*, Stack};

/// The soname of every ICD loader.
pub const ICD_LOADER: &str = "libOpenCL.so.1";
/// It marks a finished install.
pub const INSTALL_RECEIPT: &str = ".oclenv-receipt.json";

/// Each level of OpenCL, and a function that came with it.
pub const OPENCL_LEVELS: &[(u32, u32, &str)] = &[
    (1, 0, "clGetPlatformIDs"),
    (1, 1, "clCreateSubBuffer"),
    (1, 2, "clCreateImage"),
    (2, 0, "clSVMAlloc"),
    (2, 1, "clCloneKernel"),
    (2, 2, "clSetProgramReleaseCallback"),
    (3, 0, "clCreateBufferWithProperties"),
    (3, 1, "clGetKernelSuggestedLocalWorkSize"),
];

/// Each comes before those that it needs.
pub static LIBRARIES: &[Library] = &[
    Library {
        name: "ze_loader", identifier: "ze_loader", stack: "oneapi", kind: Kind::Separate, link_name: "ze_loader",
        header: "level_zero/ze_api.h", names: "ze[A-Z_].*|ZE.*", archives: &[], archive_dependencies: &[],
        version_header: "", version_macros: &[], is_named_by_version: true, sonames: &[], cfgs: &[],
    },
    Library {
        name: "sycl", identifier: "sycl", stack: "oneapi", kind: Kind::Toolkit, link_name: "sycl",
        header: "sycl/sycl.hpp", names: "sycl[A-Z_].*|SYCL.*", archives: &["sycl"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "", version_macros: &[],
        is_named_by_version: false, sonames: &[], cfgs: &[],
    },
    Library {
        name: "rocblas", identifier: "rocblas", stack: "rocm", kind: Kind::Toolkit, link_name: "rocblas",
        header: "rocblas/rocblas.h", names: "rocblas[A-Z_].*|ROCBLAS.*", archives: &["rocblas"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "hip/hip_version.h",
        version_macros: &["HIP_VERSION_MAJOR", "HIP_VERSION_MINOR"], is_named_by_version: false, sonames: &[],
        cfgs: &[[5, 0], [6, 0], [7, 0]],
    },
    Library {
        name: "hipblas", identifier: "hipblas", stack: "rocm", kind: Kind::Toolkit, link_name: "hipblas",
        header: "hipblas/hipblas.h", names: "hipblas[A-Z_].*|HIPBLAS.*", archives: &["hipblas"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "hip/hip_version.h",
        version_macros: &["HIP_VERSION_MAJOR", "HIP_VERSION_MINOR"], is_named_by_version: false, sonames: &[],
        cfgs: &[[5, 0], [6, 0], [7, 0]],
    },
    Library {
        name: "hiprtc", identifier: "hiprtc", stack: "rocm", kind: Kind::Toolkit, link_name: "hiprtc",
        header: "hip/hiprtc.h", names: "hiprtc[A-Z_].*|HIPRTC.*", archives: &["hiprtc"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "hip/hip_version.h",
        version_macros: &["HIP_VERSION_MAJOR", "HIP_VERSION_MINOR"], is_named_by_version: true, sonames: &[],
        cfgs: &[[5, 0], [6, 0], [7, 0]],
    },
    Library {
        name: "amdhip64", identifier: "amdhip64", stack: "rocm", kind: Kind::Toolkit, link_name: "amdhip64",
        header: "hip/hip_runtime_api.h", names: "hip[A-Z_].*|HIP.*", archives: &["amdhip64"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "hip/hip_version.h",
        version_macros: &["HIP_VERSION_MAJOR", "HIP_VERSION_MINOR"], is_named_by_version: true, sonames: &[],
        cfgs: &[[5, 0], [6, 0], [7, 0]],
    },
    Library {
        name: "nccl", identifier: "nccl", stack: "cuda", kind: Kind::Separate, link_name: "nccl", header: "nccl.h",
        names: "nccl[A-Z_].*|NCCL.*", archives: &["nccl_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "nccl.h",
        version_macros: &["NCCL_MAJOR", "NCCL_MINOR"], is_named_by_version: true, sonames: &[], cfgs: &[],
    },
    Library {
        name: "cudnn", identifier: "cudnn", stack: "cuda", kind: Kind::Separate, link_name: "cudnn",
        header: "cudnn.h", names: "cudnn[A-Z_].*|CUDNN.*", archives: &["cudnn_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cudnn_version.h",
        version_macros: &["CUDNN_MAJOR", "CUDNN_MINOR"], is_named_by_version: true, sonames: &[],
        cfgs: &[[8, 0], [9, 0]],
    },
    Library {
        name: "cusparse", identifier: "cusparse", stack: "cuda", kind: Kind::Toolkit, link_name: "cusparse",
        header: "cusparse.h", names: "cusparse[A-Z_].*|CUSPARSE.*",
        archives: &["cusparse_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[(11, 11), (12, 12), (12, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cusolver", identifier: "cusolver", stack: "cuda", kind: Kind::Toolkit, link_name: "cusolver",
        header: "cusolverDn.h", names: "cusolver[A-Z_].*|CUSOLVER.*",
        archives: &["cusolver_static", "cublasLt_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[(11, 11), (11, 12), (12, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "curand", identifier: "curand", stack: "cuda", kind: Kind::Toolkit, link_name: "curand",
        header: "curand.h", names: "curand[A-Z_].*|CURAND.*",
        archives: &["curand_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cufft", identifier: "cufft", stack: "cuda", kind: Kind::Toolkit, link_name: "cufft",
        header: "cufft.h", names: "cufft[A-Z_].*|CUFFT.*", archives: &["cufft_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[(10, 11), (11, 12), (12, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cublaslt", identifier: "cublaslt", stack: "cuda", kind: Kind::Toolkit, link_name: "cublasLt",
        header: "cublasLt.h", names: "cublasLt[A-Z_].*|CUBLASLT.*",
        archives: &["cublasLt_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[(11, 11), (12, 12), (13, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cublas", identifier: "cublas", stack: "cuda", kind: Kind::Toolkit, link_name: "cublas",
        header: "cublas_v2.h", names: "cublas[A-Z_].*|CUBLAS.*",
        archives: &["cublas_static", "cublasLt_static", "culibos", "cudart_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: false, sonames: &[(11, 11), (12, 12), (13, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "nvjitlink", identifier: "nvjitlink", stack: "cuda", kind: Kind::Toolkit, link_name: "nvJitLink",
        header: "nvJitLink.h", names: "nvJitLink[A-Z_].*|NVJITLINK.*",
        archives: &["nvJitLink_static", "nvptxcompiler_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: true, sonames: &[(12, 12), (13, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "nvrtc", identifier: "nvrtc", stack: "cuda", kind: Kind::Toolkit, link_name: "nvrtc",
        header: "nvrtc.h", names: "nvrtc[A-Z_].*|NVRTC.*",
        archives: &["nvrtc_static", "nvrtc-builtins_static", "nvptxcompiler_static"],
        archive_dependencies: &["stdc++", "m", "dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: true, sonames: &[(11, 11), (12, 12), (13, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cudart", identifier: "cudart", stack: "cuda", kind: Kind::Toolkit, link_name: "cudart",
        header: "cuda_runtime_api.h", names: "cuda[A-Z_].*|CUDA.*", archives: &["cudart_static"],
        archive_dependencies: &["dl", "rt", "pthread"], version_header: "cuda_runtime_api.h",
        version_macros: &["CUDART_VERSION"], is_named_by_version: true, sonames: &[(11, 11), (12, 12), (13, 13)],
        cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "cuda-driver", identifier: "cuda_driver", stack: "cuda", kind: Kind::Driver, link_name: "cuda",
        header: "cuda.h", names: "cu[A-Z_].*|CU.*", archives: &[], archive_dependencies: &[],
        version_header: "cuda_runtime_api.h", version_macros: &["CUDART_VERSION"], is_named_by_version: false,
        sonames: &[], cfgs: &[[11, 0], [12, 0], [13, 0]],
    },
    Library {
        name: "opencl", identifier: "opencl", stack: "opencl", kind: Kind::IcdLoader, link_name: "OpenCL",
        header: "CL/cl.h", names: "cl[A-Z_].*|CL_.*", archives: &[], archive_dependencies: &[], version_header: "",
        version_macros: &[], is_named_by_version: false, sonames: &[],
        cfgs: &[[1, 1], [1, 2], [2, 0], [2, 1], [2, 2], [3, 0], [3, 1]],
    },
];

pub static STACKS: &[&Stack] = &[&OPENCL_STACK, &CUDA_STACK, &ROCM_STACK, &ONEAPI_STACK];

pub static OPENCL_STACK: Stack = Stack {
    name: "opencl",
    runtime: "opencl",
    compiler: None,
    linux: &[
        Chosen("OPENCL_ROOT", ".", &PREFIX), Chosen("OPENCL_PATH", ".", &PREFIX), Listed("LD_LIBRARY_PATH"), Loader,
        Below("AMDAPPSDKROOT", ".", &AMD_APP_SDK), Below("NVHPC_ROOT", "cuda/*.*", &HPC_SDK_CUDA),
        Below("CUDA_HOME", ".", &CUDA_TOOLKIT), Below("CUDA_PATH", ".", &CUDA_TOOLKIT),
        Below("CUDA_ROOT", ".", &CUDA_TOOLKIT), Below("CUDA_TOOLKIT_ROOT_DIR", ".", &CUDA_TOOLKIT),
        Below("CUDA_TOOLKIT_PATH", ".", &CUDA_TOOLKIT), Below("CUDAToolkit_ROOT", ".", &CUDA_TOOLKIT),
        Below("ROCM_PATH", ".", &ROCM), Below("HIP_PATH", ".", &ROCM), Below("ROCM_HOME", ".", &ROCM),
        Below("CMPLR_ROOT", ".", &UNIFIED_ONEAPI), Below("ONEAPI_ROOT", ".", &UNIFIED_ONEAPI),
        Below("ONEAPI_ROOT", "2*", &UNIFIED_ONEAPI), Below("CMPLR_ROOT", ".", &ONEAPI),
        Below("ONEAPI_ROOT", "compiler/*", &ONEAPI), Below("CONDA_PREFIX", ".", &PREFIX),
        Below("VIRTUAL_ENV", ".", &PREFIX),
        Below("CONDA_PREFIX", "lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Below("CONDA_PREFIX", ".", &CUDA_TOOLKIT), Below("VIRTUAL_ENV", ".", &CUDA_TOOLKIT),
        Below("CONDA_PREFIX", "lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Below("CONDA_PREFIX", "lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Below("CONDA_PREFIX", "lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS),
        Below("CONDA_PREFIX", ".", &ROCM), Below("VIRTUAL_ENV", ".", &ROCM),
        Below("CONDA_PREFIX", ".", &ONEAPI_RUNTIMES), Below("VIRTUAL_ENV", ".", &ONEAPI_RUNTIMES),
        Program("nvcc", &CUDA_TOOLKIT), Program("hipcc", &ROCM), Program("icpx", &ONEAPI_RUNTIMES),
        Program("icpx", &ONEAPI), Listed("LIBRARY_PATH"), Installed(".", &PREFIX),
        Installed("lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS), Installed(".", &CUDA_TOOLKIT),
        Installed("lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Installed("lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Installed("lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS), Installed(".", &ROCM),
        Installed(".", &ONEAPI_RUNTIMES), Path("/usr/local", &PREFIX), Path("/opt/AMDAPP*", &AMD_APP_SDK),
        Below("HOME", "AMDAPPSDK-3.0", &AMD_APP_SDK), Below("HOME", ".local", &PREFIX), Path("/opt/pocl*", &PREFIX),
        Below("HOME", ".local/lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Path("/opt/nvidia/hpc_sdk/Linux_{arch}/*/cuda/*.*", &HPC_SDK_CUDA), Path("/usr", &CUDA_TOOLKIT),
        Path("/usr/local/cuda", &CUDA_TOOLKIT), Path("/opt/cuda", &CUDA_TOOLKIT),
        Path("/usr/local/cuda-*", &CUDA_TOOLKIT), Path("/opt/cuda-*", &CUDA_TOOLKIT),
        Below("HOME", ".local/lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Below("HOME", ".local/lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS), Path("/usr", &ROCM),
        Path("/opt/rocm", &ROCM), Path("/opt/rocm/core", &ROCM), Path("/opt/rocm/core-*", &ROCM),
        Path("/opt/rocm-*", &ROCM), Path("/opt/intel/oneapi/2*", &UNIFIED_ONEAPI),
        Below("HOME", "intel/oneapi/2*", &UNIFIED_ONEAPI), Below("HOME", ".local", &ONEAPI_RUNTIMES),
        Path("/opt/intel/oneapi/compiler/*", &ONEAPI), Below("HOME", "intel/oneapi/compiler/*", &ONEAPI),
        Path("/opt/intel/oneapi/redist", &ONEAPI_RUNTIMES),
        Python("lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Python("lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Python("lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS), Python(".", &ONEAPI_RUNTIMES), PkgConfig,
    ],
    windows: &[
        Chosen("OPENCL_ROOT", ".", &WINDOWS_OPENCL_SDK), Chosen("OPENCL_PATH", ".", &WINDOWS_OPENCL_SDK),
        Below("CUDA_PATH", ".", &WINDOWS_CUDA_TOOLKIT), Below("CUDA_HOME", ".", &WINDOWS_CUDA_TOOLKIT),
        Below("HIP_PATH", ".", &WINDOWS_HIP_SDK), Below("CMPLR_ROOT", ".", &WINDOWS_ONEAPI),
        Below("ONEAPI_ROOT", "compiler/*", &WINDOWS_ONEAPI),
        Below("CONDA_PREFIX", "Library", &WINDOWS_CUDA_TOOLKIT),
        Below("CONDA_PREFIX", "Lib/site-packages/nvidia", &WINDOWS_CUDA_WHEELS),
        Below("VIRTUAL_ENV", "Lib/site-packages/nvidia", &WINDOWS_CUDA_WHEELS),
        Below("INTELOCLSDKROOT", ".", &WINDOWS_OPENCL_SDK),
        Below("ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*", &WINDOWS_CUDA_TOOLKIT),
        Below("ProgramFiles", "AMD/ROCm/*", &WINDOWS_HIP_SDK),
        Below("LEVEL_ZERO_V1_SDK_PATH", ".", &WINDOWS_ONEAPI),
        Below("ProgramFiles(x86)", "Intel/oneAPI/compiler/*", &WINDOWS_ONEAPI),
        Below("VCPKG_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
        Below("VCPKG_INSTALLATION_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
    ],
};

pub static CUDA_STACK: Stack = Stack {
    name: "cuda",
    runtime: "cudart",
    compiler: Some(("nvcc", &["NVCC", "CUDACXX"])),
    linux: &[
        Chosen("CUDA_HOME", ".", &CUDA_TOOLKIT), Chosen("CUDA_PATH", ".", &CUDA_TOOLKIT),
        Chosen("CUDA_ROOT", ".", &CUDA_TOOLKIT), Chosen("CUDA_TOOLKIT_ROOT_DIR", ".", &CUDA_TOOLKIT),
        Chosen("CUDA_TOOLKIT_PATH", ".", &CUDA_TOOLKIT), Chosen("CUDAToolkit_ROOT", ".", &CUDA_TOOLKIT), Linker,
        Path("/usr/local/cuda", &CUDA_TOOLKIT), Path("/opt/cuda", &CUDA_TOOLKIT),
        Below("NVHPC_ROOT", "cuda/*.*", &HPC_SDK_CUDA),
        Below("CONDA_PREFIX", "lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Below("CONDA_PREFIX", ".", &CUDA_TOOLKIT), Below("VIRTUAL_ENV", ".", &CUDA_TOOLKIT),
        Below("CONDA_PREFIX", "lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/nvidia", &CUDA_WHEELS), Program("nvcc", &CUDA_TOOLKIT),
        Listed("LD_LIBRARY_PATH"), Listed("LIBRARY_PATH"), Loader,
        Installed("lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS), Installed(".", &CUDA_TOOLKIT),
        Installed("lib/python*/site-packages/nvidia", &CUDA_WHEELS), Path("/usr/local", &PREFIX),
        Below("HOME", ".local/lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Path("/opt/nvidia/hpc_sdk/Linux_{arch}/*/cuda/*.*", &HPC_SDK_CUDA), Path("/usr", &CUDA_TOOLKIT),
        Path("/usr/local/cuda-*", &CUDA_TOOLKIT), Path("/opt/cuda-*", &CUDA_TOOLKIT),
        Below("HOME", ".local/lib/python*/site-packages/nvidia", &CUDA_WHEELS),
        Path("/usr/lib/wsl/lib", &NVIDIA_DRIVER), Path("/usr/lib/{multiarch}/nvidia/*", &NVIDIA_DRIVER),
        Path("/usr/lib/{multiarch}/nvidia", &NVIDIA_DRIVER), Path("/usr/lib/{multiarch}/tegra", &NVIDIA_DRIVER),
        Path("/usr/lib64/nvidia", &NVIDIA_DRIVER), Path("/usr/local/nvidia/lib64", &NVIDIA_DRIVER),
        Path("/home/kubernetes/bin/nvidia/lib64", &NVIDIA_DRIVER), Path("/.singularity.d/libs", &NVIDIA_DRIVER),
        Path("/run/opengl-driver/lib", &NVIDIA_DRIVER),
        Python("lib/python*/site-packages/nvidia/cu1*", &OTHER_CUDA_WHEELS),
        Python("lib/python*/site-packages/nvidia", &CUDA_WHEELS), PkgConfig,
    ],
    windows: &[
        Chosen("CUDA_PATH", ".", &WINDOWS_CUDA_TOOLKIT), Chosen("CUDA_HOME", ".", &WINDOWS_CUDA_TOOLKIT),
        Below("CONDA_PREFIX", "Library", &WINDOWS_CUDA_TOOLKIT),
        Below("CONDA_PREFIX", "Lib/site-packages/nvidia", &WINDOWS_CUDA_WHEELS),
        Below("VIRTUAL_ENV", "Lib/site-packages/nvidia", &WINDOWS_CUDA_WHEELS),
        Below("ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*", &WINDOWS_CUDA_TOOLKIT),
        Below("VCPKG_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
        Below("VCPKG_INSTALLATION_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
    ],
};

pub static ROCM_STACK: Stack = Stack {
    name: "rocm",
    runtime: "amdhip64",
    compiler: Some(("hipcc", &["HIPCC"])),
    linux: &[
        Chosen("ROCM_PATH", ".", &ROCM), Chosen("HIP_PATH", ".", &ROCM), Chosen("ROCM_HOME", ".", &ROCM), Linker,
        Path("/opt/rocm", &ROCM), Path("/opt/rocm/core", &ROCM),
        Below("CONDA_PREFIX", "lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Below("CONDA_PREFIX", "lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS),
        Below("VIRTUAL_ENV", "lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS),
        Below("CONDA_PREFIX", ".", &ROCM), Below("VIRTUAL_ENV", ".", &ROCM), Program("hipcc", &ROCM),
        Listed("LD_LIBRARY_PATH"), Listed("LIBRARY_PATH"), Loader,
        Installed("lib/python*/site-packages/_rocm_sdk_devel", &ROCM_WHEELS),
        Installed("lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS), Installed(".", &ROCM),
        Path("/usr/local", &PREFIX), Below("HOME", ".local/lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS),
        Path("/usr", &ROCM), Path("/opt/rocm/core-*", &ROCM), Path("/opt/rocm-*", &ROCM),
        Python("lib/python*/site-packages/_rocm_sdk_core", &ROCM_WHEELS), PkgConfig,
    ],
    windows: &[
        Chosen("HIP_PATH", ".", &WINDOWS_HIP_SDK), Below("ProgramFiles", "AMD/ROCm/*", &WINDOWS_HIP_SDK),
        Below("VCPKG_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
        Below("VCPKG_INSTALLATION_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
    ],
};

pub static ONEAPI_STACK: Stack = Stack {
    name: "oneapi",
    runtime: "sycl",
    compiler: None,
    linux: &[
        Chosen("CMPLR_ROOT", ".", &UNIFIED_ONEAPI), Chosen("ONEAPI_ROOT", ".", &UNIFIED_ONEAPI),
        Chosen("ONEAPI_ROOT", "2*", &UNIFIED_ONEAPI), Chosen("CMPLR_ROOT", ".", &ONEAPI),
        Chosen("ONEAPI_ROOT", "compiler/*", &ONEAPI), Linker, Below("CONDA_PREFIX", ".", &ONEAPI_RUNTIMES),
        Below("VIRTUAL_ENV", ".", &ONEAPI_RUNTIMES), Below("CONDA_PREFIX", "lib", &LEVEL_ZERO),
        Below("VIRTUAL_ENV", "lib", &LEVEL_ZERO), Program("icpx", &ONEAPI_RUNTIMES), Program("icpx", &ONEAPI),
        Listed("LD_LIBRARY_PATH"), Listed("LIBRARY_PATH"), Loader, Installed(".", &ONEAPI_RUNTIMES),
        Installed("lib", &LEVEL_ZERO), Path("/usr/local", &PREFIX), Path("/opt/intel/oneapi/2*", &UNIFIED_ONEAPI),
        Below("HOME", "intel/oneapi/2*", &UNIFIED_ONEAPI), Below("HOME", ".local", &ONEAPI_RUNTIMES),
        Path("/opt/intel/oneapi/compiler/*", &ONEAPI), Below("HOME", "intel/oneapi/compiler/*", &ONEAPI),
        Path("/opt/intel/oneapi/redist", &ONEAPI_RUNTIMES), Path("/usr/lib/{multiarch}", &LEVEL_ZERO),
        Path("/usr/lib64", &LEVEL_ZERO), Python(".", &ONEAPI_RUNTIMES), PkgConfig,
    ],
    windows: &[
        Chosen("CMPLR_ROOT", ".", &WINDOWS_ONEAPI), Chosen("ONEAPI_ROOT", "compiler/*", &WINDOWS_ONEAPI),
        Below("LEVEL_ZERO_V1_SDK_PATH", ".", &WINDOWS_ONEAPI),
        Below("ProgramFiles(x86)", "Intel/oneAPI/compiler/*", &WINDOWS_ONEAPI),
        Below("VCPKG_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
        Below("VCPKG_INSTALLATION_ROOT", "installed/{arch}-windows", &WINDOWS_VCPKG),
    ],
};

static PREFIX: Layout = Layout {
    libraries: &["lib/{multiarch}", "lib64", "lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static LEVEL_ZERO: Layout = Layout {
    libraries: &["."],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static ONEAPI_RUNTIMES: Layout = Layout {
    libraries: &["lib", "lib/intel-ocl-cpu"],
    stubs: &[],
    includes: &["include", "include/sycl"],
    programs: &["bin"],
};

static ONEAPI: Layout = Layout {
    libraries: &[
        "lib", "linux/lib", "linux/lib/x64", "linux/compiler/lib/intel64_lin", "../../tbb/*/lib/intel64/gcc4.8",
        "../../tbb/*/lib", "../../umf/*/lib", "../../tcm/*/lib",
    ],
    stubs: &[],
    includes: &["include", "include/sycl", "linux/include", "linux/include/sycl"],
    programs: &["bin", "linux/bin"],
};

static UNIFIED_ONEAPI: Layout = Layout {
    libraries: &["lib", "opt/compiler/lib"],
    stubs: &[],
    includes: &["include", "include/sycl", "linux/include", "linux/include/sycl"],
    programs: &["bin", "linux/bin"],
};

static AMD_APP_SDK: Layout = Layout {
    libraries: &["lib/{arch}/sdk", "lib/{arch}"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin/{arch}"],
};

static ROCM: Layout = Layout {
    libraries: &["lib/{multiarch}", "lib64", "lib", "lib/opencl", "hip/lib", "opencl/lib", "lib/rocm_sysdeps/lib"],
    stubs: &[],
    includes: &["include", "hip/include", "opencl/include"],
    programs: &["bin", "hip/bin", "llvm/bin", "lib/llvm/bin"],
};

static ROCM_WHEELS: Layout = Layout {
    libraries: &["lib", "lib/opencl", "lib/rocm_sysdeps/lib", "../_rocm_sdk_libraries_*/lib"],
    stubs: &[],
    includes: &["include", "hip/include", "opencl/include"],
    programs: &["bin", "hip/bin", "llvm/bin", "lib/llvm/bin"],
};

static NVIDIA_DRIVER: Layout = Layout {
    libraries: &["."],
    stubs: &[],
    includes: &[],
    programs: &[],
};

static CUDA_WHEELS: Layout = Layout {
    libraries: &["cuda_*/lib", "cublas/lib", "cufft/lib", "curand/lib", "cus*/lib", "cudnn/lib", "n*/lib"],
    stubs: &[],
    includes: &[
        "cuda_*/include", "cublas/include", "cufft/include", "curand/include", "cus*/include", "cudnn/include",
        "n*/include",
    ],
    programs: &["cuda_*/bin"],
};

static CUDA_TOOLKIT: Layout = Layout {
    libraries: &["targets/{arch}-linux/lib", "targets/sbsa-linux/lib", "lib/{multiarch}", "lib64", "lib"],
    stubs: &[
        "targets/{arch}-linux/lib/stubs", "targets/sbsa-linux/lib/stubs", "lib/{multiarch}/stubs", "lib64/stubs",
        "lib/stubs",
    ],
    includes: &["targets/{arch}-linux/include", "targets/sbsa-linux/include", "include"],
    programs: &["bin"],
};

static HPC_SDK_CUDA: Layout = Layout {
    libraries: &["lib64", "../../math_libs/{root}/lib64", "../../comm_libs/{root}/nccl/lib"],
    stubs: &["lib64/stubs", "../../math_libs/{root}/lib64/stubs"],
    includes: &["include", "../../math_libs/{root}/include", "../../comm_libs/{root}/nccl/include"],
    programs: &["bin"],
};

static OTHER_CUDA_WHEELS: Layout = Layout {
    libraries: &["lib", "../cudnn/lib", "../nccl/lib", "../cusparselt/lib", "../nvshmem/lib"],
    stubs: &[],
    includes: &["include", "../cudnn/include", "../nccl/include", "../cusparselt/include", "../nvshmem/include"],
    programs: &["bin"],
};

static WINDOWS_OPENCL_SDK: Layout = Layout {
    libraries: &["lib/{arch}", "lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static WINDOWS_CUDA_TOOLKIT: Layout = Layout {
    libraries: &["lib/{arch}", "lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static WINDOWS_CUDA_WHEELS: Layout = Layout {
    libraries: &["*/lib/{arch}"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static WINDOWS_HIP_SDK: Layout = Layout {
    libraries: &["lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static WINDOWS_ONEAPI: Layout = Layout {
    libraries: &["lib", "windows/lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};

static WINDOWS_VCPKG: Layout = Layout {
    libraries: &["lib"],
    stubs: &[],
    includes: &["include"],
    programs: &["bin"],
};
