//! The libraries in a program that give it devices, whichever API leads to them.

use crate::rules::finding::DriverImpact;
use crate::rules::portable::rusticl;
use crate::rules::{Finding, Program, Severity, Survey};
use crate::sdk::catalog::{CUDA_DRIVER, CUDART, HIP, KnownDriver, LEVEL_ZERO, Library, OPENCL, Stack};
use crate::sdk::gpus::{Gpu, Vendor};
use crate::sdk::nvidia::driver::is_wsl;
use crate::sdk::sycl::Backend;
use crate::search::dynamic::ObjectId;

/// An OpenCL driver, a SYCL backend, or the library behind a need of CUDA, HIP or Level Zero.
pub(in crate::rules) struct Runtime {
    /// What people call it.
    pub name: &'static str,
    pub kind: Kind,
    pub object: ObjectId,
    role: Role,
}

/// What a runtime runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rules) enum Kind {
    Nvidia,
    /// AMD's GPUs, through the kernel's compute driver.
    Rocm,
    /// AMD's GPUs, through their render nodes alone.
    AmdGraphics,
    Intel,
    /// The GPUs that Mesa drives.
    Rusticl,
    /// The processor, or something that we do not know.
    Other,
}

#[derive(Clone, Copy)]
enum Role {
    /// One of several that could serve. OpenCL's have the indices of their entries, and SYCL's follow.
    Driver { index: usize, severity: Severity },
    /// The only one that can serve a need.
    Needed(Severity),
}

impl Runtime {
    /// Those that load.
    pub fn all(survey: &Survey, program: &Program) -> Vec<Runtime> {
        let mut runtimes = Vec::new();
        for (index, entry) in program.icd.iter().flat_map(|icd| icd.loaded()) {
            let known = entry.path().and_then(KnownDriver::of_file);
            // Only a GPU maker's driver is surely meant to be used.
            let severity = if known.is_some_and(|k| !k.is_gpu_makers) { Severity::Note } else { Severity::Warning };
            runtimes.extend(entry.driver().map(|object| Runtime {
                name: known.map_or("the driver", |known| known.name),
                kind: known.map_or(Kind::Other, |known| Kind::of_driver(survey, program, known, object)),
                object,
                role: Role::Driver { index, severity },
            }));
        }
        let oneapi = &program.oneapi;
        let level_zero = oneapi.level_zero.as_ref().and_then(|(_, load)| load.opened());
        let backends = [
            ("SYCL's CUDA adapter", Kind::Nvidia, oneapi.end_of(Backend::Cuda)),
            ("SYCL's HIP adapter", Kind::Rocm, oneapi.end_of(Backend::Hip)),
            ("SYCL's CPU adapter", Kind::Other, oneapi.end_of(Backend::NativeCpu)),
            ("Level Zero", Kind::Intel, oneapi.end_of(Backend::LevelZero).and(level_zero)),
        ];
        let first = program.icd.as_ref().map_or(0, |icd| icd.entries.len());
        for (index, (name, kind, object)) in (first..).zip(backends) {
            let role = Role::Driver { index, severity: Severity::Warning };
            runtimes.extend(object.map(|object| Runtime { name, kind, object, role }));
        }
        let linked = |library: &Library| program.lookup(library)?.object;
        let needed = [
            ("CUDA", Kind::Nvidia, Stack::Cuda, linked(CUDA_DRIVER).or(linked(CUDART))),
            ("HIP", Kind::Rocm, Stack::Rocm, linked(HIP)),
            ("Level Zero", Kind::Intel, Stack::OneApi, linked(LEVEL_ZERO).and(level_zero)),
        ];
        for (name, kind, stack, object) in needed {
            // A program may never use what only one of its libraries links.
            let is_used = !program.is_real || program.needs.iter().any(|need| need.stack == stack && need.stated);
            let role = Role::Needed(if is_used { Severity::Error } else { Severity::Warning });
            runtimes.extend(object.map(|object| Runtime { name, kind, object, role }));
        }
        runtimes
    }

