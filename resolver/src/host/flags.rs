//! Hides the flags that steer no search, since a flag such as `-DKEY=…` may hold a secret.
//!
//! Hiding twice changes nothing more, so a command made from a snapshot's flags finds the answer to the real one.

use std::ffi::{OsStr, OsString};

use crate::redact::HIDDEN;
use crate::text::{fits, is_among, os};

/// The options of compilers, linkers and nvcc whose value is attached with `=`, or is the next word.
const WITH_VALUE: &str = "L I B R l m isystem idirafter iquote isysroot sysroot target gcc-toolchain fuse-ld ld-path \
    library-path rpath rpath-link dynamic-linker ccbin compiler-bindir";
/// Those with no value, and those with which we ask our questions.
const PLAIN: &str = "static static-pie m32 mx32 m64 nostdinc nostdlib enable-new-dtags disable-new-dtags \
    allow-unsupported-compiler ### E v w xc dM verbose version";
/// Patterns for whole words.
const WORDS: &str = "-L* -I* -B* -R* -l* -isystem/* -idirafter/* -DCL_TARGET_OPENCL_VERSION=* \
    CL_TARGET_OPENCL_VERSION=* /dev/null";

/// Goes through the words that one program is given.
#[derive(Default)]
struct Sieve {
    awaits_value: bool,
}

impl Sieve {
    fn pass(&mut self, word: &[u8]) -> OsString {
        let text = String::from_utf8_lossy(word);
        let option = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or_default();
        let is_in = |names: &str, name: &str| names.split(' ').any(|known| known == name);
        let is_value = std::mem::replace(&mut self.awaits_value, is_in(WITH_VALUE, option));
        let is_kept = (is_value && !text.starts_with('-'))
            || is_in(PLAIN, option)
            || is_in(WITH_VALUE, option.split('=').next().unwrap_or_default())
            || is_among(WORDS, &*text);
        if is_kept { os(word) } else { HIDDEN.into() }
    }
}

/// The arguments of a compiler or a linker.
pub(super) fn of_args(args: &[OsString]) -> Vec<OsString> {
    let (mut own, mut linker, mut is_for_linker) = (Sieve::default(), Sieve::default(), false);
    let pass = |arg: &OsString| {
        let word = arg.as_encoded_bytes();
        if std::mem::replace(&mut is_for_linker, word == b"-Xlinker") {
            linker.pass(word)
        } else if let Some(words) = word.strip_prefix(b"-Wl,") {
            let words = words.split(|&byte| byte == b',').map(|word| linker.pass(word));
            Vec::from_iter(["-Wl".into()].into_iter().chain(words)).join(OsStr::new(","))
        } else if is_for_linker {
            arg.clone()
        } else {
            own.pass(word)
        }
    };
    args.iter().map(pass).collect()
}

/// A program and its arguments.
pub(super) fn of_command(words: &[OsString]) -> Vec<OsString> {
    words.split_first().map_or(Vec::new(), |(program, args)| [vec![program.clone()], of_args(args)].concat())
}

/// A variable's value. Only those that hold flags change.
pub(super) fn of_variable(name: &OsStr, value: &OsStr) -> OsString {
    let hide = match name.as_encoded_bytes() {
        b"CC" | b"CXX" | b"CUDACXX" => of_command,
        _ if fits("*FLAGS*", name) => of_args,
        _ => return value.to_owned(),
    };
    os(&line(&hide(&super::tools::shell_words(value))))
}

/// The text that splits into these words again.
pub(super) fn line(words: &[OsString]) -> Vec<u8> {
    shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes())).unwrap_or_default()
}
