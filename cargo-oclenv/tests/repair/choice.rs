//! Which toolkit, loader and drivers are chosen.

use crate::{assert_refuses, printed, system};

const CUDA_HOME: &str = "cargo oclenv run cuda -- printenv CUDA_HOME";

#[test]
fn a_toolkit_that_works_stays() {
    let system = system("nvidia_driver 580.65.06; cuda_toolkit 12.4; cuda_toolkit 13.0");
    assert!(printed(&system, &format!("cat $({CUDA_HOME})/version.json")).contains("12.4"));
}

#[test]
fn a_toolkit_that_the_driver_cannot_run_gives_way() {
    let system = system("nvidia_driver 535.104.05; cuda_toolkit 13.0; cuda_toolkit 12.2; cuda_source");
    printed(&system, "cargo oclenv run cuda -- sh -c 'cc app.c -o app -DWANTS=12 -lcudart && ./app'");
}

#[test]
fn a_version_chooses_and_a_later_one_can_choose_again() {
    let system = system(
        "nvidia_driver 580.65.06; cuda_toolkit 12.4; cudart 13.0 /opt/cuda-13.0/lib64 /opt/cuda-13.0/include; cuda_source",
    );
    let job =
        |major| format!("cargo oclenv run cuda@{major} -- sh -c 'cc app.c -o app -DWANTS={major} -lcudart && ./app'");
    printed(&system, &job(13));
    printed(&system, &format!("eval \"$(cargo oclenv env cuda@13)\" && {}", job(12)));
}

#[test]
fn an_explicit_root_wins_or_fails_loudly() {
    let system = system("nvidia_driver 580.65.06; cuda_toolkit 12.4; cuda_toolkit 13.0");
    assert!(
        printed(&system, &format!("cat $(CUDA_PATH=/usr/local/cuda-13.0 {CUDA_HOME})/version.json")).contains("13.0")
    );
    assert_refuses(system.run("CUDA_HOME=/usr/local/cuda-13.0 cargo oclenv env cuda@12"), 1, &["cuda-13.0", "cuda@12"]);
    assert_refuses(system.run(&format!("CUDA_HOME=/opt/gone {CUDA_HOME}")), 1, &["CUDA_HOME", "/opt/gone"]);
    assert_refuses(system.run("CUDA_HOME=/opt/gone cargo oclenv run -- true"), 0, &["CUDA_HOME", "/opt/gone"]);
}

#[test]
fn a_named_opencl_prefix_wins_or_fails_loudly() {
    let system = system("ocl_icd_dev; pocl; app; old_loader /opt/own/lib 1.2; user_env OPENCL_ROOT=/opt/own");
    let loader =
        printed(&system, "cargo oclenv run opencl -- sh -c 'realpath $(ldd app | grep -o \"/.*libOpenCL.so.1\")'");
    assert_eq!(loader, "/opt/own/lib/libOpenCL.so.1\n");
    assert_refuses(system.run("cargo oclenv env opencl@2.0"), 1, &["/opt/own"]);
}

#[test]
fn an_unmet_need_says_why_each_candidate_lost() {
    let system =
        system("cuda_toolkit 12.4; cuda_toolkit 13.0; old_loader $LIB 1.2; old_loader /opt/cuda/lib64 2.0; pocl");
    assert_refuses(system.run("cargo oclenv flags cudart@11"), 1, &["version 12.4", "version 13.0"]);
    assert_refuses(system.run("cargo oclenv flags cublas"), 1, &["has no libcublas.so"]);
    assert_refuses(system.run("cargo oclenv run opencl@3.0 -- echo ran"), 1, &["stops at 1.2", "stops at 2.0"]);
}

#[test]
fn a_machine_with_no_gpu_builds_unless_running_is_required() {
    let system = system("cuda_toolkit 12.4; cuda_source");
    let built = system.run("cargo oclenv run cuda -- cc app.c -lcudart -lcuda").assert_success();
    assert!(built.stderr.contains("will build here, but not run"), "{built}");
    assert_refuses(system.run("cargo oclenv run cuda --for run -- echo ran"), 1, &["libcuda.so.1"]);
}

#[test]
fn a_programs_imports_are_its_needs() {
    let system = system(
        "nvidia_driver 580.65.06; cuda_toolkit 12.4; cuda_app; cuda_toolkit 13.0; ln -sfn cuda-13.0 /usr/local/cuda",
    );
    assert!(!system.run("./app").success());
    printed(&system, "cargo oclenv run -- ./app");
}

#[test]
fn a_projects_needs_are_met() {
    let manifest = r#"package . app '[package.metadata.oclenv]' 'needs = ["cuda@13"]'"#;
    let system = system(&format!("nvidia_driver 580.65.06; cuda_toolkit 12.4; cuda_toolkit 13.0; {manifest}"));
    assert!(printed(&system, "cargo oclenv run -- sh -c 'cat $CUDA_HOME/version.json'").contains("13.0"));
    assert!(printed(&system, "eval \"$(cargo oclenv env)\"; cat $CUDA_HOME/version.json").contains("13.0"));
}

#[test]
fn kernels_are_not_built_for_a_gpu_that_a_virtual_machine_has() {
    let system = system("nvidia_gpu; pci_gpu 02 10de 1b80 vfio-pci; cuda_toolkit 13.0");
    assert_eq!(printed(&system, "cargo oclenv run cuda --for build -- printenv CUDA_COMPUTE_CAP"), "90\n");
}

