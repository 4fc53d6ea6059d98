//! Renders the finder's tables from the catalog and the layouts, and holds the committed file against that.

use std::path::Path;

use oclenv::Level;
use oclenv::sdk::catalog::{LIBRARIES, LOADER, Library, OPENCL, Stack};
use oclenv::sdk::installed::RECEIPT;
use oclenv::sdk::nvidia::releases::majors_with_soname;
use oclenv::sdk::{ENVIRONMENTS, Layout, Place, Role, layouts, windows};
use oclenv::search::level::landmark;
use oclenv::text::distinct;

/// The file gets one more level of indentation where `init` copies it.
const WIDTH: usize = 116;
/// The variables that name where a user or the system keeps things, rather than one chosen SDK.
const BASES: [&str; 5] = ["HOME", "ProgramFiles", "ProgramFiles(x86)", "LEVEL_ZERO_V1_SDK_PATH", "INTELOCLSDKROOT"];
/// No soname of CUDA's has a higher number.
const HIGHEST_SONAME: u32 = 99;

#[test]
fn the_finders_tables_are_fresh() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("finder/src/tables.rs");
    let fresh = render();
    if std::env::var_os("UPDATE_TABLES").is_some() {
        std::fs::write(&file, &fresh).unwrap();
    }
    let is_fresh = std::fs::read_to_string(file).unwrap() == fresh;
    assert!(is_fresh, "write them again with `UPDATE_TABLES=1 cargo test -p oclenv --test finder_tables`");
}

fn render() -> String {
    let mut text = "//! The libraries, and the places of their SDKs. Generated from the catalog of `cargo oclenv`.\n\n\
        use super::catalog::{Kind, Layout, Library, Place::*, Stack};\n\n"
        .to_owned();
    text += &format!("/// The soname of every ICD loader.\npub const ICD_LOADER: &str = {LOADER:?};\n");
    text += &format!("/// It marks a finished install.\npub const INSTALL_RECEIPT: &str = {RECEIPT:?};\n\n");
    text += "/// Each level of OpenCL, and a function that came with it.\n";
    text += "pub const OPENCL_LEVELS: &[(u32, u32, &str)] = &[\n";
    for level in Level::KNOWN {
        let version = level.version();
        text += &format!("    ({}, {}, {:?}),\n", version.major(), version.minor(), landmark(level).unwrap());
    }
    text += "];\n\n/// Each comes before those that it needs.\npub static LIBRARIES: &[Library] = &[\n";
    for library in LIBRARIES.iter().rev() {
        text += &format!("    Library {{\n{}    }},\n", filled(&library_fields(library), 2));
    }
    let stacks = Stack::ALL.map(|stack| format!("&{}_STACK", stack.name().to_uppercase()));
    text += &format!("];\n\npub static STACKS: &[&Stack] = &[{}];\n", stacks.join(", "));
    let constants = LayoutConstants::new();
    for stack in Stack::ALL {
        text += &format!("\npub static {}_STACK: Stack = Stack {{\n", stack.name().to_uppercase());
        text += &format!("    name: {:?},\n    runtime: {:?},\n", stack.name(), stack.linked_library().name);
        text += &match stack.kernel_compiler() {
            Some((program, variables)) => format!("    compiler: Some(({program:?}, &{variables:?})),\n"),
            None => "    compiler: None,\n".into(),
        };
        text += &format!("    linux: &[\n{}    ],\n", filled(&linux_places(stack, &constants), 2));
        text += &format!("    windows: &[\n{}    ],\n}};\n", filled(&windows_places(stack, &constants), 2));
    }
    for LayoutConstant { name, fields, .. } in constants.0 {
        text += &format!("\nstatic {name}: Layout = Layout {{\n{fields}}};\n");
    }
    text
}

