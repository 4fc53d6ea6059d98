//! The compiler's search for `#include <…>`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Outcome, Source, Trace};
use crate::Host;
use crate::formats::compiler_output;
use crate::host::{FileError, FileKind, Question, ToolError};

/// What is not judged if the compiler is not asked for its directories.
pub(crate) const HEADERS: &str = "the C headers";
/// The variables that add directories of system headers, for C and for C++.
pub(crate) const SYSTEM_HEADERS: [&str; 2] = ["C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// The variables from which gcc and clang take include directories for C.
pub(crate) const VARIABLES: [&str; 2] = ["CPATH", "C_INCLUDE_PATH"];

/// The directories in which the compiler looks for headers, in order.
pub struct IncludePath {
    /// Why the compiler could not say so. The usual directories are then assumed.
    pub unasked: Option<ToolError>,
    host: Host,
    dirs: Vec<(PathBuf, Source)>,
}

impl IncludePath {
    /// Asks the user's compiler. If it cannot be asked, the usual directories are assumed.
    pub fn of_compiler(host: &Host) -> IncludePath {
        const QUESTION: Question = Question::for_compiler(HEADERS, &["-E", "-v", "-xc", "/dev/null"]);
        if host.is_hasty() {
            return IncludePath::usual(host);
        }
        let output = host.ask_compiler("CPPFLAGS", &QUESTION);
        match output.as_ref().ok().and_then(|output| compiler_output::include_dirs(output)) {
            Some(mut dirs) => {
                // CPATH counts as `-I` does. C_INCLUDE_PATH comes after those, and before the compiler's own.
                let early = host.list_variable("CPATH");
                let place = dirs.iter().rposition(|dir| early.contains(dir)).map_or(0, |at| at + 1);
                dirs.splice(place..place, host.unasked_entries("C_INCLUDE_PATH"));
                IncludePath::with_sources(host, [host.unasked_entries("CPATH"), dirs].concat())
            }
            None => IncludePath { unasked: output.err(), ..IncludePath::usual(host) },
        }
    }

    /// The directories that a distribution's compiler would search.
    pub fn usual(host: &Host) -> IncludePath {
        let system = [
            "/usr/local/include".into(),
            Path::new("/usr/include").join(host.arch().multiarch()),
            "/usr/include".into(),
        ];
        IncludePath::with_sources(
            host,
            VARIABLES.iter().flat_map(|name| host.list_variable(name)).chain(system).collect(),
        )
    }

    fn with_sources(host: &Host, dirs: Vec<PathBuf>) -> IncludePath {
        let listed = VARIABLES.map(|name| (name, FxHashSet::from_iter(host.list_variable(name))));
        let source = |dir: &PathBuf| {
            listed
                .iter()
                .find(|(_, dirs)| dirs.contains(dir))
                .map_or(Source::Compiler, |(name, _)| Source::Variable(name))
        };
        IncludePath {
            unasked: None,
            host: host.clone(),
            dirs: dirs.iter().map(|dir| (host.absolute(dir), source(dir))).collect(),
        }
    }

    /// These directories alone.
    pub fn of(host: &Host, dirs: Vec<PathBuf>) -> IncludePath {
        IncludePath {
            unasked: None,
            host: host.clone(),
            dirs: dirs.into_iter().map(|dir| (dir, Source::Option("-I"))).collect(),
        }
    }

    /// Looks for a header such as `CL/cl.h`.
    pub fn find(&self, name: &str) -> Trace {
        let mut trace = Trace::new(name);
        self.dirs.iter().any(|(dir, source)| {
            let outcome = match self.host.check_readable(&dir.join(name)) {
                Ok(()) => Outcome::Found,
                Err(error @ (FileError::Missing | FileError::NotRegular(FileKind::Directory))) => {
                    Outcome::Unopened(error)
                }
                Err(error) => Outcome::Fatal(error.to_string()),
            };
            trace.record(dir.join(name), source, outcome)
        });
        trace
    }
}
