//! Writes the host's answers down, and plays them back. What was not written down is unknown, never absent.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oclenv_finder::internal::Package;

use super::disk::Disk;
use super::gaps::Gaps;
use super::{
    Compiler, Cpu, FileError, FileKind, Host, Identity, Permissions, PkgConfig, Stat, ToolError, User, digest,
};
use crate::fact::{Fact, Table, Value, enum_fact, struct_fact};
use crate::formats::acl::Acl;
use crate::formats::fatbin::{Code, Error as FatbinError, Suffix, Target as CudaTarget};
use crate::formats::offload_bundle::{Error as BundleError, Target as HipTarget};
use crate::text::os;

/// The answers to each kind of question, by what was asked about.
pub(crate) type Answers = BTreeMap<String, Table>;

pub(super) const STATS: &str = "stats";
pub(super) const VARIABLES: &str = "variables";
/// The questions that are about nothing in particular.
pub(super) const MACHINE: &str = "machine";
/// What the recorded machine left out, among those.
const OMISSIONS: &str = "omissions";
/// Those whose answers hold the names of accounts and groups.
pub(crate) const ACCOUNTS: &str = "accounts";

#[derive(Default)]
pub(super) enum Tape {
    #[default]
    Off,
    Recording(Mutex<Answers>),
    Playing {
        answers: Arc<Answers>,
        gaps: Gaps,
    },
}

impl Tape {
    pub fn is_playing(&self) -> bool {
        matches!(self, Tape::Playing { .. })
    }

    pub fn is_off(&self) -> bool {
        matches!(self, Tape::Off)
    }

    /// The answer to one question, or `None` if it is unknown. `ask` is not called in playback.
    pub fn answer<T: Fact>(&self, kind: &str, key: impl AsRef<OsStr>, ask: impl FnOnce() -> T) -> Option<T> {
        if self.is_playing() {
            return self.play(kind, key.as_ref());
        }
        let answer = ask();
        self.write(kind, key.as_ref(), || answer.to_value());
        Some(answer)
    }

    /// The same about a file. Nothing is below a directory that is known to be missing.
    pub fn about_file<T: Fact>(
        &self,
        kind: &str,
        path: &Path,
        ask: impl FnOnce() -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        match self.is_playing() {
            true => self.play_about_file(kind, path),
            false => self.answer(kind, path, ask).unwrap_or(Err(FileError::Unknown)),
        }
    }

    fn play_about_file<T: Fact>(&self, kind: &str, path: &Path) -> Result<T, FileError> {
        let failure = |path: &Path| Result::<Stat, FileError>::from_value(self.get(STATS, path.as_ref())?)?.err();
        if self.get(kind, path.as_ref()).is_none()
            && path.ancestors().any(|dir| failure(dir) == Some(FileError::Missing))
        {
            return Err(FileError::Missing);
        }
        self.play(kind, path.as_ref()).unwrap_or(Err(FileError::Unknown))
    }

    /// Writes an answer down, if this is a recording. The first for a question stays.
    pub fn write(&self, kind: &str, key: &OsStr, value: impl FnOnce() -> Value) {
        if let Tape::Recording(answers) = self {
            let value = value();
            answers
                .lock()
                .unwrap()
                .entry(kind.into())
                .or_default()
                .entry(key.as_encoded_bytes().into())
                .or_insert(value);
        }
    }

    /// The recorded answer. If there is none, that is noted as a gap.
    pub fn play<T: Fact>(&self, kind: &str, key: &OsStr) -> Option<T> {
        let answer = self.get(kind, key).and_then(T::from_value);
        if let (None, Tape::Playing { gaps, .. }) = (&answer, self) {
            gaps.note(kind, key);
        }
        answer
    }

    /// Notes as a gap a file whose record does not hold the answer.
    pub fn gap(&self, kind: &str, path: &Path) -> FileError {
        if let Tape::Playing { gaps, .. } = self {
            gaps.note(kind, path.as_ref());
        }
        FileError::Unknown
    }

    fn get(&self, kind: &str, key: &OsStr) -> Option<&Value> {
        let Tape::Playing { answers, .. } = self else { return None };
        answers.get(kind)?.get(key.as_encoded_bytes())
    }
}

impl Host {
    /// Whether it answers from a snapshot.
    pub fn is_snapshot(&self) -> bool {
        self.disk.tape.is_playing()
    }

    /// Whether it is a running machine, or was one when it was recorded, rather than a directory.
    pub fn is_whole_machine(&self) -> bool {
        self.disk.tape.answer(MACHINE, "is_whole", || self.is_live()) == Some(true)
    }
}

