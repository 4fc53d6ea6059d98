//! The stacks, the libraries that can be asked for, and the OpenCL drivers that are known by name.

use std::ffi::OsStr;
use std::path::Path;

use crate::text::{fits, is_named};

/// The soname of every ICD loader.
pub const LOADER: &str = "libOpenCL.so.1";

/// A family of GPU software.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Stack {
    OpenCl,
    Cuda,
    Rocm,
    OneApi,
}

/// A library that a need can name.
#[derive(Debug, PartialEq, Eq)]
pub struct Library {
    /// Its name in a need.
    pub name: &'static str,
    /// The stack that it belongs to.
    pub stack: Stack,
    /// What follows `-l`.
    pub link_name: &'static str,
    /// The header that declares it.
    pub header: &'static str,
    /// Its soname, if every release has the same.
    pub soname: Option<&'static str>,
    /// Whether it comes with a GPU's driver rather than with a toolkit.
    pub is_driver: bool,
}

const fn library(name: &'static str, stack: Stack, link_name: &'static str, header: &'static str) -> Library {
    Library { name, stack, link_name, header, soname: None, is_driver: false }
}

/// The ICD loader.
pub const OPENCL: &Library = &Library { soname: Some(LOADER), ..library("opencl", Stack::OpenCl, "OpenCL", "CL/cl.h") };
/// CUDA's driver API.
pub const CUDA_DRIVER: &Library =
    &Library { soname: Some("libcuda.so.1"), is_driver: true, ..library("cuda-driver", Stack::Cuda, "cuda", "cuda.h") };
/// CUDA's runtime API.
pub const CUDART: &Library = &library("cudart", Stack::Cuda, "cudart", "cuda_runtime_api.h");
/// HIP's runtime.
pub const HIP: &Library = &library("amdhip64", Stack::Rocm, "amdhip64", "hip/hip_runtime_api.h");
/// SYCL's runtime.
pub const SYCL: &Library = &library("sycl", Stack::OneApi, "sycl", "sycl/sycl.hpp");
/// Level Zero's loader.
pub const LEVEL_ZERO: &Library = &Library {
    soname: Some("libze_loader.so.1"),
    ..library("ze_loader", Stack::OneApi, "ze_loader", "level_zero/ze_api.h")
};

/// Every library that a need can name.
pub const LIBRARIES: &[&Library] = &[
    OPENCL,
    CUDA_DRIVER,
    CUDART,
    &library("nvrtc", Stack::Cuda, "nvrtc", "nvrtc.h"),
    &library("nvjitlink", Stack::Cuda, "nvJitLink", "nvJitLink.h"),
    &library("cublas", Stack::Cuda, "cublas", "cublas_v2.h"),
    &library("cublaslt", Stack::Cuda, "cublasLt", "cublasLt.h"),
    &library("cufft", Stack::Cuda, "cufft", "cufft.h"),
    &library("curand", Stack::Cuda, "curand", "curand.h"),
    &library("cusolver", Stack::Cuda, "cusolver", "cusolverDn.h"),
    &library("cusparse", Stack::Cuda, "cusparse", "cusparse.h"),
    &library("cudnn", Stack::Cuda, "cudnn", "cudnn.h"),
    &library("nccl", Stack::Cuda, "nccl", "nccl.h"),
    HIP,
    &library("hiprtc", Stack::Rocm, "hiprtc", "hip/hiprtc.h"),
    &library("hipblas", Stack::Rocm, "hipblas", "hipblas/hipblas.h"),
    &library("rocblas", Stack::Rocm, "rocblas", "rocblas/rocblas.h"),
    SYCL,
    LEVEL_ZERO,
];

impl Stack {
    /// All four.
    pub const ALL: [Stack; 4] = [Stack::OpenCl, Stack::Cuda, Stack::Rocm, Stack::OneApi];

    /// Its name in a need.
    pub fn name(self) -> &'static str {
        match self {
            Stack::OpenCl => "opencl",
            Stack::Cuda => "cuda",
            Stack::Rocm => "rocm",
            Stack::OneApi => "oneapi",
        }
    }

    /// The library that its programs link.
    pub fn linked_library(self) -> &'static Library {
        match self {
            Stack::OpenCl => OPENCL,
            Stack::Cuda => CUDART,
            Stack::Rocm => HIP,
            Stack::OneApi => SYCL,
        }
    }

    /// The library without which none of its programs runs. CUDA's runtime can be linked statically.
    pub fn loaded_library(self) -> &'static Library {
        if self == Stack::Cuda { CUDA_DRIVER } else { self.linked_library() }
    }
}

