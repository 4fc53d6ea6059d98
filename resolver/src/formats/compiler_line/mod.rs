//! A command line of gcc or clang, which can be edited and written out again.

mod effects;
mod roles;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use effects::Effect;
pub use roles::{Arg, Role, is_fortran, is_header};

use super::response_file;
use crate::text::{is_among, join, os, split};
use roles::classify;

/// Programs that take the compiler as their first argument.
pub(crate) const LAUNCHERS: &str = "ccache sccache distcc icecc buildcache cachepot kache";
/// The linker's options that name a file to write.
const LINKER_OUTPUTS: &str = "o output Map dependency-file out-implib reproduce why-extract print-archive-stats \
    print-symbol-order print-symbol-counts time-trace-file thinlto-cache-dir lto-obj-path opt-remarks-filename";
/// How many response files one command may read, so that they cannot loop. gcc has the same limit.
const MAX_RESPONSE_FILES: usize = 2000;
/// How many arguments they may hold: more than a system lets a program have.
const MAX_WORDS: usize = 1 << 20;
/// How many bytes they may have.
const MAX_BYTES: usize = 64 << 20;

/// Gives the contents of a response file, `None` if there is no such file, or why it cannot be read.
type Reader<'a> = &'a dyn Fn(&Path) -> Result<Option<Arc<[u8]>>, String>;

/// One run of a compiler.
#[derive(Clone, Debug)]
pub struct CompilerLine {
    /// The compiler, or a wrapper that takes the same arguments.
    pub compiler: OsString,
    /// Its arguments, with response files read.
    pub args: Vec<Arg>,
    launchers: Vec<OsString>,
    /// Each argument as it was typed, and what it stands for.
    typed: Arc<[(OsString, Vec<OsString>)]>,
}

impl CompilerLine {
    /// Reads a command, program first.
    pub fn parse(words: &[OsString], read: Reader) -> Result<CompilerLine, String> {
        let is_launcher = |word: &&OsString| Path::new(word).file_name().is_some_and(|name| is_among(LAUNCHERS, name));
        let (launchers, rest) = words.split_at(words.iter().take_while(is_launcher).count());
        let (compiler, args) = rest.split_first().ok_or("the command names no compiler")?;
        let mut expansion = Expansion { read, files: 0, words: 0, bytes: 0 };
        let typed = args.iter().map(|word| Ok((word.clone(), expansion.expand(word)?)));
        let typed: Arc<[_]> = typed.collect::<Result<_, String>>()?;
        let args = classify(typed.iter().flat_map(|(_, words)| words.clone()));
        Ok(CompilerLine { compiler: compiler.clone(), args, launchers: launchers.to_vec(), typed })
    }

    /// The whole command. A response file is named as it was, unless something in it had to change.
    pub fn words(&self) -> Vec<OsString> {
        let mut words: Vec<_> = self.arg_words().collect();
        for (typed, held) in self.typed.iter().filter(|(typed, held)| held[..] != [typed.clone()]) {
            if let Some(at) = position_of(held, &words) {
                words.splice(at..at + held.len(), [typed.clone()]);
            }
        }
        [&self.launchers[..], std::slice::from_ref(&self.compiler), &words].concat()
    }

    /// The file that it links.
    pub fn output(&self) -> &Path {
        let named = self.args.iter().rev().find_map(|arg| match &arg.role {
            Role::Output(path) => Some(path.as_path()),
            _ => None,
        });
        named.unwrap_or(Path::new("a.out"))
    }

    /// Where the first argument with this role is.
    pub fn position(&self, role: &Role) -> Option<usize> {
        self.args.iter().position(|arg| arg.role == *role)
    }

    /// Whether this argument is on the command line itself, rather than in a response file.
    pub fn is_typed(&self, at: usize) -> bool {
        self.typed.iter().any(|(typed, _)| *typed == self.args[at].words[0])
    }

    /// The same command with these words ahead of the other arguments.
    pub fn prepend(&self, words: &[OsString]) -> CompilerLine {
        self.with_words(words.iter().cloned().chain(self.arg_words()))
    }

    /// The same command with these words, which are for linking, at its end.
    pub fn append(&self, words: &[OsString]) -> CompilerLine {
        self.splice(self.args.len()..self.args.len(), words)
    }

    /// The same command with these words, which name no source, in place of one argument.
    pub fn replace(&self, at: usize, words: &[OsString]) -> CompilerLine {
        self.splice(at..at + 1, words)
    }

