//! The example of `init --kernels`: one kernel, and a program that runs it.

use crate::Template;

const LAUNCHED: Template = Template(include_str!("../text/kernels/scale.cu.in"));
const LAUNCH: Template = Template(include_str!("../text/kernels/launch.rs.in"));
const LOADED: &str = include_str!("../text/kernels/module.cu.in");
const LOAD: Template = Template(include_str!("../text/kernels/load.rs.in"));

const FUNCTION: &str = "
extern \"C\" {
    /// Multiplies each number by `factor` on the GPU. Gives 0, or the runtime's error code.
    pub fn scale(numbers: *mut f32, count: u32, factor: f32) -> i32;
}
";
const PTX: &str = "
/// The example kernel, for the driver to load.
pub const SCALE_PTX: &str = include_str!(concat!(env!(\"OUT_DIR\"), \"/scale.ptx\"));
";

/// How the example reaches the GPU.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KernelExample {
    /// Through CUDA's runtime, from a static library.
    CudaRuntime,
    /// Through CUDA's driver, as PTX.
    CudaDriver,
    /// Through HIP's runtime, from a static library.
    Hip,
}

impl KernelExample {
    /// The kernel's path in the crate.
    pub fn path(self) -> &'static str {
        if self == KernelExample::Hip { "kernels/scale.hip" } else { "kernels/scale.cu" }
    }

    /// The kernel's source.
    pub fn source(self) -> String {
        match self {
            KernelExample::CudaRuntime => LAUNCHED.fill(&[("header", "cuda_runtime.h")]).replace("API_", "cuda"),
            KernelExample::Hip => LAUNCHED.fill(&[("header", "hip/hip_runtime.h")]).replace("API_", "hip"),
            KernelExample::CudaDriver => LOADED.into(),
        }
    }

    /// The step of the build script that compiles it.
    pub fn build_step(self) -> String {
        let call = if self == KernelExample::CudaDriver { "compile_modules()" } else { "compile(\"scale\")" };
        format!("    gpu.kernels().file({:?}).{call}?;\n", self.path())
    }

    /// What `lib.rs` says of it.
    pub fn declaration(self) -> &'static str {
        if self == KernelExample::CudaDriver { PTX } else { FUNCTION }
    }

    /// A program that runs it, in the crate `krate`.
    pub fn program(self, krate: &str) -> String {
        let template = if self == KernelExample::CudaDriver { LOAD } else { LAUNCH };
        template.fill(&[("crate", krate)])
    }
}
