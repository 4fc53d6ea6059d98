//! The API for build scripts.

mod directives;
mod error;
mod foresight;
mod listed;
mod native;
mod target;

use std::path::PathBuf;

pub use error::BuildError;
pub use foresight::{KnownScript, ScriptedNeed};

use crate::sdk::catalog::{Library, OPENCL, Stack};
use crate::search::level::TARGET_MACRO;
use crate::text::distinct;
use crate::{Host, Level, Need, Version};
use directives::Directives;
use target::{Os, Target};

/// Finds GPU libraries for a `build.rs`, and tells Cargo to link exactly those files.
///
/// ```
/// # for (name, value) in [("TARGET", "aarch64-apple-darwin"), ("OUT_DIR", "unused")] {
/// #     unsafe { std::env::set_var(name, value) };
/// # }
/// let opencl = oclenv::BuildScript::new(["opencl@1.2"]).link().unwrap();
/// for (name, value) in &opencl.defines {
///     println!("-D{name}={value}");
/// }
/// # assert_eq!(opencl.defines, [("CL_TARGET_OPENCL_VERSION", "120".into())]);
/// ```
#[derive(Clone, Debug)]
pub struct BuildScript {
    needs: Vec<String>,
    is_static: bool,
    cfg_versions: Vec<[u32; 2]>,
}

/// What a build script found. On docs.rs it holds no library.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linked {
    /// The library of each need, in the order of the needs.
    pub libraries: Vec<FoundLibrary>,
    /// The include directories, for `cc` and bindgen. Empty if no headers are installed.
    pub include_dirs: Vec<PathBuf>,
    /// The macros to define, for `cc` and bindgen.
    pub defines: Vec<(&'static str, String)>,
    /// The directories without which a program would not find these libraries.
    pub run_path: Vec<PathBuf>,
    /// The lines for Cargo.
    pub directives: Vec<String>,
}

/// One library that is linked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoundLibrary {
    /// Its name as a need, such as `cudart`.
    pub name: &'static str,
    /// The shared library, import library or framework. In a static link, the archive lies beside it.
    /// A driver stub that had to be generated is written to `OUT_DIR` alone.
    pub file: PathBuf,
    /// The root of its SDK.
    pub root: PathBuf,
    /// The include directories that go with it.
    pub include_dirs: Vec<PathBuf>,
    /// Its version, as a need means it, if that is known.
    pub version: Option<Version>,
    library: &'static Library,
    /// Its contents, if it is a stub that exists nowhere else.
    generated: Option<std::sync::Arc<[u8]>>,
}

/// The libraries, and what the resolver knows of how they load.
#[derive(Default)]
struct Choice {
    libraries: Vec<FoundLibrary>,
    opencl_target: Option<String>,
    /// Where the libraries' own dependencies are, if they would not find them.
    dependency_dirs: Vec<PathBuf>,
    needs_rpath: bool,
}

impl BuildScript {
    /// Asks for needs such as `opencl@2.0` or `cublas@12`. A stack stands for its runtime: `cuda` for `cudart`.
    pub fn new(needs: impl IntoIterator<Item = impl Into<String>>) -> BuildScript {
        BuildScript { needs: needs.into_iter().map(Into::into).collect(), is_static: false, cfg_versions: Vec::new() }
    }

    /// Links archives, unless a variable such as `CUDART_STATIC=0` says otherwise. Loaders and drivers stay shared.
    pub fn statically(self, is_static: bool) -> BuildScript {
        BuildScript { is_static, ..self }
    }

    /// Declares one more cfg for each library, such as `cudart_12_4`, which is set from that version on.
    pub fn version_cfg(mut self, major: u32, minor: u32) -> BuildScript {
        self.cfg_versions.push([major, minor]);
        self
    }

    /// Finds the libraries, and prints the directives that link them.
    pub fn link(&self) -> Result<Linked, BuildError> {
        self.find(&Host::live()).map(Linked::printed)
    }

    /// Gives a binary the run path of libraries that a dependency links, since Cargo does not pass that on.
    /// Name the needs that the dependency names.
    ///
    /// ```
    /// # for (name, value) in [("TARGET", "aarch64-apple-darwin"), ("OUT_DIR", "unused")] {
    /// #     unsafe { std::env::set_var(name, value) };
    /// # }
    /// oclenv::BuildScript::new(["opencl@1.2"]).add_run_path().unwrap();
    /// ```
    pub fn add_run_path(&self) -> Result<Linked, BuildError> {
        self.run(&Host::live(), false).map(Linked::printed)
    }

    /// Like [`link`](Self::link), but takes Cargo's variables from `host` and prints nothing.
    ///
    /// ```
    /// let variables = [("TARGET", "aarch64-apple-darwin"), ("OUT_DIR", "unused")];
    /// let host = oclenv::Host::live().with_variables(variables.map(|(name, value)| (name.into(), Some(value.into()))));
    /// let linked = oclenv::BuildScript::new(["opencl"]).find(&host).unwrap();
    /// assert!(linked.directives.contains(&"cargo:rustc-link-lib=framework=OpenCL".into()));
    ///
    /// let error = oclenv::BuildScript::new(["opencl@2.0"]).find(&host).unwrap_err();
    /// assert!(error.to_string().contains("macOS has only OpenCL 1.2"));
    /// ```
    pub fn find(&self, host: &Host) -> Result<Linked, BuildError> {
        self.run(host, true)
    }

