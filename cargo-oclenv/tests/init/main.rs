//! `init`, and the two kinds of build script.

#![cfg(target_os = "linux")]

mod agreement;
mod choices;
mod files;
mod loaders;
mod readers;
#[cfg(feature = "real-sdks")]
mod real_crates;
#[cfg(feature = "real-sdks")]
mod real_kernels;
mod refresh;
mod support;
