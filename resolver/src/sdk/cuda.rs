//! Where NVIDIA's toolkits and drivers are installed. Of two layouts that fit one root, the earlier one names it.

use super::catalog::Stack;
use super::layout::VersionMark::{CudaMacro, FileName, RootName, Text};
use super::layout::{Layout, Place, Role};
use super::nvidia::driver::WSL_DIR;

const ROOTS: &[Place] = &[
    Place::Variable("CUDA_HOME"),
    Place::Variable("CUDA_PATH"),
    Place::Variable("CUDA_ROOT"),
    Place::Variable("CUDA_TOOLKIT_ROOT_DIR"),
    Place::Variable("CUDA_TOOLKIT_PATH"),
    Place::Variable("CUDAToolkit_ROOT"),
    Place::Environment("."),
    Place::Program("nvcc"),
    Place::SearchPath,
    Place::PkgConfig,
];

const TOOLKIT: Layout = Layout {
    name: "CUDA toolkit",
    stack: Stack::Cuda,
    roots: ROOTS,
    markers: &[
        "bin/nvcc",
        "include/cuda.h",
        "include/cuda_runtime_api.h",
        "nvvm/libdevice",
        "targets/*/lib",
        "lib64/libcudart.so*",
        "lib/libcudart.so",
    ],
    libraries: &["targets/{arch}-linux/lib", "targets/sbsa-linux/lib", "lib/{multiarch}", "lib64", "lib"],
    stubs: &[
        "targets/{arch}-linux/lib/stubs",
        "targets/sbsa-linux/lib/stubs",
        "lib/{multiarch}/stubs",
        "lib64/stubs",
        "lib/stubs",
    ],
    includes: &["targets/{arch}-linux/include", "targets/sbsa-linux/include", "include"],
    version: &[
        Text("version.json", "\"cuda\""),
        Text("version.txt", "CUDA Version"),
        FileName("conda-meta/cuda-version-*.json"),
        FileName("conda-meta/cudatoolkit-*.json"),
        CudaMacro("include/cuda_runtime_api.h", "CUDART_VERSION"),
        CudaMacro("targets/*/include/cuda_runtime_api.h", "CUDART_VERSION"),
        CudaMacro("include/cuda.h", "CUDA_VERSION"),
        FileName("lib64/libcudart.so.*.*.*"),
    ],
    ..Layout::PREFIX
};

const CONDA: Layout = Layout {
    name: "conda CUDA",
    markers: &[
        "conda-meta/cuda-cudart*",
        "conda-meta/cuda-nv*",
        "conda-meta/cuda-opencl*",
        "conda-meta/cudatoolkit-*",
        "conda-meta/libcublas-*",
        "conda-meta/libcufft-*",
        "conda-meta/libcurand-*",
        "conda-meta/libnvjitlink-*",
        "conda-meta/cudnn-*",
        "conda-meta/nccl-*",
    ],
    ..TOOLKIT
};

/// Where the installers put it. The name of such a root says enough, so that any part of a toolkit counts.
const INSTALLED: Layout = Layout {
    roots: &[
        Place::Path("/usr/local/cuda"),
        Place::Path("/opt/cuda"),
        Place::Path("/usr/local/cuda-*"),
        Place::Path("/opt/cuda-*"),
    ],
    markers: &["bin/nvcc", "include/cuda.h", "targets/*/lib", "lib64/lib*", "lib/libcu*", "version.txt"],
    version: &[
        Text("version.json", "\"cuda\""),
        Text("version.txt", "CUDA Version"),
        CudaMacro("include/cuda_runtime_api.h", "CUDART_VERSION"),
        CudaMacro("include/cuda.h", "CUDA_VERSION"),
        RootName,
    ],
    ..TOOLKIT
};

const DISTRIBUTION: Layout = Layout {
    name: "distribution's CUDA",
    roots: &[Place::Path("/usr")],
    markers: &["lib/nvidia-cuda-toolkit", "include/cuda_runtime_api.h"],
    ..TOOLKIT
};

