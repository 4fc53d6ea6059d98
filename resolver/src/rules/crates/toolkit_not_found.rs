//! `crate-toolkit-not-found`

use std::path::{Path, PathBuf};

use crate::Need;
use crate::crates::{Crate, Demands, Lookup, Steering};
use crate::rules::{Finding, Fix, Judge, Part, Rule, Survey, Symptom, fixes};
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "crate-toolkit-not-found",
    title: "A crate's build script does not look where the toolkit is",
    explanation: "\
Each crate has its own list of variables and directories, and no variable reaches them all. `cust_raw` ignores
`CUDA_HOME` and `CUDA_PATH` and reads `CUDA_LIBRARY_PATH`. `cudarc` and `bindgen_cuda` take `nvcc` from `PATH` alone.",
    symptoms: &[Symptom::of(
        "cuda",
        &[
            "could not find a cuda installation",
            "could not find CUDA in standard locations",
            "`nvcc --version` failed",
            "`nvcc` failed",
            "no nvcc found",
            "no CUDA 13.0+ toolkit was found",
        ],
    )],
    judge: Judge::CrateBuild(judge),
};

fn judge(survey: &Survey, it: &Crate, demands: &Demands) -> Vec<Finding> {
    let finding = |lookup: &Lookup| {
        let root = acceptable_root(survey, lookup);
        let fix = match (&root, lookup.steering) {
            (Some(root), Steering::Root(_, name)) => fixes::set(name, root, format!("point {} at it", it.name())),
            (Some(root), Steering::Programs(_)) => fixes::find_program(&survey.host, &root.join("bin/nvcc")),
            (None, _) => Fix::advice(format!("install a CUDA toolkit, or build without {}", it.name())),
        };
        Finding::error(format!("the build script of {it} finds no {}", lookup.what))
            .because(format!("it looks in {}", list(lookup.places.clone())))
            .short_of(Part::Toolkit, root.is_none().then(|| Need::stack(lookup.steering.stack())))
            .with_evidence(root.map(|root| format!("it would accept {}", root.display())))
            .with_fixes([fix])
    };
    demands.lookups.iter().filter(|lookup| !lookup.is_found).map(finding).collect()
}

/// Where headers are only below `targets`, that directory can pass for the root.
fn acceptable_root(survey: &Survey, lookup: &Lookup) -> Option<PathBuf> {
    let mut roots = survey.inventory().of_stack(lookup.steering.stack()).flat_map(|install| {
        let targets = install.include_dirs().into_iter().filter_map(|dir| dir.parent().map(Path::to_owned));
        [install.root.clone()].into_iter().chain(targets)
    });
    roots.find(|root| (lookup.accepts)(&survey.host, root))
}
