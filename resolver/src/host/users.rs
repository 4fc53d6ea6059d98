//! The user who is judged, and the devices that open for that user.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

#[cfg(target_os = "linux")]
use super::accounts;
use super::disk::Disk;
use super::tape::ACCOUNTS;
use super::{FileError, Host, Permissions};
use crate::memo::Memo;

/// What a user namespace shows in place of any ID that it has no mapping for.
pub const UNMAPPED: u32 = 65534;

/// Files by which container runtimes give themselves away.
const CONTAINER_MARKS: [&str; 4] =
    ["/.dockerenv", "/run/.containerenv", "/.singularity.d", "/run/secrets/kubernetes.io"];

#[derive(Default)]
pub(super) struct Answers {
    own: OnceLock<User>,
    permissions: Memo<OsString, Result<Permissions, FileError>>,
    opens: Memo<OsString, bool>,
}

/// An account, with the groups that its programs have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    /// Its name, or its number if it has none.
    pub name: String,
    /// Its number.
    pub uid: u32,
    /// Its primary group and all others.
    pub groups: Vec<u32>,
}

/// An account, as `/etc/passwd` has it.
pub(super) struct Passwd {
    pub name: String,
    pub uid: u32,
    /// Its primary group.
    pub gid: u32,
}

/// What an account is looked up by.
pub(super) enum Account<'a> {
    Named(&'a str),
    Id(u32),
}

impl Host {
    /// The same machine as this account sees it after logging in, or `None` if there is no such name or number.
    /// Files and devices are judged by their permissions. The variables stay.
    pub fn with_user(&self, name: &str) -> Option<Host> {
        let user = self.login(&Account::Named(name)).or_else(|| self.login(&Account::Id(name.parse().ok()?)))?;
        let disk = Disk::new(self.root().map(Path::to_owned)).seen_by(user);
        let (files, system, users) = Default::default();
        Some(Host { disk: Arc::new(disk), files, system, users, ..self.clone() })
    }

    /// The user who is judged: the chosen account, or else this process's with the groups that it has now.
    pub fn user(&self) -> &User {
        let ask = || {
            self.disk.user().cloned().unwrap_or_else(|| {
                let own = self.identity();
                let name = self.account(&Account::Id(own.uid)).map_or(own.uid.to_string(), |account| account.name);
                let groups = [own.gid].into_iter();
                #[cfg(target_os = "linux")]
                let groups = groups.chain(accounts::own_groups());
                User { name, uid: own.uid, groups: groups.collect() }
            })
        };
        let nobody = || User { name: UNMAPPED.to_string(), uid: UNMAPPED, groups: Vec::new() };
        self.users.own.get_or_init(|| self.disk.tape.answer(ACCOUNTS, "(now)", ask).unwrap_or_else(nobody))
    }

    /// That user as a new login would be.
    pub fn user_after_login(&self) -> Option<User> {
        self.disk.tape.answer(ACCOUNTS, "(after login)", || self.login(&Account::Id(self.user().uid)))?
    }

    /// A group's name.
    pub fn group_name(&self, gid: u32) -> Option<String> {
        self.disk.tape.answer(ACCOUNTS, gid.to_string(), || self.look_up_group(gid))?
    }

    fn look_up_group(&self, gid: u32) -> Option<String> {
        #[cfg(target_os = "linux")]
        if self.is_live() {
            return accounts::group_name(gid);
        }
        self.table("/etc/group").into_iter().find(|row| number(row, 2) == Some(gid))?.into_iter().next()
    }

    /// Who may use a file.
    pub fn permissions(&self, path: &Path) -> Result<Permissions, FileError> {
        let ask = || self.disk.permissions(&self.absolute(path));
        self.users.permissions.get_or(path.as_os_str(), || self.disk.tape.about_file("permissions", path, ask))
    }

    /// Whether the user may open a device to read and write. It is not opened. For this process the kernel is asked,
    /// which also knows the limits of a container or a batch job.
    pub fn may_open(&self, device: &Path) -> bool {
        let ask = || match self.is_live() && self.disk.user().is_none() {
            true => self.disk.kernel_allows(device, super::permissions::READ_WRITE),
            false => self.permissions(device).is_ok_and(|file| self.user().uid == 0 || file.admit(self.user())),
        };
        self.users.opens.get_or(device.as_os_str(), || self.disk.tape.answer("opens", device, ask) == Some(true))
    }

    /// Whether this process could make `dir` and write in it. Unknown for another system or another account.
    pub fn may_fill(&self, dir: &Path) -> Option<bool> {
        (self.root().is_none() && self.disk.user().is_none()).then_some(())?;
        let dir = self.absolute(dir);
        self.disk.tape.answer("fillable", &dir, || self.kernel_lets_fill(&dir))
    }

    fn kernel_lets_fill(&self, dir: &Path) -> bool {
        use super::permissions::{SEARCH, WRITE};
        let nearest = dir.ancestors().find(|path| self.exists(path) || self.link_target(path).is_some()).unwrap_or(dir);
        // `access` tells root that it may write in the kernel's own file systems, where nobody can make a file.
        let is_in = |top: &&str| nearest.starts_with(top) && self.real_path(nearest).starts_with(top);
        !["/proc", "/sys"].iter().any(is_in) && self.is_dir(nearest) && self.disk.kernel_allows(nearest, WRITE | SEARCH)
    }

    /// Whether this is the inside of a container.
    pub fn is_container(&self) -> bool {
        CONTAINER_MARKS.iter().any(|mark| self.exists(mark))
    }

    fn login(&self, account: &Account) -> Option<User> {
        let Passwd { name, uid, gid } = self.account(account)?;
        #[cfg(target_os = "linux")]
        if self.is_live() {
            return Some(User { groups: accounts::groups_of(&name, gid), name, uid });
        }
        let has_member = |row: &&Vec<String>| row.get(3).is_some_and(|names| names.split(',').any(|n| n == name));
        let table = self.table("/etc/group");
        let groups = [gid].into_iter().chain(table.iter().filter(has_member).filter_map(|row| number(row, 2)));
        Some(User { groups: groups.collect(), name, uid })
    }

    fn account(&self, account: &Account) -> Option<Passwd> {
        #[cfg(target_os = "linux")]
        if self.is_live() {
            return accounts::find(account);
        }
        let table = self.table("/etc/passwd");
        let mut accounts = table
            .iter()
            .filter_map(|row| Some(Passwd { name: row[0].clone(), uid: number(row, 2)?, gid: number(row, 3)? }));
        accounts.find(|Passwd { name, uid, .. }| match account {
            Account::Named(wanted) => name == wanted,
            Account::Id(wanted) => uid == wanted,
        })
    }

    fn table(&self, file: &str) -> Vec<Vec<String>> {
        let text = self.text(file).unwrap_or_default();
        text.lines().map(|line| line.trim().split(':').map(str::to_owned).collect()).collect()
    }
}

fn number(row: &[String], column: usize) -> Option<u32> {
    row.get(column)?.parse().ok()
}
