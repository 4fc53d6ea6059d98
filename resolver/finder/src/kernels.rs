//! Compiles CUDA and HIP sources, with the compiler of the toolkit whose libraries were found.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::error::BuildError;
use super::link_files::write_file;
use super::linked::Linked;
use super::system::Live;
use super::target::{Os, Target};
use super::version::Version;
use super::{gpus, host_compiler};

/// Source files with kernels, and the options to compile them with.
#[derive(Debug)]
pub struct Kernels<'a> {
    linked: &'a Linked,
    files: Vec<PathBuf>,
    flags: Vec<OsString>,
}

/// What each source file becomes.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    /// An object file, with host code and device code.
    Object,
    /// Device code alone, for the program to load.
    Module,
}

impl Linked {
    /// Starts a compilation of kernels. `kernels = true` in the manifest makes sure that the toolkit has a compiler.
    pub fn kernels(&self) -> Kernels<'_> {
        Kernels { linked: self, files: Vec::new(), flags: Vec::new() }
    }
}

impl Kernels<'_> {
    /// Adds a source file. A `.hip` file is compiled with hipcc, and so is any file in a crate that has no CUDA need.
    pub fn file(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.files.push(path.into());
        self
    }

    /// Adds an option for the compiler, such as `-Iinclude` or `--use_fast_math`.
    pub fn flag(&mut self, flag: impl Into<OsString>) -> &mut Self {
        self.flags.push(flag.into());
        self
    }

    /// Compiles the files into a static library with this name, and links it. Its host functions launch the kernels
    /// through the runtime, so the crate must need `cuda` or `rocm`.
    pub fn compile(&self, name: &str) -> Result<(), BuildError> {
        let target = Target::new(&Live)?;
        if target.exact_variable("DOCS_RS").is_some() {
            return Ok(());
        }
        let objects = self.compile_each(&target, Output::Object, &target.out_dir.join(format!("oclenv-{name}")))?;
        let archived = cc::Build::new().cpp(true).objects(objects).try_compile(name);
        archived.map_err(|error| BuildError::new(format!("cannot make the library {name}: {error}")))
    }

    /// Compiles each file into a module that the program loads as it runs, and gives their paths. `add.cu` becomes
    /// `add.ptx` in `OUT_DIR`, for the oldest of the GPUs, and with hipcc `add.hsaco`. On docs.rs they are empty.
    pub fn compile_modules(&self) -> Result<Vec<PathBuf>, BuildError> {
        let target = Target::new(&Live)?;
        self.compile_each(&target, Output::Module, &target.out_dir)
    }

    fn compile_each(&self, target: &Target, output: Output, dir: &Path) -> Result<Vec<PathBuf>, BuildError> {
        fs::create_dir_all(dir).map_err(|error| BuildError::cannot("write", dir, &error))?;
        let paths = self.output_paths(output, dir)?;
        if target.exact_variable("DOCS_RS").is_some() {
            paths.iter().try_for_each(|path| write_file(path, ""))?;
            return Ok(paths);
        }
        let (mut nvcc, mut hipcc, mut commands) = (None, None, Vec::new());
        for (file, path) in self.files.iter().zip(&paths) {
            let is_hip = self.is_hip(file);
            let template = match if is_hip { &mut hipcc } else { &mut nvcc } {
                Some(template) => template,
                unknown if is_hip => unknown.insert(self.hipcc(target, output)?),
                unknown => unknown.insert(self.nvcc(target, output)?),
            };
            let mut command = copy_of(template);
            command.args(self.linked.clang_args()).args(&self.flags);
            command.arg("-MD").arg("-MF").arg(path.with_extension("d")).arg("-o").arg(path);
            command.arg(target.package_dir.join(file));
            commands.push(command);
        }
        run_all(target, &mut commands)?;
        for (file, path) in self.files.iter().zip(&paths) {
            target.watch_file(file);
            watch_included_files(target, &path.with_extension("d"));
        }
        for directive in target.reruns.borrow().iter() {
            println!("{directive}");
        }
        Ok(paths)
    }

    fn output_paths(&self, output: Output, dir: &Path) -> Result<Vec<PathBuf>, BuildError> {
        let mut paths = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let path = dir.join(match output {
                Output::Object => format!("{index}-{stem}.o"),
                Output::Module if self.is_hip(file) => format!("{stem}.hsaco"),
                Output::Module => format!("{stem}.ptx"),
            });
            if paths.contains(&path) {
                return Err(BuildError::cannot("compile", file, &"another file has the same name"));
            }
            paths.push(path);
        }
        Ok(paths)
    }

    fn is_hip(&self, file: &Path) -> bool {
        let needs = |stack| self.linked.needs.iter().any(|need| need.library.stack == stack);
        file.extension() == Some("hip".as_ref()) || (needs("rocm") && !needs("cuda"))
    }

    fn compiler(&self, stack: &str) -> Result<&Path, BuildError> {
        match self.linked.compilers.iter().find(|(of, _)| *of == stack) {
            Some((_, compiler)) => Ok(compiler),
            None => Err(BuildError::new(format!("no compiler of {stack} was found"))
                .with_help(format!("put a need of {stack} and `kernels = true` in [package.metadata.oclenv]"))),
        }
    }

    /// The command for every CUDA file, without the files.
    fn nvcc(&self, target: &Target, output: Output) -> Result<Command, BuildError> {
        let nvcc = self.compiler("cuda")?;
        if let Some(release) = host_compiler::release_of(target, nvcc) {
            self.warn_of_other_release(nvcc, &release);
        }
        let mut command = Command::new(nvcc);
        if target.os == Os::Windows {
            let msvc = cc::Build::new().cpp(true).try_get_compiler();
            let msvc = msvc.map_err(|error| BuildError::new(format!("cannot find a compiler for nvcc: {error}")))?;
            command.arg("-ccbin").arg(msvc.path()).envs(msvc.get_envs()).arg("-Xcompiler=-MD");
        } else {
            if let Some(compiler) = host_compiler::choose(target, nvcc)? {
                command.arg("-ccbin").arg(compiler);
            }
            command.arg("-Xcompiler=-fPIC");
        }
        command.args(["-x", "cu", if output == Output::Object { "-c" } else { "-ptx" }]);
        command.args(["-Wno-deprecated-gpu-targets", optimization(target)]);

        let codes = gpus::for_nvcc(target, &self.linked.gpus, nvcc)?;
        if output == Output::Object {
            for gpus::Code { gpu, is_ptx } in codes {
                let kind = if is_ptx { "compute" } else { "sm" };
                command.arg(format!("-gencode=arch=compute_{0},code={kind}_{0}", gpu.name));
            }
        } else if let Some(oldest) = codes.iter().map(|code| &code.gpu).min() {
            command.arg(format!("-arch=compute_{}", oldest.name));
        }
        Ok(command)
    }

    /// A variable can name an nvcc that is not the toolkit's.
    fn warn_of_other_release(&self, nvcc: &Path, release: &Version) {
        for found in &self.linked.libraries {
            match &found.version {
                Some(version) if found.name == "cudart" && version.major() != release.major() => {
                    println!(
                        "cargo:warning={nvcc:?} is of CUDA {release}, and the runtime that is linked of {version}"
                    );
                }
                _ => {}
            }
        }
    }

    /// The command for every HIP file, without the files.
    fn hipcc(&self, target: &Target, output: Output) -> Result<Command, BuildError> {
        let mut command = Command::new(self.compiler("rocm")?);
        // Otherwise hipcc turns to nvcc where it finds one.
        command.env("HIP_PLATFORM", "amd");
        if output == Output::Module {
            command.arg("--genco");
        } else if target.os == Os::Windows {
            command.arg("-c");
        } else {
            command.args(["-c", "-fPIC"]);
        }
        for gpu in gpus::for_hipcc(target, &self.linked.gpus)? {
            command.arg(format!("--offload-arch={gpu}"));
        }
        Ok(command)
    }
}

