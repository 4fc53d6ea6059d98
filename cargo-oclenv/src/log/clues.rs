//! What an error's line says about where to look.

use std::path::PathBuf;

use oclenv::sdk::catalog::{LIBRARIES, Library};
use oclenv::search::linker::LinkerKind;
use oclenv::{Finding, Host, Level, Need};

use super::Sighting;

#[derive(Default)]
pub struct Clues {
    pub needs: Vec<Need>,
    /// The programs that it names, which exist here.
    pub binaries: Vec<PathBuf>,
    /// The linker that speaks, if it is not GNU ld.
    pub linker: Option<LinkerKind>,
    /// The libraries, headers and functions that it names, in lower case. One of them is what a finding must be about.
    names: Vec<String>,
}

impl Clues {
    pub fn in_line(host: &Host, sighting: &Sighting) -> Clues {
        let mut clues = Clues::default();
        let words = sighting.text.split(|c: char| c.is_whitespace() || "`'\"‘’():,@<>[]".contains(c));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.iter().for_each(|word| clues.read(host, word));
        if clues.names.is_empty() {
            // The message is then about the program, or ends with a symbol.
            let programs = clues.binaries.iter().filter_map(|path| path.file_name()?.to_str());
            clues.names = programs.chain(words.last().copied()).map(str::to_lowercase).collect();
        }
        if let Some(need) = need_of_script(&sighting.text) {
            clues.names = vec![need.linked_library().link_name.to_lowercase()];
            clues.needs = vec![need];
        }
        if let Some(need) = sighting.symptom.need {
            // Such a message is about the whole stack, whichever function or library reports it.
            clues.needs = vec![need.parse().expect("a symptom names a known need")];
            clues.names.clear();
        }
        clues
    }

    fn read(&mut self, host: &Host, word: &str) {
        let file = word.rsplit('/').next().unwrap_or(word);
        let link_name = word.strip_prefix("-l").or_else(|| Some(file.strip_prefix("lib")?.split_once(".so")?.0));
        let is_it = |library: &&Library| {
            link_name.unwrap_or(word).eq_ignore_ascii_case(library.link_name) || word == library.header
        };
        let known = LIBRARIES.iter().copied().find(is_it).or_else(|| Library::of_function(word));
        self.needs.extend(known.map(Need::library));
        self.needs.extend(Level::of_node(word).and_then(|level| format!("opencl@{level}").parse().ok()));
        let is_header = word.ends_with(".h") || word.ends_with(".hpp");
        let names = [link_name, known.map(|library| library.link_name), is_header.then_some(word)];
        self.names.extend(names.into_iter().flatten().map(str::to_lowercase));
        self.linker = self.linker.or(match file {
            "ld.lld" | "rust-lld" => Some(LinkerKind::Lld),
            "mold" | "ld.mold" => Some(LinkerKind::Mold),
            _ => None,
        });
        // The linker is a program too, but not the one that failed.
        let is_tool = file == "ld" || file.starts_with("ld.") || file.ends_with("-ld");
        if word.contains('/') && !is_tool && host.elf(word).is_ok_and(|elf| elf.is_program()) && link_name.is_none() {
            self.binaries.push(word.into());
        }
    }

    /// Whether a finding is about what the line names.
    pub fn fit(&self, finding: &Finding) -> bool {
        let texts = || [&finding.message].into_iter().chain(&finding.evidence);
        self.names.is_empty() || texts().any(|text| self.names.iter().any(|name| text.to_lowercase().contains(name)))
    }
}

/// The need that a script of `init` says it cannot find.
fn need_of_script(line: &str) -> Option<Need> {
    let (what, rest) = line.split_once("cannot find ")?.1.split_once(" for ")?;
    if what == "headers" { rest.trim().parse().ok() } else { what.parse().ok() }
}
