//! Text as a literal of another language, or a clear error where that language cannot carry it.

use std::ffi::OsStr;

use anyhow::{Result, anyhow, ensure};

/// `text`, if it is UTF-8 with no control character and none of `forbidden`.
pub fn carried<'a>(text: &'a (impl AsRef<OsStr> + ?Sized), format: &str, forbidden: &[char]) -> Result<&'a str> {
    let utf8 = utf8(text, format)?;
    let bad = utf8.chars().find(|c| c.is_control() || forbidden.contains(c));
    ensure!(bad.is_none(), "the {format} format cannot carry {utf8}: it holds {:?}", bad.unwrap_or_default());
    Ok(utf8)
}

/// `text`, if it is UTF-8.
pub fn utf8<'a>(text: &'a (impl AsRef<OsStr> + ?Sized), format: &str) -> Result<&'a str> {
    let text = text.as_ref();
    text.to_str().ok_or_else(|| anyhow!("the {format} format cannot carry {}: it is not UTF-8", text.display()))
}

/// `text` with a backslash before each of `special`.
pub fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// One word of fish.
pub fn fish(text: &OsStr) -> String {
    let of_chunk = |chunk: std::str::Utf8Chunk| {
        let valid =
            Some(chunk.valid()).filter(|valid| !valid.is_empty()).map(|valid| format!("'{}'", escaped(valid, "\\'")));
        valid.into_iter().chain(chunk.invalid().iter().map(|byte| format!("\\X{byte:02x}"))).collect::<String>()
    };
    if text.is_empty() { "''".into() } else { text.as_encoded_bytes().utf8_chunks().map(of_chunk).collect() }
}

/// A string of Lua, whose escapes are decimal.
pub fn lua(text: &OsStr) -> String {
    let of_byte = |&byte: &u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03}"),
        _ => char::from(byte).into(),
    };
    format!("\"{}\"", text.as_encoded_bytes().iter().map(of_byte).collect::<String>())
}

/// A value that the readers of `.env` files agree on. They differ in their escapes, so none is used.
pub fn dotenv(text: &OsStr) -> Result<String> {
    Ok(match carried(text, "dotenv", &['\\'])? {
        value if !value.contains('\'') => format!("'{value}'"),
        _ => format!("\"{}\"", carried(text, "dotenv", &['"', '$', '`'])?),
    })
}
