//! `diff`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use oclenv::snapshot::{self, Difference, Profile, Topic};
use oclenv::text::list;
use serde_json::{Value, json};

use super::Status;
use crate::options::{Format, read_snapshot};
use crate::output::{self, BAD, DOUBTFUL, FAINT, GOOD, PLAIN, Page, SCHEMA, STRONG, lossy};

#[derive(clap::Args)]
pub struct Args {
    /// Two or more snapshots. A directory stands for the `.json` files in it
    #[arg(value_name = "SNAPSHOT", required = true)]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Equal machines, and how they differ from the largest such group.
struct Group {
    names: Vec<String>,
    differences: Vec<Difference>,
}

pub fn run(args: Args) -> Result<Status> {
    let files = args.paths.iter().cloned().map(files_at).collect::<Result<Vec<_>>>()?.concat();
    ensure!(files.len() > 1, "it takes two or more snapshots to compare");
    let read = oclenv::parallel::map(&files, |file| {
        // Nobody may ever write to a pipe that lies in a directory. One that is named is meant.
        let is_special = file.metadata().is_ok_and(|it| !it.is_file());
        ensure!(!is_special || args.paths.contains(file), "{} is not a regular file", file.display());
        profile_of(file)
    });
    let (mut names, mut profiles) = (Vec::new(), Vec::new());
    for (file, profile) in files.iter().zip(read) {
        match profile {
            Ok(profile) => _ = (names.push(lossy(file)), profiles.push(profile)),
            Err(error) => output::complain(format_args!("{error:#}")),
        }
    }
    if names.len() < 2 {
        return Ok(Status::Failed);
    }
    let alike = snapshot::group(profiles);
    let describe = |group: &snapshot::Group| Group {
        names: group.members.iter().map(|&index| names[index].clone()).collect(),
        differences: snapshot::differences(&alike[0].profile, &group.profile),
    };
    let groups: Vec<_> = alike.iter().map(describe).collect();
    match args.format {
        Format::Json => {
            output::print_json(&json!({"schema": SCHEMA, "groups": Value::from_iter(groups.iter().map(json))}))?
        }
        Format::Human => write(&groups, names.len()).print()?,
    }
    let differs_by_error = groups.iter().flat_map(|group| &group.differences).any(|it| it.topic == Topic::Error);
    Ok(if names.len() < files.len() { Status::Failed } else { Status::broken_if(differs_by_error) })
}

fn profile_of(file: &Path) -> Result<Profile> {
    let host = read_snapshot(file)?;
    let name = file.display();
    let profile = Profile::if_certain(&host)
        .map_err(|gaps| anyhow!("{name} cannot be compared: it lacks {}. Record it again", list(gaps)))?;
    let gaps = list(host.gaps());
    if !gaps.is_empty() {
        output::say(format_args!("note: {name} lacks {gaps}"));
    }
    Ok(profile)
}

fn files_at(path: PathBuf) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.with_context(|| format!("cannot list {}", path.display()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    files.sort();
    Ok(files)
}

fn write(groups: &[Group], machines: usize) -> Page {
    let mut page = Page::for_stdout();
    let (usual, odd) = groups.split_first().expect("there are machines");
    if odd.is_empty() {
        page.put(GOOD, "same").line(format_args!(": the {machines} machines differ in nothing that matters"));
        return page;
    }
    if machines > 2 {
        let names = list(usual.names.iter().map(String::as_str));
        page.put(STRONG, format_args!("{} of {machines} machines are alike", usual.names.len()))
            .line(format_args!(": {names}"))
            .end();
    }
    for group in odd {
        let labels = if machines > 2 { ["usual", "odd"] } else { [&*usual.names[0], &group.names[0]] };
        if machines > 2 {
            page.put(DOUBTFUL, "odd").put(STRONG, format_args!(": {}", group.names.join(", "))).end();
        }
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        for Difference { topic, subject, sides } in &group.differences {
            let mut sides: Vec<_> = labels.iter().zip(sides).collect();
            match topic {
                Topic::Error | Topic::Warning => {
                    sides.retain(|(_, side)| side.is_some());
                    let style = if *topic == Topic::Error { BAD } else { DOUBTFUL };
                    page.put(style, format_args!("{topic}[{subject}]"));
                    if let [(label, Some(message))] = sides[..] {
                        page.put(STRONG, format_args!(": {message}")).end().line(format_args!("  only in {label}"));
                        continue;
                    }
                }
                _ => _ = page.put(FAINT, format_args!("{topic} ")).put(STRONG, subject),
            }
            page.end();
            for (label, side) in sides {
                page.put(PLAIN, format_args!("  {label:width$}  ")).line(side.as_deref().unwrap_or("none"));
            }
        }
        page.end();
    }
    page
}

fn json(group: &Group) -> Value {
    let difference = |it: &Difference| json!({"topic": it.topic.to_string(), "subject": it.subject, "usual": it.sides[0], "here": it.sides[1]});
    json!({"snapshots": group.names, "differences": Value::from_iter(group.differences.iter().map(difference))})
}
