//! What NVIDIA's software opens by name, where `ldd` cannot see it: the runtime opens the driver, and the driver opens
//! its compilers.

use std::path::PathBuf;

use super::dynamic::{Load, Lookup, ObjectId, Process};
use super::icd::IcdSearch;
use crate::sdk::catalog::KnownDriver;
use crate::sdk::nvidia::driver;
use crate::{Host, Version};

/// The name by which the runtime opens the driver.
pub const LIBCUDA: &str = "libcuda.so.1";
/// The driver's compiler from PTX to machine code.
const PTX_COMPILER: &str = "libnvidia-ptxjitcompiler.so.1";
/// Its compiler from OpenCL C, or from link-time IR, to PTX.
pub const NVVM: &str = "libnvidia-nvvm.so.4";
/// The first branch that compiles OpenCL C with [`NVVM`].
const NVVM_BRANCH: u32 = 525;

/// NVIDIA's drivers in one process.
#[derive(Default)]
pub struct NvidiaSearch {
    /// What opening `libcuda` brought in, if the program uses it without linking it.
    pub opened: Option<Load>,
    /// The CUDA driver, if one is loaded, and then the OpenCL drivers.
    pub drivers: Vec<NvidiaDriver>,
}

/// `libcuda`, or NVIDIA's OpenCL driver.
pub struct NvidiaDriver {
    /// Its place in the process.
    pub object: ObjectId,
    /// Where it is.
    pub path: PathBuf,
    /// Its version.
    pub version: Option<Version>,
    /// Its place among the ICD loader's entries, if it is the OpenCL driver.
    pub entry: Option<usize>,
    /// The compilers that it opens. One that is missing is listed only if the driver's own bytes name it.
    pub compilers: Vec<Load>,
}

impl NvidiaSearch {
    /// Finds the drivers in a process. `cuda_caller` is the object that opens `libcuda`, if any does.
    pub fn run(host: &Host, process: &mut Process, icd: Option<&IcdSearch>, cuda_caller: Option<ObjectId>) -> Self {
        let is_linked = process.startup.lookups.iter().any(|lookup| lookup.trace.name == LIBCUDA);
        let opened = cuda_caller.filter(|_| !is_linked).map(|caller| process.dlopen(LIBCUDA.as_ref(), caller));
        let cuda = process.loaded(LIBCUDA).filter(|&object| !driver::is_stub(host, process.path(object)));
        let opencl = icd.iter().flat_map(|icd| icd.loaded()).filter_map(|(index, entry)| {
            KnownDriver::of_file(entry.path()?).filter(|known| known.icd_file == "nvidia.icd")?;
            Some((entry.driver()?, Some(index)))
        });
        let objects = cuda.map(|object| (object, None)).into_iter().chain(opencl);
        let drivers = objects.map(|(object, entry)| NvidiaDriver::new(host, process, object, entry)).collect();
        NvidiaSearch { opened, drivers }
    }

    /// The CUDA driver.
    pub fn cuda(&self) -> Option<&NvidiaDriver> {
        self.drivers.iter().find(|driver| driver.entry.is_none())
    }

    /// Everything that was opened by name.
    pub fn loads(&self) -> impl Iterator<Item = &Load> {
        self.opened.iter().chain(self.drivers.iter().flat_map(|driver| &driver.compilers))
    }
}

impl NvidiaDriver {
    fn new(host: &Host, process: &mut Process, object: ObjectId, entry: Option<usize>) -> NvidiaDriver {
        let path = process.path(object).to_owned();
        let version = driver::library_version(host, &path);
        let uses_nvvm = version.as_ref().is_none_or(|version| version.major() >= NVVM_BRANCH);
        let names = uses_nvvm.then_some(NVVM).into_iter().chain([PTX_COMPILER]);
        // Reading a driver's strings takes milliseconds, so a healthy machine is spared it.
        let compilers = names.filter_map(|name| {
            let load = process.dlopen(name.as_ref(), object);
            if !load.closure.is_empty() {
                return Some(load);
            }
            // The OpenCL driver also tries the name that ends in its own version.
            let full_name =
                version.as_ref().filter(|_| name == NVVM).map(|version| format!("libnvidia-nvvm.so.{version}"));
            let by_full_name = full_name.and_then(|full_name| {
                let load = process.dlopen(full_name.as_ref(), object);
                (!load.closure.is_empty() && host.mentions(&path, &full_name)).then_some(load)
            });
            by_full_name.or_else(|| host.mentions(&path, name).then_some(load))
        });
        let compilers = compilers.collect();
        NvidiaDriver { object, path, version, entry, compilers }
    }

    /// The search for each of its compilers.
    pub fn compiler_lookups(&self) -> impl Iterator<Item = &Lookup> {
        self.compilers.iter().filter_map(|load| load.lookups.first())
    }
}