const HPC_SDK: Layout = Layout {
    name: "HPC SDK CUDA",
    roots: &[Place::Below("NVHPC_ROOT", "cuda/*.*"), Place::Path("/opt/nvidia/hpc_sdk/Linux_{arch}/*/cuda/*.*")],
    libraries: &["lib64", "../../math_libs/{root}/lib64", "../../comm_libs/{root}/nccl/lib"],
    stubs: &["lib64/stubs", "../../math_libs/{root}/lib64/stubs"],
    includes: &["include", "../../math_libs/{root}/include", "../../comm_libs/{root}/nccl/include"],
    ..INSTALLED
};

/// From CUDA 13 on, the wheels share one tree. Libraries with versions of their own stay beside it.
const MERGED_WHEELS: Layout = Layout {
    name: "CUDA wheels",
    stack: Stack::Cuda,
    roots: &[
        Place::Environment("lib/python*/site-packages/nvidia/cu1*"),
        Place::Python("lib/python*/site-packages/nvidia/cu1*"),
        Place::Below("HOME", ".local/lib/python*/site-packages/nvidia/cu1*"),
    ],
    markers: &["lib", "bin"],
    libraries: &["lib", "../cudnn/lib", "../nccl/lib", "../cusparselt/lib", "../nvshmem/lib"],
    includes: &["include", "../cudnn/include", "../nccl/include", "../cusparselt/include", "../nvshmem/include"],
    version: &[CudaMacro("include/cuda_runtime_api.h", "CUDART_VERSION"), RootName],
    ..Layout::PREFIX
};

const WHEELS: Layout = Layout {
    roots: &[
        Place::Environment("lib/python*/site-packages/nvidia"),
        Place::Python("lib/python*/site-packages/nvidia"),
        Place::Below("HOME", ".local/lib/python*/site-packages/nvidia"),
    ],
    markers: &["cuda_*/lib", "cuda_*/bin", "cublas/lib", "cufft/lib", "curand/lib", "nvjitlink/lib", "nccl/lib"],
    libraries: &["cuda_*/lib", "cublas/lib", "cufft/lib", "curand/lib", "cus*/lib", "cudnn/lib", "n*/lib"],
    includes: &[
        "cuda_*/include",
        "cublas/include",
        "cufft/include",
        "curand/include",
        "cus*/include",
        "cudnn/include",
        "n*/include",
    ],
    programs: &["cuda_*/bin"],
    version: &[
        CudaMacro("cuda_runtime/include/cuda_runtime_api.h", "CUDART_VERSION"),
        FileName("cuda_nvrtc/lib/libnvrtc-builtins.so.*"),
    ],
    ..MERGED_WHEELS
};

const DRIVER: Layout = Layout {
    name: "NVIDIA driver",
    stack: Stack::Cuda,
    role: Role::Driver,
    roots: &[
        Place::Path(WSL_DIR),
        Place::Path("/usr/lib/{multiarch}/nvidia/*"),
        Place::Path("/usr/lib/{multiarch}/nvidia"),
        Place::Path("/usr/lib/{multiarch}/tegra"),
        Place::Path("/usr/lib64/nvidia"),
        Place::Path("/usr/local/nvidia/lib64"),
        Place::Path("/home/kubernetes/bin/nvidia/lib64"),
        Place::Path("/.singularity.d/libs"),
        Place::Path("/run/opengl-driver/lib"),
    ],
    markers: &["libcuda.so.1", "libnvidia-*"],
    libraries: &["."],
    includes: &[],
    programs: &[],
    version: &[FileName("libcuda.so.*.*.*"), FileName("libnvidia-*.so.*.*")],
    ..Layout::PREFIX
};

const COMPAT_DRIVER: Layout = Layout {
    name: "NVIDIA compat driver",
    role: Role::CompatDriver,
    roots: &[
        Place::Below("CUDA_HOME", "compat"),
        Place::Environment("cuda-compat"),
        Place::Path("/usr/local/cuda*/compat"),
    ],
    markers: &["libcuda.so.1"],
    ..DRIVER
};

pub(super) const LAYOUTS: &[Layout] =
    &[MERGED_WHEELS, HPC_SDK, CONDA, DISTRIBUTION, INSTALLED, TOOLKIT, WHEELS, DRIVER, COMPAT_DRIVER];
