//! Runs a compiler command with all its outputs turned into a private directory.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Host;
use crate::formats::compiler_line::{Arg, CompilerLine, Role, is_fortran, linker_outputs};
use crate::formats::compiler_output;
use crate::formats::elf::Elf;
use crate::host::{BuildStep, ToolError};
use crate::memo::Memo;
use crate::text::quote;

/// Compiling and linking apart leaves each step with options that it does not use, which clang can be told to forbid.
const ALLOW_UNUSED: &str = "-Wno-unused-command-line-argument";

/// Tries one command after another. A source is compiled again only if its options change.
pub struct Rehearsal {
    host: Host,
    scratch: PathBuf,
    files: AtomicUsize,
    objects: Memo<Vec<OsString>, Result<(PathBuf, BuildStep), ToolError>>,
}

/// How far a command gets.
pub enum Trial {
    /// It fails before the linker is called, with these words.
    NotCompiled(String),
    /// The linker was called.
    Linked {
        /// Its command line, program first.
        words: Vec<OsString>,
        /// What it wrote, or what it said as it failed. A file of another format than ELF is `None`.
        result: Result<Option<Arc<Elf>>, String>,
    },
}

impl Rehearsal {
    /// `scratch` is an empty directory that the caller removes afterwards.
    pub fn new(host: &Host, scratch: &Path) -> Rehearsal {
        Rehearsal { host: host.clone(), scratch: host.absolute(scratch), files: 0.into(), objects: Memo::default() }
    }

    /// Compiles and links. Nothing is run for real until the program has shown that it is a compiler.
    pub fn run(&self, line: &CompilerLine) -> Result<Trial, ToolError> {
        let refuse = |cause: String| Err(ToolError::Failed(quote(&line.compiler), cause));
        let line = line.without_linker_outputs();
        let step = |args: &[OsString]| self.host.run_build_step(&line.compiler, args, &self.scratch);
        let said = |step: &BuildStep| String::from_utf8_lossy(&step.output).into_owned();
        if !said(&step(&["-###".into()])?).lines().any(|line| line.starts_with("Target: ")) {
            let advice = "Give the compiler's own command, such as the line that make printed before it failed";
            return refuse(format!("it does not answer -### as gcc and clang do. {advice}"));
        }
        let mut args = Vec::new();
        for arg in &line.args {
            match &arg.role {
                Role::Source(language) => match self.compile(&line, &arg.words[0], language.as_deref())? {
                    (object, step) if step.succeeded => args.push(object.into()),
                    (_, step) => return Ok(Trial::NotCompiled(said(&step))),
                },
                Role::Output(_) | Role::SideOutput | Role::ModuleDir(_) | Role::Language(_) => {}
                _ => args.extend(arg.words.clone()),
            }
        }
        let output = self.new_file(OsStr::new("output"));
        args.extend([ALLOW_UNUSED.into(), "-Wl,--no-demangle".into(), "-o".into(), output.clone().into()]);
        let plan = step(&[&["-###".into()], &args[..]].concat())?;
        let Some(words) = compiler_output::link_command(&plan.output).filter(|_| plan.succeeded) else {
            let complaints = said(&plan).lines().filter(|line| line.contains("error: ")).collect::<Vec<_>>().join("\n");
            return Ok(Trial::NotCompiled(complaints));
        };
        if let Some(file) = linker_outputs(&words).iter().find(|file| !file.starts_with(&self.scratch)) {
            return refuse(format!("it has the linker write {}, so it cannot be tried without harm", file.display()));
        }
        let link = step(&args)?;
        Ok(Trial::Linked {
            words,
            result: if link.succeeded { Ok(self.host.elf(output).ok()) } else { Err(said(&link)) },
        })
    }

    fn compile(
        &self,
        line: &CompilerLine,
        source: &OsStr,
        language: Option<&OsStr>,
    ) -> Result<(PathBuf, BuildStep), ToolError> {
        let for_compiling = |arg: &Arg| match &arg.role {
            Role::Other | Role::IncludeDir(_) => arg.words.clone(),
            Role::ModuleDir(dir) => vec!["-I".into(), dir.into()],
            _ => Vec::new(),
        };
        let mut args: Vec<OsString> = vec![ALLOW_UNUSED.into(), "-c".into()];
        if is_fortran(source) || language.is_some_and(|name| name.as_encoded_bytes().starts_with(b"f")) {
            args.extend(["-J", "-I"].into_iter().flat_map(|option| [option.into(), self.scratch.clone().into()]));
        }
        args.extend(line.args.iter().flat_map(for_compiling));
        args.extend(language.into_iter().flat_map(|language| ["-x".into(), language.into()]));
        args.push(source.into());
        self.objects.get_or(&args, || {
            let object = self.new_file(Path::new(source).with_extension("o").file_name().unwrap_or_default());
            let args = [&args[..], &["-o".into(), object.clone().into()]].concat();
            Ok((object, self.host.run_build_step(&line.compiler, &args, &self.scratch)?))
        })
    }

    /// The host remembers what it has read, so no name is used twice.
    fn new_file(&self, name: &OsStr) -> PathBuf {
        let number = OsString::from(format!("{}-", self.files.fetch_add(1, Ordering::Relaxed)));
        self.scratch.join(OsString::from_iter([&number, name]))
    }
}