    fn splice(&self, range: std::ops::Range<usize>, words: &[OsString]) -> CompilerLine {
        let (before, after) = (&self.args[..range.start], &self.args[range.end..]);
        let language = before.iter().rev().find_map(|arg| match &arg.role {
            Role::Language(language) => Some(language.clone()),
            _ => None,
        });
        // After `-x`, a library that is named by its path would be compiled.
        let names_file = classify(words.to_vec()).iter().any(|arg| matches!(arg.role, Role::Input(_)));
        let language = language.flatten().filter(|_| names_file);
        let pause = language.iter().flat_map(|_| ["-x".into(), "none".into()]);
        let has_sources = after.iter().any(|arg| matches!(arg.role, Role::Source(_)));
        let resume = language.iter().filter(|_| has_sources).flat_map(|language| ["-x".into(), language.clone()]);
        let of = |args: &[Arg]| args.iter().flat_map(|arg| arg.words.clone()).collect::<Vec<_>>();
        self.with_words(of(before).into_iter().chain(pause).chain(words.to_vec()).chain(resume).chain(of(after)))
    }

    /// The same command without the options that make the linker write a file.
    pub fn without_linker_outputs(&self) -> CompilerLine {
        self.edit_linker_options(LINKER_OUTPUTS, |_| None)
    }

    /// The same command without some directories of its run path.
    pub fn without_run_path(&self, is_unwanted: impl Fn(&Path) -> bool) -> CompilerLine {
        self.edit_linker_options("rpath R", |list| {
            let kept: Vec<_> = split(list, b":").filter(|dir| !is_unwanted(dir)).collect();
            (!kept.is_empty()).then(|| join(kept))
        })
    }

    /// Changes the value of each of these linker options, or drops the option where `edit` gives none.
    fn edit_linker_options(&self, names: &str, edit: impl Fn(&OsStr) -> Option<OsString>) -> CompilerLine {
        let pieces = |arg: &Arg| if let Role::ForLinker(pieces) = &arg.role { pieces.clone() } else { Vec::new() };
        let mut edited: Vec<Vec<_>> = self.args.iter().map(|arg| pieces(arg).into_iter().map(Some).collect()).collect();
        let mut slots = edited.iter_mut().flatten();
        while let Some(slot) = slots.next() {
            let word = slot.clone().unwrap_or_default();
            match linker_option(&word).filter(|(name, _)| is_among(names, name)) {
                Some((_, Some(value))) => {
                    let lead = os(&word.as_encoded_bytes()[..word.len() - value.len()]);
                    *slot = edit(&value).map(|value| OsString::from_iter([lead, value]));
                }
                Some((_, None)) => {
                    let Some(value) = slots.next() else { break };
                    *value = value.as_deref().and_then(&edit);
                    *slot = value.as_ref().map(|_| word);
                }
                None => {}
            }
        }
        self.with_words(self.args.iter().zip(edited).flat_map(|(arg, kept)| {
            let kept: Vec<_> = kept.into_iter().flatten().collect();
            if kept == pieces(arg) { arg.words.clone() } else { for_linker(&kept) }
        }))
    }

    fn arg_words(&self) -> impl Iterator<Item = OsString> {
        self.args.iter().flat_map(|arg| arg.words.clone())
    }

    fn with_words(&self, words: impl IntoIterator<Item = OsString>) -> CompilerLine {
        CompilerLine { args: classify(words), ..self.clone() }
    }
}

/// Where `part` first stands in `words`, in linear time. No argument holds a NUL.
fn position_of(part: &[OsString], words: &[OsString]) -> Option<usize> {
    let joined = |words: &[OsString]| {
        let pieces = words.iter().flat_map(|word| [word.as_encoded_bytes(), b"\0"]);
        [&b"\0"[..]].into_iter().chain(pieces).collect::<Vec<_>>().concat()
    };
    let all = joined(words);
    memchr::memmem::find(&all, &joined(part)).map(|at| memchr::memchr_iter(0, &all[..at]).count())
}

/// The arguments that make a compiler hand these words to its linker.
pub fn for_linker(words: &[OsString]) -> Vec<OsString> {
    match words {
        [] => Vec::new(),
        _ if words.iter().any(|word| word.as_encoded_bytes().contains(&b',')) => one_by_one(words),
        _ => vec![[&["-Wl".into()], words].concat().join(OsStr::new(","))],
    }
}

fn one_by_one(words: &[OsString]) -> Vec<OsString> {
    words.iter().flat_map(|word| ["-Xlinker".into(), word.clone()]).collect()
}

/// The files that a linker's own command line tells it to write.
pub fn linker_outputs(words: &[OsString]) -> Vec<PathBuf> {
    let output = |(at, word): (usize, &OsString)| {
        let (_, value) = linker_option(word).filter(|(name, _)| is_among(LINKER_OUTPUTS, name))?;
        value.or_else(|| words.get(at + 1).cloned()).map(PathBuf::from)
    };
    words.iter().enumerate().filter_map(output).collect()
}

