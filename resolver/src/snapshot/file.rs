//! A snapshot as JSON. In its texts `~` is the home directory, and `%` begins a byte in hexadecimal.

use std::cell::Cell;
use std::fmt::{self, Write};

use serde_json::{Value as Json, json};

use super::Snapshot;
use super::names::replace_word;
use crate::fact::{Table, Value};

/// The version of the format that is written, and the newest that is read.
pub const FORMAT: u64 = 1;
/// The largest file that is read. A machine with several SDKs takes a few megabytes.
pub const MAX_SIZE: u64 = 256 << 20;
const KIND: &str = "oclenv-snapshot";

/// Why bytes are not a snapshot. It prints as the rest of a sentence that begins with the file's name.
#[derive(Debug, PartialEq)]
pub enum SnapshotError {
    /// They end too soon.
    Truncated,
    /// They are in this later version of the format.
    Newer(u64),
    /// They are something else, for this reason.
    Invalid(String),
}

impl Snapshot {
    /// The file's contents.
    pub fn to_json(&self) -> Vec<u8> {
        let spelling = Spelling::new(self.home.as_deref());
        let answers = self.answers.iter().map(|(kind, table)| (kind.clone(), spelling.write_table(table)));
        let file = json!({
            "schema": FORMAT,
            "kind": KIND,
            "written_by": env!("CARGO_PKG_VERSION"),
            "home": self.home.as_deref().map(escape),
            "answers": Json::Object(answers.collect()),
        });
        format!("{file}\n").into()
    }

    /// Reads a file's contents.
    pub fn from_json(bytes: &[u8]) -> Result<Snapshot, SnapshotError> {
        let invalid = |cause: &str| SnapshotError::Invalid(cause.into());
        if crate::text::is_utf16(bytes) {
            return Err(invalid("it is in UTF-16, and must be saved as UTF-8"));
        }
        let file: Json =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(|error| {
                // A final newline that is added to a cut string is not valid either.
                let is_cut = serde_json::from_slice::<Json>(bytes.trim_ascii_end()).is_err_and(|error| error.is_eof());
                if is_cut { SnapshotError::Truncated } else { invalid(&error.to_string()) }
            })?;
        match file["schema"].as_u64() {
            Some(version) if version > FORMAT => return Err(SnapshotError::Newer(version)),
            Some(FORMAT) if file["kind"] == KIND => {}
            _ => return Err(invalid("`cargo oclenv snapshot` did not write it")),
        }
        let home = file["home"].as_str().map(|home| Spelling::new(None).read_text(home));
        let spelling = Spelling::new(home.as_deref());
        let tables = file["answers"]
            .as_object()
            .filter(|tables| !tables.is_empty())
            .ok_or_else(|| invalid("it has no answers"))?;
        let table = |(kind, table): (&String, &Json)| match spelling.read(table) {
            _ if spelling.is_overgrown() => {
                Err(invalid(&format!("its paths are longer in all than the limit of {} MiB", MAX_SIZE >> 20)))
            }
            Some(Value::Map(table)) => Ok((kind.clone(), table)),
            _ => Err(invalid(&format!("its `{kind}` are damaged"))),
        };
        Ok(Snapshot { answers: tables.iter().map(table).collect::<Result<_, _>>()?, home })
    }
}

struct Spelling<'a> {
    home: &'a [u8],
    escaped_home: Option<String>,
    /// How many bytes the `~` that were read stand for. Past [`MAX_SIZE`], they stand for none.
    expanded: Cell<u64>,
}

impl Spelling<'_> {
    fn new(home: Option<&[u8]>) -> Spelling<'_> {
        Spelling { home: home.unwrap_or(b"~"), escaped_home: home.map(escape), expanded: Cell::new(0) }
    }

    fn write_table(&self, table: &Table) -> Json {
        Json::Object(table.iter().map(|(key, value)| (self.write_text(key), self.write(value))).collect())
    }

    fn write(&self, value: &Value) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(it) => (*it).into(),
            Value::Number(it) => (*it).into(),
            Value::Text(text) => self.write_text(text).into(),
            Value::List(items) => items.iter().map(|item| self.write(item)).collect(),
            Value::Map(table) => self.write_table(table),
        }
    }

    fn write_text(&self, bytes: &[u8]) -> String {
        let text = escape(bytes);
        let Some(home) = &self.escaped_home else { return text };
        String::from_utf8(replace_word(text.as_bytes(), home.as_bytes(), b"~")).expect("whole characters are replaced")
    }

    fn read(&self, json: &Json) -> Option<Value> {
        Some(match json {
            Json::Null => Value::Null,
            Json::Bool(it) => Value::Bool(*it),
            Json::Number(it) => Value::Number(it.as_u64()?),
            Json::String(text) => Value::Text(self.read_text(text)),
            Json::Array(items) => Value::List(items.iter().map(|item| self.read(item)).collect::<Option<_>>()?),
            Json::Object(fields) => Value::Map(
                fields.iter().map(|(key, it)| Some((self.read_text(key), self.read(it)?))).collect::<Option<_>>()?,
            ),
        })
    }

    fn is_overgrown(&self) -> bool {
        self.expanded.get() > MAX_SIZE
    }

    fn read_text(&self, text: &str) -> Vec<u8> {
        let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
        while let Some(at) = memchr::memchr2(b'%', b'~', rest) {
            bytes.extend(&rest[..at]);
            let escaped =
                rest.get(at + 1..at + 3).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
            let (meaning, length) = match (rest[at], &escaped) {
                (b'%', Some(byte)) => (std::slice::from_ref(byte), 3),
                (b'%', None) => (&b"%"[..], 1),
                _ => {
                    self.expanded.set(self.expanded.get() + self.home.len() as u64);
                    (if self.is_overgrown() { &[][..] } else { self.home }, 1)
                }
            };
            bytes.extend(meaning);
            rest = &rest[at + length..];
        }
        bytes.extend(rest);
        bytes
    }
}

fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += &chunk.valid().replace('%', "%25").replace('~', "%7e");
        chunk.invalid().iter().for_each(|byte| write!(text, "%{byte:02x}").expect("a string takes any text"));
    }
    text
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SnapshotError::Truncated => f.write_str("is a truncated snapshot: copy or record it again"),
            SnapshotError::Newer(version) => {
                write!(
                    f,
                    "is a snapshot in a newer format, version {version}, and this reads {FORMAT}: upgrade cargo-oclenv"
                )
            }
            SnapshotError::Invalid(cause) => write!(f, "is not a snapshot: {cause}"),
        }
    }
}

impl std::error::Error for SnapshotError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back() {
        let (mut random, spelling) = (fastrand::Rng::with_seed(8), Spelling::new(Some(b"/h%/~\xff")));
        let pieces: [&[u8]; 8] = [b"/h%/~\xff", b"~", b"%", b"7e", b"/", b"\0", b"\xc3", b"\xa9"];
        for _ in 0..2000 {
            let text: Vec<u8> = (0..random.usize(0..8)).flat_map(|_| random.choice(pieces).unwrap()).copied().collect();
            assert_eq!(spelling.read_text(&spelling.write_text(&text)), text);
        }
    }
}
