//! The resolver's knowledge of layouts and libraries, as the tables of a standalone script.
//!
//! Every value is written through `Debug`, which gives a Rust literal.

use std::fmt::Debug;

use anyhow::Result;
use oclenv::formats::arch::KNOWN;
use oclenv::sdk::SearchList;
use oclenv::sdk::catalog::OPENCL;
use oclenv::search::level::landmark;
use oclenv::{Level, Need};

use super::versions::bounds;

const WIDTH: usize = 100;
const SYSTEM_DIRS: [&str; 6] = ["lib", "lib64", "lib/*-linux-*", "usr/lib", "usr/lib64", "usr/lib/*-linux-*"];

pub fn render(needs: &[Need], is_static: bool) -> Result<String> {
    let (mut entries, mut lists) = (String::new(), Vec::<(String, SearchList)>::new());
    for need in needs {
        let library = need.linked_library();
        let mut name_of = |os: &str, list: SearchList| match lists.iter().find(|(_, known)| *known == list) {
            Some((name, _)) => name.clone(),
            None => {
                let name = format!("{}_ON_{os}", library.identifier().to_uppercase());
                lists.push((name.clone(), list));
                name
            }
        };
        let linux = name_of("LINUX", SearchList::linux(library));
        entries += &entry(need, is_static, &linux, &name_of("WINDOWS", SearchList::windows(library)))?;
    }
    let mut text = constant("LIBRARIES: &[Library]", &format!("&[\n{entries}]"));
    for (name, SearchList { chosen, usual, dirs }) in &lists {
        let (chosen, usual, dirs) = (slice(chosen, 1), slice(usual, 1), slice(dirs, 1));
        let places = format!("Places {{\n    chosen: {chosen},\n    usual: {usual},\n    dirs: {dirs},\n}}");
        text += &constant(&format!("{name}: Places"), &places);
    }
    let rusts_name = |name: &str| name.replace("i386", "x86").replace("ppc64le", "powerpc64");
    let machines: Vec<_> = KNOWN.iter().map(|known| (rusts_name(known.name), known.arch.machine)).collect();
    text += "/// Each architecture's number in ELF files.\n";
    text += &constant("MACHINES: &[(&str, u16)]", &slice(&machines, 0));
    Ok(text + &constant("SYSTEM_DIRS: &[&str]", &slice(&SYSTEM_DIRS, 0)))
}

fn entry(need: &Need, is_static: bool, linux: &str, windows: &str) -> Result<String> {
    let library = need.linked_library();
    let function = |level: Level| Some((landmark(level)?, [level.version().major(), level.version().minor()]));
    let functions: Vec<_> = Level::KNOWN.into_iter().filter(|_| library == OPENCL).filter_map(function).collect();
    let (header, macros) = library.version_macros().unwrap_or_default();
    let archives = library.archives();
    let system = if archives.is_empty() { &[] } else { library.archive_dependencies() };
    let mark = [
        format!("functions: {}", slice(&functions, 3)),
        format!("macros: ({header:?}, &{macros:?})"),
        format!("is_in_file_name: {}", library.is_named_by_version()),
    ];
    let fields = [
        format!("name: {:?}", library.identifier()),
        format!("need: {:?}", need.to_string()),
        format!("link_name: {:?}", library.link_name),
        format!("header: {:?}", library.header),
        format!("versions: {:?}", bounds(need)?),
        format!("cfgs: &{:?}", library.milestones()),
        format!("version: Mark {{\n            {},\n        }}", mark.join(",\n            ")),
        format!("is_static: {is_static}"),
        format!("archives: [&{archives:?}, &{system:?}]"),
        format!("linux: &{linux}"),
        format!("windows: &{windows}"),
    ];
    Ok(format!("    Library {{\n        {},\n    }},\n", fields.join(",\n        ")))
}

fn constant(head: &str, value: &str) -> String {
    format!("#[rustfmt::skip]\nconst {head} = {value};\n\n")
}

/// A slice whose items fill their lines, for a place that is indented `depth` times.
fn slice(items: &[impl Debug], depth: usize) -> String {
    let (indent, mut lines) = ("    ".repeat(depth), Vec::<String>::new());
    for item in items.iter().map(|item| format!(" {item:?},")) {
        match lines.last_mut().filter(|line| line.len() + item.len() <= WIDTH) {
            Some(line) => *line += &item,
            None => lines.push(format!("{indent}   {item}")),
        }
    }
    if lines.is_empty() { "&[]".into() } else { format!("&[\n{}\n{indent}]", lines.join("\n")) }
}
