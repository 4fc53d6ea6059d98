//! What a command asks of the file system, as strace sees it.

use std::process::{Command, Stdio};

use crate::part;

/// Each call that names a path or reads a directory, by `command` or a process that it starts.
///
/// `command` gets only the variables that have been set on it.
pub fn file_calls(command: &Command) -> Vec<String> {
    let (strace, log) = (part("strace"), tempfile::NamedTempFile::new().expect("a temporary file"));
    // `LD_LIBRARY_PATH` would reach the command as well.
    let mut traced = Command::new("/lib64/ld-linux-x86-64.so.2");
    traced.arg("--library-path").arg(strace.join("usr/lib/x86_64-linux-gnu")).arg(strace.join("usr/bin/strace"));
    traced.args(["-fqq", "--seccomp-bpf", "--signal=none", "--trace=%file,getdents64", "--output"]).arg(log.path());
    let status = around(&mut traced, command).stdout(Stdio::null()).stderr(Stdio::null()).status();
    let log = String::from_utf8_lossy(&std::fs::read(log.path()).expect("strace's log")).into_owned();
    assert!(log.contains("execve("), "strace traced nothing, and ended with {status:?}");
    // A call that another thread interrupts takes two lines, and `fstat` is a path call with an empty path.
    let calls = log.lines().filter(|line| !line.contains(" resumed>") && !line.contains(", \"\","));
    calls.map(str::to_owned).collect()
}

/// `wrapper` with `command` as its last arguments, and with the directory and just the variables of `command`.
pub fn around<'a>(wrapper: &'a mut Command, command: &Command) -> &'a mut Command {
    wrapper.arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
    wrapper.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    wrapper.current_dir(command.get_current_dir().unwrap_or(".".as_ref()))
}
