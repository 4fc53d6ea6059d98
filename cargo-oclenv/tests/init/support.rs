//! Runs `init`, and runs both kinds of script as Cargo would.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use oclenv::{BuildScript, Host};
use oclenv_testdata::System;
use tempfile::TempDir;

pub const NATIVE: &str = oclenv::TARGET;
pub const PRODUCT: &str = env!("CARGO_BIN_EXE_cargo-oclenv");
pub const DEBIAN_LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";

pub type Variables<'a> = &'a [(&'a str, &'a Path)];

pub fn init(dir: &Path, args: &[&str]) -> Output {
    Command::new(PRODUCT).arg("init").args(args).current_dir(dir).output().unwrap()
}

/// All that a command printed, if it succeeded.
#[track_caller]
pub fn succeeded(output: Output) -> String {
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{}:\n{text}", output.status);
    text
}

pub fn write(path: PathBuf, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A prefix that holds Debian's ICD loader, with no link name and no headers.
pub fn prefix_with_loader(prefix: &Path) -> PathBuf {
    let loader = prefix.join("lib/libOpenCL.so.1");
    write(
        loader.clone(),
        fs::read(oclenv_testdata::part("ocl-icd").join(DEBIAN_LIBRARIES).join("libOpenCL.so.1")).unwrap(),
    );
    loader
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// A throwaway system with the product and the real Cargo.
pub fn system(setup: &str) -> System {
    System::builder().program(PRODUCT).build(&format!("rust_toolchain\n{setup}"))
}

/// The generated script, which reads the machine itself, and the library's finder as it runs over a `Host`.
pub struct Scripts {
    dir: TempDir,
}

/// What a script told Cargo.
#[derive(Debug, PartialEq)]
pub struct Told {
    /// The real file behind each `-l`, or else the directive's own value.
    pub linked: Vec<PathBuf>,
    pub version: Option<String>,
    pub cfgs: Vec<String>,
    pub run_path: Option<String>,
    pub include: Option<String>,
    pub warnings: Vec<String>,
    /// The variables whose change runs the script again.
    pub watched: Vec<String>,
}

impl Scripts {
    /// Takes the arguments of `init`.
    pub fn new(args: &[&str]) -> Scripts {
        let dir = tempfile::tempdir().unwrap();
        succeeded(init(dir.path(), &[args, &["--name", "gpu-sys"]].concat()));
        let mut rustc = Command::new("rustc");
        succeeded(rustc.args(["--edition=2018", "-Dwarnings", "build.rs"]).current_dir(&dir).output().unwrap());
        Scripts { dir }
    }

    /// Adds lines to the manifest's settings. The script is not compiled again.
    pub fn with_settings(self, lines: &str) -> Scripts {
        let manifest = self.dir.path().join("Cargo.toml");
        write(manifest.clone(), read(&manifest) + lines);
        self
    }

    /// What both tell Cargo, which must be the same.
    #[track_caller]
    pub fn agree(&self, target: &str, variables: Variables) -> Told {
        let [standalone, library] = self.run(target, variables).map(|told| told.unwrap_or_else(|why| panic!("{why}")));
        assert_eq!(standalone, library, "{variables:?}");
        standalone
    }

    /// Both must fail, and say this.
    #[track_caller]
    pub fn refuse(&self, target: &str, variables: Variables, text: &str) {
        for result in self.run(target, variables) {
            let message = result.unwrap_err();
            assert!(message.contains(text), "{message}");
        }
    }

    /// The standalone script's result, and the library's as `unwrap` prints it.
    pub fn run(&self, target: &str, variables: Variables) -> [Result<Told, String>; 2] {
        let out_dir = tempfile::tempdir().unwrap();
        let of_cargo = [
            ("TARGET", target),
            ("HOST", NATIVE),
            ("CARGO_MANIFEST_DIR", self.dir.path().to_str().unwrap()),
            ("CARGO_ENCODED_RUSTFLAGS", ""),
            ("CARGO_PKG_NAME", "gpu-sys"),
            ("OUT_DIR", out_dir.path().to_str().unwrap()),
            ("PATH", "/usr/bin:/bin"),
        ];
        let mut all: BTreeMap<OsString, OsString> = of_cargo.map(|(name, value)| (name.into(), value.into())).into();
        all.extend(variables.iter().map(|(name, value)| (name.into(), value.into())));

        let output = Command::new(self.dir.path().join("build")).env_clear().envs(&all).output().unwrap();
        let standalone = match output.status.success() {
            true => Ok(Told::read(String::from_utf8(output.stdout).unwrap().lines())),
            false => Err(String::from_utf8(output.stderr).unwrap()),
        };
        let unset = std::env::vars_os().map(|(name, _)| (name, None));
        let host = Host::live().with_variables(unset.chain(all.into_iter().map(|(name, value)| (name, Some(value)))));
        let linked = BuildScript::from_manifest().find(&host).map_err(|error| format!("{error:?}"));
        [standalone, linked.map(|linked| Told::read(linked.directives.iter().map(String::as_str)))]
    }
}

impl Told {
    fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Told {
        let pairs: Vec<_> = lines.map(|line| line.strip_prefix("cargo:").unwrap().split_once('=').unwrap()).collect();
        let values = |wanted: &'static str| pairs.iter().filter(move |(key, _)| *key == wanted).map(|pair| pair.1);
        assert!(values("rerun-if-changed").all(|file| Path::new(file).is_file()), "{pairs:?}");
        assert!(values("rustc-cfg").all(|cfg| values("rustc-check-cfg").any(|known| known == format!("cfg({cfg})"))));
        let dir = values("rustc-link-search").next().map(|value| Path::new(value.strip_prefix("native=").unwrap()));
        let file = |value: &str| {
            let name = value.split_once('=').unwrap().1;
            let names = [format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")];
            let real = |name: &String| dir?.join(name).canonicalize().ok();
            names.iter().find_map(real).unwrap_or(value.into())
        };
        Told {
            linked: values("rustc-link-lib").map(file).collect(),
            version: values("version").next().map(Into::into),
            cfgs: values("rustc-cfg").map(Into::into).collect(),
            run_path: values("run_path").next().map(Into::into),
            include: values("include").next().map(Into::into),
            warnings: values("warning").map(Into::into).collect(),
            watched: values("rerun-if-env-changed").map(Into::into).collect(),
        }
    }
}
