//! Everything of the host that a container could need: libraries, drivers, devices, and the linker that PoCL runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{Files, mirrored};
use crate::Need;
use crate::rules::{self, Survey};
use crate::sdk::catalog::{CUDA_DRIVER, LOADER, OPENCL, is_pocl};
use crate::text::distinct;

/// Everything that could go into a container.
#[derive(Default)]
pub(super) struct Freight {
    pub files: Files,
    /// The OpenCL drivers, by their paths in the container.
    pub drivers: Vec<PathBuf>,
    pub devices: Vec<PathBuf>,
    /// The linker that PoCL runs.
    pub linker: Option<Linker>,
}

pub(super) struct Linker {
    pub program: PathBuf,
    pub libraries: Files,
    /// Where PoCL looks before `PATH`.
    pub first_dir: PathBuf,
}

impl Freight {
    pub fn gather(survey: &Survey, needs: &[Need]) -> Freight {
        let (host, mut freight) = (&survey.host, Freight::default());
        for program in needs.iter().map(|need| survey.program(need)) {
            let opened = [CUDA_DRIVER].into_iter().filter_map(|library| program.lookup(library));
            for lookup in program.process.startup.lookups.iter().take(1).chain(opened) {
                let Some(path) = lookup.trace.found() else { continue };
                freight.files.add_named(&lookup.trace.name, host.real_path(path), None, host);
                freight.files.add_closure(survey, path, None);
            }
            if let Some(icd) = program.icd.as_ref().filter(|_| program.lookup(OPENCL).is_none()) {
                let path = program.process.path(icd.object);
                freight.files.add_named(LOADER.as_ref(), host.real_path(path), None, host);
                freight.files.add_closure(survey, path, None);
            }
            let drivers = program.icd.iter().flat_map(|icd| icd.loaded()).filter_map(|(_, entry)| entry.path());
            for path in drivers.map(|path| host.real_path(path)) {
                let place = mirrored(&path);
                freight.files.placed.insert(place.clone(), path.clone());
                freight.files.add_closure(survey, &path, Some(&place));
                freight.drivers.push(place);
                freight.linker = freight.linker.or_else(|| Linker::of(survey, &path));
            }
            freight.devices.extend(rules::device_nodes(survey, &program));
        }
        freight.devices = distinct(freight.devices, PathBuf::clone);
        freight.drivers = distinct(freight.drivers, PathBuf::clone);
        freight
    }
}

impl Linker {
    fn of(survey: &Survey, driver: &Path) -> Option<Linker> {
        let host = &survey.host;
        let pocl = host.elf(driver).ok().filter(|_| is_pocl(driver))?;
        let (first_dir, names) = rules::pocl_linker_search(&pocl)?;
        let find =
            |name: &String| Some(first_dir.join(name)).filter(|path| host.exists(path)).or_else(|| host.which(name));
        let program = host.real_path(names.iter().find_map(find)?);
        let (process, mut libraries) = (survey.loaders.start(&program, host.elf(&program).ok()?), Files::default());
        libraries.add_load(host, &process, &process.startup, &mut BTreeMap::new());
        Some(Linker { program, libraries, first_dir })
    }
}
