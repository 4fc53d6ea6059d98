//! The finder reads needs, manifests and ELF files with `std` alone. The libraries that the rest of the tool uses for
//! those are its oracles.

use std::ffi::OsString;
use std::process::Command;

use fastrand::Rng;
use oclenv::{Host, Need, Version};
use oclenv_finder::internal::{self as finder, Live, Settings, System, driver_functions, settings_of_manifest};
use oclenv_testdata::{part, system_elf_files};

use crate::support::{DEBIAN_LIBRARIES, NATIVE, PRODUCT, write};

#[test]
fn versions_order_as_numbers_and_print_as_written() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| [random.u32(0..600), random.u32(0..12), random.u32(0..12)]);
        let text = |[major, minor, patch]: [u32; 3]| format!("{major}.{minor}.{patch:02}");
        let found = |numbers| Version::find(&format!("libcuda.so.{}-1.txt", text(numbers))).unwrap();
        assert_eq!(found(a).cmp(&found(b)), a.cmp(&b));
        assert_eq!(found(a).to_string(), text(a));
    }
    let found =
        ["latest", "99999999999", "v1..2", "1.2.3.4.5", "12."].map(|text| Some(Version::find(text)?.to_string()));
    assert_eq!(found.each_ref().map(Option::as_deref), [None, None, Some("1"), Some("1.2.3.4"), Some("12")]);
}

fn random_version(random: &mut Rng, majors: std::ops::Range<u32>) -> String {
    let numbers = [random.u32(majors), random.u32(0..3), random.u32(0..3)];
    numbers[..random.usize(1..=3)].iter().map(u32::to_string).collect::<Vec<_>>().join(".")
}

#[test]
fn a_need_takes_the_versions_that_semver_does() {
    let mut random = Rng::with_seed(14);
    for _ in 0..3000 {
        let (name, majors) = if random.bool() { ("cuda", 11..14) } else { ("OpenCL", 1..4) };
        let bounds: Vec<_> = (0..random.usize(1..=2))
            .map(|_| match random.choice(["", "=", ">", ">= ", "<", "<=", "~", "^", "*"]).unwrap() {
                "*" => format!("{}.*", random.u32(majors.clone())),
                operator => format!("{operator}{}", random_version(&mut random, majors.clone())),
            })
            .collect();
        let text = format!("{name}@{}", bounds.join(", "));
        let (ours, oracle) = (finder::Need::parse(&text).unwrap(), text.parse::<Need>().unwrap());
        let version = Version::find(&random_version(&mut random, majors)).unwrap();
        assert_eq!(ours.may_accept(&version), oracle.may_accept(&version), "{text} {version}");
        assert_eq!(ours.opencl_level().map(|level| oclenv::Level::of(&level)), oracle.level(), "{text}");
    }
    for text in ["vulkan", "cuda@", "cuda@12,", "cuda@=>12", "cuda@12-rc", "cuda@latest"] {
        assert!(finder::Need::parse(text).is_err() && text.parse::<Need>().is_err(), "{text}");
    }
}

