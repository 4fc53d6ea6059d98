//! What drivers open for themselves, where `ldd` cannot see it.

use std::path::Path;

use crate::Host;
use crate::rules::RUNTIME_COMPILERS;
use crate::sdk::nvidia::driver;
use crate::text::is_named;

/// The libraries that NVIDIA's drivers have opened to compute, in any branch. `{}` is the driver's version.
const NVIDIA: &[&str] = &[
    "libcuda.so.1",
    "libnvidia-nvvm.so.4",
    "libnvidia-nvvm.so.{}",
    "libnvidia-nvvm70.so.4",
    "libnvidia-ptxjitcompiler.so.1",
    "libnvidia-gpucomp.so.{}",
    "libnvidia-compiler.so.{}",
    "libnvidia-tileiras.so.{}",
    "libnvidia-pkcs11.so.{}",
    "libnvidia-pkcs11-openssl3.so.{}",
];
/// Branch 470 opens this name, and later ones mention it only as the start of another.
const OLD_NVVM: &str = "libnvidia-nvvm.so";
/// CUDA's frameworks ask this part of the driver about GPUs.
const NVML: &str = "libnvidia-ml.so.1";

const LIBCLC: &[&str] =
    &["/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc", "/usr/lib*/gallium-pipe", "/usr/lib/*/gallium-pipe"];

/// A library, and the files that it finds from its own directory or at fixed paths.
const FILES: &[(&str, &[&str])] = &[
    ("libpocl.so*", &["pocl/libpocl-devices-*.so", "../share/pocl", "../../share/pocl"]),
    (
        "libintelocl.so*",
        &[
            "cl.cfg",
            "*.rtl",
            "../clbltfn*.rtl",
            "cllibrary*.o",
            "libcommon_clang.so*",
            "../libcommon_clang.so*",
            "libopencl-clang.so*",
            "*ocl_svml_*.so",
            "libtbbmalloc.so.2",
        ],
    ),
    ("libsycl.so*", &["libur_adapter_*.so.0", "libpi_*.so", "libsycl-*.spv"]),
    ("librocblas.so*", &["rocblas"]),
    ("libRusticlOpenCL.so*", LIBCLC),
    ("libMesaOpenCL.so*", LIBCLC),
];

/// Whether a library must match the host's kernel module, so that no image's copy will do.
pub(super) fn is_nvidias_driver(library: &Path) -> bool {
    is_named("libcuda.so*", library) || is_named("libnvidia-*", library)
}

/// The names that `library` gives to `dlopen`. Some may not be installed.
pub(super) fn opened_by(host: &Host, library: &Path) -> Vec<String> {
    let of_others = RUNTIME_COMPILERS.iter().filter(|(pattern, _)| is_named(pattern, library));
    let mut names: Vec<_> = of_others.flat_map(|(_, names)| names.iter().map(ToString::to_string)).collect();
    if is_named("libcuda.so*", library) || is_named("libnvidia-opencl.so*", library) {
        let version = driver::library_version(host, library).map_or(String::new(), |version| version.to_string());
        names.extend(NVIDIA.iter().map(|name| name.replace("{}", &version)));
        names.extend(host.mentions(library, &format!("{OLD_NVVM}\0")).then(|| OLD_NVVM.into()));
    }
    names.retain(|name| host.mentions(library, name));
    names.extend(is_named("libcuda.so*", library).then(|| NVML.into()));
    names.extend(is_named("libze_loader.so*", library).then(|| crate::search::oneapi::GPU_DRIVER.into()));
    names
}

/// The patterns of the other files that `library` reads.
pub(super) fn files_of(library: &Path) -> &'static [&'static str] {
    FILES.iter().find(|(pattern, _)| is_named(pattern, library)).map_or(&[], |(_, files)| files)
}
