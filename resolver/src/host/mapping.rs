//! Mapped files, and what happens if one is cut short while it is mapped.
//!
//! Reading the part that is gone raises SIGBUS. By default the process then names the file and exits with status 2.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::{Mmap, MmapOptions};

use crate::formats::Contents;

/// What is said of such a file, after its name.
pub const SHRANK: &str = "shrank while it was being read";

static READS_ON: AtomicBool = AtomicBool::new(false);
static REGISTRY: Mutex<Registry> = Mutex::new(Registry { mapped: BTreeMap::new(), shrunken: None });

struct Registry {
    /// The length and path of each mapping, by its address.
    mapped: BTreeMap<usize, (usize, Arc<Path>)>,
    shrunken: Option<Arc<Path>>,
}

/// No mapped byte is read under this lock, so the thread that gets SIGBUS never holds it.
fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, a file that shrinks while it is read does not end the process, but reads as zeros.
///
/// The caller must then ask [`take_shrunken_file`] before it trusts any result, and start again with a new
/// [`Host`](super::Host) if there is one.
pub fn read_on_if_files_shrink() {
    READS_ON.store(true, Ordering::Relaxed);
}

/// A file that has shrunk while it was read, since the last call.
pub fn take_shrunken_file() -> Option<PathBuf> {
    registry().shrunken.take().map(|path| path.to_path_buf())
}

pub(super) struct Mapping(Mmap);

impl Mapping {
    pub fn new(file: &File, length: usize, path: &Path) -> io::Result<Mapping> {
        // SAFETY: the mapping is only read, with bounds checks, and its length never changes.
        let map = unsafe { MmapOptions::new().len(length).map(file) }?;
        #[cfg(target_os = "linux")]
        bus_error::catch();
        registry().mapped.insert(map.as_ptr().addr(), (length, path.into()));
        Ok(Mapping(map))
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        registry().mapped.remove(&self.0.as_ptr().addr());
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Contents for Mapping {
    #[cfg(unix)]
    fn release(&self) {
        // SAFETY: nothing was written to these pages, so they come back from the file as they were.
        unsafe { self.0.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) }.ok();
    }
}

#[cfg(target_os = "linux")]
mod bus_error {
    use std::ffi::{c_int, c_void};
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use super::{Ordering, READS_ON, SHRANK, registry};

    /// What was done about the signal before.
    static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

    pub fn catch() {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
        PREVIOUS.get_or_init(|| unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = mem::zeroed();
            action.sa_sigaction = handle as extern "C" fn(_, _, _) as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        });
    }

    /// Allocates nothing. Returning repeats the read.
    extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid record, which has an address if the code is this one.
        let address = unsafe { ((*info).si_code == libc::BUS_ADRERR).then(|| (*info).si_addr().addr()) };
        if address.is_none_or(|address| !recover(address)) {
            // SAFETY: the earlier action is put back, and gets the signal once this returns.
            unsafe {
                libc::sigaction(signal, PREVIOUS.get().map_or(ptr::null(), ptr::from_ref), ptr::null_mut());
                address.is_none().then(|| libc::raise(signal));
            }
        }
    }

    /// Whether the address is in one of our mappings, which can now be read.
    fn recover(address: usize) -> bool {
        let registry = &mut *registry();
        let nearest = registry.mapped.range(..=address).next_back();
        let Some((&start, (length, path))) = nearest.filter(|(start, (length, _))| address - *start < *length) else {
            return false;
        };
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the range is exactly one mapping of ours, which cannot be dropped while the registry is locked.
        let zero = || unsafe { libc::mmap(start as *mut c_void, *length, libc::PROT_READ, flags, -1, 0) };
        if READS_ON.load(Ordering::Relaxed) && zero() != libc::MAP_FAILED {
            registry.shrunken.get_or_insert_with(|| path.clone());
            return true;
        }
        // A name's control characters must not reach a terminal.
        let name = path.as_os_str().as_encoded_bytes().split(u8::is_ascii_control);
        let rest = [" ", SHRANK, "; is something being installed?\n"].map(str::as_bytes);
        for text in [&b"error: "[..]].into_iter().chain(name).chain(rest) {
            // SAFETY: the text has that length.
            unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
        }
        // SAFETY: this may be called in a signal handler.
        unsafe { libc::_exit(2) }
    }
}
