//! `check`

use std::time::Duration;

use anyhow::{Result, ensure};
use oclenv::Need;
use oclenv::rules::Survey;
use oclenv::sdk::catalog::Stack;
use oclenv::text::distinct;
use serde_json::Value;

use super::Status;
use super::question::{Asked, Question};
use super::scan::{Cuda, OpenCl};
use super::verdict::Verdict;
use crate::output::ci::{CiReport, ReportFormat};
use crate::output::{self, Page, findings, probes};
use crate::probe;
use crate::project::{Policy, Project};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// Also load each driver in a child process, and run a small kernel on each device
    #[arg(long, conflicts_with_all = ["root", "user", "snapshot"])]
    probe: bool,
    /// How long one call into a driver may take
    #[arg(long, value_name = "SECONDS", requires = "probe", default_value_t = probe::TIME_LIMIT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    probe_timeout: u64,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    #[command(flatten)]
    policy: Policy,
}

pub fn run(args: Args) -> Result<Status> {
    let repair = args.question.repair_command();
    let Asked { host, request, project } = args.question.ask()?;
    ensure!(request.stages.runs() || !args.probe, "--probe runs drivers, so it cannot go with --for build");
    // The process is about to end, which unmaps every library faster than dropping them does.
    let survey = &*Box::leak(Box::new(Survey::new(&host, &request)));
    let (mut report, probed) = match args.probe {
        true => probe::judge(survey, Duration::from_secs(args.probe_timeout))
            .map(|(report, probed)| (report, Some(probed)))?,
        false => (survey.judge(), None),
    };
    oclenv::resolve::offer_repair(survey, &mut report, repair);
    crate::offer::offer_install(survey, &mut report);
    project.iter().for_each(|project| project.locate(&mut report));
    let policy = project.as_ref().map(|project| project.policy.clone()).unwrap_or_default();
    policy.overridden_by(&args.policy).apply(&mut report);
    let needs = distinct([survey.build_needs(), survey.run_needs()].concat(), Need::to_string);
    let has_summaries = request.binaries.is_empty() && survey.judges_building() == request.stages.builds();
    let opencl = needs
        .iter()
        .find(|need| need.name() == "opencl")
        .filter(|_| has_summaries)
        .map(|need| OpenCl::of(survey, need));
    let verdict = Verdict::new(survey, &report, &needs, project.is_some());
    let ci = || {
        let mut page = Page::plain();
        verdict.write(&mut page);
        CiReport { findings: &report.findings, verdict: page.first_line().to_owned() }
    };
    match args.format {
        ReportFormat::Github => ci().print_github()?,
        ReportFormat::Sarif => ci().print_sarif()?,
        ReportFormat::Junit => ci().print_junit()?,
        ReportFormat::Markdown => ci().print_markdown()?,
        ReportFormat::Json => {
            let mut json = findings::json(&report.findings);
            json["needs"] = Value::from_iter(needs.iter().map(Need::to_string));
            json["not_judged"] = verdict.omitted().into();
            json["project"] = project.as_ref().map(Project::json).into();
            json["opencl_level"] =
                opencl.and_then(|opencl| opencl.agreed_level()).map(|level| level.to_string()).into();
            if let Some(probed) = &probed {
                json["probes"] = probes::json(probed);
            }
            output::print_json(&json)?;
        }
        ReportFormat::Human => {
            let mut page = Page::for_stdout();
            findings::write(&mut page, &report.findings);
            if let Some(opencl) = opencl.filter(|_| !report.has_errors()) {
                opencl.write_summary(&mut page);
            }
            let cuda = needs.iter().find(|need| need.stack == Stack::Cuda);
            if let Some(need) = cuda.filter(|_| has_summaries && !report.has_errors()) {
                Cuda::of(survey, need).write_summary(&mut page);
            }
            if let Some(probed) = &probed {
                probes::write(&mut page, probed);
            }
            verdict.write(&mut page);
            page.print()?;
        }
    }
    output::mention_gaps(&host);
    if report.is_unsure {
        output::complain("the snapshot cannot answer this. Record it again, with the same needs and binaries");
        return Ok(Status::Failed);
    }
    Ok(verdict.status())
}
