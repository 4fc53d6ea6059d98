//! Sorts the registrations that give no library, and words the fixes that change a registration.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::Host;
use crate::formats::icd_loader::{FILENAMES, LoaderKind, VENDORS};
use crate::host::FileError;
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Program, Survey, fixes};
use crate::sdk::catalog::KnownDriver;
use crate::sdk::{LibraryCopy, packages};
use crate::search::icd::{ENTRY_POINT, Entry, IcdSearch, Origin, Status};
use crate::search::{Outcome, Source};
use crate::text::{fits, join, quote};

/// Why `dlopen` of a well-formed entry found no library. Each reason belongs to one rule.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unopened {
    /// A variable that takes libraries names an `.icd` file.
    IcdFileInVariable,
    /// This file is closed to the user.
    Closed(PathBuf),
    /// This file is for another architecture.
    Foreign(PathBuf),
    /// The search ends at a file that is no library.
    Invalid,
    /// The path leads nowhere.
    Dangling,
    /// The bare name is on no search path.
    OffPath,
}

/// The well-formed entries whose library was not opened.
pub(super) fn unopened<'a>(program: &'a Program, icd: &'a IcdSearch) -> impl Iterator<Item = (&'a Entry, Unopened)> {
    icd.entries.iter().filter(|entry| entry.status == Status::NotOpened).filter_map(|entry| {
        let text = entry.registration.text.as_ref().ok().filter(|text| text.flaw.is_none())?;
        let trace = entry.trace()?;
        let passed_over = |is_it: fn(&Outcome) -> bool| {
            trace.passed_over().find(|attempt| is_it(&attempt.outcome)).map(|attempt| attempt.path.clone())
        };
        let closed = passed_over(|outcome| *outcome == Outcome::Unopened(FileError::Denied));
        let foreign = || {
            passed_over(|outcome| matches!(outcome, Outcome::Foreign(_))).or(program
                .process
                .loader
                .cached_for_others(&text.library)
                .pop())
        };
        let is_path = trace.attempts.iter().any(|attempt| attempt.source == Source::Path);
        let reason = match closed.filter(|_| is_path) {
            _ if entry.registration.origin.file().is_none() && fits("*.icd", &text.library) => {
                Unopened::IcdFileInVariable
            }
            _ if trace.fatal().is_some() => Unopened::Invalid,
            Some(path) => Unopened::Closed(path),
            None => foreign().map_or(if is_path { Unopened::Dangling } else { Unopened::OffPath }, Unopened::Foreign),
        };
        Some((entry, reason))
    })
}

/// `pocl.icd names `libpocl.so.2``, to begin a message.
pub(super) fn names(entry: &Entry) -> String {
    format!("{} names `{}`", entry.registration.origin, entry.library().unwrap_or_default().display())
}

/// Adds to a finding where the driver that an entry meant really is, and how to use that or else drop the entry.
pub(super) fn with_real_driver(
    survey: &Survey,
    program: &Program,
    icd: &IcdSearch,
    entry: &Entry,
    finding: Finding,
) -> Finding {
    let host = &survey.host;
    let meant = entry.registration.meant().unwrap_or_default();
    let mut copies: Vec<LibraryCopy> = program.copies(survey, meant);
    if let Some(known) = KnownDriver::of_file(meant).filter(|_| copies.is_empty()) {
        copies = program.copies(survey, known.file.as_ref());
    }
    copies.retain(|copy| copy.elf.exports(ENTRY_POINT) && !icd.has_loaded(host, &copy.path));
    let usable = copies.iter().find(|copy| program.would_load_driver(host, &copy.path));
    let repairs = match (usable, copies.first()) {
        (Some(copy), _) => {
            let is_bare = Path::new(meant).file_name() == Some(meant) && copy.path.ends_with(meant);
            let own = if is_bare { fixes::expose(host, copy) } else { use_alone(host, icd, &copy.path) };
            own.into_iter().chain([rewrite(host, entry, copy.path.as_os_str())]).collect()
        }
        (None, Some(copy)) => vec![Fix::advice(format!(
            "name {} instead, with its own libraries on the search path",
            copy.path.display()
        ))],
        (None, None) => {
            let name = Path::new(meant).file_name().unwrap_or(meant).display();
            let elsewhere =
                format!("if you have {name} somewhere, put its directory in LD_LIBRARY_PATH and check again");
            vec![Fix::advice(elsewhere), give_up(host, icd, entry)]
        }
    };
    let finding = finding.with_evidence(fixes::copies_are_in(&copies)).with_fixes(repairs).loses_a_driver();
    entry.trace().map_or(finding.clone(), |trace| finding.caused_by(Cause::Missing(trace.name.clone())))
}

/// Gives the loader one more driver through a variable, unless that would hide another or leave a broken entry read.
pub(super) fn use_alone(host: &Host, icd: &IcdSearch, driver: &Path) -> Option<Fix> {
    let is_only = icd.loaded().next().is_none();
    if icd.loader.kind == LoaderKind::OclIcd && is_only {
        return Some(fixes::set(VENDORS, driver, format!("load {} alone", driver.display())));
    }
    let is_all_sound = icd.entries.iter().all(|entry| entry.status == Status::Loads) && host.exists(driver);
    (icd.loader.reads(FILENAMES) && is_all_sound).then(|| fixes::prepend(FILENAMES, driver))
}

/// Writes an `.icd` file.
pub(super) fn register(host: &Host, file: &Path, library: &OsStr) -> Fix {
    fixes::edit(host, file, format!("register {} in {}", library.display(), file.display()), |sudo| {
        let dir = file.parent().filter(|dir| !host.is_dir(dir));
        let mkdir = dir.map_or(String::new(), |dir| format!("{sudo}mkdir -p {} && ", quote(dir)));
        let print = if library.as_encoded_bytes().contains(&b'\\') { "printf '%s\\n'" } else { "echo" };
        format!("{mkdir}{print} {} | {sudo}tee {}", quote(library), quote(file))
    })
}

/// Makes an entry name `library`.
pub(super) fn rewrite(host: &Host, entry: &Entry, library: &OsStr) -> Fix {
    match &entry.registration.origin {
        Origin::File(file) => register(host, file, library),
        Origin::Variable(name) => {
            let replace =
                |listed: PathBuf| if Some(listed.as_os_str()) == entry.library() { library.into() } else { listed };
            fixes::set(
                name,
                join(host.list_variable(name).into_iter().map(replace)),
                format!("name {} in {name}", library.display()),
            )
        }
    }
}

/// Removes an entry.
pub(in crate::rules) fn unregister(host: &Host, entry: &Entry) -> Fix {
    match &entry.registration.origin {
        Origin::File(file) => {
            fixes::edit(host, file, format!("remove {}", file.display()), |sudo| format!("{sudo}rm {}", quote(file)))
        }
        Origin::Variable(name) => fixes::remove(host, name, |listed| Some(listed.as_os_str()) == entry.library())
            .unwrap_or_else(|| fixes::unset(name)),
    }
}

/// Removes an entry whose driver is nowhere. If no other driver loads, one has to be installed too.
pub(super) fn give_up(host: &Host, icd: &IcdSearch, entry: &Entry) -> Fix {
    let removal = unregister(host, entry);
    if icd.loaded().next().is_some() || entry.registration.origin.file().is_none() {
        return removal;
    }
    removal.and_then(fixes::install(host, &packages::CPU_DRIVER))
}
