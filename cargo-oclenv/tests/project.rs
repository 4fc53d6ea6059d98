//! What `check` makes of Cargo projects. The real Cargo is the oracle for features and linkers.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;

use oclenv_testdata::{Output, Status, System};
use serde_json::Value;

fn system(setup: &str) -> System {
    System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).build(&format!("rust_toolchain\n{setup}"))
}

fn check(system: &System, args: &str) -> Output {
    system.run(&format!("cargo-oclenv check --format json {args}"))
}

fn texts(values: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| value.get(key).unwrap_or(value).as_str().unwrap().to_owned();
    values.as_array().unwrap().iter().map(text).collect()
}

fn needs(system: &System, args: &str) -> Vec<String> {
    texts(&check(system, args).json()["needs"], "")
}

fn codes(system: &System, args: &str) -> Vec<String> {
    texts(&check(system, args).json()["findings"], "code")
}

#[test]
fn needs_follow_packages_features_and_targets() {
    let system = system(
        r#"write Cargo.toml '[workspace]' 'members = ["crates/*"]' 'metadata.oclenv.features.fast.needs = ["cublas"]'
        package crates/a a '[features]' 'default = ["cl"]' 'cl = []' 'fast = ["dep:sys"]' \
            '[dependencies]' 'sys = { path = "../../sys", optional = true }' \
            '[package.metadata.oclenv]' 'schema = 1' 'features.cl.needs = ["opencl@1.2"]' \
            "target.'cfg(target_arch = \"aarch64\")'.needs = ['rocm']"
        package crates/b b '[package.metadata.oclenv]' 'needs = ["sycl"]'
        package sys sys '[package.metadata.oclenv]' 'needs = ["cudart"]'"#,
    );
    assert_eq!(needs(&system, ""), ["opencl@1.2", "sycl", "cudart"]);
    assert_eq!(needs(&system, "-p a"), ["opencl@1.2"]);
    assert_eq!(needs(&system, "--manifest-path crates/a/../b/Cargo.toml"), ["sycl"]);
    assert_eq!(needs(&system, "-p a --no-default-features -F fast"), ["cudart", "cublas"]);
    assert_eq!(needs(&system, "-p a --target aarch64-unknown-linux-gnu"), ["opencl@1.2", "rocm"]);
    assert_eq!(needs(&system, "--workspace --exclude a --exclude sys"), ["sycl"]);
    assert_eq!(needs(&system, "cuda"), ["cuda"]);
    assert_eq!(needs(&system, "cuda -p b"), ["cuda", "sycl"]);
}

