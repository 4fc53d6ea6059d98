//! What real tools print when a rule's fault strikes. These are the symptoms that several rules share.

use crate::sdk::catalog::Stack;

/// One kind of error message.
#[derive(Debug, PartialEq, Eq)]
pub struct Symptom {
    /// Parts of its lines, in any letter case. `*` stands for any text. A number at the end matches no longer one.
    pub patterns: &'static [&'static str],
    /// What to check when it is seen, besides the libraries, headers and functions that the line names.
    pub need: Option<&'static str>,
    /// The stacks in whose messages it points to the rule that lists it.
    pub stacks: &'static [Stack],
}

impl Symptom {
    /// A message that any library or program can cause.
    pub(super) const fn general(patterns: &'static [&'static str]) -> Symptom {
        Symptom { patterns, need: None, stacks: &Stack::ALL }
    }

    /// A message of one stack or library.
    pub(super) const fn of(need: &'static str, patterns: &'static [&'static str]) -> Symptom {
        Symptom { patterns, need: Some(need), stacks: &Stack::ALL }
    }

    /// A general message, as the symptom of a rule that is only about these stacks.
    pub(super) const fn within(self, stacks: &'static [Stack]) -> Symptom {
        Symptom { stacks, ..self }
    }

    /// Whether a linker prints it, so that the fault may lie in the command that ran it.
    pub fn is_of_linkers(&self) -> bool {
        [LINK_NAME_NOT_FOUND, UNDEFINED_REFERENCE, LINK_DEPENDENCY_NOT_FOUND]
            .iter()
            .any(|it| it.patterns == self.patterns)
    }
}

/// SYCL reaches the processor through OpenCL.
pub(super) const OPENCL_USERS: &[Stack] = &[Stack::OpenCl, Stack::OneApi];

// Compilers and linkers.

pub(super) const HEADER_NOT_FOUND: Symptom = Symptom::general(&[
    "error: *.h: no such file",
    "error: *.hpp: no such file",
    ".h' file not found",
    ".hpp' file not found",
]);
pub(super) const LINK_NAME_NOT_FOUND: Symptom = Symptom::general(&[
    "cannot find -l",
    "unable to find library -l",
    "library not found: ",
    "could not find native static library",
    "cannot find * for *-linux",
]);
pub(super) const UNDEFINED_REFERENCE: Symptom =
    Symptom::general(&["undefined reference", "error: undefined symbol", "DSO missing from command line"]);
pub(super) const LINK_DEPENDENCY_NOT_FOUND: Symptom = Symptom::general(&[", needed by *, not found"]);

// The dynamic loader.

pub(super) const LIBRARY_NOT_FOUND: Symptom = Symptom::general(&[
    "cannot open shared object file",
    "error loading shared library *: no such file",
    " => not found",
]);
pub(super) const VERSION_NOT_FOUND: Symptom = Symptom::general(&["version `*' not found"]);
pub(super) const NO_VERSION_INFORMATION: Symptom = Symptom::general(&["no version information available"]);
pub(super) const SYMBOL_NOT_FOUND: Symptom =
    Symptom::general(&["symbol lookup error", ".so*: undefined symbol", "error relocating *: symbol not found"]);
/// What cudarc says when `dlopen` fails.
pub(super) const NOT_OPENED: Symptom = Symptom::general(&["unable to dynamically load the"]);
pub(super) const CRASH: Symptom = Symptom::general(&["segmentation fault", "bus error"]);

// OpenCL.

pub(super) const NO_PLATFORM: Symptom = Symptom::of(
    "opencl",
    &["platform*-1001", "error*-1001", "PLATFORM_NOT_FOUND_KHR", "number of platforms * 0", "no OpenCL platform"],
);
pub(super) const NO_OPENCL_DEVICE: Symptom =
    Symptom::of("opencl", &["CL_DEVICE_NOT_FOUND", "clGetDeviceIDs* -1", "number of devices * 0", "no OpenCL device"]);
pub(super) const KERNEL_BUILD_FAILED: Symptom = Symptom::of(
    "opencl",
    &["BUILD_PROGRAM_FAILURE", "CL_COMPILER_NOT_AVAILABLE", "clBuildProgram* -11", "clBuildProgram* -44"],
);

// CUDA: the runtime's text, the driver's name and the number.

pub(super) const CUDA_DRIVER_INSUFFICIENT: Symptom = Symptom::of(
    "cuda",
    &["driver version is insufficient for CUDA runtime", "cudaErrorInsufficientDriver", "CUDA error 35"],
);
pub(super) const CUDA_STUB: Symptom = Symptom::of(
    "cuda",
    &["driver is a stub library", "CUDA_ERROR_STUB_LIBRARY", "cudaErrorStubLibrary", "CUDA error 34"],
);
pub(super) const NO_CUDA_DEVICE: Symptom =
    Symptom::of("cuda", &["no CUDA-capable device", "CUDA_ERROR_NO_DEVICE", "cudaErrorNoDevice", "CUDA error 100"]);
pub(super) const CUDA_DRIVER_MISMATCH: Symptom = Symptom::of(
    "cuda",
    &[
        "unsupported display driver / cuda driver combination",
        "driver/library version mismatch",
        "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
        "CUDA error 803",
    ],
);
pub(super) const NO_CUDA_CODE: Symptom =
    Symptom::of("cuda", &["no kernel image is available", "CUDA_ERROR_NO_BINARY_FOR_GPU", "CUDA error 209"]);
pub(super) const NO_PTX_COMPILER: Symptom =
    Symptom::of("cuda", &["PTX JIT compiler library not found", "CUDA_ERROR_JIT_COMPILER_NOT_FOUND", "CUDA error 221"]);

// HIP, Level Zero and SYCL.

pub(super) const NO_HIP_DEVICE: Symptom =
    Symptom::of("rocm", &["hipErrorNoDevice", "no ROCm-capable device", "unable to open /dev/kfd"]);
pub(super) const NO_HIP_CODE: Symptom =
    Symptom::of("rocm", &["hipErrorNoBinaryForGpu", "hip*invalid device function", "TensileLibrary*no such file"]);
pub(super) const NO_LEVEL_ZERO_DRIVER: Symptom =
    Symptom::of("ze_loader", &["ZE_RESULT_ERROR_UNINITIALIZED", "zeInit failed"]);
pub(super) const NO_SYCL_DEVICE: Symptom = Symptom::of("oneapi", &["no device of requested type"]);

/// What programs say when an OpenCL driver does not load.
pub(super) const DRIVER_LOST: &[Symptom] = &[NO_PLATFORM, NO_SYCL_DEVICE];

/// What any stack says when its runtime reaches no GPU.
pub(super) const NO_DEVICE: &[Symptom] =
    &[NO_PLATFORM, NO_OPENCL_DEVICE, NO_CUDA_DEVICE, NO_HIP_DEVICE, NO_LEVEL_ZERO_DRIVER, NO_SYCL_DEVICE];

#[cfg(test)]
mod tests {
    use super::Stack;
    use crate::rules::{amd, intel, nvidia, opencl, portable};

    #[test]
    fn no_rule_of_one_stack_claims_a_general_message_for_all() {
        for rule in [opencl::RULES, portable::RULES, nvidia::RULES, amd::RULES, intel::RULES].into_iter().flatten() {
            let is_narrow = rule.symptoms.iter().all(|symptom| symptom.need.is_some() || symptom.stacks != Stack::ALL);
            assert!(is_narrow, "{} must say `within` which stacks", rule.code);
        }
    }
}
