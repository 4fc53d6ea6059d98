//! What the user's own compiler, linker and `pkg-config` say. These are the only programs that a check runs.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;
use std::{fmt, thread};

use rustc_hash::FxHashSet;

use super::tape::MACHINE;
use super::{FileKind, Host, digest, flags};
use crate::fact::Fact;
use crate::memo::Memo;
use crate::text::{os, shell_line};

/// How long a tool may take to answer a question that takes it milliseconds.
const PATIENCE: Duration = Duration::from_secs(20);

/// Where programs are looked for if `PATH` is not set.
pub const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Default)]
pub(super) struct Answers {
    /// The variables with which tools are run.
    pub variables: Arc<BTreeMap<OsString, OsString>>,
    is_hasty: bool,
    compiler: OnceLock<Result<Compiler, ToolError>>,
    outputs: Memo<Vec<OsString>, Result<Arc<[u8]>, ToolError>>,
    programs: Memo<OsString, Option<PathBuf>>,
    packages: Memo<String, Option<PkgConfig>>,
}

/// The C compiler, as a build script that uses the `cc` crate would run it.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// The program.
    pub path: PathBuf,
    /// Its arguments, from `CC` and `CFLAGS`.
    pub args: Vec<OsString>,
}

/// What `pkg-config` says of one package.
#[derive(Clone, Debug)]
pub struct PkgConfig {
    /// Its version.
    pub version: String,
    /// Its `-L` directories.
    pub link_dirs: Vec<PathBuf>,
    /// Its `-l` names.
    pub libs: Vec<String>,
}

/// Why a tool gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolError {
    /// The host is not the running machine, so what the tool would say is unknown.
    NotLive,
    /// There is no such program.
    NotFound(OsString),
    /// This command failed in this way.
    Failed(String, String),
}

impl Answers {
    pub fn new(variables: &Arc<BTreeMap<OsString, OsString>>, is_hasty: bool) -> Answers {
        Answers { variables: variables.clone(), is_hasty, ..Answers::default() }
    }
}

impl Host {
    /// The same machine, whose preprocessor and `pkg-config` are not asked. They take longer than all the rest, and
    /// what they say only gives warnings.
    pub fn hasty(&self) -> Host {
        Host { tools: Arc::new(Answers::new(&self.variables, true)), ..self.clone() }
    }

    /// Whether it is [`hasty`](Self::hasty).
    pub fn is_hasty(&self) -> bool {
        self.tools.is_hasty
    }

    /// Whether the compiler has been looked for, as it is before any question to it.
    pub(crate) fn has_sought_compiler(&self) -> bool {
        self.tools.compiler.get().is_some()
    }

