//! Lists every install and how it was found, and so knows where else a missing library is.

pub mod catalog;
mod contents;
mod cuda;
mod discovery;
pub mod gfx;
pub mod gpus;
mod install;
pub mod installed;
mod inventory;
mod layout;
mod linking;
pub mod nvidia;
mod oneapi;
mod opencl;
pub mod packages;
pub(crate) mod rocm;
mod roots;
pub mod sycl;
mod versions;
pub mod windows;

pub use contents::Contents;
pub use install::{FoundBy, Install};
pub use inventory::{Inventory, LibraryCopy};
pub use layout::{Layout, Place, Role, VersionMark};
pub use roots::RootVariable;

/// Variables that name the active environment.
pub const ENVIRONMENTS: [&str; 2] = ["CONDA_PREFIX", "VIRTUAL_ENV"];

const VENDORS: [&[Layout]; 5] = [cuda::LAYOUTS, rocm::LAYOUTS, oneapi::LAYOUTS, opencl::LAYOUTS, opencl::MESA];

/// Every layout that is looked for.
pub fn layouts() -> impl Iterator<Item = &'static Layout> {
    VENDORS.into_iter().flatten()
}
