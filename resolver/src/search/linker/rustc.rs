//! How rustc drives the linker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{LinkCommand, Linker, LinkerKind};
use crate::formats::compiler_output;
use crate::host::ToolError;
use crate::{Host, Version};

/// The one target for which rustc brings its own lld.
const LLD_TARGET: &str = "x86_64-unknown-linux-gnu";

/// The variable and value that keep rustup from downloading a toolchain that the project names.
pub const NO_TOOLCHAIN_DOWNLOAD: (&str, &str) = ("RUSTUP_AUTO_INSTALL", "0");

/// What Cargo tells rustc about linking.
#[derive(Clone, Debug, Default)]
pub struct Rustc {
    /// The target triple.
    pub target: String,
    /// Cargo's setting `linker`.
    pub linker: Option<PathBuf>,
    /// The rustflags.
    pub flags: Vec<String>,
}

impl Rustc {
    /// The linker that it calls, with the directories that build scripts add. It ignores `CC` and `LDFLAGS`.
    pub fn linker(&self, host: &Host, script_dirs: &[PathBuf]) -> Linker {
        let given: Vec<_> = self.search_dirs().map(PathBuf::from).chain(script_dirs.iter().cloned()).collect();
        let dirs: Vec<_> = given.iter().flat_map(|dir| ["-L".into(), OsString::from(dir)]).collect();
        let args = dirs.iter().cloned().chain(self.link_args().map(OsString::from));
        let driver = host.which(self.driver()).ok_or_else(|| ToolError::NotFound(self.driver().into()));
        let output = driver.and_then(|driver| host.ask_tool(&driver, args.chain(["-###", "-lc"].map(Into::into))));
        let words = output.as_ref().ok().and_then(|output| compiler_output::link_command(output));
        let mut command = match &words {
            Some(words) => LinkCommand::parse(host, words),
            None => {
                let mut command = LinkCommand::usual(host);
                command.dirs.splice(0..0, LinkCommand::parse(host, &[vec!["ld".into()], dirs].concat()).dirs);
                command
            }
        };
        command.add_unasked(host, words.as_deref(), |dir, _| given.iter().any(|given| host.real_path(given) == dir));
        let linker = Linker { unasked: output.err().filter(|_| host.is_whole_machine()), ..Linker::new(host, command) };
        if self.brings_lld() { linker.as_kind(LinkerKind::Lld) } else { linker }
    }

    /// Whether the installed rustc is too old for its own lld, where [`linker`](Self::linker) counts on that.
    /// It takes a while to answer, so ask only when lld fails.
    pub fn predates_its_lld(&self, host: &Host) -> bool {
        let version = || {
            let host = host.with_variables([(NO_TOOLCHAIN_DOWNLOAD.0.into(), Some(NO_TOOLCHAIN_DOWNLOAD.1.into()))]);
            let rustc = host.which(host.path_variable("RUSTC").unwrap_or(Path::new("rustc")))?;
            Version::find(&String::from_utf8_lossy(&host.ask_tool(&rustc, ["--version"]).ok()?))
        };
        self.brings_lld() && version().is_some_and(|version| version < Version::new(1, 90))
    }

    fn driver(&self) -> &Path {
        self.codegen("linker").last().map(Path::new).or(self.linker.as_deref()).unwrap_or(Path::new("cc"))
    }

    /// Naming gcc or clang as the linker also turns rustc's lld off.
    fn brings_lld(&self) -> bool {
        let name = self.driver().file_name().unwrap_or_default().to_string_lossy();
        self.target == LLD_TARGET
            && !name.split('-').any(|word| matches!(word, "gcc" | "g++" | "clang" | "clang++"))
            && self.codegen("linker-features").last() != Some("-lld")
            && !self.link_args().any(|arg| arg.starts_with("-fuse-ld=") || arg.starts_with("--ld-path="))
    }

    fn search_dirs(&self) -> impl Iterator<Item = &str> {
        self.values(&["-L"]).filter_map(|value| match value.split_once('=') {
            Some(("native" | "all", dir)) => Some(dir),
            Some(("dependency" | "crate" | "framework", _)) => None,
            _ => Some(value),
        })
    }

    fn link_args(&self) -> impl Iterator<Item = &str> {
        self.codegen("link-args").flat_map(str::split_whitespace).chain(self.codegen("link-arg"))
    }

    /// The values of `-C name=…`, in whose names `_` stands for `-`.
    fn codegen(&self, name: &'static str) -> impl Iterator<Item = &str> {
        let settings = self.values(&["-C", "--codegen=", "--codegen"]).filter_map(|setting| setting.split_once('='));
        settings.filter(move |(key, _)| key.replace('_', "-") == name).map(|(_, value)| value)
    }

    /// The values of an option, whether attached to it or in the next word.
    fn values(&self, spellings: &'static [&str]) -> impl Iterator<Item = &str> {
        self.flags.iter().enumerate().filter_map(|(at, flag)| {
            match spellings.iter().find_map(|option| flag.strip_prefix(option))? {
                "" => self.flags.get(at + 1).map(String::as_str),
                attached => Some(attached),
            }
        })
    }
}
