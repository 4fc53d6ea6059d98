//! The linker's search for `-l`, as GNU ld, lld and mold each do it.

mod candidate;
mod command;
mod dependencies;
mod inputs;
#[cfg(feature = "link")]
mod rehearsal;
mod rustc;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use command::LinkCommand;
pub use dependencies::{Dependencies, NeededSearch};
pub use inputs::NamedInput;
#[cfg(feature = "link")]
pub use rehearsal::{Rehearsal, Trial};
pub use rustc::Rustc;

use super::{Source, Trace};
use crate::Host;
use crate::formats::archive::Archive;
use crate::formats::compiler_output;
use crate::formats::elf::Elf;
use crate::host::{Question, ToolError};
use crate::text::{distinct, os};
use candidate::Nesting;

const HOW_IT_LINKS: Question = Question::for_compiler("building", &["-###", "-lc"]);
const OWN_DIRECTORIES: Question =
    Question { topic: "the linker's own directories", tools: "ld ld.bfd ld.gold", args: &["--verbose"] };

/// Whose linker it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkerKind {
    /// GNU ld.
    Bfd,
    /// LLVM's, which rustc uses on x86-64 Linux.
    Lld,
    /// mold.
    Mold,
}

/// A linker, as the compiler would call it.
#[derive(Clone)]
pub struct Linker {
    /// What it is told.
    pub command: LinkCommand,
    /// Why the compiler could not say so. The usual directories are then assumed.
    pub unasked: Option<ToolError>,
    host: Host,
    built_in: OnceLock<Vec<PathBuf>>,
}

/// A library that takes part in a link.
#[derive(Clone, Debug)]
pub enum LinkInput {
    /// A shared library.
    Shared(PathBuf, Arc<Elf>),
    /// An archive.
    Static(PathBuf, Arc<Archive>),
}

/// One `-l`.
#[derive(Clone, Debug, Default)]
pub struct LinkSearch {
    /// Where the linker looked.
    pub trace: Trace,
    /// What it found. A linker script may stand for several libraries, or none.
    pub inputs: Vec<LinkInput>,
}

impl Linker {
    /// Asks the user's compiler how it links, with `LDFLAGS`. `kind` replaces the linker that it would call.
    pub fn of_compiler(host: &Host, kind: Option<LinkerKind>) -> Linker {
        let output = host.ask_compiler("LDFLAGS", &HOW_IT_LINKS);
        let words = output.as_ref().ok().and_then(|output| compiler_output::link_command(output));
        let mut command =
            words.as_ref().map_or_else(|| LinkCommand::usual(host), |words| LinkCommand::parse(host, words));
        command.add_unasked(host, words.as_deref(), |_, source| *source == Source::Variable("LDFLAGS"));
        let linker = Linker { unasked: output.err(), ..Linker::new(host, command) };
        kind.map_or(linker.clone(), |kind| linker.as_kind(kind))
    }

    /// The linker that runs this command.
    pub fn new(host: &Host, command: LinkCommand) -> Linker {
        Linker { command, unasked: None, host: host.clone(), built_in: OnceLock::new() }
    }

    /// Another linker, told the same.
    pub fn as_kind(&self, kind: LinkerKind) -> Linker {
        Linker { command: LinkCommand { kind, ..self.command.clone() }, ..self.clone() }
    }

    /// Looks for `-l{name}`. A name that begins with `:` is a file's exact name.
    pub fn find(&self, name: impl AsRef<OsStr>) -> LinkSearch {
        self.find_nested(name.as_ref(), self.command.is_static, Nesting::NONE)
    }

    fn find_nested(&self, name: &OsStr, is_static: bool, nesting: Nesting) -> LinkSearch {
        let file = |suffix: &str| OsString::from_iter([OsStr::new("lib"), name, OsStr::new(suffix)]);
        let files = match name.as_encoded_bytes().strip_prefix(b":") {
            Some(exact) => vec![os(exact)],
            None if is_static => vec![file(".a")],
            None => vec![file(".so"), file(".a")],
        };
        let mut search = LinkSearch { trace: Trace::new(&files[0]), inputs: Vec::new() };
        let mut try_dir = |dir: &Path, source: &Source| {
            files.iter().any(|file| {
                let path = PathBuf::from(OsString::from_iter([dir.as_os_str(), OsStr::new("/"), file]));
                let outcome = self.open(&path, nesting, &mut search.inputs);
                search.trace.record(path, source, outcome)
            })
        };
        if !self.command.dirs.iter().any(|(dir, source)| try_dir(dir, source)) {
            let is_new = |dir: &&PathBuf| !self.command.dirs.iter().any(|(known, _)| known == *dir);
            self.built_in_dirs().iter().filter(is_new).any(|dir| try_dir(dir, &Source::BuiltIn));
        }
        search
    }

    /// The directories that GNU ld searches after those that it is told. The others have none.
    fn built_in_dirs(&self) -> &[PathBuf] {
        if self.command.kind != LinkerKind::Bfd {
            return &[];
        }
        self.built_in.get_or_init(|| {
            let ask = || self.host.ask_tool(&self.host.which(&self.command.program)?, &[], &OWN_DIRECTORIES).ok();
            let told = ask().map(|output| compiler_output::linker_dirs(&output)).filter(|dirs| !dirs.is_empty());
            let usual = || {
                [
                    format!("=/usr/local/lib/{}", self.command.arch.multiarch()),
                    "=/usr/local/lib64".into(),
                    "=/usr/local/lib".into(),
                ]
            };
            let dirs = told.unwrap_or_else(|| usual().map(OsString::from).into());
            distinct(dirs.iter().map(|dir| self.command.in_sysroot(dir)), PathBuf::clone)
        })
    }
}

impl LinkSearch {
    /// The first shared library that it brings in.
    pub fn shared(&self) -> Option<(&Path, &Arc<Elf>)> {
        self.inputs.iter().find_map(|input| match input {
            LinkInput::Shared(path, elf) => Some((path.as_path(), elf)),
            LinkInput::Static(..) => None,
        })
    }
}

impl LinkerKind {
    /// Its name after `-fuse-ld=`.
    pub fn key(self) -> &'static str {
        match self {
            LinkerKind::Bfd => "bfd",
            LinkerKind::Lld => "lld",
            LinkerKind::Mold => "mold",
        }
    }
}

impl fmt::Display for LinkerKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            LinkerKind::Bfd => "GNU ld",
            LinkerKind::Lld => "lld",
            LinkerKind::Mold => "mold",
        })
    }
}
