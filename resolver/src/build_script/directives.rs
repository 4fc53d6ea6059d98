//! A choice as lines for Cargo. They have one colon, since two are an error in a crate that supports Rust 1.76.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use super::target::{Os, Target, setting_name};
use super::{BuildError, FoundLibrary};
use crate::host::Node;
use crate::resolve::Flags;
use crate::sdk::catalog::{LIBRARIES, Stack};
use crate::text::distinct;
use crate::{Host, Need, Version};

/// Their files change all the time, or have no times of their own.
const KERNEL_DIRS: [&str; 3] = ["/proc", "/sys", "/dev"];

type Written = Result<(), BuildError>;

pub(super) struct Directives<'a> {
    pub lines: Vec<String>,
    target: &'a Target,
}

impl Directives<'_> {
    pub fn new(target: &Target) -> Directives<'_> {
        Directives { lines: Vec::new(), target }
    }

    /// Gives each file a name of this package's own in `OUT_DIR`, so that no other `-L` can put a copy before it.
    pub fn link(&mut self, libraries: &[FoundLibrary], is_static: bool) -> Written {
        let target = self.target;
        if libraries.is_empty() {
            return Ok(());
        } else if target.os == Os::Darwin {
            return self.put("rustc-link-lib", "framework=OpenCL");
        }
        let (mut entries, mut names, mut system) = (BTreeMap::new(), Vec::new(), Vec::new());
        // The catalog has each library after those that it needs.
        for found in LIBRARIES.iter().rev().filter_map(|known| libraries.iter().find(|it| it.library == *known)) {
            let is_static = target.links_statically(found.library, is_static);
            let files = if is_static {
                self.archives(found)?
            } else {
                vec![(found.library.link_name.into(), found.file.clone())]
            };
            if target.os != Os::Windows {
                // For `#[link]`. It is named like an archive, since Cargo lets `dlopen` search the directory too.
                let script = format!("INPUT(-l{}-{})\n", target.package, files[0].0);
                let plain = file_name(target.os, found.library.link_name, true);
                entries.insert(PathBuf::from(plain), Node::File(script.into_bytes().into()));
            }
            for (name, file) in files {
                let name = format!("{}-{name}", target.package);
                let node = match &found.generated {
                    Some(bytes) => Node::File(bytes.clone()),
                    _ if cfg!(unix) => Node::Link(file),
                    _ => Node::File(
                        target
                            .host
                            .look_at(&file, |bytes| bytes.into())
                            .map_err(|error| failure("read", &file, error))?,
                    ),
                };
                entries.insert(PathBuf::from(file_name(target.os, &name, is_static)), node);
                let link = format!("{}={name}", if is_static { "static:-bundle" } else { "dylib" });
                names.retain(|earlier| *earlier != link);
                names.push(link);
            }
            if is_static && target.os == Os::Linux {
                system.extend(found.library.archive_dependencies().iter().map(|name| format!("dylib={name}")));
            }
        }
        let hash = rustc_hash::FxBuildHasher.hash_one(format!("{entries:?}"));
        let dir = target.out_dir.join(format!("oclenv-{hash:016x}"));
        target.host.create(&dir, &entries).map_err(|error| failure("write", &dir, error))?;
        self.put("rustc-link-search", OsString::from_iter(["native=".as_ref(), dir.as_os_str()]))?;
        names.iter().chain(&distinct(system, String::clone)).try_for_each(|name| self.put("rustc-link-lib", name))
    }

    fn archives(&mut self, found: &FoundLibrary) -> Result<Vec<(String, PathBuf)>, BuildError> {
        let Target { host, os, .. } = self.target;
        let beside = |name: String| (name.clone(), found.file.with_file_name(file_name(*os, &name, true)));
        let mut archives: Vec<_> = found.library.archives().into_iter().map(beside).collect();
        let (_, own) = &archives[0];
        if !host.exists(own) || *own == found.file {
            let setting = setting_name(found.library, "STATIC");
            let beside = found.file.display();
            return Err(BuildError::new(format_args!(
                "there is no static library beside {beside}\nhelp: set {setting}=0 to link the shared one"
            )));
        }
        archives.retain(|(_, file)| host.exists(file));
        archives.iter().try_for_each(|(_, file)| self.put("rerun-if-changed", file))?;
        Ok(archives)
    }

    /// The `DEP_` variables: the first library's under plain keys, and each library's under its own name.
    pub fn metadata(&mut self, libraries: &[FoundLibrary], run_path: &[PathBuf]) -> Written {
        let joined = |dirs: &[PathBuf]| {
            let dirs: Vec<_> = dirs.iter().map(|dir| dir.as_os_str()).collect();
            dirs.join(OsStr::new(if cfg!(windows) { ";" } else { ":" }))
        };
        let named = libraries.iter().map(|found| (format!("{}_", found.library.identifier()), found));
        for (prefix, found) in libraries.first().map(|first| (String::new(), first)).into_iter().chain(named) {
            let dir = found.file.parent().filter(|_| found.generated.is_none());
            let values = [
                ("root", found.root.clone().into_os_string()),
                ("include", joined(&found.include_dirs)),
                ("lib_dir", dir.map(Into::into).unwrap_or_default()),
                ("version", found.version.as_ref().map(Version::to_string).unwrap_or_default().into()),
            ];
            for (key, value) in values.iter().filter(|(_, value)| !value.is_empty()) {
                self.put(&format!("{prefix}{key}"), value)?;
            }
        }
        if run_path.is_empty() { Ok(()) } else { self.put("run_path", joined(run_path)) }
    }

    /// With nothing found, as on docs.rs, every cfg is set, so that everything is documented.
    pub fn cfgs(&mut self, needs: &[Need], libraries: &[FoundLibrary], further: &[[u32; 2]]) -> Written {
        for library in needs.iter().map(Need::linked_library) {
            let found = libraries.iter().find(|found| found.library == library);
            for &[major, minor] in distinct(library.milestones().iter().chain(further), |version| **version) {
                let name = format!("{}_{major}_{minor}", library.identifier());
                self.put("rustc-check-cfg", format!("cfg({name})"))?;
                if found.is_none_or(|found| found.version >= Some(Version::new(major, minor))) {
                    self.put("rustc-cfg", name)?;
                }
            }
        }
        Ok(())
    }

    /// It reaches this package's own binaries, tests and examples.
    pub fn run_path(&mut self, dirs: &[PathBuf], needs_rpath: bool) -> Written {
        let flags = Flags { run_path: dirs.into(), needs_rpath: needs_rpath && !dirs.is_empty(), ..Flags::default() };
        flags.run_path_args().concat().iter().try_for_each(|arg| self.put("rustc-link-arg", arg))
    }

    /// Cargo reruns for ever if a file is missing, and walks a directory, so only files that were opened are named.
    pub fn reruns(&mut self, libraries: &[FoundLibrary]) -> Written {
        let Target { host, sysroot, out_dir, .. } = self.target;
        let mut reads = host.reads();
        reads.files.extend(sysroot.iter().flat_map(|sysroot| Host::reads(sysroot).files));
        // An editor and a terminal differ in `PATH`, and would undo each other's builds where it decides nothing.
        let is_named = |stack: Stack| stack.root_variables().iter().any(|name| self.target.variable(name).is_some());
        if libraries.iter().all(|found| found.library.stack == Stack::OpenCl || is_named(found.library.stack)) {
            reads.variables.remove("PATH");
        }
        reads.variables.iter().try_for_each(|name| self.put("rerun-if-env-changed", name))?;
        let is_watchable = |file: &&PathBuf| {
            !file.starts_with(out_dir)
                && !KERNEL_DIRS.iter().any(|dir| file.starts_with(dir))
                && as_text(file).is_some()
        };
        reads.files.iter().filter(is_watchable).try_for_each(|file| self.put("rerun-if-changed", file))
    }

    fn put(&mut self, key: &str, value: impl AsRef<OsStr>) -> Written {
        let value = value.as_ref();
        let text = as_text(&value).ok_or_else(|| {
            BuildError::new(format_args!("Cargo cannot be told {value:?}: it is not one plain line of UTF-8"))
        })?;
        self.lines.push(format!("cargo:{key}={text}"));
        Ok(())
    }
}

/// A value that Cargo reads back as it is. It splits its input into lines, and trims them.
fn as_text(value: &impl AsRef<OsStr>) -> Option<&str> {
    value.as_ref().to_str().filter(|text| !text.contains(char::is_control) && text.trim_end() == *text)
}

fn file_name(os: Os, name: &str, is_static: bool) -> String {
    match os {
        Os::Windows => format!("{name}.lib"),
        _ => format!("lib{name}.{}", if is_static { "a" } else { "so" }),
    }
}

fn failure(verb: &str, path: &Path, error: impl std::fmt::Display) -> BuildError {
    BuildError::new(format_args!("cannot {verb} {}: {error}", path.display()))
}
