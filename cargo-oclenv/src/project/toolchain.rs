//! The toolchain that rustup chooses in a project, by the user's override or the project's `rust-toolchain.toml`.

use std::path::{Path, PathBuf};

use oclenv::Host;

use super::toml::TomlFile;

/// The first of these in a directory counts. The first may also hold a bare name.
const FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];

pub enum Toolchain {
    /// One that the user has installed under this name, if any.
    Named(String),
    /// The programs in this directory.
    At(PathBuf),
}

impl Toolchain {
    /// `None` if neither chooses one, or if a variable has chosen already, as it has under `cargo oclenv`.
    pub fn of_working_dir(host: &Host) -> Option<Toolchain> {
        if host.path_variable("RUSTUP_TOOLCHAIN").is_some() {
            return None;
        }
        let home = host.path_variable("RUSTUP_HOME").map(Path::to_owned);
        let home = home.or_else(|| Some(host.path_variable("HOME")?.join(".rustup")));
        let settings = home.and_then(|home| TomlFile::read(host, &home.join("settings.toml")).ok());
        host.working_dir().ancestors().find_map(|dir| {
            let overridden = settings.as_ref().and_then(|it| it.get(&["overrides"])?.text(dir.to_str()?));
            let file = || FILES.iter().map(|name| dir.join(name)).find(|path| host.exists(path));
            overridden.map(|name| Toolchain::Named(name.into())).or_else(|| Toolchain::in_file(host, &file()?))
        })
    }

    fn in_file(host: &Host, path: &Path) -> Option<Toolchain> {
        let name = match TomlFile::read(host, path) {
            Ok(file) => {
                let table = file.get(&["toolchain"])?;
                if let Some(dir) = table.text("path") {
                    return Some(Toolchain::At(file.dir().join(dir)));
                }
                table.text("channel")?.to_owned()
            }
            Err(_) => host.text(path)?.trim().to_owned(),
        };
        // rustup takes a path in place of a name.
        let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains(['/', '\n']);
        Some(if is_name { Toolchain::Named(name) } else { Toolchain::At(path.with_file_name(name)) })
    }
}
