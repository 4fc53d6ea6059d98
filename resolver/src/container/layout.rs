//! Decides which of the host's files one image needs, and where each goes.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::companions::is_nvidias_driver;
use super::files::Files;
use super::freight::{Freight, Linker};
use super::{Addition, Engine, Image, PREFIX, Passage};
use crate::Host;
use crate::formats::icd_loader::{FILENAMES, VENDORS};
use crate::host::Node;
use crate::resolve::Contents;
use crate::sdk::catalog::{KnownDriver, LOADER, Library, icd_file, is_pocl};
use crate::text::{is_among, quote};

/// Nearly every image has these, and its programs may need newer ones than the host's.
const COMMON: [&str; 4] = ["libstdc++.so.6", "libgcc_s.so.1", "libcrypto.so.3", "libcrypto.so.1.1"];
/// What the shell and the package manager of a distribution's image link. A mount could replace the image's copy.
const BASIC: &str = "libtinfo* libncurses* libreadline.* libz.* libzstd.* liblzma.* libbz2.* libselinux.* libpcre* \
    libgmp.* libacl.* libattr.* libcap.* libssl.*";
/// Between them, every distribution's dynamic loader searches one.
const DEFAULT_DIRS: [&str; 2] = ["/usr/lib", "/usr/lib64"];
/// Variables without which a driver shows no device.
const SETTINGS: [&str; 2] = ["RUSTICL_ENABLE", "HSA_OVERRIDE_GFX_VERSION"];
/// Variables by which a batch job is kept to its own GPUs.
const SELECTORS: [&str; 5] =
    ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"];
const OPEN_TO_ALL: u32 = 0o006;

/// It sorts after the scripts in which an image sets its own variables.
const ENVIRONMENT_SCRIPT: &str = "/.singularity.d/env/99-zz-oclenv.sh";
/// Once that directory exists, `--env` is applied only after `99-base.sh`, which a plain root directory lacks.
const APPLY_ENV_OPTIONS: &str = r#"if [ ! -f /.singularity.d/env/99-base.sh ]; then
    if [ -n "${APPTAINER_CONTAINER:-}" ]; then . /.inject-apptainer-env.sh; else . /.inject-singularity-env.sh; fi
fi
"#;
/// Where the linker and its libraries go.
pub(super) const LINKER_DIR: &str = "/run/oclenv/linker";
/// Clang asks for these though no kernel needs them. To GNU ld, a comment is a library with nothing in it.
const UNNEEDED_INPUTS: [&str; 4] = ["libc.so", "libm.so", "libgcc.so", "libgcc_s.so"];

/// Whose ICD loader the container's programs get.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoaderFrom {
    Image,
    Host,
}

pub(super) fn lay_out(
    host: &Host,
    freight: &Freight,
    engine: Engine,
    image: Option<&Image>,
    loader: LoaderFrom,
) -> Passage {
    let mut layout =
        Layout { host, engine, image, passage: Passage::default(), own: Contents::default(), own_places: Vec::new() };
    layout.passage.binds = freight.files.placed.clone();
    layout.add_libraries(&freight.files, loader);
    layout.add_drivers(&freight.drivers);
    if let Some(linker) = freight.linker.as_ref().filter(|_| !image.is_some_and(Image::has_linker)) {
        layout.add_linker(linker);
    }
    layout.add_devices(&freight.devices);
    // A CDI spec outlives the job that wrote it.
    let selectors = SELECTORS.into_iter().filter(|_| matches!(engine, Engine::Docker | Engine::Podman));
    let forwarded = SETTINGS.into_iter().chain(selectors);
    layout.passage.variables.extend(forwarded.filter_map(|name| Some((name, host.variable(name)?.to_owned()))));
    if matches!(engine, Engine::Apptainer | Engine::Singularity) {
        layout.add_environment_script();
    }
    let Layout { mut passage, own, own_places, .. } = layout;
    if !own_places.is_empty() {
        let view = own.into_view(host, "container");
        passage.binds.extend(own_places.into_iter().map(|(place, name)| (place, view.dir.join(name))));
        passage.views.push(view);
    }
    passage
}

