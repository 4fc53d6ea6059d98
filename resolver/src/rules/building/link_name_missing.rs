//! `link-name-missing`

use std::path::Path;

use super::link_mode;
use crate::Host;
use crate::formats::icd_loader::{IcdLoader, LoaderKind};
use crate::rules::finding::Cause;
use crate::rules::multiarch::install_for;
use crate::rules::{Build, Finding, Fix, Judge, Part, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::OPENCL;
use crate::sdk::{LibraryCopy, packages};
use crate::search::Trace;
use crate::text::quote;

pub(super) const RULE: Rule = Rule {
    code: "link-name-missing",
    title: "The linker finds no library to link",
    explanation: "\
`-lOpenCL` looks for `libOpenCL.so` and `libOpenCL.a`, never for `libOpenCL.so.1`. Distributions keep that link name
in a development package, and wheels leave it out. The linker does not read `LD_LIBRARY_PATH` or `ld.so.cache` for
`-l`, so a library that programs can load is not always one that they can link.

With `-static` only archives count, and a loader or a driver has none. With `-m32` or a cross compiler, only libraries
of that architecture count.",
    symptoms: &[symptom::LINK_NAME_NOT_FOUND],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let (host, library, trace) = (&survey.host, build.library, &build.search.trace);
    // A root variable implies a need, but a toolkit that only runs programs is no fault.
    if trace.found().is_some() || trace.fatal().is_some() || !(build.need.stated || library == OPENCL) {
        return Vec::new();
    }
    if !build.linker.command.is_static {
        return vec![no_link_name(survey, build, trace)];
    }
    let mut dynamic = build.linker.clone();
    dynamic.command.is_static = false;
    let shared = dynamic.find(library.link_name).trace;
    let (holders, fix) = link_mode::set_by(host, link_mode::STATIC);
    let (name, kind) = (library.link_name, dynamic.command.kind);
    let finding = Finding::error(format!("-l{name} fails: with -static, {kind} looks only for lib{name}.a"))
        .with_evidence(holders)
        .with_evidence(library.why_only_shared())
        .with_evidence(shared.found().map(|path| format!("a dynamic link would take {}", path.display())))
        .with_fixes([fix.unwrap_or_else(|| Fix::advice("link dynamically"))]);
    let is_also_missing = shared.found().is_none() && shared.fatal().is_none();
    [finding].into_iter().chain(is_also_missing.then(|| no_link_name(survey, build, &shared))).collect()
}

fn no_link_name(survey: &Survey, build: &Build, trace: &Trace) -> Finding {
    let (host, library) = (&survey.host, build.library);
    let (link_file, arch) = (library.link_file(), build.linker.command.arch);
    let inventory = survey.inventory();
    let mut linkable = inventory.copies_to_link(&link_file, arch);
    let stubs = inventory.installs.iter().flat_map(|install| {
        let paths = install.stub_dirs().into_iter().map(|dir| dir.join(&link_file));
        paths.filter_map(|path| Some(LibraryCopy { elf: host.elf(&path).ok()?, path, install: Some(install.clone()) }))
    });
    linkable.extend(stubs);
    linkable.retain(|copy| copy.elf.arch == arch && inventory.meets(&build.need, library, &copy.path));
    let mut nameless = inventory.copies_to_link(library.file_pattern(), arch);
    nameless.sort_by_key(|copy| !inventory.meets(&build.need, library, &copy.path));
    nameless.retain(|copy| !host.exists(copy.path.with_file_name(&link_file)));
    let search_there = linkable.first().map(|copy| fixes::search_beside(host, "LIBRARY_PATH", &copy.path));
    let is_searched = |copy: &&LibraryCopy| {
        trace.attempts.iter().any(|attempt| copy.path.parent().is_some_and(|dir| host.same_file(dir, attempt.dir())))
    };
    let add_name = nameless.iter().find(is_searched).map(|copy| link(host, &copy.path, &link_file));
    let fitting = nameless.iter().find(|copy| inventory.meets(&build.need, library, &copy.path));
    let name_file = fitting.map(|copy| Fix::advice(format!("link {} by its path", copy.path.display())));
    let package = (library == OPENCL).then(|| {
        let is_khronos = nameless
            .iter()
            .find(is_searched)
            .is_some_and(|copy| IcdLoader::identify(&copy.elf).kind == LoaderKind::Khronos);
        install_for(host, if is_khronos { &packages::KHRONOS_LOADER_DEV } else { &packages::LOADER_DEV }, arch)
    });
    let is_foreign = arch != host.arch();
    let for_arch = if is_foreign { format!(" for {arch}") } else { String::new() };
    let (holders, go_native) =
        if is_foreign { link_mode::set_by(host, link_mode::WORD_SIZE) } else { Default::default() };
    let mut repairs: Vec<_> = [search_there.or(name_file), package, add_name].into_iter().flatten().collect();
    if repairs.is_empty() {
        repairs.push(Fix::advice(format!("install an SDK that has {link_file}{for_arch}")));
    }
    repairs.extend(go_native);
    let finding = Finding::error(format!(
        "-l{} fails: {} finds no {link_file}{for_arch}",
        library.link_name, build.linker.command.kind
    ))
    .with_evidence(holders)
    .with_evidence(nameless.iter().map(|copy| format!("{copy} is installed without that link name")))
    .with_evidence(fixes::copies_are_in(&linkable))
    .with_evidence(fixes::searched(host, trace))
    .short_of(Part::Libraries, (!is_foreign).then(|| build.need.clone()));
    finding.with_fixes(repairs).caused_by(Cause::Missing(link_file.into()))
}

fn link(host: &Host, library: &Path, link_file: &str) -> Fix {
    let link = library.with_file_name(link_file);
    let force = if host.link_target(&link).is_some() { "f" } else { "" };
    let target = quote(library.file_name().unwrap_or_default());
    fixes::edit(host, &link, "add the link name", |sudo| format!("{sudo}ln -s{force} {target} {}", quote(&link)))
}
