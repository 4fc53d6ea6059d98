//! The parts of a linker's command line that steer its searches.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::LinkerKind;
use crate::Host;
use crate::formats::arch::{self, Arch};
use crate::formats::compiler_line::linker_option;
use crate::formats::ld_so::GlibcBuild;
use crate::search::Source;
use crate::text::{distinct, os, split};

/// What a linker is told.
#[derive(Clone, Debug)]
pub struct LinkCommand {
    /// Whose linker it is.
    pub kind: LinkerKind,
    /// The GNU ld that belongs to this compiler.
    pub program: PathBuf,
    /// What it links for.
    pub arch: Arch,
    /// `-L`, in order and with links resolved.
    pub dirs: Vec<(PathBuf, Source)>,
    /// `-rpath`.
    pub run_path: Vec<PathBuf>,
    /// `-rpath-link`.
    pub rpath_link: Vec<PathBuf>,

    /// `-static`.
    pub is_static: bool,
    /// `--sysroot`.
    pub sysroot: Option<PathBuf>,
    /// `-dynamic-linker`.
    pub interpreter: Option<PathBuf>,
}

impl LinkCommand {
    /// What a distribution's gcc would tell GNU ld.
    pub fn usual(host: &Host) -> LinkCommand {
        let dirs = GlibcBuild::usual(host.arch()).default_dirs.into_iter().chain(host.list_variable("LIBRARY_PATH"));
        let options = dirs.flat_map(|dir| ["-L".into(), dir.into_os_string()]);
        LinkCommand::parse(host, &["ld".into()].into_iter().chain(options).collect::<Vec<_>>())
    }

    /// Reads the command that a compiler gives to its linker, program first.
    pub fn parse(host: &Host, words: &[OsString]) -> LinkCommand {
        let program = words.first().map(PathBuf::from).filter(|program| !program.ends_with("collect2"));
        let program = program.unwrap_or_else(|| "ld".into());
        let chosen = words.iter().rev().find_map(|word| word.to_str()?.strip_prefix("-fuse-ld=").map(PathBuf::from));
        let kind = kind_of(
            &chosen.unwrap_or_else(|| host.which(&program).map_or(program.clone(), |path| host.real_path(path))),
        );
        let mut command = LinkCommand {
            kind,
            program: if kind == LinkerKind::Bfd { program } else { "ld.bfd".into() },
            arch: host.arch(),
            dirs: Vec::new(),
            run_path: Vec::new(),
            rpath_link: Vec::new(),

            is_static: false,
            sysroot: None,
            interpreter: None,
        };
        let mut dirs = Vec::new();
        let mut words = words.iter().skip(1);
        while let Some(word) = words.next() {
            let (option, attached) = linker_option(word).unwrap_or_default();
            let mut value = || attached.clone().or_else(|| words.next().cloned()).unwrap_or_default();
            match option.as_encoded_bytes() {
                b"L" | b"library-path" => dirs.push(value()),
                b"rpath" | b"R" => command.run_path.extend(split(&value(), b":")),
                b"rpath-link" => command.rpath_link.extend(split(&value(), b":")),
                b"sysroot" => command.sysroot = Some(value().into()),
                b"dynamic-linker" => command.interpreter = Some(value().into()),

                b"static" => command.is_static = true,
                b"m" => {
                    let emulation = value();
                    command.arch = arch::KNOWN
                        .iter()
                        .find(|known| known.emulation == emulation)
                        .map_or(command.arch, |known| known.arch);
                }
                _ => {}
            }
        }
        let (flags, listed) = (host.flags_variable("LDFLAGS"), host.list_variable("LIBRARY_PATH"));
        let listed: FxHashSet<_> = listed.iter().map(PathBuf::as_path).filter(|entry| entry.is_absolute()).collect();
        let source = |dir: &OsString| match Path::new(dir) {
            dir if dir.ancestors().any(|above| listed.contains(above)) => Source::Variable("LIBRARY_PATH"),
            _ if flags.iter().any(|flag| flag.as_encoded_bytes().ends_with(dir.as_encoded_bytes())) => {
                Source::Variable("LDFLAGS")
            }
            _ => Source::Compiler,
        };
        let dirs = dirs.iter().map(|dir| (host.real_path(command.in_sysroot(dir)), source(dir)));
        command.dirs = distinct(dirs, |(dir, _)| dir.clone());
        command
    }

    /// Adds the entries of `LIBRARY_PATH` that a repair has brought since the compiler gave these `words`.
    /// `is_given` tells the directories that the compiler was given with `-L`.
    pub(super) fn add_unasked(
        &mut self,
        host: &Host,
        words: Option<&[OsString]>,
        is_given: impl Fn(&Path, &Source) -> bool,
    ) {
        // gcc searches a view's `lib` before its own directories, and clang after them.
        let is_gcc =
            words.is_none_or(|words| words.first().is_some_and(|program| Path::new(program).ends_with("collect2")));
        let before = self.dirs.iter().take_while(|(dir, source)| !is_gcc || is_given(dir, source)).count();
        let unasked = host
            .unasked_entries("LIBRARY_PATH")
            .into_iter()
            .map(|dir| (host.absolute(dir), Source::Variable("LIBRARY_PATH")));
        let (early, late): (Vec<_>, Vec<_>) = unasked.partition(|(dir, _)| dir.ends_with("lib"));
        self.dirs.extend(late);
        self.dirs.splice(before..before, early);
    }

    /// A directory, with a leading `=` replaced by the sysroot.
    pub(super) fn in_sysroot(&self, dir: &OsStr) -> PathBuf {
        match dir.as_encoded_bytes().strip_prefix(b"=") {
            Some(rest) => OsString::from_iter([self.sysroot.clone().unwrap_or_default().into(), os(rest)]).into(),
            None => dir.into(),
        }
    }
}

fn kind_of(program: &Path) -> LinkerKind {
    match program.file_name().unwrap_or_default().to_string_lossy() {
        name if name.contains("mold") => LinkerKind::Mold,
        name if name.contains("lld") => LinkerKind::Lld,
        _ => LinkerKind::Bfd,
    }
}
