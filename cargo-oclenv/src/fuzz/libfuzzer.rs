//! The functions that libFuzzer calls. `FUZZ_TARGET` chooses the target, and without it all are listed.
// A build of the tests checks them, and links none.
#![allow(dead_code, non_snake_case)]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, panic, process, slice};

use super::{Sample, TARGETS, Target, json};

unsafe extern "C" {
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, room: usize) -> usize;
}

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let Ok(name) = env::var("FUZZ_TARGET") else {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0)
    };
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

/// Writes the seeds to the directory `FUZZ_SEEDS`.
#[cfg_attr(fuzzing, unsafe(no_mangle))]
extern "C" fn LLVMFuzzerInitialize() -> i32 {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::abort()
    }));
    let seeds = CHOSEN.seeds;
    if let Some(dir) = env::var_os("FUZZ_SEEDS") {
        for (number, seed) in seeds(&Sample::build()).iter().enumerate() {
            fs::write(Path::new(&dir).join(format!("seed{number}")), seed).unwrap();
        }
    }
    0
}

#[cfg_attr(fuzzing, unsafe(no_mangle))]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: libFuzzer passes that many bytes.
    (CHOSEN.run)(unsafe { slice::from_raw_parts(data, size) });
    0
}

/// Most changes to JSON keep it well formed, or they would never get past its parser.
#[cfg_attr(fuzzing, unsafe(no_mangle))]
unsafe extern "C" fn LLVMFuzzerCustomMutator(data: *mut u8, size: usize, room: usize, seed: u32) -> usize {
    // SAFETY: libFuzzer passes a buffer of `room` bytes.
    let buffer = unsafe { slice::from_raw_parts_mut(data, room) };
    let mutate = |buffer: &mut [u8], size| {
        // SAFETY: it writes no more than the buffer's length.
        unsafe { LLVMFuzzerMutate(buffer.as_mut_ptr(), size, buffer.len()) }
    };
    let mutate_text = |mut text: Vec<u8>| {
        let size = text.len();
        text.resize(size + 64, 0);
        let size = mutate(&mut text, size);
        text[..size].to_vec()
    };
    let edited = (!seed.is_multiple_of(8)).then(|| json::mutate(&buffer[..size.min(room)], seed, mutate_text));
    match edited.flatten().filter(|edited| edited.len() <= room) {
        Some(edited) => {
            buffer[..edited.len()].copy_from_slice(&edited);
            edited.len()
        }
        None => mutate(buffer, size),
    }
}
