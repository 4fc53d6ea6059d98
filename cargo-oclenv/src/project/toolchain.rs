//! The toolchain that a project's `rust-toolchain.toml` makes rustup choose.

use std::path::PathBuf;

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
    /// `None` if no file chooses one, or if a variable has chosen already, as it has under `cargo oclenv`.
    pub fn of_working_dir(host: &Host) -> Option<Toolchain> {
        if host.path_variable("RUSTUP_TOOLCHAIN").is_some() {
            return None;
        }
        let mut candidates = host.working_dir().ancestors().flat_map(|dir| FILES.map(|name| dir.join(name)));
        let path = candidates.find(|path| host.exists(path))?;
        let name = match TomlFile::read(host, &path) {
            Ok(file) => {
                let table = file.get(&["toolchain"])?;
                if let Some(dir) = table.text("path") {
                    return Some(Toolchain::At(file.dir().join(dir)));
                }
                table.text("channel")?.to_owned()
            }
            Err(_) => host.text(&path)?.trim().to_owned(),
        };
        // rustup takes a path in place of a name.
        let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains(['/', '\n']);
        Some(if is_name { Toolchain::Named(name) } else { Toolchain::At(path.with_file_name(name)) })
    }
}
