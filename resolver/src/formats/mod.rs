//! Turns bytes into facts. Nothing here does any I/O.

pub mod acl;
pub mod arch;
pub mod archive;
mod bytes;
mod c_condition;
pub mod c_header;
pub mod compiler_line;
pub mod compiler_output;
mod cursor;
pub mod elf;
pub mod fatbin;
pub mod icd;
pub mod icd_loader;
pub mod ld_cache;
pub mod ld_conf;
pub mod ld_so;
pub mod linker_output;
pub mod linker_script;
pub mod offload_bundle;
mod response_file;

pub(crate) use bytes::Sweep;
pub use bytes::{Bytes, Contents, Overrun};

/// The longest path that Linux opens.
const MAX_PATH: usize = 4096;

/// Whether a function is named as OpenCL's are, like `clFinish`.
pub(crate) fn is_opencl_function(name: &[u8]) -> bool {
    matches!(name, [b'c', b'l', b'A'..=b'Z', ..])
}

/// The bytes before the first NUL, if there is one.
fn until_nul(bytes: &[u8]) -> Option<&[u8]> {
    memchr::memchr(0, bytes).map(|end| &bytes[..end])
}

/// The same, if there are at most `limit` of them. No more are looked at.
fn until_nul_within(bytes: &[u8], limit: usize) -> Option<&[u8]> {
    until_nul(bytes.get(..=limit).unwrap_or(bytes))
}

/// The absolute path in a binary's constants whose last byte is just before `end`.
fn path_ending_at(constants: &[u8], end: usize) -> Option<&[u8]> {
    let start = constants[..end].iter().rposition(u8::is_ascii_control).map_or(0, |at| at + 1);
    let text = &constants[start..end];
    text.iter().position(|&byte| byte == b'/').map(|slash| &text[slash..])
}
