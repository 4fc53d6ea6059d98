//! Runs the child under a time limit, and ends whatever it started.

use std::ffi::CStr;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::event::Fault;
use super::journal::Journal;

/// How many of the last bytes of the child's output are kept.
const TAIL: usize = 4096;
/// How often the child is checked on.
const TICK: Duration = Duration::from_millis(5);
/// How long a killed child is waited for. One that is stuck in a kernel driver may never die.
const GRACE: Duration = Duration::from_secs(2);

pub struct Finished {
    /// A crash, a hang or an exit. Only the journal can tell whether an exit came in time.
    pub ending: Fault,
    pub output: String,
}

/// Runs `command` until it ends, or `journal` stands still for `limit`.
pub fn run(mut command: Command, journal: &Journal, limit: Duration) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    // Nothing is written to stdin: the child watches it to learn that we are gone.
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).process_group(0);
    let mut child = command.spawn()?;
    // `command` holds a writing end until we return, so the pipe never ends and reading it always waits a tick.
    let mut output = Tail { reader, bytes: Vec::new() };

    let watched = watch(&child, &mut output, journal, limit);
    // SAFETY: takes no pointers. The child is not reaped yet, so the group with its id is still ours.
    unsafe { libc::kill(-child.id().cast_signed(), libc::SIGKILL) };
    let status = reap(&mut child)?;
    let ending = match status {
        Some(status) if watched? == Watched::Exited => ending(status),
        _ => Fault::Hang { limit },
    };
    // One read takes all that a pipe holds. Reading on could last for ever, if a grandchild left the group.
    output.read_some()?;
    Ok(Finished { ending, output: String::from_utf8_lossy(&output.bytes).into_owned() })
}

/// How the wait for a child ended.
#[derive(PartialEq)]
enum Watched {
    Exited,
    Hung,
}

/// Collects output until the child exits or hangs.
fn watch(child: &Child, output: &mut Tail, journal: &Journal, limit: Duration) -> io::Result<Watched> {
    let (mut size, mut since) = (0, Instant::now());
    while !has_exited(child)? {
        output.read_some()?;
        let latest = journal.size()?;
        if latest != size {
            (size, since) = (latest, Instant::now());
        } else if since.elapsed() > limit {
            return Ok(Watched::Hung);
        }
    }
    Ok(Watched::Exited)
}

/// Like `try_wait`, but leaves the child unreaped.
fn has_exited(child: &Child) -> io::Result<bool> {
    // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` writes only to it.
    unsafe {
        let mut info: libc::siginfo_t = mem::zeroed();
        if libc::waitid(libc::P_PID, child.id(), &mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(info.si_signo != 0)
    }
}

fn reap(child: &mut Child) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < GRACE {
        thread::sleep(TICK);
    }
    child.try_wait()
}

fn ending(status: ExitStatus) -> Fault {
    let Some(signal) = status.signal() else { return Fault::Exit { status: status.code().unwrap_or_default() } };
    // SAFETY: for a signal that exists, `strsignal` returns a terminated string, which is copied at once.
    let description = unsafe { CStr::from_ptr(libc::strsignal(signal)) }.to_string_lossy().into_owned();
    Fault::Crash { signal, description }
}

/// The last [`TAIL`] bytes read from a pipe.
struct Tail {
    reader: PipeReader,
    bytes: Vec<u8>,
}

impl Tail {
    /// Reads what is there, waiting at most a [`TICK`].
    fn read_some(&mut self) -> io::Result<()> {
        let mut request = libc::pollfd { fd: self.reader.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: points to one `pollfd`, as the count says.
        if unsafe { libc::poll(&mut request, 1, TICK.as_millis() as libc::c_int) } > 0 {
            let mut buffer = [0; 1 << 16];
            let count = self.reader.read(&mut buffer)?;
            self.bytes.extend(&buffer[..count]);
            self.bytes.drain(..self.bytes.len().saturating_sub(TAIL));
        }
        Ok(())
    }
}
