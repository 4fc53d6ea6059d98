//! `link-library-unusable`

use crate::rules::{Build, Finding, Fix, Judge, Rule, Survey, Symptom, fixes, symptom};
use crate::search::linker::LinkerKind;
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "link-library-unusable",
    title: "The library that the linker finds cannot be linked",
    explanation: "\
The first directory with a match wins, and a bad match fails the link though a good copy comes later. A file that is
not a library is read as a linker script. lld stops at a library for another architecture, where GNU ld and mold go
on.

GNU ld also opens the libraries that a library needs. It looks for those in `-rpath-link`, `-rpath`,
`LD_LIBRARY_PATH` and `ld.so.conf`, never in `-L` or `LIBRARY_PATH`.",
    symptoms: &[
        symptom::LINK_DEPENDENCY_NOT_FOUND,
        Symptom::general(&["file format not recognized", "is incompatible with elf", "skipping incompatible"]),
    ],
    judge: Judge::LinkedFile(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    bad_match(survey, build).or_else(|| unresolved(survey, build)).into_iter().collect()
}

fn bad_match(survey: &Survey, build: &Build) -> Option<Finding> {
    let fatal = build.search.trace.fatal()?;
    let copies = survey.inventory().copies_to_link(build.library.link_file(), build.linker.command.arch);
    let finding = Finding::error(format!("-l{} fails: {fatal}", build.library.link_name))
        .because(format!("{} reaches it through {}", build.linker.command.kind, fatal.source))
        .with_evidence(fixes::copies_are_in(&copies))
        .with_fixes(fixes::stop_searching(&survey.host, fatal).filter(|_| !copies.is_empty()))
        .with_fixes([Fix::advice(format!("replace or remove {}", fatal.path.display()))]);
    Some(finding)
}

fn unresolved(survey: &Survey, build: &Build) -> Option<Finding> {
    let (path, elf) = build.search.shared().filter(|_| build.linker.command.kind == LinkerKind::Bfd)?;
    let libc = build.linker.find("c").shared().map(|(path, elf)| (path.to_owned(), elf.clone()));
    let closure = build.linker.dependencies([(path.to_owned(), elf.clone())].into_iter().chain(libc).collect());
    let undefined = Some(closure.undefined(0)).filter(|undefined| !undefined.is_empty())?;
    let mut finding = Finding::error(format!(
        "-l{} fails: {} has undefined references to {}",
        build.library.link_name,
        path.display(),
        list(undefined)
    ));
    for trace in closure.searches.iter().map(|search| &search.trace).filter(|trace| trace.found().is_none()) {
        let beside = Some(path.with_file_name(&trace.name)).filter(|beside| survey.host.exists(beside));
        let copy =
            beside.or_else(|| Some(survey.inventory().copies_to_link(&trace.name, elf.arch).into_iter().next()?.path));
        finding = finding
            .because(format!("it needs {}, which GNU ld does not find", trace.name.display()))
            .with_evidence(copy.iter().map(|copy| format!("a copy is {}", copy.display())))
            .with_fixes(copy.as_deref().and_then(|path| fixes::expose_file(&survey.host, path)));
    }
    Some(finding.with_fixes([Fix::advice(format!("install what {} needs, or link another copy", path.display()))]))
}
