//! `root-variable-unusable`

use crate::rules::finding::Cause;
use crate::rules::{Build, Finding, Fix, Judge, Part, Rule, Severity, Survey, Symptom, fixes, symptom};
use crate::sdk::{Role, RootVariable};

pub(super) const RULE: Rule = Rule {
    code: "root-variable-unusable",
    title: "A variable such as CUDA_HOME names no toolkit",
    explanation: "\
Build scripts, CMake and makefiles trust `CUDA_HOME`, `CUDA_PATH`, `ROCM_PATH` and their like, and do not fall back on
another toolkit. The variable must name the root, above `bin`, `include` and `lib64`. It often outlives an upgrade, or
names one of those directories.

This is an error for the variable that counts first, when its stack is needed. Otherwise it is a warning.",
    symptoms: &[
        symptom::HEADER_NOT_FOUND,
        symptom::LINK_NAME_NOT_FOUND,
        Symptom::general(&["/bin/nvcc: no such file", "/bin/hipcc: no such file"]),
    ],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let (host, inventory, stack) = (&survey.host, survey.inventory(), build.need.stack);
    let finding = |(rank, RootVariable { name, path, .. }): (usize, RootVariable)| {
        let steers_build = rank == 0 && build.need.stated && !stack.conventional_roots().is_empty();
        let severity = if steers_build { Severity::Error } else { Severity::Warning };
        let flaw =
            host.stat(&path).map_or_else(|error| error.to_string(), |_| format!("holds no {} SDK", stack.name()));
        let mut toolkits: Vec<_> = inventory.of_stack(stack).filter(|sdk| sdk.layout.role == Role::Toolkit).collect();
        toolkits.sort_by_key(|toolkit| !path.starts_with(&toolkit.root));
        let better = toolkits.iter().find(|toolkit| build.is_served_by(survey, toolkit));
        let fix = match better {
            Some(toolkit) => fixes::set(name, toolkit.root_for(name), format!("use {toolkit}")),
            None if build.search.trace.found().is_some() || !build.need.stated => fixes::unset(name),
            None => Fix::advice(format!("install a toolkit, and set {name} to its root")),
        };
        let finding = Finding::new(severity, format!("{name} is {}, which {flaw}", path.display()))
            .with_evidence(toolkits.iter().map(|toolkit| format!("{toolkit} is in {}", toolkit.root.display())))
            .short_of(Part::Libraries, steers_build.then(|| build.need.clone()))
            .with_fixes([fix]);
        if steers_build { finding.caused_by(Cause::Missing(build.library.link_file().into())) } else { finding }
    };
    let variables = inventory.root_variables(stack).into_iter().enumerate();
    variables.filter(|(_, variable)| variable.install.is_none()).map(finding).collect()
}
