//! Versions of SDKs, libraries and drivers.

use std::cmp::Ordering;
use std::fmt;

/// Dotted numbers such as `535.104.05`. They compare as numbers, and print as they were written.
#[derive(Clone, Debug)]
pub struct Version {
    text: String,
    numbers: [u32; 4],
    precision: usize,
}

impl Version {
    /// The version `major.minor`.
    pub fn new(major: u32, minor: u32) -> Version {
        Version { text: format!("{major}.{minor}"), numbers: [major, minor, 0, 0], precision: 2 }
    }

    /// A major version alone, of which no more is known.
    pub fn series(major: u32) -> Version {
        Version { text: major.to_string(), numbers: [major, 0, 0, 0], precision: 1 }
    }

    /// The release that CUDA writes as major × 1000 + minor × 10.
    pub fn of_cuda_number(number: u32) -> Version {
        Version::new(number / 1000, number % 1000 / 10)
    }

    /// The first dotted number in `text`: `6.2.0` in `rocm-6.2.0-66`.
    pub fn find(text: &str) -> Option<Version> {
        let mut version = Version { text: String::new(), numbers: [0; 4], precision: 0 };
        for character in text.chars() {
            let starts_number = version.text.is_empty() || version.text.ends_with('.');
            match character.to_digit(10) {
                Some(digit) => {
                    version.precision += usize::from(starts_number);
                    let number = &mut version.numbers[version.precision - 1];
                    *number = number.checked_mul(10)?.checked_add(digit)?;
                }
                None if version.text.is_empty() => continue,
                None if character == '.' && !starts_number && version.precision < 4 => {}
                None => break,
            }
            version.text.push(character);
        }
        if version.text.ends_with('.') {
            version.text.pop();
        }
        if version.text.is_empty() {
            None
        } else {
            Some(version)
        }
    }

    /// How many numbers it was written with.
    pub fn precision(&self) -> usize {
        self.precision
    }

    /// The first number.
    pub fn major(&self) -> u32 {
        self.numbers[0]
    }

    /// The second number, or 0.
    pub fn minor(&self) -> u32 {
        self.numbers[1]
    }

    /// The third number, or 0.
    pub fn patch(&self) -> u32 {
        self.numbers[2]
    }

    /// No more than its first two numbers.
    pub fn release(&self) -> Version {
        if self.precision == 1 {
            self.clone()
        } else {
            Version::new(self.major(), self.minor())
        }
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
