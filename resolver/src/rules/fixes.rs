//! The fixes and lines of evidence that several rules share. Every path in a command is quoted.

use std::ffi::OsStr;
use std::path::Path;

use super::{Fix, Remedy, Survey};
use crate::formats::icd_loader::VENDORS;
use crate::resolve::exposure;
use crate::sdk::packages::{self, Package};
use crate::sdk::{Install, LibraryCopy};
use crate::search::dynamic::DynamicLoaders;
use crate::search::dynamic::Object;
use crate::search::headers::SYSTEM_HEADERS;
use crate::search::{Attempt, Source, Trace};
use crate::text::{distinct, join, list, quote};
use crate::{Host, Level, own_command};

/// `sudo `, unless the user is root already.
pub(super) fn sudo(host: &Host) -> &'static str {
    if host.identity().uid == 0 { "" } else { "sudo " }
}

/// Installs a package of this distribution.
pub fn install(host: &Host, package: &Package) -> Fix {
    let distribution = host.distribution();
    let command = distribution.and_then(|distribution| package.command(distribution));
    let summary = match distribution.and_then(|distribution| package.name(distribution)).filter(|_| command.is_none()) {
        Some(name) => format!("install {} (`{name}`)", package.what),
        None => format!("install {}", package.what),
    };
    Fix { command: command.map(|command| format!("{}{command}", sudo(host))), ..Fix::advice(summary).as_root() }
}

/// Installs the package that has this library, if we know one.
pub(super) fn install_library(host: &Host, name: &OsStr) -> Option<Fix> {
    let package = packages::with_library(host, name)?;
    Some(Fix { needs_root: package.is_of_distributions(), ..install(host, &package) })
}

/// Changes `file`. `command` is given the prefix that makes a program run with the rights for that.
pub(super) fn edit(host: &Host, file: &Path, summary: impl Into<String>, command: impl Fn(&str) -> String) -> Fix {
    // A view is named by its contents, so it is never edited.
    if host.scout().is_in_view(file) {
        return match host.path_variable(VENDORS).filter(|dir| file.starts_with(dir)) {
            Some(_) => unset(VENDORS),
            None => Fix::advice(format!("make the repair again, with `{} env`", own_command::words())),
        };
    }
    let needs_root = host.needs_root(file.parent().unwrap_or(file));
    Fix { needs_root, ..Fix::command(summary, command(if needs_root { sudo(host) } else { "" })) }
}

pub(super) fn set(name: &str, value: impl AsRef<OsStr>, summary: impl Into<String>) -> Fix {
    Fix::command(summary, format!("export {name}={}", quote(&value)))
        .with_remedy(Remedy::Set(name.into(), value.as_ref().into()))
}

pub(super) fn unset(name: &str) -> Fix {
    Fix::command(format!("do without {name}"), format!("unset {name}"))
}

/// Puts `entry` first in a list. No list can hold an entry with a separator in it.
pub(super) fn prepend(name: &str, entry: &Path) -> Fix {
    let summary = format!("put {} first in {name}", entry.display());
    match entry.as_os_str().as_encoded_bytes().iter().any(|byte| b":;".contains(byte)) {
        true => Fix::advice(format!("{summary}, by a path with no colon or semicolon")),
        false => Fix::command(summary, format!("export {name}={}\"${{{name}:+:${name}}}\"", quote(entry))),
    }
}

/// Puts the directory of `library` first in a list, unless other programs would then get other libraries from it.
pub(super) fn search_beside(host: &Host, name: &str, library: &Path) -> Fix {
    let dir = library.parent().unwrap_or(library);
    match exposure::stranger_beside(&host.scout(), library) {
        None => prepend(name, dir),
        Some(stranger) => {
            through_view(library, &format!("In {name}, its directory would also bring {}", stranger.display()))
        }
    }
}

/// Puts the directory of `program` first in `PATH`, unless that is a whole environment's.
pub(super) fn find_program(host: &Host, program: &Path) -> Fix {
    let dir = program.parent().unwrap_or(program);
    match exposure::is_general_prefix(&host.scout(), dir.parent().unwrap_or(dir)) {
        false => prepend("PATH", dir),
        true => through_view(program, "In PATH, its directory would also bring that environment's other programs"),
    }
}

