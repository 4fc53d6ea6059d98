//! The linker's side of a command: its inputs, why a symbol stays unresolved, and the words that add a library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::providers::{self, Provider};
use crate::Host;
use crate::formats::compiler_line::Role;
use crate::formats::linker_output::Unresolved;
use crate::resolve::exposure;
use crate::rules::Survey;
use crate::search::linker::{Dependencies, LinkCommand, LinkInput, Linker, NamedInput};
use crate::text::{attached, distinct};

/// The linker's side of a command.
pub(super) struct LinkerCall {
    pub linker: Linker,
    /// The command's libraries and files, those that wrappers and the compiler add included.
    pub inputs: Vec<NamedInput>,
    /// Its shared libraries, and those that they need.
    pub closure: Dependencies,
}

/// Why a symbol is unresolved.
#[derive(PartialEq)]
pub(super) enum Gap {
    /// The input at this index defines it, but comes too early.
    TooEarly(usize),
    /// The library at this index of the closure defines it, but is not an input.
    Indirect(usize),
    /// The library at this index of the closure should define it, as another copy may.
    WrongCopy(usize, Option<Provider>),
    /// It takes one more library, which may be installed.
    NotLinked(Option<Provider>),
}

impl LinkerCall {
    pub fn new(survey: &Survey, words: &[OsString]) -> LinkerCall {
        let linker = Linker::new(&survey.host, LinkCommand::parse(&survey.host, words));
        let inputs = linker.named_inputs(words);
        let shared = inputs.iter().flat_map(|input| &input.search.inputs).filter_map(|input| match input {
            LinkInput::Shared(path, elf) => Some((path.clone(), elf.clone())),
            LinkInput::Static(..) => None,
        });
        let closure = linker.dependencies(distinct(shared, |(path, _)| path.clone()));
        LinkerCall { linker, inputs, closure }
    }

    pub fn explain(&self, symbol: &Unresolved, installed: &[Provider]) -> Gap {
        let resolves = |input: &LinkInput| input.resolves(&symbol.name, symbol.node.as_deref());
        let libraries = &self.closure.libraries;
        if let Some(at) = self.inputs.iter().position(|input| input.search.inputs.iter().any(resolves)) {
            return Gap::TooEarly(at);
        }
        if let Some(at) =
            libraries.iter().position(|(path, elf)| resolves(&LinkInput::Shared(path.clone(), elf.clone())))
        {
            return Gap::Indirect(at);
        }
        let provider = installed.iter().find(|provider| provider.inputs.iter().any(resolves)).cloned();
        let asked_of = self.users_of(symbol).find_map(|(_, file)| file);
        let is_rival = |(path, elf): &(PathBuf, std::sync::Arc<crate::formats::elf::Elf>)| match (&asked_of, &provider)
        {
            (Some(file), _) => elf.dynamic.soname.as_ref() == Some(file),
            (None, Some(provider)) => providers::link_name(path) == Some(provider.name.as_str()),
            (None, None) => false,
        };
        match libraries.iter().position(is_rival) {
            Some(at) => Gap::WrongCopy(at, provider),
            None => Gap::NotLinked(provider),
        }
    }

    /// The shared libraries that import a symbol, each with the library that it expects the version node from.
    pub fn users_of(&self, symbol: &Unresolved) -> impl Iterator<Item = (&Path, Option<OsString>)> {
        self.closure.libraries.iter().filter_map(move |(path, elf)| {
            let import = elf.symbols().imports().find(|import| import.name.bytes == symbol.name.as_bytes())?;
            Some((path.as_path(), import.version.filter(|_| symbol.node.is_some()).map(|need| need.file.clone())))
        })
    }

    /// The input that brings in this shared library.
    pub fn input_of(&self, library: &Path) -> Option<&NamedInput> {
        self.inputs.iter().find(|input| input.search.inputs.iter().any(|input| input.path() == library))
    }

    /// Whether `-L{dir}` would leave alone every library that the link already finds.
    fn can_search(&self, host: &Host, dir: &Path) -> bool {
        let found = self.inputs.iter().filter(|input| matches!(input.role, Role::Library(_)));
        found.filter_map(|input| input.search.trace.found()).all(|path| {
            let rivals = providers::link_name(path)
                .into_iter()
                .flat_map(|name| [".so", ".a"].map(|end| format!("lib{name}{end}")));
            rivals
                .map(|file| dir.join(file))
                .find(|rival| host.exists(rival))
                .is_none_or(|rival| host.same_file(rival, path))
        })
    }

    /// Whether `-l{name}` would find this file, and only that would change, if its directory were given with `-L`.
    pub fn would_find(&self, host: &Host, name: &str, path: &Path) -> bool {
        let trace = self.linker.find(name).trace;
        let has_link_name = [".so", ".a"].iter().any(|end| path.ends_with(format!("lib{name}{end}")));
        has_link_name
            && trace.found().is_none()
            && trace.fatal().is_none()
            && path.parent().is_some_and(|dir| self.can_search(host, dir))
    }

    /// The `-L` with which `-l{name}` finds this file, if one does and may be added.
    pub fn search_option(&self, host: &Host, name: &str, path: &Path) -> Option<OsString> {
        let dir = path.parent()?;
        (self.would_find(host, name, path) && !exposure::has_strangers(host, path)).then(|| attached("-L", dir))
    }

    /// The fewest arguments that link this very file: `-l`, `-L` and `-l`, or its path.
    pub fn words_for(&self, host: &Host, path: &Path) -> Vec<OsString> {
        let by_name = providers::link_name(path).and_then(|name| {
            let search = self.linker.find(name);
            let is_found = search
                .trace
                .found()
                .into_iter()
                .chain(search.inputs.iter().map(|input| input.path().as_path()))
                .any(|found| host.same_file(found, path));
            let dir = if is_found { None } else { Some(self.search_option(host, name, path)?) };
            Some(dir.into_iter().chain([attached("-l", name)]).collect())
        });
        by_name.unwrap_or_else(|| vec![host.absolute(path).into()])
    }
}
