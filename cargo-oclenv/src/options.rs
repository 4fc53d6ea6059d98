//! The options that several commands share.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use clap::{Args, ValueEnum};
use oclenv::rules::Survey;
use oclenv::search::linker::LinkerKind;
use oclenv::snapshot::{MAX_SIZE, Snapshot};
use oclenv::text::os;
use oclenv::{Host, Need, Request, Stages};

use crate::names::parse_need;

/// Which system to look at.
#[derive(Args, Default)]
pub struct HostOptions {
    /// Look at the system unpacked in DIR. Other paths are then inside it, and this shell's variables do not apply
    #[arg(long, value_name = "DIR", display_order = 50)]
    root: Option<PathBuf>,
    /// Look at the machine that `cargo oclenv snapshot` recorded in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "root", display_order = 50)]
    snapshot: Option<PathBuf>,
    /// Judge as if this variable were set
    #[arg(long = "env", value_name = "NAME=VALUE", display_order = 51)]
    #[arg(value_parser = OsStringValueParser::new().try_map(assignment))]
    variables: Vec<(OsString, OsString)>,
}

impl HostOptions {
    pub fn host(&self) -> Result<Host> {
        let changes = self.variables.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
        if let Some(file) = &self.snapshot {
            return Ok(read_snapshot(file)?.repaired(changes));
        }
        let host = match &self.root {
            Some(root) => Host::rooted(root).with_context(|| format!("cannot use {} as the root", root.display()))?,
            None => live_host()?,
        };
        Ok(if self.variables.is_empty() { host } else { host.with_variables(changes) })
    }
}

/// The machine that a file records.
pub fn read_snapshot(path: &Path) -> Result<Host> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_SIZE + 1).read_to_end(&mut bytes));
    let size = read.with_context(|| format!("cannot read {name}"))?;
    ensure!(size as u64 <= MAX_SIZE, "{name} is larger than a snapshot's limit of {} MiB", MAX_SIZE >> 20);
    Ok(Snapshot::from_json(&bytes).map_err(|error| anyhow!("{name} {error}"))?.into_host())
}

/// This machine, for the commands that model Linux's searches.
pub fn live_host() -> Result<Host> {
    ensure!(cfg!(target_os = "linux"), "this command works on Linux only");
    Ok(Host::live())
}

/// Refuses a file that cannot be looked at, for the commands that would not report it as a finding.
pub fn ensure_reachable(host: &Host, paths: &[PathBuf]) -> Result<()> {
    paths.iter().try_for_each(|path| host.stat(path).map(drop).map_err(|error| anyhow!("{} {error}", path.display())))
}

pub fn assignment(text: OsString) -> Result<(OsString, OsString), &'static str> {
    let bytes = text.as_encoded_bytes();
    let equals = bytes.iter().position(|&byte| byte == b'=').filter(|&at| at > 0).ok_or("expected NAME=VALUE")?;
    Ok((os(&bytes[..equals]), os(&bytes[equals + 1..])))
}

/// How to print a report.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// The value of `--for`.
#[derive(Clone, Copy, ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Build,
    Run,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Build => "build",
            Stage::Run => "run",
        }
    }

    /// Both stages, unless one is chosen.
    pub fn stages(chosen: Option<Stage>) -> Stages {
        match chosen {
            Some(Stage::Build) => Stages::Build,
            Some(Stage::Run) => Stages::Run,
            None => Stages::Both,
        }
    }
}

/// Which linker to model.
#[derive(Args)]
pub struct LinkerOption {
    /// Model this linker in place of the one that the compiler calls
    #[arg(long, value_name = "NAME", display_order = 40)]
    linker: Option<LinkerName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LinkerName {
    Bfd,
    Lld,
    Mold,
}

impl LinkerOption {
    pub fn kind(&self) -> Option<LinkerKind> {
        self.linker.map(|name| match name {
            LinkerName::Bfd => LinkerKind::Bfd,
            LinkerName::Lld => LinkerKind::Lld,
            LinkerName::Mold => LinkerKind::Mold,
        })
    }
}

/// Which system to look at, and with which linker.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct SurveyOptions {
    #[command(flatten)]
    linker: LinkerOption,
    #[command(flatten)]
    host: HostOptions,
}

impl SurveyOptions {
    /// A survey of whatever is installed.
    pub fn survey(&self) -> Result<Survey> {
        Ok(Survey::new(&self.host.host()?, &Request { linker: self.linker.kind(), ..Request::default() }))
    }
}

/// Parses a NEED, suggests a name for a mistyped one, and gives the names to shell completion.
#[derive(Clone)]
pub struct NeedParser;

impl TypedValueParser for NeedParser {
    type Value = Need;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<Need, clap::Error> {
        parse_need.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Need::names().into_iter().map(PossibleValue::new)))
    }
}
