//! "ok" covers only what was judged, from a machine and from its snapshot.

use crate::*;

#[test]
fn links_in_a_directory_are_followed_or_named() {
    let system = system("app; mkdir empty links elsewhere; ln -s ../app links/app");
    assert_says(&system.run("cargo oclenv check --binary links"), 1, &["libOpenCL.so.1"]);
    assert_says(&system.run("cargo oclenv check --binary empty"), 2, &["unknown", "holds no ELF file"]);
    let job = "ln -sf /bin/true links/app; ln -s ../elsewhere /absent links; cargo oclenv check --binary links";
    assert_says(&system.run(job), 0, &["1 ELF file", "not judged: links/absent and links/elsewhere"]);
}

#[test]
fn members_are_those_that_cargo_lists() {
    let system = system("rust_toolchain; package crates/gpu gpu '[package.metadata.oclenv]' 'needs = [\"opencl\"]'");
    let check = |pattern: &str, variables: &str| {
        let manifest = write("Cargo.toml", &format!("workspace.members = ['{pattern}']"));
        system.run(&format!("{manifest} {variables} cargo-oclenv check --for build"))
    };
    for pattern in ["crates/[a-z]*", "crates/gp?", "**/gpu"] {
        assert_says(&check(pattern, ""), 1, &["crates/gpu/Cargo.toml:6"]);
    }
    assert_says(&check("crates/*", "CARGO=absent"), 1, &["crates/gpu/Cargo.toml:6"]);
    assert_says(&check("crates/gp?", "CARGO=absent"), 0, &["not judged: the members `crates/gp?`"]);
    assert_says(&check("crates/cpu", ""), 2, &["Cargo.toml:1", "`crates/cpu` has no Cargo.toml"]);
}

#[test]
fn the_needs_of_downloaded_crates_count() {
    let system = system(
        r#"rust_toolchain; for dir in repository vendor/gpu-sys; do
            package $dir gpu-sys '[features]' 'cuda = []' '[package.metadata.oclenv]' 'features.cuda.needs = ["cudart"]'
        done
        write vendor/gpu-sys/.cargo-checksum.json '{"files": {}}'
        (cd repository; git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a)
        for source in "git git = 'file://$HOME/repository'" "registry version = '0.1'"; do
            package ${source%% *} app '[features]' 'gpu = ["gpu-sys/cuda"]' '[dependencies]' "gpu-sys.${source#* }"
        done
        write registry/.cargo/config.toml 'source.crates-io.replace-with = "own"' 'source.own.directory = "../vendor"'"#,
    );
    for project in ["git", "registry"] {
        let check = |args: &str| system.run(&format!("cd {project}; cargo oclenv check --for build {args}"));
        assert_says(&check("-F gpu"), 0, &["not judged: the needs that dependencies declare", "cargo fetch"]);
        printed(&system, &format!("cd {project}; cargo fetch"));
        assert_says(&check("-F gpu"), 1, &["Cargo.toml:8: the project uses gpu-sys, which needs cudart"]);
        assert_silent_on(&check("").assert_success(), &["not judged"]);
    }
}

#[test]
fn a_program_with_file_capabilities_ignores_the_library_path_and_its_origin() {
    // Version 2 of the attribute, with CAP_NET_RAW permitted and effective.
    let grant = r#"python3 -c 'import os, struct, sys
for file in sys.argv[1:]: os.setxattr(file, "security.capability", struct.pack("<5I", 0x2000001, 1 << 13, 0, 0, 0))'"#;
    let system = system(&format!(
        r#"library lib/libown.so "$(defines own)"; user_env LD_LIBRARY_PATH=$HOME/lib
        program plain "$(calls own)" lib/libown.so; cp plain capable
        program origin "$(calls own)" lib/libown.so '-Wl,-rpath,$ORIGIN/lib'
        program absolute "$(calls own)" lib/libown.so -Wl,-rpath,$HOME/lib; {grant} capable origin absolute"#
    ));
    for (program, starts) in [("plain", true), ("capable", false), ("origin", false), ("absolute", true)] {
        let ran = system.run(&format!("./{program}"));
        let checked = system.run(&format!("cargo oclenv check --binary {program}"));
        assert!(ran.success() == starts && checked.success() == starts, "{ran}\n{checked}");
        assert_silent_on(&checked, &["export LD_LIBRARY_PATH"]);
    }
}

#[test]
fn flags_that_the_compiler_rejects_fail_and_unknown_ones_are_named() {
    let system = system("ocl_icd_dev");
    let check = |flags: &str| system.run(&format!("{flags} cargo oclenv check opencl --for build"));
    for flags in ["CFLAGS=-march=nonsense", "CPPFLAGS=-std=c03", "CFLAGS=-fsanitize=nonsense", "LDFLAGS=-Wnonsense"] {
        assert_says(&check(flags), 1, &["error[compiler-not-found]"]);
    }
    assert_says(&check("CFLAGS=--nonsense"), 0, &["not judged: some of the compiler's flags"]);
    let usual = "CFLAGS='-O2 -g -pipe -march=x86-64 -Wall -Werror=format-security -fPIC -ffile-prefix-map=/a=. -DA' \
        LDFLAGS='-Wl,-z,relro -Wl,--as-needed -s -rdynamic -lm'";
    assert_says(&check(usual), 0, &["no problems\n"]);
}

#[test]
fn what_is_past_a_limit_is_named() {
    for (setup, source) in [
        ("seq -f /d%g 10001 >/etc/ld.so.conf.d/many.conf", "a part of /etc/ld.so.conf"),
        ("ldconfig; truncate -s 17M /etc/ld.so.conf", "/etc/ld.so.conf"),
        ("echo '#include <CL/cl.h>' | tee -a /usr/include/CL/cl.h >/dev/null", "a part of /usr/include/CL/cl.h"),
        (
            "library $LIB/liblong.so \"$(defines f)\" $(versions \"$(printf 'V%.0s' {0..1024}) { f; };\"); pocl $LIB/liblong.so -DCALLS=f",
            "a part of ",
        ),
    ] {
        let output = system(&format!("ocl_icd_dev; pocl; {setup}")).run("cargo oclenv check opencl");
        assert_says(&output, 0, &[&format!("; not judged: {source}"), "limit"]);
    }
}

#[test]
fn a_snapshot_has_what_ld_so_conf_includes_under_any_name() {
    let system = system(
        "pocl; ldconfig; loader_copy $OCL_ICD /opt/x/lib; write /opt/x/paths /opt/x/lib
        echo 'include /opt/x/paths' >>/etc/ld.so.conf",
    );
    let check = "cargo oclenv check opencl --for run --snapshot s.json";
    assert_says(&system.run(&format!("cargo oclenv snapshot -o s.json; {check}")), 1, &["error[ld-cache-stale]"]);
    // The first release recorded that file as empty.
    let emptied = r#"sed -i 's,"/opt/x/paths":"[^"]*","/opt/x/paths":"",' s.json"#;
    assert_says(&system.run(&format!("{emptied}; {check}")), 2, &["lacks", "/opt/x/paths"]);
}

#[test]
fn a_snapshot_finds_a_compiler_that_is_named_by_a_relative_path() {
    let system = system("ocl_icd_dev; mkdir tools; ln -s /usr/bin/gcc tools/cc; user_env CC=tools/cc");
    printed(&system, "cargo oclenv snapshot -o s.json && cargo oclenv check opencl --for build --snapshot s.json");
}
