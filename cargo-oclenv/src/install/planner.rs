//! Turns needs into a plan. The channel is asked only if something is missing.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use oclenv::rules::Survey;
use oclenv::sdk::catalog::Stack;
use oclenv::text::{list, quote};
use oclenv::{Host, Need, Request, Version};

use super::diagnosis::{self, Lack};
use super::index::IndexFiles;
use super::plan::{Bundle, Plan};
use super::receipt::Receipt;
use super::recipes::{self, Recipe, Runtime};
use super::solve::Solver;
use super::store::{Store, real};
use super::{Supply, cuda, manual, stored};
use crate::options::Stage;

/// What the user asked for.
pub struct Wish {
    pub needs: Vec<Need>,
    pub stage: Option<Stage>,
    pub runtime: Option<Runtime>,
    pub prefix: Option<PathBuf>,
}

struct Planner<'a> {
    survey: &'a Survey,
    platform: &'static str,
    /// The installs that this plan may add to, with their prefixes.
    earlier: Vec<(PathBuf, Receipt)>,
    elsewhere: Vec<(PathBuf, Receipt)>,
}

pub fn plan(host: &Host, wish: &Wish, supply: &Supply) -> Result<Plan> {
    let survey = &Survey::new(host, &Request { stages: Stage::stages(wish.stage), ..Request::new(wish.needs.clone()) });
    let store = Store::of(host)?;
    let chosen = wish.prefix.as_deref().map(real).transpose()?;
    let (earlier, elsewhere) = store.receipts()?.into_iter().partition(|(prefix, _)| match &chosen {
        Some(chosen) => prefix.starts_with(chosen),
        None => store.holds(prefix),
    });
    let planner = Planner { survey, platform: platform(host)?, earlier, elsewhere };
    let (lacks, beyond): (Vec<_>, Vec<_>) =
        diagnosis::lacks(survey, wish.runtime).into_iter().partition(Lack::is_on_offer);
    let why_unmet = |lack| format!("{lack}, and conda-forge's loader stops at OpenCL {}", diagnosis::OFFERED_LEVEL);
    let mut plan = Plan {
        schema: stored::SCHEMA,
        platform: planner.platform.into(),
        needs: wish.needs.iter().map(Need::to_string).collect(),
        stage: wish.stage,
        installs: planner.damaged().collect(),
        administrator: manual::for_administrator(survey, &lacks),
        vendor: Vec::new(),
        unmet: beyond.iter().map(why_unmet).chain(planner.damaged_elsewhere()).collect(),
    };
    let (of_cuda, others): (Vec<_>, Vec<_>) = lacks.iter().partition(|lack| lack.need.stack == Stack::Cuda);
    let mut recipes = planner.recipes(&others);
    recipes.retain(|recipe| !planner.was_followed(recipe));
    if !of_cuda.is_empty() || !recipes.is_empty() {
        let glibc = glibc_version(survey).context("conda-forge's packages need glibc, which this system lacks")?;
        let files = IndexFiles::get(planner.platform, &supply.channel, &supply.downloads)?;
        let solver = Solver::new(files.index()?, host, &glibc)?;
        let solved = recipes.iter().map(|recipe| (recipe.stack, planner.solve(&solver, recipe)));
        for (stack, bundle) in
            solved.chain((!of_cuda.is_empty()).then(|| (Stack::Cuda, planner.cuda(&solver, &of_cuda))))
        {
            match bundle {
                Ok(bundle) => {
                    plan.installs.retain(|damaged| damaged.name != bundle.name);
                    plan.installs.push(bundle);
                }
                Err(error) => plan.unmet.push(format!("{}: {error:#}", stack.name())),
            }
        }
    }
    plan.vendor = manual::with_vendors(&plan, survey, &lacks);
    Ok(plan)
}

