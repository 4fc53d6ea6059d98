//! Facts about files. Binaries are mapped, so that only the pages which are looked at get read.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::mapping::Mapping;
use super::tape::STATS;
use super::{FileError, FileId, FileKind, Host, Stat, digest, shortcuts};
use crate::fact::Fact;
use crate::formats::archive::Archive;
use crate::formats::c_header::Header;
use crate::formats::elf::Elf;
use crate::formats::fatbin::{self, Target};
use crate::formats::ld_cache::LdCache;
use crate::formats::{Bytes, offload_bundle};
use crate::memo::Memo;

/// The largest header, script or configuration file that is read.
const MAX_TEXT: u64 = 16 << 20;

/// The kind of question under which a snapshot keeps text files.
pub(super) const TEXTS: &str = "texts";

type Digest = fn(&Path, &[u8]) -> Option<Vec<u8>>;
pub(super) type ByPath<T> = Memo<OsString, Result<T, FileError>>;

#[derive(Default)]
pub(super) struct Answers {
    pub stats: ByPath<Stat>,
    listings: Memo<FileId, Result<Arc<[OsString]>, FileError>>,
    contents: ByPath<Arc<[u8]>>,
    pub headers: ByPath<Arc<Header>>,
    pub archives: ByPath<Option<Arc<Archive>>>,
    pub caches: ByPath<Option<Arc<LdCache>>>,
    pub elves: Memo<FileId, Result<Arc<Elf>, FileError>>,
    cuda_targets: Memo<OsString, Result<Arc<[Target]>, fatbin::Error>>,
    bundles: Memo<FileId, Option<Result<Vec<offload_bundle::Target>, offload_bundle::Error>>>,
    mentions: Memo<(FileId, String), bool>,
    pub shortcuts: shortcuts::Answers,
    derived: Memo<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Host {
    /// What `path` leads to.
    pub fn stat(&self, path: impl AsRef<Path>) -> Result<Stat, FileError> {
        self.ask(&self.files.stats, path.as_ref(), |path| {
            self.disk.tape.about_file(STATS, path, || self.disk.stat(path))
        })
    }

    /// Whether `path` leads to anything.
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.stat(path).is_ok()
    }

    /// Whether `path` leads to a directory.
    pub fn is_dir(&self, path: impl AsRef<Path>) -> bool {
        self.stat(path).is_ok_and(|stat| stat.kind == FileKind::Directory)
    }

    /// Which file `path` leads to.
    pub fn file_id(&self, path: impl AsRef<Path>) -> Option<FileId> {
        self.stat(path).ok().map(|stat| stat.id)
    }

    /// Whether both paths lead to one file.
    pub fn same_file(&self, a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
        self.file_id(a).is_some_and(|id| Some(id) == self.file_id(b))
    }

