//! `ld-cache-stale`

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::formats::elf::ElfKind;
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::Source;
use crate::search::dynamic::Lookup;

pub(super) const RULE: Rule = Rule {
    code: "ld-cache-stale",
    title: "A library is installed, but ld.so.cache does not know it",
    explanation: "\
glibc's dynamic loader never reads `/etc/ld.so.conf`. It reads the cache that `ldconfig` makes from it, so a library
in a listed directory stays invisible until `ldconfig` runs. An entry for a file that is gone hides the other copies
too: the loader goes on to its default directories, not to the next entry.

A stale cache that changes no search is not reported.",
    symptoms: &[symptom::LIBRARY_NOT_FOUND, symptom::NO_PLATFORM],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |lookup: &Lookup| {
        let trace = &lookup.trace;
        let reads_cache =
            trace.attempts.iter().any(|attempt| attempt.source == Source::BuiltIn) && !program.process.loader.is_musl();
        let copy = uncached(survey, program, &trace.name).filter(|_| reads_cache && trace.fatal().is_none())?;
        let dir = copy.parent()?;
        let gone = trace.attempts.iter().find(|attempt| attempt.source == Source::Cache);
        // Its severity is that of the failure which it explains.
        let finding = Finding::note(format!("ld.so.cache is out of date, and does not list {}", copy.display()))
            .because(format!("/etc/ld.so.conf lists {}, but ldconfig has not run since", dir.display()))
            .with_evidence(
                gone.map(|attempt| format!("the cache lists {}, which {}", attempt.path.display(), attempt.outcome)),
            )
            .with_fixes(fixes::expose_file(host, &copy).filter(|_| copy.ends_with(&trace.name)))
            .with_fixes([Fix::command("rebuild the cache", format!("{}ldconfig", fixes::sudo(host))).as_root()]);
        Some(finding.caused_by(Cause::Missing(trace.name.clone())))
    };
    program.loads().flat_map(|load| load.missing()).filter_map(finding).collect()
}

/// The file that `ldconfig` would list as `name`. It goes by sonames, and makes their links itself.
fn uncached(survey: &Survey, program: &Program, name: &OsStr) -> Option<PathBuf> {
    let (host, name) = (&survey.host, name.to_str().filter(|name| name.starts_with("lib") && name.contains(".so"))?);
    let is_listed_as_name = |path: &PathBuf| {
        host.elf(path).is_ok_and(|elf| {
            let is_link_name = |soname: &OsStr| {
                name.ends_with(".so") && path.ends_with(name) && soname.to_string_lossy().starts_with(name)
            };
            let has_name = elf
                .dynamic
                .soname
                .as_deref()
                .map_or(path.ends_with(name), |soname| soname == name || is_link_name(soname));
            has_name && elf.arch == program.process.loader.arch && elf.kind == ElfKind::Library
        })
    };
    let in_dir = |dir: &PathBuf| [vec![dir.join(name)], host.glob(dir, &format!("{name}.*"))].concat();
    host.ld_conf_dirs().iter().flat_map(in_dir).find(is_listed_as_name)
}
