//! `link-run-path-missing`

use std::ffi::OsString;
use std::path::Path;

use super::link::dir_option;
use super::providers::{Places, may_be_loaded};
use super::{Flaw, Link};
use crate::formats::compiler_line::for_linker;
use crate::resolve::exposure;
use crate::rules::{Finding, Judge, Rule, Survey, fixes, symptom};
use crate::search::dynamic::{Lookup, ObjectId, Process};

pub(super) const RULE: Rule = Rule {
    code: "link-run-path-missing",
    title: "The linked program will not find a library when it starts",
    explanation: "\
`-L` serves the linker alone. For the dynamic loader, a library outside the system's directories needs a run path,
which `-Wl,-rpath,DIR` records, or `LD_LIBRARY_PATH`. A `RUNPATH` serves only the program's own libraries, so a library
that another one needs takes an `RPATH`, or has to be linked directly.

A directory that also holds another stack's library or `libstdc++` would change those too. The run path then names a
view, which holds links to the library and to what belongs with it.",
    symptoms: &[symptom::LIBRARY_NOT_FOUND],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let (host, Some(call), Some(program)) = (&survey.host, &link.call, &link.program) else { return Vec::new() };
    let flaw = |lookup: &Lookup| {
        let name = &lookup.trace.name;
        let linked = call.closure.libraries.iter().filter(|(_, elf)| elf.dynamic.soname.as_ref() == Some(name));
        let beside_linked = linked.flat_map(|(path, _)| [host.absolute(path), host.real_path(path)]);
        let copies =
            beside_linked.map(|path| path.with_file_name(name)).chain(Places::new(survey, link, call).files(name));
        let copy = copies.map(|path| host.absolute(path)).find(|path| host.exists(path) && may_be_loaded(host, path));
        let (dir, view) = copy.as_deref().map(|copy| exposure::run_dir(host, copy)).unzip();
        let view = view.flatten();
        let message = format!("{} will not find {} when it runs", program.name(lookup.requester), name.display());
        let finding = Finding::warning(message)
            .with_evidence(copy.iter().map(|path| format!("it is {}", path.display())))
            .with_evidence(fixes::searched(host, &lookup.trace))
            .with_fixes(dir.iter().filter(|_| view.is_none()).map(|dir| fixes::prepend("LD_LIBRARY_PATH", dir)));
        let ways = copy.iter().zip(&dir).flat_map(|(copy, dir)| ways_to_load(copy, dir, lookup.requester));
        let edits: Vec<_> = ways.map(|words| link.add(&words)).collect();
        Flaw { view, ..Flaw::new(finding, edits, format!("install {} where the program runs", name.display())) }
    };
    program.process.startup.missing().map(flaw).collect()
}

/// The arguments that can make a program load this library from `dir` for `requester`, mildest first.
pub(super) fn ways_to_load(library: &Path, dir: &Path, requester: ObjectId) -> Vec<Vec<OsString>> {
    let run_path = dir_option("-rpath", dir);
    let keep = for_linker(&["--push-state".into(), "--no-as-needed".into(), library.into(), "--pop-state".into()]);
    let linked = [run_path, if requester == Process::PROGRAM { Vec::new() } else { keep }].concat();
    vec![linked.clone(), [linked, for_linker(&["--disable-new-dtags".into()])].concat()]
}
