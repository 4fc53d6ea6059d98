//! Text that `cargo oclenv init` writes out.

mod calls;
mod kernels;

pub use calls::{Call, call};
pub use kernels::KernelExample;

/// A file with holes such as `@needs@`.
#[derive(Clone, Copy)]
pub struct Template(&'static str);

/// A build script, with its `module` line and its `main`.
pub const BUILD_SCRIPT: Template = Template(include_str!("../text/build.rs.in"));
/// The step of a build script that generates bindings.
pub const BINDGEN_STEP: &str = include_str!("../text/bindgen.rs.in");
/// The finder as a module, with its `mark`, `version` and `source`.
pub const FINDER: Template = Template(include_str!("../text/finder.rs.in"));
/// The `lib.rs` of a new crate whose bindings are generated.
pub const BINDGEN_LIB: &str = include_str!("../text/lib-bindgen.rs.in");
/// A new crate's `lib.rs`, with `declarations`.
pub const LIB: Template = Template(include_str!("../text/lib.rs.in"));
/// A new crate's test, with `tests`.
pub const SMOKE_TEST: Template = Template(include_str!("../text/smoke.rs.in"));

impl Template {
    /// Fills the holes, in order, with Rust source. What is put in is never searched for holes.
    ///
    /// # Panics
    ///
    /// If the names are not exactly those of the holes.
    pub fn fill(self, values: &[(&str, &str)]) -> String {
        let holes: Vec<_> = self.0.split('@').skip(1).step_by(2).collect();
        assert!(holes.iter().eq(values.iter().map(|(name, _)| name)), "the template's holes are {holes:?}");
        let values = values.iter().map(|(_, value)| *value).chain([""]);
        let text: String = self.0.split('@').step_by(2).zip(values).flat_map(|(text, value)| [text, value]).collect();
        format!("{}\n", text.trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_hole_stays() {
        assert_eq!(Template("a @x@ b @y@\n").fill(&[("x", "@y@"), ("y", "z")]), "a @y@ b z\n");
    }

    #[test]
    #[should_panic(expected = "holes")]
    fn a_missing_value_is_refused() {
        Template("@x@").fill(&[]);
    }
}
