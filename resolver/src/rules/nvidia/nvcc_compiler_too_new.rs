//! `nvcc-compiler-too-new`

use super::subjects::error_if;
use crate::rules::{Build, Finding, Fix, Judge, Remedy, Rule, Survey, Symptom};
use crate::sdk::nvidia::nvcc::HostCompiler;
use crate::text::quote;

pub(super) const RULE: Rule = Rule {
    code: "nvcc-compiler-too-new",
    title: "nvcc refuses the host compiler",
    explanation: "\
Each toolkit accepts gcc and clang up to the versions in its `crt/host_config.h`, and stops with \"unsupported GNU
version\" beyond them. nvcc does not read `CC`. It calls the compiler that `-ccbin` or `NVCC_CCBIN` names, or else
`gcc`. Only a need of the whole stack, `cuda`, is taken to use nvcc.",
    symptoms: &[Symptom::of("cuda", &["unsupported GNU version", "unsupported clang version"])],
    judge: Judge::Build(judge),
};

/// How many major versions below the limit are looked for on `PATH`.
const OLDER_VERSIONS: usize = 6;

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let host = &survey.host;
    let finding = || {
        let nvcc = build.nvcc(survey)?;
        let compiler = nvcc.checked_compiler(host)?;
        let limit = nvcc.compiler_limit(host, compiler.family).filter(|&limit| compiler.major > limit)?;
        let (family, cxx) = (compiler.family, compiler.family.cxx());
        let names = (0..=limit).rev().take(OLDER_VERSIONS).map(|major| format!("{cxx}-{major}")).chain([cxx.into()]);
        let mut installed = names.filter_map(|name| HostCompiler::ask(host, host.which(name)?));
        let fix = match installed.find(|older| older.major <= limit) {
            Some(older) => {
                let option = format!("-ccbin {}", quote(&older.path));
                let flags = quote(format!(" {option}"));
                Fix::command(
                    format!("let nvcc use {older}"),
                    format!("export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS\"{flags}"),
                )
                .with_remedy(Remedy::Set("NVCC_APPEND_FLAGS".into(), option.into()))
            }
            None => Fix::advice(format!("install {cxx} {limit} or older, and give it to nvcc with -ccbin")),
        };
        let finding = Finding::new(
            error_if(build.need.stated),
            format!("nvcc accepts {family} up to {limit}, but calls {compiler}"),
        )
        .because(format!("{} chooses {}", nvcc.source, nvcc.path.display()));
        Some(finding.with_fixes([fix]))
    };
    Vec::from_iter(finding())
}
