//! `link-header-not-found`

use std::path::{Path, PathBuf};

use super::{Flaw, Link};
use crate::formats::compiler_line::Role;
use crate::formats::compiler_output;
use crate::rules::{Finding, Judge, Rule, Survey, symptom};
use crate::sdk::FoundBy;
use crate::sdk::catalog::OPENCL;
use crate::text::attached;

pub(super) const RULE: Rule = Rule {
    code: "link-header-not-found",
    title: "A source includes a header that is installed where the compiler does not look",
    explanation: "\
The header is taken from the toolkit that the command's `-L` or `-I`, or a variable such as `CUDA_HOME`, chooses, and
otherwise from the first that has it. Where `-I` would also change which OpenCL headers are included, or would add a
whole prefix for their sake, the directory is given with `-idirafter`, which is searched last.",
    symptoms: &[symptom::HEADER_NOT_FOUND],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let host = &survey.host;
    let Some(header) = link.complaints().and_then(compiler_output::missing_header) else { return Vec::new() };
    let Some(dir) = include_dirs(survey, link).into_iter().find(|dir| host.exists(dir.join(header))) else {
        return Vec::new();
    };
    let has_strangers = match Path::new(header).starts_with("CL") {
        true => host.list(&dir).is_ok_and(|names| names.len() > 1),
        false => host.exists(dir.join("CL")) && link.line.position(&Role::Library(OPENCL.link_name.into())).is_some(),
    };
    let words = if has_strangers { vec!["-idirafter".into(), dir.clone().into()] } else { vec![attached("-I", &dir)] };
    let finding = Finding::error(format!("the compiler finds no {header}"))
        .because(format!("{} is installed", dir.join(header).display()));
    vec![Flaw::new(finding, [link.add(&words)], "give its directory with -I")]
}

/// Where a header may come from, best first. Once a toolkit is chosen, no other of its stack is among them.
fn include_dirs(survey: &Survey, link: &Link) -> Vec<PathBuf> {
    let (host, inventory) = (&survey.host, survey.inventory());
    let named: Vec<_> = super::providers::named_dirs(link).collect();
    let is_named = |dirs: Vec<PathBuf>| dirs.iter().any(|own| named.iter().any(|dir| host.same_file(own, dir)));
    let (mut chosen, mut others): (Vec<_>, Vec<_>) = inventory.installs.iter().partition(|install| {
        is_named([install.library_dirs.clone(), install.stub_dirs(), install.include_dirs()].concat())
    });
    chosen.extend(others.iter().filter(|install| matches!(install.found_by, FoundBy::RootVariable(_))));
    others.retain(|install| {
        let stack = install.layout.stack;
        install.header(stack.linked_library().header).is_none() || chosen.iter().all(|it| it.layout.stack != stack)
    });
    let beside = named.iter().map(|dir| host.real_path(dir).with_file_name("include"));
    let (chosen, others) =
        (chosen.iter().flat_map(|it| it.include_dirs()), others.iter().flat_map(|it| it.include_dirs()));
    chosen.chain(beside).chain(others).collect()
}
