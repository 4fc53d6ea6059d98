//! The GPU targets in Clang's offload bundles, which hold a HIP program's device code.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Sweep;
use super::cursor::Cursor;

/// The ELF section that holds the bundles.
pub const SECTION: &str = ".hip_fatbin";

/// The most bytes in a bundle's table of entries: room for some 900 targets. A compressed bundle is unpacked this far.
pub const TABLE_LIMIT: usize = 64 * 1024;
/// The most compressed bundles in one section. There is one for each source file.
pub const MAX_COMPRESSED: usize = 16_384;
/// The most different targets in one section.
pub const MAX_TARGETS: usize = 1024;
/// How much of a compressed bundle is read for its table: more than the two blocks that zstd may need.
const MAX_PACKED_TABLE: usize = 8 * TABLE_LIMIT;
/// The longest ID of an entry.
const MAX_ID: usize = 256;

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
/// Clang aligns each bundle in the section to this.
const ALIGNMENT: usize = 4096;

/// Code for one AMD GPU. It prints as `--offload-arch` names it: `gfx90a:xnack-`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// A processor (`gfx90a`), a family (`gfx10-3-generic`), or `amdgcnspirv` for code that is compiled on loading.
    pub processor: String,
    /// The features that must be on or off. The code runs with either setting of any other.
    pub features: BTreeMap<String, bool>,
}

/// Why a section cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// Something other than a bundle is in the section.
    BadMagic,
    /// The sizes in a bundle do not fit its bytes.
    Truncated,
    /// A table of entries is longer than [`TABLE_LIMIT`].
    TableTooLarge,
    /// There are more than [`MAX_COMPRESSED`].
    TooManyCompressed,
    /// There are more than [`MAX_TARGETS`].
    TooManyTargets,
    /// An entry's ID is not of the form `kind-triple-processor:feature+`.
    BadEntryId,
    /// A compressed bundle has this version of the format, and 1 to 3 are known.
    UnknownVersion(u16),
    /// A bundle is compressed by this method, which is neither zlib nor zstd.
    UnknownMethod(u16),
    /// A compressed bundle does not unpack.
    Corrupt,
    /// A bundle is compressed, and the feature `compressed-bundles` is off.
    CompressionDisabled,
}

/// Lists the AMD targets of all bundles in a section, sorted and each once.
pub fn targets(section: &[u8]) -> Result<Vec<Target>, Error> {
    sweep_targets(section, &Sweep::default())
}

pub(crate) fn sweep_targets(section: &[u8], sweep: &Sweep) -> Result<Vec<Target>, Error> {
    let (mut targets, mut compressed) = (BTreeSet::new(), Vec::new());
    let mut rest = Cursor(sweep.skip_padding(section));
    while !rest.0.is_empty() {
        let size = match rest.0.starts_with(COMPRESSED_MAGIC) {
            true if compressed.len() == MAX_COMPRESSED => return Err(Error::TooManyCompressed),
            true => read_compressed(rest.0, sweep, &mut compressed)?,
            false => read_table(rest.0, &mut targets)?,
        };
        rest.take(size).ok_or(Error::Truncated)?;
        rest.0 = sweep.skip_padding(rest.0);
    }
    // A few bytes can unpack to a whole table, so they are counted first.
    for (method, packed) in compressed {
        sweep.reach(packed);
        read_table(&unpack_table(method, packed)?, &mut targets)?;
    }
    Ok(targets.into_iter().collect())
}

