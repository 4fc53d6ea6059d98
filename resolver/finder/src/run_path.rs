//! Works out the run path with which a program loads the very libraries that it was linked with.
//!
//! A toolkit's directory often holds an ICD loader too. The run path never lets that take the place of the loader that
//! was linked or, in a crate that links none, of the one that another crate of the program would.

use std::path::{Path, PathBuf};

use super::catalog::Kind;
use super::error::BuildError;
use super::linked::{FoundLibrary, Linked};
use super::need::Need;
use super::places::{default_dirs, loader_dirs};
use super::search::find_stack;
use super::settings::Settings;
use super::system::SharedLibrary;
use super::tables::{ICD_LOADER, OPENCL_STACK};
use super::target::{add_once, put_first, Target};

/// Fills in the run path of `linked`, whose libraries have been found for this machine.
pub fn choose(target: &Target, linked: &mut Linked) -> Result<(), BuildError> {
    let mut run_path = RunPath { target, dirs: Vec::new(), system_dirs: loader_dirs(target), default_dirs: Vec::new() };
    for dir in default_dirs(target) {
        run_path.default_dirs.push(target.system.real_path(dir));
    }
    // Each of these is the path of a library under its soname.
    let (mut libraries, mut loader) = (Vec::new(), None);
    for found in &linked.libraries {
        let Some(elf) = &found.elf else { continue };
        if found.library.kind == Kind::Driver || !found.archives.is_empty() {
            continue;
        }
        let path = run_path.under_soname(found, elf);
        run_path.add(directory(&path));
        linked.is_run_path_inherited |= run_path.add_dependencies(&path, elf, &found.sdk_dirs, &mut Vec::new());
        if found.library.kind == Kind::IcdLoader {
            loader = Some(path);
        } else {
            libraries.push(path);
        }
    }

    for library in &libraries {
        run_path.prefer(library);
    }
    if loader.is_none() && run_path.find(&run_path.dirs, ICD_LOADER).is_some() {
        loader = run_path.loader_of_other_crates();
    }
    if let Some(loader) = loader {
        let before = run_path.dirs.clone();
        run_path.prefer(&loader);
        // Each directory may hold a copy of the other's library, so that no order will do.
        if run_path.dirs != before && !libraries.iter().all(|library| run_path.loads(library)) {
            run_path.dirs = before;
            pin_loader(target, loader, linked)?;
        }
    }
    for library in &libraries {
        if !run_path.loads(library) {
            linked.warnings.push(format!("another copy of {} comes first in the run path", library.display()));
        }
    }
    linked.run_path.append(&mut run_path.dirs);
    for dir in &linked.run_path {
        let text = dir.to_string_lossy();
        if text.contains(':') || text.contains('$') {
            return Err(BuildError::new(format!("a run path cannot name {}, for its `:` or `$`", dir.display())));
        }
    }
    Ok(())
}

/// Starts the run path with a directory in `OUT_DIR`, which will hold a link to the loader alone.
fn pin_loader(target: &Target, loader: PathBuf, linked: &mut Linked) -> Result<(), BuildError> {
    // Cargo removes that directory, and anyone could then put libraries in its place.
    if target.out_dir.to_string_lossy().contains("/cargo-install") {
        let message = format!("a toolkit's ICD loader hides {}, unless the build directory stays", loader.display());
        if linked.libraries.iter().any(|found| found.library.kind == Kind::IcdLoader) {
            return Err(BuildError::new(message).with_help("pass --target-dir to `cargo install`".into()));
        }
        linked.warnings.push(message);
        return Ok(());
    }
    linked.warnings.push(format!(
        "a toolkit's ICD loader would hide {}, so programs reach that through a link that `cargo clean` removes",
        loader.display()
    ));
    linked.run_path.push(super::link_files::pin_dir(target));
    linked.pinned_loader = Some(loader);
    Ok(())
}

struct RunPath<'a> {
    target: &'a Target<'a>,
    dirs: Vec<PathBuf>,
    /// Where the dynamic loader looks after the run path.
    system_dirs: &'a [PathBuf],
    /// Those of them that need no `ldconfig`, with their links resolved.
    default_dirs: Vec<PathBuf>,
}

