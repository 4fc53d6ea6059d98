//! The GPU targets in a CUDA fatbin. Only headers are read, so compressed code costs nothing.

use std::collections::BTreeSet;
use std::fmt;

use super::Sweep;
use super::cursor::Cursor;

/// The ELF sections that hold fatbins: of finished code, and of relocatable device code.
pub const SECTIONS: [&str; 2] = [".nv_fatbin", "__nv_relfatbin"];

/// The most different targets in one section. A library for every GPU has a few dozen.
pub const MAX_TARGETS: usize = 1024;

const MAGIC: u32 = 0xBA55_ED50;
const KIND_PTX: u16 = 1;
const KIND_CUBIN: u16 = 2;
const FLAG_ARCHITECTURE: u64 = 0x10_0000;
const FLAG_FAMILY: u64 = 0x20_0000;

/// Code for one GPU architecture. It prints as nvcc names it: `sm_90a`, `compute_75`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The form of the code.
    pub code: Code,
    /// The compute capability as one number: 86 for 8.6, 120 for 12.0.
    pub sm: u32,
    /// What narrows the GPUs that it runs on.
    pub suffix: Option<Suffix>,
}

/// The form of a target's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Code {
    /// Machine code.
    Cubin,
    /// Assembly, which the driver compiles if it knows this version of the language.
    Ptx {
        /// The major and minor PTX ISA version.
        isa: (u16, u16),
    },
}

/// The letter after a target's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suffix {
    /// `a`: this compute capability alone.
    Architecture,
    /// `f`: this and later members of its family.
    Family,
}

/// Why a section cannot be read. Offsets count from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// No fatbin starts at this offset.
    BadMagic(usize),
    /// A fatbin has this version of the format, and only 1 is known.
    UnknownVersion(u16),
    /// The sizes in the fatbin at this offset do not fit its bytes.
    Truncated(usize),
    /// There are more than [`MAX_TARGETS`].
    TooManyTargets,
}

/// Lists the targets of all fatbins in a section, each once: cubins, then PTX. Link-time IR cannot run, and is left out.
pub fn targets(section: &[u8]) -> Result<Vec<Target>, Error> {
    sweep_targets(section, &Sweep::default())
}

pub(crate) fn sweep_targets(section: &[u8], sweep: &Sweep) -> Result<Vec<Target>, Error> {
    let mut targets = BTreeSet::new();
    let mut rest = Cursor(sweep.skip_padding(section));
    while !rest.0.is_empty() {
        let offset = section.len() - rest.0.len();
        let truncated = Error::Truncated(offset);
        let mut header = rest;
        if header.u32().ok_or(truncated)? != MAGIC {
            return Err(Error::BadMagic(offset));
        }
        let mut entries = match header.u16().ok_or(truncated)? {
            1 => take_entries(header, &mut rest).ok_or(truncated)?,
            version => return Err(Error::UnknownVersion(version)),
        };
        while !entries.0.is_empty() {
            sweep.reach(entries.0);
            read_entry(&mut entries, &mut targets).ok_or(truncated)?;
            if targets.len() > MAX_TARGETS {
                return Err(Error::TooManyTargets);
            }
        }
        rest.0 = sweep.skip_padding(rest.0);
    }
    Ok(targets.into_iter().collect())
}

/// Moves `rest` past one fatbin, whose `header` is read up to its sizes, and gives its entries.
fn take_entries<'a>(mut header: Cursor, rest: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    rest.take(header.u16().filter(|&size| size >= 16)?.into())?;
    rest.take(header.u64()?).map(Cursor)
}

fn read_entry(entries: &mut Cursor, targets: &mut BTreeSet<Target>) -> Option<()> {
    let header_size = Cursor(entries.0.get(4..)?).u32()?;
    let header = entries.take(header_size.into())?;
    let field = |offset: usize| header.get(offset..).map(Cursor);
    entries.take(field(8)?.u64()?)?;

    let code = match field(0)?.u16()? {
        KIND_CUBIN => Code::Cubin,
        KIND_PTX => Code::Ptx { isa: (field(26)?.u16()?, field(24)?.u16()?) },
        _ => return Some(()),
    };
    let flags = field(40)?.u64()?;
    let suffix = [(FLAG_ARCHITECTURE, Suffix::Architecture), (FLAG_FAMILY, Suffix::Family)]
        .into_iter()
        .find_map(|(flag, suffix)| (flags & flag != 0).then_some(suffix));
    targets.insert(Target { code, sm: field(28)?.u32()?, suffix });
    Some(())
}

