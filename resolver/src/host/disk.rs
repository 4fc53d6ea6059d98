//! The system calls behind every answer about a file, on this machine or inside a root directory.

use std::borrow::Cow;
use std::ffi::{CStr, OsString};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::binds::Binds;
use super::imagined::Imagined;
use super::omissions::{Omission, Omissions};
use super::permissions::{READ, SEARCH};
use super::stalls::{NO_ANSWER, Stalled};
use super::tape::Tape;
use super::{FileError, Node, Permissions, User};
use crate::formats::acl::{self, Acl};
use crate::memo::Memo;

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// What tells one file from another, whatever their names.
pub type FileId = (u64, u64);

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FileKind {
    Regular,
    Directory,
    Fifo,
    Device,
    Other,
}

/// A file's metadata, links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stat {
    /// What it is.
    pub kind: FileKind,
    /// Which file it is.
    pub id: FileId,
    /// Its length in bytes.
    pub size: u64,
    /// Its permission bits.
    pub mode: u32,
    /// Its owner.
    pub uid: u32,
    /// Its group.
    pub gid: u32,
}

/// All paths given to it are absolute.
pub(super) struct Disk {
    pub imagined: Imagined,
    pub binds: Binds,
    pub tape: Tape,
    pub omissions: Arc<Omissions>,
    stalled: Stalled,
    root: Option<PathBuf>,
    /// Whose permissions count, on top of this process's own.
    user: Option<User>,
    links: Memo<OsString, Result<Option<PathBuf>, FileError>>,
    real_dirs: Memo<OsString, Result<Resolved, FileError>>,
}

/// A path with no links in it, and how many were followed to get there.
#[derive(Clone, Default)]
struct Resolved {
    path: PathBuf,
    links: usize,
}

impl Disk {
    pub fn new(root: Option<PathBuf>) -> Disk {
        let (imagined, binds, tape, omissions, links, real_dirs) = Default::default();
        Disk { imagined, binds, tape, omissions, stalled: Stalled::so_far(), root, user: None, links, real_dirs }
    }

    /// Makes a system call about `path`, unless that lies in a directory which does not answer.
    pub fn call<T>(&self, path: &Path, call: impl FnOnce() -> io::Result<T>) -> Result<T, FileError> {
        if let Some(dir) = self.stalled.around(path) {
            self.omissions.add(Omission { what: dir.display().to_string(), why: NO_ANSWER.into() });
            return Err(FileError::Other(NO_ANSWER.into()));
        }
        Ok(self.stalled.watch(path, call)?)
    }

    pub fn is_stalled(&self, path: &Path) -> bool {
        self.stalled.around(path).is_some()
    }

    pub fn seen_by(self, user: User) -> Disk {
        Disk { user: Some(user), ..self }
    }

