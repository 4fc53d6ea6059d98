//! `icd-unreadable`

use std::path::Path;

use super::registration::{Unopened, give_up, unopened};
use crate::Host;
use crate::host::FileError;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::icd::{Entry, IcdSearch, Status};
use crate::text::quote;

pub(super) const RULE: Rule = Rule {
    code: "icd-unreadable",
    title: "A registration or its driver is closed to this user",
    explanation: "\
Loaders pass over what they cannot read, without a word. An installer that ran with a strict umask leaves OpenCL
working for root alone.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |path: &Path, error: &FileError, fix| {
        Finding::warning(format!("{} {error}", path.display())).with_fixes([fix]).loses_a_driver()
    };
    let of_directory = icd.registry.error.iter().filter(|error| **error != FileError::Missing).map(|error| {
        let path = &icd.registry.path;
        finding(
            path,
            error,
            if *error == FileError::Denied { open_up(host, path) } else { Fix::advice("make it a directory") },
        )
    });
    let of_file = |entry: &Entry| {
        let (file, error) = (entry.registration.origin.file()?, entry.registration.text.as_ref().err()?);
        match error {
            FileError::Missing | FileError::Loop => None,
            FileError::Denied => Some(finding(file, error, open_up(host, file))),
            _ => Some(finding(file, error, give_up(host, icd, entry))),
        }
    };
    let of_files = icd
        .entries
        .iter()
        .filter(|entry| entry.status == Status::Unread && entry.registration.is_read)
        .filter_map(of_file);
    let of_libraries = unopened(program, icd).filter_map(|(entry, reason)| {
        let Unopened::Closed(path) = reason else { return None };
        Some(
            finding(&path, &FileError::Denied, open_up(host, &path))
                .because(format!("{} names it", entry.registration.origin)),
        )
    });
    of_directory.chain(of_files).chain(of_libraries).collect()
}

/// Opens the file, or else the directory on the way to it that is closed.
fn open_up(host: &Host, path: &Path) -> Fix {
    let closed = path.ancestors().find(|path| host.exists(path)).unwrap_or(path);
    fixes::edit(host, closed, format!("let everyone read {}", closed.display()), |sudo| {
        format!("{sudo}chmod a+rX {}", quote(closed))
    })
}