#[cfg_attr(not(feature = "snapshots"), allow(dead_code))]
impl Host {
    /// What the same machine answers while `questions` are put to it.
    pub(crate) fn record(&self, questions: impl FnOnce(&Host)) -> Answers {
        let mut disk = Disk::new(self.root().map(Path::to_owned));
        if let Some(user) = self.disk.user() {
            disk = disk.seen_by(user.clone());
        }
        disk.tape = Tape::Recording(Mutex::default());
        let fresh = Host::on(disk, (*self.variables).clone(), &self.working_dir);
        let host = Host { users_choices: self.users_choices.clone(), ..fresh }.with_tools_unasked(false);
        let tape = &host.disk.tape;
        // A variable's value is the user's own, not one that a rule has tried out.
        for (name, value) in self.variables() {
            tape.write("unasked", name, || super::flags::of_variable(name, value).to_value());
        }
        questions(&host);
        _ = (host.is_whole_machine(), host.cpu(), host.identity(), host.user());
        tape.write(MACHINE, "working_dir".as_ref(), || self.working_dir.to_path_buf().to_value());
        digest::add_parsed_files(&host);
        tape.write(MACHINE, OMISSIONS.as_ref(), || host.omissions().to_value());
        let Tape::Recording(answers) = tape else { unreachable!("it was set above") };
        let mut answers = std::mem::take(&mut *answers.lock().unwrap());
        let mut values = answers.remove("unasked").unwrap_or_default();
        for (name, value) in answers.entry(VARIABLES.into()).or_default() {
            *value = values.remove(name).unwrap_or(Value::Null);
        }
        answers
    }

    /// The machine that gave these answers.
    pub(crate) fn playing(answers: Answers) -> Host {
        let set = answers.get(VARIABLES).into_iter().flatten();
        let variables = set.filter_map(|(name, value)| Some((os(name), OsString::from_value(value)?))).collect();
        let mut disk = Disk::new(None);
        disk.tape = Tape::Playing { answers: answers.into(), gaps: Gaps::default() };
        let omissions = disk.tape.get(MACHINE, OMISSIONS.as_ref()).and_then(Vec::from_value);
        omissions.into_iter().flatten().for_each(|omission| disk.omissions.add(omission));
        let working_dir: PathBuf = disk.tape.play(MACHINE, "working_dir".as_ref()).unwrap_or_else(|| "/".into());
        Host::on(disk, variables, &working_dir)
    }
}

impl Host {
    /// The recorded facts about a file that is parsed, if this is a snapshot. [`digest`] writes them.
    pub(super) fn played<T: Fact>(&self, kind: &str, path: &Path) -> Option<Result<T, FileError>> {
        self.is_snapshot().then(|| self.disk.tape.play_about_file(kind, path))
    }

    /// The same, by the file's identity.
    pub(super) fn played_elf<T: Fact>(&self, path: &Path) -> Option<Result<Arc<T>, FileError>> {
        let play = || {
            self.disk
                .tape
                .play(digest::ELF_FILES, &digest::key_of(self.stat(path)?.id))
                .unwrap_or(Err(FileError::Unknown))
        };
        self.is_snapshot().then(|| play().map(Arc::new))
    }
}

struct_fact!(Stat { kind, id, size, mode, uid, gid });
struct_fact!(Permissions { stat, acl });
struct_fact!(Acl { users, owning_group, groups });
struct_fact!(User { name, uid, groups });
struct_fact!(Identity { uid, gid });
struct_fact!(Cpu { hwcaps, platform, legacy });
struct_fact!(Compiler { path, args });
struct_fact!(Package { library_dirs, include_dirs });
struct_fact!(PkgConfig { version, link_dirs, libs });
struct_fact!(CudaTarget { code, sm, suffix });
struct_fact!(HipTarget { processor, features });
enum_fact!(FileKind { Regular, Directory, Fifo, Device, Other });
enum_fact!(FileError { Missing, Denied, Loop, NotRegular(kind), TooLarge(limit), Elf(error), Other(cause), Unknown });
enum_fact!(ToolError { NotLive, NotFound(name), Failed(command, cause), NotRun(path) });
enum_fact!(Code { Cubin, Ptx { isa } });
enum_fact!(Suffix { Architecture, Family });
enum_fact!(FatbinError { BadMagic(at), UnknownVersion(version), Truncated(at), TooManyTargets });
enum_fact!(BundleError { BadMagic, Truncated, TableTooLarge, TooManyCompressed, TooManyTargets, BadEntryId, UnknownVersion(version), UnknownMethod(method), Corrupt, CompressionDisabled });
