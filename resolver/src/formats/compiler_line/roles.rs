//! What each argument of gcc and clang is for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::text::{is_among, os, split};

/// Options whose value is the next argument.
const WITH_VALUE: &str = "-o --output -l -L --library-directory -I --include-directory -x --language -D -U -A -B -T -u \
    -e -z -J -MF -MT -MQ -MJ -include -imacros -isystem -idirafter -iquote -iprefix -iwithprefix -iwithprefixbefore \
    -isysroot -imultilib -include-pch --sysroot -specs --param -aux-info -dumpbase -dumpbase-ext -dumpdir -wrapper \
    -target -arch -rpath -mllvm --config --serialize-diagnostics -Xlinker -Xassembler -Xpreprocessor -Xclang -Xarch_* \
    -framework -Xcuda-* -Xopenmp-target* -Xoffload-linker* -Xsycl-target-* -Xs";

/// Options that write a file elsewhere than beside the output, or that only make sense with one that does.
const SIDE_OUTPUTS: &str = "-MD -MMD -MP -MF* -MT* -MQ* -MJ* --write-*dependencies -Wp,*-MD,* -Wp,*-MMD,* -Wp,*-MF,* \
    -save-temps* --save-temps* -save-stats* -dumpbase* -dumpdir -aux-info* -time=* -fdump-* -fopt-info* -Wa,*-a*=* \
    -Wa,*--MD* -ftime-trace* -fprofile-note=* -foptimization-record-file=* -fproc-stat-report=* -fmodule-output* \
    -fdiagnostics-format=* -fdiagnostics-*-output=* -fcrash-diagnostics-dir=* --serialize-diagnostics";

/// Options with which the compiler links nothing.
const NO_LINK: &str = "-c -S -E -M -MM -fsyntax-only --compile --assemble --preprocess -### --version --help";

const SOURCES: &str = "*.c *.i *.ii *.cc *.cp *.cxx *.cpp *.CPP *.c++ *.C *.m *.mm *.s *.S *.sx *.cu *.hip";
const FORTRAN_SOURCES: &str = "*.f *.for *.ftn *.fpp *.f90 *.f95 *.f03 *.f08 *.F *.FOR *.FPP *.F90 *.F95 *.F03 *.F08";
const HEADERS: &str = "*.h *.hh *.hpp *.hxx *.H *.cuh";

/// One argument, or an option with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arg {
    /// How it is written.
    pub words: Vec<OsString>,
    /// What it is for.
    pub role: Role,
}

/// What an argument is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// A file to compile, and the language that `-x` gives it.
    Source(Option<OsString>),
    /// A file for the linker.
    Input(PathBuf),
    /// `-l`
    Library(OsString),
    /// `-L`
    LibraryDir(PathBuf),
    /// `-I` or `-isystem`.
    IncludeDir(PathBuf),
    /// `-J`, where Fortran modules are written and looked for.
    ModuleDir(PathBuf),
    /// `-x`. `None` goes by file names again.
    Language(Option<OsString>),
    /// `-o`
    Output(PathBuf),
    /// It makes the compiler write some other file.
    SideOutput,
    /// The words that `-Wl,` or `-Xlinker` hands to the linker.
    ForLinker(Vec<OsString>),
    /// The compiler stops before linking.
    NoLink,
    /// Anything else.
    Other,
}

/// Whether a compiler takes this file for a header.
pub fn is_header(name: &OsStr) -> bool {
    is_among(HEADERS, name)
}

/// Whether a compiler takes this file for Fortran.
pub fn is_fortran(name: &OsStr) -> bool {
    is_among(FORTRAN_SOURCES, name)
}

pub(super) fn classify(words: impl IntoIterator<Item = OsString>) -> Vec<Arg> {
    let (mut words, mut args, mut language) = (words.into_iter(), Vec::new(), None);
    while let Some(word) = words.next() {
        let value = is_among(WITH_VALUE, &word).then(|| words.next());
        let role = match &value {
            // It would take for its value whatever came to stand after it.
            Some(None) => Role::NoLink,
            _ => role_of(&word, value.as_ref().and_then(Option::as_deref), &language),
        };
        if let Role::Language(chosen) = &role {
            language = chosen.clone();
        }
        args.push(Arg { words: [word].into_iter().chain(value.flatten()).collect(), role });
    }
    args
}

fn role_of(word: &OsStr, next: Option<&OsStr>, language: &Option<OsString>) -> Role {
    let bytes = word.as_encoded_bytes();
    let value = |names: &[&str]| {
        names.iter().find_map(|name| match (bytes.strip_prefix(name.as_bytes())?, name.starts_with("--")) {
            ([], _) => next.map(OsStr::to_owned),
            ([b'=', attached @ ..], true) | (attached, false) => Some(os(attached)),
            _ => None,
        })
    };
    let path = |names: &[&str]| value(names).map(PathBuf::from);
    match bytes {
        _ if is_among(SIDE_OUTPUTS, word) => Role::SideOutput,
        _ if is_among(NO_LINK, word) => Role::NoLink,
        [b'-', b'W', b'l', b',', list @ ..] => {
            Role::ForLinker(split(&os(list), b",").map(PathBuf::into_os_string).collect())
        }
        [b'-', _, ..] => (path(&["-o", "--output"]).map(Role::Output))
            .or_else(|| value(&["-l"]).map(Role::Library))
            .or_else(|| path(&["-L", "--library-directory"]).map(Role::LibraryDir))
            .or_else(|| path(&["-I", "-isystem", "--include-directory"]).map(Role::IncludeDir))
            .or_else(|| path(&["-J"]).map(Role::ModuleDir))
            .or_else(|| value(&["-x", "--language"]).filter(|name| is_language(name)).map(language_role))
            .or_else(|| value(&["-Xlinker"]).map(|word| Role::ForLinker(vec![word])))
            .unwrap_or(Role::Other),
        _ if language.is_some() || is_among(SOURCES, word) || is_fortran(word) => Role::Source(language.clone()),
        // It would be precompiled.
        _ if is_header(word) => Role::SideOutput,
        _ => Role::Input(Path::new(word).into()),
    }
}

/// Intel's compilers also use `-x` for processors, as in `-xHost` and `-xcore-avx2`.
fn is_language(name: &OsStr) -> bool {
    is_among("none c c-header c++* cpp-output objective-c* assembler* f77* f95* cuda hip cl ir", name)
}

fn language_role(name: OsString) -> Role {
    Role::Language((name != "none").then_some(name))
}