    pub fn user(&self) -> Option<&User> {
        self.user.as_ref()
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn stat(&self, path: &Path) -> Result<Stat, FileError> {
        let path = self.locate(path, 0)?;
        self.imagined.stat(&path).map_or_else(|| Ok(stat_of(&path, &self.call(&path, || fs::metadata(&path))?)), Ok)
    }

    /// Whether `path` exists outside our imagination.
    pub fn is_real(&self, path: &Path) -> bool {
        self.imagined.node(path).is_none() && self.stat(path).is_ok()
    }

    /// The contents of a file that is only imagined.
    pub fn imagined_file(&self, path: &Path) -> Option<Arc<[u8]>> {
        match self.imagined.node(&self.locate(path, 0).ok()?)? {
            Node::File(bytes) | Node::Script(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub fn permissions(&self, path: &Path) -> Result<Permissions, FileError> {
        permissions_of(&self.locate(path, 0)?)
    }

    /// Whether a program gains capabilities when it starts. A mount with `nosuid` gives none.
    pub fn has_capabilities(&self, path: &Path) -> bool {
        self.locate(path, 0).is_ok_and(|path| attribute(&path, c"security.capability").is_some() && !is_nosuid(&path))
    }

    /// Opens a file without ever waiting for a writer.
    pub fn open(&self, path: &Path) -> Result<File, FileError> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
        let path = self.locate(path, READ)?;
        self.call(&path, || options.read(true).open(&path))
    }

    pub fn list(&self, dir: &Path) -> Result<Vec<OsString>, FileError> {
        let located = self.locate(dir, READ)?;
        let read = || self.call(&located, || fs::read_dir(&located)?.map(|entry| Ok(entry?.file_name())).collect());
        let mut names = self.imagined.list(&located).unwrap_or_else(read)?;
        if self.root.is_some() {
            names.extend(self.binds.names_in(&self.real_path(dir)?));
            names = crate::text::distinct(names, OsString::clone);
        }
        Ok(names)
    }

    /// Whether the kernel would give this process these `rwx` bits. It knows of ACLs, mounts and device cgroups.
    pub fn kernel_allows(&self, path: &Path, wanted: u32) -> bool {
        #[cfg(unix)]
        return std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).is_ok_and(|path| {
            // SAFETY: the path is a C string that outlives the call.
            unsafe { libc::access(path.as_ptr(), wanted as libc::c_int) == 0 }
        });
        #[cfg(not(unix))]
        return fs::metadata(path)
            .is_ok_and(|file| wanted & super::permissions::WRITE == 0 || !file.permissions().readonly());
    }

    /// Where `path` points, if it is a link. Its directory must hold no links.
    pub fn link_target(&self, path: &Path) -> Result<Option<PathBuf>, FileError> {
        let located = if self.root.is_some() { Cow::from(self.inside_root(path)) } else { path.into() };
        match self.imagined.node(&located) {
            Some(Node::Link(target)) => return Ok(Some(target)),
            Some(_) => return Ok(None),
            None => {}
        }
        self.links.get_or(path.as_os_str(), || {
            self.tape.about_file("links", path, || self.call(&located, || read_link(&located)))
        })
    }

    /// `path` with every link resolved, as the kernel would inside the root.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf, FileError> {
        let (dir, name) = path.parent().zip(path.file_name()).unwrap_or((path, "".as_ref()));
        let resolve_dir = || self.follow(Resolved::default(), dir);
        let dir = match self.imagined.is_on_way_to(dir) {
            true => resolve_dir(),
            false => self.real_dirs.get_or(dir.as_os_str(), resolve_dir),
        };
        Ok(self.follow(dir?, name.as_ref())?.path)
    }

    /// Where `rest` leads from `start`.
    fn follow(&self, start: Resolved, rest: &Path) -> Result<Resolved, FileError> {
        let (mut resolved, mut remaining) = (start.path, Cow::from(rest));
        'links: for links in start.links..=MAX_LINKS {
            let mut components = remaining.components();
            while let Some(component) = components.next() {
                match component {
                    Component::CurDir => {}
                    Component::ParentDir => drop(resolved.pop()),
                    Component::RootDir | Component::Prefix(_) => resolved.push(component),
                    Component::Normal(name) => {
                        resolved.push(name);
                        if let Some(target) = self.link_target(&resolved)? {
                            resolved.pop();
                            remaining = target.join(components.as_path()).into();
                            continue 'links;
                        }
                    }
                }
            }
            return Ok(Resolved { path: resolved, links });
        }
        Err(FileError::Loop)
    }

