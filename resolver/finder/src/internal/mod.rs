//! What `cargo oclenv` needs to copy this source, and to predict a build script. It is no stable interface.

mod bundle;

#[cfg(feature = "cc")]
use std::path::{Path, PathBuf};

use crate::target::Target;
use crate::BuildError;

pub use self::bundle::bundle;
#[cfg(feature = "cc")]
pub use super::host_compiler::compiler_limit;
pub use super::need::Need;
pub use super::places::gpu_packages;
pub use super::settings::{Settings, Switches};
pub use super::stub::{driver_functions, DRIVER_HEADERS, STUB_RESULT};
pub use super::system::{CompilerVersion, Live, Package, Processor, SharedLibrary, System};

/// What a build script on `system` reads from its manifest.
pub fn settings_of_manifest(system: &dyn System) -> Result<Settings, BuildError> {
    Settings::of_manifest(&Target::new(system)?)
}

/// The compiler that a build script on `system` gives to this nvcc, unless the user's own options name one.
#[cfg(feature = "cc")]
pub fn host_compiler(system: &dyn System, nvcc: &Path) -> Result<Option<PathBuf>, BuildError> {
    crate::host_compiler::choose(&Target::new(system)?, nvcc)
}

/// The number of an NVIDIA architecture, such as 90 for `sm_90a`.
#[cfg(feature = "cc")]
pub fn nvidia_number(name: &str) -> Option<u32> {
    Some(crate::gpus::parse_nvidia(name)?.number)
}
