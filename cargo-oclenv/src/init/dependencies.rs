//! Brings a manifest's settings and build dependencies in line with its script.

use anyhow::Result;
use oclenv::Host;
use oclenv_templates::KernelExample;
use toml_edit::{Array, Value};

use super::manifest::{LIBRARY, Manifest};
use super::{Request, Script};

/// The crates that a script may need, and the oldest versions that will do.
const VERSIONS: [(&str, &str); 3] = [("bindgen", "0.73"), ("cc", "1.7"), ("pkg-config", "0.3.34")];
/// HIP has no portable code, so its example names some GPUs: the MI200, and the Radeon RX 6800 and 6900.
const EXAMPLE_AMD_GPUS: [&str; 2] = ["gfx90a", "gfx1030"];

/// Adds what `new` needs, and takes away what only `old` did.
pub fn update(host: &Host, manifest: &mut Manifest, old: &Script, new: &Script, request: &Request) -> Result<()> {
    manifest.set_needs(&new.needs)?;
    for ((key, was_on), (_, is_on)) in switches(old).into_iter().zip(switches(new)) {
        // A key that the user has moved into the table of a feature stays there.
        if is_on != was_on || (key == "static" && is_on && !manifest.is_on(key)) {
            manifest.set(key, is_on.then(|| true.into()))?;
        }
    }
    let is_new_example = new.compiles_kernels && !old.compiles_kernels;
    if is_new_example && new.kernel_example()? == Some(KernelExample::Hip) && manifest.setting("gpus").is_none() {
        manifest.set("gpus", Some(Value::Array(Array::from_iter(EXAMPLE_AMD_GPUS))))?;
    }

    let needed = crates_of(new);
    for name in crates_of(old).into_iter().filter(|name| !needed.contains(name)) {
        manifest.forget(name);
    }
    if let Some(source) = &request.source {
        manifest.depend_on_library(host, source, request.force)?;
    }
    for (name, version) in VERSIONS.into_iter().filter(|(name, _)| needed.contains(name)) {
        manifest.depend_on(name, version)?;
    }
    if new.is_library_backed {
        manifest.enable_in_library(&new.finder_features())?;
    }
    Ok(())
}

fn switches(script: &Script) -> [(&'static str, bool); 3] {
    [("static", script.is_static), ("headers", script.runs_bindgen), ("kernels", script.compiles_kernels)]
}

fn crates_of(script: &Script) -> Vec<&'static str> {
    let mut crates = if script.is_library_backed { vec![LIBRARY] } else { script.finder_features() };
    if script.runs_bindgen {
        crates.push("bindgen");
    }
    crates
}
