//! What a rule reports.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use super::Fix;
use crate::sdk::catalog::Stack;
use crate::{Host, Need};

/// How a finding bears on what was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It works, but noisily or by luck.
    Warning,
    /// It will fail.
    Error,
}

/// One thing that is wrong, complete in itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule's code.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in a line.
    pub message: String,
    /// The facts behind it, and its consequences, a line each.
    pub evidence: Vec<String>,
    /// Ways to repair it, those without root first.
    pub fixes: Vec<Fix>,
    /// What in the request it is about.
    pub subject: Option<Subject>,
    /// The line that asked for that, for whoever read the request from a file to fill in.
    pub location: Option<Location>,
    pub(super) shortages: Vec<Shortage>,
    pub(super) cause: Option<Cause>,
    pub(super) drivers: DriverImpact,
}

/// A part of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The need that prints like this.
    Need(String),
    /// The Cargo project's crate at this index.
    Crate(usize),
    /// The Cargo project as a whole.
    Project,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// The line, counting from 1.
    pub line: usize,
}

/// Something that would cure a finding if it were installed. Whether a copy already is, is for an installer to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// What to install.
    pub need: Need,
    /// The part of that which matters.
    pub part: Part,
}

/// A part of what is installed for a need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Its library, and for OpenCL a driver.
    Libraries,
    /// Its headers and its compiler too.
    Toolkit,
    /// An OpenCL driver for the processor, even beside drivers that load.
    CpuDriver,
    /// Intel's OpenCL driver for the processor, which is the one that SYCL can use.
    IntelCpuDriver,
}

/// What findings have in common when the later ones are only consequences of the first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// No search finds a library of this name.
    Missing(OsString),
    /// This copy of a library is the wrong one.
    WrongCopy(PathBuf),
}

/// How a finding bears on the OpenCL drivers that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DriverImpact {
    None,
    /// A driver is lost: the entry at this index, if it is one that loads. That is an error if no other is left.
    Loses(Option<usize>),
    /// The driver of the entry at this index loads, and may fail later.
    Endangers(usize),
    /// It says only that there is no driver, and gives way to any finding that says why.
    Fallback,
}

impl Cause {
    /// The copy that `path` leads to is the wrong one.
    pub(super) fn wrong_copy(host: &Host, path: &Path) -> Cause {
        Cause::WrongCopy(host.real_path(path))
    }
}

impl Finding {
    /// A finding with no evidence or fix yet. Its rule's code is filled in for it.
    pub(super) fn new(severity: Severity, message: impl Into<String>) -> Finding {
        let (evidence, fixes) = Default::default();
        Finding {
            code: "",
            severity,
            message: message.into(),
            evidence,
            fixes,
            subject: None,
            location: None,
            shortages: Vec::new(),
            cause: None,
            drivers: DriverImpact::None,
        }
    }

    pub(super) fn error(message: impl Into<String>) -> Finding {
        Finding::new(Severity::Error, message)
    }

    pub(super) fn warning(message: impl Into<String>) -> Finding {
        Finding::new(Severity::Warning, message)
    }

    pub(super) fn note(message: impl Into<String>) -> Finding {
        Finding::new(Severity::Note, message)
    }

    /// Adds one line of evidence.
    pub(super) fn because(self, line: impl Into<String>) -> Finding {
        self.with_evidence([line.into()])
    }

    pub(super) fn with_evidence(mut self, lines: impl IntoIterator<Item = String>) -> Finding {
        self.evidence.extend(lines);
        self
    }

    pub(super) fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Finding {
        self.fixes.extend(fixes);
        self
    }

    /// Says that this part of each of these needs would cure it.
    pub(super) fn short_of(mut self, part: Part, needs: impl IntoIterator<Item = Need>) -> Finding {
        self.shortages.extend(needs.into_iter().map(|need| Shortage { need, part }));
        self
    }

    /// What would cure it if it were installed. Any driver does, where the last one does not load.
    pub fn shortages(&self) -> Vec<Shortage> {
        let is_last_driver = self.drivers == DriverImpact::Loses(None) && self.severity == Severity::Error;
        let driver = is_last_driver.then(|| Shortage { need: Need::stack(Stack::OpenCl), part: Part::Libraries });
        self.shortages.iter().cloned().chain(driver).collect()
    }

    pub(super) fn caused_by(self, cause: Cause) -> Finding {
        Finding { cause: Some(cause), ..self }
    }

    /// Whether its cause is that no library of this name is found.
    pub(crate) fn is_for_lack_of(&self, library: &str) -> bool {
        matches!(&self.cause, Some(Cause::Missing(name)) if name == library)
    }

    /// Marks it as the reason for which a driver never loads.
    pub(super) fn loses_a_driver(self) -> Finding {
        Finding { drivers: DriverImpact::Loses(None), ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}
