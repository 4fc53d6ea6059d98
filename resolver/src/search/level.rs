//! Headers against libraries: how much of OpenCL each has, and the level on which they agree.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::headers::IncludePath;
use crate::formats::Overrun;
use crate::formats::c_header::{Header, Preprocessor};
use crate::formats::elf::{Elf, SymbolName};
use crate::memo::Memo;
use crate::{Host, Level};

pub use oclenv_finder::internal::TARGET_MACRO;

const CORE_HEADER: &str = "CL/cl.h";
const EXTENSION_HEADERS: [&str; 3] = ["CL/cl_gl.h", "CL/cl_ext.h", "CL/cl_egl.h"];

/// One function that each level introduced, for judging a loader that has no version nodes.
const LANDMARKS: [(Level, &str); 8] = [
    (Level(100), "clGetPlatformIDs"),
    (Level(110), "clCreateSubBuffer"),
    (Level(120), "clCreateImage"),
    (Level(200), "clSVMAlloc"),
    (Level(210), "clCloneKernel"),
    (Level(220), "clSetProgramReleaseCallback"),
    (Level(300), "clCreateBufferWithProperties"),
    (Level(310), "clGetKernelSuggestedLocalWorkSize"),
];

/// The highest level that a loader has: its highest version node, or else going by its functions.
pub fn of_loader(elf: &Elf) -> Option<Level> {
    let by_functions = || LANDMARKS.iter().rev().find(|(_, function)| elf.exports(function)).map(|(level, _)| *level);
    elf.versions().defined().filter_map(Level::of_node).max().or_else(by_functions)
}

/// A function that came with this level.
pub fn landmark(level: Level) -> Option<&'static str> {
    LANDMARKS.iter().find(|(introduced, _)| *introduced == level).map(|(_, function)| *function)
}

