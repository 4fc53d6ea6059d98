#![doc = include_str!("../README.md")]
//!
//! ## Where to look
//!
//! A `build.rs` needs only [`BuildScript`]. A diagnosis starts at [`check`], which takes a [`Request`] about a [`Host`]
//! and gives a [`Report`]. Behind them, data flows one way:
//! [`formats`] → [`host`] → [`sdk`] → [`search`] → [`rules`] → [`resolve`].

// Some helpers serve only the optional parts.
#![cfg_attr(not(all(feature = "c-tools", feature = "link")), allow(dead_code, unused_imports))]

mod build_script;
pub mod container;
pub mod crates;
mod fact;
pub mod formats;
pub mod host;
mod memo;
mod need;
pub mod parallel;
mod request;
pub mod resolve;
pub mod rules;
pub mod sdk;
pub mod search;
#[cfg(feature = "snapshots")]
pub mod snapshot;
pub mod text;
mod version;

pub use build_script::{BuildError, BuildScript, FoundLibrary, KnownScript, Linked, ScriptedNeed};
pub use host::Host;
pub use need::{Need, NeedError};
pub use request::{CargoBuild, Request, Stages};
pub use rules::{Finding, Fix, Report, Severity, check};
pub use version::{Level, Version};

/// The target triple that this crate was built for.
pub const TARGET: &str = env!("OCLENV_TARGET");
