//! The shape of the tables: which libraries can be asked for, and where their SDKs keep them.

/// A family of GPU software, such as CUDA.
pub struct Stack {
    /// Its name as a need.
    pub name: &'static str,
    /// The library that a need of the whole stack links.
    pub runtime: &'static str,
    /// The program that compiles its kernels, and the variables that name another.
    pub compiler: Option<(&'static str, &'static [&'static str])>,
    /// Where to look on Linux, in order.
    pub linux: &'static [Place],
    /// Where to look on Windows, in order.
    pub windows: &'static [Place],
}

/// A library that a need can name.
#[derive(Debug)]
pub struct Library {
    /// Its name as a need.
    pub name: &'static str,
    /// Its name in cfgs and metadata. In upper case, it begins the names of its variables.
    pub identifier: &'static str,
    pub stack: &'static str,
    pub kind: Kind,
    /// What follows `-l`.
    pub link_name: &'static str,
    pub header: &'static str,
    /// A regular expression for the names that its header declares.
    pub names: &'static str,
    /// Its own archive, then those that it may need. Empty if it is always shared.
    pub archives: &'static [&'static str],
    /// The system's libraries that those archives need on Linux.
    pub archive_dependencies: &'static [&'static str],
    /// The header that has its version.
    pub version_header: &'static str,
    /// The macros there: the major and the minor number, or one that is major × 1000 + minor × 10.
    pub version_macros: &'static [&'static str],
    /// Whether the numbers at the end of its file's name are its version.
    pub is_named_by_version: bool,
    /// The number in its soname, and a major version of CUDA that has that soname.
    pub sonames: &'static [(u32, u32)],
    /// From each of these versions on, a cfg such as `cudart_12_0` is set.
    pub cfgs: &'static [[u32; 2]],
}

/// How a library is installed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// OpenCL's ICD loader, of which most vendors ship a copy.
    IcdLoader,
    /// A part of a toolkit. All parts must come from the same one.
    Toolkit,
    /// A package of its own, such as cuDNN, which goes with any toolkit.
    Separate,
    /// A part of the GPU's driver. Any copy or stub links, and the machine that runs supplies the real one.
    Driver,
}

/// Where an SDK may be. In a pattern, `*` stands for any part of a name.
pub enum Place {
    /// At a pattern below the directory in a variable that chooses the SDK. If it is set, no other place counts.
    Chosen(&'static str, &'static str, &'static Layout),
    /// At a pattern below the directory in a variable.
    Below(&'static str, &'static str, &'static Layout),
    /// At a pattern below each prefix of `cargo oclenv install`.
    Installed(&'static str, &'static Layout),
    /// Above the `bin` that holds this program, which is on `PATH`.
    Program(&'static str, &'static Layout),
    /// At a pattern below the prefix of the `python3` on `PATH`.
    Python(&'static str, &'static Layout),
    /// At an absolute pattern.
    Path(&'static str, &'static Layout),
    /// In the directories that a variable lists.
    Listed(&'static str),
    /// Where the linker finds it for `-l`.
    Linker,
    /// Where the dynamic loader finds it: in the directories of `ld.so.conf`, or in the default ones.
    Loader,
    /// Where the files in `PKG_CONFIG_PATH` lead.
    PkgConfig,
}

/// An SDK's directories, as patterns below its root. `{arch}` stands for the processor, `{multiarch}` for a name such
/// as `x86_64-linux-gnu`, and `{root}` for the root's own name.
pub struct Layout {
    pub libraries: &'static [&'static str],
    /// Its directories of libraries that are only for linking.
    pub stubs: &'static [&'static str],
    pub includes: &'static [&'static str],
    pub programs: &'static [&'static str],
}
