//! Mends the known faults of conda-forge's packages, before the prefix appears.

use std::path::{Path, PathBuf};

use anyhow::Result;
use oclenv::formats::icd_loader::SYSTEM_VENDORS;
use oclenv::sdk::catalog::{LIBRARIES, LOADER};
use oclenv::text::is_named;

use super::archive::Item;
use super::relocate;
use super::tree::Tree;

const VENDORS: &str = "etc/OpenCL/vendors";

pub fn apply(tree: &mut Tree) -> Result<()> {
    unregister_loaders(tree)?;
    show_system_drivers(tree)?;
    correct_pkg_config(tree)?;
    add_link_names(tree)
}

/// `cuda.icd` names NVIDIA's loader, which is no driver.
fn unregister_loaders(tree: &mut Tree) -> Result<()> {
    for file in files_in(tree, VENDORS, "*.icd") {
        if fs_err::read_to_string(tree.root.join(&file)).is_ok_and(|text| text.contains("libOpenCL.so")) {
            tree.remove(&file)?;
        }
    }
    Ok(())
}

/// This build of ocl-icd reads its own prefix in place of the system's directory, but it follows links.
fn show_system_drivers(tree: &mut Tree) -> Result<()> {
    if tree.files.contains(&Path::new("lib").join(LOADER)) {
        tree.add(&Path::new(VENDORS).join("ocl-icd-system"), Item::Symlink(SYSTEM_VENDORS.into()))?;
    }
    Ok(())
}

/// CUDA's `opencl-VERSION.pc` names a library that does not exist.
fn correct_pkg_config(tree: &mut Tree) -> Result<()> {
    for file in files_in(tree, "lib/pkgconfig", "opencl-*.pc") {
        let text = fs_err::read(tree.root.join(&file))?;
        tree.write(&file, &relocate::text(&text, b"-lopencl", b"-lOpenCL"))?;
    }
    Ok(())
}

/// Some libraries, such as Level Zero's loader, come without the name that `-l` looks for.
fn add_link_names(tree: &mut Tree) -> Result<()> {
    for library in LIBRARIES.iter().filter(|library| !library.is_driver) {
        let link = Path::new("lib").join(library.link_file());
        let versioned = files_in(tree, "lib", &library.file_pattern());
        if let Some(name) = versioned.first().and_then(|file| file.file_name()).filter(|_| !tree.files.contains(&link))
        {
            tree.add(&link, Item::Symlink(name.into()))?;
        }
    }
    Ok(())
}

fn files_in(tree: &Tree, dir: &str, pattern: &str) -> Vec<PathBuf> {
    let below = tree.files.range(PathBuf::from(dir)..).take_while(|file| file.starts_with(dir));
    let is_match = |file: &&PathBuf| file.parent() == Some(dir.as_ref()) && is_named(pattern, file);
    below.filter(is_match).cloned().collect()
}
