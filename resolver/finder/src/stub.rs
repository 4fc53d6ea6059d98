//! A stub of CUDA's driver, to link with where an SDK has its headers and no `libcuda.so`, as Python's wheels do.

use std::process::Command;

use super::candidate::{describe, version_of};
use super::catalog::{Kind, Library};
use super::error::BuildError;
use super::link_files::write_file;
use super::linked::FoundLibrary;
use super::places::Sdk;
use super::target::{Os, Target};

/// The headers that declare the driver's functions.
pub const DRIVER_HEADERS: [&str; 5] = ["cuda.h", "cudaGL.h", "cudaEGL.h", "cudaVDPAU.h", "cudaProfiler.h"];
/// What each function of a stub returns: `CUDA_ERROR_STUB_LIBRARY`.
pub const STUB_RESULT: u8 = 34;

/// The stub that can be made from an SDK's headers, if `library` is the driver.
pub fn plan(target: &Target, sdk: &Sdk, library: &'static Library) -> Option<FoundLibrary> {
    if library.kind != Kind::Driver || target.os != Os::Linux {
        return None;
    }
    let mut found = describe(target, library, sdk, target.file_in(&sdk.include_dirs, library.header)?);
    // Under this name, no program can load it.
    found.file = target.out_dir.join("oclenv-driver-stub");
    found.is_generated = true;
    found.version = version_of(target, &found);
    Some(found)
}

/// Makes the stub, with the C compiler that rustc links with.
pub fn write(target: &Target, stub: &FoundLibrary) -> Result<(), BuildError> {
    let mut source = String::new();
    for name in &DRIVER_HEADERS {
        let Some(header) = target.file_in(&stub.include_dirs, name) else { continue };
        target.watch_file(&header);
        for function in &driver_functions(&target.system.text(&header).unwrap_or_default()) {
            // A name can come many times, and a macro is the cheapest way to define it once.
            source += &format!("#ifndef {function}\n#define {function} {function}\n");
            source += &format!("int {function}(void) {{ return {STUB_RESULT}; }}\n#endif\n");
        }
    }
    let source_file = stub.file.with_extension("c");
    write_file(&source_file, &source)?;
    let compiler = target.of_cargo("RUSTC_LINKER").unwrap_or("cc".into());
    let mut command = Command::new(&compiler);
    command.args(["-shared", "-fPIC", "-nostdlib", "-Wl,-soname,libcuda.so.1", "-o"]).arg(&stub.file).arg(&source_file);
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(BuildError::cannot("compile", &source_file, &format!("{compiler} ended with {status}"))),
        Err(error) => Err(BuildError::cannot("compile", &source_file, &format!("cannot run {compiler}: {error}"))),
    }
}

/// Every name under which a program built with this header may call the driver, with repetitions.
///
/// Macros rename the functions: `cuMemAlloc` to `cuMemAlloc_v2`, and those that use a stream to `…_ptsz` or
/// `…_ptds` when each thread has its own. All of these spellings are listed.
pub fn driver_functions(header: &str) -> Vec<String> {
    let (mut functions, mut rest) = (Vec::new(), header);
    while !rest.is_empty() {
        let (code, comment) = rest.split_once("/*").unwrap_or((rest, ""));
        rest = comment.split_once("*/").unwrap_or_default().1;
        let mut previous = "";
        for word in code.split(|character: char| !character.is_ascii_alphanumeric() && character != '_') {
            if word.starts_with("cu") && matches!(word.as_bytes().get(2), Some(b'A'..=b'Z')) {
                functions.push(word.to_owned());
                if previous.ends_with("_PTSZ") {
                    functions.push(format!("{word}_ptsz"));
                } else if previous.ends_with("_PTDS") {
                    functions.push(format!("{word}_ptds"));
                }
            }
            previous = word;
        }
    }
    functions
}
