//! Rules about GPUs, their device nodes, and the runtimes that reach them.

mod device_node_closed;
mod device_node_missing;
mod gpu_of_another_maker;
mod gpu_without_driver;
mod nodes;
mod runtime;
mod runtime_compiler_missing;

pub use device_node_closed::foresee_closed_nodes;
pub(super) use gpu_without_driver::install_drivers;
pub(crate) use nodes::device_nodes;
pub(super) use runtime::{Kind, Runtime};
pub(crate) use runtime_compiler_missing::OPENED as RUNTIME_COMPILERS;

use super::Rule;

pub(super) const RULES: &[Rule] = &[
    device_node_missing::RULE,
    device_node_closed::RULE,
    gpu_of_another_maker::RULE,
    gpu_without_driver::RULE,
    runtime_compiler_missing::RULE,
];
