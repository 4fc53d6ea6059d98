//! This crate's source as one module, which `cargo oclenv init` puts beside a build script.

const MODULES: &[(&str, &str)] = &[
    ("candidate", include_str!("../candidate.rs")),
    ("catalog", include_str!("../catalog.rs")),
    ("directives", include_str!("../directives.rs")),
    ("elf", include_str!("../elf.rs")),
    ("error", include_str!("../error.rs")),
    ("gpus", include_str!("../gpus.rs")),
    ("headers", include_str!("../headers.rs")),
    ("host_compiler", include_str!("../host_compiler.rs")),
    ("kernels", include_str!("../kernels.rs")),
    ("link_files", include_str!("../link_files.rs")),
    ("linked", include_str!("../linked.rs")),
    ("need", include_str!("../need.rs")),
    ("places", include_str!("../places.rs")),
    ("run_path", include_str!("../run_path.rs")),
    ("script", include_str!("../script.rs")),
    ("search", include_str!("../search.rs")),
    ("settings", include_str!("../settings.rs")),
    ("stub", include_str!("../stub.rs")),
    ("system", include_str!("../system.rs")),
    ("tables", include_str!("../tables.rs")),
    ("target", include_str!("../target.rs")),
    ("toml", include_str!("../toml.rs")),
    ("version", include_str!("../version.rs")),
];

/// The source with each module in its place, and with only the items that these features enable.
pub fn bundle(features: &[&str]) -> String {
    let mut source = String::new();
    for line in enabled_lines(include_str!("../lib.rs"), features) {
        match MODULES.iter().find(|(name, _)| line == format!("mod {name};")) {
            Some((name, text)) => {
                source += &format!("mod {name} {{\n");
                for line in enabled_lines(text, features) {
                    source += &format!("{}{line}\n", if line.is_empty() { "" } else { "    " });
                }
                source += "}\n\n";
            }
            None if line.is_empty() && source.ends_with("\n\n") => {}
            None => source += &format!("{line}\n"),
        }
    }
    source
}

/// Resolves each `#[cfg(feature = "…")]`, since the crate that gets the source has other features. The item after one
/// is a line, or a block as rustfmt lays it out.
fn enabled_lines<'a>(text: &'a str, features: &[&str]) -> Vec<&'a str> {
    let (mut lines, mut kept) = (text.lines(), Vec::new());
    while let Some(line) = lines.next() {
        let Some((indent, rest)) = line.split_once("#[cfg(feature = \"") else {
            kept.push(line);
            continue;
        };
        if features.contains(&rest.trim_end_matches("\")]")) {
            continue;
        }
        if lines.next().is_some_and(|item| item.ends_with('{')) {
            lines.find(|line| line.strip_prefix(indent) == Some("}"));
            if kept.last() == Some(&"") {
                kept.pop();
            }
        }
    }
    kept
}
