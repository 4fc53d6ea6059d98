//! `link-framework`

use super::{Edit, Flaw, Link};
use crate::formats::compiler_line::{Arg, Role};
use crate::rules::{Finding, Judge, Rule, Survey, Symptom};
use crate::sdk::catalog::LIBRARIES;
use crate::text::{attached, shell_line};

pub(super) const RULE: Rule = Rule {
    code: "link-framework",
    title: "The command names a macOS framework",
    explanation: "\
`-framework OpenCL` is how macOS links OpenCL. On Linux the option is `-lOpenCL`, and the headers are in `CL/` rather
than `OpenCL/`.",
    symptoms: &[Symptom::general(&["unrecognized command*line option*-framework"])],
    judge: Judge::Link(judge),
};

fn judge(_: &Survey, link: &Link) -> Vec<Flaw> {
    let flaw = |(at, arg): (usize, &Arg)| {
        let words = if let Role::ForLinker(words) = &arg.role { words } else { &arg.words };
        let [option, name] = &words[..] else { return None };
        let library = LIBRARIES.iter().find(|it| option == "-framework" && name.eq_ignore_ascii_case(it.link_name))?;
        let (old, new) = (shell_line(&arg.words), [attached("-l", library.link_name)]);
        let summary = format!("write {} in place of {old}", shell_line(&new));
        let edit = Edit { summary: summary.clone(), line: link.line.replace(at, &new) };
        Some(Flaw::new(Finding::error(format!("{old} works only on macOS")), [edit], summary))
    };
    link.line.args.iter().enumerate().filter(|_| link.complaints().is_some()).filter_map(flaw).collect()
}