    fn run(&self, host: &Host, links: bool) -> Result<Linked, BuildError> {
        let needs = self.parsed_needs()?;
        let target = Target::of(host)?;
        let choice = if host.variable("DOCS_RS").is_some() { Choice::default() } else { choose(&target, &needs)? };
        let run_path = self.run_path(&target, &choice)?;

        let mut directives = Directives::new(&target);
        if links {
            directives.link(&choice.libraries, self.is_static)?;
            directives.metadata(&choice.libraries, &run_path)?;
        }
        directives.cfgs(&needs, &choice.libraries, &self.cfg_versions)?;
        directives.run_path(&run_path, choice.needs_rpath)?;
        directives.reruns(&choice.libraries)?;
        // OpenCL's headers come first, so that no toolkit's copy of them is taken.
        let mut by_stack: Vec<_> = choice.libraries.iter().collect();
        by_stack.sort_by_key(|found| found.library.stack);
        Ok(Linked {
            include_dirs: distinct(by_stack.iter().flat_map(|found| found.include_dirs.clone()), PathBuf::clone),
            defines: choice.defines(),
            libraries: choice.libraries,
            run_path,
            directives: directives.lines,
        })
    }

    fn run_path(&self, target: &Target, choice: &Choice) -> Result<Vec<PathBuf>, BuildError> {
        let shared = choice.libraries.iter().filter(|found| !target.links_statically(found.library, self.is_static));
        native::run_path(target, shared.collect(), &choice.dependency_dirs)
    }

    /// Each need as that of one library, so that no compiler is judged along with it.
    fn parsed_needs(&self) -> Result<Vec<Need>, BuildError> {
        let parse = |text: &String| {
            let mut need = text.parse::<Need>().map_err(BuildError::new)?;
            need.library = Need::library(need.linked_library()).library;
            Ok(need)
        };
        self.needs.iter().map(parse).collect()
    }
}

fn choose(target: &Target, needs: &[Need]) -> Result<Choice, BuildError> {
    let is_resolved = |need: &Need| {
        let has_root = || Stack::OpenCl.root_variables().iter().any(|name| target.variable(name).is_some());
        target.is_native
            && target.os == Os::Linux
            && target.setting(need.linked_library(), "LIBRARY").is_none()
            && !(need.stack == Stack::OpenCl && has_root())
    };
    let (resolved, listed): (Vec<_>, Vec<_>) = needs.iter().cloned().partition(is_resolved);
    let mut choice = if resolved.is_empty() { Choice::default() } else { native::choose(target, resolved)? };
    let mut toolkits = listed::Toolkits::new();
    for need in &listed {
        choice.libraries.push(listed::find(target, need, &mut toolkits)?);
    }
    choice.libraries.sort_by_key(|found| needs.iter().position(|need| need.linked_library() == found.library));
    choice.libraries.dedup_by_key(|found| found.name);
    for found in &mut choice.libraries {
        if let Some(dir) = target.setting(found.library, "INCLUDE_DIR") {
            found.include_dirs = vec![target.host.absolute(dir)];
        }
    }
    Ok(choice)
}

impl Choice {
    fn defines(&self) -> Vec<(&'static str, String)> {
        let define = |found: &FoundLibrary| match found.library.stack {
            _ if found.library == OPENCL => {
                let of_loader = || Some(Level::of(found.version.as_ref()?).0.to_string());
                Some((TARGET_MACRO, self.opencl_target.clone().or_else(of_loader)?))
            }
            Stack::Rocm => Some(("__HIP_PLATFORM_AMD__", "1".into())),
            _ => None,
        };
        distinct(self.libraries.iter().filter_map(define), |(name, _)| *name)
    }
}

impl FoundLibrary {
    /// The library in `file`, with the nearest headers. `host` is the system that it lies in.
    fn at(host: &Host, library: &'static Library, file: PathBuf) -> FoundLibrary {
        /// `targets/x86_64-linux/lib/stubs` is four levels below its root.
        const DISTANCE: usize = 5;
        let mut above = file.ancestors().skip(1).take(DISTANCE);
        let with_headers = above.find(|dir| host.exists(dir.join("include").join(library.header)));
        let above_lib = || file.ancestors().find(|dir| dir.ends_with("lib") || dir.ends_with("lib64"))?.parent();
        let root = with_headers.or_else(above_lib).or(file.parent()).unwrap_or(&file).to_owned();
        let include_dirs = with_headers.map(|dir| dir.join("include")).into_iter().collect();
        FoundLibrary { name: library.name, file, root, include_dirs, version: None, library, generated: None }
    }
}

impl Linked {
    /// The include directories and macros as a compiler's arguments, such as bindgen's `clang_args` takes.
    pub fn clang_args(&self) -> Vec<String> {
        let includes = self.include_dirs.iter().map(|dir| format!("-I{}", dir.display()));
        includes.chain(self.defines.iter().map(|(name, value)| format!("-D{name}={value}"))).collect()
    }

    fn printed(self) -> Linked {
        self.directives.iter().for_each(|line| println!("{line}"));
        self
    }
}
