//! Asks `pkg-config`, which reads this process's variables and not the host's.

use std::path::PathBuf;

use oclenv_finder::internal::Package;

use super::Host;
use crate::memo::Memo;

/// What `pkg-config` says of one package.
#[derive(Clone, Debug)]
pub struct PkgConfig {
    /// Its version.
    pub version: String,
    /// Its `-L` directories.
    pub link_dirs: Vec<PathBuf>,
    /// Its `-l` names.
    pub libs: Vec<String>,
}

#[derive(Default)]
pub(super) struct Answers {
    links: Memo<String, Option<PkgConfig>>,
    dirs: Memo<String, Option<Package>>,
}

impl Host {
    /// How a package is linked. That is unknown under other variables, and to a [`hasty`](Self::hasty) host.
    pub fn pkg_config(&self, package: &str) -> Option<PkgConfig> {
        let ask = || if self.is_hasty() || !self.has_own_search() { None } else { Some(self.probe(package, false)?.0) };
        self.tools.packages.links.get_or(package, || self.disk.tape.answer("packages", package, ask)?)
    }

    /// The library and include directories of a package in `PKG_CONFIG_PATH`, but for the system's.
    pub(crate) fn package_dirs(&self, package: &str) -> Option<Package> {
        let ask = || {
            let name = if self.has_own_search() { package.into() } else { self.file_of_package(package)? };
            let (links, include_dirs) = self.probe(&name, true)?;
            Some(Package { library_dirs: links.link_dirs, include_dirs })
        };
        self.tools.packages.dirs.get_or(package, || self.disk.tape.answer("package_dirs", package, ask)?)
    }

    /// Whether `pkg-config` looks where this host's variables say. A project's configuration can change them.
    fn has_own_search(&self) -> bool {
        ["PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"]
            .iter()
            .all(|name| self.variable(name) == std::env::var_os(name).as_deref())
    }

    /// The path of a package's file, which `pkg-config` takes in place of its name.
    fn file_of_package(&self, package: &str) -> Option<String> {
        let mut files = self.list_variable("PKG_CONFIG_PATH").into_iter().map(|dir| dir.join(format!("{package}.pc")));
        Some(self.absolute(files.find(|file| self.exists(file))?).to_str()?.into())
    }

    /// How a package is linked, and its include directories.
    #[cfg(feature = "c-tools")]
    fn probe(&self, package: &str, with_cflags: bool) -> Option<(PkgConfig, Vec<PathBuf>)> {
        if !self.is_live() {
            return None;
        }
        if std::env::var_os("PKG_CONFIG").is_none() {
            // The crate takes whatever PATH gives.
            let own = self.repaired([("PATH".into(), std::env::var_os("PATH"))]);
            let program = own.which("pkg-config").or_else(|| own.which("pkgconf"))?;
            self.runnable(&program, "config pkgconf")?;
        }
        let mut config = pkg_config::Config::new();
        config.cargo_metadata(false).env_metadata(false).probe_cflags(with_cflags);
        config.print_system_libs(false).print_system_cflags(false);
        let name = package.to_owned();
        let Some(probed) = super::deadline::in_time(move || config.probe(&name)) else {
            super::deadline::kill_children_given(package);
            self.omit("what pkg-config gives", super::deadline::silence());
            return None;
        };
        let pkg_config::Library { version, link_paths, libs, include_paths, .. } = probed.ok()?;
        Some((PkgConfig { version, link_dirs: link_paths, libs }, include_paths))
    }

    #[cfg(not(feature = "c-tools"))]
    fn probe(&self, _package: &str, _with_cflags: bool) -> Option<(PkgConfig, Vec<PathBuf>)> {
        None
    }
}
