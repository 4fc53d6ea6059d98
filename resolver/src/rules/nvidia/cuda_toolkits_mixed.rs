//! `cuda-toolkits-mixed`

use std::path::Path;

use super::subjects::error_if;
use crate::Version;
use crate::rules::{Build, Finding, Fix, Judge, Rule, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::{CUDART, Stack};
use crate::sdk::nvidia::nvcc::NvccSource;

pub(super) const RULE: Rule = Rule {
    code: "cuda-toolkits-mixed",
    title: "nvcc, the headers and the libraries are of different CUDA releases",
    explanation: "\
nvcc comes from `PATH`, headers from the include path and libraries from the linker's, and nothing keeps the three in
step. Between major versions, functions are renamed and structures change, so a program fails to link or reads the
wrong fields. That is an error for headers, and for an nvcc that is newer than the runtime. Other mixtures work as
long as nothing new is used.",
    symptoms: &[
        Symptom::of("cuda", &["compiler and CUDA toolkit headers are incompatible"]),
        symptom::UNDEFINED_REFERENCE.within(&[Stack::Cuda]),
    ],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let Some((library, linked)) = build.cuda_release(survey) else { return Vec::new() };
    let differs = |other: &Version| other.major() != linked.major() || (linked.precision() > 1 && *other != linked);
    let mixed = |fails: bool, what: &str, path: &Path, release: &Version| {
        let message = format!("{what} of CUDA {release}, but the library that is linked is of {linked}");
        Finding::new(error_if(fails && build.need.stated), message)
            .because(format!("{} is used", path.display()))
            .because(format!("{} is linked", library.display()))
    };
    let owner = survey.inventory().owner(library);
    let advice = || Fix::advice(format!("take nvcc, headers and libraries all from CUDA {linked}"));
    let of_headers = build.header(survey, CUDART.header).and_then(|header| {
        let release = survey.inventory().release_of_header(&header).filter(differs)?;
        let own = owner.and_then(|toolkit| Some(fixes::prepend("CPATH", toolkit.header(CUDART.header)?.parent()?)));
        let finding = mixed(release.major() != linked.major(), "the headers are", &header, &release);
        Some(finding.with_fixes([own.unwrap_or_else(advice)]))
    });
    let of_nvcc = build.nvcc(survey).and_then(|nvcc| {
        let release = nvcc.release().filter(differs)?;
        let own = owner.and_then(|toolkit| toolkit.program("nvcc")).map(|own| match nvcc.source {
            NvccSource::Variable => fixes::set("CUDACXX", &own, format!("use {}", own.display())),
            _ => fixes::find_program(&survey.host, &own),
        });
        let its_toolkit = nvcc.install.iter().filter(|toolkit| build.is_served_by(survey, toolkit));
        let repairs: Vec<_> =
            own.into_iter().chain(its_toolkit.map(|toolkit| fixes::choose_toolkit(survey, toolkit))).collect();
        let finding = mixed(release.major() > linked.major(), "nvcc is", &nvcc.path, &release)
            .because(format!("{} chooses that nvcc", nvcc.source));
        Some(finding.with_fixes(if repairs.is_empty() { vec![advice()] } else { repairs }))
    });
    of_headers.into_iter().chain(of_nvcc).collect()
}
