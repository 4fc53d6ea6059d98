//! `library-not-found`

use std::ffi::OsStr;

use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Part, Program, Rule, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::Library;
use crate::search::dynamic::Lookup;
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "library-not-found",
    title: "A library that a program needs is on no search path",
    explanation: "\
glibc looks in the `RPATH` of the requester and its ancestors, `LD_LIBRARY_PATH`, the requester's own `RUNPATH`,
`ld.so.cache` and its default directories. A `RUNPATH` is never inherited, so a program's does not help its libraries
to find theirs. `cargo oclenv why NAME --binary FILE` shows every place tried.",
    symptoms: &[symptom::LIBRARY_NOT_FOUND, Symptom::general(&["wrong ELF class"])],
    judge: Judge::Program(judge),
};

const PRIVILEGED: &str =
    "the program is set-user-ID, is set-group-ID or has file capabilities, so LD_LIBRARY_PATH and $ORIGIN do not apply";

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let finding = |lookup: &Lookup| {
        let message =
            format!("{} needs {}, which is not found", program.name(lookup.requester), lookup.trace.name.display());
        let finding =
            Finding::error(message).short_of(Part::Libraries, program.need_for(&survey.host, &lookup.trace.name));
        with_whereabouts(survey, program, finding, lookup)
    };
    program.process.startup.missing().map(finding).collect()
}

/// The packages that this program stands for, if a dependency's script links its library and they get no run path.
fn without_run_path(survey: &Survey, program: &Program, name: &OsStr) -> Option<String> {
    let library = Library::of_file(name).filter(|library| !program.is_real && !library.is_driver)?;
    let need = program.needs.iter().find(|need| need.linked_library() == library)?;
    let packages = &survey.request.cargo.as_ref()?.script_for(need)?.without_run_path;
    (!packages.is_empty()).then(|| list(packages.iter().map(|name| format!("`{name}`"))))
}

/// Adds to a finding where a missing library was looked for, where it is, and how to let the loader find it.
pub(in crate::rules) fn with_whereabouts(
    survey: &Survey,
    program: &Program,
    finding: Finding,
    lookup: &Lookup,
) -> Finding {
    let (host, name) = (&survey.host, &lookup.trace.name);
    let copies = program.copies(survey, name);
    let requester = program.process.path(lookup.requester);
    // A sibling of the requester, or a file on a RUNPATH that is not inherited.
    let mut nearby = program.process.objects.iter().skip(1).filter_map(|object| Some(object.path.parent()?.join(name)));
    let is_loadable =
        |path: &std::path::PathBuf| host.elf(path).is_ok_and(|elf| elf.arch == program.process.loader.arch);
    let sibling = Some(requester.with_file_name(name)).filter(is_loadable).or_else(|| nearby.find(is_loadable));
    let sibling = sibling
        .map(|path| host.absolute(path))
        .filter(|path| !copies.iter().any(|copy| host.same_file(&copy.path, path)));
    let is_searched = lookup.trace.attempts.iter().all(|attempt| attempt.source != crate::search::Source::Path);
    let is_beside = |copy: &&crate::sdk::LibraryCopy| host.same_file(&copy.path, requester.with_file_name(name));
    let best = sibling.as_deref().or(copies.iter().find(is_beside).or(copies.first()).map(|copy| copy.path.as_path()));
    let is_privileged = program.process.loader.is_secure;
    let fix = best.filter(|_| is_searched).and_then(|path| match is_privileged {
        true => Some(Fix::advice(format!("link the program with a run path that names {}", path.parent()?.display()))),
        false => fixes::expose_file(host, path),
    });
    let from_package = || fixes::install_library(host, name).filter(|_| is_searched);
    let packages = without_run_path(survey, program, name).filter(|_| best.is_some());
    finding
        .with_evidence(packages.iter().map(|it| format!("a build script's run path serves its own package, not {it}")))
        .with_evidence(is_privileged.then(|| PRIVILEGED.into()))
        .with_evidence(fixes::searched(host, &lookup.trace))
        .with_evidence(sibling.iter().map(|path| format!("a copy is {}", path.display())))
        .with_evidence(fixes::copies_are_in(&copies))
        .with_fixes([fix.or_else(from_package).unwrap_or_else(|| {
            Fix::advice(format!("install {}, or put its directory in LD_LIBRARY_PATH", name.display()))
        })])
        .with_fixes(packages.map(|it| add_run_path(&it)))
        .caused_by(Cause::Missing(name.clone()))
}

fn add_run_path(packages: &str) -> Fix {
    let init = format!("{} init", crate::own_command::words());
    Fix::advice(format!(
        "give {packages} that run path: call `add_run_path`, or run `{init}` there with the same needs"
    ))
}