    /// `path` with every link resolved, or just made absolute if it leads nowhere.
    pub fn real_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.absolute(path);
        self.disk.real_path(&path).unwrap_or(path)
    }

    /// `path` with the links in its directory resolved. The last name stays, as `$ORIGIN` and sonames need.
    pub fn real_dir_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.absolute(path);
        path.parent().zip(path.file_name()).map_or(path.clone(), |(dir, name)| self.real_path(dir).join(name))
    }

    /// Where `path` points, if it is a symbolic link.
    pub fn link_target(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.disk.link_target(&self.real_dir_path(path)).ok()?
    }

    /// The names in a directory, in the order in which `readdir` gives them.
    pub fn list(&self, dir: impl AsRef<Path>) -> Result<Arc<[OsString]>, FileError> {
        self.disk.tape.about_file("listings", &self.rooted_path(dir.as_ref()), || self.list_unrecorded(dir.as_ref()))
    }

    /// The same, for a caller that keeps only some of the names.
    pub(super) fn list_unrecorded(&self, dir: &Path) -> Result<Arc<[OsString]>, FileError> {
        self.files.listings.get_or(&self.stat(dir)?.id, || Ok(self.disk.list(&self.rooted_path(dir))?.into()))
    }

    /// The contents of a text file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Arc<[u8]>, FileError> {
        self.read_recording(path.as_ref(), digest::of_text)
    }

    /// The contents of one of the dynamic loader's files of settings, whatever its name.
    pub(crate) fn read_settings(&self, path: &Path) -> Option<Arc<[u8]>> {
        let text = self.read_recording(path, |_, bytes| Some(digest::of_settings(bytes)));
        if let Err(error @ FileError::TooLarge(_)) = &text {
            self.omit(path.display(), format_args!("it {error}"));
        }
        text.ok()
    }

    /// `digest` gives what a snapshot keeps of the text. With nothing kept, a snapshot knows only that it can be read.
    fn read_recording(&self, path: &Path, digest: Digest) -> Result<Arc<[u8]>, FileError> {
        self.ask(&self.files.contents, path, |path| {
            let Some(played) = self.played::<Arc<[u8]>>(TEXTS, path) else {
                let bytes = self.read_text(path);
                let facts = || bytes.clone().map(|bytes| digest(path, &bytes).unwrap_or_default()).to_value();
                self.disk.tape.write(TEXTS, path.as_ref(), facts);
                return bytes;
            };
            let bytes = played?;
            let is_kept = !bytes.is_empty() || digest::of_text(path, b"").is_some();
            if is_kept || self.stat(path)?.size == 0 { Ok(bytes) } else { Err(self.disk.tape.gap(TEXTS, path)) }
        })
    }

    fn read_text(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        if let Some(bytes) = self.disk.imagined_file(path) {
            return Ok(bytes);
        }
        self.check_text_size(path)?;
        Ok(self.read_up_to(path, MAX_TEXT)?.into())
    }

    pub(super) fn check_text_size(&self, path: &Path) -> Result<(), FileError> {
        if self.stat(path)?.size > MAX_TEXT { Err(FileError::TooLarge(MAX_TEXT)) } else { Ok(()) }
    }

    /// A copy of the first `limit` bytes of a real file.
    pub(super) fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::with_capacity(self.stat(path)?.size.min(limit) as usize + 1);
        let mut start = self.open(path)?.take(limit);
        self.disk.call(path, || start.read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    /// What `look` makes of a file of any size, which is neither copied nor kept.
    pub fn look_at<T>(&self, path: &Path, look: impl FnOnce(&[u8]) -> T) -> Result<T, FileError> {
        Ok(look((*self.map(path)?).as_ref()))
    }

    /// The contents of a text file, as text.
    pub fn text(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(path).ok()?).into_owned())
    }

    /// A C header.
    pub fn header(&self, path: impl AsRef<Path>) -> Result<Arc<Header>, FileError> {
        self.ask(&self.files.headers, path.as_ref(), |path| {
            self.played(digest::HEADERS, path).unwrap_or_else(|| Ok(Header::scan(&self.read(path)?))).map(Arc::new)
        })
    }

    /// An ELF file. Every path to one file gives the same `Arc`.
    pub fn elf(&self, path: impl AsRef<Path>) -> Result<Arc<Elf>, FileError> {
        let path = path.as_ref();
        self.files.elves.get_or(&self.stat(path)?.id, || self.read_elf(path, || self.map(path)))
    }

    /// An ELF file that is not kept afterwards: for going through thousands.
    pub fn elf_once(&self, path: &Path) -> Result<Arc<Elf>, FileError> {
        /// Up to this size, copying into memory that is used again costs less than mapping and unmapping.
        const SMALL: u64 = 120 << 10;
        let Stat { id, size, .. } = self.stat(path)?;
        let bytes = || match size > SMALL || self.disk.imagined.is_on_way_to(path) {
            true => self.map(path),
            false => Ok(Box::new(self.read_up_to(path, size)?) as Bytes),
        };
        self.files.elves.get(&id).unwrap_or_else(|| self.read_elf(path, bytes))
    }

    /// A static library, or `None` if the file is something else.
    pub fn archive(&self, path: &Path) -> Result<Option<Arc<Archive>>, FileError> {
        self.ask(&self.files.archives, path, |path| {
            let parse = || Ok(Archive::parse((*self.map(path)?).as_ref()));
            let archive: Option<Archive> = self.played(digest::ARCHIVES, path).unwrap_or_else(parse)?;
            Ok(archive.inspect(|archive| self.omit_on_overrun(path, &archive.overrun)).map(Arc::new))
        })
    }

    /// glibc's cache, or `None` if the file is something else.
    pub fn ld_cache(&self, path: &Path) -> Result<Option<Arc<LdCache>>, FileError> {
        self.ask(&self.files.caches, path, |path| {
            let parse = || Ok(LdCache::parse(self.map(path)?));
            let cache: Option<LdCache> = self.played(digest::CACHES, path).unwrap_or_else(parse)?;
            Ok(cache.inspect(|cache| self.omit_on_overrun(path, &cache.overrun)).map(Arc::new))
        })
    }

    /// The targets of the CUDA code in `elf`, which is the file at `path`. Relocatable code counts if it has no other.
    pub fn cuda_targets(&self, path: &Path, elf: &Elf) -> Result<Arc<[Target]>, fatbin::Error> {
        self.files.cuda_targets.get_or(path.as_os_str(), || {
            let section = fatbin::SECTIONS.iter().find_map(|name| elf.section(name));
            let parse = || fatbin::sweep_targets(section.unwrap_or_default(), &elf.sweep()).map(Arc::from);
            self.disk.tape.answer("cuda_targets", self.absolute(path), parse).unwrap_or(Ok(Arc::default()))
        })
    }

    /// Whether a program gains file capabilities when it starts.
    pub fn has_capabilities(&self, path: &Path) -> bool {
        let path = self.absolute(path);
        // With capabilities a program finds less, so no error rests on a snapshot's lack of this answer.
        self.scout().disk.tape.answer("capabilities", &path, || self.disk.has_capabilities(&path)) == Some(true)
    }

    /// Whether a binary's string constants hold `text`. They are streamed, since a driver has tens of megabytes.
    pub fn mentions(&self, path: &Path, text: &str) -> bool {
        const CHUNK: u64 = 256 << 10;
        let search = || -> Result<bool, FileError> {
            let range = self.elf(path)?.constants_range();
            let mut file = self.open(path)?;
            file.seek(SeekFrom::Start(range.start as u64))?;
            let (mut constants, mut window) = (file.take(range.len() as u64), Vec::new());
            while constants.by_ref().take(CHUNK).read_to_end(&mut window)? > 0 {
                if memchr::memmem::find(&window, text.as_bytes()).is_some() {
                    return Ok(true);
                }
                window.drain(..window.len().saturating_sub(text.len()));
            }
            Ok(false)
        };
        let Some(id) = self.file_id(path) else { return false };
        self.files.mentions.get_or(&(id, text.into()), || {
            let key = format!("{} {text}", digest::key_of(id).display());
            self.disk.tape.answer("mentions", key, || search() == Ok(true)) == Some(true)
        })
    }

    /// The AMD GPUs that a binary has HIP code for, or `None` if it has no such section.
    pub fn offload_targets(&self, path: &Path) -> Option<Result<Vec<offload_bundle::Target>, offload_bundle::Error>> {
        let read = || {
            let elf = self.elf_once(path).ok()?;
            Some(offload_bundle::sweep_targets(elf.section(offload_bundle::SECTION)?, &elf.sweep()))
        };
        let id = self.file_id(path)?;
        self.files.bundles.get_or(&id, || self.disk.tape.answer("hip_targets", digest::key_of(id), read)?)
    }

    /// A table of what a later step has worked out from files alone, and so holds under any variables.
    pub(crate) fn derived<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let table = self.files.derived.get_or(&TypeId::of::<T>(), || Arc::new(T::default()));
        table.downcast().expect("each table is kept under its own type")
    }

    fn read_elf(&self, path: &Path, bytes: impl FnOnce() -> Result<Bytes, FileError>) -> Result<Arc<Elf>, FileError> {
        self.played_elf(path).unwrap_or_else(|| {
            let elf = Elf::parse(bytes()?).map_err(FileError::Elf)?;
            self.omit_on_overrun(path, &elf.overrun);
            Ok(Arc::new(elf))
        })
    }

    fn map(&self, path: &Path) -> Result<Bytes, FileError> {
        if let Some(bytes) = self.disk.imagined_file(&self.rooted_path(path)) {
            return Ok(Box::new(bytes));
        }
        let file = self.open(path)?;
        let length = usize::try_from(self.stat(path)?.size).unwrap_or(usize::MAX);
        if length == 0 {
            return Ok(Box::new([]));
        }
        Ok(Box::new(Mapping::new(&file, length, path)?))
    }

    /// Only regular files are opened: opening a device can have effects.
    pub(super) fn open(&self, path: &Path) -> Result<File, FileError> {
        match self.stat(path)?.kind {
            FileKind::Regular => self.disk.open(&self.rooted_path(path)),
            other => Err(FileError::NotRegular(other)),
        }
    }

    pub(super) fn ask<T: Clone>(
        &self,
        answers: &ByPath<T>,
        path: &Path,
        answer: impl FnOnce(&Path) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        if path.as_os_str().is_empty() {
            return Err(FileError::Missing);
        }
        let path = self.rooted_path(path);
        // What was learnt before a view was imagined in this place no longer holds.
        if self.disk.imagined.is_on_way_to(&path) {
            return answers.get_or(&OsString::from_iter(["imagined:".as_ref(), path.as_os_str()]), || answer(&path));
        }
        answers.get_or(path.as_os_str(), || answer(&path))
    }

    fn rooted_path<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        if path.has_root() { path.into() } else { self.absolute(path).into() }
    }
}
