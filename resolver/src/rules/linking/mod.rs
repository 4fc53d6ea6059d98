//! Rules about one compiler command that links, and the search for its smallest correction.

mod call;
mod correction;
mod dependency_not_found;
mod failed;
mod framework;
mod header_not_found;
mod include_for_library;
mod indirect_library;
mod library_missing;
mod library_not_found;
mod library_order;
mod link;
mod providers;
mod run_path_missing;
mod run_time_copy;
mod stubs_in_run_path;
mod sycl_target_invalid;
mod wrong_copy;

pub use correction::{Change, LinkReport, link};
pub(super) use link::Link;

use super::{Finding, Fix, Rule};
use crate::formats::compiler_line::CompilerLine;
use crate::resolve::View;

/// In the order in which faults are repaired: one that can hide or cause another comes before it.
pub(super) const RULES: &[Rule] = &[
    sycl_target_invalid::RULE,
    framework::RULE,
    header_not_found::RULE,
    include_for_library::RULE,
    library_not_found::RULE,
    library_order::RULE,
    dependency_not_found::RULE,
    indirect_library::RULE,
    library_missing::RULE,
    wrong_copy::RULE,
    failed::RULE,
    stubs_in_run_path::RULE,
    run_path_missing::RULE,
    run_time_copy::RULE,
];

/// A finding about a command, and the changes that might cure it.
pub(super) struct Flaw {
    finding: Finding,
    /// Smallest first. Each is tried before it is offered.
    edits: Vec<Edit>,
    /// What to do if none of them works.
    last_resort: Fix,
    /// The view that the changes name. It is only imagined so far.
    view: Option<View>,
}

/// One change to a command.
struct Edit {
    summary: String,
    line: CompilerLine,
}

impl Flaw {
    fn new(finding: Finding, edits: impl IntoIterator<Item = Edit>, last_resort: impl Into<String>) -> Flaw {
        Flaw { finding, edits: edits.into_iter().collect(), last_resort: Fix::advice(last_resort), view: None }
    }
}