fn through_view(file: &Path, reason: &str) -> Fix {
    let command = own_command::words();
    Fix::advice(format!("work under `{command} run`, which exposes {} alone. {reason}", file.display()))
}

/// Lets compilers find the headers in `dir`, and warn of nothing in them.
pub(super) fn add_headers(dir: &Path) -> Fix {
    let [for_c, for_cxx] = SYSTEM_HEADERS.map(|name| prepend(name, dir));
    Fix { summary: format!("put {} first in {}", dir.display(), list(SYSTEM_HEADERS)), ..for_c.and_then(for_cxx) }
}

/// Puts a system directory last in `PATH`, where it hides none of the user's programs.
pub(super) fn extend_path(dir: &Path) -> Fix {
    Fix::command(format!("add {} to PATH", dir.display()), format!("export PATH=\"${{PATH:+$PATH:}}\"{}", quote(dir)))
}

/// Makes builds take this toolkit, through the root variable that counts.
pub(super) fn choose_toolkit(survey: &Survey, toolkit: &Install) -> Fix {
    let stack = toolkit.layout.stack;
    let name = survey.inventory().chosen_toolkit(stack).map_or_else(|| stack.root_variables()[0], |(name, _)| name);
    set(name, &toolkit.root, format!("build with {toolkit}"))
}

/// Takes the entries that `is_unwanted` out of a list, or gives `None` if there are none.
pub(super) fn remove(host: &Host, name: &str, is_unwanted: impl Fn(&Path) -> bool) -> Option<Fix> {
    let (unwanted, kept): (Vec<_>, Vec<_>) = host.list_variable(name).into_iter().partition(|entry| is_unwanted(entry));
    let what = Some(unwanted.first()?.display().to_string()).filter(|entry| !entry.is_empty());
    let summary = format!("take {} out of {name}", what.as_deref().unwrap_or("the empty entry"));
    let fix = if kept.is_empty() { unset(name) } else { set(name, join(kept), summary) };
    Some(fix.with_remedy(Remedy::Remove(name.into(), unwanted)))
}

/// Takes the directory of a candidate out of the variable that listed it.
pub(super) fn stop_searching(host: &Host, attempt: &Attempt) -> Option<Fix> {
    let Source::Variable(name) = attempt.source else { return None };
    remove(host, name, |entry| host.same_file(host.absolute(entry), attempt.dir()))
}

/// Lets the dynamic loader find a copy that is on no search path.
pub(super) fn expose(host: &Host, copy: &LibraryCopy) -> Option<Fix> {
    expose_file(host, &copy.path)
}

/// The same, for the file at `path`.
pub(super) fn expose_file(host: &Host, path: &Path) -> Option<Fix> {
    Some(search_beside(host, "LD_LIBRARY_PATH", path).with_remedy(Remedy::Load(path.file_name()?.into(), path.into())))
}

/// Lets the dynamic loader find `better` for `name`, where the search now ends at `winner`.
pub(super) fn displace(survey: &Survey, name: &OsStr, winner: &Attempt, better: &LibraryCopy) -> Vec<Fix> {
    let host = &survey.host;
    let wins_once_removed = || {
        let kept = host
            .list_variable("LD_LIBRARY_PATH")
            .into_iter()
            .filter(|entry| !host.same_file(host.absolute(entry), winner.dir()));
        let host = host.with_variables([("LD_LIBRARY_PATH".into(), Some(join(kept)))]);
        let process = DynamicLoaders::new(&host).start_linking([name]);
        process.loaded(name).is_some_and(|object| host.same_file(process.path(object), &better.path))
    };
    let preload = || prepend("LD_PRELOAD", &better.path).with_remedy(Remedy::Preload(better.path.clone()));
    match &winner.source {
        Source::Variable(_) if supplies_nothing_else(host, winner) && wins_once_removed() => {
            let remedy = || Remedy::Load(name.into(), better.path.clone());
            Vec::from_iter(stop_searching(host, winner).map(|fix| fix.with_remedy(remedy())))
        }
        Source::RunPath("RPATH", owner) => {
            vec![
                preload(),
                Fix::advice(format!("link {} without {} in its RPATH", owner.display(), winner.dir().display())),
            ]
        }
        Source::Path | Source::Loaded => {
            vec![Fix::advice(format!("use {} in place of {}", better.path.display(), winner.path.display()))]
        }
        Source::Cache if !better.path.parent().is_some_and(|dir| host.same_file(dir, winner.dir())) => {
            let advice =
                Fix::advice(format!("take {} out of /etc/ld.so.conf.d and run ldconfig", winner.dir().display()));
            let is_optional = host.ld_conf_dirs().iter().any(|dir| dir == winner.dir())
                && !winner.dir().ends_with(host.arch().multiarch());
            expose(host, better).into_iter().chain(is_optional.then(|| advice.as_root())).collect()
        }
        _ => Vec::from_iter(expose(host, better)),
    }
}

