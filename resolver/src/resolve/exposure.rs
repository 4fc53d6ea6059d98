//! How one library is put on a search path without its neighbours.

use std::path::Path;

use super::libraries;
#[cfg(feature = "link")]
use super::view::{Contents, LIBRARIES, View};
use crate::Host;
use crate::sdk::catalog::Library;

/// A directory with one of these would change more than its own stack if it were searched.
const SHARED_BY_ALL: [&str; 5] = ["libstdc++.so.6", "libgcc_s.so.1", "libc.so.6", "libz.so.1", "libgomp.so.1"];

/// Whether searching a library's directory would also bring in another stack, or a library such as `libstdc++`.
pub(crate) fn has_strangers(host: &Host, library: &Path) -> bool {
    let (dir, own) = (host.absolute(library).with_file_name(""), Library::of_file(library.as_os_str()));
    let stack = own.map(|own| own.stack).or_else(|| libraries::stack_of(library.file_name()?));
    let is_stranger = |name: &std::ffi::OsString| match Library::of_file(name) {
        Some(known) => Some(known.stack) != stack || (known.is_driver && Some(known) != own),
        None => SHARED_BY_ALL.iter().any(|shared| name == shared),
    };
    !libraries::is_system_dir(host, &dir) && host.list(&dir).is_ok_and(|names| names.iter().any(is_stranger))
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
