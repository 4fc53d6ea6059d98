//! Flags, for compilers and for the build systems that pass them on.

use std::ffi::{OsStr, OsString};

use anyhow::Result;
use oclenv::Need;
use oclenv::resolve::Flags;
use oclenv::text::{attached, shell_line};
use serde_json::json;

use super::SCHEMA;
use super::literal::{carried, escaped, utf8};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One shell-quoted line for gcc or clang
    #[default]
    Cc,
    /// Directives for a build script to print
    Cargo,
    /// A value for RUSTFLAGS
    Rustflags,
    /// Settings for `.cargo/config.toml`
    CargoConfig,
    /// A file to `include()`, which defines the target `oclenv::flags`
    Cmake,
    /// A `.pc` file
    PkgConfig,
    Json,
}

/// Which flags the `cc` format prints.
pub struct Parts {
    pub compile: bool,
    pub link: bool,
}

pub fn render(format: Format, parts: Parts, flags: &Flags, needs: &[Need]) -> Result<Vec<u8>> {
    let text = match format {
        Format::Cc => {
            let compile = if parts.compile { flags.compile_args() } else { flags.options.clone() };
            let link = if parts.link { flags.link_args() } else { Vec::new() };
            shell_line(compile.iter().chain(&link)) + "\n"
        }
        Format::Cargo => cargo(flags)?,
        Format::Rustflags | Format::CargoConfig => {
            let words = rustflags(flags).concat();
            words.iter().map(|word| carried(word, "rustflags", &[' '])).collect::<Result<Vec<_>>>()?.join(" ") + "\n"
        }
        Format::Cmake => cmake(flags)?,
        Format::PkgConfig => pkg_config(flags, needs)?,
        Format::Json => json_text(flags)?,
    };
    Ok(text.into_bytes())
}

/// rustc's arguments, in groups that go together. Crates name their own libraries, so there is no `-l`.
pub fn rustflags(flags: &Flags) -> Vec<Vec<OsString>> {
    let searches = flags.link_dirs.iter().map(|dir| vec![attached("-Lnative=", dir)]);
    let run_path =
        flags.run_path_args().into_iter().map(|group| group.iter().map(|arg| attached("-Clink-arg=", arg)).collect());
    searches.chain(run_path).collect()
}

fn cargo(flags: &Flags) -> Result<String> {
    let directive = |key: &str, value: &OsStr| Ok(format!("cargo::{key}{}\n", carried(value, "cargo", &[])?));
    let searches = flags.link_dirs.iter().map(|dir| directive("rustc-link-search=native=", dir.as_os_str()));
    let libraries = flags.libraries.iter().map(|library| {
        directive(
            if library.is_static { "rustc-link-lib=static=" } else { "rustc-link-lib=dylib=" },
            library.name.as_ref(),
        )
    });
    let run_path = flags.run_path_args().concat();
    searches.chain(libraries).chain(run_path.iter().map(|arg| directive("rustc-link-arg=", arg))).collect()
}

fn cmake(flags: &Flags) -> Result<String> {
    // CMake's lists and generator expressions have no escape that survives every generator.
    let argument =
        |text: &OsStr| Ok(format!(" \"{}\"", escaped(carried(text, "cmake", &[';', '\\', '"', '<', '[', ']'])?, "$")));
    let command = |name: &str, values: Vec<OsString>| -> Result<String> {
        let arguments = values.iter().map(|value| argument(value)).collect::<Result<String>>()?;
        Ok(if values.is_empty() {
            String::new()
        } else {
            format!("target_{name}(oclenv::flags INTERFACE{arguments})\n")
        })
    };
    // One option with commas in it, since CMake drops a repeated `-Xlinker` and does not escape `$` for the shell.
    let run_path = flags.run_path_args().into_iter().map(|group| {
        let words = group.iter().map(|arg| Ok(format!("'{}'", carried(arg, "cmake", &['\'', '$', '`'])?)));
        Ok(OsString::from(format!("SHELL:{}", words.collect::<Result<Vec<_>>>()?.join(" "))))
    });
    // CMake would put each link directory on the run path too: a directory of stubs, and one with a comma in pieces.
    let link_dirs = flags.link_dirs.iter().map(|dir| Ok(attached("-L", carried(dir, "cmake", &['$', '`'])?)));
    let commands = [
        command("include_directories", flags.include_dirs.iter().map(Into::into).collect()),
        command(
            "compile_definitions",
            flags.defines.iter().map(|(name, value)| format!("{name}={value}").into()).collect(),
        ),
        command("compile_options", flags.options.clone()),
        command("link_libraries", flags.libraries.iter().flat_map(|library| library.args()).map(Into::into).collect()),
        command(
            "link_options",
            flags.options.iter().cloned().map(Ok).chain(link_dirs).chain(run_path).collect::<Result<_>>()?,
        ),
    ];
    Ok(format!("add_library(oclenv::flags INTERFACE IMPORTED)\n{}", commands.into_iter().collect::<Result<String>>()?))
}

fn pkg_config(flags: &Flags, needs: &[Need]) -> Result<String> {
    // pkg-config prints `$` and parentheses unescaped, whatever the file says.
    let field = |args: Vec<OsString>| {
        let word = |arg: &OsString| Ok(escaped(carried(arg, "pkg-config", &['$', '(', ')'])?, " \\'\"#"));
        args.iter().map(word).collect::<Result<Vec<_>>>().map(|words| words.join(" "))
    };
    let needs: Vec<_> = needs.iter().map(Need::to_string).collect();
    let (cflags, libs) = (field(flags.compile_args())?, field([flags.options.clone(), flags.link_args()].concat())?);
    Ok(format!(
        "Name: oclenv\nDescription: Flags for {}\nVersion: 1\nCflags: {cflags}\nLibs: {libs}\n",
        needs.join(" ")
    ))
}

fn json_text(flags: &Flags) -> Result<String> {
    fn texts(values: &[impl AsRef<OsStr>]) -> Result<Vec<&str>> {
        values.iter().map(|value| utf8(value, "json")).collect()
    }
    let libraries: Vec<_> =
        flags.libraries.iter().map(|library| json!({"name": library.name, "static": library.is_static})).collect();
    let defines: serde_json::Map<_, _> =
        flags.defines.iter().map(|(name, value)| (name.to_string(), value.as_str().into())).collect();
    let report = json!({
        "schema": SCHEMA,
        "compile": texts(&flags.compile_args())?,
        "link": texts(&[flags.options.clone(), flags.link_args()].concat())?,
        "include_dirs": texts(&flags.include_dirs)?,
        "defines": defines,
        "link_dirs": texts(&flags.link_dirs)?,
        "libraries": libraries,
        "run_path": texts(&flags.run_path)?,
    });
    Ok(format!("{report:#}\n"))
}
