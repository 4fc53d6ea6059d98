//! The only door to the outside. It answers in facts, and asks the machine each question once.

#[cfg(target_os = "linux")]
mod accounts;
mod binds;
mod build_steps;
mod cpu;
mod deadline;
mod digest;
mod disk;
mod distribution;
mod error;
mod files;
mod finder;
mod flags;
mod gaps;
mod glob;
mod imagined;
mod mapping;
mod omissions;
mod permissions;
mod pkg_config;
mod questions;
mod shortcuts;
mod stalls;
mod store;
mod system;
mod tape;
mod tools;
mod trust;
mod users;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use build_steps::BuildStep;
pub use cpu::Cpu;
pub use disk::{FileId, FileKind, Stat};
pub use distribution::Distribution;
pub use error::FileError;
pub use imagined::Node;
pub use mapping::{SHRANK, read_on_if_files_shrink, take_shrunken_file};
pub use omissions::Omission;
pub use permissions::Permissions;
pub use pkg_config::PkgConfig;
pub use questions::Question;
pub use stalls::wait_for_stall;
pub use store::HOME_VARIABLE;
pub use system::Identity;
#[cfg(feature = "snapshots")]
pub(crate) use tape::{ACCOUNTS, Answers};
pub use tools::{Compiler, DEFAULT_PATH, ToolError};
pub use users::{UNMAPPED, User};

/// A machine, as one user sees it with one set of variables. Clones share what has been learnt.
#[derive(Clone)]
pub struct Host {
    disk: Arc<disk::Disk>,
    files: Arc<files::Answers>,
    system: Arc<system::Answers>,
    tools: Arc<tools::Answers>,
    users: Arc<users::Answers>,
    variables: Arc<BTreeMap<OsString, OsString>>,
    /// Set in a Cargo project.
    users_choices: Option<Arc<trust::UsersChoices>>,
    /// The tools that have not answered in time, and are not waited for again.
    silent_tools: Arc<Mutex<BTreeSet<OsString>>>,
    /// Where views are kept, if not in the data directory.
    spare_dir: Option<Arc<Path>>,
    working_dir: Arc<Path>,
}

impl Host {
    /// This machine, with this process's variables and working directory.
    pub fn live() -> Host {
        // A directory that has been deleted has no other name, and relative paths must not start from the root.
        let working_dir = std::env::current_dir().unwrap_or_else(|_| "/proc/self/cwd".into());
        Host::on(disk::Disk::new(None), std::env::vars_os().collect(), &working_dir)
    }

    /// The system unpacked in `root`, with no variables set. Nothing in it is run, and no link leads out of it.
    pub fn rooted(root: &Path) -> std::io::Result<Host> {
        let root = root.canonicalize()?;
        root.read_dir()?;
        Ok(Host::on(disk::Disk::new(Some(root)), BTreeMap::new(), Path::new("/")))
    }

    fn on(disk: disk::Disk, variables: BTreeMap<OsString, OsString>, working_dir: &Path) -> Host {
        let host = Host {
            disk: Arc::new(disk),
            files: Arc::default(),
            system: Arc::default(),
            tools: Arc::default(),
            variables: Arc::new(variables),
            users_choices: None,
            silent_tools: Arc::default(),
            spare_dir: None,
            users: Arc::default(),
            working_dir: working_dir.into(),
        };
        host.with_tools_unasked(false)
    }

    /// The same machine with these variables set, or unset where the value is `None`.
    pub fn with_variables(&self, changes: impl IntoIterator<Item = (OsString, Option<OsString>)>) -> Host {
        self.repaired(changes).with_tools_unasked(self.is_hasty())
    }

    /// The same, but the compiler is not asked again: what it said still holds, with
    /// [`unasked_entries`](Self::unasked_entries) added. It could not see a view that is only imagined.
    pub fn repaired(&self, changes: impl IntoIterator<Item = (OsString, Option<OsString>)>) -> Host {
        let mut variables = (*self.variables).clone();
        for (name, value) in changes {
            match value {
                Some(value) => variables.insert(name, value),
                None => variables.remove(&name),
            };
        }
        Host { variables: Arc::new(variables), ..self.clone() }
    }

    /// Whether this is the running machine, whose programs can be run and whose kernel can be asked.
    pub fn is_live(&self) -> bool {
        self.root().is_none() && !self.is_snapshot()
    }

    /// The directory that stands for `/`, if this is not the running machine.
    pub fn root(&self) -> Option<&Path> {
        self.disk.root()
    }

    /// A variable's value, even if that is empty.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let value = self.variables.get(OsStr::new(name)).map(OsString::as_os_str);
        // A recording notes the name, and a snapshot that lacks it notes a gap.
        if value.is_none() || !self.is_snapshot() {
            self.disk.tape.answer(tape::VARIABLES, name, || None::<OsString>);
        }
        value
    }

    /// Every variable.
    pub fn variables(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.variables.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// The path in a variable that is set and not empty.
    pub fn path_variable(&self, name: &str) -> Option<&Path> {
        self.variable(name).filter(|value| !value.is_empty()).map(Path::new)
    }

    /// The entries of a colon-separated variable. An empty variable has none.
    pub fn list_variable(&self, name: &str) -> Vec<PathBuf> {
        self.path_variable(name).iter().flat_map(|list| crate::text::split(list.as_os_str(), b":")).collect()
    }

    /// Where relative paths start.
    pub fn working_dir(&self) -> &Path {
        &self.working_dir
    }

    /// `path` from the root, without `.` components. Links and `..` stay.
    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        self.working_dir.join(path).components().collect()
    }
}
