//! What the four searches choose for OpenCL, and the copies that lose.

use std::path::Path;
use std::sync::Arc;

use oclenv::formats::elf::Elf;
use oclenv::formats::icd_loader::IcdLoader;
use oclenv::rules::{Build, Program, Survey};
use oclenv::sdk::catalog::{LOADER, OPENCL};
use oclenv::search::icd::{Entry, IcdSearch, InstalledDriver, Status, installed_drivers};
use oclenv::search::level::{self, ClHeaders};
use oclenv::{Level, Need};
use serde_json::{Map, Value, json};

use super::row;
use crate::output::{Page, STRONG, lossy};

/// The parts for a stage that is not judged are `None`.
pub struct OpenCl<'a> {
    survey: &'a Survey,
    program: Option<Arc<Program>>,
    build: Option<Build>,
    headers: Option<&'a ClHeaders>,
}

type Loader<'a> = (&'a Path, &'a Arc<Elf>);

impl<'a> OpenCl<'a> {
    pub fn of(survey: &'a Survey, need: &Need) -> Self {
        let stages = survey.request.stages;
        let program = stages.runs().then(|| survey.program(need));
        let build = stages.builds().then(|| survey.build(need));
        OpenCl { survey, program, headers: build.as_ref().and_then(|_| survey.cl_headers()), build }
    }

    /// The highest level on which the headers, the linked loader and the running one agree.
    pub fn agreed_level(&self) -> Option<Level> {
        let loaders: Vec<&Elf> = self.linked().into_iter().chain(self.running()).map(|(_, elf)| &**elf).collect();
        match self.headers {
            Some(headers) if !loaders.is_empty() => headers.agreed_level(&loaders),
            _ => loaders.into_iter().map(level::of_loader).min()?,
        }
    }

    fn icd(&self) -> Option<&IcdSearch> {
        self.program.as_ref()?.icd.as_ref()
    }

    fn linked(&self) -> Option<Loader<'_>> {
        self.build.as_ref()?.icd_loader()
    }

    fn running(&self) -> Option<Loader<'_>> {
        let (program, icd) = self.program.as_ref().zip(self.icd())?;
        Some((program.process.path(icd.object), program.elf(icd.object)))
    }

    fn other_loaders(&self) -> Vec<oclenv::sdk::LibraryCopy> {
        let mut copies = self.survey.inventory().copies(LOADER, self.survey.host.arch());
        copies.retain(|copy| {
            self.linked().into_iter().chain(self.running()).all(|(_, chosen)| !Arc::ptr_eq(chosen, &copy.elf))
        });
        copies
    }

    fn unused_drivers(&self) -> Vec<InstalledDriver> {
        let host = &self.survey.host;
        let rules = self.icd().map_or_else(IcdLoader::unidentified, |icd| icd.loader.clone());
        let mut drivers = installed_drivers(host, self.survey.inventory(), &rules, host.arch());
        drivers.retain(|driver| !self.icd().is_some_and(|icd| icd.has_loaded(host, &driver.path)));
        drivers
    }

    /// The winners alone.
    pub fn write_summary(&self, page: &mut Page) {
        if let Some(headers) = self.headers {
            row(page, "headers", headers.path.display(), format_args!("up to OpenCL {}", headers.highest()));
        }
        for (label, (path, elf)) in [("links", self.linked()), ("runs", self.running())]
            .into_iter()
            .filter_map(|(label, loader)| Some((label, loader?)))
        {
            row(page, label, path.display(), describe(elf));
        }
        for (_, entry) in self.icd().iter().flat_map(|icd| icd.loaded()) {
            row(page, "driver", entry.path().unwrap_or(Path::new("")).display(), &entry.registration.origin);
        }
        if let Some(level) = self.agreed_level().filter(|_| self.build.is_some()) {
            row(page, "level", format_args!("OpenCL {level}"), "the highest on which these agree");
        }
    }

    /// The winners, what is missing, and the losers.
    pub fn write(&self, page: &mut Page) {
        page.put(STRONG, "OpenCL").end();
        self.write_summary(page);
        let absent = [
            (self.headers.is_none(), OPENCL.header),
            (self.linked().is_none(), "libOpenCL.so"),
            (self.running().is_none(), LOADER),
        ];
        for (_, name) in absent.into_iter().filter(|(is_absent, _)| *is_absent) {
            row(page, "missing", name, format_args!("see: {} why {name}", oclenv::own_command::words()));
        }
        for entry in self.icd().iter().flat_map(|icd| &icd.entries).filter(|entry| entry.status != Status::Loads) {
            row(page, "skipped", &entry.registration.origin, entry.reason());
        }
        for copy in self.other_loaders() {
            row(page, "unused", copy.path.display(), describe(&copy.elf));
        }
        for driver in self.unused_drivers() {
            row(page, "unused", driver.path.display(), driver.name());
        }
    }

    pub fn json(&self) -> Value {
        let loader = |(path, elf): Loader| {
            let level = level::of_loader(elf).map(|level| level.to_string());
            json!({"path": lossy(path), "kind": IcdLoader::identify(elf).kind.key(), "level": level, "versioned": elf.versions().is_versioned})
        };
        let headers = self.headers.map(|headers| {
            let levels = headers.with_extensions(&self.survey.host, self.survey.include_path()).into_iter();
            let functions: Map<_, _> = levels.map(|(level, names)| (level.to_string(), names.iter().map(|name| &**name).collect())).collect();
            json!({"directory": headers.path.ancestors().nth(2).map(lossy), "default_target": headers.default_target.to_string(), "functions": functions})
        });
        let driver = |icd: &IcdSearch, entry: &Entry| {
            let status = match entry.status {
                Status::Hangs(_) => "hangs",
                _ if icd.lists(entry) => "loads",
                _ => "skipped",
            };
            let source = entry.registration.origin.to_string();
            json!({"source": source, "library": entry.library().map(lossy), "path": entry.path().map(lossy), "status": status, "reason": entry.reason()})
        };
        json!({
            "loader": self.running().map(loader),
            "linked_loader": self.linked().map(loader),
            "unused_loaders": Value::from_iter(self.other_loaders().iter().map(|copy| loader((&copy.path, &copy.elf)))),
            "vendors": self.icd().map(|icd| lossy(&icd.registry.path)),
            "drivers": Value::from_iter(self.icd().into_iter().flat_map(|icd| icd.entries.iter().map(move |entry| driver(icd, entry)))),
            "unused_drivers": Value::from_iter(self.unused_drivers().iter().map(|driver| lossy(&driver.path))),
            "agreed_level": self.agreed_level().map(|level| level.to_string()),
            "headers": headers,
        })
    }
}

fn describe(loader: &Elf) -> String {
    let level = level::of_loader(loader).map_or(String::new(), |level| format!(", OpenCL {level}"));
    let versions = if loader.versions().is_versioned { "" } else { ", no symbol versions" };
    format!("{}{level}{versions}", IcdLoader::identify(loader))
}
