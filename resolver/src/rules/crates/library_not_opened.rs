//! `crate-library-not-opened`

use std::ffi::OsString;
use std::path::Path;

use crate::crates::{Crate, Demands, Opened};
use crate::rules::{Finding, Fix, Judge, Part, Rule, Severity, Survey, Symptom, fixes, symptom};
use crate::sdk::nvidia::driver;
use crate::search::Attempt;
use crate::search::dynamic::Process;
use crate::text::{distinct, list};

pub(super) const RULE: Rule = Rule {
    code: "crate-library-not-opened",
    title: "A crate opens a library under names that lead to no usable copy",
    explanation: "\
Some crates link nothing, and try a fixed list of names at run time. The build then passes anywhere, and the program
stops at its first call if the installed library has another major version or is on no search path. They try the
bare `.so` first, so a toolkit's stub on `LD_LIBRARY_PATH` wins over the real library.

It is a warning where the program may never call the library, as when only default features ask for it.",
    symptoms: &[symptom::CUDA_STUB, symptom::NOT_OPENED, Symptom::of("rocm", &["could not load HIP library"])],
    judge: Judge::CrateRun(judge),
};

fn judge(survey: &Survey, it: &Crate, demands: &Demands) -> Vec<Finding> {
    let finding = |opened: &Opened| {
        let severity = if opened.is_required { Severity::Error } else { Severity::Warning };
        let finding = match opened.candidates.iter().find_map(|name| open(survey, name)) {
            Some(winner) if driver::is_stub(&survey.host, &winner.path) => stub(survey, it, &winner),
            // A missing driver is reported for the crate's need of it.
            None if !opened.library.is_driver => {
                not_found(survey, it, opened).short_of(Part::Libraries, [demands.need_of(opened.library)])
            }
            _ => return None,
        };
        Some(Finding { severity, ..finding })
    };
    demands.opens.iter().filter_map(finding).collect()
}

fn open(survey: &Survey, name: &OsString) -> Option<Attempt> {
    let load = survey.loaders.start_linking(None::<OsString>).dlopen(name, Process::PROGRAM);
    load.lookups.first().filter(|_| load.missing().next().is_none())?.trace.winner().cloned()
}

fn stub(survey: &Survey, it: &Crate, winner: &Attempt) -> Finding {
    let advice = || Fix::advice(format!("take {} off the dynamic loader's path", winner.dir().display()));
    Finding::error(format!("{it} opens {}, which is a stub for linking", winner.path.display()))
        .because(format!("it wins through {}", winner.source))
        .with_fixes([fixes::stop_searching(&survey.host, winner).unwrap_or_else(advice)])
}

fn not_found(survey: &Survey, it: &Crate, opened: &Opened) -> Finding {
    let (host, library) = (&survey.host, opened.library);
    let names = distinct(opened.candidates.iter().filter_map(|name| Path::new(name).file_name()), |name| *name);
    let copies = survey.inventory().copies(format!("{}*", library.link_file()), host.arch());
    let reachable = names.iter().find_map(|name| survey.inventory().copies(name, host.arch()).into_iter().next());
    let fix = match (reachable.as_ref().and_then(|copy| fixes::expose(&survey.host, copy)), copies.first()) {
        (Some(fix), _) => fix,
        (None, Some(copy)) => Fix::advice(format!(
            "build {} for the release of {}, or install that library's development files",
            it.name(),
            copy.path.display()
        )),
        (None, None) => Fix::advice(format!("install {}", library.name)),
    };
    Finding::error(format!("{it} cannot open {}", library.name))
        .because(format!("it tries {}", list(names.iter().map(|name| name.to_string_lossy()))))
        .with_evidence(fixes::copies_are_in(&copies))
        .with_fixes([fix])
}
