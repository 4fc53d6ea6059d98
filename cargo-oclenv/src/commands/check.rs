//! `check`

use std::time::Duration;

use anyhow::{Result, ensure};
use oclenv::rules::Survey;
use oclenv::sdk::catalog::Stack;
use oclenv::text::{distinct, list};
use oclenv::{Need, Report, Request, Stages};
use serde_json::Value;

use super::Status;
use super::question::{Asked, Question};
use super::scan::{Cuda, OpenCl};
use crate::output::ci::{CiReport, ReportFormat};
use crate::output::{self, BAD, FAINT, GOOD, Page, findings, probes};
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
    oclenv::resolve::offer_repair(survey, &mut report, &repair);
    crate::offer::offer_install(survey, &mut report);
    project.iter().for_each(|project| project.locate(&mut report));
    let policy = project.as_ref().map(|project| project.policy.clone()).unwrap_or_default();
    policy.overridden_by(&args.policy).apply(&mut report);
    let needs = distinct([survey.build_needs(), survey.run_needs()].concat(), Need::to_string);
    let opencl = needs
        .iter()
        .find(|need| need.name() == "opencl")
        .filter(|_| request.binaries.is_empty())
        .map(|need| OpenCl::of(survey, need));
    let ci = || {
        let mut page = Page::plain();
        write_verdict(&mut page, &report, &needs, &request, project.is_some());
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
            if let Some(need) = cuda.filter(|_| request.binaries.is_empty() && !report.has_errors()) {
                Cuda::of(survey, need).write_summary(&mut page);
            }
            if let Some(probed) = &probed {
                probes::write(&mut page, probed);
            }
            write_verdict(&mut page, &report, &needs, &request, project.is_some());
            page.print()?;
        }
    }
    output::mention_gaps(&host);
    Ok(if report.is_unsure { unsure() } else { Status::broken_if(report.has_errors()) })
}

fn unsure() -> Status {
    output::complain("the snapshot cannot answer this. Record it again, with the same needs and binaries");
    Status::Failed
}

fn write_verdict(page: &mut Page, report: &Report, needs: &[Need], request: &Request, is_in_project: bool) {
    let binaries = (!request.binaries.is_empty()).then(|| output::counted(report.binaries, "ELF file"));
    let crates = request.cargo.iter().flat_map(|cargo| &cargo.crates).map(ToString::to_string);
    let mut subjects = list(crates.chain(needs.iter().map(Need::to_string)).chain(binaries));
    if subjects.is_empty() && !report.findings.is_empty() {
        subjects = "the project".into();
    }
    let stage = match request.stages {
        Stages::Build => " for building",
        Stages::Run => " for running",
        Stages::Both => "",
    };
    if subjects.is_empty() {
        page.put(GOOD, "ok").line(format_args!(": nothing was checked, since no GPU stack is set up{stage}"));
        page.line(match is_in_project {
            true => "This project states no needs. Put `needs = [\"opencl\"]` under [package.metadata.oclenv] to require one",
            false => "To require one, name it: cargo oclenv check opencl",
        });
        return;
    }
    let (style, word) = match report.has_errors() {
        true => (BAD, "failed"),
        false if report.is_unsure => (output::DOUBTFUL, "unknown"),
        false => (GOOD, "ok"),
    };
    page.put(style, word).line(format_args!(": checked {subjects}{stage}: {}", findings::tally(report)));
    if let Some(first) = report.findings.first() {
        page.put(FAINT, format_args!("For the manual of a finding: cargo oclenv explain {}", first.code)).end();
    }
}
