//! `binary-unreadable`

use crate::formats::elf::ElfError;
use crate::host::FileError;
use crate::rules::{Binary, Finding, Fix, Judge, Rule, Severity, Symptom, symptom};

pub(super) const RULE: Rule = Rule {
    code: "binary-unreadable",
    title: "A binary is damaged or cannot be read",
    explanation: "\
A file given to `--binary` is truncated, is not an ELF file, or is closed to this user. An interrupted copy and a full
disk are the usual causes of the first. Inside a directory, files that are not ELF are passed over, and a file or
directory that cannot be read is a warning.",
    symptoms: &[symptom::CRASH, Symptom::general(&["cannot execute binary file", "exec format error"])],
    judge: Judge::Unreadable(judge),
};

fn judge(binary: &Binary, error: &FileError) -> Vec<Finding> {
    let (path, is_named) = (&binary.path, binary.is_named);
    let (severity, advice) = match error {
        FileError::Elf(ElfError::Damaged(..)) => (Severity::Error, "copy or build it again"),
        FileError::Elf(_) | FileError::NotRegular(_) if !is_named => return Vec::new(),
        FileError::Elf(_) | FileError::NotRegular(_) => {
            (Severity::Error, "name an ELF program or library, not a script that starts one")
        }
        _ => (if is_named { Severity::Error } else { Severity::Warning }, "check the path and its permissions"),
    };
    vec![Finding::new(severity, format!("{} {error}", path.display())).with_fixes([Fix::advice(advice)])]
}
