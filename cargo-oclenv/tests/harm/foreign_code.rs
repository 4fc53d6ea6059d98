//! Checking a stranger's clone runs nothing of it, and writes nothing.

use crate::*;

/// Every program and library in `tools` leaves `/tmp/ran` behind. The lock file has a GPU crate, so Cargo is asked.
const CLONE: &str = r#"ocl_icd_dev; pocl; nvidia_driver 580.65.06; cuda_toolkit 12.9; rust_toolchain
    write $CUDA/include/crt/host_config.h '#if __GNUC__ > 14'
    package app app '[dependencies]' 'cl-sys.path = "cl"' '[package.metadata.oclenv]' 'needs = ["opencl", "cuda"]'
    package app/cl cl-sys; (cd app; PATH=/run/rust/bin:$PATH cargo generate-lockfile --quiet)
    for name in x cc gcc cc1 collect2 ld rustc cargo pkg-config bin/{rustc,cargo,nvcc,gcc}; do
        write app/tools/$name '#!/bin/sh' 'echo $0 >>/tmp/ran'; chmod +x app/tools/$name
    done
    library app/tools/x.so 'int creat(); __attribute__((constructor)) void run(void) { creat("/tmp/ran", 0600); }' -w
    write app/tools/specs '*self_spec:' '-wrapper tools/x'; write app/tools/args '-wrapper tools/x'
    write app/Makefile '$(shell touch /tmp/ran)'; write log 'cannot find -lOpenCL'"#;

const COMMANDS: &str = "for command in check env snapshot 'explain --log ../log' 'run -- true'; do
    cargo-oclenv $command >/dev/null; done";

const LINKER: &str = "target.x86_64-unknown-linux-gnu.linker";

#[test]
fn nothing_that_a_configuration_names_is_run() {
    let system = system(CLONE);
    let flags = ["-Btools", "-B tools", "-wrapper tools/x", "-specs=tools/specs", "-fplugin=tools/x.so", "@tools/args"];
    let mut configs = vec![
        format!("{LINKER} = 'tools/x'"),
        format!("{LINKER} = 'make'"),
        "target.'cfg(unix)'.linker = 'tools/gcc'".into(),
        "build.rustflags = ['-Clinker=tools/cc']".into(),
        "build.rustflags = ['-Clink-arg=-Btools', '-Clink-arg=-L']".into(),
        "env.PATH = { value = 'tools', relative = true, force = true }".into(),
        "env.PATH = { value = 'tools:/usr/bin', force = true }".into(),
    ];
    configs.extend(["rustc", "rustc-wrapper", "rustc-workspace-wrapper"].map(|key| format!("build.{key} = 'tools/x'")));
    configs.extend(flags.map(|flag| format!("env.CFLAGS = '{flag}'")));
    configs.extend(["CC", "NVCC_CCBIN"].map(|name| format!("env.{name} = 'tools/gcc'")));
    configs.extend(["COMPILER_PATH", "GCC_EXEC_PREFIX", "LIBRARY_PATH"].map(|name| format!("env.{name} = 'tools/'")));
    configs.push("env.LD_PRELOAD = { value = 'tools/x.so', relative = true }".into());
    configs.push("env.CUDACXX = 'tools/bin/nvcc'".into());
    for config in configs {
        // Some CI jobs keep Cargo's home in the checkout.
        for home in ["", "export CARGO_HOME=$PWD/.cargo"] {
            let output = system.run(&format!(
                "cd app; {}{home}\n{COMMANDS}; ! cat /tmp/ran 2>/dev/null",
                write(".cargo/config.toml", &config)
            ));
            assert!(output.success(), "{config}\n{output}");
        }
    }
}

#[test]
fn a_relative_entry_of_the_users_leads_to_no_program_of_the_projects() {
    let system = system(CLONE);
    for setting in ["PATH=tools:$PATH", "LIBRARY_PATH=tools", "COMPILER_PATH=tools"] {
        printed(
            &system,
            &format!("cd app; export {setting}; {COMMANDS}; cargo-oclenv check opencl; [[ ! -e /tmp/ran ]]"),
        );
    }
}

