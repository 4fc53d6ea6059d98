//! Where vendor-neutral OpenCL loaders and drivers are installed.

use super::layout::VersionMark::{Constant, FileName};
use super::layout::{Layout, Place, Role};

const SYSTEM_DIRS: &[Place] = &[
    Place::Path("/usr/lib/{multiarch}"),
    Place::Path("/usr/lib64"),
    Place::Path("/usr/lib"),
    Place::Path("/usr/local/lib"),
    Place::Path("/run/opengl-driver/lib"),
];

const PREFIX: Layout = Layout {
    name: "OpenCL prefix",
    roots: &[
        Place::Variable("OPENCL_ROOT"),
        Place::Variable("OPENCL_PATH"),
        Place::Environment("."),
        Place::PkgConfig,
        Place::Below("HOME", ".local"),
        Place::Path("/opt/pocl*"),
    ],
    markers: &[
        "etc/OpenCL/vendors",
        "lib/libOpenCL.so.1",
        "lib64/libOpenCL.so.1",
        "lib/{multiarch}/libOpenCL.so.1",
        "conda-meta/opencl-headers-*",
    ],
    ..Layout::PREFIX
};

const POCL_PREFIX: Layout = Layout {
    name: "PoCL",
    markers: &["lib/libpocl.so.2", "lib64/libpocl.so.2"],
    version: &[Constant("lib*/libpocl.so.2", " PoCL ")],
    ..PREFIX
};

const SYSTEM_POCL: Layout = Layout {
    role: Role::Driver,
    roots: SYSTEM_DIRS,
    markers: &["libpocl.so.2"],
    libraries: &["."],
    version: &[Constant("libpocl.so.2", " PoCL ")],
    ..POCL_PREFIX
};

pub(super) const LAYOUTS: &[Layout] = &[POCL_PREFIX, PREFIX, SYSTEM_POCL];

/// Apart from the others, because it shares their directory.
pub(super) const MESA: &[Layout] = &[Layout {
    name: "Mesa",
    markers: &["libRusticlOpenCL.so.1", "libMesaOpenCL.so.1"],
    version: &[
        Constant("libRusticlOpenCL.so.1", "Mesa "),
        Constant("libMesaOpenCL.so.1", "Mesa "),
        FileName("libgallium-*.so"),
    ],
    ..SYSTEM_POCL
}];
