//! Builds conda packages.

use std::io::{Cursor, Write};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tar::{EntryType, Header};

/// The prefix that the packages were built in.
pub static PLACEHOLDER: LazyLock<String> = LazyLock::new(|| format!("/build/{}", "placehold_".repeat(20)));

/// A library whose `zeInit` returns the text `PREFIX/share`.
static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| compile("libze_loader.so.1"));

fn compile(soname: &str) -> Vec<u8> {
    let dir = tempfile::tempdir().unwrap();
    let source = format!("const char *zeInit(void) {{ return \"{}/share\"; }}\n", *PLACEHOLDER);
    std::fs::write(dir.path().join("a.c"), source).unwrap();
    let args = ["-shared", "-fPIC", &format!("-Wl,-soname,{soname}"), "a.c"];
    assert!(Command::new("cc").args(args).current_dir(&dir).status().unwrap().success());
    std::fs::read(dir.path().join("a.out")).unwrap()
}

#[derive(Clone)]
pub struct Package {
    /// Where it is in the channel.
    pub file: String,
    record: Value,
    /// Each member's name, type, and contents or target.
    members: Vec<(String, EntryType, Vec<u8>)>,
    placeholders: Vec<Value>,
}

impl Package {
    pub fn new(subdir: &str, name: &str, version: &str, extension: &str) -> Package {
        let record = json!({
            "name": name, "version": version, "build": "0", "build_number": 0, "subdir": subdir, "license": "MIT",
        });
        let file = format!("{subdir}/{name}-{version}-0.{extension}");
        Package { file, record, members: Vec::new(), placeholders: Vec::new() }
    }

    /// Like conda-forge's, it has no link name.
    pub fn loader(version: &str) -> Package {
        Package::new("linux-64", "level-zero", version, "conda")
            .with("depends", json!(["support >=1", "__glibc >=2.17"]))
            .relocated(&format!("lib/libze_loader.so.{version}.0"), "binary", &LIBRARY)
            .member("lib/libze_loader.so.1", EntryType::Symlink, format!("libze_loader.so.{version}.0"))
            .file("bin/.level-zero-post-link.sh", "touch /home/user/script-ran\n")
    }

    pub fn support() -> Package {
        Package::new("noarch", "support", "1.0", "tar.bz2")
            .relocated("share/where", "text", format!("{0}/lib:{0}/bin\n", *PLACEHOLDER).as_bytes())
            .file("info/licenses/COPYING", "Terms\n")
    }

    /// Sets a key of its record in the index.
    pub fn with(mut self, key: &str, value: Value) -> Package {
        self.record[key] = value;
        self
    }

    pub fn library(self, soname: &str) -> Package {
        self.member(&format!("lib/{soname}"), EntryType::Regular, compile(soname))
    }

    pub fn file(self, name: &str, text: &str) -> Package {
        self.member(name, EntryType::Regular, text)
    }

    pub fn member(mut self, name: &str, kind: EntryType, data: impl Into<Vec<u8>>) -> Package {
        self.members.push((name.into(), kind, data.into()));
        self
    }

    fn relocated(mut self, name: &str, mode: &str, bytes: &[u8]) -> Package {
        let entry =
            json!({"_path": name, "path_type": "hardlink", "file_mode": mode, "prefix_placeholder": *PLACEHOLDER});
        self.placeholders.push(entry);
        self.member(name, EntryType::Regular, bytes)
    }

    /// Its archive, and its record in the index.
    pub fn build(&self) -> (Vec<u8>, Value) {
        let paths = json!({"paths": self.placeholders, "paths_version": 1});
        let whole = self.clone().file("info/paths.json", &paths.to_string()).file("info/index.json", "{}");
        let archive = if self.file.ends_with(".conda") {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (name, is_info) in [("pkg-a.tar.zst", false), ("info-a.tar.zst", true)] {
                zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
                let tar = whole.tar(|name| name.starts_with("info/") == is_info);
                zip.write_all(&zstd::encode_all(&*tar, 1).unwrap()).unwrap();
            }
            zip.finish().unwrap().into_inner()
        } else {
            let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
            encoder.write_all(&whole.tar(|_| true)).unwrap();
            encoder.finish().unwrap()
        };
        let sha256 = hex::encode(ring::digest::digest(&ring::digest::SHA256, &archive));
        let record = self.clone().with("sha256", sha256.into()).with("size", archive.len().into()).record;
        (archive, record)
    }

    fn tar(&self, is_included: impl Fn(&str) -> bool) -> Vec<u8> {
        let mut tar = tar::Builder::new(Vec::new());
        for (name, kind, data) in self.members.iter().filter(|(name, ..)| is_included(name)) {
            let mut header = Header::new_gnu();
            // `set_path` would refuse the names that some tests are about.
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            let (bytes, target) = if kind.is_file() { (&data[..], &[][..]) } else { (&[][..], &data[..]) };
            header.set_link_name_literal(target).unwrap();
            header.set_entry_type(*kind);
            header.set_mode(if name.starts_with("bin/") { 0o4777 } else { 0o666 });
            header.set_size(bytes.len() as u64);
            header.set_cksum();
            tar.append(&header, bytes).unwrap();
        }
        tar.into_inner().unwrap()
    }
}
