//! How rustc drives the linker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{HOW_IT_LINKS, LinkCommand, Linker, LinkerKind};
use crate::formats::compiler_line::{CompilerLine, Role};
use crate::formats::compiler_output;
use crate::formats::elf::Dynamic;
use crate::host::ToolError;
use crate::text::join;
use crate::{Host, Version};

/// The one target for which rustc brings its own lld.
const LLD_TARGET: &str = "x86_64-unknown-linux-gnu";

/// What Cargo tells rustc about linking.
#[derive(Clone, Debug, Default)]
pub struct Rustc {
    /// The target triple.
    pub target: String,
    /// Cargo's setting `linker`.
    pub linker: Option<PathBuf>,
    /// The rustflags.
    pub flags: Vec<String>,
    /// The rustc that the project chooses by its path, in place of the user's.
    pub program: Option<PathBuf>,
    /// The toolchain of rustup's that the project chooses by its name.
    pub toolchain: Option<String>,
}

impl Rustc {
    /// The linker that it calls, with the directories that build scripts add. It ignores `CC` and `LDFLAGS`.
    pub fn linker(&self, host: &Host, script_dirs: &[PathBuf]) -> Linker {
        let given: Vec<_> = self.search_dirs().map(PathBuf::from).chain(script_dirs.iter().cloned()).collect();
        let dirs: Vec<_> = given.iter().flat_map(|dir| ["-L".into(), OsString::from(dir)]).collect();
        let args = Vec::from_iter(dirs.iter().cloned().chain(self.link_args().map(OsString::from)));
        let driver = host.which(self.driver()).ok_or_else(|| ToolError::NotFound(self.driver().into()));
        let output = driver.and_then(|driver| host.ask_tool(&driver, &args, &HOW_IT_LINKS));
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
            let said = self.ask(host, &["--version".into()]);
            if let Err(error @ ToolError::NotRun(_)) = &said {
                host.omit("whether rustc is too old to link with lld", error);
            }
            Version::find(&String::from_utf8_lossy(&said.ok()?))
        };
        self.brings_lld() && version().is_some_and(|version| version < Version::new(1, 90))
    }

    /// What it prints when given these arguments.
    pub fn ask(&self, host: &Host, args: &[OsString]) -> Result<Arc<[u8]>, ToolError> {
        let name = host.path_variable("RUSTC").or(self.program.as_deref()).unwrap_or(Path::new("rustc"));
        let rustc = host.which(name).ok_or_else(|| ToolError::NotFound(name.into()))?;
        host.ask_rust_tool(&rustc, args, &self.toolchain_variable())
    }

    /// What makes rustup choose the project's toolchain outside the project.
    pub fn toolchain_variable(&self) -> Vec<(&'static str, OsString)> {
        Vec::from_iter(self.toolchain.iter().map(|name| ("RUSTUP_TOOLCHAIN", name.into())))
    }

    /// Gives a program the run path that the rustflags ask for, ahead of any that it has.
    pub fn add_run_path(&self, host: &Host, program: &mut Dynamic) {
        let words = Vec::from_iter(["cc"].into_iter().chain(self.link_args()).map(OsString::from));
        let args = CompilerLine::parse(&words, &|_| Ok(None)).map(|line| line.args).unwrap_or_default();
        let mut for_linker = vec![OsString::from("ld")];
        for arg in args {
            if let Role::ForLinker(words) = arg.role {
                for_linker.extend(words);
            }
        }
        if for_linker.len() == 1 {
            return;
        }
        let mut dirs = Vec::from_iter(LinkCommand::parse(host, &for_linker).run_path.into_iter().map(OsString::from));
        // `$ORIGIN` depends on where Cargo puts the program.
        dirs.retain(|dir| Path::new(dir).is_absolute());
        let tags = for_linker.iter().rfind(|word| crate::text::fits("-*able-new-dtags", word));
        let is_inherited = program.rpath.is_some() || tags.is_some_and(|word| crate::text::fits("*disable*", word));
        dirs.extend(program.rpath.take().or(program.runpath.take()));
        if !dirs.is_empty() {
            *(if is_inherited { &mut program.rpath } else { &mut program.runpath }) = Some(join(dirs));
        }
    }

    /// The flags that decide what `cfg(…)` holds.
    pub fn cfg_flags(&self) -> Vec<String> {
        let named = self.values(&["--cfg=", "--cfg"]).map(|name| format!("--cfg={name}"));
        let chosen = |key: &'static str| self.codegen(key).map(move |value| format!("-C{key}={value}"));
        named.chain(["target-cpu", "target-feature", "panic"].into_iter().flat_map(chosen)).collect()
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
