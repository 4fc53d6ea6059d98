//! Finds GPU libraries for a build script, and tells Cargo to link exactly those files.
//!
//! The needs stand in `Cargo.toml`, under `[package.metadata.oclenv]`. These variables steer the search, each also for
//! one target alone, as in `CUDA_HOME_aarch64_unknown_linux_gnu`:
//!
//! | Variable | Meaning |
//! |---|---|
//! | `CUDA_HOME`, `ROCM_PATH`, `OPENCL_ROOT`, … | The SDK. If the library is not there, the build fails |
//! | `CUDART_LIBRARY`, and so for each library | Its file |
//! | `CUDART_INCLUDE_DIR` | Its headers |
//! | `CUDART_STATIC` | `1` links its archive, and `0` the shared library |
//! | `OCLENV_SYSROOT` | The target's system |
//! | `DOCS_RS` | Nothing is linked, and no SDK is needed |

// The interface for `build.rs`.
mod error;
mod linked;
mod script;

// The search.
mod candidate;
mod headers;
mod places;
mod run_path;
mod search;

// What is told to Cargo, and written to `OUT_DIR`.
mod directives;
mod link_files;
mod stub;

#[cfg(feature = "cc")]
mod gpus;
#[cfg(feature = "cc")]
mod host_compiler;
#[cfg(feature = "cc")]
mod kernels;

// What is asked for.
mod need;
mod settings;
mod target;
mod toml;
mod version;

// Reading the machine.
mod elf;
mod system;

// What is known of libraries and SDKs.
mod catalog;
#[rustfmt::skip]
mod tables;

#[cfg(feature = "internal")]
pub mod internal;

pub use self::error::BuildError;
#[cfg(feature = "cc")]
pub use self::kernels::Kernels;
pub use self::linked::{FoundLibrary, Linked};
pub use self::script::BuildScript;
pub use self::version::Version;
