//! Keeps a Cargo project's configuration from getting anything of the project's run.
//!
//! The project's variables steer our model of its build. Tools get the user's own variables instead, and are run only
//! if the user installed or named them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{DEFAULT_PATH, Host, tools};
use crate::text::{is_among, join, os, split};

/// The project's variables that tools do get. They only name directories of headers.
const HEADER_PATHS: &str = "CPATH C_INCLUDE_PATH";
/// gcc obeys a `specs` file, and runs the programs, in the directories of these. A relative entry, such as the empty
/// one that a stray colon makes, would lead into the project.
const OBEYED_PATHS: [&str; 2] = ["LIBRARY_PATH", "COMPILER_PATH"];
/// Variables that make a compiler or linker write a file.
pub(super) const OUTPUT_VARIABLES: &str = "DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES LLD_REPRODUCE";
/// Variables in which a user names a tool.
const NAMING_TOOLS: &str = "CC CC_* *_CC CUDACXX NVCC* RUSTC CARGO CARGO_*_LINKER *RUSTFLAGS";
/// Variables in which a user gives flags.
const HOLDING_FLAGS: &str = "CC CC_* *_CC *FLAGS*";
/// Where only an administrator puts programs. `/usr/src` is not among them, since containers keep projects there.
const SYSTEM_DIRS: [&str; 6] =
    ["/usr/bin", "/usr/lib", "/usr/libexec", "/usr/local/bin", "/usr/local/lib", "/usr/local/libexec"];

/// The user's own choices, as they were before a project's settings were added.
pub(super) struct UsersChoices {
    /// The variables that tools get. No later change counts, since a repair may follow the project's settings.
    variables: BTreeMap<OsString, OsString>,
    /// The linker and flags in the user's own Cargo configuration.
    settings: Vec<OsString>,
}

impl Host {
    /// The same machine as a Cargo project's build sees it, with the variables that its configuration sets.
    /// `users_settings` are the linker and flags that stand in the user's own configuration.
    pub fn in_project(&self, variables: Vec<(OsString, OsString)>, users_settings: Vec<OsString>) -> Host {
        let mut for_tools = (*self.variables).clone();
        for (name, value) in &variables {
            if is_among(HEADER_PATHS, name) {
                for_tools.insert(name.clone(), value.clone());
            } else if name == "LIBRARY_PATH" {
                // The project's entries are added to the compiler's answer instead.
                for_tools.remove(name);
            }
        }
        let choices = UsersChoices { variables: for_tools, settings: users_settings };
        let host = Host { users_choices: Some(Arc::new(choices)), ..self.clone() };
        host.with_variables(variables.into_iter().map(|(name, value)| (name, Some(value))))
    }

    /// The variables that tools get.
    pub(super) fn variables_for_tools(&self) -> BTreeMap<OsString, OsString> {
        let mut variables = self.users_choices.as_ref().map_or(&*self.variables, |users| &users.variables).clone();
        for name in OBEYED_PATHS.map(OsStr::new) {
            let Some(list) = variables.remove(name) else { continue };
            let absolute = join(split(&list, b":").filter(|entry| entry.is_absolute()));
            if !absolute.is_empty() {
                variables.insert(name.into(), absolute);
            }
        }
        variables
    }

    /// The path by which `program` may be run, if it may. Unless the user named it, it must be installed on their
    /// `PATH` or in the system, and have one of `names`.
    pub(super) fn runnable(&self, program: &Path, names: &str) -> Option<PathBuf> {
        let is_on_path = |path: &Path| {
            let dir = path.parent().unwrap_or(path);
            let entries = self.users_path();
            entries.iter().any(|entry| entry == dir) || entries.iter().any(|entry| self.same_file(entry, dir))
        };
        let is_named_by = |word: &OsString| match word.as_encoded_bytes().contains(&b'/') {
            // nvcc takes the directory of its host compiler too.
            true => [self.absolute(word), self.absolute(word).join("gcc")].iter().any(|named| named == program),
            false => program.file_name() == Some(word) && is_on_path(program),
        };
        if (has_name(program, names) && is_on_path(program)) || self.users_words(NAMING_TOOLS).iter().any(is_named_by) {
            return Some(program.to_owned());
        }
        // A compiler looks for its parts beside the path that it is called by, so a link to it is not called.
        let real = self.real_path(program);
        (has_name(&real, names) && (is_on_path(&real) || self.is_in_system(&real))).then_some(real)
    }

    /// Whether only an administrator can have put this file or directory there.
    pub(super) fn is_in_system(&self, path: &Path) -> bool {
        let real = self.real_path(path);
        self.exists(&real) && SYSTEM_DIRS.iter().any(|dir| real.starts_with(dir))
    }

    /// Each word of the flags that the user gave.
    pub(super) fn users_flags(&self) -> Vec<OsString> {
        self.users_words(HOLDING_FLAGS)
    }

    /// The user's `PATH` for a tool. A relative entry would lead into the project.
    pub(super) fn path_for_tools(&self) -> Option<OsString> {
        self.tools.variables.contains_key(OsStr::new("PATH")).then(|| join(self.users_path()))
    }

    fn users_path(&self) -> Vec<PathBuf> {
        let list = self.tools.variables.get(OsStr::new("PATH")).map_or(DEFAULT_PATH.as_ref(), OsString::as_os_str);
        split(list, b":").filter(|entry| entry.is_absolute() && !self.disk.is_stalled(entry)).collect()
    }

    /// The words of the user's own variables and settings, and what follows the `=` in a word such as `-Clinker=cc`.
    fn users_words(&self, patterns: &str) -> Vec<OsString> {
        let variables = self.tools.variables.iter().filter(|(name, _)| is_among(patterns, name));
        let settings = self.users_choices.iter().flat_map(|users| &users.settings);
        let mut words = Vec::new();
        for value in variables.map(|(_, value)| value).chain(settings) {
            let unquoted = tools::shell_words(value).into_iter().map(PathBuf::from);
            for word in split(value, b" \t\n\x1f").chain(unquoted).chain([value.into()]).map(OsString::from) {
                let bytes = word.as_encoded_bytes();
                words.extend(memchr::memchr(b'=', bytes).map(|at| os(&bytes[at + 1..])));
                words.push(word);
            }
        }
        words
    }
}

/// Whether a program fits one of these patterns, as `x86_64-linux-gnu-gcc-12` fits `gcc`.
pub(super) fn has_name(program: &Path, names: &str) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    is_among(names, unversioned.rsplit('-').next().unwrap_or_default())
}
