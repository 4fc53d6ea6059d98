#![doc = include_str!("../README.md")]
//!
//! ## Where to look
//!
//! A `build.rs` needs only [`BuildScript`]. A diagnosis starts at [`check`], which takes a [`Request`] about a
//! [`Host`] and gives a [`Report`]. Behind them, data flows one way:
//! [`formats`] → [`host`] → [`sdk`] → [`search`] → [`rules`] → [`resolve`].

// Some helpers serve only the optional parts.
#![cfg_attr(not(all(feature = "c-tools", feature = "link")), allow(dead_code, unused_imports))]

#[cfg(feature = "diagnosis")]
pub mod container;
#[cfg(feature = "diagnosis")]
pub mod crates;
#[cfg(feature = "diagnosis")]
mod fact;
#[cfg(feature = "diagnosis")]
pub mod formats;
#[cfg(feature = "diagnosis")]
pub mod host;
#[cfg(feature = "diagnosis")]
mod level;
#[cfg(feature = "diagnosis")]
mod memo;
#[cfg(feature = "diagnosis")]
mod need;
#[cfg(feature = "diagnosis")]
pub mod own_command;
#[cfg(feature = "diagnosis")]
pub mod parallel;
#[cfg(feature = "diagnosis")]
pub mod redact;
#[cfg(feature = "diagnosis")]
mod request;
#[cfg(feature = "diagnosis")]
pub mod resolve;
#[cfg(feature = "diagnosis")]
pub mod rules;
#[cfg(feature = "diagnosis")]
mod script;
#[cfg(feature = "diagnosis")]
pub mod sdk;
#[cfg(feature = "diagnosis")]
pub mod search;
#[cfg(feature = "snapshots")]
pub mod snapshot;
#[cfg(feature = "diagnosis")]
pub mod text;

#[cfg(feature = "cc")]
pub use oclenv_finder::Kernels;
pub use oclenv_finder::{BuildError, BuildScript, FoundLibrary, Linked, Version};

#[cfg(feature = "diagnosis")]
pub use self::{
    host::Host,
    level::Level,
    need::{Need, NeedError},
    request::{CargoBuild, Request, Stages},
    rules::{Finding, Fix, Report, Severity, check},
    script::{KnownScript, ScriptedNeed},
};

/// The target triple that this crate was built for.
pub const TARGET: &str = env!("OCLENV_TARGET");
