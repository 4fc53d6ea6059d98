//! Gives each library a name of this package's own in `OUT_DIR`, so that no other `-L` can put a copy before it.

use std::fs;
use std::path::{Path, PathBuf};

use super::candidate::file_name;
use super::error::BuildError;
use super::linked::FoundLibrary;
use super::stub;
use super::tables::{ICD_LOADER, LIBRARIES};
use super::target::{add_once, Os, Target};

/// Writes those names, and gives their directory and the values for `rustc-link-lib`.
pub fn write(target: &Target, libraries: &[FoundLibrary]) -> Result<(PathBuf, Vec<String>), BuildError> {
    let dir = target.out_dir.join("oclenv-link");
    renew_dir(&dir)?;
    let (mut values, mut of_system) = (Vec::new(), Vec::new());
    // The table has each library before those that it needs, as the linker wants them.
    for library in LIBRARIES {
        for found in libraries {
            if found.name != library.name {
                continue;
            }
            write_names(target, &dir, found, &mut values)?;
            if !found.archives.is_empty() && target.os == Os::Linux {
                for name in library.archive_dependencies {
                    add_once(&mut of_system, format!("dylib={name}"));
                }
            }
        }
    }
    values.append(&mut of_system);
    Ok((dir, values))
}

fn write_names(target: &Target, dir: &Path, found: &FoundLibrary, values: &mut Vec<String>) -> Result<(), BuildError> {
    let (library, package) = (found.library, target.of_cargo("CARGO_PKG_NAME").unwrap_or_default());
    let mut own_name = format!("{package}-{}", library.link_name);
    if found.archives.is_empty() {
        if found.is_generated {
            stub::write(target, found)?;
        }
        make_link(&found.file, &dir.join(file_name(target, &own_name, "so")))?;
        values.push(format!("dylib={own_name}"));
    } else {
        own_name = format!("{package}-{}", library.archives[0]);
    }
    for name in library.archives {
        let archive = found.file.with_file_name(file_name(target, name, "a"));
        if found.archives.contains(&archive) {
            make_link(&archive, &dir.join(file_name(target, &format!("{package}-{name}"), "a")))?;
            // rustc takes an archive once, and the linker wants it after all of its users.
            let value = format!("static:-bundle={package}-{name}");
            values.retain(|earlier| *earlier != value);
            values.push(value);
        }
    }
    // The plain name of a `#[link]` attribute leads to the same file. On Linux a linker script does that. It is
    // named like an archive, since Cargo lets `dlopen` search the directory too.
    let plain = dir.join(file_name(target, library.link_name, "a"));
    if target.os == Os::Windows {
        make_link(found.archives.first().unwrap_or(&found.file), &plain)
    } else {
        write_file(&plain, &format!("INPUT(-l{own_name})\n"))
    }
}

/// The directory in which [`pin`] puts its link.
pub fn pin_dir(target: &Target) -> PathBuf {
    target.out_dir.join("oclenv-loader")
}

/// Makes a directory in which programs find this ICD loader and nothing else.
pub fn pin(target: &Target, loader: &Path) -> Result<(), BuildError> {
    renew_dir(&pin_dir(target))?;
    make_link(loader, &pin_dir(target).join(ICD_LOADER))
}

pub fn write_file(path: &Path, text: &str) -> Result<(), BuildError> {
    fs::write(path, text).map_err(|error| BuildError::cannot("write", path, &error))
}

/// An earlier run may have left links to another SDK.
fn renew_dir(dir: &Path) -> Result<(), BuildError> {
    let made = if dir.exists() { fs::remove_dir_all(dir) } else { Ok(()) };
    made.and_then(|()| fs::create_dir_all(dir)).map_err(|error| BuildError::cannot("write", dir, &error))
}

fn make_link(file: &Path, link: &Path) -> Result<(), BuildError> {
    // Two libraries may need the same archive.
    if link.exists() {
        return Ok(());
    }
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(file, link);
    #[cfg(not(unix))]
    let made = fs::copy(file, link).map(drop);
    made.map_err(|error| BuildError::cannot("write", link, &error))
}
