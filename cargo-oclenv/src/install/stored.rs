//! Reads the JSON files that outlive one version of this program: plans and receipts.

use std::io::Read;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The version of both formats. Keys may be added without changing it.
pub const SCHEMA: u32 = 1;

const MAX_MEGABYTES: u64 = 64;

pub fn read<T: DeserializeOwned>(source: impl Read) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    let mut bytes = Vec::new();
    let mut source = source.take(MAX_MEGABYTES << 20);
    source.read_to_end(&mut bytes)?;
    ensure!(source.limit() > 0, "it is larger than {MAX_MEGABYTES} MB");
    ensure!(!oclenv::text::is_utf16(&bytes), "it is in UTF-16, and must be saved as UTF-8");
    let text = str::from_utf8(&bytes)?.trim_start_matches('\u{feff}');
    let Versioned { schema } = serde_json::from_str(text)?;
    ensure!(schema == SCHEMA, "it has schema {schema}, and this version of cargo-oclenv reads schema {SCHEMA}");
    Ok(serde_json::from_str(text)?)
}
