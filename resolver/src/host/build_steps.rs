//! Runs the user's compiler for real, which only `link` does.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};

use super::trust::OUTPUT_VARIABLES;
use super::{Host, ToolError};
use crate::text::{is_among, quote};

/// How one run of a compiler ended.
#[derive(Clone, Debug)]
pub struct BuildStep {
    /// Whether its exit status was 0.
    pub succeeded: bool,
    /// All that it printed.
    pub output: Vec<u8>,
}

impl Host {
    /// Runs a compiler, with its temporary files in `scratch`. It takes as long as it would in the user's build.
    pub fn run_build_step(&self, compiler: &OsStr, args: &[OsString], scratch: &Path) -> Result<BuildStep, ToolError> {
        if !self.is_live() {
            return Err(ToolError::NotLive);
        }
        let mut command = Command::new(self.which(compiler).ok_or_else(|| ToolError::NotFound(compiler.into()))?);
        let variables = self.variables().filter(|(name, _)| !is_among(OUTPUT_VARIABLES, name));
        command.args(args).env_clear().envs(variables).stdin(Stdio::null());
        command.env("LC_ALL", "C").env("TMPDIR", scratch).env("CCACHE_DISABLE", "1");
        let ran = command.output().map_err(|error| ToolError::Failed(quote(compiler), error.to_string()))?;
        Ok(BuildStep { succeeded: ran.status.success(), output: [ran.stdout, ran.stderr].concat() })
    }
}