/// The OpenCL headers that the compiler finds.
pub struct ClHeaders {
    /// Where `CL/cl.h` is.
    pub path: PathBuf,
    /// The level that a program gets if it chooses none.
    pub default_target: Level,
    /// The level that the user's flags choose, or else the default.
    pub target: Level,
    /// Each level that the headers know, oldest first, with the functions that `CL/cl.h` declares at it.
    pub levels: FunctionsByLevel,
    files: Vec<(&'static str, Arc<Header>)>,
}

/// Levels, oldest first, each with its functions.
pub type FunctionsByLevel = Arc<[(Level, Vec<Arc<str>>)]>;

/// What a set of headers declares, whatever the user's flags are.
#[derive(Clone)]
struct Declared {
    default_target: Level,
    levels: FunctionsByLevel,
}

/// By the addresses of the headers, which the host keeps alive.
type DeclaredByFiles = Memo<Vec<usize>, Option<Declared>>;

impl Declared {
    fn by(files: &[(&'static str, Arc<Header>)], overrun: &Overrun) -> Option<Declared> {
        let (default_target, _) = preprocess(files, None, overrun)?;
        let mut targets = Level::KNOWN.to_vec();
        targets.extend((!targets.contains(&default_target)).then_some(default_target));
        targets.sort();
        let declared = |target| {
            let (reached, functions) = preprocess(files, Some(target), overrun)?;
            (reached >= target).then_some((target, functions))
        };
        Some(Declared { default_target, levels: targets.into_iter().filter_map(declared).collect() })
    }
}

impl ClHeaders {
    /// Reads the headers, or gives `None` if the compiler finds none.
    pub fn find(host: &Host, include_path: &IncludePath) -> Option<ClHeaders> {
        let path = include_path.find(CORE_HEADER).found()?.to_owned();
        let files = read(host, include_path, &[CORE_HEADER, "CL/cl_version.h"]);
        let key: Vec<_> = files.iter().map(|(_, header)| Arc::as_ptr(header) as usize).collect();
        let overrun = Overrun::default();
        host.omit_on_overrun(&path, &overrun);
        let Declared { default_target, levels } =
            host.derived::<DeclaredByFiles>().get_or(&key, || Declared::by(&files, &overrun))?;
        let flags = host.compiler().map(|compiler| compiler.args.clone()).unwrap_or_default();
        let chosen = chosen_target(&[flags, host.flags_variable("CPPFLAGS")].concat());
        let target = chosen
            .and_then(|chosen| preprocess(&files, Some(chosen), &overrun))
            .map_or(default_target, |(level, _)| level);
        Some(ClHeaders { path, default_target, target, levels, files })
    }

    /// The highest level that they can declare.
    pub fn highest(&self) -> Level {
        self.levels.last().map_or(self.default_target, |(level, _)| *level)
    }

    /// For each level, every function that these and the extension headers beside them declare.
    pub fn with_extensions(&self, host: &Host, include_path: &IncludePath) -> Vec<(Level, Vec<Arc<str>>)> {
        let files = [self.files.clone(), read(host, include_path, &EXTENSION_HEADERS)].concat();
        self.levels
            .iter()
            .filter_map(|&(level, _)| Some((level, preprocess(&files, Some(level), &Overrun::default())?.1)))
            .collect()
    }

    /// The functions that they declare at `level`, and `library` lacks.
    pub fn missing_from(&self, library: &Elf, level: Level) -> Vec<&str> {
        let symbols = library.symbols();
        let declared = self.levels.iter().filter(|(known, _)| *known == level).flat_map(|(_, functions)| functions);
        declared
            .map(|name| &**name)
            .filter(|name| !symbols.defines_default(&SymbolName::new(name.as_bytes())))
            .collect()
    }

    /// The highest level at which all of these libraries have every function that the headers declare.
    pub fn agreed_level(&self, libraries: &[&Elf]) -> Option<Level> {
        let levels = self.levels.iter().rev().map(|(level, _)| *level);
        levels.into_iter().find(|&level| libraries.iter().all(|library| self.missing_from(library, level).is_empty()))
    }
}

fn read(host: &Host, include_path: &IncludePath, names: &[&'static str]) -> Vec<(&'static str, Arc<Header>)> {
    names.iter().filter_map(|&name| Some((name, host.header(include_path.find(name).found()?).ok()?))).collect()
}

/// The level that the headers settle on for `target`, and the functions that they then declare.
/// Headers from before the target macro always give their own level.
fn preprocess(
    files: &[(&'static str, Arc<Header>)],
    target: Option<Level>,
    overrun: &Overrun,
) -> Option<(Level, Vec<Arc<str>>)> {
    let find = |name: &str| files.iter().find(|(known, _)| known.ends_with(name)).map(|(_, header)| &**header);
    let number = target.map(|level| level.0.to_string());
    let defines: Vec<_> = number.iter().map(|number| (TARGET_MACRO, number.as_str())).collect();
    let mut unit = Preprocessor::new(&find, &defines);
    unit.overrun = overrun.clone();
    files.iter().for_each(|(name, _)| unit.include(name));
    let settled = unit.value(TARGET_MACRO).and_then(|number| u32::try_from(number).ok()).map(Level);
    let is_announced =
        |level: &Level| unit.value(&format!("CL_VERSION_{}_{}", level.0 / 100, level.0 / 10 % 10)).is_some();
    let level = Level::KNOWN.into_iter().chain(settled).filter(is_announced).max()?;
    Some((level, crate::text::distinct(unit.functions, Arc::clone)))
}

/// The last `-DCL_TARGET_OPENCL_VERSION=…` among compiler flags.
fn chosen_target(flags: &[OsString]) -> Option<Level> {
    let value = |flag: &OsString| {
        flag.to_str()?.trim_start_matches("-D").strip_prefix(TARGET_MACRO)?.strip_prefix('=')?.parse().ok()
    };
    flags.iter().rev().find_map(value).map(Level)
}
