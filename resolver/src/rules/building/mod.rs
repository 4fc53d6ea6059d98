//! Rules about what the compiler and the linker find.

mod build_script_fails;
mod compiler_not_found;
mod headers_newer_than_loader;
mod headers_not_found;
mod headers_too_old;
mod link_depends_on_linker;
mod link_library_unusable;
mod link_mode;
mod link_name_missing;
mod loader_mismatch;
mod pkg_config_mismatch;

use super::Rule;

pub(super) const RULES: &[Rule] = &[
    compiler_not_found::RULE,
    build_script_fails::RULE,
    link_name_missing::RULE,
    link_library_unusable::RULE,
    link_depends_on_linker::RULE,
    headers_newer_than_loader::RULE,
    headers_too_old::RULE,
    headers_not_found::RULE,
    loader_mismatch::RULE,
    pkg_config_mismatch::RULE,
];
