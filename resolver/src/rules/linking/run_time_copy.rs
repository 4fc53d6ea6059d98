//! `link-run-time-copy`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::link::dir_option;
use super::providers::{Places, may_be_loaded};
use super::run_path_missing::ways_to_load;
use super::{Edit, Flaw, Link};
use crate::resolve::exposure;
use crate::rules::loading::describe;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::Attempt;
use crate::search::dynamic::{DynamicLoaders, Fault, Problem, Process};
use crate::text::{join, shell_line};

pub(super) const RULE: Rule = Rule {
    code: "link-run-time-copy",
    title: "The linked program will load a copy of a library that does not fit",
    explanation: "\
The dynamic loader searches anew, and `LD_LIBRARY_PATH` comes before a `RUNPATH`. With a copy that has no symbol
versions the program runs, and prints \"no version information available\". With an older copy it does not start, or
stops at the first call of a missing function. Only then is an `RPATH` proposed, since that overrides the variable.",
    symptoms: &[symptom::VERSION_NOT_FOUND, symptom::NO_VERSION_INFORMATION],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let (host, Some(call), Some(program)) = (&survey.host, &link.call, &link.program) else { return Vec::new() };
    let flaw = |fault: &Fault| {
        let is_only_noisy = fault.problem == Problem::Unversioned;
        let finding = Finding::warning(format!("at run time, {}", describe(program, fault)))
            .with_evidence(is_only_noisy.then(|| "it will print: no version information available".into()));
        let advice = "install a copy of that library that has what is missing";
        let cure = program.suspects(fault).into_iter().filter_map(|suspect| program.origin_of(suspect)).find_map(
            |(name, winner)| {
                let cures = |path: &PathBuf| {
                    host.elf(path).is_ok_and(|elf| fault.is_cured_by(&elf)) && may_be_loaded(host, path)
                };
                Some((winner, host.absolute(Places::new(survey, link, call).files(name).into_iter().find(cures)?)))
            },
        );
        let Some((winner, better)) = cure else { return Flaw::new(finding, [], advice) };
        let finding = finding
            .because(format!("{} wins through {}", winner.path.display(), winner.source))
            .because(format!("a better copy is {}", better.display()))
            .with_fixes([variable_fix(survey, program, winner, &better)]);
        let first = |words: Vec<OsString>| Edit {
            summary: format!("add {} at the start", shell_line(&words)),
            line: link.line.prepend(&words),
        };
        let (dir, view) = exposure::run_dir(host, &better);
        let forced = ways_to_load(&better, &dir, fault.requester).into_iter().filter(|_| !is_only_noisy);
        let ways = [dir_option("-rpath", &dir)].into_iter().chain(forced);
        Flaw { view, ..Flaw::new(finding, ways.map(first), advice) }
    };
    program.faults.iter().map(flaw).collect()
}

/// The winner's directory leaves `LD_LIBRARY_PATH` only if the program needs nothing else from there.
fn variable_fix(survey: &Survey, program: &Program, winner: &Attempt, better: &Path) -> Fix {
    let host = &survey.host;
    let starts_with = |dirs: Vec<PathBuf>| {
        let host = host.with_variables([("LD_LIBRARY_PATH".into(), Some(join(dirs)))]);
        let (path, elf) = (program.process.path(Process::PROGRAM), program.elf(Process::PROGRAM));
        let process = DynamicLoaders::new(&host).start(path, elf.clone());
        process.startup.missing().next().is_none() && process.faults(&process.startup, false).is_empty()
    };
    let listed = host.list_variable("LD_LIBRARY_PATH");
    let others = listed.iter().filter(|dir| !host.same_file(host.absolute(dir), winner.dir())).cloned().collect();
    let put_first = |dir: &&Path| {
        !exposure::has_strangers(host, better) && starts_with([&[dir.to_path_buf()], &listed[..]].concat())
    };
    (fixes::stop_searching(host, winner).filter(|_| starts_with(others)))
        .or_else(|| better.parent().filter(put_first).map(|dir| fixes::prepend("LD_LIBRARY_PATH", dir)))
        .unwrap_or_else(|| fixes::prepend("LD_PRELOAD", better))
}
