//! Judges one copy of a library: its processor, its version, its headers and its archives.

use std::path::{Path, PathBuf};

use super::catalog::{Kind, Library};
use super::linked::FoundLibrary;
use super::need::Need;
use super::places::{newest_first, Sdk};
use super::settings::Settings;
use super::system::SharedLibrary;
use super::tables::{ICD_LOADER, OPENCL_LEVELS};
use super::target::{Os, Target};
use super::version::Version;

/// How far above a library its SDK's root may be: `targets/x86_64-linux/lib/stubs` is four directories down.
const ROOT_DISTANCE: usize = 5;

/// The files in an SDK that may be this library, the best first.
pub fn files_in(target: &Target, sdk: &Sdk, library: &Library) -> Vec<PathBuf> {
    let mut dirs = sdk.library_dirs.clone();
    if library.kind == Kind::Driver {
        dirs.append(&mut sdk.stub_dirs.clone());
    }
    let (link_file, mut files) = (file_name(target, library.link_name, "so"), Vec::new());
    for dir in &dirs {
        let mut names = Vec::new();
        // Whatever the link name leads to, programs run with the ICD loader's soname.
        if target.os == Os::Linux && library.kind == Kind::IcdLoader {
            names.push(ICD_LOADER.to_owned());
        }
        names.push(link_file.clone());
        if target.os == Os::Linux && library.kind != Kind::IcdLoader && !sdk.needs_link_name {
            names.append(&mut newest_first(target, dir, &format!("{link_file}.*")));
        }
        for name in &names {
            if target.system.is_file(&dir.join(name)) {
                files.push(dir.join(name));
            }
        }
    }
    files
}

/// The library at `path`, or why it does not meet the need, as in "is version 11.8".
pub fn judge(
    target: &Target,
    settings: &Settings,
    need: &Need,
    sdk: &Sdk,
    path: &Path,
) -> Result<FoundLibrary, String> {
    let mut found = describe(target, need.library, sdk, target.system.real_path(path));
    if target.os == Os::Linux {
        let elf = target.system.shared_library(path)?;
        if !target.runs(elf.processor) {
            return Err("is for another processor".into());
        }
        if let Some(sysroot) = &target.sysroot {
            if path.starts_with(sysroot) && !found.file.starts_with(sysroot) {
                return Err("is a link that leads out of the sysroot".into());
            }
        }
        found.found_at = path.to_owned();
        found.elf = Some(elf);
    } else if !target.system.is_file(path) {
        return Err("is not a file".into());
    }
    found.version = version_of(target, &found);
    check_version(need, &found)?;
    // OpenCL's headers are packaged apart from its loader.
    if settings.needs_headers && need.library.kind != Kind::IcdLoader && found.include_dirs.is_empty() {
        return Err(format!("comes without {}", need.library.header));
    }
    if links_statically(target, settings, need.library) {
        found.archives = archives_beside(target, &found)?;
    }
    Ok(found)
}

/// The library in `file`, with its SDK's root and headers.
pub fn describe(target: &Target, library: &'static Library, sdk: &Sdk, file: PathBuf) -> FoundLibrary {
    let above_include = nearest(target, &file, &format!("include/{}", library.header));
    let mut include_dirs = Vec::new();
    if let Some(dir) = target.path(&library.variable_name("INCLUDE_DIR")) {
        include_dirs.push(dir);
    } else if target.file_in(&sdk.include_dirs, library.header).is_some() {
        include_dirs = sdk.include_dirs.clone();
    } else if let Some(root) = &above_include {
        include_dirs.push(root.join("include"));
    }
    let root = sdk.root.clone().or(above_include).unwrap_or_else(|| above_lib(&file).to_owned());
    let sdk_dirs = if sdk.root.is_some() { sdk.library_dirs.clone() } else { Vec::new() };
    FoundLibrary { root, include_dirs, sdk_dirs, ..FoundLibrary::new(library, file) }
}

/// The nearest directory above a library that has `marker` below it.
pub fn nearest(target: &Target, library: &Path, marker: &str) -> Option<PathBuf> {
    let mut dir = library;
    for _ in 0..ROOT_DISTANCE {
        dir = dir.parent()?;
        if target.system.is_file(&dir.join(marker)) {
            return Some(dir.to_owned());
        }
        // Above a prefix lie other SDKs, whose files do not go with this one.
        if dir.ends_with("usr/local") {
            break;
        }
    }
    None
}

fn above_lib(file: &Path) -> &Path {
    let lib = file.ancestors().find(|dir| dir.ends_with("lib") || dir.ends_with("lib64"));
    lib.unwrap_or(file).parent().unwrap_or(file)
}

