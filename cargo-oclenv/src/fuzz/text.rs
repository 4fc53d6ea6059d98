//! The targets for text formats.

use std::path::Path;

use oclenv::formats::acl::Acl;
use oclenv::formats::archive::Archive;
use oclenv::formats::c_header::{Header, Preprocessor};
use oclenv::formats::compiler_line::{CompilerLine, linker_outputs};
use oclenv::formats::icd::{IcdText, Reading};
use oclenv::formats::{compiler_output, ld_conf, linker_output, linker_script};
use oclenv::sdk::gfx::Gfx;
use oclenv::text::{os, quote, shell_line};
use oclenv::{Host, Level, Need, Version, rules};

use super::Target;
use crate::log::{self, Clues};

pub const ICD: Target = Target {
    name: "icd",
    seeds: |sample| sample.read("etc/OpenCL/vendors/pocl.icd etc/OpenCL/vendors/saved.icd"),
    run: |input| {
        for reading in [Reading::FirstLine, Reading::WholeFile] {
            let text = IcdText::parse(input, reading);
            assert_eq!(text.flaw.is_none(), text.meant == Some(text.library));
            // The fix writes the name on a line of its own.
            if let Some(meant) = text.meant {
                let fixed = IcdText::parse(&[meant.as_encoded_bytes(), b"\n"].concat(), reading);
                assert_eq!(fixed.library, meant, "{}", quote(&meant));
            }
        }
    },
};

pub const HEADER: Target = Target {
    name: "header",
    seeds: |sample| sample.read("usr/include/CL/cl.h usr/local/cuda-12.4/include/cuda.h"),
    run: |input| {
        let header = Header::scan(input);
        let find = |_: &str| Some(&header);
        let mut unit = Preprocessor::new(&find, &[("CL_TARGET_OPENCL_VERSION", "300")]);
        unit.include("CL/cl.h");
        _ = (unit.value("CL_H"), header.number("CUDA_VERSION"));
    },
};

/// The input is a command, and then the files `1`, `2` and so on, each after a form feed.
pub const LINK_LINE: Target = Target {
    name: "link-line",
    seeds: |sample| {
        let line = "ccache cc -x c a -MD -MF d -o b @1 -Wl,-rpath,/a:/s,-Map=m,@2 -Xlinker -R/s -L /l --output=c l.so";
        let files = "-lOpenCL 'a b.c' \"\\\"\" @2\r\n\x0c-rpath=/s -o x -isystem /i -J m f.f90 -c";
        let script = sample.read("usr/lib/libOpenCL.so").concat();
        vec![format!("{line}\x0c{files}").into(), [&b"cc a.c\x0c"[..], &script].concat()]
    },
    run: |input| {
        let files: Vec<_> = input.split(|&byte| byte == 0x0c).collect();
        files[1..].iter().for_each(|file| _ = linker_script::inputs(file));
        let file = |path: &Path| files[1..].get(path.to_str()?.parse::<usize>().ok()?.checked_sub(1)?);
        let read = |path: &Path| Ok(file(path).map(|&text| text.into()));
        let words: Vec<_> = files[0].split(|&byte| byte == b' ' || byte == 0).map(os).collect();
        let Ok(line) = CompilerLine::parse(&words, &read) else { return };
        // What we print must mean what was typed.
        assert_eq!(CompilerLine::parse(&line.words(), &read).unwrap().args, line.args);
        let library = ["/l.so".into()];
        let mut edited = line.without_linker_outputs().without_run_path(|dir| dir == Path::new("/s")).append(&library);
        if let Some(at) = edited.args.len().checked_sub(1).map(|last| last / 2) {
            edited.is_typed(at);
            edited = edited.replace(at, &library).prepend(&library);
        }
        _ = (shell_line(edited.words()), edited.output(), linker_outputs(&words));
    },
};

pub const LOG: Target = Target {
    name: "log",
    seeds: |_| {
        let patterns = rules::all().flat_map(|rule| rule.symptoms).flat_map(|symptom| symptom.patterns);
        let line = |pattern: &&str| format!("> \x1b[31mld.lld\x1b[m: {}\r\n", pattern.replace('*', "libOpenCL.so.1"));
        let others = ["cannot find opencl@2.0 for x: cannot find -lcuda OPENCL_2.0 CL/cl.h".into()];
        patterns.map(line).chain(others).map(Vec::from).collect()
    },
    run: |input| {
        // Looking into a directory that is empty keeps the names in a log from leading anywhere.
        thread_local!(static EMPTY: tempfile::TempDir = tempfile::tempdir().unwrap());
        let lines = input.iter().filter(|&&byte| byte == b'\n').count() + 1;
        for sighting in log::scan(input).unwrap().kept {
            assert!(sighting.line <= lines);
            Clues::in_line(&EMPTY.with(|root| Host::rooted(root.path())).unwrap(), &sighting);
        }
    },
};

/// Every input goes to each of the small parsers.
pub const SMALL_FORMATS: Target = Target {
    name: "small-formats",
    seeds: |sample| {
        let texts = [
            "#include <...> search starts here:\n /usr/include\nSEARCH_DIR(\"=/lib\");\n ld \"-o\" 'a b'\n",
            "a.c:1: fatal error: 'CL/cl.h' file not found\nld: undefined reference to symbol 'c@@V_2'\n",
            "ld: warning: libx.so, needed by a, not found\nundefined symbol: e@V\n",
            "cuda@>=11.8,<13\ncudart@12.4",
            "opencl@>2.0\nOPENCL_3.0",
            "gfx90a\n10.3.0",
            "\x02\0\0\0\x02\0\x06\0\x01\0\0\0\x08\0\x04\0\x2c\0\0\0",
        ];
        let files = sample.read("etc/ld.so.conf usr/local/cuda-12.4/include/cuda.h usr/lib/libOpenCL.a");
        texts.map(Vec::from).into_iter().chain(files).collect()
    },
    run: |input| {
        _ = (ld_conf::parse(input), Acl::parse(input), Archive::parse(input));
        _ = (compiler_output::link_command(input), compiler_output::include_dirs(input));
        let text = &*String::from_utf8_lossy(input);
        _ = (oclenv_finder::internal::driver_functions(text), oclenv_finder::internal::Need::parse(text));
        _ = (compiler_output::linker_dirs(input), compiler_output::missing_header(text));
        _ = (linker_output::unresolved(text), linker_output::misses_dependency(text, "libx.so"));
        let (first, second) = text.split_once('\n').unwrap_or((text, text));
        _ = (Level::of_node(second).map(|level| level.to_string()), Gfx::of_name(first).map(Gfx::as_override));
        _ = Gfx::of_override(second).map(|gfx| (gfx.to_string(), gfx.customary_stand_in()));
        if let Ok(need) = first.parse::<Need>() {
            assert_eq!(need.to_string().parse(), Ok(need.clone()));
            _ = (need.level(), second.parse().map(|other| need.conflicts_with(&other)));
            Version::find(second).inspect(|version| assert!(!need.accepts(version) || need.may_accept(version)));
        }
    },
};
