//! Chooses a copy of each library. The parts of a toolkit, and its compiler, all come from one SDK.

use std::path::{Path, PathBuf};

use super::catalog::{Kind, Place, Stack};
use super::error::BuildError;
use super::linked::{FoundLibrary, Linked};
use super::need::Need;
use super::places::{sdks_at, Sdk};
use super::settings::Settings;
use super::target::{add_once, Os, Target};
use super::version::Version;
use super::{candidate, stub};

const FRAMEWORK: &str = "/System/Library/Frameworks/OpenCL.framework";

/// Adds to `linked` the libraries for these needs, which are all of one stack, and that stack's compiler.
pub fn find_stack(
    target: &Target,
    settings: &Settings,
    stack: &'static Stack,
    needs: &[&Need],
    linked: &mut Linked,
) -> Result<(), BuildError> {
    let search = Search { target, settings, stack };
    let (mut of_toolkit, mut separate) = (Vec::new(), Vec::new());
    for &need in needs {
        if target.os == Os::Darwin {
            linked.libraries.push(framework(need)?);
        } else if let Some(file) = target.path(&need.library.variable_name("LIBRARY")) {
            linked.libraries.push(search.named_file(need, &file)?);
        } else if matches!(need.library.kind, Kind::Toolkit | Kind::IcdLoader) {
            of_toolkit.push(need);
        } else {
            separate.push(need);
        }
    }

    let mut compiler = search.named_compiler()?;
    let must_compile = settings.needs_compiler && stack.compiler.is_some() && compiler.is_none();
    if must_compile && of_toolkit.is_empty() && !separate.is_empty() {
        of_toolkit.push(separate.remove(0));
    }
    let mut toolkit = Sdk::default();
    if !of_toolkit.is_empty() {
        let (sdk, mut libraries) = search.first_fit(&of_toolkit, must_compile)?;
        compiler = compiler.or_else(|| search.compiler_of(&sdk, &libraries[0]));
        linked.libraries.append(&mut libraries);
        toolkit = sdk;
    }
    for need in separate {
        linked.libraries.push(search.beside_toolkit(need, &toolkit)?);
    }
    if let Some(path) = compiler {
        linked.compilers.push((stack.name, path));
    } else if must_compile {
        let (name, variables) = stack.compiler.unwrap_or_default();
        return Err(BuildError::new(format!("cannot find {name}")).with_help(format!("set {} to it", variables[0])));
    }
    Ok(())
}

/// The places of a stack on the target's operating system.
pub fn places(target: &Target, stack: &Stack) -> &'static [Place] {
    if target.os == Os::Windows {
        stack.windows
    } else {
        stack.linux
    }
}

struct Search<'a> {
    target: &'a Target<'a>,
    settings: &'a Settings,
    stack: &'static Stack,
}

/// Why the SDKs that were tried will not do.
#[derive(Default)]
struct Refusals {
    lines: Vec<String>,
    /// How many of the needs the best of them met.
    most_met: usize,
    /// Whether one of them had all but the compiler.
    lacks_compiler: bool,
}

