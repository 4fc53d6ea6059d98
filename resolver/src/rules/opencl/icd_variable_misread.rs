//! `icd-variable-misread`

use std::path::Path;

use super::registration::{Unopened, names, rewrite, unopened, unregister};
use crate::Host;
use crate::formats::icd_loader::FILENAMES;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::icd::{IcdSearch, Misreading, Registration};
use crate::text::fits;

pub(super) const RULE: Rule = Rule {
    code: "icd-variable-misread",
    title: "The loader misreads an OCL_ICD variable",
    explanation: "\
`OCL_ICD_VENDORS` replaces the vendors directory, so a value that the loader cannot use leaves it with no drivers.

- No loader splits it at colons.
- Only ocl-icd takes an `.icd` file or a library there, and only ocl-icd takes an empty value for unset.
- NVIDIA's toolkit loader needs a final slash.

One directory with a final slash works everywhere. `OCL_ICD_FILENAMES` lists libraries, not `.icd` files.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let (host, registry) = (&survey.host, &icd.registry);
    let of_vendors = registry.chosen_by.zip(registry.misreading).map(|(name, misreading)| {
        let what = match misreading {
            Misreading::Empty => "is empty, which this loader takes for a directory",
            Misreading::List => "is a list, which this loader takes for one directory",
            Misreading::NotADirectory => "names a file, where this loader takes only a directory",
            Misreading::NoFinalSlash => "lacks the final slash that this loader needs",
            Misreading::Missing => "names something that does not exist",
        };
        Finding::warning(format!("{name} {what}"))
            .because(format!("{name}={}", registry.path.display()))
            .with_fixes([corrected(host, icd, name, misreading)])
    });
    let of_filenames =
        unopened(program, icd).filter(|(_, reason)| *reason == Unopened::IcdFileInVariable).map(|(entry, _)| {
            let inner = Registration::in_file(host, &icd.loader, entry.library().unwrap_or_default().into());
            Finding::warning(format!("{}, but takes libraries, not .icd files", names(entry))).with_fixes([inner
                .meant()
                .map_or_else(|| unregister(host, entry), |library| rewrite(host, entry, library))])
        });
    of_vendors
        .into_iter()
        .chain(of_filenames)
        .map(|finding| finding.because(super::the_loader(program, icd)).loses_a_driver())
        .collect()
}

fn corrected(host: &Host, icd: &IcdSearch, name: &str, misreading: Misreading) -> Fix {
    let has_drivers = |dir: &Path| !Registration::in_dir(host, &icd.loader, dir).is_empty();
    let values = host.list_variable(name);
    let dirs = values.iter().filter_map(|value| if fits("*.icd", value) { value.parent() } else { Some(value) });
    match (dirs.into_iter().find(|dir| has_drivers(dir)), misreading) {
        (Some(dir), _) => fixes::set(name, dir.join(""), "name one directory, with a final slash"),
        (None, Misreading::NotADirectory) if icd.loader.reads(FILENAMES) => {
            fixes::unset(name).and_then(fixes::prepend(FILENAMES, &icd.registry.path))
        }
        (None, _) => fixes::unset(name),
    }
}
