//! Tells ICD loaders apart by their string constants. They all have the same name, and different rules.

use std::fmt;
use std::path::PathBuf;

use memchr::memmem;

use super::elf::Elf;
use super::icd::Reading;
use super::path_ending_at;
use crate::text::os;

/// Where drivers are registered, unless a loader was built to look elsewhere.
pub const SYSTEM_VENDORS: &str = "/etc/OpenCL/vendors";
/// Replaces the vendors directory.
pub const VENDORS: &str = "OCL_ICD_VENDORS";
/// Lists drivers to load before those in the vendors directory.
pub const FILENAMES: &str = "OCL_ICD_FILENAMES";
/// Replaces the default vendors directory.
pub const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
/// Every variable that chooses drivers under some loader.
pub const VARIABLES: [&str; 3] = [VENDORS, FILENAMES, VENDOR_PATH];

/// Whose code a loader is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderKind {
    /// ocl-icd, which most distributions and conda-forge ship.
    OclIcd,
    /// The Khronos Group's.
    Khronos,
    /// NVIDIA's, from a toolkit or a driver: a build of an older Khronos loader.
    Nvidia,
    /// Taken to read `/etc/OpenCL/vendors` and nothing else.
    Unknown,
}

/// The rules by which one loader finds drivers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IcdLoader {
    /// Whose code it is.
    pub kind: LoaderKind,
    /// The vendors directory that it reads unless told otherwise.
    pub default_dir: PathBuf,
    /// Those of [`VARIABLES`] that it reads.
    pub variables: Vec<&'static str>,
    /// Whether it reads subdirectories too, as conda-forge's build does.
    pub recurses: bool,
    /// Whether it joins directory and file name with nothing between them.
    pub needs_final_slash: bool,
}

impl IcdLoader {
    /// Identifies a `libOpenCL.so`.
    pub fn identify(elf: &Elf) -> IcdLoader {
        let constants = &*elf.constants(&["OCL Icd free", "Khronos OpenCL", "OCL_ICD_", "OPENCL_", "/OpenCL/vendors"]);
        let has = |text: &str| memmem::find(constants, text.as_bytes()).is_some();
        let kind = if has("OCL Icd free software") {
            LoaderKind::OclIcd
        } else if has("Khronos OpenCL ICD Loader") || (has(FILENAMES) && has("OPENCL_LAYERS")) {
            LoaderKind::Khronos
        } else if has("/etc/OpenCL/vendors") && has(FILENAMES) {
            LoaderKind::Nvidia
        } else {
            return IcdLoader::unidentified();
        };
        let suffix = b"/OpenCL/vendors";
        let baked_in = memmem::find(constants, suffix).and_then(|at| path_ending_at(constants, at + suffix.len()));
        let default_dir: PathBuf = baked_in.map_or(SYSTEM_VENDORS.into(), |dir| os(dir).into());
        let run_path = elf.dynamic.rpath.as_ref().or(elf.dynamic.runpath.as_ref());
        IcdLoader {
            kind,
            variables: VARIABLES.into_iter().filter(|name| has(name)).collect(),
            recurses: kind == LoaderKind::OclIcd && run_path.is_some_and(|path| path == "$ORIGIN/."),
            needs_final_slash: kind == LoaderKind::Nvidia && !has("OCL_ICD_ENABLE_TRACE"),
            default_dir,
        }
    }

    /// What is assumed of a loader that is not known.
    pub fn unidentified() -> IcdLoader {
        let default_dir = SYSTEM_VENDORS.into();
        IcdLoader {
            kind: LoaderKind::Unknown,
            default_dir,
            variables: Vec::new(),
            recurses: false,
            needs_final_slash: false,
        }
    }

    /// Whether it is Khronos's code, which binds drivers at once, drops repeats, and can re-enter itself.
    pub fn is_khronos_like(&self) -> bool {
        matches!(self.kind, LoaderKind::Khronos | LoaderKind::Nvidia)
    }

    /// How much of an `.icd` file it takes.
    pub fn reading(&self) -> Reading {
        if self.is_khronos_like() { Reading::WholeFile } else { Reading::FirstLine }
    }

    /// Whether it reads this variable.
    pub fn reads(&self, variable: &str) -> bool {
        self.variables.contains(&variable)
    }
}

impl LoaderKind {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            LoaderKind::OclIcd => "ocl-icd",
            LoaderKind::Khronos => "khronos",
            LoaderKind::Nvidia => "nvidia",
            LoaderKind::Unknown => "unknown",
        }
    }
}

impl fmt::Display for IcdLoader {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.kind {
            LoaderKind::OclIcd if self.recurses => "conda's ocl-icd",
            LoaderKind::OclIcd => "ocl-icd",
            LoaderKind::Khronos => "Khronos's loader",
            LoaderKind::Nvidia => "NVIDIA's loader",
            LoaderKind::Unknown => "an unidentified loader",
        })
    }
}