impl RunPath<'_> {
    /// The ICD loader that a script which needs OpenCL finds here, or else the system's.
    fn loader_of_other_crates(&self) -> Option<PathBuf> {
        let (need, mut other) = (Need::parse(OPENCL_STACK.name).ok()?, Linked::default());
        match find_stack(self.target, &Settings::default(), &OPENCL_STACK, &[&need], &mut other) {
            Ok(()) => Some(self.under_soname(&other.libraries[0], other.libraries[0].elf.as_ref()?)),
            Err(_) => self.find(self.system_dirs, ICD_LOADER),
        }
    }

    /// Where a library can be loaded from: the system's directory that it was found in, or else its real one.
    fn under_soname(&self, found: &FoundLibrary, elf: &SharedLibrary) -> PathBuf {
        let Some(soname) = &elf.soname else { return found.file.clone() };
        let (as_found, real) = (found.found_at.with_file_name(soname), found.file.with_file_name(soname));
        let is_it = |path: &Path| self.target.system.real_path(path) == found.file;
        if is_it(&as_found) && (self.is_default(directory(&as_found)) || !is_it(&real)) {
            as_found
        } else {
            real
        }
    }

    fn is_default(&self, dir: &Path) -> bool {
        self.default_dirs.contains(&self.target.system.real_path(dir))
    }

    fn add(&mut self, dir: &Path) {
        if !self.is_default(dir) {
            add_once(&mut self.dirs, dir.to_owned());
        }
    }

    /// Adds the SDK's directories from which `library` needs a file that its own run path does not lead to. Gives
    /// whether there are any: the program's run path then has to be one that libraries inherit.
    fn add_dependencies(
        &mut self,
        library: &Path,
        elf: &SharedLibrary,
        sdk_dirs: &[PathBuf],
        seen: &mut Vec<String>,
    ) -> bool {
        let dir = directory(library);
        if self.is_default(dir) {
            return false;
        }
        let (origin, mut own_dirs) = (dir.to_string_lossy(), Vec::new());
        for entry in elf.run_path.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin).split(':') {
            if entry.starts_with('/') {
                own_dirs.push(PathBuf::from(entry));
            }
        }
        let mut nearby = sdk_dirs.to_vec();
        put_first(&mut nearby, dir);
        let mut adds_any = false;
        for name in &elf.needed {
            if seen.contains(name) {
                continue;
            }
            seen.push(name.clone());
            let own = self.find(&own_dirs, name);
            let Some(dependency) = own.clone().or_else(|| self.find(&nearby, name)) else { continue };
            if own.is_none() && !self.is_default(directory(&dependency)) {
                self.add(directory(&dependency));
                adds_any = true;
            }
            if let Ok(elf) = self.target.system.shared_library(&dependency) {
                adds_any |= self.add_dependencies(&dependency, &elf, sdk_dirs, seen);
            }
        }
        adds_any
    }

    /// Puts a library's directory first, if another copy would be loaded in its place.
    fn prefer(&mut self, library: &Path) {
        if !self.loads(library) {
            put_first(&mut self.dirs, directory(library));
        }
    }

    /// Whether a program that asks for this library's name gets this library.
    fn loads(&self, library: &Path) -> bool {
        let (system, name) = (self.target.system, library.file_name().unwrap_or_default().to_string_lossy());
        match self.find(&self.dirs, &name).or_else(|| self.find(self.system_dirs, &name)) {
            Some(loaded) => system.real_path(&loaded) == system.real_path(library),
            None => true,
        }
    }

    /// The first library of this name. The dynamic loader passes over those for other processors.
    fn find(&self, dirs: &[PathBuf], name: &str) -> Option<PathBuf> {
        for dir in dirs {
            match self.target.system.shared_library(&dir.join(name)) {
                Ok(elf) if self.target.runs(elf.processor) => return Some(dir.join(name)),
                _ => {}
            }
        }
        None
    }
}

fn directory(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
