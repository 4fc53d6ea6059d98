//! CUDA's releases, and what each asks of a driver. What is newer than these tables is unknown, not incompatible.

use super::capability::Capability;
use crate::Version;

/// One minor release of the toolkit.
#[derive(Debug)]
pub struct Release {
    number: (u32, u32),
    driver: &'static str,
    /// The newest version of PTX that it writes, and that its driver reads.
    pub ptx: (u16, u16),
    /// The oldest GPU that it compiles for, as in `sm_50`.
    pub oldest_sm: u32,
    /// The newest GPU that it compiles for.
    pub newest_sm: u32,
}

const fn release(number: (u32, u32), driver: &'static str, ptx: (u16, u16), sm: [u32; 2]) -> Release {
    Release { number, driver, ptx, oldest_sm: sm[0], newest_sm: sm[1] }
}

/// Oldest first.
pub const RELEASES: &[Release] = &[
    release((8, 0), "367.48", (5, 0), [20, 62]),
    release((9, 0), "384.81", (6, 0), [30, 70]),
    release((9, 1), "390.46", (6, 1), [30, 70]),
    release((9, 2), "396.26", (6, 2), [30, 72]),
    release((10, 0), "410.48", (6, 3), [30, 75]),
    release((10, 1), "418.39", (6, 4), [30, 75]),
    release((10, 2), "440.33", (6, 5), [30, 75]),
    release((11, 0), "450.51.05", (7, 0), [35, 80]),
    release((11, 1), "455.23", (7, 1), [35, 86]),
    release((11, 2), "460.27.03", (7, 2), [35, 86]),
    release((11, 3), "465.19.01", (7, 3), [35, 86]),
    release((11, 4), "470.42.01", (7, 4), [35, 87]),
    release((11, 5), "495.29.05", (7, 5), [35, 87]),
    release((11, 6), "510.39.01", (7, 6), [35, 87]),
    release((11, 7), "515.43.04", (7, 7), [35, 87]),
    release((11, 8), "520.61.05", (7, 8), [35, 90]),
    release((12, 0), "525.60.13", (8, 0), [50, 90]),
    release((12, 1), "530.30.02", (8, 1), [50, 90]),
    release((12, 2), "535.54.03", (8, 2), [50, 90]),
    release((12, 3), "545.23.06", (8, 3), [50, 90]),
    release((12, 4), "550.54.14", (8, 4), [50, 90]),
    release((12, 5), "555.42.02", (8, 5), [50, 90]),
    release((12, 6), "560.28.03", (8, 5), [50, 90]),
    release((12, 8), "570.26", (8, 7), [50, 120]),
    release((12, 9), "575.51.03", (8, 8), [50, 121]),
    release((13, 0), "580.65.06", (9, 0), [75, 121]),
    release((13, 1), "590.44.01", (9, 1), [75, 121]),
    release((13, 2), "595.45.04", (9, 2), [75, 121]),
    release((13, 3), "610.43.02", (9, 3), [75, 121]),
    release((13, 4), "615", (9, 4), [75, 121]),
    release((13, 5), "620", (9, 5), [75, 121]),
];

/// The oldest driver that runs every release of a major version.
const FLOORS: [(u32, &str); 3] = [(11, "450.80.02"), (12, "525.60.13"), (13, "580")];

/// The major versions that [`SONAMES`] covers.
const SONAME_MAJORS: [u32; 3] = [11, 12, 13];
/// The first number of each library's soname, in each of those.
const SONAMES: [(&str, [u32; 3]); 8] = [
    ("cudart", [11, 12, 13]),
    ("cublas", [11, 12, 13]),
    ("cublasLt", [11, 12, 13]),
    ("nvrtc", [11, 12, 13]),
    ("nvJitLink", [0, 12, 13]),
    ("cufft", [10, 11, 12]),
    ("cusparse", [11, 12, 12]),
    ("cusolver", [11, 11, 12]),
];

fn parse(text: &str) -> Version {
    Version::find(text).expect("the tables hold versions")
}

impl Release {
    /// The release with this number. A major version alone stands for its first.
    pub fn of(version: &Version) -> Option<&'static Release> {
        RELEASES.iter().find(|release| release.number == (version.major(), version.minor()))
    }

    /// The newest release that a driver's branch fully supports.
    pub fn of_driver(driver: &Version) -> Option<&'static Release> {
        RELEASES.iter().rev().find(|release| release.driver().major() <= driver.major())
    }

    /// The first release that writes this version of PTX.
    pub fn of_ptx(isa: (u16, u16)) -> Option<&'static Release> {
        RELEASES.iter().find(|release| release.ptx >= isa)
    }

    /// Whether it compiles for this GPU.
    pub fn compiles_for(&self, gpu: Capability) -> bool {
        (self.oldest_sm..=self.newest_sm).contains(&gpu.0)
    }

    /// Its number.
    pub fn version(&self) -> Version {
        Version::new(self.number.0, self.number.1)
    }

    /// The driver that it came with.
    pub fn driver(&self) -> Version {
        parse(self.driver)
    }
}

/// The oldest driver on which programs of this release start.
pub fn oldest_driver(release: &Version) -> Option<Version> {
    let floor = FLOORS.iter().find(|(major, _)| *major == release.major()).map(|(_, floor)| parse(floor));
    floor.into_iter().chain(Release::of(release).map(Release::driver)).min()
}

/// The releases, and whole major versions, whose programs start on this driver.
pub fn run_by(driver: &Version) -> impl Iterator<Item = Version> {
    let paired = RELEASES.iter().filter(|release| release.driver() <= *driver).map(Release::version);
    paired.chain(FLOORS.iter().filter(|(_, floor)| parse(floor) <= *driver).map(|(major, _)| Version::series(*major)))
}

/// Whether a driver's branch is newer than the tables.
pub fn is_unknown_driver(driver: &Version) -> bool {
    RELEASES.iter().all(|release| release.driver().major() < driver.major())
}

/// Whether a release's major version is newer than the tables.
pub fn is_unknown_release(release: &Version) -> bool {
    RELEASES.iter().all(|known| known.version().major() < release.major())
}

/// The major versions in which `-l{link_name}` has this number in its soname. Empty if the tables do not say.
pub fn majors_with_soname(link_name: &str, number: u32) -> Vec<u32> {
    let numbers = SONAMES.iter().filter(|(name, _)| *name == link_name).flat_map(|(_, numbers)| *numbers);
    numbers.zip(SONAME_MAJORS).filter(|(known, _)| *known == number).map(|(_, major)| major).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_drivers_and_ptx_rise_together() {
        for pair in RELEASES.windows(2) {
            assert!(pair[0].version() < pair[1].version() && pair[0].driver() < pair[1].driver(), "{pair:?}");
            assert!(pair[0].ptx <= pair[1].ptx && pair[0].newest_sm <= pair[1].newest_sm, "{pair:?}");
        }
    }

    #[test]
    fn a_major_version_shares_its_oldest_driver_from_11_on() {
        let oldest = |release| oldest_driver(&parse(release)).map(|driver| driver.to_string());
        assert_eq!(oldest("12.9").as_deref(), Some("525.60.13"));
        assert_eq!(oldest("13.9").as_deref(), Some("580"));
        assert_eq!(oldest("10.2").as_deref(), Some("440.33"));
        assert_eq!(oldest("14.0"), None);
    }
}
