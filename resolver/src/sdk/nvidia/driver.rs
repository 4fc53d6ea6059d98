//! NVIDIA's driver: its kernel module, its libraries, and the files that only look like them.

use std::path::Path;

use crate::text::is_named;
use crate::{Host, Version};

/// Every branch is numbered above this. WSL and Jetson call their library `libcuda.so.1.1`, which says nothing.
const LOWEST_BRANCH: u32 = 100;
/// A stub has 70 kB, and a driver tens of megabytes.
const LARGEST_STUB: u64 = 1 << 20;

/// The section in which `libcuda` lists the older kernel modules that it can work over, in JSON.
const COMPAT_NOTE: &str = ".note.cuda.fwd_compatibility";

/// Where the kernel module says that it is loaded.
pub const MODULE_FILE: &str = "/proc/driver/nvidia/version";
/// Where Windows puts its driver's libraries under WSL.
pub const WSL_DIR: &str = "/usr/lib/wsl/lib";

/// The version of the loaded kernel module.
pub fn module_version(host: &Host) -> Option<Version> {
    let in_file = |file| host.text(file)?.lines().next()?.split_whitespace().find_map(branch_version);
    in_file(MODULE_FILE).or_else(|| in_file("/sys/module/nvidia/version"))
}

/// The version of one of the driver's libraries: the end of its real name, or of its twin's where links became copies.
pub fn library_version(host: &Host, path: &Path) -> Option<Version> {
    let real = host.real_path(path);
    let in_name = |path: &Path| branch_version(path.file_name()?.to_str()?.split_once(".so.")?.1);
    in_name(&real).or_else(|| {
        let (stem, _) = real.file_name()?.to_str()?.split_once(".so")?;
        let size = |path: &Path| host.stat(path).ok().map(|stat| stat.size);
        let twins = host.glob(real.parent()?, &format!("{stem}.so.*.*"));
        twins.iter().filter(|twin| size(twin) == size(&real)).find_map(|twin| in_name(twin))
    })
}

fn branch_version(word: &str) -> Option<Version> {
    Version::find(word).filter(|version| version.major() > LOWEST_BRANCH && word.contains('.'))
}

/// Whether a library is only for linking. A stub of `libcuda` is known wherever it was copied to.
pub fn is_stub(host: &Host, path: &Path) -> bool {
    let is_hollow_driver = || {
        let is_bare = |dynamic: &crate::formats::elf::Dynamic| {
            dynamic.needed.is_empty() && dynamic.soname.as_deref().is_some_and(|name| name == "libcuda.so.1")
        };
        host.stat(path).is_ok_and(|stat| stat.size < LARGEST_STUB)
            && host.elf(path).is_ok_and(|elf| is_bare(&elf.dynamic))
            && library_version(host, path).is_none()
    };
    is_in(host, path, &["stubs"]) || is_hollow_driver()
}

/// Whether a library is a compat package's `libcuda`. Nothing should be linked to one, since it suits few machines.
pub fn is_compat_libcuda(host: &Host, path: &Path) -> bool {
    is_named("libcuda.so*", path) && is_compat(host, path)
}

/// Whether a library is from a forward-compatibility package, which may be newer than the kernel module. Its contents
/// do not say: every recent `libcuda` has the same note. NVIDIA's container runtime may mount it beside the host's.
pub fn is_compat(host: &Host, path: &Path) -> bool {
    let is_over_the_hosts = || {
        let module = module_version(host).filter(|module| library_version(host, path).is_some_and(|own| own > *module));
        module.is_some_and(|module| host.exists(host.real_path(path).with_file_name(format!("libcuda.so.{module}"))))
            && compat_branches(host, path).is_some()
    };
    is_in(host, path, &["compat", "cuda-compat", "compat/lib", "compat/lib.real"]) || is_over_the_hosts()
}

/// The branches of kernel module over which such a library works, if it says.
pub fn compat_branches(host: &Host, path: &Path) -> Option<Vec<u32>> {
    let elf = host.elf(path).ok()?;
    let note = String::from_utf8_lossy(elf.section(COMPAT_NOTE)?);
    let list = note.split_once("\"driver\"")?.1.split(['[', ']']).nth(1)?;
    list.split(',').map(|branch| branch.trim().parse().ok()).collect()
}

fn is_in(host: &Host, path: &Path, dirs: &[&str]) -> bool {
    host.real_path(path).parent().is_some_and(|parent| dirs.iter().any(|dir| parent.ends_with(dir)))
}

/// Whether this is WSL, where Windows drives the GPU and there is no kernel module.
pub fn is_wsl(host: &Host) -> bool {
    host.exists("/dev/dxg")
}

/// Whether this is a Jetson board, whose driver has its own kernel modules and version numbers.
pub fn is_jetson(host: &Host) -> bool {
    host.exists("/etc/nv_tegra_release")
}