    /// The entries that a repair has added to a list, and that the compiler's answers therefore lack.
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
        match self.is_live() && self.disk.tape.is_off() && self.unasked_entries("PATH").is_empty() {
            true => self.tools.programs.get_or(name, || which::which_in(name, Some(path), self.working_dir()).ok()),
            false => crate::text::split(path, b":").map(|dir| self.absolute(dir.join(name))).find(is_program),
        }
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
        // The crate runs the compiler twice to learn its family. With none of its variables set, it answers `cc`.
        let is_its_own = |name: &OsStr| name.to_string_lossy().split('_').any(|word| matches!(word, "CC" | "CFLAGS"));
        if !self.variables().any(|(name, _)| is_its_own(name)) {
            return Ok(("cc".into(), Vec::new()));
        }
        let triple = crate::TARGET;
        let mut build = cc::Build::new();
        build.set_envs_snapshot(self.variables()).target(triple).host(triple).opt_level(0).debug(false);
        build.no_default_flags(true).warnings(false).inherit_rustflags(false);
        build.cargo_metadata(false).cargo_warnings(false).emit_rerun_if_env_changed(false);
        let tool = build.try_get_compiler().map_err(|error| ToolError::Failed("$CC".into(), error.to_string()))?;
        let command = tool.to_command();
        // After a wrapper such as ccache, the first argument is the compiler.
        let wrapper_args = usize::from(command.get_program() != tool.path());
        Ok((tool.path().into(), command.get_args().skip(wrapper_args).map(OsStr::to_owned).collect()))
    }

    /// The words of a variable such as `LDFLAGS`.
    pub fn flags_variable(&self, name: &str) -> Vec<OsString> {
        let words = self.variable(name).and_then(|flags| shlex::bytes::split(flags.as_encoded_bytes()));
        words.iter().flatten().map(|word| os(word)).collect()
    }

    /// Everything that the compiler prints when given these further arguments.
    pub fn ask_compiler(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Arc<[u8]>, ToolError> {
        let compiler = self.compiler()?;
        self.ask_tool(&compiler.path, compiler.args.iter().cloned().chain(args.into_iter().map(Into::into)))
    }

    /// Everything that one of the user's build tools prints, if it succeeds.
    pub fn ask_tool(
        &self,
        program: &Path,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Arc<[u8]>, ToolError> {
        let words: Vec<OsString> = [program.into()].into_iter().chain(args.into_iter().map(Into::into)).collect();
        let run = || {
            if !self.is_live() {
                return Err(ToolError::NotLive);
            }
            let mut command = Command::new(program);
            command.args(&words[1..]).env_clear().envs(&*self.tools.variables).env("LC_ALL", "C").stdin(Stdio::null());
            let failed = |cause| ToolError::Failed(shell_line(&words), cause);
            let output = in_time(move || command.output()).ok_or_else(|| failed("it did not answer".into()))?;
            let output = output.map_err(|error| failed(error.to_string()))?;
            if !output.status.success() {
                let said = String::from_utf8_lossy(&output.stderr);
                let complaint = said.lines().find(|line| line.contains("error")).or(said.lines().last());
                return Err(failed(complaint.map_or(output.status.to_string(), str::to_owned)));
            }
            Ok(Arc::<[u8]>::from([output.stdout, output.stderr].concat()))
        };
        self.tools.outputs.get_or(&words, || {
            const TOOLS: &str = "tools";
            let shown = flags::of_command(&words);
            let line = shown.join(OsStr::new(" "));
            if self.is_snapshot() {
                return self.disk.tape.play(TOOLS, &line).unwrap_or(Err(ToolError::NotLive));
            }
            let output = run();
            let digest = || match &output {
                Err(ToolError::Failed(..)) if shown != words => {
                    let cause = format!("its message may quote what is {}, and is left out", flags::HIDDEN);
                    Err(ToolError::Failed(shell_line(&shown), cause))
                }
                _ => output.clone().map(|said| digest::of_output(&words, &said)),
            };
            self.disk.tape.write(TOOLS, &line, || digest().to_value());
            output
        })
    }

    /// What `pkg-config` says of a package. It reads this process's variables, so under others the answer is unknown.
    #[cfg(feature = "c-tools")]
    pub fn pkg_config(&self, package: &str) -> Option<PkgConfig> {
        let ask = || {
            let is_ours = |name| self.variable(name) == std::env::var_os(name).as_deref();
            (self.is_live() && !self.is_hasty() && is_ours("PKG_CONFIG_PATH") && is_ours("PKG_CONFIG_LIBDIR"))
                .then_some(())?;
            let mut config = pkg_config::Config::new();
            config.cargo_metadata(false).env_metadata(false).probe_cflags(false).print_system_libs(false);
            let package = package.to_owned();
            let library = in_time(move || config.probe(&package))?.ok()?;
            Some(PkgConfig { version: library.version, link_dirs: library.link_paths, libs: library.libs })
        };
        self.tools.packages.get_or(package, || self.disk.tape.answer("packages", package, ask)?)
    }

    /// `pkg-config` is not asked, so the answer is unknown.
    #[cfg(not(feature = "c-tools"))]
    pub fn pkg_config(&self, _package: &str) -> Option<PkgConfig> {
        None
    }
}

/// The result of `work`, unless it hangs or panics.
fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work())).ok()?;
    receiver.recv_timeout(PATIENCE).ok()
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ToolError::NotLive => f.write_str("the programs of another system are not run"),
            ToolError::NotFound(name) => write!(f, "there is no `{}` on PATH", name.display()),
            ToolError::Failed(command, cause) => write!(f, "`{command}` failed: {cause}"),
        }
    }
}

impl std::error::Error for ToolError {}
