//! Generated kernel crates, compiled by the real nvcc and hipcc. Nothing here needs a GPU.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use oclenv::Host;
use oclenv_testdata::part;

use crate::real_crates::{KINDS, cargo, command, new_crate, target_dir};
use crate::support::{PRODUCT, Variables, read, succeeded, write};

/// Builds the example under a name of its own, since the crates share a target directory, and lists its device code.
fn device_code(dir: &Path, variables: Variables) -> BTreeSet<String> {
    let name = dir.file_name().unwrap().to_str().unwrap();
    std::fs::rename(dir.join("examples/scale.rs"), dir.join(format!("examples/{name}.rs"))).ok();
    cargo(dir, variables, "build --examples");
    succeeded(command(PRODUCT, dir, variables).args(["check", "--for=build"]).output().unwrap());
    let (host, program) = (Host::live(), target_dir().join("debug/examples").join(name));
    match host.offload_targets(&program) {
        Some(targets) => targets.unwrap().iter().map(ToString::to_string).collect(),
        None => {
            host.cuda_targets(&program, &host.elf(&program).unwrap()).unwrap().iter().map(ToString::to_string).collect()
        }
    }
}

#[track_caller]
fn assert_both_fail(dir: &Path, variables: Variables, cause: &str) {
    for (program, args) in [(env!("CARGO"), "build"), (PRODUCT, "check --for=build")] {
        let output = command(program, dir, variables).args(args.split(' ')).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && printed.contains(cause), "{printed}");
    }
}

fn script(path: &Path, text: &str) {
    write(path.into(), format!("#!/bin/sh\n{text}\n"));
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

fn names(list: &str) -> BTreeSet<String> {
    list.split(' ').map(Into::into).collect()
}

fn add_setting(dir: &Path, line: &str) {
    write(
        dir.join("Cargo.toml"),
        read(dir.join("Cargo.toml")).replace("kernels = true", &format!("kernels = true\n{line}")),
    );
}

#[test]
fn targets_come_from_the_manifest_then_variables_then_the_gpus_present() {
    let (scratch, conda) = (tempfile::tempdir().unwrap(), part("conda-cuda12"));
    let dir = new_crate(&scratch, "targets-sys", &["cuda", "--kernels"], KINDS[0].1);
    let bin = scratch.path().join("bin");
    let path = std::env::join_paths([bin.clone()].into_iter().chain(std::env::split_paths(env!("PATH")))).unwrap();
    let variables =
        [("CONDA_PREFIX", &*conda), ("PATH", path.as_ref()), ("TORCH_CUDA_ARCH_LIST", "7.5;8.6+PTX".as_ref())];
    // The second GPU is newer than this nvcc.
    script(&bin.join("nvidia-smi"), "echo 8.9; echo 15.0");
    assert_eq!(device_code(&dir, &variables[..2]), names("sm_89 compute_89 compute_121"));
    assert_eq!(device_code(&dir, &variables), names("sm_75 sm_86 compute_86"));
    add_setting(&dir, "gpus = ['sm_80', 'sm_90a', 'gfx90a']");
    assert_eq!(device_code(&dir, &variables), names("sm_80 sm_90a"));

    write(dir.join("Cargo.toml"), read(dir.join("Cargo.toml")).replace("sm_80", "sm_35"));
    assert_both_fail(&dir, &variables, "_35");
    write(dir.join("Cargo.toml"), read(dir.join("Cargo.toml")).replace("gpus =", "# gpus ="));
    for (name, value, cause) in [
        ("CUDAARCHS", "37", "_37"),
        ("CUDAARCHS", "fast", "`fast` in CUDAARCHS"),
        ("NVCC", "/absent", "NVCC names /absent"),
        ("NVCC_CCBIN", "absent++", "NVCC_CCBIN names absent++"),
    ] {
        assert_both_fail(&dir, &[variables[0], (name, value.as_ref())], cause);
    }
}

#[test]
fn with_no_target_the_code_is_portable_and_a_changed_header_recompiles() {
    let (scratch, wheels) = (tempfile::tempdir().unwrap(), part("wheel-cuda13"));
    let dir = new_crate(&scratch, "portable-sys", &["cuda", "--kernels"], KINDS[1].1);
    let (variables, kernel, header) =
        ([("VIRTUAL_ENV", &*wheels)], dir.join("kernels/scale.cu"), dir.join("kernels/a b.h"));
    write(kernel.clone(), format!("#include \"a b.h\"\n{}", read(&kernel)));
    write(header.clone(), "");
    assert_eq!(device_code(&dir, &variables), names("compute_75 sm_75 sm_80 sm_90 sm_100 sm_110 sm_120"));
    let longer_path = format!("{}:/absent", env!("PATH"));
    assert!(!cargo(&dir, &[variables[0], ("PATH", longer_path.as_ref())], "build").contains("Compiling portable-sys"));
    write(header, "#error changed");
    let output = command(env!("CARGO"), &dir, &variables).arg("build").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("#error changed"), "{output:?}");
}