    /// The path to give to the kernel. A chosen user must be able to reach it, and have the `wanted` bits on it.
    fn locate<'a>(&self, path: &'a Path, wanted: u32) -> Result<Cow<'a, Path>, FileError> {
        if self.tape.is_playing() {
            return Err(FileError::Unknown);
        }
        if let Some(user) = self.user.as_ref().filter(|user| user.uid != 0) {
            let real = self.real_path(path)?;
            // The top of an unpacked tree has the permissions of wherever it was unpacked.
            let dirs = [path, &real].into_iter().flat_map(|path| path.ancestors().skip(1));
            for (step, bits) in
                dirs.filter(|dir| dir.parent().is_some()).map(|dir| (dir, SEARCH)).chain([(&*real, wanted)])
            {
                if !permissions_of(&self.inside_root(&self.real_path(step)?))?.give(user, bits) {
                    return Err(FileError::Denied);
                }
            }
        }
        let is_ours_to_resolve = self.root.is_some() || self.imagined.is_on_way_to(path);
        Ok(if is_ours_to_resolve { self.inside_root(&self.real_path(path)?).into() } else { path.into() })
    }

    pub fn inside_root(&self, path: &Path) -> PathBuf {
        let Some(root) = &self.root else { return path.to_owned() };
        self.binds.source(path).unwrap_or_else(|| root.join(path.strip_prefix("/").unwrap_or(path)))
    }
}

/// Where `path` points, or `None` if it is no link.
fn read_link(path: &Path) -> io::Result<Option<PathBuf>> {
    // Unix tells both in one call.
    if cfg!(not(unix)) && !fs::symlink_metadata(path)?.is_symlink() {
        return Ok(None);
    }
    match fs::read_link(path) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(None),
        target => target.map(Some),
    }
}

fn permissions_of(path: &Path) -> Result<Permissions, FileError> {
    Ok(Permissions {
        stat: stat_of(path, &fs::metadata(path)?),
        acl: attribute(path, acl::ATTRIBUTE).and_then(|value| Acl::parse(&value)),
    })
}

/// The value of a file's extended attribute.
#[cfg(target_os = "linux")]
fn attribute(path: &Path, name: &CStr) -> Option<Vec<u8>> {
    /// The most that Linux keeps in one attribute.
    const MAX_VALUE: usize = 64 << 10;
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).ok()?;
    let mut value = vec![0u8; MAX_VALUE];
    // SAFETY: both names are C strings that outlive the call, and the buffer has that length.
    let length = unsafe { libc::getxattr(path.as_ptr(), name.as_ptr(), value.as_mut_ptr().cast(), value.len()) };
    value.truncate(length.try_into().ok()?);
    Some(value)
}

#[cfg(target_os = "linux")]
fn is_nosuid(path: &Path) -> bool {
    let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
    let mut mount = std::mem::MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: the path is a C string that outlives the call, which fills the structure if it returns 0.
    unsafe {
        libc::statvfs(path.as_ptr(), mount.as_mut_ptr()) == 0 && mount.assume_init().f_flag & libc::ST_NOSUID != 0
    }
}

#[cfg(not(target_os = "linux"))]
fn attribute(_path: &Path, _name: &CStr) -> Option<Vec<u8>> {
    None
}

#[cfg(not(target_os = "linux"))]
fn is_nosuid(_path: &Path) -> bool {
    false
}

#[cfg(unix)]
fn stat_of(_path: &Path, metadata: &Metadata) -> Stat {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let kind = match metadata.file_type() {
        kind if kind.is_file() => FileKind::Regular,
        kind if kind.is_dir() => FileKind::Directory,
        kind if kind.is_fifo() => FileKind::Fifo,
        kind if kind.is_char_device() => FileKind::Device,
        _ => FileKind::Other,
    };
    let (mode, uid, gid) = (metadata.mode() & 0o7777, metadata.uid(), metadata.gid());
    Stat { kind, id: (metadata.dev(), metadata.ino()), size: metadata.len(), mode, uid, gid }
}

#[cfg(not(unix))]
fn stat_of(path: &Path, metadata: &Metadata) -> Stat {
    use std::hash::BuildHasher;
    let kind = if metadata.is_dir() { FileKind::Directory } else { FileKind::Regular };
    Stat { kind, id: (0, rustc_hash::FxBuildHasher.hash_one(path)), size: metadata.len(), mode: 0o755, uid: 0, gid: 0 }
}
