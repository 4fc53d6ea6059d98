//! `env`

use anyhow::Result;

use super::question::{Asked, Goal};
use super::{Status, repair};
use crate::options::{ensure_reachable, live_host};
use crate::output::{self, environment};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: environment::Format,
    #[command(flatten)]
    goal: Goal,
}

pub fn run(args: Args) -> Result<Status> {
    let shell = live_host()?;
    ensure_reachable(&shell, &args.goal.binaries)?;
    let Asked { host, request, project } = args.goal.on(shell.clone())?;
    let Some(resolution) = repair::resolve(&host, &request, None)? else { return Ok(Status::Broken) };
    let shell = project.map_or(shell.clone(), |project| project.completing(&shell));
    let text = environment::render(args.format, &shell, &resolution)?;
    resolution.create_views()?;
    output::print(&text)?;
    Ok(Status::Fine)
}
