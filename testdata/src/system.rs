//! Throwaway Linux systems, in user and mount namespaces that need no root.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::TempDir;

use crate::part;

/// The parts that the functions of `system/lib` rely on.
const SMALL_PARTS: [&str; 4] = ["ocl-icd", "ocl-icd-dev", "opencl-headers", "nvidia-loader"];

/// Far more than any command needs: it only keeps a hang from stalling the suite.
const GENEROUS_LIMIT: Duration = Duration::from_secs(300);

/// The exit status by which `timeout` says that the limit was reached.
const TIMED_OUT: i32 = 124;

/// What every system sees of the host.
static COMMON_MOUNTS: LazyLock<Vec<Mount>> = LazyLock::new(|| {
    let [mut store, ..] = SMALL_PARTS.map(part);
    store.pop();
    let rustc = Command::new("rustc").args(["--print", "sysroot"]).output().expect("rustc runs");
    let sysroot = String::from_utf8(rustc.stdout).expect("the sysroot is UTF-8");
    vec![
        Mount::read_only(directory(), "/run/testdata"),
        Mount::read_only(store, "/run/parts"),
        Mount::read_only(sysroot.trim_end(), "/run/rust"),
    ]
});

/// The `testdata` directory, which a system sees as `/run/testdata`.
pub fn directory() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Clone)]
struct Mount {
    source: PathBuf,
    target: PathBuf,
    writable: bool,
}

impl Mount {
    fn read_only(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), target: target.into(), writable: false }
    }
}

/// What a [`System`] sees of the host. One builder can build many systems.
#[derive(Clone, Default)]
pub struct SystemBuilder {
    mounts: Vec<Mount>,
}

impl SystemBuilder {
    /// Puts a program of the host on the system's `PATH`.
    pub fn program(self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let name = path.file_name().expect("a program has a name");
        self.show(path, Path::new("/usr/local/bin").join(name))
    }

    /// Fetches a part and shows it at its own path, which conda bakes into files. Scripts get it from `own_path NAME`.
    pub fn part(self, name: &str) -> Self {
        let path = part(name);
        self.show(&path, &path)
    }

    /// Shows a file or directory of the host at `target`, read-only.
    pub fn show(mut self, source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        self.mounts.push(Mount::read_only(source, target));
        self
    }

    /// Shows a directory of the host at `target`, and lets the system write to it.
    pub fn share(mut self, source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        self.mounts.push(Mount { writable: true, ..Mount::read_only(source, target) });
        self
    }

    /// Starts a bare system and runs `setup` in it with [`System::run_as_root`].
    /// `ldconfig` runs last, unless `setup` ran it.
    ///
    /// # Panics
    ///
    /// If the kernel refuses the namespaces, or `setup` fails.
    pub fn build(&self, setup: &str) -> System {
        let scratch = TempDir::new().expect("a temporary directory");
        let mut boot = clean_command("unshare");
        boot.args(["--map-root-user", "--mount"]).arg(directory().join("system/boot")).arg(scratch.path());
        for mount in COMMON_MOUNTS.iter().chain(&self.mounts) {
            boot.arg(if mount.writable { "rw" } else { "ro" }).args([&mount.source, &mount.target]);
        }
        let mut holder = boot.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("unshare runs");
        let greeting = BufReader::new(holder.stdout.take().expect("stdout is piped")).lines().next();
        let system = System { holder, _scratch: scratch };
        assert!(greeting.is_some(), "cannot start a system: see stderr. It needs unprivileged user namespaces.");
        system.run_as_root(&format!("{setup}\n[[ -e /etc/ld.so.cache ]] || ldconfig")).assert_success();
        system
    }
}

/// A Debian system with the host's compiler and no GPU software. It ends when dropped.
///
/// ```
/// let system = oclenv_testdata::System::build("ocl_icd; pocl; app");
/// assert_eq!(system.run("./app").stdout, "platform: Portable Computing Language\n");
/// ```
pub struct System {
    holder: Child,
    _scratch: TempDir,
}

impl System {
    /// A builder, for a system that sees more of the host.
    pub fn builder() -> SystemBuilder {
        SystemBuilder::default()
    }

    /// See [`SystemBuilder::build`].
    pub fn build(setup: &str) -> Self {
        Self::builder().build(setup)
    }

    /// Runs a bash command in `/home/user`, as a user with no capabilities and a clean environment.
    pub fn run(&self, command: &str) -> Output {
        self.run_within(GENEROUS_LIMIT, command)
    }

    /// Like [`run`](Self::run), for a command that is expected to hang.
    pub fn run_within(&self, limit: Duration, command: &str) -> Output {
        self.enter(limit, &["unshare", "--mount", "/run/testdata/system/as-user"], command)
    }

    /// Like [`run`](Self::run), but later commands get the variables that this one leaves exported.
    pub fn run_and_keep_variables(&self, command: &str) -> Output {
        self.run(&format!("set -e -o pipefail\n{{ {command}\n}} || exit\nenv -0 >/run/system/environment"))
    }

    /// Runs a bash script as root, under `set -e` and with the functions of `testdata/system/lib`.
    pub fn run_as_root(&self, script: &str) -> Output {
        self.enter(GENEROUS_LIMIT, &["/run/testdata/system/as-root"], script)
    }

    fn enter(&self, limit: Duration, shell: &[&str], command: &str) -> Output {
        let output = clean_command("nsenter")
            .args(["--user", "--mount", "--preserve-credentials", "--target", &self.holder.id().to_string()])
            .args(["timeout", "--kill-after=5", &limit.as_secs_f32().to_string()])
            .args(shell)
            .arg(command)
            .output()
            .expect("nsenter runs");
        Output {
            command: command.to_owned(),
            status: match output.status.code() {
                Some(TIMED_OUT) => Status::TimedOut,
                Some(code) => Status::Exited(code),
                None => Status::Killed,
            },
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Drop for System {
    fn drop(&mut self) {
        // Waiting closes the holder's stdin, which ends it.
        let _ = self.holder.wait();
    }
}

fn clean_command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
    command
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// By itself, with this exit status.
    Exited(i32),
    /// By a signal.
    Killed,
    /// It was still running at the limit.
    TimedOut,
}

/// What a command did. It displays as a transcript, for the messages of failed tests.
#[derive(Debug)]
pub struct Output {
    command: String,
    /// How it ended.
    pub status: Status,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Output {
    /// Whether the exit status is zero.
    pub fn success(&self) -> bool {
        self.status == Status::Exited(0)
    }

    /// Panics with the transcript unless the exit status is zero.
    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert!(self.success(), "{self}");
        self
    }

    /// Standard output as JSON. Panics with the transcript if it is not.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("stdout is not JSON: {error}\n{self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "$ {}\n{}{}[{:?}]", self.command, self.stdout, self.stderr, self.status)
    }
}

/// What a command that must succeed prints.
#[track_caller]
pub fn printed(system: &System, command: &str) -> String {
    system.run(command).assert_success().stdout
}
