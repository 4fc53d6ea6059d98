//! Flags for linking a toolkit's archives.

use std::path::Path;

use super::{Flags, FlagsError, Kit, LinkedLibrary, Resolution, libraries};
use crate::sdk::catalog::Library;

impl Resolution {
    /// Adds the archives beside `shared`, and the system's libraries that they need.
    pub(super) fn add_static(
        &self,
        flags: &mut Flags,
        kit: &Kit,
        library: &Library,
        shared: &Path,
    ) -> Result<(), FlagsError> {
        let dir = shared.parent().unwrap_or(shared);
        let is_installed = |name: &String| {
            [dir, &kit.view.join("lib")].iter().any(|dir| self.host.exists(dir.join(format!("lib{name}.a"))))
        };
        let archives = library.archives();
        if !archives.first().is_some_and(is_installed) {
            return Err(FlagsError::NoArchive(shared.to_owned()));
        }
        if !libraries::is_system_dir(&self.host, dir) {
            flags.link_dirs.push(self.dir_to_search(kit, shared));
        }
        let archives = archives.into_iter().filter(is_installed).map(|name| (name, true));
        let system = library.archive_dependencies().iter().map(|&name| (name.to_owned(), false));
        for (name, is_static) in archives.chain(system) {
            // What several archives need goes after the last of them.
            flags.libraries.retain(|earlier| earlier.name != name);
            flags.libraries.push(LinkedLibrary { name, is_static, is_optional: false });
        }
        Ok(())
    }
}
