//! The Rust source that `init` writes.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use oclenv::Need;
use oclenv::text::distinct;
use oclenv_templates::{LIB, LIBRARY_BACKED, SMOKE_TEST, STANDALONE, call};

use super::{tables, versions};

/// The widest array that rustfmt leaves on one line.
const ARRAY_WIDTH: usize = 60;

/// Where a library-backed script gets the `oclenv` crate.
pub enum Source {
    Version(String),
    Git(String),
    Path(PathBuf),
}

/// A build script to write.
pub struct Script {
    /// At least one, each for another library.
    pub needs: Vec<Need>,
    /// `None` for a standalone script.
    pub source: Option<Source>,
    is_static: bool,
}

impl Script {
    pub fn new(needs: Vec<Need>, is_static: bool, source: Option<Source>) -> Result<Script> {
        let needs = distinct(needs, Need::to_string);
        for (at, need) in needs.iter().enumerate() {
            versions::bounds(need)?;
            if let Some(earlier) = needs[..at].iter().find(|other| other.linked_library() == need.linked_library()) {
                bail!("{earlier} and {need} both link {}: give one of them", need.linked_library().link_file());
            }
            if let Some(earlier) = needs[..at].iter().find(|other| other.conflicts_with(need)) {
                bail!("no CUDA release meets both {earlier} and {need}");
            }
        }
        Ok(Script { needs, source, is_static })
    }

    pub fn text(&self) -> Result<String> {
        if self.source.is_none() {
            return Ok(STANDALONE.fill(&[("tables", &tables::render(&self.needs, self.is_static)?)]));
        }
        let needs: Vec<_> = self.needs.iter().map(|need| format!("{:?}", need.to_string())).collect();
        let needs = match needs.join(", ") {
            line if line.len() <= ARRAY_WIDTH => format!("[{line}]"),
            _ => format!("[\n        {},\n    ]", needs.join(",\n        ")),
        };
        let options = if self.is_static { ".statically(true)" } else { "" };
        Ok(LIBRARY_BACKED.fill(&[("needs", &needs), ("options", options)]))
    }
}

/// The path and the text of a new package's `lib.rs` and smoke test.
pub fn bindings(needs: &[Need], package: &str) -> Result<[(&'static str, String); 2]> {
    let (mut declarations, mut tests, krate) = (String::new(), String::new(), package.replace('-', "_"));
    for library in needs.iter().map(Need::linked_library) {
        let call = call(library.name, &krate).with_context(|| format!("no function of {} is known", library.name))?;
        declarations += &call.declaration;
        tests += &format!("\n#[test]\nfn {}_answers() {{\n{}}}\n", library.identifier(), call.test);
    }
    let lib = LIB.fill(&[("declarations", &declarations)]);
    Ok([("src/lib.rs", lib), ("tests/smoke.rs", SMOKE_TEST.fill(&[("tests", &tests)]))])
}
