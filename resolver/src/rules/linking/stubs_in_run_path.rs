//! `link-stubs-in-run-path`

use std::path::PathBuf;

use super::providers::is_stub_dir;
use super::{Edit, Flaw, Link};
use crate::rules::{Finding, Judge, Rule, Survey, symptom};

pub(super) const RULE: Rule = Rule {
    code: "link-stubs-in-run-path",
    title: "A directory of stubs is in the run path",
    explanation: "\
A toolkit's `stubs` directory lets a program link on a machine without a driver. Its functions only return errors. In
a run path it comes before the real driver, so the program finds no GPU on any machine where a stub has its run-time
name. The directory belongs in `-L` alone.",
    symptoms: &[symptom::CUDA_STUB],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let run_path = link.call.iter().filter(|_| link.succeeds()).flat_map(|call| &call.linker.command.run_path);
    let flaw = |stubs: &PathBuf| {
        let summary = format!("take {} out of the run path", stubs.display());
        let finding =
            Finding::warning(format!("the run path holds {}, whose libraries are only for linking", stubs.display()));
        let line = link.line.without_run_path(|dir| dir == stubs);
        // GNU ld may have found a library's dependency there.
        let for_linking = line.append(&super::link::dir_option("-rpath-link", stubs));
        let edits = [
            Edit { summary: summary.clone(), line },
            Edit { summary: format!("{summary}, and give it with -rpath-link"), line: for_linking },
        ];
        Flaw::new(finding, edits, format!("{summary} that the compiler or its wrapper adds"))
    };
    run_path.filter(|dir| is_stub_dir(&survey.host, dir)).map(flaw).collect()
}