fn library_fields(library: &Library) -> Vec<String> {
    let kind = match library {
        _ if library == OPENCL => "IcdLoader",
        _ if library.is_driver => "Driver",
        _ if library.is_packaged_apart() => "Separate",
        _ => "Toolkit",
    };
    let archives = library.archives();
    let dependencies = if archives.is_empty() { &[] } else { library.archive_dependencies() };
    let (version_header, version_macros) = library.version_macros().unwrap_or_default();
    let with_majors = |number| majors_with_soname(library.link_name, number).into_iter().map(move |it| (number, it));
    vec![
        format!("name: {:?}", library.name),
        format!("identifier: {:?}", library.identifier()),
        format!("stack: {:?}", library.stack.name()),
        format!("kind: Kind::{kind}"),
        format!("link_name: {:?}", library.link_name),
        format!("header: {:?}", library.header),
        format!("names: {:?}", library.declared_names()),
        format!("archives: &{archives:?}"),
        format!("archive_dependencies: &{dependencies:?}"),
        format!("version_header: {version_header:?}"),
        format!("version_macros: &{version_macros:?}"),
        format!("is_named_by_version: {}", library.is_named_by_version()),
        format!("sonames: &{:?}", Vec::from_iter((1..=HIGHEST_SONAME).flat_map(with_majors))),
        format!("cfgs: &{:?}", library.milestones()),
    ]
}

/// When a place is tried, in the order in which the resolver tries its candidates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Chosen,
    /// What builds and runs as things are.
    InUse,
    Conventional,
    /// A variable that chooses another stack's SDK.
    Named,
    Environment,
    Program,
    SearchPath,
    Installed,
    Usual,
    Python,
    PkgConfig,
}

fn linux_places(stack: Stack, constants: &LayoutConstants) -> Vec<String> {
    // The ICD loader that runs is the one to link. Of a toolkit, it is the copy that the linker finds.
    let (in_use, later): (&[&str], &[&str]) = match stack {
        Stack::OpenCl => (&["Listed(\"LD_LIBRARY_PATH\")", "Loader"], &["Listed(\"LIBRARY_PATH\")"]),
        _ => (&["Linker"], &["Listed(\"LD_LIBRARY_PATH\")", "Listed(\"LIBRARY_PATH\")", "Loader"]),
    };
    let mut places = vec![(Rank::PkgConfig, "PkgConfig".to_owned())];
    places.extend(in_use.iter().map(|&place| (Rank::InUse, place.into())));
    places.extend(later.iter().map(|&place| (Rank::SearchPath, place.into())));
    // `ldconfig` may not list it.
    places.push((Rank::Usual, format!("Path(\"/usr/local\", &{})", constants.name_of(&Layout::PREFIX))));
    let mut searched: Vec<_> = layouts().filter(|layout| is_searched(stack, layout)).collect();
    searched.sort_by_key(|layout| layout.stack != stack);
    for layout in searched {
        places.extend(places_of(stack, layout, constants.name_of(layout)));
    }
    in_order(places)
}

/// Every vendor's toolkit has an ICD loader, but OpenCL's drivers are never linked.
fn is_searched(stack: Stack, layout: &Layout) -> bool {
    match layout.role {
        Role::Toolkit => layout.stack == stack || stack == Stack::OpenCl,
        Role::Driver => layout.stack == stack && stack != Stack::OpenCl,
        Role::CompatDriver => false,
    }
}

fn windows_places(stack: Stack, constants: &LayoutConstants) -> Vec<String> {
    let mut places = Vec::new();
    for layout in windows::LAYOUTS.iter().filter(|layout| is_searched(stack, layout)) {
        places.extend(places_of(stack, layout, constants.name_of(layout)));
    }
    // `install` does not run on Windows.
    places.retain(|(rank, _)| *rank != Rank::Installed);
    let of_vcpkg = places_of(stack, &windows::VCPKG, constants.name_of(&windows::VCPKG));
    places.extend(of_vcpkg.into_iter().map(|(_, place)| (Rank::Usual, place.replace("Chosen(", "Below("))));
    in_order(places)
}

