//! The running machine's users and groups, through the C library, so that LDAP and other NSS sources count.

use std::ffi::{CStr, CString, c_char, c_int};
use std::mem::MaybeUninit;
use std::ptr;

use super::users::{Account, Passwd, UNMAPPED};

/// The most groups that Linux lets a process have.
const MAX_GROUPS: usize = 65536;
/// The most room given to one entry. A group's holds the names of all its members.
const MAX_ENTRY: usize = 64 << 20;

pub(super) fn find(account: &Account) -> Option<Passwd> {
    let read = |entry: &libc::passwd| {
        // SAFETY: the name is a C string in the buffer that `entry` keeps alive.
        let name = unsafe { text(entry.pw_name) };
        Passwd { name, uid: entry.pw_uid, gid: entry.pw_gid }
    };
    match *account {
        Account::Named(name) => {
            let name = CString::new(name).ok()?;
            // SAFETY: the name outlives the call, and `entry` gives valid pointers and the buffer's length.
            entry(|to, room, size, found| unsafe { libc::getpwnam_r(name.as_ptr(), to, room, size, found) }, read)
        }
        Account::Id(uid) => {
            // SAFETY: `entry` gives valid pointers and the buffer's length.
            entry(|to, room, size, found| unsafe { libc::getpwuid_r(uid, to, room, size, found) }, read)
        }
    }
}

pub(super) fn group_name(gid: u32) -> Option<String> {
    entry(
        // SAFETY: `entry` gives valid pointers and the buffer's length.
        |to, room, size, found| unsafe { libc::getgrgid_r(gid, to, room, size, found) },
        // SAFETY: the name is a C string in the buffer that `entry` keeps alive.
        |group: &libc::group| unsafe { text(group.gr_name) },
    )
}

/// The groups that a new login would have.
pub(super) fn groups_of(name: &str, gid: u32) -> Vec<u32> {
    let Ok(name) = CString::new(name) else { return vec![gid] };
    let (mut groups, mut count) = (vec![gid; MAX_GROUPS], MAX_GROUPS as c_int);
    // SAFETY: the list has room for `count` groups.
    unsafe { libc::getgrouplist(name.as_ptr(), gid as _, groups.as_mut_ptr().cast(), &mut count) };
    groups.truncate(count as usize);
    groups
}

/// The supplementary groups that this process has.
pub(super) fn own_groups() -> Vec<u32> {
    let mut groups = vec![0; MAX_GROUPS];
    // SAFETY: the list has room for that many groups.
    let count = unsafe { libc::getgroups(MAX_GROUPS as c_int, groups.as_mut_ptr()) };
    groups.truncate(count.try_into().unwrap_or(0));
    groups.retain(|&group| group != UNMAPPED);
    groups
}

/// Calls one of the `get*_r` functions with a buffer that is large enough.
fn entry<E, T>(call: impl Fn(*mut E, *mut c_char, usize, *mut *mut E) -> c_int, read: impl Fn(&E) -> T) -> Option<T> {
    let mut room: Vec<c_char> = vec![0; 4096];
    loop {
        let (mut entry, mut found) = (MaybeUninit::uninit(), ptr::null_mut());
        match call(entry.as_mut_ptr(), room.as_mut_ptr(), room.len(), &mut found) {
            libc::ERANGE if room.len() < MAX_ENTRY => room.resize(room.len() * 4, 0),
            // SAFETY: `found` is null, or points to `entry`, which the call has filled in.
            _ => return unsafe { found.as_ref() }.map(read),
        }
    }
}

/// # Safety
/// `string` must point to a C string.
unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}
