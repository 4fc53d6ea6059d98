//! Answers the questions of the finder that build scripts use, so that it can run over any host.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use oclenv_finder::internal::{CompilerVersion, Package, Processor, SharedLibrary, System};

use super::{FileKind, Host, Question};
use crate::formats::elf::ElfKind;

impl System for Host {
    fn variable(&self, name: &str) -> Option<OsString> {
        Host::variable(self, name).map(Into::into)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.stat(path).is_ok_and(|stat| stat.kind == FileKind::Regular)
    }

    fn is_dir(&self, path: &Path) -> bool {
        Host::is_dir(self, path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Host::real_path(self, path)
    }

    fn names(&self, dir: &Path, pattern: &str) -> Vec<String> {
        self.names_fitting(dir, pattern).into_iter().filter_map(|name| name.into_string().ok()).collect()
    }

    fn text(&self, path: &Path) -> Option<String> {
        Host::text(self, path)
    }

    fn macro_value(&self, header: &Path, name: &str) -> Option<u32> {
        self.header_number(header, name)?.try_into().ok()
    }

    fn shared_library(&self, path: &Path) -> Result<SharedLibrary, String> {
        let elf = self.elf(path).map_err(|error| error.to_string())?;
        if elf.kind != ElfKind::Library {
            return Err("is not a shared library".into());
        }
        let (arch, dynamic) = (elf.arch, &elf.dynamic);
        let soname = dynamic.soname.as_ref().map(|name| name.to_string_lossy().into_owned());
        Ok(SharedLibrary {
            processor: Processor { machine: arch.machine, is_64: arch.is_64, is_big_endian: arch.big_endian },
            needed: dynamic.needed.iter().map(|name| name.to_string_lossy().into()).collect(),
            run_path: dynamic.run_path().map(|(_, list)| list.to_string_lossy().into()).unwrap_or_default(),
            version_nodes: elf.versions().defined().map(Into::into).collect(),
            soname,
        })
    }

    fn exports(&self, library: &Path, function: &str) -> bool {
        match self.elf(library) {
            Ok(elf) => elf.exports(function),
            // An import library for Windows is an archive, whose index lists the names.
            Err(_) => Host::text(self, library).is_some_and(|text| text.contains(&format!("{function}\0"))),
        }
    }

    fn package(&self, name: &str) -> Option<Package> {
        self.package_dirs(name)
    }

    fn compiler_version(&self, compiler: &Path) -> Option<CompilerVersion> {
        const MACROS: Question = Question::for_compiler("nvcc's host compiler", &["-dM", "-E", "-xc", "/dev/null"]);
        CompilerVersion::of_macros(&String::from_utf8_lossy(&self.ask_tool(compiler, &[], &MACROS).ok()?))
    }
}
