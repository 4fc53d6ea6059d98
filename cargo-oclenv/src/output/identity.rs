//! What a file is besides its contents, and would lose if another took its place.

use std::fs::File;
use std::io;
use std::path::Path;

/// Gives `new` the owner, group and mode of `old`, and tells whether it can then take its place with nothing lost.
#[cfg(target_os = "linux")]
pub fn hand_over(old: &File, new: &File) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let metadata = old.metadata()?;
    let is_alike = metadata.nlink() == 1
        && !has_attributes(old)
        && !has_attributes(new)
        && fchown(new, Some(metadata.uid()), Some(metadata.gid())).is_ok();
    new.set_permissions(if is_alike { metadata.permissions() } else { PermissionsExt::from_mode(0o600) })?;
    Ok(is_alike)
}

#[cfg(not(target_os = "linux"))]
pub fn hand_over(_old: &File, _new: &File) -> io::Result<bool> {
    Ok(false)
}

/// Whether it has an access control list or another extended attribute. SELinux labels every file by itself.
#[cfg(target_os = "linux")]
fn has_attributes(file: &File) -> bool {
    let mut names = vec![0u8; 64 << 10];
    // SAFETY: the descriptor is open for the whole call, and the buffer has that length.
    let length =
        unsafe { libc::flistxattr(std::os::fd::AsRawFd::as_raw_fd(file), names.as_mut_ptr().cast(), names.len()) };
    names.truncate(length.try_into().unwrap_or(0));
    names.split(|&byte| byte == 0).any(|name| !name.is_empty() && name != b"security.selinux")
}

/// Our own descriptor, if `path` names one as `/dev/stdout` does. Opening it anew would start at the top of a log.
#[cfg(target_os = "linux")]
pub fn descriptor_at(path: &Path) -> io::Result<Option<File>> {
    /// As many links as Linux follows in one path.
    const MAX_LINKS: usize = 40;
    let descriptors = Path::new("/proc/self/fd").canonicalize().unwrap_or_default();
    let follow = |link: &std::path::PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let mut links = std::iter::successors(Some(std::path::absolute(path)?), follow).take(MAX_LINKS);
    let entry = links.find(|link| link.with_file_name("").canonicalize().is_ok_and(|dir| dir == descriptors));
    let number = entry.filter(|entry| entry.is_symlink()).and_then(|entry| entry.file_name()?.to_str()?.parse().ok());
    // SAFETY: the descriptor is listed as open, and nothing closes it meanwhile.
    let borrowed = number.map(|number| unsafe { std::os::fd::BorrowedFd::borrow_raw(number) });
    borrowed.map(|descriptor| descriptor.try_clone_to_owned().map(File::from)).transpose()
}

#[cfg(not(target_os = "linux"))]
pub fn descriptor_at(_path: &Path) -> io::Result<Option<File>> {
    Ok(None)
}
