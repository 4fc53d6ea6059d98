//! What `cargo oclenv` needs to copy this source, and to predict a build script. It is no stable interface.

mod bundle;

use crate::target::Target;
use crate::{BuildError, Version};

pub use self::bundle::bundle;
pub use super::headers::TARGET_MACRO;
#[cfg(feature = "cc")]
pub use super::host_compiler::{compiler_limit, FLAG_VARIABLES};
pub use super::need::Need;
pub use super::places::gpu_packages;
pub use super::settings::{Settings, Switches};
pub use super::stub::{driver_functions, DRIVER_HEADERS, STUB_RESULT};
pub use super::system::{CompilerVersion, Live, Package, Processor, SharedLibrary, System};

/// What a build script on `system` reads from its manifest.
pub fn settings_of_manifest(system: &dyn System) -> Result<Settings, BuildError> {
    Settings::of_manifest(&Target::new(system)?)
}

/// The GPUs that a build script asks an nvcc to compile for.
#[derive(Debug)]
pub struct NvccTargets {
    /// That nvcc's release, if it is known.
    pub release: Option<Version>,
    /// What names the GPUs: the manifest, or a variable.
    pub source: &'static str,
    /// Their numbers, such as 80 for `sm_80`.
    pub numbers: Vec<u32>,
}

/// Makes the choices that a build script on `system` makes before it compiles kernels, and runs no kernel compiler.
#[cfg(feature = "cc")]
pub fn prepare_kernels(system: &dyn System, linked: &crate::Linked) -> Result<Option<NvccTargets>, BuildError> {
    use crate::{gpus, host_compiler};

    let (target, mut targets) = (Target::new(system)?, None);
    for (stack, compiler) in &linked.compilers {
        if *stack != "cuda" {
            gpus::for_hipcc(&target, &linked.gpus)?;
            continue;
        }
        host_compiler::choose(&target, compiler)?;
        let (source, named) = gpus::named_nvidia(&target, &linked.gpus)?;
        let numbers = named.iter().map(|gpu| gpu.number).collect();
        targets = Some(NvccTargets { release: host_compiler::release_of(&target, compiler), source, numbers });
    }
    Ok(targets)
}

/// Whether this can stand in a manifest's `gpus`, as `sm_90a` and `gfx90a` can.
#[cfg(feature = "cc")]
pub fn is_gpu_name(name: &str) -> bool {
    crate::gpus::names_amd(name) || crate::gpus::parse_nvidia(name).is_some()
}
