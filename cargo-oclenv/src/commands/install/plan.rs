//! `plan`

use anyhow::Result;
use indicatif::DecimalBytes;
use oclenv::Host;
use oclenv::text::shell_line;

use super::options::{SupplyOptions, WishOptions};
use crate::commands::Status;
use crate::install::plan::{Bundle, ManualStep, Plan, total_size};
use crate::install::planner;
use crate::options::Stage;
use crate::output::{self, BAD, DOUBTFUL, FAINT, HELPFUL, PLAIN, Page, STRONG};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wish: WishOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    supply: SupplyOptions,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    /// A lock file, for `install --plan`
    Json,
    /// A script that installs exactly these packages
    Shell,
}

pub fn run(args: Args) -> Result<Status> {
    let host = Host::live();
    let plan = planner::plan(&host, &args.wish.wish()?, &args.supply.supply(&host)?)?;
    match args.format {
        Format::Json => output::print_json(&plan)?,
        Format::Shell => output::print(script(&plan)?.as_bytes())?,
        Format::Human => {
            let mut page = Page::for_stdout();
            plan.installs.iter().for_each(|bundle| write_bundle(&mut page, bundle));
            if plan.installs.is_empty() && plan.unmet.is_empty() {
                page.line(format_args!("Nothing needs downloading. {}", how_to_use(&plan)));
            }
            write_remainder(&mut page, &plan);
            page.print()?;
        }
    }
    Ok(Status::broken_if(!plan.unmet.is_empty()))
}

pub fn how_to_use(plan: &Plan) -> String {
    let needs = shell_line(&plan.needs);
    let stage = if matches!(plan.stage, Some(Stage::Build)) { " --for build" } else { "" };
    format!("Use it with: {} run {needs}{stage} -- COMMAND", oclenv::own_command::words())
}

/// A table of the packages, those that are wanted for themselves first.
pub fn write_bundle(page: &mut Page, bundle: &Bundle) {
    page.put(STRONG, &bundle.name);
    page.line(format_args!(
        ": {}, {}",
        output::counted(bundle.packages.len(), "package"),
        DecimalBytes(total_size(&bundle.packages))
    ));
    let mut packages = Vec::from_iter(&bundle.packages);
    packages.sort_by_key(|package| (!package.requested, &package.name));
    let [name, version] = [0, 1].map(|at| packages.iter().map(|it| [&it.name, &it.version][at].len().min(40)).max());
    let (name, version) = (name.unwrap_or(0), version.unwrap_or(0));
    for package in packages {
        page.put(if package.requested { STRONG } else { PLAIN }, format_args!("  {:name$}", package.name));
        page.put(PLAIN, format_args!("  {:version$}  {:>9}", package.version, DecimalBytes(package.size).to_string()));
        page.put(FAINT, format_args!("  sha256:{:.12}  ", package.sha256));
        page.put(if package.needs_consent() { DOUBTFUL } else { PLAIN }, &package.licence);
        page.line(format_args!("  ({})", package.reason));
    }
    page.end();
}

/// What the plan leaves to others.
pub fn write_remainder(page: &mut Page, plan: &Plan) {
    for unmet in &plan.unmet {
        let mut lines = unmet.lines();
        page.put(BAD, "unmet").line(format_args!(": {}", lines.next().unwrap_or_default()));
        lines.for_each(|line| _ = page.line(format_args!("  {line}")));
    }
    for (who, step) in manual_steps(plan) {
        page.put(HELPFUL, who).line(format_args!(": {}", step.summary));
        if let Some(command) = &step.command {
            page.put(PLAIN, "        ").put(STRONG, command).end();
        }
    }
}

fn manual_steps(plan: &Plan) -> impl Iterator<Item = (&'static str, &ManualStep)> {
    let administrator = plan.administrator.iter().map(|step| ("for an administrator", step));
    administrator.chain(plan.vendor.iter().map(|step| ("with the vendor's installer", step)))
}

/// No line of JSON can end the quoted here-document, and the rest is comments.
fn script(plan: &Plan) -> Result<String> {
    let notes = manual_steps(plan).flat_map(|(who, step)| {
        [format!("Not run here, {who}: {}", step.summary)]
            .into_iter()
            .chain(step.command.iter().map(|it| format!("    {it}")))
    });
    let comments: String = notes.map(|note| format!("# {}\n", note.replace(char::is_control, " "))).collect();
    Ok(format!(
        "#!/bin/sh\n\
         # Installs exactly the packages below. Arguments, such as --accept-licence, go to `cargo oclenv install`.\n\
         {comments}exec cargo-oclenv install --yes --plan - \"$@\" <<'PLAN'\n{}\nPLAN\n",
        serde_json::to_string_pretty(plan)?
    ))
}
