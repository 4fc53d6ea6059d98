//! Versions of SDKs and drivers, and levels of the OpenCL API.

use std::cmp::Ordering;
use std::fmt;

/// Dotted numbers such as `535.104.05`. They compare as numbers, and print as they were written.
#[derive(Clone, Debug)]
pub struct Version {
    text: String,
    numbers: [u32; 4],
}

impl Version {
    /// The version `major.minor`.
    pub fn new(major: u32, minor: u32) -> Version {
        Version { text: format!("{major}.{minor}"), numbers: [major, minor, 0, 0] }
    }

    /// A major version alone, of which no more is known.
    pub fn series(major: u32) -> Version {
        Version { text: major.to_string(), numbers: [major, 0, 0, 0] }
    }

    /// The release that CUDA writes as major × 1000 + minor × 10.
    pub(crate) fn of_cuda_number(number: u32) -> Version {
        Version::new(number / 1000, number % 1000 / 10)
    }

    /// How many numbers it was written with.
    pub fn precision(&self) -> usize {
        self.text.split('.').count()
    }

    /// The first dotted number in `text`: `6.2.0` in `rocm-6.2.0-66`.
    pub fn find(text: &str) -> Option<Version> {
        let text = &text[text.find(|c: char| c.is_ascii_digit())?..];
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let fields: Vec<&str> = text[..end].split('.').take_while(|field| !field.is_empty()).take(4).collect();
        let mut numbers = [0; 4];
        for (number, field) in numbers.iter_mut().zip(&fields) {
            *number = field.parse().ok()?;
        }
        Some(Version { text: fields.join("."), numbers })
    }

    /// The first number.
    pub fn major(&self) -> u32 {
        self.numbers[0]
    }

    /// The second number, or 0.
    pub fn minor(&self) -> u32 {
        self.numbers[1]
    }

    /// No more than its first two numbers.
    pub fn release(&self) -> Version {
        if self.precision() == 1 { self.clone() } else { Version::new(self.major(), self.minor()) }
    }

    pub(crate) fn to_semver(&self) -> semver::Version {
        semver::Version::new(self.numbers[0].into(), self.numbers[1].into(), self.numbers[2].into())
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.numbers == other.numbers
    }
}

impl Eq for Version {}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numbers.cmp(&other.numbers)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_order_as_numbers_and_print_as_written() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let [a, b] = [(); 2].map(|()| [random.u32(0..600), random.u32(0..12), random.u32(0..12)]);
            let text = |[major, minor, patch]: [u32; 3]| format!("{major}.{minor}.{patch:02}");
            let found = |numbers| Version::find(&format!("libcuda.so.{}-1.txt", text(numbers))).unwrap();
            assert_eq!(found(a).cmp(&found(b)), a.cmp(&b));
            assert_eq!(found(a).to_string(), text(a));
        }
        assert_eq!(Version::find("latest"), None);
    }
}
