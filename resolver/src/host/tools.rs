//! Which programs are the user's build tools, and what `pkg-config` says.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::tape::MACHINE;
use super::{FileKind, Host, flags};
use crate::fact::Fact;
use crate::memo::Memo;
use crate::text::{is_among, os, split};

/// Where programs are looked for if `PATH` is not set.
pub const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Default)]
pub(super) struct Answers {
    /// The variables with which tools are run.
    pub variables: Arc<BTreeMap<OsString, OsString>>,
    is_hasty: bool,
    compiler: OnceLock<Result<Compiler, ToolError>>,
    pub outputs: Memo<Vec<OsString>, Result<Arc<[u8]>, ToolError>>,
    programs: Memo<OsString, Option<PathBuf>>,
    pub(super) packages: super::pkg_config::Answers,
}

/// The C compiler, as a build script that uses the `cc` crate would run it.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// The program.
    pub path: PathBuf,
    /// Its arguments, from `CC` and `CFLAGS`.
    pub args: Vec<OsString>,
}

/// Why a tool gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolError {
    /// The host is not the running machine, so what the tool would say is unknown.
    NotLive,
    /// There is no such program.
    NotFound(OsString),
    /// This program failed in this way.
    Failed(String, String),
    /// The answer would take running what is at this path, which the user neither installed nor named.
    NotRun(PathBuf),
}

impl ToolError {
    pub(super) fn not_run(path: &Path) -> ToolError {
        ToolError::NotRun(path.to_owned())
    }
}

impl Answers {
    pub fn new(variables: BTreeMap<OsString, OsString>, is_hasty: bool) -> Answers {
        Answers { variables: variables.into(), is_hasty, ..Answers::default() }
    }
}

impl Host {
    /// The same machine, whose preprocessor and `pkg-config` are not asked. They take longer than all the rest, and
    /// what they say only gives warnings.
    pub fn hasty(&self) -> Host {
        self.with_tools_unasked(true)
    }

    /// The same machine, whose tools will be asked again under its present variables.
    pub(super) fn with_tools_unasked(&self, is_hasty: bool) -> Host {
        Host { tools: Arc::new(Answers::new(self.variables_for_tools(), is_hasty)), ..self.clone() }
    }

    /// Whether it is [`hasty`](Self::hasty).
    pub fn is_hasty(&self) -> bool {
        self.tools.is_hasty
    }

    /// Whether the compiler has been looked for, as it is before any question to it.
    pub(crate) fn has_sought_compiler(&self) -> bool {
        self.tools.compiler.get().is_some()
    }

    /// The entries of a list that the compiler was not given, such as a repair's or a project's.
    pub fn unasked_entries(&self, name: &str) -> Vec<PathBuf> {
        let asked = Host { variables: self.tools.variables.clone(), ..self.clone() }.list_variable(name);
        let asked = FxHashSet::from_iter(asked);
        self.list_variable(name).into_iter().filter(|entry| !asked.contains(entry)).collect()
    }

    /// The program that a shell would run for `name`.
    pub fn which(&self, name: impl AsRef<OsStr>) -> Option<PathBuf> {
        let name = name.as_ref();
        let path = self.variable("PATH").unwrap_or(OsStr::new(DEFAULT_PATH));
        let is_program =
            |path: &PathBuf| self.stat(path).is_ok_and(|file| file.kind == FileKind::Regular && file.mode & 0o111 != 0);
        if name.as_encoded_bytes().contains(&b'/') {
            return Some(self.absolute(name)).filter(is_program);
        }
        let mut dirs = split(path, b":").map(|dir| self.absolute(dir));
        if !self.is_live()
            || !self.disk.tape.is_off()
            || self.tools.variables.get(OsStr::new("PATH")).is_none_or(|asked| asked != path)
        {
            return dirs.map(|dir| dir.join(name)).find(is_program);
        }
        let find_in = |dir: PathBuf| self.disk.call(&dir, || Ok(which::which_in(name, Some(&dir), &dir).ok())).ok()?;
        self.tools.programs.get_or(name, || dirs.find_map(find_in))
    }

