//! `install`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use oclenv::sdk::catalog::Stack;
use oclenv::text::list;
use oclenv::{Host, Stages};

use super::consent::Consent;
use super::options::{SupplyOptions, WishOptions};
use super::plan::{how_to_use, write_bundle, write_remainder};
use crate::commands::Status;
use crate::install::Supply;
use crate::install::plan::{Bundle, Plan};
use crate::install::planner::{self, Wish};
use crate::install::prefix::{Prefix, occupant};
use crate::install::proof;
use crate::install::recipes::Runtime;
use crate::install::store::Store;
use crate::output::{BAD, DOUBTFUL, GOOD, Page, say};

const STAYS: &str = "What was installed stays";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wish: WishOptions,
    /// Install exactly what `plan --format json` saved in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "WishOptions")]
    plan: Option<PathBuf>,
    /// Install in DIR, which must be empty or new
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Only download the packages, for a later `install --offline`
    #[arg(long, conflicts_with_all = ["prefix", "offline"])]
    download_only: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    supply: SupplyOptions,
}

struct Installer<'a> {
    args: &'a Args,
    host: Host,
    store: Store,
    supply: Supply,
}

pub fn run(args: Args) -> Result<Status> {
    let host = Host::live();
    let installer = Installer { args: &args, store: Store::of(&host)?, supply: args.supply.supply(&host)?, host };
    installer.store.keep_out(&installer.supply.downloads.dir, args.prefix.as_deref())?;
    let wish = args.plan.is_none().then(|| args.wish.wish()).transpose()?;
    let wish = wish.map(|wish| Wish { prefix: args.prefix.clone(), ..wish });
    let mut plan = match (&wish, &args.plan) {
        (Some(wish), _) => planner::plan(&installer.host, wish, &installer.supply)?,
        (None, file) => Plan::read(&file.clone().unwrap_or_default())?,
    };
    if args.download_only {
        return installer.download(&plan);
    }
    let mut failed = installer.install(&plan)?;
    // Files cannot tell that a driver has no device, as Mesa's often has not.
    let is_all_opencl = |wish: &Wish| wish.needs.iter().all(|need| need.stack == Stack::OpenCl);
    if let Some(wish) =
        wish.filter(|wish| failed.contains(&Stages::Run) && is_all_opencl(wish) && wish.runtime.is_none())
    {
        let wish = Wish { runtime: Some(Runtime::Pocl), ..wish };
        let second = planner::plan(&Host::live(), &wish, &installer.supply)?;
        if !second.installs.is_empty() {
            say("No OpenCL driver here ran a kernel, so one for the processor is needed.");
            failed = installer.install(&second)?;
            plan = second;
        }
    }
    let mut page = Page::for_stderr();
    write_remainder(&mut page, &plan);
    let needs = list(plan.needs.iter().map(String::as_str));
    match failed[..] {
        [] if plan.unmet.is_empty() => match proof::shortfall(&plan.request()?) {
            None => page.put(GOOD, "ok").line(format_args!(": ready for {needs}. {}", how_to_use(&plan))),
            Some(shortfall) => page.put(DOUBTFUL, "in part").line(format_args!(": {shortfall}. {}", how_to_use(&plan))),
        },
        [Stages::Run] => page.put(BAD, "failed").line(format_args!(": running does not work for {needs}. {STAYS}")),
        [Stages::Build] => page.put(BAD, "failed").line(format_args!(": building does not work for {needs}. {STAYS}")),
        _ => page.put(BAD, "failed").line(format_args!(": the plan does not work for {needs}. {STAYS}")),
    };
    page.print_to_stderr();
    Ok(Status::broken_if(!failed.is_empty() || !plan.unmet.is_empty()))
}

impl Installer<'_> {
    /// Carries a plan out, and returns the stages that still fail.
    fn install(&self, plan: &Plan) -> Result<Vec<Stages>> {
        let platform = planner::platform(&self.host)?;
        ensure!(plan.platform == platform, "the plan is for {}, and this machine is {platform}", plan.platform);
        let (mut targets, mut pending) = (Vec::new(), Vec::new());
        for bundle in &plan.installs {
            let prefix = self.store.prefix_for(&bundle.name, self.args.prefix.as_deref(), plan.installs.len() == 1)?;
            let old = occupant(&self.store, &prefix, &bundle.name)?;
            let damaged = list(old.iter().flat_map(|old| old.damaged(&prefix)).map(|file| file.display().to_string()));
            if !damaged.is_empty() {
                say(format_args!("{} needs repair. Missing or changed: {damaged}", prefix.display()));
            }
            pending.extend((!old.is_some_and(|old| old.already_has(bundle, &prefix))).then_some(bundle));
            targets.push((bundle, prefix));
        }
        self.propose(&pending)?;
        if plan.installs.is_empty() && plan.unmet.is_empty() {
            say("Nothing needs downloading.");
        }
        for (bundle, prefix) in &targets {
            Prefix::lock(prefix)?.install(bundle, &self.supply, &self.store)?;
            say(format_args!("{} is installed in {}", bundle.name, prefix.display()));
        }
        proof::prove(&plan.request()?, &self.store, !pending.is_empty())
    }

    fn download(&self, plan: &Plan) -> Result<Status> {
        self.propose(&Vec::from_iter(&plan.installs))?;
        for bundle in &plan.installs {
            self.supply.with_each(&bundle.name, &bundle.packages, |_, _| Ok(()))?;
        }
        let mut page = Page::for_stderr();
        write_remainder(&mut page, plan);
        page.line(format_args!("The packages are in {}", self.supply.downloads.dir.display())).print_to_stderr();
        Ok(Status::broken_if(!plan.unmet.is_empty()))
    }

    fn propose(&self, bundles: &[&Bundle]) -> Result<()> {
        if bundles.is_empty() {
            return Ok(());
        }
        let mut page = Page::for_stderr();
        bundles.iter().for_each(|bundle| write_bundle(&mut page, bundle));
        page.print_to_stderr();
        self.args.consent.obtain(&Vec::from_iter(bundles.iter().flat_map(|bundle| &bundle.packages)))
    }
}
