//! `snapshot`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use oclenv::rules::{Survey, why};
use oclenv::sdk::catalog::{LIBRARIES, Stack};
use oclenv::snapshot::Snapshot;
use oclenv::{Host, Need, Request, Stages};

use super::question::{Asked, Question};
use super::{Status, scan};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Write to FILE in place of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the names of the user and the machine where they occur
    #[arg(long)]
    keep_names: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args) -> Result<Status> {
    let Asked { host, request, .. } = args.question.ask()?;
    ensure!(!host.is_snapshot(), "a snapshot cannot be taken of another: copy the file");
    let questions = |host: &Host| ask_everything(host, &request);
    let mut snapshot = Snapshot::record(&host, &questions);
    if !args.keep_names {
        snapshot = snapshot.without_names(&host, &questions);
    }
    match args.output.filter(|path| path != Path::new("-")) {
        Some(path) => output::file::replace(&path, &snapshot.to_json())?,
        None => output::print(&snapshot.to_json())?,
    }
    Ok(Status::Fine)
}

/// Asks the user's question, and then all that `check`, `scan` and `why` ask about any known need.
fn ask_everything(host: &Host, own: &Request) -> Vec<String> {
    // A binary is otherwise let go as soon as it is judged.
    Survey::new(host, own).binaries().iter().for_each(|binary| _ = host.elf(&binary.path));
    let libraries = LIBRARIES.iter().map(|library| Need::library(library));
    // A version that nothing has makes the rules look at every copy.
    let unmeetable = Stack::ALL.map(|stack| format!("{}@999", stack.name()).parse().expect("a need"));
    let needs: Vec<_> = Stack::ALL.map(Need::stack).into_iter().chain(libraries).chain(unmeetable).collect();
    let mut requests = vec![own.clone()];
    for stages in [Stages::Both, Stages::Run] {
        let plain = Request { stages, linker: own.linker, ..Request::default() };
        requests.extend([Request { needs: needs.clone(), ..plain.clone() }, plain]);
    }
    let mut codes = Vec::new();
    for request in &requests {
        let survey = Survey::new(host, request);
        codes.extend(survey.judge().findings.iter().map(|finding| format!("{} {}", finding.severity, finding.code)));
        scan::json(&survey);
        for need in request.needs.iter().take(own.needs.len()).filter(|need| need.stack == Stack::Cuda) {
            scan::Cuda::of(&survey, need);
        }
    }
    let survey = Survey::new(host, &Request { linker: own.linker, ..Request::default() });
    for name in LIBRARIES.iter().map(|library| library.link_name).chain(["clGetPlatformIDs", "cuInit"]) {
        why::explain(&survey, name.as_ref(), None);
    }
    codes
}
