//! Turns each place in the tables into the directories of the SDKs that are there.

use std::path::{Path, PathBuf};

use super::catalog::{Layout, Library, Place, Stack};
use super::tables::{INSTALL_RECEIPT, LIBRARIES};
use super::target::{add_once, Target};
use super::version::Version;

/// Where glibc's loader looks last. Programs need no run path for these.
const DEFAULT_DIRS: [&str; 6] = ["lib/{multiarch}", "usr/lib/{multiarch}", "lib64", "usr/lib64", "lib", "usr/lib"];

/// One SDK, or the directories of a search path. They need not exist.
#[derive(Default)]
pub struct Sdk {
    /// Its root, if it has a layout.
    pub root: Option<PathBuf>,
    pub library_dirs: Vec<PathBuf>,
    pub stub_dirs: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub program_dirs: Vec<PathBuf>,
    /// Whether only a file such as `libcudart.so` counts, and no `libcudart.so.12`.
    pub needs_link_name: bool,
}

/// The SDKs at one place, the newest first. With a sysroot, this machine's own do not count.
pub fn sdks_at(target: &Target, stack: &Stack, place: &Place) -> Vec<Sdk> {
    let (bases, pattern, layout) = match *place {
        Place::Linker | Place::Loader | Place::Listed(_) | Place::PkgConfig => {
            return vec![search_path(target, stack, place)];
        }
        Place::Path(pattern, layout) => (vec![system_root(target)], pattern, layout),
        Place::Chosen(name, pattern, layout) => (listed(target.path(name)), pattern, layout),
        _ if target.sysroot.is_some() => return Vec::new(),
        Place::Below(name, pattern, layout) => (listed(target.path(name)), pattern, layout),
        Place::Installed(pattern, layout) => (installs(target), pattern, layout),
        Place::Program(name, layout) => (listed(prefix_of_program(target, name, true)), ".", layout),
        Place::Python(pattern, layout) => (listed(prefix_of_program(target, "python3", false)), pattern, layout),
    };
    let mut sdks = Vec::new();
    for base in &bases {
        for root in directories(target, base, &[pattern]) {
            sdks.push(laid_out(target, root, layout));
        }
    }
    sdks
}

fn laid_out(target: &Target, root: PathBuf, layout: &Layout) -> Sdk {
    Sdk {
        library_dirs: directories(target, &root, layout.libraries),
        stub_dirs: directories(target, &root, layout.stubs),
        include_dirs: directories(target, &root, layout.includes),
        program_dirs: directories(target, &root, layout.programs),
        needs_link_name: false,
        root: Some(root),
    }
}

fn search_path(target: &Target, stack: &Stack, place: &Place) -> Sdk {
    let (mut sdk, is_this_machine) = (Sdk::default(), target.sysroot.is_none());
    match *place {
        Place::Linker => {
            if is_this_machine {
                sdk.library_dirs = target.list("LIBRARY_PATH");
            }
            sdk.library_dirs.append(&mut default_dirs(target).to_vec());
            sdk.needs_link_name = true;
        }
        Place::Loader => sdk.library_dirs = loader_dirs(target).to_vec(),
        Place::Listed(name) if is_this_machine => sdk.library_dirs = target.list(name),
        Place::PkgConfig => add_packages(target, stack, &mut sdk),
        _ => {}
    }
    sdk
}

fn add_packages(target: &Target, stack: &Stack, sdk: &mut Sdk) {
    for dir in &target.list("PKG_CONFIG_PATH") {
        for name in &gpu_packages(&newest_first(target, dir, "*.pc"), stack.name) {
            if let Some(mut package) = target.system.package(name) {
                sdk.library_dirs.append(&mut package.library_dirs);
                sdk.include_dirs.append(&mut package.include_dirs);
            }
        }
    }
}

/// A stack's packages among the `.pc` files of one directory, such as `OpenCL` or `libze_loader`. Those of a CUDA
/// release, such as `cudart-12.9` and `cublas-12.9`, all name the same directories, so the first stands for all.
pub fn gpu_packages(files: &[String], stack: &str) -> Vec<String> {
    let (mut packages, mut releases) = (Vec::new(), Vec::new());
    for file in files {
        let package = file.strip_suffix(".pc").unwrap_or(file);
        let (name, release) = package.split_once('-').unwrap_or((package, package));
        let name = name.strip_prefix("lib").unwrap_or(name).to_lowercase();
        let is_it = |library: &Library| library.stack == stack && library.link_name.to_lowercase() == name;
        let is_plain = release == package || Version::find(release).is_some();
        if is_plain && !releases.contains(&release) && LIBRARIES.iter().any(is_it) {
            releases.push(release);
            packages.push(package.to_owned());
        }
    }
    packages
}

/// The directory above the `bin` that holds a program on `PATH`.
fn prefix_of_program(target: &Target, name: &str, follows_links: bool) -> Option<PathBuf> {
    let mut program = target.program_in(&target.list("PATH"), name)?;
    if follows_links {
        program = target.system.real_path(&program);
    }
    Some(program.parent()?.parent()?.to_owned())
}

