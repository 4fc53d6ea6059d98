//! Support for the tests: real third-party parts, and throwaway systems built from them.

mod elf_files;
mod file_calls;
mod parts;
mod system;

pub use elf_files::system_elf_files;
pub use file_calls::{around, file_calls};
pub use parts::part;
pub use system::{Output, Status, System, SystemBuilder, directory, printed};
