//! Chooses the include directories and macros, and holds OpenCL's headers against its loader.

use std::path::{Path, PathBuf};

use super::catalog::Kind;
use super::error::BuildError;
use super::linked::Linked;
use super::need::Need;
use super::places::{directories, sdks_at, system_root};
use super::search::places;
use super::settings::Settings;
use super::tables::{OPENCL_LEVELS, OPENCL_STACK};
use super::target::{add_once, put_first, Os, Target};
use super::version::Version;

/// With this macro, a program chooses the level of OpenCL that the headers declare.
pub const TARGET_MACRO: &str = "CL_TARGET_OPENCL_VERSION";

/// Fills in the include directories and the defines of `linked`, whose libraries have been found.
pub fn choose(target: &Target, settings: &Settings, needs: &[Need], linked: &mut Linked) -> Result<(), BuildError> {
    for found in &linked.libraries {
        if found.library.kind != Kind::IcdLoader {
            for dir in &found.include_dirs {
                add_once(&mut linked.include_dirs, dir.clone());
            }
        }
    }
    for need in needs {
        if need.library.kind == Kind::IcdLoader {
            choose_for_opencl(target, settings, need, linked)?;
        } else if need.library.stack == "rocm" {
            add_once(&mut linked.defines, ("__HIP_PLATFORM_AMD__", "1".into()));
        }
    }
    Ok(())
}

fn choose_for_opencl(target: &Target, settings: &Settings, need: &Need, linked: &mut Linked) -> Result<(), BuildError> {
    let (mut own_dirs, mut loader) = (Vec::new(), None);
    for found in &linked.libraries {
        if found.library.kind == Kind::IcdLoader {
            (own_dirs, loader) = (found.include_dirs.clone(), found.version.clone());
        }
    }
    let (asked, mut declared) = (need.opencl_level(), None);
    if let Some((dir, level)) = find_opencl_headers(target, settings, need, own_dirs, &linked.include_dirs) {
        let header = dir.join(need.library.header);
        if let Some(loader) = loader.as_ref().filter(|loader| **loader < level) {
            linked.warnings.push(format!(
                "the headers are newer than the loader: {} declares OpenCL {level}, and the loader stops at {loader}. \
                 {TARGET_MACRO} hides the functions that it lacks",
                header.display()
            ));
        } else if let Some(asked) = asked.as_ref().filter(|asked| **asked > level) {
            linked.warnings.push(format!("OpenCL {asked} is needed, but {} stops at {level}", header.display()));
        }
        for found in &mut linked.libraries {
            if found.library.kind == Kind::IcdLoader {
                found.include_dirs = vec![dir.clone()];
            }
        }
        // A toolkit's directory may hold another copy, so this one comes first.
        put_first(&mut linked.include_dirs, &dir);
        declared = Some(level);
    }
    if settings.needs_headers && target.os != Os::Darwin && (declared.is_none() || declared < asked) {
        let mut error = BuildError::new(format!("cannot find headers for {}", need.text));
        error.need = Some(need.text.clone());
        error.refusals = std::mem::take(&mut linked.warnings);
        return Err(error.with_help("install OpenCL's headers, or set OPENCL_INCLUDE_DIR to the one above CL".into()));
    }
    let agreed = if loader.is_none() || (declared.is_some() && declared < loader) { declared } else { loader };
    if let Some(level) = asked.or(agreed) {
        linked.defines.push((TARGET_MACRO, format!("{}{}0", level.major(), level.minor())));
    }
    Ok(())
}

/// The first include directory whose headers reach the level that is asked for, or else the first with any.
fn find_opencl_headers(
    target: &Target,
    settings: &Settings,
    need: &Need,
    own_dirs: Vec<PathBuf>,
    toolkit_dirs: &[PathBuf],
) -> Option<(PathBuf, Version)> {
    if let Some(dir) = target.path("OPENCL_INCLUDE_DIR") {
        return Some((dir.clone(), declared_level(target, &dir)?));
    }
    let (mut dirs, mut system_dirs) = (Vec::new(), Vec::new());
    if target.os == Os::Linux {
        system_dirs = directories(target, &system_root(target), &["usr/local/include", "usr/include"]);
    }
    // Compilers ignore `-I` for their own directories, so a toolkit's copy is found before those.
    for dir in own_dirs {
        if !system_dirs.contains(&dir) {
            dirs.push(dir);
        }
    }
    dirs.append(&mut toolkit_dirs.to_vec());
    dirs.append(&mut target.list("CPATH"));
    dirs.append(&mut target.list("C_INCLUDE_PATH"));
    dirs.append(&mut system_dirs);
    let best = best_of(target, need, dirs, None);
    if !settings.needs_headers || reaches(need, &best) {
        return best;
    }
    let mut dirs = Vec::new();
    for place in places(target, &OPENCL_STACK) {
        for mut sdk in sdks_at(target, &OPENCL_STACK, place) {
            dirs.append(&mut sdk.include_dirs);
        }
    }
    best_of(target, need, dirs, best)
}

fn best_of(
    target: &Target,
    need: &Need,
    dirs: Vec<PathBuf>,
    mut best: Option<(PathBuf, Version)>,
) -> Option<(PathBuf, Version)> {
    for dir in dirs {
        let Some(level) = declared_level(target, &dir) else { continue };
        let headers = Some((dir, level));
        if reaches(need, &headers) {
            return headers;
        }
        best = best.or(headers);
    }
    best
}

fn reaches(need: &Need, headers: &Option<(PathBuf, Version)>) -> bool {
    matches!(headers, Some((_, level)) if Some(level) >= need.opencl_level().as_ref())
}

/// The highest level that the headers in `dir` can declare.
fn declared_level(target: &Target, dir: &Path) -> Option<Version> {
    if !target.system.is_file(&dir.join("CL/cl.h")) {
        return None;
    }
    // Older headers have these macros in `cl.h` itself.
    let mut header = dir.join("CL/cl_version.h");
    if !target.system.is_file(&header) {
        header = dir.join("CL/cl.h");
    }
    target.watch_file(&header);
    for &(major, minor, _) in OPENCL_LEVELS.iter().rev() {
        if target.system.macro_value(&header, &format!("CL_VERSION_{major}_{minor}")).is_some() {
            return Some(Version::new(major, minor));
        }
    }
    None
}