/// The prefixes that `cargo oclenv install` has finished.
fn installs(target: &Target) -> Vec<PathBuf> {
    let mut prefixes = Vec::new();
    for &(name, pattern) in &[
        ("OCLENV_HOME", "installs/*"),
        ("XDG_DATA_HOME", "oclenv/installs/*"),
        ("HOME", ".local/share/oclenv/installs/*"),
    ] {
        let Some(base) = target.exact_variable(name) else { continue };
        for prefix in directories(target, &base, &[pattern]) {
            if target.system.is_file(&prefix.join(INSTALL_RECEIPT)) {
                prefixes.push(target.system.real_path(&prefix));
            }
        }
        break;
    }
    prefixes
}

/// The target's `/`.
pub fn system_root(target: &Target) -> PathBuf {
    target.sysroot.clone().unwrap_or(PathBuf::from("/"))
}

/// The directories that the dynamic loader always searches.
pub fn default_dirs<'a>(target: &'a Target) -> &'a [PathBuf] {
    target.default_dirs.get_or_init(|| directories(target, &system_root(target), &DEFAULT_DIRS))
}

/// Where the dynamic loader finds libraries with no variable and no run path, in order.
pub fn loader_dirs<'a>(target: &'a Target) -> &'a [PathBuf] {
    target.loader_dirs.get_or_init(|| {
        let mut dirs = Vec::new();
        read_ld_conf(target, &system_root(target).join("etc/ld.so.conf"), &mut Vec::new(), &mut dirs);
        dirs.append(&mut default_dirs(target).to_vec());
        dirs
    })
}

fn read_ld_conf(target: &Target, file: &Path, read: &mut Vec<PathBuf>, dirs: &mut Vec<PathBuf>) {
    let real = target.system.real_path(file);
    if read.contains(&real) {
        return;
    }
    read.push(real);
    let root = system_root(target);
    for line in target.system.text(file).unwrap_or_default().split('\n') {
        let line = line.split_once('#').unwrap_or((line, "")).0.trim();
        if let Some(dir) = line.strip_prefix('/') {
            add_once(dirs, root.join(dir));
        } else if let Some(patterns) = line.strip_prefix("include") {
            for pattern in patterns.replace("\t", " ").split(' ') {
                let base = if pattern.starts_with('/') { &root } else { file.parent().unwrap_or(&root) };
                for included in expand(target, base, pattern, Order::Alphabetical) {
                    read_ld_conf(target, &included, read, dirs);
                }
            }
        }
    }
}

/// The directories at these patterns below `base`, each once.
pub fn directories(target: &Target, base: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    let (mut dirs, mut real_dirs) = (Vec::new(), Vec::new());
    for pattern in patterns {
        let mut pattern = pattern.replace("{arch}", &target.arch).replace("{multiarch}", &target.multiarch);
        if pattern.contains("{root}") {
            let root = target.system.real_path(base);
            pattern = pattern.replace("{root}", &root.file_name().unwrap_or_default().to_string_lossy());
        }
        for dir in expand(target, base, &pattern, Order::NewestFirst) {
            if !target.system.is_dir(&dir) {
                continue;
            }
            let real = target.system.real_path(&dir);
            if !real_dirs.contains(&real) {
                real_dirs.push(real);
                dirs.push(dir);
            }
        }
    }
    dirs
}

/// The names in `dir` that fit a pattern, the highest version first.
pub fn newest_first(target: &Target, dir: &Path, pattern: &str) -> Vec<String> {
    sorted_names(target, dir, pattern, Order::NewestFirst)
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    NewestFirst,
    Alphabetical,
}

/// The paths that a pattern below `base` stands for. Those without a `*` in their last name need not exist.
fn expand(target: &Target, base: &Path, pattern: &str, order: Order) -> Vec<PathBuf> {
    let (name, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    match name {
        "" | "." if rest.is_empty() => vec![base.to_owned()],
        "" | "." => expand(target, base, rest, order),
        _ if !name.contains('*') => expand(target, &base.join(name), rest, order),
        _ => {
            let mut paths = Vec::new();
            for name in &sorted_names(target, base, name, order) {
                paths.append(&mut expand(target, &base.join(name), rest, order));
            }
            paths
        }
    }
}

/// Few names fit, and the standard sort would add a tenth to the time that this script takes to compile.
fn sorted_names(target: &Target, dir: &Path, pattern: &str, order: Order) -> Vec<String> {
    let comes_before = |name: &str, other: &str| {
        let (version, other_version) = (Version::find(name), Version::find(other));
        if order == Order::NewestFirst && version != other_version {
            version > other_version
        } else {
            name < other
        }
    };
    let mut sorted: Vec<String> = Vec::new();
    for name in target.system.names(dir, pattern) {
        let mut place = sorted.len();
        while place > 0 && comes_before(&name, &sorted[place - 1]) {
            place -= 1;
        }
        sorted.insert(place, name);
    }
    sorted
}

fn listed(path: Option<PathBuf>) -> Vec<PathBuf> {
    match path {
        Some(path) => vec![path],
        None => Vec::new(),
    }
}
