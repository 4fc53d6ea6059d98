//! What a container needs, in each engine's words.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result};
use oclenv::container::{Engine, Image, Passage};
use serde_json::{Value, json};

/// Devices are asked for as `oclenv.local/compute=all`.
const CDI_KIND: &str = "oclenv.local/compute";

/// The arguments to put before the image, or for bubblewrap before the command.
pub fn arguments(engine: Engine, passage: &Passage, image: Option<&Image>) -> Result<Vec<OsString>> {
    let mut words: Vec<OsString> = Vec::new();
    let mut add = |new: &[&OsStr]| words.extend(new.iter().map(|&word| word.to_owned()));
    match engine {
        Engine::Bwrap => {
            // Mount points can be made there though the root is read-only, and leave nothing behind in the image.
            add(&["--tmpfs".as_ref(), "/run".as_ref()]);
            passage
                .binds
                .iter()
                .for_each(|(place, source)| add(&["--ro-bind".as_ref(), source.as_ref(), place.as_ref()]));
            passage.devices.iter().for_each(|node| add(&["--dev-bind".as_ref(), node.as_ref(), node.as_ref()]));
            for (name, value) in passage.variables.clone().into_iter().chain(passage.lists(image)) {
                add(&["--setenv".as_ref(), name.as_ref(), &value]);
            }
        }
        Engine::Apptainer | Engine::Singularity => {
            for (place, source) in &passage.binds {
                match text(source)?.contains([',', ':', '\\']) || text(place)?.contains([',', ':', '\\']) {
                    true => add(&["--mount".as_ref(), mount(source, place)?.as_ref()]),
                    false => add(&["--bind".as_ref(), format!("{}:{}:ro", text(source)?, text(place)?).as_ref()]),
                }
            }
            passage.devices.iter().for_each(|node| add(&["--bind".as_ref(), node.as_ref()]));
            // The lists are set by a script among the binds.
            assignments(passage)?.iter().for_each(|assignment| add(&["--env".as_ref(), assignment.as_ref()]));
        }
        Engine::Docker | Engine::Podman | Engine::Cdi => {
            for (place, source) in &passage.binds {
                add(&["--mount".as_ref(), mount(source, place)?.as_ref()]);
            }
            passage.devices.iter().for_each(|node| add(&["--device".as_ref(), node.as_ref()]));
            // Without root, Podman cannot name the host's groups, but it can keep them.
            let groups: Vec<_> = match engine {
                Engine::Podman => passage.groups.iter().take(1).map(|_| "keep-groups".into()).collect(),
                _ => passage.groups.iter().map(u32::to_string).collect(),
            };
            groups.iter().for_each(|group| add(&["--group-add".as_ref(), group.as_ref()]));
            assignments(passage)?.iter().for_each(|assignment| add(&["--env".as_ref(), assignment.as_ref()]));
        }
    }
    Ok(words)
}

/// A Container Device Interface spec with one device, `all`. It declares the oldest version that has its fields.
pub fn cdi(passage: &Passage) -> Result<Value> {
    let nodes = passage.devices.iter().map(|node| Ok(json!({"path": text(node)?})));
    let mut edits = json!({
        "env": assignments(passage)?,
        "deviceNodes": nodes.collect::<Result<Value>>()?,
        "mounts": mounts(passage)?,
        "additionalGids": passage.groups,
    });
    edits.as_object_mut().expect("an object").retain(|_, list| *list != json!([]));
    Ok(json!({
        "cdiVersion": if passage.groups.is_empty() { "0.5.0" } else { "0.7.0" },
        "kind": CDI_KIND,
        "devices": [{"name": "all", "containerEdits": edits}],
    }))
}

/// The binds, as CDI writes them.
pub fn mounts(passage: &Passage) -> Result<Value> {
    let options = ["ro", "nosuid", "nodev", "bind"];
    let binds = passage.binds.iter();
    binds
        .map(|(place, source)| {
            Ok(json!({"hostPath": text(source)?, "containerPath": text(place)?, "options": options}))
        })
        .collect()
}

fn assignments(passage: &Passage) -> Result<Vec<String>> {
    passage.variables.iter().map(|(name, value)| Ok(format!("{name}={}", text(value)?))).collect()
}

/// The value of `--mount`, which is a line of CSV.
fn mount(source: &Path, place: &Path) -> Result<String> {
    let field = |key, path| -> Result<String> {
        let field = format!("{key}={}", text(path)?);
        Ok(if field.contains([',', '"', '\n']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field })
    };
    Ok(format!("type=bind,{},{},readonly", field("source", source)?, field("destination", place)?))
}

fn text(word: &(impl AsRef<OsStr> + ?Sized)) -> Result<&str> {
    let word = word.as_ref();
    word.to_str().with_context(|| format!("this runtime cannot be given {}, which is not UTF-8", word.display()))
}
