//! `plan`, `install` and `uninstall`, in a build that lacks them.

use std::ffi::OsString;

use anyhow::{Result, bail};

use super::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(hide = true, aliases = ["plan", "uninstall"], disable_help_flag = true)]
    Install {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let reason = match cfg!(target_os = "linux") {
            true => "it was built without the feature `installer`, which is on by default",
            false => "they work on Linux alone",
        };
        bail!("this build has no `plan`, `install` or `uninstall`: {reason}")
    }
}