/// The option for host code. Device code is optimized in any case.
fn optimization(target: &Target) -> &'static str {
    if target.of_cargo("OPT_LEVEL").as_deref() == Some("0") {
        "-O0"
    } else {
        "-O2"
    }
}

fn copy_of(template: &Command) -> Command {
    let mut command = Command::new(template.get_program());
    command.args(template.get_args()).envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

/// Runs as many commands at a time as Cargo runs jobs.
fn run_all(target: &Target, commands: &mut [Command]) -> Result<(), BuildError> {
    let jobs = target.of_cargo("NUM_JOBS").and_then(|jobs| jobs.parse().ok()).unwrap_or(1_usize);
    for batch in commands.chunks_mut(jobs.max(1)) {
        std::thread::scope(|scope| {
            let threads: Vec<_> = batch.iter_mut().map(|command| scope.spawn(move || run(command))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("running a command does not panic"))
        })?;
    }
    Ok(())
}

fn run(command: &mut Command) -> Result<(), BuildError> {
    let output = command.output();
    let output = output.map_err(|error| BuildError::cannot("run", command.get_program().as_ref(), &error))?;
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(BuildError::new(format!("{command:?} ended with {}:\n{printed}", output.status)));
    }
    for line in printed.lines().filter(|line| !line.trim().is_empty()) {
        println!("cargo:warning={line}");
    }
    Ok(())
}

/// Watches the files in the rule for `make` that a compiler has written.
fn watch_included_files(target: &Target, rule: &Path) {
    let text = target.system.text(rule).unwrap_or_default().replace("\\ ", "\0");
    for word in text.split_once(": ").unwrap_or_default().1.split_whitespace() {
        let file = PathBuf::from(word.replace('\0', " "));
        if target.system.is_file(&file) {
            target.watch_file(&file);
        }
    }
}