impl Library {
    /// The library that a file name such as `libcudart.so.12` belongs to.
    pub fn of_file(name: &OsStr) -> Option<&'static Library> {
        let stem = name.to_str()?.rsplit('/').next()?.strip_prefix("lib")?.split_once(".so")?.0;
        LIBRARIES.iter().copied().find(|library| library.link_name == stem)
    }

    /// Whether it comes with a CUDA toolkit, and has that toolkit's version.
    pub fn has_cuda_release(&self) -> bool {
        self.stack == Stack::Cuda && !self.is_driver && !self.is_packaged_apart()
    }

    /// Whether it works through NVIDIA's driver. The compilers do not.
    pub fn uses_cuda_driver(&self) -> bool {
        self.stack == Stack::Cuda && !matches!(self.name, "nvrtc" | "nvjitlink")
    }

    /// The library that a function such as `cudaMalloc` or `cublasCreate_v2` is named after.
    pub fn of_function(symbol: &str) -> Option<&'static Library> {
        match &symbol[..symbol.find(char::is_uppercase)?] {
            "cl" => Some(OPENCL),
            "cu" => Some(CUDA_DRIVER),
            "cuda" => Some(CUDART),
            "hip" => Some(HIP),
            "ze" => Some(LEVEL_ZERO),
            prefix => LIBRARIES.iter().copied().find(|library| library.name == prefix),
        }
    }

    /// Why it has no archive, if it is a loader or a driver.
    pub fn why_only_shared(&self) -> Option<String> {
        let reason =
            if self.is_driver { "a part of the GPU's driver" } else { "a loader, which opens drivers at run time" };
        self.soname.map(|soname| format!("{soname} can only be linked dynamically: it is {reason}"))
    }

    /// The file that `-l` looks for.
    pub fn link_file(&self) -> String {
        format!("lib{}.so", self.link_name)
    }

    /// The pattern that its files fit at run time.
    pub fn file_pattern(&self) -> String {
        self.soname.map_or_else(|| format!("{}.*", self.link_file()), str::to_owned)
    }
}

/// An OpenCL driver that can be recognised without an `.icd` file.
#[derive(Debug, PartialEq, Eq)]
pub struct KnownDriver {
    /// What people call it.
    pub name: &'static str,
    /// Its library.
    pub file: &'static str,
    /// The usual name of its `.icd` file.
    pub icd_file: &'static str,
    /// Whether it is a GPU maker's own, which nobody installs in passing.
    pub is_gpu_makers: bool,
}

const fn driver(name: &'static str, file: &'static str, icd_file: &'static str, is_gpu_makers: bool) -> KnownDriver {
    KnownDriver { name, file, icd_file, is_gpu_makers }
}

/// The OpenCL drivers that are looked for.
pub const DRIVERS: &[KnownDriver] = &[
    driver("NVIDIA's driver", "libnvidia-opencl.so.1", "nvidia.icd", true),
    driver("AMD's driver", "libamdocl64.so", "amdocl64.icd", true),
    driver("AMD's legacy driver", "libamdocl-orca64.so", "amdocl-orca64.icd", true),
    driver("Intel's GPU driver", "libigdrcl.so", "intel.icd", true),
    driver("Intel's CPU runtime", "libintelocl.so", "intel-cpu.icd", false),
    driver("PoCL", "libpocl.so.2", "pocl.icd", false),
    driver("Mesa's Rusticl", "libRusticlOpenCL.so.1", "rusticl.icd", false),
    driver("Mesa's Clover", "libMesaOpenCL.so.1", "mesa.icd", false),
];

/// Whether this library is PoCL.
pub(crate) fn is_pocl(library: impl AsRef<Path>) -> bool {
    is_named("libpocl.so*", library)
}

/// The name and the contents of the `.icd` file that registers `driver` at this place of a vendors directory.
pub fn icd_file(place: usize, driver: &Path) -> (String, Vec<u8>) {
    let name = KnownDriver::of_file(driver).map_or("driver.icd", |known| known.icd_file);
    (format!("{place}-{name}"), [driver.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

impl KnownDriver {
    /// The driver that a path or a name such as `libpocl.so.2.10.0` belongs to.
    pub fn of_file(path: impl AsRef<Path>) -> Option<&'static KnownDriver> {
        let name = path.as_ref().file_name()?;
        DRIVERS
            .iter()
            .find(|driver| driver.file.split_once(".so").is_some_and(|(stem, _)| fits(&format!("{stem}.so*"), name)))
    }
}
