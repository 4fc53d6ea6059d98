//! The options of the build variables that change which files a linker takes.

use std::ffi::OsString;

use crate::Host;
use crate::rules::{Fix, fixes};
use crate::text::shell_line;

/// Those with which only archives are taken.
pub(super) const STATIC: &[&str] = &["-static", "--static", "-static-pie", "-Wl,-static", "-Wl,--static"];
/// Those that choose another word size.
pub(super) const WORD_SIZE: &[&str] = &["-m32", "-mx32", "-m64"];

/// Which variables hold one of these options, a line each, and the fix that takes it out of them all.
pub(super) fn set_by(host: &Host, options: &[&str]) -> (Vec<String>, Option<Fix>) {
    let holder = |name: &str| {
        let is_one = |word: &OsString| options.iter().any(|option| word == option);
        let (held, kept): (Vec<_>, Vec<_>) = host.flags_variable(name).into_iter().partition(is_one);
        let option = held.first()?.display();
        let fix = fixes::set(name, shell_line(&kept), format!("take {option} out of {name}"));
        Some((format!("{name} holds {option}"), fix))
    };
    let (lines, fixes): (Vec<_>, Vec<_>) = ["CC", "CFLAGS", "LDFLAGS"].into_iter().filter_map(holder).unzip();
    (lines, fixes.into_iter().reduce(Fix::and_then))
}