/// A layout's roots, as the finder spells them in a search for `stack`.
fn places_of(stack: Stack, layout: &Layout, constant: &str) -> Vec<(Rank, String)> {
    let below = |rank, name: &str, pattern: &str| {
        let variant = if rank == Rank::Chosen { "Chosen" } else { "Below" };
        (rank, format!("{variant}({name:?}, {pattern:?}, &{constant})"))
    };
    let at = |rank, variant: &str, pattern: &str| (rank, format!("{variant}({pattern:?}, &{constant})"));
    let named = if layout.stack == stack { Rank::Chosen } else { Rank::Named };
    let mut places = Vec::new();
    for place in layout.roots {
        match *place {
            // Its installer sets it for the whole machine, and it often outlives the SDK.
            Place::Variable(name @ "AMDAPPSDKROOT") => places.push(below(Rank::Named, name, ".")),
            Place::Variable(name) => places.push(below(named, name, ".")),
            Place::Below(name, pattern) if BASES.contains(&name) => places.push(below(Rank::Usual, name, pattern)),
            Place::Below(name, pattern) if ENVIRONMENTS.contains(&name) => {
                places.push(below(Rank::Environment, name, pattern))
            }
            // Builds for CUDA and ROCm do not read the variable of a suite that has a toolkit inside.
            Place::Below(name, pattern) if !stack.conventional_roots().is_empty() => {
                places.push(below(Rank::Named, name, pattern))
            }
            Place::Below(name, pattern) => places.push(below(named, name, pattern)),
            Place::Environment(pattern) => {
                places.extend(ENVIRONMENTS.map(|name| below(Rank::Environment, name, pattern)));
                places.push(at(Rank::Installed, "Installed", pattern));
            }
            Place::Program(name) => places.push(at(Rank::Program, "Program", name)),
            Place::Python(pattern) => places.push(at(Rank::Python, "Python", pattern)),
            Place::Path(path) if stack.conventional_roots().contains(&path) => {
                places.push(at(Rank::Conventional, "Path", path))
            }
            Place::Path(pattern) => places.push(at(Rank::Usual, "Path", pattern)),
            // The finder searches those directories themselves.
            Place::SearchPath | Place::PkgConfig => {}
        }
    }
    places
}

fn in_order(mut places: Vec<(Rank, String)>) -> Vec<String> {
    places.sort_by_key(|(rank, _)| *rank);
    distinct(places.into_iter().map(|(_, place)| place), String::clone)
}

/// The layouts of one stack that have the same directories share a constant.
struct LayoutConstants(Vec<LayoutConstant>);

struct LayoutConstant {
    name: String,
    stack: Stack,
    fields: String,
}

impl LayoutConstants {
    /// A vendor's most general layout is listed last, and gives its name.
    fn new() -> LayoutConstants {
        let mut of_linux: Vec<_> = layouts().filter(|layout| is_searched(layout.stack, layout)).collect();
        of_linux.reverse();
        let of_linux = [&Layout::PREFIX].into_iter().chain(of_linux).map(|layout| ("", layout));
        let of_windows = windows::LAYOUTS.iter().chain([&windows::VCPKG]).map(|layout| ("WINDOWS_", layout));
        let mut constants: Vec<LayoutConstant> = Vec::new();
        for (prefix, layout) in of_linux.chain(of_windows) {
            let (stack, fields) = (layout.stack, fields_of(layout));
            if constants.iter().any(|known| known.stack == stack && known.fields == fields) {
                continue;
            }
            let title = if layout.name.is_empty() { "prefix" } else { layout.name };
            let mut name = prefix.to_owned() + &title.replace(' ', "_").to_uppercase();
            if constants.iter().any(|known| known.name == name) {
                name.insert_str(0, "OTHER_");
            }
            constants.push(LayoutConstant { name, stack, fields });
        }
        LayoutConstants(constants)
    }

    fn name_of(&self, layout: &Layout) -> &str {
        &self.0.iter().find(|known| known.stack == layout.stack && known.fields == fields_of(layout)).unwrap().name
    }
}

fn fields_of(Layout { libraries, stubs, includes, programs, .. }: &Layout) -> String {
    let mut fields = String::new();
    for (key, dirs) in [("libraries", libraries), ("stubs", stubs), ("includes", includes), ("programs", programs)] {
        let mut field = format!("    {key}: &{dirs:?},\n");
        if field.len() > WIDTH {
            let items: Vec<_> = dirs.iter().map(|dir| format!("{dir:?}")).collect();
            field = format!("    {key}: &[\n{}    ],\n", filled(&items, 2));
        }
        fields += &field;
    }
    fields
}

/// Lines that hold as many of the items as fit, each with its comma, indented `depth` times.
fn filled(items: &[String], depth: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 2 <= WIDTH => *line += &format!(" {item},"),
            _ => lines.push(format!("{}{item},", "    ".repeat(depth))),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
