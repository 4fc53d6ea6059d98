//! What this process inherits, as the user's shell had it: before rustup and Rust's runtime changed it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use oclenv::Host;
use oclenv::text::quote;

const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
const PROGRAM: &str = "cargo-oclenv";

/// Takes out the toolchain's directory that rustup puts in `LD_LIBRARY_PATH` on the way to `cargo oclenv`.
///
/// # Safety
///
/// No other thread may run.
pub unsafe fn undo_rustups_library_path() {
    let (Some(_), Some(cargo), Some(list)) =
        (env::var_os("RUST_RECURSION_COUNT"), env::var_os("CARGO"), env::var_os(LIBRARY_PATH))
    else {
        return;
    };
    let Some(toolchain) = Path::new(&cargo).ancestors().nth(2) else { return };
    let mut entries = Vec::from_iter(env::split_paths(&list));
    // rustup puts it first. The toolchain may go by two names, one of which is a link.
    let is_rustups = |entry: &PathBuf| entry.canonicalize().ok() == toolchain.join("lib").canonicalize().ok();
    if toolchain.join("lib/rustlib").exists() && entries.first().is_some_and(is_rustups) {
        entries.remove(0);
        // SAFETY: the caller has promised that no other thread runs.
        unsafe {
            match entries.is_empty() {
                true => env::remove_var(LIBRARY_PATH),
                false => env::set_var(LIBRARY_PATH, oclenv::text::join(entries)),
            }
        }
    }
}

/// The words by which the user's shell reaches this very program, unless `cargo oclenv` does.
pub fn own_command() -> Option<String> {
    let (host, own) = (Host::live(), env::current_exe().ok()?);
    let on_path = host.which(PROGRAM).filter(|found| host.same_file(found, &own));
    let installed = crate::project::config::cargo_home(&host).map(|home| home.join("bin").join(PROGRAM));
    let is_subcommand = on_path.is_some() || installed.is_some_and(|installed| host.same_file(installed, &own));
    if is_subcommand && host.which("cargo").is_some() {
        return None;
    }
    Some(if on_path.is_some() { PROGRAM.into() } else { quote(own) })
}

/// Makes `command` ignore SIGPIPE if our caller did. Rust otherwise restores the default for every program it starts.
pub fn pass_on_sigpipe(command: &mut Command) {
    #[cfg(target_os = "linux")]
    if sigpipe::was_ignored() {
        // SAFETY: `signal` takes no pointers, and may be called between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                libc::signal(libc::SIGPIPE, libc::SIG_IGN);
                Ok(())
            });
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = command;
}

#[cfg(target_os = "linux")]
mod sigpipe {
    use std::sync::atomic::{AtomicBool, Ordering};

    static WAS_IGNORED: AtomicBool = AtomicBool::new(false);

    /// Rust's runtime ignores the signal before `main` starts, so only a constructor can see how it was.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static BEFORE_MAIN: extern "C" fn() = remember;

    extern "C" fn remember() {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it.
        let action = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGPIPE, std::ptr::null(), &mut action);
            action
        };
        WAS_IGNORED.store(action.sa_sigaction == libc::SIG_IGN, Ordering::Relaxed);
    }

    pub fn was_ignored() -> bool {
        WAS_IGNORED.load(Ordering::Relaxed)
    }
}
