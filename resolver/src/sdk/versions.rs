//! The version of one copy of a library, as a need means it. Links are resolved first.

use std::ffi::OsStr;
use std::path::Path;

use super::Inventory;
use super::catalog::{CUDA_DRIVER, CUDART, LEVEL_ZERO, Library, Stack};
use super::layout::VersionMark;
use super::nvidia::driver;
use super::nvidia::releases::{self, Release};
use crate::{Need, Version};

/// The libraries whose full file names begin with their CUDA release.
const NAMED_AFTER_RELEASE: [&str; 3] = ["cudart", "nvrtc", "nvjitlink"];
/// Where headers are, seen from a library's directory.
const INCLUDE_DIRS: [&str; 3] = ["../include", "../../include", "../../cuda_runtime/include"];
/// The libraries with versions of their own: the header that has it, and its macros.
const OWN_VERSIONS: [(&str, &str, [&str; 3]); 2] = [
    ("cudnn", "cudnn_version.h", ["CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"]),
    ("nccl", "nccl.h", ["NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"]),
];

impl Inventory {
    /// The version that a need's is compared with, for the copy of `library` at `path`. It has only the numbers that
    /// are known. For NVIDIA's driver it is the newest CUDA release that the driver fully supports.
    pub fn release_of(&self, library: &Library, path: &Path) -> Option<Version> {
        let real = self.host.real_path(path);
        let of_install =
            || self.owner(path).filter(|install| install.layout.stack == library.stack)?.version().cloned();
        if let Some((_, header, macros)) = OWN_VERSIONS.iter().find(|(name, ..)| *name == library.name) {
            return self.own_version(&real, header, macros);
        }
        match library.stack {
            _ if library == LEVEL_ZERO => after_so(&real),
            Stack::Cuda if library == CUDA_DRIVER && !driver::is_stub(&self.host, path) => {
                Release::of_driver(&driver::library_version(&self.host, path)?).map(Release::version)
            }
            Stack::Cuda => self.cuda_release(library, &real, of_install),
            Stack::OpenCl | Stack::Rocm | Stack::OneApi => of_install(),
        }
    }

    /// Whether the copy of `library` at `path` may have a version that `need` asks for. An unknown version may.
    pub fn meets(&self, need: &Need, library: &Library, path: &Path) -> bool {
        if !need.has_version() || need.stack == Stack::OpenCl {
            return true;
        }
        if library != CUDA_DRIVER {
            let majors = || self.majors_by_soname(library, path).into_iter().map(Version::series).collect();
            let releases = self.release_of(library, path).map_or_else(majors, |release| vec![release]);
            return releases.is_empty() || releases.iter().any(|release| need.may_accept(release));
        }
        let paired = || Release::of(&self.release_of(library, path)?).map(Release::driver);
        driver::library_version(&self.host, path).or_else(paired).is_none_or(|driver| {
            releases::is_unknown_driver(&driver) || releases::run_by(&driver).any(|release| need.may_accept(&release))
        })
    }

    /// The CUDA release of a `cuda_runtime_api.h`.
    pub fn release_of_header(&self, path: &Path) -> Option<Version> {
        VersionMark::CudaMacro(CUDART.header, "CUDART_VERSION").read(&self.host, path.parent()?)
    }

    fn cuda_release(
        &self,
        library: &Library,
        real: &Path,
        of_install: impl Fn() -> Option<Version>,
    ) -> Option<Version> {
        if let Some(full) =
            after_so(real).filter(|full| full.precision() > 2 && NAMED_AFTER_RELEASE.contains(&library.name))
        {
            return Some(full.release());
        }
        // Up to 10.2, the runtime's soname is its release.
        if let Some(old) = self.soname_number(real).filter(|number| library == CUDART && number.major() < 11) {
            return Some(old);
        }
        let majors = self.majors_by_soname(library, real);
        // A directory can hold the libraries of several releases, but the headers of one.
        let fits = |release: &Version| majors.is_empty() || majors.contains(&release.major()) || release.major() < 11;
        let in_header = || {
            INCLUDE_DIRS.iter().find_map(|dir| self.release_of_header(&real.parent()?.join(dir).join(CUDART.header)))
        };
        let by_soname = || (majors.len() == 1).then(|| Version::series(majors[0]));
        in_header().filter(fits).or_else(|| of_install().filter(fits).map(|full| full.release())).or_else(by_soname)
    }

    fn soname_number(&self, path: &Path) -> Option<Version> {
        after_so(Path::new(self.host.elf(path).ok()?.dynamic.soname.as_ref()?))
    }

    /// The major versions of CUDA in which a library has this copy's soname. Empty if that is unknown.
    fn majors_by_soname(&self, library: &Library, path: &Path) -> Vec<u32> {
        self.soname_number(path)
            .map_or(Vec::new(), |number| releases::majors_with_soname(library.link_name, number.major()))
    }

    fn own_version(&self, real: &Path, header: &str, macros: &[&str]) -> Option<Version> {
        let in_name = after_so(real);
        let in_header = INCLUDE_DIRS.iter().find_map(|dir| {
            let header = self.host.header(real.parent()?.join(dir).join(header)).ok()?;
            let numbers: Option<Vec<_>> = macros.iter().map(|name| Some(header.number(name)?.to_string())).collect();
            Version::find(&numbers?.join("."))
        });
        let says_more =
            |full: &Version| in_name.as_ref().is_none_or(|name| name.precision() == 1 && name.major() == full.major());
        in_header.filter(says_more).or(in_name)
    }
}

impl Need {
    /// The need that only copies with this soname meet, if a soname tells that much of the library.
    pub(crate) fn of_soname(soname: &OsStr) -> Option<Need> {
        let library = Library::of_file(soname)?;
        let (need, number) = (Need::library(library), after_so(soname.as_ref())?.major());
        match (library.name, &releases::majors_with_soname(library.link_name, number)[..]) {
            _ if library.soname.is_some_and(|own| own == soname) => Some(need),
            // It has been `libcurand.so.10` since CUDA 10.1.
            ("curand", _) => (number == 10).then_some(need),
            (_, [major]) => need.at(major),
            (_, [first, .., last]) => need.at(format_args!(">={first},<={last}")),
            _ => need.at(number).filter(|_| library.is_named_by_version()),
        }
    }
}

/// The numbers at the end of a library's name.
fn after_so(path: &Path) -> Option<Version> {
    Version::find(path.file_name()?.to_str()?.split_once(".so.")?.1)
}