/// A linker option's name without dashes, and the value that is attached to it.
pub fn linker_option(word: &OsStr) -> Option<(OsString, Option<OsString>)> {
    match word.as_encoded_bytes() {
        [b'-', letter @ (b'L' | b'l' | b'R' | b'o'), value @ ..] => {
            Some((os(&[*letter]), (!value.is_empty()).then(|| os(value))))
        }
        [b'-', b'-', option @ ..] | [b'-', option @ ..] => Some(match memchr::memchr(b'=', option) {
            Some(equals) => (os(&option[..equals]), Some(os(&option[equals + 1..]))),
            None => (os(option), None),
        }),
        _ => None,
    }
}

struct Expansion<'a> {
    read: Reader<'a>,
    files: usize,
    words: usize,
    bytes: usize,
}

impl Expansion<'_> {
    /// What one argument of the compiler stands for, once its response files and the linker's are read.
    fn expand(&mut self, word: &OsStr) -> Result<Vec<OsString>, String> {
        let mut expanded = Vec::new();
        for word in self.read_files(vec![word.to_owned()])? {
            match word.as_encoded_bytes().strip_prefix(b"-Wl,").filter(|_| is_among("*,@*", &word)) {
                Some(list) => {
                    let pieces = split(&os(list), b",").map(PathBuf::into_os_string).collect();
                    expanded.extend(one_by_one(&self.read_files(pieces)?));
                }
                None => expanded.push(word),
            }
        }
        Ok(expanded)
    }

    /// A word that names no file stays, as it does in gcc.
    fn read_files(&mut self, mut pending: Vec<OsString>) -> Result<Vec<OsString>, String> {
        let mut words = Vec::new();
        pending.reverse();
        while let Some(word) = pending.pop() {
            let file = word.as_encoded_bytes().strip_prefix(b"@").map(|name| PathBuf::from(os(name)));
            let Some(text) = file.as_deref().map(self.read).transpose()?.flatten() else {
                words.push(word);
                continue;
            };
            let held = response_file::words(&text);
            (self.files, self.words, self.bytes) = (self.files + 1, self.words + held.len(), self.bytes + text.len());
            if self.files > MAX_RESPONSE_FILES || self.words > MAX_WORDS || self.bytes > MAX_BYTES {
                let limits =
                    format!("{MAX_RESPONSE_FILES} response files, {MAX_WORDS} arguments or {} MiB", MAX_BYTES >> 20);
                return Err(format!("{} leads to more than {limits}; does it name itself?", word.display()));
            }
            pending.extend(held.into_iter().rev());
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::shell_line;

    fn parse(line: &str) -> Result<CompilerLine, String> {
        let read = |path: &Path| match path.to_str().unwrap() {
            "libs" => Ok(Some(b"-la\r\n-lb".as_slice().into())),
            "ld" => Ok(Some(b"-Map m -z now".as_slice().into())),
            "loop" => Ok(Some(b"@loop".as_slice().into())),
            _ => Ok(None),
        };
        CompilerLine::parse(&line.split(' ').map(OsString::from).collect::<Vec<_>>(), &read)
    }

    #[test]
    fn a_response_file_is_spelt_out_only_if_it_changes() {
        let line = parse("ccache cc a.c @libs @absent").unwrap();
        assert_eq!(shell_line(line.append(&["-lm".into()]).words()), "ccache cc a.c @libs @absent -lm");
        assert_eq!(shell_line(line.replace(1, &["-lc".into()]).words()), "ccache cc a.c -lc -lb @absent");
        assert!(parse("cc @loop").unwrap_err().contains("@loop"));
    }

    #[test]
    fn linker_options_are_edited_in_every_spelling() {
        let line = parse("cc -Wl,-rpath -Wl,/s -Wl,-z,now,-rpath=/a:/s -Xlinker -R/s -Wl,-rpath-link,/s").unwrap();
        let edited = line.without_run_path(|dir| dir == Path::new("/s"));
        assert_eq!(shell_line(edited.words()), "cc -Wl,-z,now,-rpath=/a -Wl,-rpath-link,/s");
        let quiet = parse("cc -Wl,@ld -Wl,--dependency-file=d").unwrap().without_linker_outputs();
        assert_eq!(shell_line(quiet.words()), "cc -Xlinker -z -Xlinker now");
    }

    #[test]
    fn a_library_is_not_taken_for_a_source() {
        let line = parse("cc -x c a -lb c").unwrap();
        assert_eq!(shell_line(line.append(&["/l.so".into()]).words()), "cc -x c a -lb c -x none /l.so");
        assert_eq!(shell_line(line.replace(2, &["/l.so".into()]).words()), "cc -x c a -x none /l.so -x c c");
    }
}
