//! `pocl-cache-closed`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Host;
use crate::rules::devices::Runtime;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Severity, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::is_pocl;
use crate::text::fits;

pub(super) const RULE: Rule = Rule {
    code: "pocl-cache-closed",
    title: "PoCL cannot write its kernel cache",
    explanation: "\
PoCL compiles each kernel in `POCL_CACHE_DIR`, or else below `XDG_CACHE_HOME`, `$HOME/.cache` or, with no `HOME`,
`/tmp`. It does so even with `POCL_KERNEL_CACHE=0`. If it cannot make that directory it lists no device, and if it cannot
write there every build fails. Service accounts often have no home that they can write.

PoCL runs the code in its cache, so nobody else should be able to write there. The cache is not judged with `--root` or
`--user`, since the variables of that system or account are unknown.",
    symptoms: &[
        symptom::NO_OPENCL_DEVICE,
        symptom::KERNEL_BUILD_FAILED,
        Symptom::of("opencl", &["could not create top directory", "pocl_cache_init_topdir"]),
    ],
    judge: Judge::Program(judge),
};

const CACHE_DIR: &str = "POCL_CACHE_DIR";
/// The permission bits that let a group or everyone write.
const SHARED: u32 = 0o022;

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |runtime: Runtime| {
        let path = program.process.path(runtime.object);
        let (cache, origin) = is_pocl(path).then(|| closed_cache(host))??;
        host.mentions(path, CACHE_DIR).then_some(())?;
        let message = match cache.as_os_str().is_empty() {
            true => format!("PoCL has no kernel cache: {CACHE_DIR} is empty"),
            false => format!("PoCL cannot write its kernel cache, {}", cache.display()),
        };
        let finding = runtime
            .lost(message)
            .because(format!("{origin} decides where that is"))
            .because("programs will see: no device, a failed build or an abort")
            .with_fixes([private_cache(host)]);
        Some(Finding { severity: Severity::Warning, ..finding })
    };
    Runtime::all(survey, program).into_iter().filter_map(finding).collect()
}

/// The directory in which PoCL would keep kernels and what chooses it, if the user is known not to be able to use it.
pub fn closed_cache(host: &Host) -> Option<(PathBuf, &'static str)> {
    let is_kept = host.variable("POCL_KERNEL_CACHE").is_none_or(|value| fits("1*", value));
    let leaf = if is_kept { "pocl/kcache" } else { "pocl/uncached" };
    let (cache, origin) = match (host.variable(CACHE_DIR), host.path_variable("XDG_CACHE_HOME"), host.variable("HOME"))
    {
        (Some(own), ..) => (own.into(), CACHE_DIR),
        (_, Some(caches), _) => (caches.join(leaf), "XDG_CACHE_HOME"),
        // An empty HOME stands for the root directory.
        (.., Some(home)) => (PathBuf::from(OsString::from_iter([home, "/.cache".as_ref()])).join(leaf), "HOME"),
        _ => (Path::new("/tmp").join(leaf), "the lack of HOME"),
    };
    (!host.may_fill(&cache)? || cache.as_os_str().is_empty()).then_some((cache, origin))
}

/// Prefers a place that lasts: the one that systemd gives a service, or the home. Never a guessable name in `/tmp`.
fn private_cache(host: &Host) -> Fix {
    let lasting = [("CACHE_DIRECTORY", "pocl"), ("HOME", ".cache/pocl")].into_iter().find_map(|(name, below)| {
        let cache = host.path_variable(name).filter(|dir| dir.is_absolute())?.join(below);
        let nearest = cache.ancestors().find_map(|dir| host.stat(dir).ok())?;
        (nearest.uid == host.identity().uid && nearest.mode & SHARED == 0 && host.may_fill(&cache)?).then_some(cache)
    });
    let temporary = host.path_variable("TMPDIR").unwrap_or(Path::new("/tmp"));
    match lasting {
        Some(cache) => fixes::set(CACHE_DIR, cache, "give PoCL a cache that you can write"),
        None if host.is_dir(temporary) && host.may_fill(temporary) == Some(true) => {
            Fix::command("give PoCL a private temporary cache", format!("export {CACHE_DIR}=\"$(mktemp -d)\""))
        }
        None => Fix::advice(format!("set {CACHE_DIR} to a directory that this account alone can write")),
    }
}
