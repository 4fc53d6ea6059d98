//! Which of a build's flags can be given to a compiler that is only asked a question.
//!
//! Flags can make a compiler write files and load code, so only those that are known to be harmless are passed on.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Arg, Role};
use crate::text::{attached, is_among, os};

/// Options that name a directory to search, and how each is spelt with its value attached.
const DIRECTORIES: &str = "-I -L -isystem -idirafter -iquote -isysroot --sysroot= --include-directory= \
    --library-directory= --gcc-toolchain= --gcc-install-dir=";
/// Switches that steer a search.
const SWITCHES: &str = "-static --static -static-pie -shared -pie -no-pie -nostdinc -nostdlib -nodefaultlibs -pthread \
    -fsycl -fopenmp";
/// Options that choose a processor, a language or a linker. Every compile fails if the compiler rejects one.
const CHOICES: &str = "-m* -O* -std=* -stdlib=* --target=* -fuse-ld=*";
/// Options that look like harmless ones, and load code or write a file.
const LOOKALIKES: &str = "-mllvm* -mmlir* -module* -fplugin* -fpass-plugin* -Werror* -Wa,* -Wp,*";
/// Options that name a directory or file whose programs or rules the compiler then follows.
const DELEGATING: &str = "-B -specs= --specs= --config=";
/// Other options that are in common use, and bear on no search.
const COMMON: &str = "-D* -U* -A* -M* -W* -X* -Q* -f* -g* -q* -x* -z* -u* -T* -e -i* -p* -s -v -w -r* -ansi -no-* \
    -static-* -shared-* --param* --coverage";

/// What an argument would do to a compiler that is asked a question.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    /// It steers a search, or the compiler only checks it. Option and value are one word, so that no other option can
    /// take the first and set the second free.
    Harmless(OsString),
    /// The same, provided that the compiler runs nothing, as under `-###`.
    HarmlessInDryRun(Vec<OsString>),
    /// It makes the compiler follow the programs or rules at this path. The word is the whole option.
    Delegates(OsString, PathBuf),
    /// It bears on no search.
    Irrelevant,
    /// It is not known here.
    Unknown,
}

impl Arg {
    /// What it would do to a compiler that is asked a question.
    pub fn effect(&self) -> Effect {
        match &self.role {
            Role::ForLinker(words) => return Effect::HarmlessInDryRun(words.iter().map(for_linker).collect()),
            Role::Other | Role::IncludeDir(_) | Role::LibraryDir(_) => {}
            _ => return Effect::Irrelevant,
        }
        let word = self.as_one_word();
        if let Some(dir) = value_of(DIRECTORIES, &word) {
            // gcc hands the value to its preprocessor as a word of its own, where `@` names a response file.
            let is_plain = !dir.is_empty() && !dir.as_encoded_bytes().starts_with(b"@");
            return if is_plain { Effect::Harmless(word) } else { Effect::Unknown };
        }
        if let Some(path) = value_of(DELEGATING, &word) {
            return Effect::Delegates(word, path.into());
        }
        let names_no_file =
            word.as_encoded_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,.:".contains(byte));
        if is_among(LOOKALIKES, &word) {
            Effect::Irrelevant
        } else if is_among(SWITCHES, &word) || (is_among(CHOICES, &word) && names_no_file) {
            Effect::Harmless(word)
        } else if is_among("-fuse-ld=* --ld-path=*", &word) || (is_among("-f* -W*", &word) && names_no_file) {
            Effect::HarmlessInDryRun(vec![word])
        } else if is_among(COMMON, &word) {
            Effect::Irrelevant
        } else {
            Effect::Unknown
        }
    }

    /// `-I dir` as `-Idir`, and `--sysroot dir` as `--sysroot=dir`.
    fn as_one_word(&self) -> OsString {
        let [option, value] = &self.words[..] else { return self.words[0].clone() };
        match option.as_encoded_bytes() {
            b"-target" => attached("--target=", value),
            b"-specs" | [b'-', b'-', ..] => OsString::from_iter([option.clone(), "=".into(), value.clone()]),
            b"-framework" => option.clone(),
            _ => OsString::from_iter([option.clone(), value.clone()]),
        }
    }
}

fn value_of(options: &str, word: &OsString) -> Option<OsString> {
    options.split_whitespace().find_map(|option| word.as_encoded_bytes().strip_prefix(option.as_bytes())).map(os)
}

/// One word for the linker, as one word for the compiler.
fn for_linker(word: &OsString) -> OsString {
    attached(if word.as_encoded_bytes().contains(&b',') { "--for-linker=" } else { "-Wl," }, word)
}

#[cfg(test)]
mod tests {
    use super::super::roles::classify;
    use super::*;

    fn passed(line: &str) -> String {
        let words = classify(line.split(' ').map(OsString::from)).into_iter().flat_map(|arg| match arg.effect() {
            Effect::Harmless(word) => vec![word],
            Effect::HarmlessInDryRun(words) => words,
            _ => Vec::new(),
        });
        crate::text::shell_line(words)
    }

    #[test]
    fn what_steers_a_search_is_passed_as_one_word() {
        assert_eq!(passed("-I a -DK=1 -L b --sysroot /c -target d -m32"), "-Ia -Lb --sysroot=/c --target=d -m32");
        assert_eq!(passed("-Wl,-rpath,/a -Xlinker -rpath=/b,c"), "-Wl,-rpath -Wl,/a --for-linker=-rpath=/b,c");
    }

    #[test]
    fn what_writes_or_loads_is_not_passed() {
        let lines = "-MD -MF a.d|-MMD|-Wp,-MD,a.d|-o a|-save-temps|-fdump-tree-all|-time=a|-wrapper a|-fplugin=a|-B a|\
            -specs=a|--config a|-Xclang -load|-mllvm -a|-I@a|-I @a|--target=a/b|-fprofile-use=a/b|-include a|a.c|-L";
        for line in lines.split('|') {
            assert_eq!(passed(line), "", "{line}");
        }
    }
}