impl Target {
    /// Whether a GPU of this compute capability can run the code. PTX also needs a driver that knows its ISA version.
    pub fn runs_on(&self, major: u32, minor: u32) -> bool {
        let (built, gpu) = ((self.sm / 10, self.sm % 10), (major, minor));
        // CUDA 13 renamed 10.1 to 11.0. It never was of the family of 10.0.
        let renamed = |capability| if capability == (10, 1) { (11, 0) } else { capability };
        match (self.code, self.suffix, renamed(built), renamed(gpu)) {
            (Code::Ptx { .. }, None, ..) => built <= gpu,
            (_, Some(Suffix::Architecture), built, gpu) => built == gpu,
            (.., built, gpu) => built.0 == gpu.0 && built.1 <= gpu.1,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.code == Code::Cubin { "sm" } else { "compute" };
        let suffix = match self.suffix {
            None => "",
            Some(Suffix::Architecture) => "a",
            Some(Suffix::Family) => "f",
        };
        write!(f, "{prefix}_{}{suffix}", self.sm)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadMagic(offset) => write!(f, "no CUDA fatbin starts at offset {offset}"),
            Self::UnknownVersion(version) => write!(f, "a CUDA fatbin has the unknown version {version}"),
            Self::Truncated(offset) => write!(f, "the CUDA fatbin at offset {offset} is cut short or damaged"),
            Self::TooManyTargets => write!(f, "its fatbins have more than the limit of {MAX_TARGETS} targets"),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::cursor::mutate;
    use super::*;

    const PTX: Code = Code::Ptx { isa: (8, 8) };

    fn random_target(rng: &mut Rng) -> Target {
        let code = if rng.bool() { Code::Cubin } else { Code::Ptx { isa: (rng.u16(5..10), rng.u16(..9)) } };
        let suffix = [None, Some(Suffix::Architecture), Some(Suffix::Family)][rng.usize(..3)];
        Target { code, sm: [52, 90, 120][rng.usize(..3)], suffix }
    }

    /// `None` stands for link-time IR.
    fn entry(target: Option<Target>, rng: &mut Rng) -> Vec<u8> {
        let (header_size, payload_size) = (64 + 8 * rng.usize(..6), 8 * rng.usize(..6));
        let mut bytes: Vec<u8> = (0..header_size + payload_size).map(|_| rng.u8(..)).collect();
        let mut put = |offset: usize, value: &[u8]| bytes[offset..][..value.len()].copy_from_slice(value);
        put(0, &[8, 0]);
        put(4, &(header_size as u32).to_le_bytes());
        put(8, &(payload_size as u64).to_le_bytes());
        if let Some(Target { code, sm, suffix }) = target {
            put(0, &[if code == Code::Cubin { 2 } else { 1 }]);
            if let Code::Ptx { isa: (major, minor) } = code {
                put(24, &[minor as u8, 0, major as u8, 0]);
            }
            put(28, &sm.to_le_bytes());
            put(42, &[suffix.map_or(0, |suffix| if suffix == Suffix::Family { 0x20 } else { 0x10 })]);
        }
        bytes
    }

    fn random_fatbin(rng: &mut Rng, written: &mut BTreeSet<Target>) -> Vec<u8> {
        let mut entries = Vec::new();
        for _ in 0..rng.usize(..5) {
            let target = (rng.u8(..5) > 0).then(|| random_target(rng));
            written.extend(target);
            entries.extend(entry(target, rng));
        }
        [&MAGIC.to_le_bytes()[..], &[1, 0, 16, 0], &(entries.len() as u64).to_le_bytes(), &entries].concat()
    }

    #[test]
    fn reads_back_what_was_written() {
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let (mut section, mut written) = (Vec::new(), BTreeSet::new());
            for _ in 0..rng.usize(..4) {
                section.extend(random_fatbin(rng, &mut written));
                section.resize(section.len() + 8 * rng.usize(..3), 0);
            }
            assert_eq!(targets(&section), Ok(written.into_iter().collect()), "seed {seed}");
        }
    }

    #[test]
    fn every_truncation_is_an_error() {
        for seed in 0..30 {
            let fatbin = random_fatbin(&mut Rng::with_seed(seed), &mut BTreeSet::new());
            for length in 1..fatbin.len() {
                assert_eq!(targets(&fatbin[..length]), Err(Error::Truncated(0)), "seed {seed}, length {length}");
            }
        }
    }

    #[test]
    fn damage_gives_an_error_or_no_more_targets_than_fit() {
        for seed in 0..5000 {
            let rng = &mut Rng::with_seed(seed);
            let mut fatbin = random_fatbin(rng, &mut BTreeSet::new());
            mutate(&mut fatbin, rng);
            assert!(targets(&fatbin).unwrap_or_default().len() <= fatbin.len() / 48, "seed {seed}");
        }
    }

    #[test]
    fn other_formats_are_named() {
        assert_eq!(targets(b"\0\0\x7fELF"), Err(Error::BadMagic(2)));
        assert_eq!(targets(b"\x50\xED\x55\xBA\x02\0"), Err(Error::UnknownVersion(2)));
    }

    #[test]
    fn targets_run_on_the_right_gpus() {
        let gpus = [75, 80, 86, 89, 90, 100, 101, 103, 110, 120, 121];
        let cases: [(_, _, _, _, &[u32]); 6] = [
            (Code::Cubin, 86, None, "sm_86", &[86, 89]),
            (Code::Cubin, 120, Some(Suffix::Architecture), "sm_120a", &[120]),
            (PTX, 103, None, "compute_103", &[103, 110, 120, 121]),
            (PTX, 90, Some(Suffix::Architecture), "compute_90a", &[90]),
            (PTX, 100, Some(Suffix::Family), "compute_100f", &[100, 103]),
            (PTX, 101, Some(Suffix::Family), "compute_101f", &[101, 110]),
        ];
        for (code, sm, suffix, name, expected) in cases {
            let target = Target { code, sm, suffix };
            let found: Vec<_> = gpus.into_iter().filter(|gpu| target.runs_on(gpu / 10, gpu % 10)).collect();
            assert_eq!((target.to_string().as_str(), found.as_slice()), (name, expected));
        }
    }
}