    /// The indices of the drivers that may give this program a device. Hardware is looked at only as they are taken.
    pub fn candidates<'a>(survey: &'a Survey, program: &'a Program) -> impl Iterator<Item = usize> + 'a {
        let entries = program.icd.as_ref().map_or(0, |icd| icd.entries.len());
        // SYCL passes over NVIDIA's and AMD's OpenCL platforms.
        let is_for_sycl = program.oneapi.runtime.is_some() && program.lookup(OPENCL).is_none();
        Runtime::all(survey, program).into_iter().filter_map(move |runtime| {
            let index = runtime.index()?;
            let is_banned = is_for_sycl && index < entries && matches!(runtime.kind, Kind::Nvidia | Kind::Rocm);
            (!is_banned && !runtime.is_idle(survey)).then_some(index)
        })
    }

    /// Its index, if it is one of several drivers.
    pub fn index(&self) -> Option<usize> {
        match self.role {
            Role::Driver { index, .. } => Some(index),
            Role::Needed(_) => None,
        }
    }

    /// Whether the machine has GPUs, and none that it is for.
    pub fn is_idle(&self, survey: &Survey) -> bool {
        self.kind.is_idle(survey)
    }

    /// A finding that says why it gives no device, or no working one.
    pub fn lost(&self, message: impl Into<String>) -> Finding {
        match self.role {
            Role::Needed(severity) => Finding::new(severity, message),
            Role::Driver { index, severity } => {
                Finding { drivers: DriverImpact::Loses(Some(index)), ..Finding::new(severity, message) }
            }
        }
    }
}

impl Kind {
    fn of_driver(survey: &Survey, program: &Program, known: &KnownDriver, object: ObjectId) -> Kind {
        match known.file {
            "libnvidia-opencl.so.1" => Kind::Nvidia,
            "libigdrcl.so" => Kind::Intel,
            "libRusticlOpenCL.so.1" => Kind::Rusticl,
            "libMesaOpenCL.so.1" | "libamdocl-orca64.so" => Kind::AmdGraphics,
            // Three of AMD's drivers have had this name. The APP SDK's runs on the processor.
            "libamdocl64.so" => {
                let is_hsa = |name: &std::ffi::OsString| name.as_encoded_bytes().starts_with(b"libhsa-runtime64.");
                match survey.inventory().owner(program.process.path(object)).map(|install| install.layout) {
                    _ if program.elf(object).dynamic.needed.iter().any(is_hsa) => Kind::Rocm,
                    Some(layout) if layout.stack == Stack::Rocm => Kind::Rocm,
                    Some(layout) if layout.name == crate::sdk::rocm::AMDGPU_PRO.name => Kind::AmdGraphics,
                    _ => Kind::Other,
                }
            }
            _ => Kind::Other,
        }
    }

    /// Whether the machine has GPUs, and none of this kind.
    pub fn is_idle(self, survey: &Survey) -> bool {
        let is_free = self == Kind::Other || (self == Kind::Rusticl && rusticl::needs_no_gpu(&survey.host));
        !is_free
            && !self.vendor().is_some_and(|vendor| vendor.has_kernel_driver(&survey.host))
            // WSL hides the GPUs that it passes through.
            && !is_wsl(&survey.host)
            && !survey.gpus().is_empty()
            && !survey.gpus().iter().any(|gpu| self.is_for(gpu))
    }

    /// The one maker whose GPUs it is for.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Kind::Nvidia => Some(Vendor::Nvidia),
            Kind::Rocm | Kind::AmdGraphics => Some(Vendor::Amd),
            Kind::Intel => Some(Vendor::Intel),
            Kind::Rusticl | Kind::Other => None,
        }
    }

    pub fn is_for(self, gpu: &Gpu) -> bool {
        self.vendor() == Some(gpu.vendor) || (self == Kind::Rusticl && rusticl::driver_for(gpu).is_some())
    }
}
