//! A TOML file whose values remember their lines.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use oclenv::Host;
use oclenv::rules::Location;
use toml_edit::{Document, Item, TableLike};

pub struct TomlFile {
    pub path: PathBuf,
    document: Document<String>,
    line_starts: Vec<usize>,
}

/// A value, and the key that leads to it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub item: &'a Item,
    file: &'a TomlFile,
    offset: usize,
}

impl TomlFile {
    pub fn read(host: &Host, path: &Path) -> Result<TomlFile> {
        let bytes = host.read(path).map_err(|error| anyhow!("{} {error}", path.display()))?;
        let text =
            str::from_utf8(&bytes).with_context(|| format!("{} is not UTF-8, as TOML must be", path.display()))?;
        let line_starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let document = Document::parse(text.to_owned()).map_err(|error| {
            let line = line_starts.partition_point(|&start| start <= start_of(error.span()));
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })?;
        Ok(TomlFile { path: path.to_owned(), document, line_starts })
    }

    /// A file that does not exist yet.
    pub fn empty(path: &Path) -> TomlFile {
        let document = Document::parse(String::new()).expect("an empty file is valid TOML");
        TomlFile { path: path.to_owned(), document, line_starts: vec![0] }
    }

    /// The value at a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<Entry<'_>> {
        keys.iter().try_fold(self.root(), |entry, key| entry.get(key))
    }

    pub fn root(&self) -> Entry<'_> {
        Entry { key: "", item: self.document.as_item(), file: self, offset: 0 }
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn location(&self, offset: usize) -> Location {
        Location { path: self.path.clone(), line: self.line_starts.partition_point(|&start| start <= offset) }
    }
}

impl<'a> Entry<'a> {
    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        self.child(self.item.as_table_like()?, key)
    }

    /// A table's entries. Other values have none.
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        let table = self.item.as_table_like().into_iter();
        table.flat_map(move |table| table.iter().filter_map(move |(key, _)| self.child(table, key)))
    }

    fn child(self, table: &'a dyn TableLike, key: &str) -> Option<Entry<'a>> {
        let (key, item) = table.get_key_value(key)?;
        Some(Entry { key: key.get(), item, file: self.file, offset: start_of(key.span()) })
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.item.as_str()
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        self.get(key)?.item.as_bool()
    }

    /// An array of strings, each with its own line.
    pub fn strings(self) -> Result<Vec<(&'a str, Location)>> {
        let wrong = || self.error(format_args!("`{}` must be an array of strings", self.key));
        let string = |value: &'a toml_edit::Value| Some((value.as_str()?, self.file.location(start_of(value.span()))));
        self.item.as_array().and_then(|values| values.iter().map(string).collect()).ok_or_else(wrong)
    }

    /// The strings in the array at `key`, which may be absent.
    pub fn list(self, key: &str) -> Result<Vec<String>> {
        let strings = self.get(key).map_or(Ok(Vec::new()), Entry::strings)?;
        Ok(strings.into_iter().map(|(text, _)| text.to_owned()).collect())
    }

    pub fn location(self) -> Location {
        self.file.location(self.offset)
    }

    pub fn error(self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.location())
    }
}

fn start_of(span: Option<Range<usize>>) -> usize {
    span.map_or(0, |span| span.start)
}
