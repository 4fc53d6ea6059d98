//! What a build needs to know about a library, beyond where it is.

use super::catalog::{CUDART, Library, Stack};

impl Stack {
    /// The program that compiles its kernels for a build script, and the variables that name another.
    pub fn kernel_compiler(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Stack::Cuda => Some(("nvcc", &["NVCC", "CUDACXX"])),
            Stack::Rocm => Some(("hipcc", &["HIPCC"])),
            Stack::OpenCl | Stack::OneApi => None,
        }
    }
}

impl Library {
    /// Whether it is packaged apart from any toolkit, and goes with whichever is chosen.
    pub fn is_packaged_apart(&self) -> bool {
        matches!(self.name, "cudnn" | "nccl" | "ze_loader")
    }

    /// Its name in cfgs and metadata keys. In upper case, it begins the names of its variables.
    pub fn identifier(&self) -> String {
        self.name.replace('-', "_")
    }

    /// The archives that stand for it in a static link on Linux, each before those that it needs. Not every release
    /// has the later ones. There are none for loaders and drivers, which are always shared.
    pub fn archives(&self) -> Vec<String> {
        let helpers: &[&str] = match self.name {
            _ if self.soname.is_some() => return Vec::new(),
            _ if self.stack != Stack::Cuda => return vec![self.link_name.into()],
            "cudart" => &[],
            "nvrtc" => &["nvrtc-builtins_static", "nvptxcompiler_static"],
            "nvjitlink" => &["nvptxcompiler_static"],
            "cublas" | "cusolver" => &["cublasLt_static", "culibos", "cudart_static"],
            _ => &["culibos", "cudart_static"],
        };
        [format!("{}_static", self.link_name)].into_iter().chain(helpers.iter().map(|&name| name.into())).collect()
    }

    /// The system's libraries that those archives need.
    pub fn archive_dependencies(&self) -> &'static [&'static str] {
        if self == CUDART { &["dl", "rt", "pthread"] } else { &["stdc++", "m", "dl", "rt", "pthread"] }
    }

    /// The header that has its version, and the macros there: the major and the minor number, or else one that is
    /// major × 1000 + minor × 10.
    pub fn version_macros(&self) -> Option<(&'static str, &'static [&'static str])> {
        Some(match (self.name, self.stack) {
            ("cudnn", _) => ("cudnn_version.h", &["CUDNN_MAJOR", "CUDNN_MINOR"]),
            ("nccl", _) => ("nccl.h", &["NCCL_MAJOR", "NCCL_MINOR"]),
            (_, Stack::Cuda) => (CUDART.header, &["CUDART_VERSION"]),
            (_, Stack::Rocm) => ("hip/hip_version.h", &["HIP_VERSION_MAJOR", "HIP_VERSION_MINOR"]),
            (_, Stack::OpenCl | Stack::OneApi) => return None,
        })
    }

    /// Whether the numbers at the end of its file's name are its version, rather than only that of its interface.
    pub fn is_named_by_version(&self) -> bool {
        self.is_packaged_apart() || matches!(self.name, "cudart" | "nvrtc" | "nvjitlink" | "amdhip64" | "hiprtc")
    }

    /// A regular expression for the names that its header declares.
    pub fn declared_names(&self) -> String {
        let prefix = match self.name {
            "opencl" => return "cl[A-Z_].*|CL_.*".into(),
            "cuda-driver" => "cu",
            "cudart" => "cuda",
            "amdhip64" => "hip",
            "ze_loader" => "ze",
            _ => self.link_name,
        };
        format!("{prefix}[A-Z_].*|{}.*", prefix.to_uppercase())
    }

    /// The versions that get a cfg by default.
    pub fn milestones(&self) -> &'static [[u32; 2]] {
        match (self.name, self.stack) {
            ("cudnn", _) => &[[8, 0], [9, 0]],
            ("nccl", _) | (_, Stack::OneApi) => &[],
            (_, Stack::OpenCl) => &[[1, 1], [1, 2], [2, 0], [2, 1], [2, 2], [3, 0], [3, 1]],
            (_, Stack::Cuda) => &[[11, 0], [12, 0], [13, 0]],
            (_, Stack::Rocm) => &[[5, 0], [6, 0], [7, 0]],
        }
    }
}
