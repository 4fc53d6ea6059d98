//! `link-wrong-copy`

use super::call::Gap;
use super::link::spell;
use super::{Flaw, Link};
use crate::rules::{Finding, Judge, Rule, Survey, symptom};

pub(super) const RULE: Rule = Rule {
    code: "link-wrong-copy",
    title: "The linker takes an older or unversioned copy of a library",
    explanation: "\
A toolkit's directory in `-L` or `LD_LIBRARY_PATH` can hide the system's copy of a library, most often
`libOpenCL.so.1`. GNU ld reads `LD_LIBRARY_PATH` for the libraries that other libraries need, and accepts no
unversioned symbol for one such as `clGetPlatformIDs@OPENCL_1.0`. Naming the better copy by its path settles the
matter, since an input wins over every search.",
    symptoms: &[symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let flaws = link.gaps.iter().filter_map(|(gap, symbols)| {
        let (Gap::WrongCopy(at, better), Some(call)) = (gap, &link.call) else { return None };
        let (path, elf) = &call.closure.libraries[*at];
        let searched =
            call.closure.searches.iter().map(|search| &search.trace).find(|trace| trace.found() == Some(path));
        let is_unversioned = symbols[0].node.is_some() && !elf.versions().is_versioned;
        let lack = if is_unversioned { "has no symbol versions, and so lacks" } else { "lacks" };
        let message = format!("{} takes {}, which {lack} {}", call.linker.command.kind, path.display(), spell(symbols));
        let finding = Finding::error(message)
            .with_evidence(
                call.users_of(&symbols[0]).map(|(user, _)| format!("{} needs {}", user.display(), symbols[0])),
            )
            .with_evidence(searched.and_then(|trace| Some(format!("it wins through {}", trace.winner()?.source))))
            .with_evidence(better.iter().map(|better| format!("a better copy is {}", better.path.display())));
        let edits = better.iter().flat_map(|better| {
            let words = call.words_for(&survey.host, &better.path);
            [call.input_of(path).and_then(|input| link.swap(&input.role, &words)), Some(link.add(&words))]
        });
        Some(Flaw::new(finding, edits.flatten(), format!("install a newer {}", path.file_name()?.display())))
    });
    flaws.collect()
}