impl Planner<'_> {
    /// One recipe for each install.
    fn recipes(&self, lacks: &[&Lack]) -> Vec<Recipe> {
        let mut recipes = Vec::<Recipe>::new();
        for recipe in lacks.iter().map(|lack| recipes::for_lack(lack, self.survey.request.stages, self.platform)) {
            match recipes.iter_mut().find(|earlier| earlier.name == recipe.name) {
                Some(earlier) => earlier.wanted.extend(recipe.wanted),
                None => recipes.push(recipe),
            }
        }
        recipes
    }

    /// The first CUDA release that suits the machine and that the channel can supply.
    fn cuda(&self, solver: &Solver, lacks: &[&Lack]) -> Result<Bundle> {
        let mut first_failure = None;
        for choice in cuda::choices(self.survey, solver)? {
            match self.solve(solver, &recipes::for_cuda(lacks, self.survey.request.stages, self.platform, &choice)) {
                Ok(bundle) => return Ok(bundle),
                Err(error) => _ = first_failure.get_or_insert(error.context(format!("for CUDA {}", choice.release))),
            }
        }
        Err(first_failure.unwrap_or(anyhow!("the channel has no such release")))
    }

    fn solve(&self, solver: &Solver, recipe: &Recipe) -> Result<Bundle> {
        let installed = self.earlier_bundle(recipe).map_or(&[][..], |bundle| &bundle.packages);
        let packages = solver.solve(&recipe.wanted, installed)?;
        let bundle = Bundle { name: recipe.name.clone(), stack: recipe.stack.name().into(), packages };
        bundle.validate().map(|()| bundle)
    }

    /// Whether an earlier install has these packages, so that what is still missing is not in them.
    fn was_followed(&self, recipe: &Recipe) -> bool {
        let elsewhere =
            self.elsewhere.iter().filter(|(prefix, it)| it.bundle.name == recipe.name && it.is_intact(prefix));
        self.earlier_bundle(recipe).into_iter().chain(elsewhere.map(|(_, receipt)| &receipt.bundle)).any(|bundle| {
            recipe.wanted.iter().filter(|wanted| !wanted.is_optional).all(|wanted| {
                let package = bundle.packages.iter().find(|package| package.name == wanted.name);
                package.and_then(|package| Version::find(&package.version)).is_some_and(|found| wanted.accepts(&found))
            })
        })
    }

    fn earlier_bundle(&self, recipe: &Recipe) -> Option<&Bundle> {
        self.earlier.iter().map(|(_, receipt)| &receipt.bundle).find(|bundle| bundle.name == recipe.name)
    }

    /// The earlier installs for these needs that have a damaged file or were moved. They are installed again.
    fn damaged(&self) -> impl Iterator<Item = Bundle> {
        self.damaged_among(&self.earlier).map(|(_, receipt)| receipt.bundle.clone())
    }

    /// A line about each such install that this plan's prefix does not cover.
    fn damaged_elsewhere(&self) -> impl Iterator<Item = String> {
        self.damaged_among(&self.elsewhere).map(|(prefix, receipt)| {
            let files = list(receipt.damaged(prefix).iter().map(|file| file.display().to_string()));
            let cause = if files.is_empty() { "it was moved".into() } else { format!("missing or changed: {files}") };
            format!("{} needs repair ({cause}). Repeat this with --prefix {}", receipt.bundle.name, quote(prefix))
        })
    }

    fn damaged_among<'a>(&'a self, installs: &'a [(PathBuf, Receipt)]) -> impl Iterator<Item = &'a (PathBuf, Receipt)> {
        let is_needed =
            |bundle: &Bundle| self.survey.request.needs.iter().any(|need| need.stack.name() == bundle.stack);
        installs.iter().filter(move |(prefix, it)| is_needed(&it.bundle) && !it.is_intact(prefix))
    }
}

/// Conda's name for this machine.
pub fn platform(host: &Host) -> Result<&'static str> {
    match host.arch().conventions().map(|known| known.name) {
        Some("x86_64") => Ok("linux-64"),
        Some("aarch64") => Ok("linux-aarch64"),
        _ => bail!("packages can be installed for x86_64 and aarch64, but not for {}", host.arch()),
    }
}

/// The newest symbol version of the C library, which is all that a package can ask of it.
pub fn glibc_version(survey: &Survey) -> Option<Version> {
    const LIBC: &str = "libc.so.6";
    let process = survey.loaders.start_linking([LIBC]);
    let nodes = process.objects[process.loaded(LIBC)?].elf.versions().defined();
    nodes.filter_map(|node| Version::find(node.strip_prefix("GLIBC_")?)).max()
}