impl Search<'_> {
    /// The first SDK that meets all of `needs`, and its libraries for them.
    fn first_fit(&self, needs: &[&Need], must_compile: bool) -> Result<(Sdk, Vec<FoundLibrary>), BuildError> {
        let is_toolkit = must_compile || matches!(needs[0].library.kind, Kind::Toolkit | Kind::IcdLoader);
        let chosen = if is_toolkit { self.choosing_variable() } else { None };
        let mut refusals = Refusals::default();
        for place in places(self.target, self.stack) {
            if chosen.is_some() && !matches!(place, Place::Chosen(name, ..) if Some(*name) == chosen) {
                continue;
            }
            for sdk in sdks_at(self.target, self.stack, place) {
                let Some(libraries) = self.all_in(&sdk, needs, &mut refusals) else { continue };
                if must_compile && self.compiler_of(&sdk, &libraries[0]).is_none() {
                    let (compiler, _) = self.stack.compiler.unwrap_or_default();
                    add_once(&mut refusals.lines, format!("{} has no {compiler}", libraries[0].root.display()));
                    refusals.lacks_compiler = true;
                    continue;
                }
                if matches!(place, Place::Program(..) | Place::Python(..)) {
                    self.target.watch_variable("PATH");
                }
                return Ok((sdk, libraries));
            }
        }
        let place = chosen.map(|name| format!(" in the SDK that {name} names")).unwrap_or_default();
        let mut error = self.unmet(needs[refusals.most_met], &place, refusals.lines);
        if let (true, Some((compiler, variables))) = (refusals.lacks_compiler, self.stack.compiler) {
            error.message += &format!(", with {compiler}");
            error.help[0] = format!("use a toolkit that has {compiler}, or set {} to the compiler", variables[0]);
        }
        Err(error)
    }

    /// The variable that rules out every other SDK. In a cross build, one without a target is only tried first, since
    /// it may describe the machine that builds.
    fn choosing_variable(&self) -> Option<&'static str> {
        let mut general = None;
        for place in places(self.target, self.stack) {
            let Place::Chosen(name, ..) = *place else { continue };
            if self.target.exact_variable(&self.target.own_name(name)).is_some() {
                return Some(name);
            }
            if general.is_none() && self.target.is_native && self.target.exact_variable(name).is_some() {
                general = Some(name);
            }
        }
        general
    }

    /// The SDK's library for each need, if it has them all and they are of one release.
    fn all_in(&self, sdk: &Sdk, needs: &[&Need], refusals: &mut Refusals) -> Option<Vec<FoundLibrary>> {
        let mut libraries: Vec<FoundLibrary> = Vec::new();
        for need in needs {
            refusals.most_met = refusals.most_met.max(libraries.len());
            match (self.one_in(sdk, need, libraries.first(), &mut refusals.lines), libraries.first()) {
                (Some(found), _) => libraries.push(found),
                (None, Some(first)) => {
                    let line = format!("{} has {}, but no fitting {}", first.root.display(), first.name, need.text);
                    add_once(&mut refusals.lines, line);
                    return None;
                }
                (None, None) => return None,
            }
        }
        Some(libraries)
    }

    /// The SDK's library for one need. It must be of the same major version as `peer`.
    fn one_in(
        &self,
        sdk: &Sdk,
        need: &Need,
        peer: Option<&FoundLibrary>,
        refusals: &mut Vec<String>,
    ) -> Option<FoundLibrary> {
        let major = |library: &FoundLibrary| library.version.as_ref().map(Version::major);
        for path in &candidate::files_in(self.target, sdk, need.library) {
            let why = match candidate::judge(self.target, self.settings, need, sdk, path) {
                Ok(found) => match (major(&found), peer.and_then(major)) {
                    (Some(own), Some(wanted)) if own != wanted => format!("is of release {own}, and not of {wanted}"),
                    _ => return Some(found),
                },
                Err(why) => why,
            };
            add_once(refusals, format!("{} {why}", self.target.system.real_path(path).display()));
        }
        let generated = stub::plan(self.target, sdk, need.library)?;
        match candidate::check_version(need, &generated) {
            Ok(()) => return Some(generated),
            Err(why) => add_once(refusals, format!("{} {why}", generated.root.display())),
        }
        None
    }

    /// A library that need not be a part of the toolkit, whose copy is still preferred.
    fn beside_toolkit(&self, need: &Need, toolkit: &Sdk) -> Result<FoundLibrary, BuildError> {
        if let Some(found) = self.one_in(toolkit, need, None, &mut Vec::new()) {
            return Ok(found);
        }
        // Only headers tell which release a driver is linked for, so a toolkit's stub is better than the real one.
        if need.library.kind == Kind::Driver {
            let settings = Settings { needs_headers: true, ..Settings::default() };
            if let Ok((_, mut libraries)) = (Search { settings: &settings, ..*self }).first_fit(&[need], false) {
                return Ok(libraries.remove(0));
            }
        }
        Ok(self.first_fit(&[need], false)?.1.remove(0))
    }

    fn named_file(&self, need: &Need, file: &Path) -> Result<FoundLibrary, BuildError> {
        candidate::judge(self.target, self.settings, need, &Sdk::default(), file).map_err(|why| {
            let place = format!(" in the file that {} names", need.library.variable_name("LIBRARY"));
            self.unmet(need, &place, vec![format!("{} {why}", file.display())])
        })
    }

    /// The compiler that a variable such as `NVCC` names.
    fn named_compiler(&self) -> Result<Option<PathBuf>, BuildError> {
        let (_, variables) = self.stack.compiler.unwrap_or_default();
        for name in variables {
            let Some(value) = self.target.variable(name) else { continue };
            return match self.target.program(&value) {
                None if self.settings.needs_compiler => Err(BuildError::no_program(name, &value)),
                compiler => Ok(compiler),
            };
        }
        Ok(None)
    }

    fn compiler_of(&self, sdk: &Sdk, library: &FoundLibrary) -> Option<PathBuf> {
        let (name, _) = self.stack.compiler?;
        if sdk.root.is_some() {
            return self.target.program_in(&sdk.program_dirs, name);
        }
        let program = format!("bin/{name}");
        Some(candidate::nearest(self.target, &library.file, &program)?.join(program))
    }

    fn unmet(&self, need: &Need, place: &str, refusals: Vec<String>) -> BuildError {
        let Target { triple, is_native, .. } = self.target;
        let name_for_target = |name: &str| if *is_native { name.to_owned() } else { self.target.own_name(name) };
        let mut error = BuildError::new(format!("cannot find {} for {triple}{place}", need.text));
        error.need = Some(need.text.clone());
        error.refusals = refusals;
        let file = name_for_target(&need.library.variable_name("LIBRARY"));
        error.help.push(match places(self.target, self.stack).first() {
            Some(Place::Chosen(root, ..)) => {
                format!("set {} to an SDK, or {file} to the library", name_for_target(root))
            }
            _ => format!("set {file} to the library"),
        });
        if self.settings.is_static && !need.library.archives.is_empty() {
            error.help.push(format!("{}=0 links the shared library", need.library.variable_name("STATIC")));
        }
        if self.target.os == Os::Linux {
            error.help.push("`cargo oclenv check` says how to repair or install it".into());
        }
        error
    }
}

/// On macOS, OpenCL is a part of the system.
fn framework(need: &Need) -> Result<FoundLibrary, BuildError> {
    let version = Some(Version::new(1, 2));
    if need.library.kind != Kind::IcdLoader || need.opencl_level() > version {
        return Err(BuildError::new(format!("cannot meet {}: macOS has only OpenCL 1.2", need.text)));
    }
    let file = Path::new(FRAMEWORK).join("OpenCL");
    Ok(FoundLibrary { root: FRAMEWORK.into(), version, ..FoundLibrary::new(need.library, file) })
}
