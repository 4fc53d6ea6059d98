//! The machines on which jobs are done: a scratch home, and variables that lead to real SDKs.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use oclenv::sdk::installed::RECEIPT;
use oclenv_testdata::part;

use super::Contender;

pub const PRODUCT: &str = env!("CARGO_BIN_EXE_cargo-oclenv");
/// A program with some sixty libraries.
pub const GDB: &str = "/usr/bin/gdb";

const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
/// The real SDKs that install without root.
const SDKS: [&str; 8] = [
    "conda-cuda12",
    "conda-cuda13",
    "conda-hip",
    "conda-intel-opencl",
    "conda-pocl",
    "wheel-cuda12",
    "wheel-cuda13",
    "wheel-intel",
];

#[derive(Clone)]
pub struct Machine {
    pub home: PathBuf,
    working_dir: PathBuf,
    variables: BTreeMap<OsString, OsString>,
}

impl Machine {
    /// Debian's loader, headers and PoCL: the installed ones, or else fetched ones that variables lead to.
    pub fn with_pocl(home: &Path) -> Machine {
        let machine = Machine { home: home.into(), working_dir: home.into(), variables: BTreeMap::new() };
        let machine = machine.with("HOME", home).with("PATH", "/usr/bin:/bin");
        let installed = ["etc/OpenCL/vendors/pocl.icd", "usr/include/CL/cl.h", &format!("{LIBRARIES}/libOpenCL.so")];
        if installed.iter().all(|file| Path::new("/").join(file).exists()) {
            return machine;
        }
        let (pocl, prefix) = (part("debian-pocl"), home.join("prefix"));
        let lib = prefix.join("lib");
        fs::create_dir_all(&lib).unwrap();
        symlink(part("opencl-headers").join("usr/include"), prefix.join("include")).unwrap();
        for name in ["libOpenCL.so", "libOpenCL.so.1"] {
            symlink(part("ocl-icd").join(LIBRARIES).join("libOpenCL.so.1"), lib.join(name)).unwrap();
        }
        machine
            .with("LD_LIBRARY_PATH", std::env::join_paths([&lib, &pocl.join(LIBRARIES)]).unwrap())
            .with("OCL_ICD_VENDORS", pocl.join("etc/OpenCL/vendors"))
            .with("CPATH", prefix.join("include"))
            .with("LIBRARY_PATH", lib)
            .with("PKG_CONFIG_PATH", part("ocl-icd-dev").join(LIBRARIES).join("pkgconfig"))
            .with("CMAKE_PREFIX_PATH", prefix)
    }

    /// With each of the real SDKs where `install` would put it. None of them is on a search path.
    pub fn with_every_sdk(self) -> Machine {
        for sdk in SDKS {
            let prefix = self.new_install(sdk);
            for entry in fs::read_dir(part(sdk)).unwrap().map(Result::unwrap) {
                symlink(entry.path(), prefix.join(entry.file_name())).unwrap();
            }
        }
        self
    }

    /// An empty prefix that counts as a finished install.
    pub fn new_install(&self, name: &str) -> PathBuf {
        let prefix = self.home.join(".local/share/oclenv/installs").join(name);
        fs::create_dir_all(&prefix).unwrap();
        fs::write(prefix.join(RECEIPT), "").unwrap();
        prefix
    }

    /// As it is after `eval "$(cargo oclenv env)"`.
    pub fn repaired(self) -> Machine {
        let variables = self.ours(&["run", "--", "env", "--null"]).output();
        let pairs = variables.split('\0').filter_map(|pair| pair.split_once('='));
        Machine { variables: pairs.map(|(name, value)| (name.into(), value.into())).collect(), ..self }
    }

    /// With a new home inside this one, for a second machine in one row.
    pub fn moved_to(&self, name: &str) -> Machine {
        let home = self.home.join(name);
        fs::create_dir(&home).unwrap();
        Machine { home: home.clone(), ..self.in_dir(&home) }.with("HOME", home)
    }

    pub fn in_dir(&self, dir: impl AsRef<Path>) -> Machine {
        Machine { working_dir: self.working_dir.join(dir), ..self.clone() }
    }

    pub fn with(mut self, name: &str, value: impl AsRef<OsStr>) -> Machine {
        self.variables.insert(name.into(), value.as_ref().into());
        self
    }

    /// With these directories first in a list.
    pub fn with_first(self, name: &str, dirs: impl IntoIterator<Item = PathBuf>) -> Machine {
        let rest = self.variables.get(OsStr::new(name)).into_iter().flat_map(std::env::split_paths);
        let list = std::env::join_paths(dirs.into_iter().chain(rest)).unwrap();
        self.with(name, list)
    }

    /// With those of this process's variables whose names are wanted.
    pub fn inheriting(self, is_wanted: impl Fn(&str) -> bool) -> Machine {
        let wanted = std::env::vars().filter(|(name, _)| is_wanted(name));
        wanted.fold(self, |machine, (name, value)| machine.with(&name, value))
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        let path = self.working_dir.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn ours(&self, args: &[&str]) -> Contender {
        self.run(PRODUCT, args)
    }

    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Contender {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.working_dir).env_clear().envs(&self.variables);
        Contender::new(command)
    }

    /// `clinfo`, which must see PoCL.
    pub fn clinfo(&self, args: &[&str]) -> Contender {
        self.run(part("clinfo").join("usr/bin/clinfo"), args).prints("Portable Computing Language")
    }

    /// A first configure that finds one package, and like us has to ask the compiler where it searches.
    pub fn cmake(&self, package: &str) -> Contender {
        let project =
            format!("cmake_minimum_required(VERSION 3.24)\nproject(bench C)\nfind_package({package} REQUIRED)");
        self.write("CMakeLists.txt", project);
        let configure = self.run("cmake", &["--fresh", "-S", ".", "-B", "build"]);
        configure.prints(&format!("Found {package}"))
    }
}