    /// The user's C compiler.
    pub fn compiler(&self) -> Result<&Compiler, ToolError> {
        let find = || {
            let (name, args) = match self.is_live() {
                true => self.compiler_command()?,
                false => return Err(ToolError::NotLive),
            };
            Ok(Compiler { path: self.which(&name).ok_or(ToolError::NotFound(name))?, args })
        };
        let answer = || {
            let key = OsStr::new("compiler");
            if self.is_snapshot() {
                return self.disk.tape.play(MACHINE, key).unwrap_or(Err(ToolError::NotLive));
            }
            let found = find();
            let hide = |compiler: Compiler| Compiler { args: flags::of_args(&compiler.args), ..compiler };
            self.disk.tape.write(MACHINE, key, || found.clone().map(hide).to_value());
            found
        };
        self.tools.compiler.get_or_init(answer).as_ref().map_err(Clone::clone)
    }

    #[cfg(not(feature = "c-tools"))]
    fn compiler_command(&self) -> Result<(OsString, Vec<OsString>), ToolError> {
        Ok(("cc".into(), Vec::new()))
    }

    #[cfg(feature = "c-tools")]
    fn compiler_command(&self) -> Result<(OsString, Vec<OsString>), ToolError> {
        let is_its_own = |name: &OsStr| name.to_string_lossy().split('_').any(|word| matches!(word, "CC" | "CFLAGS"));
        if !self.variables().any(|(name, _)| is_its_own(name)) {
            return Ok(("cc".into(), Vec::new()));
        }
        let triple = crate::TARGET;
        let mut build = cc::Build::new();
        // The crate runs its compiler to learn the family, with no time limit. So it is given none that can be run.
        build.compiler("/dev/null").set_envs_snapshot(self.variables());
        build.target(triple).host(triple).opt_level(0).debug(false);
        build.no_default_flags(true).warnings(false).inherit_rustflags(false);
        build.cargo_metadata(false).cargo_warnings(false).emit_rerun_if_env_changed(false);
        let tool = build.try_get_compiler().map_err(|error| ToolError::Failed("$CC".into(), error.to_string()))?;
        let mut words = self.named_compiler().into_iter().chain(tool.args().iter().cloned());
        Ok((words.next().unwrap_or_default(), words.collect()))
    }

    /// The words of `CC` as the `cc` crate reads them, without a launcher such as ccache.
    #[cfg(feature = "c-tools")]
    fn named_compiler(&self) -> Vec<OsString> {
        let names = [format!("CC_{}", crate::TARGET), format!("CC_{}", crate::TARGET.replace('-', "_"))];
        let mut names = names.iter().map(String::as_str).chain(["HOST_CC", "CC"]);
        let value = names.find_map(|name| self.variables.get(OsStr::new(name))).cloned().unwrap_or_default();
        if value.as_encoded_bytes().contains(&b'/') && self.which(&value).is_some() {
            return vec![value];
        }
        let mut words = Vec::from_iter(value.to_string_lossy().split_whitespace().map(OsString::from));
        let is_launcher =
            |word| is_among(crate::formats::compiler_line::LAUNCHERS, Path::new(word).file_name().unwrap_or(word));
        match &words[..] {
            [] => words.push("cc".into()),
            [first, _, ..] if is_launcher(first) => _ = words.remove(0),
            _ => {}
        }
        words
    }

    /// The words of a variable such as `LDFLAGS`.
    pub fn flags_variable(&self, name: &str) -> Vec<OsString> {
        self.variable(name).map(shell_words).unwrap_or_default()
    }
}

/// The words that a shell makes of a variable's value.
pub(super) fn shell_words(value: &OsStr) -> Vec<OsString> {
    shlex::bytes::split(value.as_encoded_bytes()).iter().flatten().map(|word| os(word)).collect()
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ToolError::NotLive => f.write_str("the programs of another system are not run"),
            ToolError::NotFound(name) => write!(f, "there is no `{}` on PATH", name.display()),
            ToolError::Failed(command, cause) => write!(f, "`{command}` failed: {cause}"),
            ToolError::NotRun(path) => write!(
                f,
                "that takes running {}, which is not known as a compiler of yours. To allow it, name it in CC, \
                 RUSTFLAGS or CARGO_TARGET_<TRIPLE>_LINKER",
                path.display()
            ),
        }
    }
}

impl std::error::Error for ToolError {}
