//! `container`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use oclenv::container::{self, Engine, Image};
use oclenv::text::{quote, shell_line};
use oclenv::{Need, Report, Request, Stages};

use super::{Status, repair};
use crate::options::{Format, NeedParser, assignment, live_host};
use crate::output::{self, Page, container as render, findings};

#[derive(clap::Args)]
pub struct Args {
    /// What must work in the container. By default, whatever runs on this host
    #[arg(value_name = "NEED", value_parser = NeedParser)]
    needs: Vec<Need>,
    /// What will start the container. `cdi` prints a spec in place of arguments
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(engine_named))]
    runtime: Engine,
    /// Fit the arguments to the image that is unpacked in DIR, and judge it as it will be with them
    #[arg(long, value_name = "DIR")]
    image: Option<PathBuf>,
    /// A variable that the image sets, such as its LD_LIBRARY_PATH. Can be repeated
    #[arg(long = "image-env", value_name = "NAME=VALUE", requires = "image")]
    #[arg(value_parser = OsStringValueParser::new().try_map(assignment))]
    image_variables: Vec<(OsString, OsString)>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Status> {
    let host = live_host()?;
    let engine = args.runtime;
    let image = args.image.as_ref().map(|dir| open(dir, &args.image_variables)).transpose()?;
    let mut request = Request { needs: args.needs, stages: Stages::Run, ..Request::default() };
    if request.needs.is_empty() {
        let runs = |need: &Need| {
            let alone = Request { needs: vec![need.clone()], ..request.clone() };
            oclenv::resolve::resolve(&host.hasty(), &alone).unmet.is_empty()
        };
        request.needs = oclenv::sdk::catalog::Stack::ALL.into_iter().map(Need::stack).filter(runs).collect();
    }
    if request.needs.is_empty() {
        let us = oclenv::own_command::words();
        output::complain(format_args!("no GPU stack runs on this host. To see why, name one: {us} check opencl"));
        return Ok(Status::Broken);
    }
    let Some(resolution) = repair::resolve(&host, &request, Some(Stages::Run))? else { return Ok(Status::Broken) };
    let passage = container::plan(&resolution, engine, image.as_ref());
    let unjudged = Report::default();
    let report = passage.report.as_ref().unwrap_or(&unjudged);
    let arguments = render::arguments(engine, &passage, image.as_ref())?;
    passage.create_views(&host)?;
    if args.format == Format::Json && engine != Engine::Cdi {
        let mut json = findings::json(&report.findings);
        json["arguments"] = arguments.iter().map(output::lossy).collect();
        json["binds"] = render::mounts(&passage)?;
        output::print_json(&json)?;
        return Ok(Status::broken_if(report.has_errors()));
    }
    let mut page = Page::for_stderr();
    findings::write(&mut page, &report.findings);
    if image.is_none() {
        page.note("no image was checked. With --image DIR, only what it lacks is brought in");
    }
    page.print_to_stderr();
    match engine {
        Engine::Cdi => output::print_json(&render::cdi(&passage)?)?,
        _ => output::print((shell_line(&arguments) + "\n").as_bytes())?,
    }
    Ok(Status::broken_if(report.has_errors()))
}

fn engine_named(name: String) -> Result<Engine> {
    Engine::ALL.into_iter().find(|engine| engine.name() == name).context("no such runtime")
}

fn open(dir: &Path, variables: &[(OsString, OsString)]) -> Result<Image> {
    if !dir.is_dir() {
        let name = quote(dir);
        bail!(
            "{} is not a directory. Unpack a packed image with `apptainer build --sandbox DIR {name}` or \
             `docker export $(docker create {name}) | tar -x -C DIR`. Or leave --image out, and run \
             `cargo oclenv check` inside the container",
            dir.display()
        );
    }
    let image = Image::open(dir, variables).with_context(|| format!("cannot read the image {}", dir.display()))?;
    ensure!(image.has_system(), "{} is not the root of an image: it has no usr, lib or bin", dir.display());
    Ok(image)
}