/// Reads the table of the plain bundle that `bytes` starts with, and returns the size of that bundle.
fn read_table(bytes: &[u8], targets: &mut BTreeSet<Target>) -> Result<u64, Error> {
    let window = bytes.get(..TABLE_LIMIT).unwrap_or(bytes);
    let overrun = if window.len() == TABLE_LIMIT { Error::TableTooLarge } else { Error::Truncated };
    let mut table = Cursor(window.strip_prefix(MAGIC).ok_or(Error::BadMagic)?);
    let mut end = 0;
    for _ in 0..table.u64().ok_or(overrun)? {
        let (code_end, id) = read_entry(&mut table).ok_or(overrun)?;
        end = end.max(code_end);
        targets.extend(parse_id(id)?);
    }
    if targets.len() > MAX_TARGETS {
        return Err(Error::TooManyTargets);
    }
    Ok(end.max((window.len() - table.0.len()) as u64))
}

/// Where an entry's code ends, and its ID.
fn read_entry<'a>(table: &mut Cursor<'a>) -> Option<(u64, &'a [u8])> {
    let (offset, size, id_length) = (table.u64()?, table.u64()?, table.u64()?);
    Some((offset.saturating_add(size), table.take(id_length)?))
}

/// Reads an ID such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. The host's and other vendors' give `None`.
fn parse_id(id: &[u8]) -> Result<Option<Target>, Error> {
    let id = str::from_utf8(id).ok().filter(|id| id.len() <= MAX_ID && id.bytes().all(|byte| byte.is_ascii_graphic()));
    let Some((_, target)) = id.ok_or(Error::BadEntryId)?.split_once("-amd-amdhsa-") else { return Ok(None) };
    // The fourth field of the triple is empty or `unknown`. Old compilers leave it out.
    let target = target.strip_prefix("unknown").unwrap_or(target).trim_start_matches('-');
    let mut parts = target.split(':');
    let Some(processor) = parts.next().filter(|processor| !processor.is_empty()) else { return Ok(None) };
    let features = parts.map(|feature| match (feature.strip_suffix('+'), feature.strip_suffix('-')) {
        (Some(name), _) => Ok((name.to_owned(), true)),
        (_, Some(name)) => Ok((name.to_owned(), false)),
        _ => Err(Error::BadEntryId),
    });
    Ok(Some(Target { processor: processor.to_owned(), features: features.collect::<Result<_, _>>()? }))
}

/// Adds the method and data of the compressed bundle that `bytes` starts with to `found`, and returns its size.
fn read_compressed<'a>(bytes: &'a [u8], sweep: &Sweep, found: &mut Vec<(u16, &'a [u8])>) -> Result<u64, Error> {
    let mut header = Cursor(&bytes[COMPRESSED_MAGIC.len()..]);
    let (version, method) = header.u16().zip(header.u16()).ok_or(Error::Truncated)?;
    let (header_size, size) = match version {
        1 => (20, Some(distance_to_next_bundle(bytes, sweep) as u64)),
        2 => (24, header.u32().map(u64::from)),
        3 => (32, header.u64()),
        _ => return Err(Error::UnknownVersion(version)),
    };
    let bundle = size.and_then(|size| Cursor(bytes).take(size)).ok_or(Error::Truncated)?;
    let packed = bundle.get(header_size..).ok_or(Error::Truncated)?;
    found.push((method, packed.get(..MAX_PACKED_TABLE).unwrap_or(packed)));
    Ok(bundle.len() as u64)
}

/// Version 1 does not record its size.
fn distance_to_next_bundle(bytes: &[u8], sweep: &Sweep) -> usize {
    let starts_bundle = |&offset: &usize| {
        sweep.reach(&bytes[offset..]);
        [MAGIC, COMPRESSED_MAGIC].iter().any(|magic| bytes[offset..].starts_with(magic))
    };
    (ALIGNMENT..bytes.len()).step_by(ALIGNMENT).find(starts_bundle).unwrap_or(bytes.len())
}

/// Unpacks the first [`TABLE_LIMIT`] bytes, or with zstd to the end of the block that they end in.
#[cfg(feature = "compressed-bundles")]
fn unpack_table(method: u16, packed: &[u8]) -> Result<Vec<u8>, Error> {
    use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
    match method {
        0 => decompress_to_vec_zlib_with_limit(packed, TABLE_LIMIT).or_else(|stop| {
            if stop.status == TINFLStatus::HasMoreOutput { Ok(stop.output) } else { Err(Error::Corrupt) }
        }),
        1 => unpack_zstd_table(packed).ok_or(Error::Corrupt),
        _ => Err(Error::UnknownMethod(method)),
    }
}

