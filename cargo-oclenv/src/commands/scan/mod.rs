//! `scan`

mod cuda;
mod gpus;
mod installs;
mod opencl;
mod sycl;

use std::fmt::Display;

use anyhow::Result;
use oclenv::Need;
use oclenv::rules::Survey;
use oclenv::sdk::catalog::Stack;
use serde_json::json;

pub use cuda::Cuda;
pub use opencl::OpenCl;

use super::Status;
use crate::options::{Format, SurveyOptions};
use crate::output::{self, FAINT, PLAIN, Page, SCHEMA};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    system: SurveyOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let survey = args.system.survey()?;
    match args.format {
        Format::Json => output::print_json(&json(&survey))?,
        Format::Human => {
            let (opencl, cuda) = stacks(&survey);
            let mut page = Page::for_stdout();
            gpus::write(&mut page, &survey);
            installs::write(page.end(), &survey);
            sycl::write(&mut page, &survey);
            opencl.write(page.end());
            cuda.write(&mut page);
            page.print()?;
        }
    }
    output::mention_gaps(&survey.host);
    Ok(Status::Fine)
}

fn stacks(survey: &Survey) -> (OpenCl<'_>, Cuda) {
    let opencl = survey.with_tools_asked_meanwhile(|| OpenCl::of(survey, &Need::stack(Stack::OpenCl)));
    let cuda = Cuda::of(survey, &Need::stack(Stack::Cuda));
    (opencl, cuda)
}

pub fn json(survey: &Survey) -> serde_json::Value {
    let (opencl, cuda) = stacks(survey);
    json!({"schema": SCHEMA, "gpus": gpus::json(survey), "installs": installs::json(survey), "sycl": sycl::json(survey), "opencl": opencl.json(), "cuda": cuda.json()})
}

fn row(page: &mut Page, label: &str, what: impl Display, detail: impl Display) {
    page.put(PLAIN, format_args!("  {label:8} {what}  ")).put(FAINT, format_args!("({detail})")).end();
}