/// A version that cannot be read is not held against a library, but an ICD loader must have a level.
pub fn check_version(need: &Need, found: &FoundLibrary) -> Result<(), String> {
    match (&found.version, need.library.kind) {
        (None, Kind::IcdLoader) => Err("has no OpenCL functions".into()),
        (Some(level), Kind::IcdLoader) if found.version < need.opencl_level() => {
            Err(format!("stops at OpenCL {level}"))
        }
        (_, Kind::IcdLoader) => Ok(()),
        (Some(version), _) if !need.may_accept(version) => Err(format!("is version {version}")),
        _ => Ok(()),
    }
}

/// A library's version as a need means it, with the numbers that are known. For a part of CUDA, it is CUDA's release.
pub fn version_of(target: &Target, found: &FoundLibrary) -> Option<Version> {
    let library = found.library;
    if library.kind == Kind::IcdLoader {
        return opencl_level(target, &found.file, found.elf.as_ref());
    }
    if library.version_header.is_empty() && !library.is_named_by_version {
        // oneAPI's directories are named after its releases, which are years.
        let version = Version::find(target.system.real_path(&found.root).file_name()?.to_str()?)?;
        return if version.major() > 2000 { Some(version) } else { None };
    }
    // The major versions that the file's name allows.
    let mut majors = Vec::new();
    let name = found.file.file_name()?.to_str()?;
    if let Some(in_name) = Version::find(name.split_once(".so.").unwrap_or_default().1) {
        if library.is_named_by_version && in_name.precision() > 2 {
            return Some(if library.kind == Kind::Toolkit { in_name.release() } else { in_name });
        }
        for &(number, major) in library.sonames {
            if number == in_name.major() {
                majors.push(major);
            }
        }
        if majors.is_empty() && library.is_named_by_version {
            majors.push(in_name.major());
        }
    }
    // A directory can hold the libraries of several releases, but the headers of one.
    match (version_in_header(target, found), &majors[..]) {
        (Some(version), _) if majors.is_empty() || majors.contains(&version.major()) => Some(version),
        (_, &[major]) => Some(Version::series(major)),
        _ => None,
    }
}

fn version_in_header(target: &Target, found: &FoundLibrary) -> Option<Version> {
    let mut dirs = found.include_dirs.clone();
    // Of CUDA 12's wheels, only the runtime's has the header.
    dirs.push(found.include_dirs.first()?.join("../../cuda_runtime/include"));
    let header = target.file_in(&dirs, found.library.version_header)?;
    let value = |name| target.system.macro_value(&header, name);
    match *found.library.version_macros {
        [both] => Some(Version::of_cuda_number(value(both)?)),
        [major, minor] => Some(Version::new(value(major)?, value(minor)?)),
        _ => None,
    }
}

/// The highest `OPENCL_x.y` version node. Old loaders and import libraries have none, and show it by their functions.
fn opencl_level(target: &Target, file: &Path, elf: Option<&SharedLibrary>) -> Option<Version> {
    let mut highest = None;
    for node in elf.map_or(&[][..], |elf| &elf.version_nodes) {
        if node.starts_with("OPENCL_") {
            highest = highest.max(Version::find(node));
        }
    }
    if highest.is_none() {
        for &(major, minor, function) in OPENCL_LEVELS {
            if target.system.exports(file, function) {
                highest = Some(Version::new(major, minor));
            }
        }
    }
    highest
}

fn links_statically(target: &Target, settings: &Settings, library: &Library) -> bool {
    if library.archives.is_empty() || settings.is_unlinked {
        return false;
    }
    match target.variable(&library.variable_name("STATIC")) {
        Some(value) => value != Path::new("0"),
        None => settings.is_static,
    }
}

/// The library's own archive, and those of its helpers that this release has.
fn archives_beside(target: &Target, found: &FoundLibrary) -> Result<Vec<PathBuf>, String> {
    let mut archives = Vec::new();
    for name in found.library.archives {
        let name = file_name(target, name, "a");
        let archive = found.file.with_file_name(&name);
        if archive != found.file && target.system.is_file(&archive) {
            archives.push(archive);
        } else if archives.is_empty() {
            return Err(format!("has no static library beside it: there is no {name}"));
        }
    }
    Ok(archives)
}

/// The file that `-l{name}` stands for. `extension` is that of Linux.
pub fn file_name(target: &Target, name: &str, extension: &str) -> String {
    if target.os == Os::Windows {
        format!("{name}.lib")
    } else {
        format!("lib{name}.{extension}")
    }
}