#[test]
fn env_refuses_what_check_refuses() {
    let system = system("ocl_icd; pocl; app");
    for command in ["check", "env", "env opencl"] {
        assert_refuses(system.run(&format!("cargo oclenv {command} --binary app --for build")), 2, &["--for build"]);
        assert_refuses(system.run(&format!("cargo oclenv {command} --binary gone")), 2, &["gone does not exist"]);
    }
}

#[test]
fn a_library_that_a_crate_only_opens_is_needed_to_run_and_not_to_build() {
    let cudarc = r#"cudarc = { version = "0.19", default-features = false, features = ["nvrtc", "cuda-12090"] }"#;
    for (dependency, need) in [(cudarc, "nvrtc"), (r#"cl3 = "0.13""#, "opencl")] {
        let system = system(&format!("package . app '[dependencies]' '{dependency}'"));
        let built = system.run("cargo oclenv env --for build && cargo oclenv run --for build -- true");
        assert!(built.success() && built.stderr.is_empty(), "{built}");
        assert_refuses(system.run("cargo oclenv env --for run"), 1, &[&format!("meets {need}")]);
    }
}

#[test]
fn a_toolkit_that_cargos_configuration_names_stays() {
    let system = system(
        r#"cuda_toolkit 12.4; cuda_toolkit 13.0; package . app '[package.metadata.oclenv]' 'needs = ["cudart"]'"#,
    );
    for release in ["12.4", "13.0"] {
        let config =
            format!("mkdir -p .cargo; echo 'env.CUDA_HOME = \"/usr/local/cuda-{release}\"' >.cargo/config.toml");
        for job in ["eval \"$(cargo oclenv env)\"; sh", "cargo oclenv run -- sh"] {
            let version = printed(&system, &format!("{config}; {job} -c 'cat $CUDA_HOME/version.json'"));
            assert!(version.contains(release), "{job}: {version}");
        }
    }
}

#[test]
fn an_unregistered_driver_is_added_only_when_invited_or_needed() {
    let unregistered =
        "ocl_icd; app; driver /opt/rocm/lib/libamdocl64.so AMD; open_device /dev/kfd; open_device /dev/dri/renderD128";
    let beside_pocl = system(&format!("{unregistered}; pocl"));
    assert!(!printed(&beside_pocl, "cargo oclenv run -- ./app").contains("AMD"));
    let invited = beside_pocl.run("ROCM_PATH=/opt/rocm cargo oclenv run -- ./app").assert_success();
    assert!(invited.stdout.contains("AMD") && invited.stdout.contains("Portable"), "{invited}");
    assert!(invited.stderr.contains("libamdocl64.so") && invited.stderr.contains("ROCM_PATH"), "{invited}");
    let needed = system(unregistered).run("cargo oclenv run -- ./app").assert_success();
    assert!(needed.stderr.contains("no registered driver works"), "{needed}");
}

#[test]
fn a_working_choice_of_drivers_stays() {
    let system = system("ocl_icd; pocl; app; driver /opt/v/libv.so Vendor; write only/v.icd /opt/v/libv.so");
    assert_eq!(printed(&system, "OCL_ICD_VENDORS=$HOME/only cargo oclenv run -- ./app"), "platform: Vendor\n");
}

#[test]
fn a_driver_that_a_variable_announces_is_seen_under_either_loader() {
    let setup = "nvidia_loader; pocl_library; user_env OCL_ICD_FILENAMES=libpocl.so.2; loader_copy $OCL_ICD /opt/own
        app -Wl,-rpath,/opt/own; mv app with-ocl-icd; app";
    let system = system(setup);
    assert!(!system.run("./with-ocl-icd").success());
    let both = printed(&system, "cargo oclenv run opencl -- sh -c './app && ./with-ocl-icd'");
    assert_eq!(both, "platform: Portable Computing Language\n".repeat(2));
}

#[test]
fn no_code_comes_from_the_working_directory_or_one_that_all_can_write_to() {
    let system = system(
        "ocl_icd; app; driver /opt/rocm/lib/libamdocl64.so AMD; chmod 777 /opt/rocm/lib
        library libsolver.so.1 \"$(defines solve)\"; program solver \"$(calls solve)\" libsolver.so.1",
    );
    for program in ["./app", "./solver"] {
        let output = system.run(&format!("cargo oclenv run -- {program}"));
        assert!(!output.success() && output.stderr.contains("anyone could replace it"), "{output}");
    }
}

#[test]
fn a_librarys_origin_comes_along_but_not_the_vendors_libstdcxx() {
    let system = system(
        r#"pocl; app; library env/lib/libhelper.so.1 "$(defines help)"; library env/lib/libstdc++.so.6 ''
        unversioned_loader env/lib 3.0 env/lib/libhelper.so.1 env/lib/libstdc++.so.6 '-Wl,-rpath,$ORIGIN'
        user_env CONDA_PREFIX=$HOME/env"#,
    );
    printed(&system, "cargo oclenv run -- ./app");
    let exposed = printed(&system, "cargo oclenv run opencl -- sh -c 'ls $LD_LIBRARY_PATH'");
    assert_eq!(exposed, "libOpenCL.so\nlibOpenCL.so.1\nlibhelper.so.1\n");
}

#[test]
fn run_ends_as_its_command_does() {
    let system = system("ocl_icd_dev; pocl");
    assert_refuses(system.run("cargo oclenv run -- sh -c 'exit 42'"), 42, &[]);
    assert_refuses(system.run("cargo oclenv run -- no-such-program"), 127, &["no-such-program"]);
    assert_eq!(printed(&system, "echo in | KEPT=1 cargo oclenv run opencl -- sh -c 'cat; echo $KEPT'"), "in\n1\n");
}