#[test]
fn findings_point_at_the_line_that_asked_however_the_file_is_saved() {
    let system = system(r#"package . app '[package.metadata.oclenv]' 'needs = [' '  "opencl",' ']'"#);
    let clean = check(&system, "--for build").json();
    assert_eq!(clean["findings"][0]["location"], serde_json::json!({"path": "/home/user/Cargo.toml", "line": 7}));
    system.run(r"sed -i 's/$/ \r/; 1s/^/\xef\xbb\xbf/' Cargo.toml").assert_success();
    assert_eq!(check(&system, "--for build").json(), clean);
}

#[test]
fn mistakes_name_their_line_and_a_correction() {
    let system = system("package . app '[features]' 'gpu = []'; mv Cargo.toml clean");
    for (settings, args, said) in [
        ("oclenv.neds = []", "", "Cargo.toml:8: `neds` is not one of"),
        ("oclenv.neds = []", "", "did you mean `needs`?"),
        ("oclenv.needs = [\"opencll\"]", "", "did you mean `opencl`?"),
        ("oclenv.needs = \"opencl\"", "", "must be an array of strings"),
        ("oclenv.allow = [\"icd-danglin\"]", "", "did you mean `icd-dangling`?"),
        ("oclenv.features.gpuu.needs = []", "", "did you mean `gpu`?"),
        ("oclenv.features.gpu.needs = [\"cuda@x.y\"]", "", "is not a version"),
        ("oclenv.target.\"cfg(\".needs = []", "", "is malformed"),
        ("oclenv.target.linux.needs = []", "", "is neither a triple"),
        ("oclenv.target.x86_64-unknown-linux-gn.needs = []", "", "did you mean `x86_64-unknown-linux-gnu`?"),
        ("oclenv.schema = 2", "", "reads only `schema = 1`"),
        ("oclevn.needs = []", "", "did you mean `oclenv`?"),
        ("oclenv = [", "", "Cargo.toml:8"),
        ("", "-F gpv", "did you mean `gpu`?"),
        ("", "-p apq", "did you mean `app`?"),
        ("oclenv.needs = [\"opencl\"]", "--target x86_64-pc-windows-msvc", "only builds for Linux"),
    ] {
        system.run(&format!("(cat clean; echo '[package.metadata]'; echo '{settings}') >Cargo.toml")).assert_success();
        let output = check(&system, args);
        assert!(output.status == Status::Exited(2) && output.stderr.contains(said), "expected {said}:\n{output}");
    }
    let empty = system.run(": >Cargo.toml; cargo-oclenv check");
    assert!(empty.status == Status::Exited(2) && empty.stderr.contains("Cargo.toml has neither"), "{empty}");
}

#[test]
fn later_layers_of_allow_and_deny_win() {
    let system = system(
        r#"ocl_icd; pocl; register gone /opt/gone.so
        package . app '[package.metadata.oclenv]' 'needs = ["opencl"]' '[workspace.metadata.oclenv]' 'deny = ["icd-dangling"]'
        package lenient lenient '[package.metadata.oclenv]' 'needs = ["opencl"]' 'allow = ["icd-dangling"]'
        write Cargo.toml "$(<Cargo.toml)" '[workspace]' 'members = ["lenient"]'"#,
    );
    let status = |args| check(&system, &format!("--for run {args}")).status;
    assert_eq!(status(""), Status::Exited(1));
    assert_eq!(status("--allow icd-dangling"), Status::Exited(0));
    assert_eq!(status("-p lenient --deny warnings"), Status::Exited(0));
    assert_eq!(status("-p lenient --deny icd-dangling"), Status::Exited(1));
    assert_eq!(status("opencl"), Status::Exited(0));
    assert_eq!(status("opencl --deny warnings"), Status::Exited(1));
    assert!(codes(&system, "--for run -p lenient").is_empty());
}

#[test]
fn cargo_is_asked_only_about_gpu_crates_and_changes_nothing() {
    let system = system(
        r#"ocl_icd_dev
        write /usr/local/bin/spy '#!/bin/sh' 'touch /tmp/asked; exec cargo "$@"'; chmod +x /usr/local/bin/spy
        user_env CARGO=spy
        package plain plain '[package.metadata.oclenv]' 'needs = ["opencl"]'
        package app app '[dependencies]' 'middle = { path = "../middle", optional = true }'
        package middle middle '[dependencies]' 'cl = { package = "cl-sys", path = "../cl", features = ["opencl_version_2_0"] }'
        package cl cl-sys '[features]' 'opencl_version_2_0 = []'"#,
    );
    let (plain, app) = ("--for build --manifest-path plain/Cargo.toml", "--for build --manifest-path app/Cargo.toml");
    assert_eq!(needs(&system, &format!("{app} -F middle")), ["opencl@2.0"]);
    system.run("[ ! -e app/Cargo.lock ] && for dir in plain app; do (cd $dir && cargo fetch); done").assert_success();
    assert_eq!(needs(&system, plain), ["opencl"]);
    system.run("[ ! -e /tmp/asked ]").assert_success();

    assert_eq!(check(&system, app).json()["project"]["crates"], serde_json::json!([]));
    assert_eq!(needs(&system, &format!("{app} -F middle")), ["opencl@2.0"]);
    assert!(codes(&system, &format!("{app} -F middle")).is_empty());
    system.run("[ -e /tmp/asked ] && cp app/Cargo.lock before && sed -i s/0.1.0/0.2.0/ cl/Cargo.toml").assert_success();
    assert_eq!(codes(&system, &format!("{app} -F middle")), ["dependencies-unknown"]);
    assert_eq!(check(&system, &format!("{app} -F middle")).json()["not_judged"][0], "indirect dependencies");
    system.run("cmp before app/Cargo.lock").assert_success();
}

#[test]
fn the_configured_linker_and_rustflags_count_as_they_do_for_cargo() {
    let system = system(
        r#"loader_copy $OCL_ICD /usr/local/lib; link_name /usr/local/lib
        package . app '[package.metadata.oclenv]' 'needs = ["opencl"]'
        write src/main.rs '#[link(name = "OpenCL")] extern "C" {}' 'fn main() {}'; mkdir .cargo"#,
    );
    let mut outcomes = BTreeSet::new();
    for (variables, config) in [
        ("", ""),
        ("", "build.rustflags = ['-L', 'native=/usr/local/lib']"),
        ("RUSTFLAGS=", "build.rustflags = ['-L', 'native=/usr/local/lib']"),
        ("RUSTFLAGS=-Clink-arg=-fuse-ld=bfd", ""),
        ("RUSTFLAGS=-Clinker-features=-lld", ""),
        ("LDFLAGS=-L/usr/local/lib CC=absent", ""),
        ("", "target.'cfg(unix)'.rustflags = '-C link-args=-Wl,-L/usr/local/lib'"),
        ("", "target.x86_64-unknown-linux-gnu.linker = 'gcc'"),
        ("", "target.x86_64-unknown-linux-gnu.linker = 'absent-gcc'"),
        ("", "env.LIBRARY_PATH = '/usr/local/lib'"),
    ] {
        system.run(&format!("rm -rf target; echo \"{config}\" >.cargo/config.toml")).assert_success();
        let built = system.run(&format!("{variables} cargo build --offline"));
        let checked = system.run(&format!("{variables} cargo oclenv check --for build"));
        assert!(checked.status == Status::Exited((!built.success()).into()), "{config}\n{built}\n{checked}");
        outcomes.insert(built.success());
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_generated_crate_passes_exactly_when_its_script_finds_the_library() {
    let system = system(
        r#"wheel=venv/lib/python3.11/site-packages/nvidia/cu13; cudart 13.0 $wheel/lib $wheel/include
        library $wheel/lib/libcudart.so.13 "$(defines cudaGetErrorName)"
        package plain plain '[package.metadata.oclenv]' 'needs = ["cudart"]'"#,
    );
    system.run("cargo oclenv init cudart --path sys").assert_success();
    for (variables, builds) in [("", false), ("VIRTUAL_ENV=~/venv", true)] {
        let built = system.run(&format!("cd sys; {variables} cargo test --offline --no-run"));
        let checked = system.run(&format!("cd sys; {variables} cargo oclenv check --for build"));
        assert!(built.success() == builds && checked.success() == builds, "{built}\n{checked}");
    }
    let plain = system.run("cd plain; VIRTUAL_ENV=~/venv cargo oclenv check --for build");
    assert!(!plain.success() && plain.stdout.contains("by its path"), "{plain}");
    let older = system.run("VIRTUAL_ENV=~/venv cargo oclenv check cudart@12 --for build");
    assert!(!older.success() && !older.stdout.contains("by its path"), "{older}");
}

#[test]
fn a_generated_crate_and_its_dependents_pass_exactly_when_their_programs_start() {
    let system = system(
        r#"nvidia_driver 580.65.06; cudart 13.0 conda/lib conda/include; mkdir conda/conda-meta
        error_name='const char *cudaGetErrorName(int status) { return "fine"; }'
        library conda/lib/libcudart.so.13 "$error_name"
        cc -c -fPIC -xc - <<<"$error_name" -o name.o; ar rc conda/lib/libcudart_static.a name.o
        user_env CONDA_PREFIX=/home/user/conda
        dependent() {
            package $1 $1 '[dependencies]' "sys = { path = '../$2', package = '$2' }"
            write $1/src/lib.rs '#[test] fn calls() { unsafe { sys::cudaGetErrorName(0) }; }'
        }
        dependent bare of-library; dependent bare-of-stack of-stack; dependent of-archive archive
        dependent with-path of-library
        write with-path/build.rs 'fn main() {' \
            'println!("cargo:rustc-link-arg=-Wl,-rpath,{}", std::env::var("DEP_OF_LIBRARY_RUN_PATH").unwrap()); }'"#,
    );
    for args in ["cudart --path of-library", "cuda --path of-stack", "cudart --static --path archive"] {
        system.run(&format!("cargo oclenv init {args}")).assert_success();
    }
    let starting = ["of-library", "of-stack", "archive", "of-archive", "with-path"];
    for package in starting.into_iter().chain(["bare", "bare-of-stack"]) {
        let tested = system.run(&format!("cd {package}; cargo test --offline --tests"));
        let checked = system.run(&format!("cd {package}; cargo oclenv check --deny warnings"));
        let starts = starting.contains(&package);
        assert!(tested.success() == starts && checked.success() == starts, "{tested}\n{checked}");
        if !starts {
            assert!(tested.stderr.contains("libcudart.so.13: cannot open shared object file"), "{tested}");
            assert!(checked.stdout.contains(&format!("its own package, not `{package}`")), "{checked}");
            let repaired = format!("cd {package}; cargo oclenv run -- cargo test --offline --tests");
            system.run(&repaired).assert_success();
        }
    }
}

/// Each feature of each package declares a need of its own, so the needs show which features are enabled.
#[test]
fn features_resolve_as_cargo_resolves_them() {
    const PACKAGES: usize = 4;
    let mut random = fastrand::Rng::with_seed(7);
    let mut setup = String::new();
    let graphs = 0..12;
    for (graph, package) in graphs.clone().flat_map(|graph| (0..PACKAGES).map(move |package| (graph, package))) {
        let (mut lines, mut values) = (vec!["[dependencies]".to_owned()], vec!["f1".to_owned(), "f2".to_owned()]);
        for next in package + 1..PACKAGES {
            let (optional, defaults) = (random.bool(), random.bool());
            lines.push(format!(
                "p{next} = {{ path = '../p{next}', optional = {optional}, default-features = {defaults} }}"
            ));
            values.push(format!("p{next}/f{}", random.usize(0..3)));
            values.extend(optional.then(|| [format!("dep:p{next}"), format!("p{next}?/f0")]).into_iter().flatten());
        }
        lines.push("[features]".into());
        for feature in ["default", "f0", "f1", "f2"] {
            let enables = values.iter().filter(|value| *value != feature && random.u8(0..3) == 0);
            lines.push(format!("{feature} = [{}]", enables.map(|value| format!("'{value}',")).collect::<String>()));
        }
        lines.push("[package.metadata.oclenv.features]".into());
        lines.extend((0..3).map(|feature| format!("f{feature}.needs = ['cudnn@{package}.{feature}']")));
        let lines: String = lines.iter().map(|line| format!(" \"{line}\"")).collect();
        setup += &format!("package g{graph}/p{package} p{package}{lines}\n");
    }
    let system = system(&setup);
    for graph in graphs {
        let flags = random.choice(["", "-F f0", "--no-default-features -F f1", "--all-features"]).unwrap();
        let args = format!("--manifest-path g{graph}/p0/Cargo.toml {flags}");
        let tree = system.run(&format!("cargo tree --offline --prefix none -f '{{f}} {{p}}' {args}")).assert_success();
        let mut expected = BTreeSet::new();
        for (features, package) in tree.stdout.lines().filter_map(|line| line.split_once(" p")) {
            let numbers = features.split(',').filter_map(|feature| feature.strip_prefix('f'));
            expected.extend(numbers.map(|number| format!("cudnn@{}.{number}", &package[..1])));
        }
        assert_eq!(BTreeSet::from_iter(needs(&system, &args)), expected, "{tree}");
    }
}

#[test]
fn a_check_that_judges_nothing_says_so_and_how_to_state_a_need() {
    let system = system("ocl_icd; pocl; package app app");
    let said = |command: &str| system.run(command).stdout;
    let (outside, inside) = (said("cargo-oclenv check --for build"), said("cd app && cargo-oclenv check --for build"));
    assert!(outside.starts_with("ok: nothing was checked, since no GPU stack is set up for building\n"), "{outside}");
    assert!(outside.contains("cargo oclenv check opencl") && inside.contains("[package.metadata.oclenv]"), "{inside}");
}
