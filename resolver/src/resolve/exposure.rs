//! How one library is put on a search path without its neighbours.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::libraries;
#[cfg(feature = "link")]
use super::view::{Contents, LIBRARIES, View};
use crate::Host;
use crate::sdk::catalog::Library;
use crate::text::fits;

/// A directory with one of these would change more than its own stack if it were searched.
const SHARED_BY_ALL: [&str; 5] = ["libstdc++.so.6", "libgcc_s.so.1", "libc.so.6", "libz.so.1", "libgomp.so.1"];

/// Whether searching a library's directory would also bring in another stack, or hide a library of the system's.
pub(crate) fn has_strangers(host: &Host, library: &Path) -> bool {
    stranger_beside(host, library).is_some()
}

/// One of the libraries for which [`has_strangers`] holds.
pub(crate) fn stranger_beside(host: &Host, library: &Path) -> Option<OsString> {
    let (dir, own) = (host.absolute(library).with_file_name(""), Library::of_file(library.as_os_str()));
    if libraries::is_system_dir(host, &dir) {
        return None;
    }
    let stack = own.map(|own| own.stack).or_else(|| libraries::stack_of(library.file_name()?));
    let system = libraries::system_dirs(host);
    let is_systems =
        |name: &OsStr| system.iter().any(|dir| !host.surely_lacks(dir, name) && host.exists(dir.join(name)));
    let is_stranger = |name: &OsString| match Library::of_file(name) {
        _ if host.same_file(dir.join(name), library) => false,
        Some(known) => Some(known.stack) != stack || (known.is_driver && Some(known) != own),
        None if stack.is_some() && libraries::stack_of(name) == stack => false,
        None => SHARED_BY_ALL.iter().any(|shared| name == shared) || (!fits("libnvidia-*", name) && is_systems(name)),
    };
    host.names_fitting(&dir, "lib*.so*").into_iter().find(is_stranger)
}

/// Whether a prefix holds more than a toolkit, so that its `bin` would bring another Python, shell or compiler.
pub(crate) fn is_general_prefix(host: &Host, root: &Path) -> bool {
    ["conda-meta", "pyvenv.cfg", "bin/sh"].iter().any(|marker| host.exists(root.join(marker)))
}

/// A directory in which a program finds `library` and no stranger, and the view to create if it lies in one.
#[cfg(feature = "link")]
pub(crate) fn run_dir(host: &Host, library: &Path) -> (std::path::PathBuf, Option<View>) {
    if !has_strangers(host, library) {
        return (library.parent().unwrap_or(library).to_owned(), None);
    }
    let mut contents = Contents::default();
    libraries::add(host, &mut contents, library.file_name().unwrap_or_default(), library);
    let view = contents.into_view(host, LIBRARIES);
    (view.dir.join("lib"), Some(view))
}
