//! `image-uses-musl`

use crate::Host;
use crate::rules::{Finding, Fix, Judge, Rule, Survey, symptom};
use crate::text::is_named;

pub(super) const RULE: Rule = Rule {
    code: "image-uses-musl",
    title: "The image has musl, and the host's drivers are built for glibc",
    explanation: "\
A library works only with the C library that it was built for. The host's glibc cannot come along, because the image's
programs are tied to their own dynamic loader. Alpine's images have musl.",
    symptoms: &[symptom::SYMBOL_NOT_FOUND, symptom::NO_PLATFORM],
    judge: Judge::Image(judge),
};

fn judge(inside: &Survey, host: &Host) -> Option<Finding> {
    let is_musl = |loader: &&std::path::Path| is_named("ld-musl-*", loader);
    let musl = inside.host.interpreter().filter(is_musl).filter(|_| host.interpreter().filter(is_musl).is_none())?;
    let finding = Finding::error("the image has musl, which cannot load the host's drivers")
        .because(format!("its dynamic loader is {}", musl.display()))
        .because("the host's libraries are built for glibc");
    Some(finding.with_fixes([Fix::advice("use an image with glibc, such as Debian's, Ubuntu's or Rocky's")]))
}
