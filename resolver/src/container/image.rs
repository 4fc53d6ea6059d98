//! An unpacked image, as it is and as it will be with the host's files in it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::Passage;
use super::layout::LINKER_DIR;
use crate::host::DEFAULT_PATH;
use crate::rules::{self, Survey};
use crate::sdk::catalog::Stack;
use crate::text::split;
use crate::{Host, Need, Report, Request, Stages};

/// Where Apptainer keeps the variables of the image that a sandbox was made from.
const SCRIPTS: &str = "/.singularity.d/env";
/// What a container sees of its host's kernel.
const KERNEL_DIRS: [&str; 2] = ["/sys", "/proc/driver"];

/// The root directory of an image.
pub struct Image(Survey);

impl Image {
    /// The image unpacked in `dir`, with these variables besides those that it is seen to set.
    pub fn open(dir: &Path, variables: &[(OsString, OsString)]) -> io::Result<Image> {
        let host = Host::rooted(dir)?;
        let scripted =
            ["LD_LIBRARY_PATH", "PATH"].into_iter().filter_map(|name| Some((name.into(), scripted_list(&host, name)?)));
        let host = host.with_variables(scripted.chain(variables.to_vec()).map(|(name, value)| (name, Some(value))));
        Ok(Image(Survey::new(&host, &Request { stages: Stages::Run, ..Request::default() })))
    }

    /// Whether it holds a system at all.
    pub fn has_system(&self) -> bool {
        ["/usr", "/lib", "/lib64", "/bin", "/nix"].iter().any(|dir| self.0.host.is_dir(dir))
    }

    /// The entries that an image gives to a list. Without an image, those that any has.
    pub(super) fn list(image: Option<&Image>, variable: &str) -> Vec<PathBuf> {
        match image.map(|image| &image.0.host).filter(|host| host.variable(variable).is_some()) {
            Some(host) => host.list_variable(variable),
            None if variable == "PATH" => split(DEFAULT_PATH.as_ref(), b":").collect(),
            None => Vec::new(),
        }
    }

    /// The file that its dynamic loader finds for a name.
    pub(super) fn library(&self, name: &OsStr) -> Option<PathBuf> {
        let process = self.0.loaders.start_linking([name]);
        Some(self.0.host.real_path(process.path(process.loaded(name)?)))
    }

    /// A directory that its dynamic loader searches unasked.
    pub(super) fn library_dir(&self) -> PathBuf {
        let process = self.0.loaders.start_linking([""; 0]);
        let dir = process.loader.default_dirs().iter().find(|dir| self.0.host.is_dir(dir));
        self.0.host.real_path(dir.map_or(Path::new("/usr/lib"), PathBuf::as_path))
    }

    pub(super) fn has_linker(&self) -> bool {
        self.0.host.which("ld").is_some()
    }

    /// Its own OpenCL drivers that load.
    pub(super) fn drivers(&self) -> Vec<PathBuf> {
        let program = self.0.program(&Need::stack(Stack::OpenCl));
        let entries = program.icd.iter().flat_map(|icd| icd.loaded());
        entries.filter_map(|(_, entry)| Some(entry.path()?.to_owned())).collect()
    }

    /// What the rules say of it with `passage` applied, and how many OpenCL drivers then load.
    pub(super) fn judge(&self, host: &Host, passage: &Passage, needs: &[Need]) -> (Report, usize) {
        let unmoved =
            passage.devices.iter().cloned().chain(KERNEL_DIRS.map(PathBuf::from)).filter(|path| host.exists(path));
        let binds = passage.binds.clone().into_iter().chain(unmoved.map(|path| (path.clone(), path)));
        let lists = passage.lists(Some(self));
        let variables =
            passage.variables.clone().into_iter().chain(lists).map(|(name, value)| (name.into(), Some(value)));
        let inside = self.0.host.with_binds(host, binds).with_variables(variables);

        let request =
            Request { needs: needs.iter().map(|need| need.clone().stated()).collect(), ..self.0.request.clone() };
        let survey = Survey::new(&inside, &request);
        let mut report = survey.judge();
        let linker = Path::new(LINKER_DIR).join("ld");
        if passage.binds.contains_key(&linker) {
            let own = inside.with_variables([("LD_LIBRARY_PATH".into(), Some(linker.with_file_name("lib").into()))]);
            report
                .findings
                .extend(rules::check(&own, &Request { binaries: vec![linker], ..self.0.request.clone() }).findings);
        }
        rules::of_image(&survey, host, &mut report);
        let programs: Vec<_> = request.needs.iter().map(|need| survey.program(need)).collect();
        (report, programs.iter().flat_map(|program| &program.icd).map(|icd| icd.loaded().count()).sum())
    }
}

/// The plain directories that Apptainer's scripts put in a list. The scripts are not run.
fn scripted_list(host: &Host, name: &str) -> Option<OsString> {
    let mut scripts = host.glob(SCRIPTS, "*.sh");
    scripts.sort();
    let mut entries: Vec<String> = Vec::new();
    for text in scripts.iter().filter_map(|script| host.text(script)) {
        for line in text.lines().map(|line| line.trim().trim_start_matches("export ")) {
            let Some(value) = line.strip_prefix(name).and_then(|rest| rest.strip_prefix('=')) else { continue };
            let words = value.split([':', '"', '\'', '{', '}']).map(|word| word.trim_start_matches(['-', '+']));
            entries.extend(words.filter(|word| word.starts_with('/') && !word.contains('$')).map(str::to_owned));
        }
    }
    (!entries.is_empty()).then(|| crate::text::join(crate::text::distinct(entries, String::clone)))
}
