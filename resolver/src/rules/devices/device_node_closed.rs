//! `device-node-closed`

use std::path::PathBuf;

use super::nodes::{self, obstacles};
use super::{Kind, Runtime};
use crate::Host;
use crate::host::{Permissions, UNMAPPED};
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::sdk::gpus::Vendor;
use crate::text::{distinct, list, quote};

pub(super) const RULE: Rule = Rule {
    code: "device-node-closed",
    title: "The user may not open the GPU's device nodes",
    explanation: "\
A driver that cannot open its nodes loads and lists no device. AMD's needs `/dev/kfd` and a node in `/dev/dri`, Intel's
and Mesa's the latter, and NVIDIA's `/dev/nvidia*`. They usually belong to the group `render` or `video`.

A desktop opens them to whoever sits at it, so a program can work there and fail over SSH or as a service. `--user NAME`
asks about another account. A process gets its groups at login, so joining one changes nothing for a shell, a `tmux`
server or a service that is already running.",
    symptoms: symptom::NO_DEVICE,
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let finding = |runtime: Runtime| {
        let finding = closed_to(survey, runtime.kind, |message| runtime.lost(message))?;
        Some(finding.because(format!("so {} finds no GPU", runtime.name)))
    };
    Runtime::all(survey, program).into_iter().filter_map(finding).collect()
}

/// What this rule will find once the runtime of a maker's GPUs is installed.
pub fn foresee_closed_nodes(survey: &Survey, vendor: Vendor) -> Option<Finding> {
    let kind = [Kind::Nvidia, Kind::Rocm, Kind::Intel].into_iter().find(|kind| kind.vendor() == Some(vendor))?;
    closed_to(survey, kind, |message| Finding { code: RULE.code, ..Finding::warning(message) })
}

/// The finding about the nodes of this kind of runtime, which `start` makes from its message.
fn closed_to(survey: &Survey, kind: Kind, start: impl FnOnce(String) -> Finding) -> Option<Finding> {
    let host = &survey.host;
    let closed = Some(obstacles(survey, kind).closed).filter(|closed| !closed.is_empty())?;
    let files: Vec<_> = closed.iter().filter_map(|node| Some((node, host.permissions(node).ok()?))).collect();
    let describe = |(node, Permissions { stat, .. }): &(&PathBuf, Permissions)| {
        format!("{} has mode {:o} and the group {}", node.display(), stat.mode, group(host, stat.gid))
    };
    let (cause, fix) = remedy(host, &closed, files.iter().map(|(_, permissions)| permissions));
    let message = format!("the user `{}` may not open {}: {cause}", host.user().name, nodes::names(&closed));
    Some(start(message).with_evidence(files.iter().map(describe)).with_fixes([fix]))
}

/// Why the nodes are closed, and what opens them.
fn remedy<'a>(host: &Host, nodes: &[PathBuf], files: impl Iterator<Item = &'a Permissions>) -> (String, Fix) {
    let user = host.user();
    let files: Vec<_> = files.filter(|file| !file.admit(user)).collect();
    if files.is_empty() {
        let fix = Fix::advice("ask for a GPU when the job or container is started, as with Slurm's `--gres=gpu:1`");
        return ("a device cgroup or a security policy forbids it".into(), fix);
    }
    // Nobody should join root's group for the sake of a GPU.
    let way_in = |file: &&Permissions| file.groups_that_would_admit(user).into_iter().find(|&gid| gid != 0);
    let Some(gids) = files.iter().map(way_in).collect::<Option<Vec<_>>>().map(|gids| distinct(gids, |&gid| gid)) else {
        let advice = format!("give {} the group `render` and mode 660, with a udev rule", nodes::names(nodes));
        return ("no group but root's has access".into(), Fix::advice(advice).as_root());
    };
    let after_login = host.user_after_login().map(|user| user.groups).unwrap_or_default();
    let groups = |gids: &[u32]| list(gids.iter().map(|&gid| group(host, gid)));
    let to_join: Vec<_> = gids.iter().copied().filter(|gid| !after_login.contains(gid)).collect();
    let cause = format!("that takes the group {}", groups(&gids));
    let names: Option<Vec<_>> = to_join.iter().map(|&gid| host.group_name(gid)).collect();
    match names {
        _ if host.is_container() => {
            let option = |&gid: &u32| match gid {
                UNMAPPED => "--group-add keep-groups".into(),
                _ => format!("--group-add {gid}"),
            };
            let options = gids.iter().map(option).collect::<Vec<_>>().join(" ");
            (cause, Fix::advice(format!("start the container with `{options}`")))
        }
        Some(names) if names.is_empty() => {
            let fix = format!("log in again, or start a shell with `newgrp {}`", group_word(host, gids[0]));
            (format!("{cause}, which the account has and this session lacks"), Fix::advice(fix))
        }
        Some(names) => {
            let summary = format!("join {}, then log in again or restart the service", groups(&to_join));
            let command = format!("{}usermod -aG {} {}", fixes::sudo(host), quote(names.join(",")), quote(&user.name));
            (format!("{cause}, which the account is not in"), Fix::command(summary, command).as_root())
        }
        None => (cause, Fix::advice(format!("create the group {} and join it", groups(&to_join))).as_root()),
    }
}

fn group_word(host: &Host, gid: u32) -> String {
    host.group_name(gid).unwrap_or_else(|| gid.to_string())
}

fn group(host: &Host, gid: u32) -> String {
    format!("`{}`", group_word(host, gid))
}
