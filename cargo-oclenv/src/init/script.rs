//! The Rust source that `init` writes.

use anyhow::{Context, Result, bail, ensure};
use oclenv::Need;
use oclenv::sdk::catalog::{CUDA_DRIVER, CUDART, HIP, SYCL};
use oclenv_finder::internal::bundle;
use oclenv_templates::{BINDGEN_LIB, BINDGEN_STEP, BUILD_SCRIPT, FINDER, KernelExample, LIB, SMOKE_TEST, call};

use super::versions;
use crate::project::FINDER_MARK;

/// The program that runs the example kernel.
pub const EXAMPLE: &str = "examples/scale.rs";

/// What a crate's build script links, and what else it does.
#[derive(Clone, Default)]
pub struct Script {
    /// The needs that hold for every feature and target.
    pub needs: Vec<Need>,
    /// Whether it uses the crate `oclenv`, rather than a copy of the finder.
    pub is_library_backed: bool,
    pub is_static: bool,
    pub runs_bindgen: bool,
    pub compiles_kernels: bool,
    pub asks_pkg_config: bool,
}

impl Script {
    /// This script with the needs and the options of `more`. Of two needs of one library, the one in `more` stays.
    pub fn extended_by(&self, more: &Script) -> Script {
        let mut needs = self.needs.clone();
        for need in &more.needs {
            match needs.iter_mut().find(|old| old.linked_library() == need.linked_library()) {
                Some(old) => *old = need.clone(),
                None => needs.push(need.clone()),
            }
        }
        Script {
            needs,
            is_library_backed: self.is_library_backed || more.is_library_backed,
            is_static: self.is_static || more.is_static,
            runs_bindgen: self.runs_bindgen || more.runs_bindgen,
            compiles_kernels: self.compiles_kernels || more.compiles_kernels,
            asks_pkg_config: self.asks_pkg_config || more.asks_pkg_config,
        }
    }

    /// Refuses needs that no build can meet.
    pub fn check_needs(&self) -> Result<()> {
        for (at, need) in self.needs.iter().enumerate() {
            versions::check(need)?;
            let earlier = &self.needs[..at];
            if let Some(earlier) = earlier.iter().find(|other| other.linked_library() == need.linked_library()) {
                bail!("{earlier} and {need} both link {}: give one of them", need.linked_library().link_file());
            }
            if let Some(earlier) = earlier.iter().find(|other| other.conflicts_with(need)) {
                bail!("no CUDA release meets both {earlier} and {need}");
            }
        }
        Ok(())
    }

    /// The text of `build.rs`.
    pub fn text(&self) -> Result<String> {
        let module = if self.is_library_backed { "" } else { "\nmod oclenv;\n" };
        Ok(BUILD_SCRIPT.fill(&[("module", module), ("main", &self.main()?)]))
    }

    /// Its function `main`.
    pub fn main(&self) -> Result<String> {
        let link = "oclenv::BuildScript::from_manifest().link()?;";
        let mut steps = if self.runs_bindgen || self.compiles_kernels {
            format!("    let gpu = {link}\n")
        } else {
            format!("    // The result has the include directories and defines for `cc` and bindgen.\n    {link}\n")
        };
        if let Some(example) = self.kernel_example()? {
            steps += &example.build_step();
        }
        if self.runs_bindgen {
            let is_cxx = self.needs.iter().any(|need| need.linked_library() == SYCL);
            ensure!(!is_cxx, "--bindgen cannot bind SYCL, whose interface is C++ templates");
            steps += BINDGEN_STEP;
        }
        let error = if self.runs_bindgen { "Box<dyn std::error::Error>" } else { "oclenv::BuildError" };
        Ok(format!("fn main() -> Result<(), {error}> {{\n{steps}    Ok(())\n}}"))
    }

    /// The optional features of the finder that it uses. Each is also the name of a crate that the finder then needs.
    pub fn finder_features(&self) -> Vec<&'static str> {
        let features = [("cc", self.compiles_kernels), ("pkg-config", self.asks_pkg_config)];
        features.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name).collect()
    }

    /// The text of the module beside a standalone script.
    pub fn finder(&self) -> String {
        let source = bundle(&self.finder_features());
        FINDER.fill(&[("mark", FINDER_MARK), ("version", env!("CARGO_PKG_VERSION")), ("source", &source)])
    }

    /// The example that a new script compiles, if it compiles kernels.
    pub fn kernel_example(&self) -> Result<Option<KernelExample>> {
        if !self.compiles_kernels {
            return Ok(None);
        }
        let examples =
            [(CUDART, KernelExample::CudaRuntime), (HIP, KernelExample::Hip), (CUDA_DRIVER, KernelExample::CudaDriver)];
        let mut examples = examples.into_iter();
        let example = examples.find(|(library, _)| self.needs.iter().any(|need| need.linked_library() == *library));
        Ok(Some(example.context("--kernels needs cuda, cuda-driver or rocm among the needs")?.1))
    }

    /// The path and the text of each Rust file of a new package.
    pub fn sources(&self, package: &str) -> Result<Vec<(&'static str, String)>> {
        let (mut declarations, mut tests, krate) = (String::new(), String::new(), package.replace('-', "_"));
        for library in self.needs.iter().map(Need::linked_library) {
            let call =
                call(library.name, &krate).with_context(|| format!("no function of {} is known", library.name))?;
            declarations += &call.declaration;
            tests += &format!("\n#[test]\nfn {}_answers() {{\n{}}}\n", library.identifier(), call.test);
        }
        let mut lib = if self.runs_bindgen { BINDGEN_LIB.into() } else { LIB.fill(&[("declarations", &declarations)]) };
        let mut sources = vec![("tests/smoke.rs", SMOKE_TEST.fill(&[("tests", &tests)]))];
        if let Some(example) = self.kernel_example()? {
            lib += example.declaration();
            sources.push((EXAMPLE, example.program(&krate)));
        }
        sources.insert(0, ("src/lib.rs", lib));
        Ok(sources)
    }
}
