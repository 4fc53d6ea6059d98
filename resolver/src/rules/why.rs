//! How each of the four searches answers for one library, header or function.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Program, Survey};
use crate::Need;
use crate::formats::elf::{Elf, SymbolName};
use crate::formats::is_opencl_function;
use crate::sdk::catalog::{LIBRARIES, Library, OPENCL};
use crate::search::dynamic::Process;
use crate::search::icd::{Origin, Status};
use crate::search::linker::LinkInput;
use crate::search::{Attempt, Outcome, Source, Trace};
use crate::text::{fits, os};

/// One of the four searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Search {
    Headers,
    Linker,
    DynamicLoader,
    IcdLoader,
}

/// What one search does with a name.
pub struct Answer {
    /// Which search.
    pub search: Search,
    /// Every place that it tries.
    pub trace: Trace,
    /// What else there is to know about the result.
    pub detail: Option<String>,
}

/// Explains `name`: a header, a soname, a link name, or a function. Run-time searches are made in `program`, or else
/// in one with no run path.
pub fn explain(survey: &Survey, name: &OsStr, program: Option<&Program>) -> Vec<Answer> {
    let bytes = name.as_encoded_bytes();
    if fits("*.h", name) || fits("*.hpp", name) {
        return vec![answer(Search::Headers, survey.include_path().find(&name.to_string_lossy()))];
    }
    if fits("*.so.*", name) {
        return at_run_time(survey, name, program);
    }
    let stem = bytes.strip_prefix(b"lib").and_then(|rest| rest.strip_suffix(b".so").or(rest.strip_suffix(b".a")));
    let link_name = stem.or(bytes.strip_prefix(b"-l"));
    let need = name.to_str().and_then(|name| name.parse::<Need>().ok());
    let is_bare = link_name.is_none() && need.is_none();
    let link_name = need.map_or_else(|| os(link_name.unwrap_or(bytes)), |need| need.linked_library().link_name.into());
    let linked = survey.linker().find(&link_name);
    if let Some(answers) =
        (is_bare && linked.trace.found().is_none()).then(|| function(survey, bytes, program)).flatten()
    {
        return answers;
    }
    let known = Library::of_file(&linked.trace.name);
    let soname = linked
        .shared()
        .and_then(|(_, elf)| elf.dynamic.soname.clone())
        .or(known.and_then(|known| known.soname).map(OsString::from));
    let headers = known.map(|known| answer(Search::Headers, survey.include_path().find(known.header)));
    let loaded = at_run_time(survey, soname.as_ref().unwrap_or(&linked.trace.name), program);
    let detail = Some(format!("the linker is {}", survey.linker().command.kind));
    headers.into_iter().chain([Answer { search: Search::Linker, trace: linked.trace, detail }]).chain(loaded).collect()
}

fn answer(search: Search, trace: Trace) -> Answer {
    Answer { search, trace, detail: None }
}

/// The dynamic loader's search, and the ICD loader's if `name` is that loader or one of its drivers.
fn at_run_time(survey: &Survey, name: &OsStr, program: Option<&Program>) -> Vec<Answer> {
    let any = survey.program(&Need::library(OPENCL));
    let in_program = program.and_then(|program| {
        let lookup = program.loads().flat_map(|load| &load.lookups).find(|lookup| lookup.trace.name == name)?;
        Some(Answer {
            search: Search::DynamicLoader,
            trace: (*lookup.trace).clone(),
            detail: Some(format!("{} asks for it", program.name(lookup.requester))),
        })
    });
    let opened = || {
        let mut process =
            program.map_or_else(|| survey.loaders.start_linking([""; 0]), |program| program.process.clone());
        let load = process.dlopen(name, Process::PROGRAM);
        answer(
            Search::DynamicLoader,
            load.lookups.first().map_or_else(|| Trace::new(name), |lookup| (*lookup.trace).clone()),
        )
    };
    let drivers = program.unwrap_or(&any).icd.as_ref().and_then(|icd| {
        let is_loader = Library::of_file(name) == Some(OPENCL);
        let is_named = |library: &OsStr| {
            Path::new(library)
                .file_name()
                .is_some_and(|file| file.as_encoded_bytes().starts_with(name.as_encoded_bytes()))
        };
        let entries = icd.entries.iter().filter(|entry| is_loader || entry.registration.meant().is_some_and(is_named));
        let attempts = entries.map(|entry| Attempt {
            path: entry.path().unwrap_or(Path::new(entry.library().unwrap_or_default())).to_owned(),
            source: match &entry.registration.origin {
                Origin::File(file) => Source::Config(file.clone()),
                Origin::Variable(variable) => Source::Variable(variable),
            },
            outcome: if entry.status == Status::Loads {
                Outcome::Found
            } else {
                Outcome::Unsuitable(format!("is passed over: its entry {}", entry.reason()))
            },
        });
        let mut attempts: Vec<_> = attempts.collect();
        attempts.sort_by_key(|attempt| attempt.outcome == Outcome::Found);
        let detail = Some(format!("{} reads {}", icd.loader, icd.registry.path.display()));
        (is_loader || !attempts.is_empty()).then(|| Answer {
            search: Search::IcdLoader,
            trace: Trace { name: "drivers".into(), attempts },
            detail,
        })
    });
    [in_program.unwrap_or_else(opened)].into_iter().chain(drivers).collect()
}