#[test]
fn ptx_is_compiled_with_a_host_compiler_that_nvcc_accepts() {
    let (scratch, wheels) = (tempfile::tempdir().unwrap(), part("wheel-cuda13"));
    let dir = new_crate(&scratch, "module-sys", &["cuda-driver", "--kernels"], KINDS[0].1);
    let (bin, real) = (scratch.path().join("bin"), Host::live().which("g++").unwrap());
    let path = std::env::join_paths([bin.clone()].into_iter().chain(std::env::split_paths(env!("PATH")))).unwrap();
    script(&bin.join("g++"), &format!("exec {} -U__GNUC__ -D__GNUC__=99 \"$@\"", real.display()));
    script(&bin.join("g++-12"), &format!("exec {} \"$@\"", real.display()));
    let variables = [("VIRTUAL_ENV", &*wheels), ("PATH", path.as_ref()), ("NVCC_CCBIN", &bin.join("g++"))];
    for (variables, works) in
        [(&variables[..2], true), (&variables, false), (&[("CUDA_HOME", &*part("wheel-cuda12"))], false)]
    {
        for (program, args) in [(env!("CARGO"), "build --examples"), (PRODUCT, "check --for=build")] {
            let output = command(program, &dir, variables).args(args.split(' ')).output().unwrap();
            assert_eq!(output.status.success(), works, "{variables:?}: {output:?}");
        }
    }
    let test = "#[test] fn is_ptx() { assert!(module_sys::SCALE_PTX.contains(\".target sm_75\\n\")); }";
    write(dir.join("tests/ptx.rs"), test);
    cargo(&dir, &variables[..2], "test --test ptx");
    cargo(&dir, &variables[..2], "clippy --all-targets -- -D warnings");
    cargo(&dir, &[("DOCS_RS", "1".as_ref())], "doc --no-deps");

    // The compiler that is passed over is one that nvcc really refuses.
    let nvcc = Host::live().glob(&wheels, "lib/*/site-packages/nvidia/cu13/bin/nvcc").remove(0);
    let refused = Command::new(nvcc)
        .arg("-ccbin")
        .arg(bin.join("g++"))
        .args(["-ptx", "kernels/scale.cu"])
        .current_dir(&dir)
        .output();
    assert!(String::from_utf8_lossy(&refused.unwrap().stderr).contains("unsupported GNU version"));
}

/// `check` does not run a compiler that it has only found, so it leaves that one unjudged.
#[test]
fn condas_own_host_compiler_serves_where_there_is_no_other() {
    let (scratch, conda) = (tempfile::tempdir().unwrap(), part("conda-cuda12"));
    let dir = new_crate(&scratch, "conda-compiler-sys", &["cuda", "--kernels"], KINDS[0].1);
    let bin = scratch.path().join("bin");
    std::fs::create_dir(&bin).unwrap();
    for name in ["cc", "gcc", "ld", "as", "ar", "rustc"] {
        std::os::unix::fs::symlink(Host::live().which(name).unwrap(), bin.join(name)).unwrap();
    }
    let variables = [("CONDA_PREFIX", &*conda), ("PATH", &bin), ("CUDAARCHS", "80".as_ref())];
    assert_eq!(device_code(&dir, &variables), names("sm_80 compute_80"));
}

#[test]
fn hip() {
    let (scratch, rocm) = (tempfile::tempdir().unwrap(), part("debian-hipcc"));
    let dir = new_crate(&scratch, "hip-kernels-sys", &["rocm", "--kernels"], KINDS[0].1);
    let module = "    assert!(gpu.kernels().file(\"kernels/scale.hip\").compile_modules()?[0].is_file());\n    Ok(())";
    write(dir.join("build.rs"), read(dir.join("build.rs")).replace("    Ok(())", module));
    let variables = [("ROCM_PATH", &*rocm.join("usr")), ("HIPCC", &rocm.join("bin/hipcc"))];
    assert_eq!(device_code(&dir, &variables), names("gfx90a gfx1030"));
    write(dir.join("Cargo.toml"), read(dir.join("Cargo.toml")).replace("gpus =", "# gpus ="));
    assert_both_fail(&dir, &variables, "no AMD GPU is named");
}
