//! What must work, as `check`, `snapshot` and `env` are told it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use oclenv::host::FileError;
use oclenv::{Host, Need, Request, Stages};

use crate::offer::env_command;
use crate::options::{HostOptions, LinkerOption, NeedParser, Stage};
use crate::project::{Project, Selection};

/// What must work, on whichever machine.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Goal {
    /// What must work, such as `opencl` or `opencl@2.0`. By default, what the binaries or the Cargo project need, or
    /// else whatever is installed
    #[arg(value_name = "NEED", value_parser = NeedParser)]
    needs: Vec<Need>,
    /// Require this stage, and leave the other aside
    #[arg(long = "for", value_name = "STAGE")]
    stage: Option<Stage>,
    /// A program or library that must run, or a directory of them. Can be repeated
    #[arg(long = "binary", value_name = "PATH")]
    pub binaries: Vec<PathBuf>,
    #[command(flatten)]
    linker: LinkerOption,
    #[command(flatten)]
    selection: Selection,
}

/// A goal, and the machine and account that it is about.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Question {
    /// Judge files and devices as this account would find them after logging in
    #[arg(long, value_name = "NAME", conflicts_with = "snapshot", display_order = 50)]
    user: Option<String>,
    #[command(flatten)]
    host: HostOptions,
    #[command(flatten)]
    goal: Goal,
}

pub struct Asked {
    /// In a project, with the variables that Cargo's configuration sets.
    pub host: Host,
    pub request: Request,
    pub project: Option<Project>,
}

impl Goal {
    pub fn on(self, host: Host) -> Result<Asked> {
        if let Some(path) = self.binaries.iter().find(|path| host.stat(path) == Err(FileError::Missing)) {
            bail!("{} {}", path.display(), FileError::Missing);
        }
        let stages = if self.needs.is_empty() && !self.binaries.is_empty() && self.stage.is_none() {
            Stages::Run
        } else {
            Stage::stages(self.stage)
        };
        ensure!(
            stages.runs() || self.binaries.is_empty(),
            "--binary judges how a file runs, so it cannot go with --for build"
        );
        let is_about_project = self.needs.is_empty() && self.binaries.is_empty() || self.selection.is_given();
        let project = if is_about_project { Project::find(&host, &self.selection)? } else { None };
        let mut request =
            Request { needs: self.needs, stages, binaries: self.binaries, linker: self.linker.kind(), cargo: None };
        project.iter().for_each(|project| project.add_to(&mut request));
        let host = project.as_ref().map_or(host, |project| project.host.clone());
        Ok(Asked { host, request, project })
    }
}

impl Question {
    /// Gives the command that repairs the environment for this same question.
    pub fn repair_command(&self) -> impl Fn() -> String + use<> {
        let Goal { needs, stage, binaries, linker, selection } = &self.goal;
        env_command(needs, binaries, *stage, linker.kind(), selection)
    }

    pub fn ask(self) -> Result<Asked> {
        let mut host = self.host.host()?;
        if let Some(name) = &self.user {
            host = host.with_user(name).with_context(|| format!("there is no user `{name}`"))?;
        }
        self.goal.on(host)
    }
}
