//! The options of the build variables that change which files a linker takes.

use crate::Host;
use crate::rules::Fix;

/// Those with which only archives are taken.
pub(super) const STATIC: &[&str] = &["-static", "--static", "-static-pie", "-Wl,-static", "-Wl,--static"];
/// Those that choose another word size.
pub(super) const WORD_SIZE: &[&str] = &["-m32", "-mx32", "-m64"];

/// Which variables hold one of these options, a line each, and the fix that takes it out of them all.
pub(super) fn set_by(host: &Host, options: &[&str]) -> (Vec<String>, Option<Fix>) {
    let holder = |name: &str| {
        let words = host.flags_variable(name);
        let held = Vec::from_iter(options.iter().copied().filter(|option| words.iter().any(|word| word == option)));
        let option = held.first()?;
        // The other flags may hold a secret, so the command does not spell them out.
        let edits: String = held.iter().map(|option| format!("s/ {option} / /g; ")).collect();
        let command = format!("export {name}=\"$(printf ' %s ' \"${name}\" | sed '{edits}s/^ //; s/ $//')\"");
        Some((format!("{name} holds {option}"), Fix::command(format!("take {option} out of {name}"), command)))
    };
    let (lines, fixes): (Vec<_>, Vec<_>) = ["CC", "CFLAGS", "LDFLAGS"].into_iter().filter_map(holder).unzip();
    (lines, fixes.into_iter().reduce(Fix::and_then))
}
