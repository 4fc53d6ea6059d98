//! Why a build script cannot go on.

use std::fmt;
use std::path::Path;

/// Why a need is not met, and how to meet it. `Debug` prints what `Display` does, so `?` and `unwrap` are readable.
#[derive(Clone)]
#[non_exhaustive]
pub struct BuildError {
    /// What failed, in a line.
    pub message: String,
    /// The need that nothing meets, if that is the cause.
    pub need: Option<String>,
    /// Why each copy that was found will not do.
    pub refusals: Vec<String>,
    /// What the user can do.
    pub help: Vec<String>,
}

impl BuildError {
    /// A failure with nothing but its message.
    pub fn new(message: String) -> BuildError {
        BuildError { message, need: None, refusals: Vec::new(), help: Vec::new() }
    }

    /// The failure to `verb` a file.
    pub(super) fn cannot(verb: &str, path: &Path, cause: &dyn fmt::Display) -> BuildError {
        BuildError::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The failure to find the program that a variable names.
    pub(super) fn no_program(variable: &str, value: &Path) -> BuildError {
        let error = BuildError::new(format!("{variable} names {}, which is not a program", value.display()));
        error.with_help(format!("correct or unset {variable}"))
    }

    /// The same, with one more thing that the user can do.
    pub fn with_help(mut self, help: String) -> BuildError {
        self.help.push(help);
        self
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        for refusal in &self.refusals {
            write!(f, "\n  {refusal}")?;
        }
        for help in &self.help {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
