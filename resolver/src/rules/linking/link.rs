//! A compiler command as it was tried: the subject of every rule about a link line.
//!
//! The real linker says which symbols its inputs lack. The models say why.

use std::ffi::OsString;
use std::path::Path;

use super::Edit;
use super::call::{Gap, LinkerCall};
use super::providers::{self};
use crate::formats::compiler_line::{CompilerLine, Role, for_linker};
use crate::formats::linker_output::{self, Unresolved};
use crate::host::ToolError;
use crate::rules::{Program, Survey};
use crate::search::linker::{NamedInput, NeededSearch, Rehearsal, Trial};
use crate::text::{distinct, list, shell_line};

/// One command, and what came of it.
pub struct Link {
    pub(super) line: CompilerLine,
    trial: Result<Trial, ToolError>,
    /// What the linker was given, if it was called.
    pub(super) call: Option<LinkerCall>,
    /// Why each unresolved symbol is, grouped by cause.
    pub(super) gaps: Vec<(Gap, Vec<Unresolved>)>,
    /// How the result would start from the command's own output path, if it is a program for this machine.
    pub(super) program: Option<Program>,
}

impl Link {
    pub(super) fn new(survey: &Survey, rehearsal: &Rehearsal, line: CompilerLine) -> Link {
        let trial = rehearsal.run(&line);
        let (mut call, mut program) = (None, None);
        if let Ok(Trial::Linked { words, result }) = &trial {
            let command = &call.insert(LinkerCall::new(survey, words)).linker.command;
            let is_native = command.arch == survey.host.arch()
                && command.sysroot.as_ref().is_none_or(|root| survey.host.same_file(root, "/") || !is_foreign(root));
            let elf = result.clone().ok().flatten().filter(|elf| elf.is_program() && is_native);
            program = elf.map(|elf| Program::of_binary(survey, line.output(), elf));
        }
        let mut link = Link { line, trial, call, gaps: Vec::new(), program };
        link.gaps = link.failed_call().map_or(Vec::new(), |call| link.find_gaps(survey, call));
        link
    }

    fn find_gaps(&self, survey: &Survey, call: &LinkerCall) -> Vec<(Gap, Vec<Unresolved>)> {
        let symbols = linker_output::unresolved(self.complaints().unwrap_or_default());
        let installed = if symbols.is_empty() { Vec::new() } else { providers::all(survey, self, call) };
        let mut gaps: Vec<(Gap, Vec<_>)> = Vec::new();
        for symbol in symbols {
            let gap = call.explain(&symbol, &installed);
            match gaps.iter_mut().find(|(known, _)| *known == gap) {
                Some((_, symbols)) => symbols.push(symbol),
                None => gaps.push((gap, vec![symbol])),
            }
        }
        gaps
    }

    /// Why the compiler could not be run.
    pub(super) fn untried(&self) -> Option<&ToolError> {
        self.trial.as_ref().err()
    }

    pub(super) fn succeeds(&self) -> bool {
        matches!(self.trial, Ok(Trial::Linked { result: Ok(_), .. }))
    }

    /// How many of its steps the command reaches.
    pub(super) fn progress(&self) -> usize {
        [self.trial.is_ok(), self.call.is_some(), self.succeeds()].into_iter().filter(|&reached| reached).count()
    }

    /// What the compiler or the linker said as it failed.
    pub(super) fn complaints(&self) -> Option<&str> {
        match self.trial.as_ref().ok()? {
            Trial::NotCompiled(said) | Trial::Linked { result: Err(said), .. } => Some(said),
            Trial::Linked { .. } => None,
        }
    }

    pub(super) fn failed_call(&self) -> Option<&LinkerCall> {
        self.call.as_ref().filter(|_| !self.succeeds())
    }

    /// Each `-l` of a failed link that leads to no library, with its name.
    pub(super) fn unfound(&self) -> Vec<(&OsString, &NamedInput)> {
        let inputs = self.failed_call().into_iter().flat_map(|call| &call.inputs);
        let unfound = inputs.filter(|input| input.search.trace.found().is_none());
        let named = unfound.filter_map(|input| match &input.role {
            Role::Library(name) => Some((name, input)),
            _ => None,
        });
        distinct(named, |(name, _)| *name)
    }

    /// The searches for a library's dependencies of whose failure the linker complains.
    pub(super) fn unfound_dependencies(&self) -> impl Iterator<Item = &NeededSearch> {
        let said = self.complaints().unwrap_or_default();
        let searches = self.failed_call().into_iter().flat_map(|call| &call.closure.searches);
        searches.filter(|search| linker_output::misses_dependency(said, &search.trace.name.to_string_lossy()))
    }

    /// Puts these words at the end of the command.
    pub(super) fn add(&self, words: &[OsString]) -> Edit {
        Edit { summary: format!("add {} at the end", shell_line(words)), line: self.line.append(words) }
    }

    /// Puts these words in place of an argument, unless it is a wrapper that adds that.
    pub(super) fn swap(&self, role: &Role, words: &[OsString]) -> Option<Edit> {
        let mut line = self.line.clone();
        let old = shell_line(&line.args[line.position(role)?].words);
        for at in (0..line.args.len()).rev().filter(|&at| self.line.args[at].role == *role) {
            line = line.replace(at, words);
        }
        Some(Edit { summary: format!("write {} in place of {old}", shell_line(words)), line })
    }
}

/// conda's compilers have a sysroot too, and their programs run where they are built.
fn is_foreign(sysroot: &Path) -> bool {
    !sysroot.iter().any(|name| name.to_string_lossy().contains("-conda-"))
}

/// `a, b and c`.
pub(super) fn spell(symbols: &[Unresolved]) -> String {
    list(symbols.iter().map(Unresolved::to_string))
}

/// The arguments that give the linker one option with a directory.
pub(super) fn dir_option(option: &str, dir: &Path) -> Vec<OsString> {
    for_linker(&[option.into(), dir.into()])
}
