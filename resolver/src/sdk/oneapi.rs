//! Where Intel's toolkits, runtimes and drivers are installed. Of two layouts that fit one root, the earlier names it.

use super::catalog::Stack;
use super::layout::VersionMark::{FileName, RootName};
use super::layout::{Layout, Place, Role};

/// One release of the compiler component. Before 2024 its files are below `linux`. TBB is a component of its own.
const COMPONENT: Layout = Layout {
    name: "oneAPI",
    stack: Stack::OneApi,
    roots: &[
        Place::Variable("CMPLR_ROOT"),
        Place::Below("ONEAPI_ROOT", "compiler/*"),
        Place::Path("/opt/intel/oneapi/compiler/*"),
        Place::Below("HOME", "intel/oneapi/compiler/*"),
    ],
    markers: &["lib", "linux/lib"],
    libraries: &[
        "lib",
        "linux/lib",
        "linux/lib/x64",
        "linux/compiler/lib/intel64_lin",
        "../../tbb/*/lib/intel64/gcc4.8",
        "../../tbb/*/lib",
        "../../umf/*/lib",
        "../../tcm/*/lib",
    ],
    includes: &["include", "include/sycl", "linux/include", "linux/include/sycl"],
    programs: &["bin", "linux/bin"],
    version: &[RootName],
    ..Layout::PREFIX
};

/// The same, where only an environment module or `PATH` leads to it.
const COMPONENT_ELSEWHERE: Layout = Layout {
    roots: &[Place::Program("icpx"), Place::SearchPath],
    markers: &["../../compiler/{root}/lib", "../../compiler/{root}/linux/lib"],
    ..COMPONENT
};

/// From 2024 on, one prefix of links to all components of a release.
const UNIFIED: Layout = Layout {
    name: "unified oneAPI",
    roots: &[
        Place::Variable("CMPLR_ROOT"),
        Place::Variable("ONEAPI_ROOT"),
        Place::Below("ONEAPI_ROOT", "2*"),
        Place::SearchPath,
        Place::Path("/opt/intel/oneapi/2*"),
        Place::Below("HOME", "intel/oneapi/2*"),
    ],
    markers: &["oneapi-vars.sh"],
    libraries: &["lib", "opt/compiler/lib"],
    ..COMPONENT
};

const CONDA: Layout = Layout {
    name: "conda oneAPI",
    stack: Stack::OneApi,
    roots: &[Place::Environment("."), Place::Program("icpx"), Place::Python("."), Place::SearchPath],
    markers: &["conda-meta/intel-opencl-rt-*", "conda-meta/intel-sycl-rt-*"],
    libraries: &["lib", "lib/intel-ocl-cpu"],
    includes: &["include", "include/sycl"],
    version: &[FileName("conda-meta/intel-sycl-rt-*.json"), FileName("conda-meta/intel-opencl-rt-*.json")],
    ..Layout::PREFIX
};

/// Intel's wheels install into the prefix, not into `site-packages`.
const WHEELS: Layout = Layout {
    name: "oneAPI wheels",
    roots: &[Place::Environment("."), Place::Python("."), Place::SearchPath, Place::Below("HOME", ".local")],
    markers: &[
        "lib/python*/site-packages/intel_opencl_rt-*.dist-info",
        "lib/python*/site-packages/intel_sycl_rt-*.dist-info",
    ],
    version: &[
        FileName("lib/python*/site-packages/intel_sycl_rt-*.dist-info"),
        FileName("lib/python*/site-packages/intel_opencl_rt-*.dist-info"),
    ],
    ..CONDA
};

/// Any other prefix with these runtimes, such as a build of intel/llvm.
const RUNTIMES: Layout = Layout {
    name: "oneAPI runtimes",
    roots: &[Place::Environment("."), Place::SearchPath, Place::PkgConfig, Place::Path("/opt/intel/oneapi/redist")],
    markers: &["lib/libintelocl.so", "lib/intel-ocl-cpu", "lib/libsycl.so"],
    version: &[FileName("lib/libintelocl.so.*.*")],
    ..CONDA
};

/// The stand-alone CPU runtime.
const CPU_RUNTIME: Layout = Layout {
    name: "Intel CPU runtime",
    role: Role::Driver,
    roots: &[Place::Path("/opt/intel/oclcpuexp*"), Place::Path("/opt/intel/opencl*")],
    markers: &["x64/libintelocl.so", "lib64/libintelocl.so"],
    libraries: &["x64", "lib64"],
    version: &[RootName],
    ..Layout::PREFIX
};

const GPU_DRIVER: Layout = Layout {
    name: "Intel GPU driver",
    role: Role::Driver,
    roots: &[
        Place::Path("/usr/lib/{multiarch}/intel-opencl"),
        Place::Path("/usr/lib64/intel-opencl"),
        Place::Path("/usr/lib/intel-opencl"),
        Place::Path("/usr/local/lib/intel-opencl"),
    ],
    markers: &["libigdrcl.so"],
    libraries: &["."],
    // Both drivers come from one source, and only Level Zero's has its version in its name.
    version: &[FileName("../libze_intel_gpu.so.*.*")],
    ..Layout::PREFIX
};

const LEVEL_ZERO: Layout = Layout {
    name: "Level Zero",
    stack: Stack::OneApi,
    role: Role::Driver,
    roots: &[Place::Environment("lib"), Place::Path("/usr/lib/{multiarch}"), Place::Path("/usr/lib64")],
    markers: &["libze_loader.so.1"],
    libraries: &["."],
    version: &[FileName("libze_loader.so.*.*")],
    ..Layout::PREFIX
};

pub(super) const LAYOUTS: &[Layout] =
    &[UNIFIED, CONDA, WHEELS, COMPONENT, COMPONENT_ELSEWHERE, RUNTIMES, CPU_RUNTIME, GPU_DRIVER, LEVEL_ZERO];