struct Layout<'a> {
    host: &'a Host,
    engine: Engine,
    image: Option<&'a Image>,
    passage: Passage,
    /// The files that we write ourselves, and where each goes.
    own: Contents,
    own_places: Vec<(PathBuf, String)>,
}

impl Layout<'_> {
    fn add_libraries(&mut self, files: &Files, loader: LoaderFrom) {
        let is_wanted = |name: &OsStr| match self.image {
            _ if is_nvidias_driver(Path::new(name)) => true,
            _ if name == LOADER && loader == LoaderFrom::Host => true,
            Some(image) => image.library(name).is_none(),
            None if !self.engine.extends_lists() && is_among(BASIC, name) => false,
            None => !COMMON.iter().any(|common| name == *common),
        };
        // What only the host's copy of a library needs stays behind with that copy.
        let mut chosen = BTreeSet::<&OsString>::new();
        loop {
            let is_chosen = |user: &OsString| chosen.contains(user) || !files.named.contains_key(user);
            let mut names = files.named.iter().filter(|(name, _)| !chosen.contains(name) && is_wanted(name));
            let Some((name, _)) = names.find(|(_, it)| it.users.iter().any(|user| user.as_ref().is_none_or(is_chosen)))
            else {
                break;
            };
            chosen.insert(name);
        }
        let own_dir = Path::new(PREFIX).join("lib");
        for &name in &chosen {
            let places = match self.image {
                _ if self.engine.extends_lists() => vec![own_dir.join(name)],
                Some(image) => vec![image.library(name).unwrap_or_else(|| image.library_dir().join(name))],
                None => DEFAULT_DIRS.iter().map(|dir| Path::new(dir).join(name)).collect(),
            };
            self.passage.binds.extend(places.into_iter().map(|place| (place, files.named[name].source.clone())));
        }
        if self.engine.extends_lists() && self.image.is_none() {
            self.prefer_images_copies(&chosen);
        }
        // bubblewrap's list is set in any case, since the host's means nothing inside.
        if self.engine == Engine::Bwrap || (self.engine.extends_lists() && !chosen.is_empty()) {
            let is_first = self.image.is_some();
            self.passage.additions.push(Addition { variable: "LD_LIBRARY_PATH", dir: own_dir, is_first });
        }
    }

    /// Lets an unseen image keep its own general libraries. Its programs may not start with the host's.
    ///
    /// Links to every place where it may have them come first on the search path, and the loader skips a dangling one.
    fn prefer_images_copies(&mut self, names: &BTreeSet<&OsString>) {
        let is_general = |name: &OsStr| !is_nvidias_driver(Path::new(name)) && Library::of_file(name).is_none();
        let general = Vec::from_iter(names.iter().filter(|name| is_general(name)));
        if general.is_empty() {
            return;
        }
        let (place, multiarch) = (Path::new(PREFIX).join("image"), self.host.arch().multiarch());
        let dirs = [&format!("/lib/{multiarch}"), &format!("/usr/lib/{multiarch}"), "/lib64", "/usr/lib64", "/usr/lib"];
        for (number, dir) in dirs.into_iter().enumerate() {
            for name in &general {
                self.own.link(Path::new("image").join(number.to_string()).join(name), Path::new(dir).join(name));
            }
            let dir = place.join(number.to_string());
            self.passage.additions.push(Addition { variable: "LD_LIBRARY_PATH", dir, is_first: false });
        }
        self.own_places.push((place, "image".into()));
    }

    /// Apptainer takes the value of `--env` literally under `--compat` and `--no-eval`, and otherwise has a shell
    /// expand it. It always runs the scripts in this directory, so lists and unusual values are set by one.
    fn add_environment_script(&mut self) {
        let is_plain = |value: &OsString| quote(value).as_str() == value || value.is_empty();
        let mut script = String::new();
        self.passage.variables.retain(|name, value| {
            if !is_plain(value) {
                script += &format!("export {name}={}\n", quote(&*value));
            }
            is_plain(value)
        });
        for Addition { variable: name, dir, is_first } in &self.passage.additions {
            script += &match is_first {
                true => format!("export {name}={}\"${{{name}:+:${name}}}\"\n", quote(dir)),
                false => format!("export {name}=\"${{{name}:+${name}:}}\"{}\n", quote(dir)),
            };
        }
        if !script.is_empty() {
            script.insert_str(0, APPLY_ENV_OPTIONS);
            self.add_own(ENVIRONMENT_SCRIPT.into(), "environment.sh".into(), Node::File(script.into_bytes().into()));
        }
    }

    fn add_drivers(&mut self, drivers: &[PathBuf]) {
        if drivers.is_empty() {
            return;
        }
        // Two builds of one driver clash in a process.
        let is_rival = |own: &PathBuf| {
            KnownDriver::of_file(own)
                .is_some_and(|known| drivers.iter().any(|it| KnownDriver::of_file(it) == Some(known)))
        };
        let of_image: Vec<_> =
            self.image.iter().flat_map(|image| image.drivers()).filter(|own| !is_rival(own)).collect();
        let dir = Path::new(PREFIX).join("vendors");
        for (index, driver) in drivers.iter().chain(&of_image).enumerate() {
            let (name, line) = icd_file(index, driver);
            self.add_own(dir.join(&name), name, Node::File(line.into()));
        }
        self.passage.variables.insert(VENDORS, dir.join("").into());
        if self.engine.extends_lists() && self.host.variable(FILENAMES).is_some() {
            self.passage.variables.insert(FILENAMES, OsString::new());
        }
        // PoCL shows no device without a cache that it can write to. Apptainer gives it the user's home.
        let cache = match self.engine {
            Engine::Apptainer | Engine::Singularity => None,
            Engine::Bwrap => Some("/run/pocl"),
            Engine::Docker | Engine::Podman | Engine::Cdi => Some("/tmp/pocl"),
        };
        let has_pocl = drivers.iter().any(is_pocl);
        self.passage.variables.extend(cache.filter(|_| has_pocl).map(|dir| ("POCL_CACHE_DIR", dir.into())));
    }

    /// A script starts the linker, so that nothing else in the container sees its libraries.
    fn add_linker(&mut self, linker: &Linker) {
        let dir = Path::new(LINKER_DIR);
        self.passage.binds.insert(dir.join("ld"), linker.program.clone());
        for (name, library) in &linker.libraries.named {
            self.passage.binds.insert(dir.join("lib").join(name), library.source.clone());
        }
        for name in UNNEEDED_INPUTS {
            self.add_own(dir.join("empty").join(name), "empty".into(), Node::File(b"/* Nothing. */\n"[..].into()));
        }
        let script =
            format!("#!/bin/sh\nLD_LIBRARY_PATH={LINKER_DIR}/lib exec {LINKER_DIR}/ld \"$@\" -L{LINKER_DIR}/empty\n");
        let bin = if self.engine.extends_lists() { Path::new(PREFIX).join("bin") } else { linker.first_dir.clone() };
        self.add_own(bin.join("ld"), "ld".into(), Node::Script(script.into_bytes().into()));
        if self.engine.extends_lists() {
            self.passage.additions.push(Addition { variable: "PATH", dir: bin, is_first: false });
        }
    }

    fn add_devices(&mut self, devices: &[PathBuf]) {
        let closed =
            devices.iter().flat_map(|node| self.host.stat(node)).filter(|node| node.mode & OPEN_TO_ALL != OPEN_TO_ALL);
        self.passage.groups = crate::text::distinct(closed.map(|node| node.gid).filter(|&gid| gid != 0), |&gid| gid);
        self.passage.devices = devices.to_vec();
    }

    fn add_own(&mut self, place: PathBuf, name: String, node: Node) {
        self.own.add(&name, node);
        self.own_places.push((place, name));
    }
}
