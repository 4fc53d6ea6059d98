//! Starts a command again without a directory that does not answer, such as a network mount whose server is gone.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{process, thread};

use crate::output::Page;

/// From now on, another thread takes the command over if a file system leaves it waiting.
pub fn take_over_if_stalled() {
    static IS_WATCHED: AtomicBool = AtomicBool::new(false);
    let watch = || {
        let dir = oclenv::host::wait_for_stall();
        Page::for_stderr().note(format_args!("{} does not answer, and is left out", dir.display())).print_to_stderr();
        IS_WATCHED.store(false, Ordering::Relaxed);
        process::exit(crate::run_to_end() as i32)
    };
    if !IS_WATCHED.swap(true, Ordering::Relaxed) {
        // It needs as much stack as the main thread has. Without a thread, the command simply waits.
        thread::Builder::new().stack_size(8 << 20).spawn::<_, ()>(watch).ok();
    }
}
