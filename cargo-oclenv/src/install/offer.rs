//! Lets a report offer `install`, for the findings that say what is missing where it really is.

use oclenv::rules::{Part, Shortage, Survey};
use oclenv::sdk::catalog::Stack;
use oclenv::text::{distinct, shell_line};
use oclenv::{Finding, Fix, Need, Report, Request, Severity, Stages};

use super::diagnosis::{self, Gap, Lack};
use super::planner;
use super::recipes::Runtime;

pub fn offer_install(survey: &Survey, report: &mut Report) {
    // A note is about something that nobody asked for, unless it is about the headers of something that they did.
    let counts =
        |finding: &Finding, shortage: &Shortage| finding.severity > Severity::Note || shortage.part == Part::Toolkit;
    let shortages_of =
        |finding: &Finding| Vec::from_iter(finding.shortages().into_iter().filter(|it| counts(finding, it)));
    let all: Vec<_> = report.findings.iter().flat_map(shortages_of).collect();
    let host = &survey.host;
    if all.is_empty() || !host.is_live() || planner::platform(host).is_err() || planner::glibc_version(survey).is_none()
    {
        return;
    }
    for finding in &mut report.findings {
        if let Some(command) = command_for(survey, &shortages_of(finding), &all) {
            // Only a command that needs neither root nor a download is quicker.
            let place = finding.fixes.iter().take_while(|fix| fix.command.is_some() && !fix.needs_root).count();
            let fix = Fix::command("download what is missing into your home, and use it in this shell", command);
            finding.fixes.insert(place, fix);
        }
    }
}

/// The command that ends one finding's shortages. It supplies the others' too, so that all come from one toolkit.
fn command_for(survey: &Survey, own: &[Shortage], all: &[Shortage]) -> Option<String> {
    let (host, request) = (&survey.host, &survey.request);
    let (runtime, runtime_option) = match own.first()?.part {
        Part::CpuDriver => (Some(Runtime::Pocl), " --runtime pocl"),
        Part::IntelCpuDriver if planner::platform(host).ok()? != "linux-64" => return None,
        Part::IntelCpuDriver => (Some(Runtime::Intel), " --runtime intel"),
        Part::Libraries | Part::Toolkit => (None, ""),
    };
    let needs = compatible(request.needs.iter().chain(own.iter().chain(all).map(|shortage| &shortage.need)));
    let mut lacks =
        diagnosis::lacks(&Survey::new(host, &Request { needs, binaries: Vec::new(), ..request.clone() }), runtime);
    lacks.retain(|lack| lack.is_on_offer() && (lacks_libraries(lack) || own.iter().any(|it| is_ended_with(it, lack))));
    lacks.iter().find(|lack| own.iter().any(|shortage| is_ended_with(shortage, lack)))?;

    let stage = match request.stages {
        Stages::Build => " --for build",
        Stages::Run => " --for run",
        Stages::Both => "",
    };
    let needs = shell_line(lacks.iter().map(|lack| lack.need.to_string()));
    let unset: String = overriding_variables(survey, &lacks).iter().map(|name| format!("unset {name} && ")).collect();
    let us = oclenv::own_command::words();
    Some(format!("{unset}{us} install {needs}{stage}{runtime_option} && eval \"$({us} env {needs}{stage})\""))
}

/// The needs without those that an earlier one covers or contradicts.
fn compatible<'a>(needs: impl Iterator<Item = &'a Need>) -> Vec<Need> {
    let mut kept = Vec::<Need>::new();
    for need in needs {
        if !kept.iter().any(|earlier| covers(earlier, need) || earlier.conflicts_with(need)) {
            kept.retain(|earlier| !covers(need, earlier));
            kept.push(need.clone().stated());
        }
    }
    kept
}

/// Whether what meets `need` plainly meets `other`.
fn covers(need: &Need, other: &Need) -> bool {
    need.name() == other.name() && (!other.has_version() || need.to_string() == other.to_string())
}

fn is_ended_with(shortage: &Shortage, lack: &Lack) -> bool {
    covers(&lack.need, &shortage.need) && (lacks_libraries(lack) || shortage.part == Part::Toolkit)
}

fn lacks_libraries(lack: &Lack) -> bool {
    lack.gaps.iter().any(|gap| matches!(gap, Gap::Library | Gap::Driver(_)))
}

/// The root variables that would keep `install` and `env` from choosing a new toolkit.
fn overriding_variables(survey: &Survey, lacks: &[Lack]) -> Vec<&'static str> {
    let needs = lacks.iter().map(|lack| &lack.need);
    let of_toolkits = needs.filter(|need| need.stack != Stack::OpenCl && !need.linked_library().is_packaged_apart());
    let variables = of_toolkits.flat_map(|need| survey.inventory().root_variables(need.stack));
    distinct(variables.map(|variable| variable.name), |name| *name)
}
