//! Puts questions to the user's compiler, linker and Rust tools. These and `pkg-config` are all that a check runs.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::deadline::{in_time, kill_with_descendants, silence};
use super::trust::{OUTPUT_VARIABLES, has_name};
use super::{Host, ToolError, digest, flags};
use crate::fact::Fact;
use crate::formats::compiler_line::{CompilerLine, Effect, Role};
use crate::redact;
use crate::text::{is_among, quote};

/// The compilers that take gcc's options and pass none of them through a shell.
const COMPILERS: &str = "cc c++ gcc g++ clang clang++ icx icpx";
/// Those, and wrappers such as `mpicc`.
const COMPILERS_AND_WRAPPERS: &str = "*cc *++ *cxx clang icx icpx";
/// With this option, a compiler prints its commands and runs none.
const DRY_RUN: &str = "-###";

/// One question for one kind of tool.
pub struct Question {
    /// What cannot be judged without the answer.
    pub topic: &'static str,
    /// The names of such tools, separated by spaces.
    pub tools: &'static str,
    /// The arguments that ask it.
    pub args: &'static [&'static str],
}

/// What a tool printed, if it succeeded.
type Answer = Result<Arc<[u8]>, ToolError>;

impl Question {
    /// A question for a C compiler.
    pub const fn for_compiler(topic: &'static str, args: &'static [&'static str]) -> Question {
        Question { topic, tools: COMPILERS_AND_WRAPPERS, args }
    }
}

impl Host {
    /// What the user's C compiler answers, given its own flags and those in `variable`.
    pub fn ask_compiler(&self, variable: &str, question: &Question) -> Answer {
        let compiler = self.compiler()?;
        self.ask_tool(&compiler.path, &[compiler.args.clone(), self.flags_variable(variable)].concat(), question)
    }

    /// What a build tool answers. Of a build's `flags`, it is given only those that can do no harm.
    pub fn ask_tool(&self, program: &Path, flags: &[OsString], question: &Question) -> Answer {
        let words = [&[program.into()], flags, &Vec::from_iter(question.args.iter().map(Into::into))].concat();
        let answer = self.answer_once(&words, || {
            let runnable = self.runnable(program, question.tools).ok_or_else(|| ToolError::not_run(program))?;
            let mut command = Command::new(runnable);
            command.args(self.harmless_args(program, flags, question)?);
            self.output_of(command, &[])
        });
        if let Err(error @ ToolError::NotRun(_)) = &answer {
            self.omit(question.topic, error);
        }
        answer
    }

    /// What `cargo` or `rustc` answers, with these further variables.
    ///
    /// It runs in `/`. In a project, Cargo and rustup would obey files that can name any program.
    pub fn ask_rust_tool(&self, program: &Path, args: &[OsString], variables: &[(&str, OsString)]) -> Answer {
        self.answer_once(&[&[program.into()], args].concat(), || {
            let runnable = self.runnable(program, "cargo rustc").ok_or_else(|| ToolError::not_run(program))?;
            let mut command = Command::new(runnable);
            command.args(args).current_dir("/");
            self.output_of(command, &[variables, &[("RUSTUP_AUTO_INSTALL", "0".into())]].concat())
        })
    }

    /// The question's arguments and the harmless flags. The question comes first, so that no flag can swallow it.
    fn harmless_args(
        &self,
        program: &Path,
        flags: &[OsString],
        question: &Question,
    ) -> Result<Vec<OsString>, ToolError> {
        let line = CompilerLine::parse(&[&["cc".into()], flags].concat(), &|file| Ok(self.read(file).ok()));
        let line = line.map_err(|cause| ToolError::Failed(quote(program), cause))?;
        let users = self.users_flags();
        let is_users = |words: &[OsString]| words.iter().all(|word| users.contains(word));
        // As in `CC="zig cc"`, these are a part of the compiler's name.
        let leading = line.args.iter().take_while(|arg| matches!(arg.role, Role::Input(_)) && is_users(&arg.words));
        let mut args = Vec::from_iter(leading.flat_map(|arg| arg.words.clone()));
        args.extend(question.args.iter().map(Into::into));
        // A wrapper may pass its arguments through a shell, where a project's flag could become any other.
        let special: &[u8] = if has_name(program, COMPILERS) { b"`$;|&<>\n" } else { b"`$;|&<>\n\t \"'\\*?[{" };
        let is_shell_code = |word: &OsString| word.as_encoded_bytes().iter().any(|byte| special.contains(byte));
        for arg in &line.args {
            if arg.words.iter().any(is_shell_code) && !is_users(&arg.words) {
                continue;
            }
            match arg.effect() {
                Effect::Harmless(word) => args.push(word),
                Effect::HarmlessInDryRun(words) if question.args.contains(&DRY_RUN) => args.extend(words),
                Effect::Delegates(word, path) if is_users(&arg.words) || self.is_in_system(&path) => args.push(word),
                Effect::Delegates(_, path) => return Err(ToolError::not_run(&self.absolute(path))),
                Effect::Unknown => self.omit(
                    "some of the compiler's flags",
                    "it is given only the flags that are known to write and load nothing",
                ),
                Effect::HarmlessInDryRun(_) | Effect::Irrelevant => {}
            }
        }
        Ok(args)
    }

    /// The remembered or recorded answer to a command, or else that of `run`.
    fn answer_once(&self, words: &Vec<OsString>, run: impl FnOnce() -> Answer) -> Answer {
        const TOOLS: &str = "tools";
        self.tools.outputs.get_or(words, || {
            let key = flags::of_command(words).join(OsStr::new(" "));
            if self.is_snapshot() {
                return self.disk.tape.play(TOOLS, &key).unwrap_or(Err(ToolError::NotLive));
            }
            let answer = if self.is_live() { run() } else { Err(ToolError::NotLive) };
            let digest = || answer.clone().map(|said| digest::of_output(words, &said)).to_value();
            self.disk.tape.write(TOOLS, &key, digest);
            answer
        })
    }

    /// Runs a tool. An error names the program alone, since its arguments may hold a secret.
    fn output_of(&self, mut command: Command, variables: &[(&str, OsString)]) -> Answer {
        let program = command.get_program().to_owned();
        let failed = |cause: String| ToolError::Failed(quote(&program), cause);
        if self.silent_tools.lock().unwrap().contains(&program) {
            return Err(failed(silence()));
        }
        let inherited = self.tools.variables.iter().filter(|(name, _)| !is_among(OUTPUT_VARIABLES, name));
        command.env_clear().envs(inherited).envs(self.path_for_tools().map(|path| ("PATH", path)));
        command.envs(variables.iter().cloned()).env("LC_ALL", "C");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().map_err(|error| failed(error.to_string()))?;
        let process = child.id();
        let Some(output) = in_time(move || child.wait_with_output()) else {
            kill_with_descendants(process);
            self.silent_tools.lock().unwrap().insert(program.clone());
            return Err(failed(silence()));
        };
        let output = output.map_err(|error| failed(error.to_string()))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let is_complaint = |line: &&str| line.starts_with("error") || line.contains(" error: ");
            let complaint = said.lines().find(is_complaint).or(said.lines().last());
            return Err(failed(
                complaint.map_or(output.status.to_string(), |line| redact::values_of(command.get_args(), line)),
            ));
        }
        Ok([output.stdout, output.stderr].concat().into())
    }
}
