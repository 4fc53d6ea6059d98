//! Which driver, runtime and nvcc win for CUDA, and the copies that lose.

use std::path::{Path, PathBuf};

use oclenv::Need;
use oclenv::rules::Survey;
use oclenv::sdk::catalog::{CUDA_DRIVER, CUDART, Library, Stack};
use oclenv::sdk::nvidia::capability::Capability;
use oclenv::sdk::nvidia::driver;
use serde_json::{Map, Value, json};

use super::row;
use crate::output::{Page, STRONG, lossy};

/// The parts for a stage that is not judged are left out.
pub struct Cuda {
    gpus: Vec<(String, Capability)>,
    module: Option<String>,
    winners: Vec<Part>,
    losers: Vec<Part>,
}

/// What a file is to CUDA's programs here.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Nvcc,
    Headers,
    LinkedRuntime,
    Runtime,
    Driver,
    Unused,
}

struct Part {
    role: Role,
    path: PathBuf,
    /// The CUDA release that it is of, or the newest that it supports.
    release: Option<String>,
    /// What kind of driver it is, if it is one.
    driver: Option<String>,
}

impl Cuda {
    pub fn of(survey: &Survey, need: &Need) -> Cuda {
        let (host, inventory, stages) = (&survey.host, survey.inventory(), survey.request.stages);
        let library = |role, library: &Library, path: &Path| Part {
            release: inventory.release_of(library, path).map(|release| release.to_string()),
            driver: library.is_driver.then(|| describe_driver(survey, path)),
            ..Part::new(role, path)
        };
        let mut winners = Vec::new();
        if let Some(build) = stages.builds().then(|| survey.build(need)) {
            let dated = |role, path: &Path, release: Option<oclenv::Version>| Part {
                release: release.map(|release| release.to_string()),
                ..Part::new(role, path)
            };
            winners.extend(build.nvcc(survey).map(|nvcc| dated(Role::Nvcc, &nvcc.path, nvcc.release())));
            let header = build.header(survey, CUDART.header);
            winners.extend(header.map(|path| dated(Role::Headers, &path, inventory.release_of_header(&path))));
            winners.extend(build.search.trace.found().map(|path| library(Role::LinkedRuntime, build.library, path)));
        }
        if stages.runs() {
            let runtime = Some(need.clone()).filter(|need| need.library.is_some()).unwrap_or(Need::library(CUDART));
            for (role, need) in [(Role::Runtime, &runtime), (Role::Driver, &Need::stack(Stack::Cuda))] {
                let (program, known) = (survey.program(need), need.loaded_library());
                let found = program.lookup(known).and_then(|lookup| lookup.trace.found());
                winners.extend(
                    found.filter(|_| known.is_driver == (role == Role::Driver)).map(|path| library(role, known, path)),
                );
            }
        }
        let copies = [CUDART, CUDA_DRIVER].into_iter().flat_map(|known| {
            inventory.copies(known.file_pattern(), host.arch()).into_iter().map(move |copy| (known, copy.path))
        });
        let losers = copies.filter(|(_, path)| !winners.iter().any(|winner| host.same_file(&winner.path, path)));
        Cuda {
            gpus: survey.gpus().iter().filter_map(|gpu| Some((gpu.to_string(), Capability::of(gpu)?))).collect(),
            module: driver::module_version(host).map(|version| version.to_string()),
            losers: losers.map(|(known, path)| library(Role::Unused, known, &path)).collect(),
            winners,
        }
    }

    /// The winners alone.
    pub fn write_summary(&self, page: &mut Page) {
        self.winners.iter().for_each(|part| part.write(page));
    }

    /// The hardware, the winners and the losers. Nothing on a machine with no trace of CUDA.
    pub fn write(&self, page: &mut Page) {
        if self.module.is_none() && self.winners.is_empty() && self.losers.is_empty() {
            return;
        }
        page.end().put(STRONG, "CUDA").end();
        self.gpus.iter().for_each(|(gpu, capability)| row(page, "gpu", gpu, capability));
        self.module.iter().for_each(|version| row(page, "module", version, driver::MODULE_FILE));
        self.write_summary(page);
        if !self.winners.iter().any(|part| part.role == Role::Driver) {
            row(
                page,
                "missing",
                "libcuda.so.1",
                format_args!("see: {} why libcuda.so.1", oclenv::own_command::words()),
            );
        }
        self.losers.iter().for_each(|part| part.write(page));
    }

    pub fn json(&self) -> Value {
        let winner = |role| self.winners.iter().find(|part| part.role == role).map(Part::json).into();
        let keys = [
            ("nvcc", Role::Nvcc),
            ("headers", Role::Headers),
            ("linked_runtime", Role::LinkedRuntime),
            ("runtime", Role::Runtime),
            ("driver", Role::Driver),
        ];
        let mut json: Map<_, _> = keys.into_iter().map(|(key, role)| (key.to_owned(), winner(role))).collect();
        json.insert("kernel_module".into(), json!(self.module));
        json.insert("capabilities".into(), self.gpus.iter().map(|(_, capability)| capability.to_string()).collect());
        json.insert("unused".into(), self.losers.iter().map(Part::json).collect());
        json.into()
    }
}

impl Part {
    fn new(role: Role, path: &Path) -> Part {
        Part { role, path: path.to_owned(), release: None, driver: None }
    }

    fn write(&self, page: &mut Page) {
        let release = self.release.as_ref().map_or("unknown release".into(), |release| format!("CUDA {release}"));
        let detail = self.driver.as_ref().map_or(release.clone(), |driver| format!("{driver}, {release}"));
        let label = match self.role {
            Role::Nvcc => "nvcc",
            Role::Headers => "headers",
            Role::LinkedRuntime => "links",
            Role::Runtime => "runs",
            Role::Driver => "driver",
            Role::Unused => "unused",
        };
        row(page, label, self.path.display(), detail);
    }

    fn json(&self) -> Value {
        json!({"path": lossy(&self.path), "release": self.release, "driver": self.driver})
    }
}

fn describe_driver(survey: &Survey, path: &Path) -> String {
    let kind = match &survey.host {
        host if driver::is_stub(host, path) => "stub",
        host if driver::is_compat(host, path) => "compat driver",
        _ => "driver",
    };
    driver::library_version(&survey.host, path).map_or(kind.into(), |version| format!("{kind} {version}"))
}