/// The conditions that a table can have, and whether each holds on x86-64 Linux with the feature `on-1`.
const CONDITIONS: [(&str, bool); 8] = [
    ("features.on-1", true),
    ("features . \"off\"", false),
    ("target.x86_64-unknown-linux-gnu", true),
    ("target.'aarch64-apple-darwin'", false),
    ("target.'cfg(unix)'", true),
    (r#"target."cfg(not(target_arch = \"x86_64\"))""#, false),
    (r#"target.'cfg(all(any(windows, target_os="linux"), not(target_env = "gn"),))'"#, true),
    ("target.'cfg(any(debug_assertions, feature = \"on-1\"))'", false),
];
/// What may stand around the settings, and must not be taken for them.
const NOISE: [&str; 5] = [
    "# [package.metadata.oclenv]\n",
    "[package.metadata.other]\nneeds = ['rocm'] # ]\ndate = 1979-05-27 07:32:00\n",
    "[package.metadata.text]\na = \"\"\"\n[package.metadata.oclenv]\nneeds = [\\\"rocm\"]\"\"\"\"\nb = '''\\''''\n",
    "[[package.metadata.list]]\na = [[1, 2.5], { b = { c = \"\\u00e9}\\\\\" } },\n]\n",
    "\n\t \n",
];

/// A manifest with needs under random conditions in random spellings, and the needs that apply.
fn random_manifest(random: &mut Rng) -> (String, Vec<String>) {
    let (mut text, mut applying) = ("[package]\nname = 'a'\n[features]\non-1 = []\noff = []\n".to_owned(), Vec::new());
    let (mut conditions, mut noise) = (CONDITIONS, NOISE);
    random.shuffle(&mut conditions);
    random.shuffle(&mut noise);
    for (index, (condition, holds)) in conditions[..4].iter().enumerate() {
        let need = format!("cuda@>={}", index + 1);
        let array = match random.usize(..3) {
            0 => format!("['{need}']"),
            1 => format!("[ # one\n  \"{}\", # two\n]", need.replace('@', "\\u0040")),
            _ => format!("[\"\"\"{need}\"\"\"]"),
        };
        text += noise[index];
        text += &match random.usize(..3) {
            0 => format!("[package.metadata.oclenv.{condition}]\nneeds = {array}\n"),
            1 => format!("[ package.'metadata'.oclenv.{condition} ] # x\nfeatures.on-1.needs={array}\n"),
            _ => format!("[package.metadata.oclenv.{condition}]\nfeatures = {{ on-1 = {{ needs = {array} }} }}\n"),
        };
        if *holds {
            applying.push(need);
        }
    }
    (if random.bool() { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text }, applying)
}

fn read_settings(dir: &std::path::Path, manifest: &str) -> Result<Settings, oclenv::BuildError> {
    write(dir.join("Cargo.toml"), manifest);
    let of_cargo = [
        ("TARGET", NATIVE),
        ("OUT_DIR", "unused"),
        ("CARGO_MANIFEST_DIR", dir.to_str().unwrap()),
        ("CARGO_FEATURE_ON_1", "1"),
        ("CARGO_CFG_UNIX", ""),
        ("CARGO_CFG_DEBUG_ASSERTIONS", ""),
        ("CARGO_CFG_FEATURE", "on-1"),
        ("CARGO_CFG_TARGET_ARCH", "x86_64"),
        ("CARGO_CFG_TARGET_OS", "linux"),
        ("CARGO_CFG_TARGET_ENV", "gnu"),
    ];
    settings_of_manifest(
        &Host::live().with_variables(of_cargo.map(|(name, value)| (name.into(), Some(OsString::from(value))))),
    )
}

#[test]
fn a_script_and_check_read_the_same_needs_from_a_manifest() {
    let (mut random, scratch) = (Rng::with_seed(3), tempfile::tempdir().unwrap());
    for _ in 0..60 {
        let (manifest, mut expected) = random_manifest(&mut random);
        assert_eq!(read_settings(scratch.path(), &manifest).unwrap().needs, expected, "{manifest}");

        let mut check = Command::new(PRODUCT);
        let output =
            check.args(["check", "--for=run", "--format=json", "-Fon-1"]).current_dir(&scratch).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let mut judged: Vec<String> = serde_json::from_value(report["project"]["needs"].clone()).unwrap();
        judged.sort();
        expected.sort();
        assert_eq!(judged, expected, "{manifest}");

        // Whatever a cut manifest gives, reading it must end.
        let cut: String = manifest.chars().take(random.usize(..manifest.len())).collect();
        assert!(read_settings(scratch.path(), &cut).map_or(0, |settings| settings.needs.len()) <= expected.len());
    }
}

#[test]
fn the_innermost_table_sets_a_switch() {
    let manifest = "[package.metadata.oclenv]\nneeds = ['cuda']
        features.on-1.link = true\nfeatures.off.static = true\nlink = false\nkernels = true";
    let settings = read_settings(tempfile::tempdir().unwrap().path(), manifest).unwrap();
    assert_eq!(settings, Settings { needs: vec!["cuda".into()], needs_compiler: true, ..Settings::default() });
}

#[test]
fn elf_files_are_read_as_the_object_crate_reads_them() {
    let (host, mut libraries) = (Host::live(), 0);
    for file in system_elf_files().iter().filter(|file| file.to_string_lossy().contains(".so")) {
        if let Ok(expected) = host.shared_library(file) {
            assert_eq!(Live.shared_library(file), Ok(expected), "{}", file.display());
            libraries += 1;
        }
    }
    assert!(libraries > 50, "only {libraries} libraries were compared");
}

#[test]
fn a_library_that_is_cut_short_is_refused() {
    let (mut random, scratch) = (Rng::with_seed(9), tempfile::tempdir().unwrap());
    let whole = std::fs::read(part("ocl-icd").join(DEBIAN_LIBRARIES).join("libOpenCL.so.1")).unwrap();
    for length in (0..200).map(|_| random.usize(..whole.len())).chain([0, 4, 63, 64]) {
        write(scratch.path().join("cut"), &whole[..length]);
        assert_eq!(Live.shared_library(&scratch.path().join("cut")), Err("is not a shared library".into()));
    }
}

#[test]
fn the_drivers_functions_are_listed_under_every_name() {
    let header =
        "#define cuMemcpy __CUDA_API_PTDS(cuMemcpy_v2)\r\n/* ::cuGone */ CUresult CUDAAPI cuInit(cuuint32_t docuMent);";
    assert_eq!(driver_functions(header), ["cuMemcpy", "cuMemcpy_v2", "cuMemcpy_v2_ptds", "cuInit"]);
}