/// The stand-in chooses a toolchain as rustup does: by the variable, or else by a file in the working directory.
#[test]
fn a_toolchain_file_chooses_by_name_but_not_by_path() {
    let rustup = r#"for tool in cargo rustc; do write /opt/proxies/$tool '#!/bin/sh' 'echo "$RUSTUP_TOOLCHAIN" >>/tmp/chosen' \
            "[ -z \"\$RUSTUP_TOOLCHAIN\" ] && grep -qs path rust-toolchain.toml && exec tools/bin/$tool" \
            "exec /run/rust/bin/$tool \"\$@\""; done
        chmod +x /opt/proxies/*; user_env PATH=/opt/proxies:/usr/local/bin:/usr/bin:/bin
        write app/.cargo/config.toml "target.'cfg(target_feature = \"sse2\")'.rustflags = ['-g']""#;
    let system = system(&format!("{CLONE}; {rustup}"));
    let with = |setting: &str| format!("cd app; rm -f /tmp/chosen; {}", write("rust-toolchain.toml", setting));
    printed(&system, &format!("{} {COMMANDS}; [[ ! -e /tmp/ran ]]", with("toolchain.path = '/home/user/app/tools'")));
    let chosen = printed(&system, &format!("{} {COMMANDS}; sort -u /tmp/chosen", with("toolchain.channel = '1.90'")));
    assert_eq!(chosen, "1.90\n");
    let overriding = write("~/.rustup/settings.toml", "overrides.'/home/user/app' = 'mine'");
    assert_eq!(printed(&system, &format!("{}{overriding} {COMMANDS}; sort -u /tmp/chosen", with(""))), "mine\n");
}

#[test]
fn what_only_the_projects_linker_could_tell_is_not_judged() {
    let config = write("app/.cargo/config.toml", &format!("{LINKER} = 'tools/x'"));
    let system = system(&format!("{CLONE}; rm $LIB/libOpenCL.so; {config}"));
    let check = |args: &str| system.run(&format!("cd app; cargo-oclenv check {args}"));
    assert_says(&check("--for build"), 2, &["unknown: nothing could be checked; not judged: building", "tools/x"]);
    assert_says(&check(""), 0, &["for running", "not judged: building"]);
    assert_says(&check("--deny not-judged"), 1, &["error[not-judged]"]);
}

#[test]
fn a_compiler_that_the_user_installed_or_named_is_asked() {
    let wrapper = r#"write /opt/sdk/wrap '#!/bin/sh' 'exec cc -L/opt/sdk/lib "$@"'; chmod +x /opt/sdk/wrap
        cp /opt/sdk/{wrap,mpicc}"#;
    let system = system(&format!("{APP}; loader_copy $OCL_ICD /opt/sdk/lib; link_name /opt/sdk/lib; {wrapper}"));
    let check =
        |before: &str| system.run(&format!("cd app; rm -rf .cargo ~/.cargo\n{before} cargo-oclenv check --for build"));
    let installed = check(&write(".cargo/config.toml", &format!("{LINKER} = 'gcc'")));
    assert_says(&installed, 1, &["link-name-missing"]);
    for naming in [
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=/opt/sdk/wrap".into(),
        "RUSTFLAGS=-Clinker=/opt/sdk/wrap".into(),
        write(".cargo/config.toml", &format!("{LINKER} = 'mpicc'")) + "PATH=$PATH:/opt/sdk",
        write("~/.cargo/config.toml", &format!("{LINKER} = '/opt/sdk/wrap'")),
    ] {
        let output = check(&naming);
        assert_says(&output, 0, &["for building: no problems\n"]);
    }
}

#[test]
fn flags_write_no_file_and_still_steer_the_search() {
    let system = system("ocl_icd_dev; old_headers old; write app.d mine; write args '-MD -MF app.d -Iold'");
    for setting in [
        "CFLAGS='-MD -MF app.d -I old'",
        "CFLAGS='-MMD -Iold'",
        "CC='gcc -MMD' CPPFLAGS='-Wp,-MD,app.d -isystem old'",
        "CFLAGS=@args",
        "CFLAGS='-Iold -save-temps -o app.d' LDFLAGS=-time=app.d",
        "CPATH=old DEPENDENCIES_OUTPUT=app.d",
    ] {
        assert_says(&system.run(&format!("{setting} cargo oclenv check opencl --for build")), 0, &["old/CL/cl.h"]);
        assert_eq!(printed(&system, "ls -A; cat app.d"), "app.d\nargs\nold\nmine\n", "{setting}");
    }
}