#[cfg(not(feature = "compressed-bundles"))]
fn unpack_table(_method: u16, _packed: &[u8]) -> Result<Vec<u8>, Error> {
    Err(Error::CompressionDisabled)
}

#[cfg(feature = "compressed-bundles")]
fn unpack_zstd_table(mut packed: &[u8]) -> Option<Vec<u8>> {
    use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
    /// An empty last block, and a checksum in case the frame has one.
    const END_OF_FRAME: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

    let mut decoder = FrameDecoder::new();
    // Clang's window is the whole bundle. Only the part that is decoded takes memory.
    decoder.set_max_window_size(u64::MAX);
    decoder.init(&mut packed).ok()?;
    if !decoder.decode_blocks(packed, BlockDecodingStrategy::UptoBytes(TABLE_LIMIT)).ok()? {
        // The decoder holds back its window until the frame ends, so end it here.
        decoder.decode_blocks(END_OF_FRAME, BlockDecodingStrategy::All).ok()?;
    }
    decoder.collect()
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.processor)?;
        self.features.iter().try_for_each(|(name, &on)| write!(f, ":{name}{}", if on { '+' } else { '-' }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an offload bundle ")?;
        match self {
            Self::BadMagic => f.write_str("does not start with Clang's signature"),
            Self::Truncated => f.write_str("is cut short or damaged"),
            Self::TableTooLarge => write!(f, "has a table of entries past the limit of {TABLE_LIMIT} bytes"),
            Self::TooManyCompressed => write!(f, "is past the limit of {MAX_COMPRESSED} compressed bundles"),
            Self::TooManyTargets => write!(f, "is past the limit of {MAX_TARGETS} targets"),
            Self::BadEntryId => f.write_str("has a malformed entry ID"),
            Self::UnknownVersion(version) => write!(f, "has the unknown version {version}"),
            Self::UnknownMethod(method) => write!(f, "is compressed by the unknown method {method}"),
            Self::Corrupt => f.write_str("has damaged compressed data"),
            Self::CompressionDisabled => f.write_str("is compressed, and the feature `compressed-bundles` is off"),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::cursor::mutate;
    use super::*;

    const NAMES: [&str; 5] = ["amdgcnspirv", "gfx10-3-generic", "gfx1100", "gfx90a:sramecc+:xnack-", "gfx90a:xnack+"];

    fn names(section: &[u8]) -> Result<Vec<String>, Error> {
        Ok(targets(section)?.iter().map(Target::to_string).collect())
    }

    /// A bundle whose entries all point to `code`.
    fn plain(ids: &[String], code: &[u8]) -> Vec<u8> {
        let table_size = MAGIC.len() + 8 + ids.iter().map(|id| 24 + id.len()).sum::<usize>();
        let mut bytes = [MAGIC, &(ids.len() as u64).to_le_bytes()].concat();
        for id in ids {
            bytes.extend([table_size, code.len(), id.len()].into_iter().flat_map(|n| (n as u64).to_le_bytes()));
            bytes.extend(id.bytes());
        }
        [&bytes, code].concat()
    }

    #[cfg(feature = "compressed-bundles")]
    fn compress(bundle: &[u8], version: u8, method: u8) -> Vec<u8> {
        let packed = match method {
            0 => miniz_oxide::deflate::compress_to_vec_zlib(bundle, 1),
            _ => ruzstd::encoding::compress_to_vec(bundle, ruzstd::encoding::CompressionLevel::Fastest),
        };
        let sizes = match version {
            1 => (bundle.len() as u32).to_le_bytes().to_vec(),
            2 => [24 + packed.len(), bundle.len()].map(|size| (size as u32).to_le_bytes()).concat(),
            _ => [32 + packed.len(), bundle.len()].map(|size| (size as u64).to_le_bytes()).concat(),
        };
        [COMPRESSED_MAGIC, &[version, 0, method, 0], &sizes, &[7; 8], &packed].concat()
    }

    fn random_bundle(rng: &mut Rng, written: &mut BTreeSet<&str>) -> Vec<u8> {
        let mut ids = vec!["host-x86_64-unknown-linux-gnu-".to_owned()];
        for name in NAMES {
            let prefix = ["hipv4-amdgcn-amd-amdhsa--", "hip-amdgcn-amd-amdhsa-", "hip-spirv64-amd-amdhsa-unknown-"];
            if rng.bool() {
                written.insert(name);
                ids.push(format!("{}{name}", prefix[rng.usize(..3)]));
            }
        }
        // Code may hold anything, a signature too.
        let bundle = plain(&ids, &MAGIC.repeat(rng.usize(..3)));
        #[cfg(feature = "compressed-bundles")]
        if rng.bool() {
            return compress(&bundle, rng.u8(1..=3), rng.u8(..2));
        }
        bundle
    }

    #[test]
    fn reads_back_what_was_written() {
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let (mut section, mut written) = (Vec::new(), BTreeSet::new());
            for _ in 0..rng.usize(..4) {
                section.resize(section.len().next_multiple_of(ALIGNMENT), 0);
                section.extend(random_bundle(rng, &mut written));
            }
            assert_eq!(names(&section).unwrap(), Vec::from_iter(written), "seed {seed}");
        }
    }

    #[test]
    fn every_truncation_is_an_error() {
        for seed in 0..30 {
            let bundle = random_bundle(&mut Rng::with_seed(seed), &mut BTreeSet::new());
            for length in 1..bundle.len() {
                assert!(targets(&bundle[..length]).is_err(), "seed {seed}, length {length}");
            }
        }
    }

    #[test]
    fn damage_gives_an_error_or_printable_targets() {
        for seed in 0..3000 {
            let rng = &mut Rng::with_seed(seed);
            let mut bundle = random_bundle(rng, &mut BTreeSet::new());
            mutate(&mut bundle, rng);
            assert!(names(&bundle).unwrap_or_default().concat().chars().all(|c| c.is_ascii_graphic()), "seed {seed}");
        }
    }

    #[test]
    fn faults_are_named() {
        let id = |target: &str| format!("hipv4-amdgcn-amd-amdhsa--{target}");
        assert_eq!(targets(b"\x7fELF"), Err(Error::BadMagic));
        assert_eq!(targets(b"CCOB\x04\0\x01\0"), Err(Error::UnknownVersion(4)));
        assert_eq!(targets(&plain(&[id("gfx90a:xnack")], b"")), Err(Error::BadEntryId));
        assert_eq!(targets(&plain(&vec![id("gfx90a"); 2000], b"")), Err(Error::TableTooLarge));
        let unknown =
            if cfg!(feature = "compressed-bundles") { Error::UnknownMethod(9) } else { Error::CompressionDisabled };
        assert_eq!(targets(&[&b"CCOB\x01\0\x09\0"[..], &[1; 20]].concat()), Err(unknown));
    }

    #[test]
    #[cfg(feature = "compressed-bundles")]
    fn code_far_past_the_table_is_not_unpacked() {
        let rng = &mut Rng::with_seed(0);
        let code: Vec<u8> = (0..300_000).map(|_| rng.u8(..)).collect();
        for method in [0, 1] {
            let mut bundle = compress(&plain(&["hipv4-amdgcn-amd-amdhsa--gfx942".to_owned()], &code), 3, method);
            bundle[200_000..].fill(0xFF);
            assert_eq!(names(&bundle).unwrap(), ["gfx942"], "method {method}");
        }
    }
}
