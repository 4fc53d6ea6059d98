//! `link-library-not-found`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::call::LinkerCall;
use super::providers::{Places, link_name};
use super::{Flaw, Link};
use crate::Need;
use crate::formats::compiler_line::for_linker;
use crate::rules::{Finding, Judge, Part, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::{LIBRARIES, Library};
use crate::search::linker::NamedInput;
use crate::text::{attached, distinct, os};

pub(super) const RULE: Rule = Rule {
    code: "link-library-not-found",
    title: "An `-l` of the command leads to no library",
    explanation: "\
`-lNAME` looks for `libNAME.so` and `libNAME.a` in the `-L` directories and the compiler's own. It is case-sensitive,
ignores `LD_LIBRARY_PATH`, and does not see `libNAME.so.1`. A library that has no link name can be linked by its path.
So can one whose directory, given with `-L`, would change what another `-l` finds.

After `-static` or `-Wl,-Bstatic` only archives count. A loader or a driver has none, and can only be linked
dynamically.",
    symptoms: &[symptom::LINK_NAME_NOT_FOUND],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let (host, Some(call)) = (&survey.host, link.failed_call()) else { return Vec::new() };
    let places = Places::new(survey, link, call);
    let flaw = |(name, input): (&OsString, &NamedInput)| {
        let (trace, copies) = (&input.search.trace, candidates(&places, name, input.is_static));
        if let Some(flaw) =
            (input.is_static && copies.is_empty()).then(|| not_static(survey, link, call, name, input)).flatten()
        {
            return flaw;
        }
        let known =
            Library::of_file(&trace.name).filter(|_| copies.is_empty() && call.linker.command.arch == host.arch());
        let message = match trace.fatal() {
            Some(fatal) => format!("-l{} fails: {fatal}", name.display()),
            None => {
                format!("-l{} fails: {} finds no {}", name.display(), call.linker.command.kind, trace.name.display())
            }
        };
        let finding = Finding::error(message)
            .with_evidence(copies.iter().map(|path| format!("{} is installed", path.display())))
            .with_evidence(fixes::searched(host, trace))
            .short_of(Part::Libraries, known.map(Need::library));
        let edits = copies.first().into_iter().flat_map(|path| {
            let search = name.to_str().and_then(|name| call.search_option(host, name, path));
            let spellings = [call.words_for(host, path), vec![host.absolute(path).into()]];
            let swaps = spellings.into_iter().filter_map(|words| link.swap(&input.role, &words));
            search.map(|option| link.add(&[option])).into_iter().chain(swaps)
        });
        Flaw::new(finding, edits, format!("install {}, or give its directory with -L", trace.name.display()))
    };
    link.unfound().into_iter().map(flaw).collect()
}

/// What to do about `-static` and a library that has no archive.
pub(super) const LINK_DYNAMICALLY: &str =
    "leave out -static, and put the libraries that must be static between -Wl,-Bstatic and -Wl,-Bdynamic";

/// The flaw of an `-l` that asks for an archive, where a shared library is all there can be.
fn not_static(survey: &Survey, link: &Link, call: &LinkerCall, name: &OsString, input: &NamedInput) -> Option<Flaw> {
    let known = LIBRARIES.iter().find(|library| name.eq_ignore_ascii_case(library.link_name));
    let reason = known.and_then(|library| library.why_only_shared());
    let (is_all_static, kind) = (call.linker.command.is_static, call.linker.command.kind);
    let option = if is_all_static { "-static" } else { "-Bstatic" };
    let file = input.search.trace.name.display();
    let finding = Finding::error(format!("-l{} fails: after {option}, {kind} looks only for {file}", name.display()));
    if is_all_static {
        return Some(Flaw::new(finding.because(reason?), [], LINK_DYNAMICALLY));
    }
    if link.line.position(&input.role).is_none() {
        call.linker.find(name).shared()?;
        let finding =
            finding.because("the compiler adds that library after the command's own, where -Bstatic still holds");
        return Some(Flaw::new(
            finding,
            [link.add(&for_linker(&["-Bdynamic".into()]))],
            "end the static libraries with -Wl,-Bdynamic",
        ));
    }
    let finding = finding.because(reason?);
    let copy = candidates(&Places::new(survey, link, call), name, false).into_iter().next();
    let library = copy.map_or_else(|| vec![attached("-l", name)], |path| call.words_for(&survey.host, &path));
    let words =
        [for_linker(&["--push-state".into(), "-Bdynamic".into()]), library, for_linker(&["--pop-state".into()])]
            .concat();
    Some(Flaw::new(finding, link.swap(&input.role, &words), "put -Wl,-Bdynamic before it"))
}

/// The files that the user can mean, best first. `-lopencl`, `-llibOpenCL` and `-lOpenCL.so` all mean `-lOpenCL`.
fn candidates(places: &Places, name: &OsString, is_static: bool) -> Vec<PathBuf> {
    if let Some(exact) = name.as_encoded_bytes().strip_prefix(b":") {
        return places.files(os(exact));
    }
    let name = name.to_string_lossy();
    let file = format!("lib{}", name.strip_prefix("lib").unwrap_or(&name));
    let bare = link_name(Path::new(&file)).unwrap_or(&file["lib".len()..]);
    let known = LIBRARIES.iter().map(|library| library.link_name).find(|known| known.eq_ignore_ascii_case(bare));
    let archive = format!("{bare}_static");
    let names = [Some(&*name), Some(bare), known, is_static.then_some(&*archive)].into_iter().flatten();
    let copies = names.flat_map(|name| places.copies(name, is_static)).map(|copy| copy.path);
    distinct(copies, PathBuf::clone)
}