/// Whether a candidate's directory can leave the search path without any other library being lost.
fn supplies_nothing_else(host: &Host, attempt: &Attempt) -> bool {
    attempt.dir().ends_with("stubs")
        || host.glob(attempt.dir(), "*.so*").iter().all(|library| host.same_file(library, &attempt.path))
}

/// Where a failed search looked, and what it passed over.
pub(super) fn searched(host: &Host, trace: &Trace) -> Vec<String> {
    let sources = distinct(trace.attempts.iter().map(|attempt| &attempt.source), |source| source.to_string());
    let looked = sources.into_iter().filter(|source| !matches!(source, Source::Path | Source::Cache)).map(|source| {
        let attempts = trace.attempts.iter().filter(|attempt| attempt.source == *source && host.is_dir(attempt.dir()));
        (source, list(distinct(attempts.map(|attempt| attempt.dir().display().to_string()), String::clone)))
    });
    let looked =
        looked.filter(|(_, dirs)| !dirs.is_empty()).map(|(source, dirs)| format!("looked in {source}: {dirs}"));
    let absent = trace.attempts.iter().filter_map(|attempt| match attempt.source {
        Source::Variable(name) if host.stat(attempt.dir()) == Err(crate::host::FileError::Missing) => {
            Some((name, attempt.dir().display().to_string()))
        }
        _ => None,
    });
    let absent = distinct(absent, Clone::clone);
    let looked = looked.chain(absent.chunk_by(|a, b| a.0 == b.0).map(|entries| {
        format!("{} names what does not exist: {}", entries[0].0, list(entries.iter().map(|(_, dir)| dir.as_str())))
    }));
    let has_no_origin = trace.attempts.iter().any(|attempt| attempt.path.starts_with(Object::OWN_PATH));
    let looked = looked.chain(has_no_origin.then(|| "$ORIGIN leads nowhere, since /proc is not mounted".into()));
    let dangling =
        distinct(&trace.attempts, |attempt| host.real_dir_path(&attempt.path)).into_iter().filter_map(|attempt| {
            let path = attempt.path.display();
            match host.link_target(&attempt.path) {
                _ if host.stat(&attempt.path) != Err(crate::host::FileError::Missing) => None,
                Some(target) => Some(format!("{path} is a dangling link to {}", target.display())),
                None => (attempt.source == Source::Cache).then(|| format!("ld.so.cache lists {path}, which is gone")),
            }
        });
    looked.chain(trace.passed_over().map(Attempt::to_string)).chain(dangling).collect()
}

/// Where the other copies of a library are.
pub(super) fn copies_are_in(copies: &[LibraryCopy]) -> impl Iterator<Item = String> {
    copies.iter().map(|copy| format!("a copy is {copy}"))
}

/// Gets a loader of at least this level. A package helps only if it replaces the loader in use, and is new enough.
pub(super) fn newer_loader(host: &Host, package: &Package, wanted: Level, is_packaged: bool) -> Fix {
    /// What every supported distribution's loader has.
    const PACKAGED: Level = Level(300);
    if is_packaged && wanted <= PACKAGED {
        install(host, package)
    } else {
        Fix::advice(format!("use a loader that has OpenCL {wanted}"))
    }
}
