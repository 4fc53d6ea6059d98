//! Compares the command's answers with those of the real loaders, linkers and preprocessor.
//!
//! A seeded test names each seed that fails. `OCLENV_TEST_SEEDS=7` runs that seed alone and keeps its files;
//! `OCLENV_TEST_SEEDS=0..2000` runs a longer series.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod bad_input;
mod binding;
mod cache;
mod candidates;
mod costs;
mod graphs;
mod headers;
mod limits;
mod link_lines;
mod linker;
mod root;
mod support;
mod system;
