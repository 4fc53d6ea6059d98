//! What the comparisons share: building files, running tools, and reading their answers.

pub mod crafted;
pub mod elf;
pub mod flaws;
pub mod loaders;
pub mod loads;
pub mod process;
pub mod seeds;
pub mod workshop;