/// Which header declares a function, and which linked and loaded libraries define it. `None` if it seems to be none.
fn function(survey: &Survey, name: &[u8], program: Option<&Program>) -> Option<Vec<Answer>> {
    let symbol = SymbolName::new(name);
    let text = String::from_utf8_lossy(name);
    let is_opencl = is_opencl_function(name);
    let has_it = |library: &&&Library| {
        let copies = survey.inventory().copies(library.file_pattern(), survey.host.arch());
        copies.iter().any(|copy| copy.elf.symbols().defines_default(&symbol))
    };
    let library = if is_opencl { Some(OPENCL) } else { LIBRARIES.iter().find(has_it).copied() };
    let try_library = |answer: &mut Answer, attempt: &Attempt, elf: &Elf| {
        let symbols = elf.symbols();
        answer.detail = symbols.node_of(&symbol).map(|node| format!("its version is {node}"));
        let outcome = if symbols.defines_default(&symbol) {
            Outcome::Found
        } else {
            Outcome::Unsuitable("does not define it".into())
        };
        answer.trace.record(attempt.path.clone(), &attempt.source, outcome)
    };
    let unanswered = |search| answer(search, Trace::new(os(name)));
    let mut answers = Vec::new();
    if let Some(headers) = survey.cl_headers().filter(|_| is_opencl) {
        let levels = headers.with_extensions(&survey.host, survey.include_path());
        let from = levels
            .iter()
            .find(|(_, functions)| functions.iter().any(|function| **function == *text))
            .map(|(level, _)| level);
        let mut answer = Answer {
            detail: from.map(|level| format!("it is declared from OpenCL {level} on")),
            ..unanswered(Search::Headers)
        };
        let outcome = from.map_or(Outcome::Unsuitable("does not declare it".into()), |_| Outcome::Found);
        answer.trace.record(headers.path.with_file_name(""), &Source::Compiler, outcome);
        answers.push(answer);
    }
    if let Some(library) = library {
        let (linked, mut answer) = (survey.linker().find(library.link_name), unanswered(Search::Linker));
        if let (Some(winner), Some(LinkInput::Shared(_, elf))) = (linked.trace.winner(), linked.inputs.first()) {
            try_library(&mut answer, winner, elf);
        }
        answers.push(answer);
    }
    let any = library.map(|library| survey.program(&Need::library(library)));
    let (program, mut answer) = (program.or(any.as_deref())?, unanswered(Search::DynamicLoader));
    let mut loaded =
        program.process.startup.lookups.iter().filter_map(|lookup| lookup.trace.winner().zip(lookup.object));
    let is_defined = loaded.any(|(winner, object)| try_library(&mut answer, winner, program.elf(object)));
    answers.push(answer);
    (library.is_some()
        || is_defined
        || program.elf(Process::PROGRAM).symbols().imports().any(|import| import.name.bytes == name))
    .then_some(answers)
}

impl Search {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Search::Headers => "headers",
            Search::Linker => "linker",
            Search::DynamicLoader => "dynamic-loader",
            Search::IcdLoader => "icd-loader",
        }
    }
}
