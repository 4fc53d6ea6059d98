//! Levels of the OpenCL API.

use std::fmt;

use crate::Version;

/// A level of the OpenCL API, held as its value of `CL_TARGET_OPENCL_VERSION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub u32);

impl Level {
    /// Every published level, oldest first.
    pub const KNOWN: [Level; 8] =
        [Level(100), Level(110), Level(120), Level(200), Level(210), Level(220), Level(300), Level(310)];

    /// The level `major.minor`.
    pub fn of(version: &Version) -> Level {
        Level(version.major().saturating_mul(100).saturating_add(version.minor().min(9) * 10))
    }

    /// The level that an ELF version node such as `OPENCL_1.2` stands for.
    pub fn of_node(node: &str) -> Option<Level> {
        Version::find(node.strip_prefix("OPENCL_")?).map(|version| Level::of(&version))
    }

    /// This level as `major.minor`.
    pub fn version(self) -> Version {
        Version::new(self.0 / 100, self.0 / 10 % 10)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.version().fmt(f)
    }
}
