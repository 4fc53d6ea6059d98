//! What matters about a machine, as lines that can be compared. Addresses and serial numbers are left out.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use crate::formats::icd_loader::VARIABLES;
use crate::rules::{self, Survey};
use crate::sdk::catalog::{KnownDriver, Stack};
use crate::sdk::nvidia::driver;
use crate::search::dynamic::Process;
use crate::{Host, Need, Request, Severity, Version};

/// What a line is about, the likeliest cause of trouble first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Topic {
    Error,
    Warning,
    Hardware,
    Driver,
    Library,
    Install,
    Variable,
    System,
}

/// The lines about one machine, by topic and subject.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Profile {
    pub(super) lines: BTreeMap<(Topic, String), String>,
}

impl Profile {
    /// Asks `host` what `check` and `scan` would.
    pub fn of(host: &Host) -> Profile {
        Profile::with_gaps(host).0
    }

    /// The same, unless it rests on what a snapshot lacks, which would pass for absent. The error lists that.
    pub fn if_certain(host: &Host) -> Result<Profile, Vec<String>> {
        let (profile, gaps) = Profile::with_gaps(host);
        if gaps.is_empty() { Ok(profile) } else { Err(gaps) }
    }

    fn with_gaps(host: &Host) -> (Profile, Vec<String>) {
        let survey = Survey::new(host, &Request::default());
        let mut profile = Profile::of_parts(&survey);
        let gaps = host.weighty_gaps();
        let report = survey.judge();
        for finding in report.findings {
            match finding.severity {
                Severity::Error => profile.add(Topic::Error, finding.code, finding.message),
                Severity::Warning => profile.add(Topic::Warning, finding.code, finding.message),
                Severity::Note => {}
            }
        }
        (profile, if report.is_unsure { host.gaps() } else { gaps })
    }

    /// The lines about everything but findings.
    fn of_parts(survey: &Survey) -> Profile {
        let (host, mut profile) = (&survey.host, Profile::default());
        for gpu in survey.gpus() {
            let model = gpu.model.clone().or(gpu.gfx().map(|gfx| gfx.to_string()));
            let model = model.unwrap_or_else(|| format!("device {:04x}", gpu.device_id.unwrap_or(0)));
            let bound = gpu.kernel_driver.as_deref().unwrap_or("no kernel driver");
            profile
                .lines
                .entry((Topic::Hardware, format!("{} {model} under {bound}", gpu.vendor)))
                .and_modify(count_one_more)
                .or_insert("1".into());
        }
        driver::module_version(host).iter().for_each(|it| profile.add(Topic::Hardware, "NVIDIA's kernel module", it));
        Stack::ALL.into_iter().for_each(|stack| profile.add_program(survey, stack));
        for install in &survey.inventory().installs {
            profile.add(Topic::Install, install.root.display(), install);
        }
        let roots = Stack::ALL.into_iter().flat_map(Stack::root_variables);
        let scout = host.scout();
        for name in ["LD_LIBRARY_PATH", "LD_PRELOAD"].into_iter().chain(VARIABLES).chain(roots) {
            scout.variable(name).iter().for_each(|value| profile.add(Topic::Variable, name, value.display()));
        }
        profile.add(Topic::System, "architecture", host.arch());
        let release = host.distribution_release().map_or(String::new(), |release| format!(" {release}"));
        host.distribution()
            .iter()
            .for_each(|it| profile.add(Topic::System, "distribution", format!("{it:?}{release}")));
        profile
    }

    /// How many lines it has.
    pub(super) fn size(&self) -> usize {
        self.lines.len()
    }

    fn add_program(&mut self, survey: &Survey, stack: Stack) {
        let program = survey.program(&Need::stack(stack).implied());
        for lookup in program.loads().flat_map(|load| &load.lookups) {
            let (name, found) = (Path::new(&lookup.trace.name), lookup.trace.found());
            let name = name.file_name().unwrap_or_default().display();
            let Some(object) = lookup.object else {
                // A stack that is not there at all is told by the other machine's lines.
                if lookup.requester != Process::PROGRAM {
                    self.add(Topic::Driver, name, "not found");
                }
                continue;
            };
            let path = survey.host.real_path(found.unwrap_or(program.process.path(object)));
            let newest_node = program.elf(object).versions().defined().max_by_key(|node| Version::find(node));
            let is_driver =
                KnownDriver::of_file(&path).is_some() || driver::library_version(&survey.host, &path).is_some();
            let value = format!("{}{}", path.display(), newest_node.map_or(String::new(), |node| format!(" ({node})")));
            self.add(if is_driver { Topic::Driver } else { Topic::Library }, name, value);
        }
        for node in rules::device_nodes(survey, &program) {
            self.add(Topic::Hardware, node.display(), "opens");
        }
    }

    fn add(&mut self, topic: Topic, subject: impl ToString, value: impl ToString) {
        let (line, value) = (self.lines.entry((topic, subject.to_string())).or_default(), value.to_string());
        if !line.split("; ").any(|known| known == value) {
            *line += if line.is_empty() { "" } else { "; " };
            *line += &value;
        }
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

fn count_one_more(count: &mut String) {
    *count = (count.parse().unwrap_or(0) + 1).to_string();
}
