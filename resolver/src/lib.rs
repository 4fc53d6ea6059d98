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
pub mod crates;
mod fact;
pub mod formats;
pub mod host;
mod memo;
mod need;
pub mod own_command;
pub mod parallel;
pub mod redact;
mod request;
pub mod sdk;
pub mod search;
#[cfg(feature = "snapshots")]
pub mod snapshot;
pub mod text;
mod version;

// Without `diagnosis` they lack the rules about running, and serve `BuildScript` alone.
#[cfg(feature = "diagnosis")]
pub mod container;
#[cfg(not(feature = "diagnosis"))]
mod container;
#[cfg(feature = "diagnosis")]
pub mod resolve;
#[cfg(not(feature = "diagnosis"))]
mod resolve;
#[cfg(feature = "diagnosis")]
pub mod rules;
#[cfg(not(feature = "diagnosis"))]
mod rules;

pub use build_script::{BuildError, BuildScript, FoundLibrary, KnownScript, Linked, ScriptedNeed};
pub use host::Host;
pub use need::{Need, NeedError};
pub use request::{CargoBuild, Request, Stages};
#[cfg(feature = "diagnosis")]
pub use rules::check;
pub use rules::{Finding, Fix, Report, Severity};
pub use version::{Level, Version};

/// The target triple that this crate was built for.
pub const TARGET: &str = env!("OCLENV_TARGET");
