//! `crate-library-not-linked`

use std::path::PathBuf;

use crate::crates::{Crate, Demands, Steering, library_linked_as};
use crate::rules::{Finding, Fix, Judge, Part, Rule, Survey, fixes, symptom};
use crate::text::{distinct, list};

pub(super) const RULE: Rule = Rule {
    code: "crate-library-not-linked",
    title: "A library that a crate links is in none of the directories that it names",
    explanation: "\
A build script gives the linker a few directories below the roots that it knows. A toolkit elsewhere, or one without
the development files, fails only at the end of the build. `cudarc` ignores its usual roots once any of `CUDA_HOME`,
`CUDA_PATH`, `CUDA_ROOT`, `CUDA_TOOLKIT_ROOT_DIR` and `CUDNN_LIB` is set.",
    symptoms: &[symptom::LINK_NAME_NOT_FOUND],
    judge: Judge::CrateBuild(judge),
};

fn judge(survey: &Survey, it: &Crate, demands: &Demands) -> Vec<Finding> {
    if demands.lookups.iter().any(|lookup| !lookup.is_found) {
        return Vec::new();
    }
    let searches =
        distinct(demands.links.iter().copied(), |name| *name).into_iter().map(|name| (name, survey.link(name).1));
    let (missing, searches): (Vec<_>, Vec<_>) = searches.filter(|(_, search)| search.trace.found().is_none()).unzip();
    if missing.is_empty() {
        return Vec::new();
    }
    let host = &survey.host;
    let is_in =
        |name: &str, dir: &PathBuf| ["so", "a"].iter().any(|kind| host.exists(dir.join(format!("lib{name}.{kind}"))));
    let installs = &survey.inventory().installs;
    let dirs: Vec<_> = installs.iter().flat_map(|it| [it.library_dirs.clone(), it.stub_dirs()].concat()).collect();
    let homes: Vec<_> = missing.iter().map(|name| dirs.iter().find(|dir| is_in(name, dir))).collect();
    let steered = demands.link_steering.and_then(|steering| {
        let Steering::Root(stack, variable) = steering else { return None };
        let install = survey.inventory().of_stack(stack).find(|install| {
            let host = host.with_variables([(variable.into(), Some(install.root.clone().into()))]);
            let dirs = it.demands(&host).link_dirs;
            demands.links.iter().all(|name| dirs.iter().any(|dir| is_in(name, dir)))
        })?;
        Some(fixes::set(variable, &install.root, format!("point {} at {install}", it.name())))
    });
    let listed = || {
        let files = missing.iter().zip(&homes).map(|(name, dir)| Some((*dir)?.join(format!("lib{name}.so"))));
        let files = distinct(files.collect::<Option<Vec<_>>>()?, |file| file.with_file_name(""));
        files.iter().map(|file| fixes::search_beside(host, "LIBRARY_PATH", file)).reduce(Fix::and_then)
    };
    let flags = list(missing.iter().map(|name| format!("-l{name}")));
    let named: Vec<_> = demands.link_dirs.iter().filter(|dir| host.is_dir(dir)).collect();
    let is_nameless =
        |name: &&str| survey.inventory().copies_to_link(format!("lib{name}.so.*"), host.arch()).into_iter().next();
    let nameless =
        missing.iter().zip(&homes).filter(|(_, home)| home.is_none()).filter_map(|(name, _)| is_nameless(name));
    let finding = Finding::error(format!("{it} links {flags}, which the linker does not find"))
        .because(match named[..] {
            [] => "its build script finds no library directory".to_owned(),
            _ => format!("its build script adds {}", list(named.iter().map(|dir| dir.display().to_string()))),
        })
        .with_evidence(searches.iter().filter_map(|search| Some(search.trace.fatal()?.to_string())))
        .with_evidence(homes.iter().flatten().map(|dir| format!("a copy is in {}", dir.display())))
        .short_of(
            Part::Libraries,
            missing.iter().filter_map(|name| library_linked_as(name)).map(|it| demands.need_of(it)),
        )
        .with_evidence(nameless.map(|copy| format!("{copy} is installed without its link name")))
        .with_fixes([steered
            .or_else(listed)
            .unwrap_or(Fix::advice(format!("install the development files for {flags}")))]);
    vec![finding]
}
