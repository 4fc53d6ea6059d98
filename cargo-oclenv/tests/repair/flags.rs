//! A program that is linked with `flags` runs with no variable set.

use oclenv_testdata::System;

use crate::{assert_refuses, builder, printed, system};

/// Links app.c with each linker, and runs it with an empty environment and with the user's.
fn link_and_run(setup: &str, needs: &str, more: &str) -> System {
    let system = builder().part("mold").build(&format!("mold_linker; {setup}"));
    for linker in ["bfd", "lld", "mold"] {
        let flags = format!("$(cargo oclenv flags {needs} --linker {linker})");
        printed(
            &system,
            &format!("eval \"cc -w app.c -o app {more} -fuse-ld={linker} {flags}\" && env -i ./app && ./app"),
        );
    }
    system
}

#[test]
fn a_healthy_system_needs_no_directory_and_no_view() {
    let system = link_and_run("ocl_icd_dev; pocl; app_source", "opencl", "");
    assert_eq!(printed(&system, "cargo oclenv flags opencl; ls -A"), "-lOpenCL\napp\napp.c\n");
}

#[test]
fn a_loader_with_no_link_name() {
    link_and_run("ocl_icd; headers; pocl; app_source", "opencl", "");
}

#[test]
fn a_private_loader_that_needs_a_library_beside_it() {
    let setup = r#"pocl; app_source; library env/lib/libsvml.so "$(defines fast)"
        unversioned_loader env/lib 3.0 env/lib/libsvml.so; cp -r $PARTS/opencl-headers/usr/include env
        user_env CONDA_PREFIX=$HOME/env"#;
    link_and_run(setup, "opencl", "");
}

#[test]
fn the_chosen_loader_beats_one_on_the_library_path() {
    let setup = "ocl_icd_dev; pocl; app_source; old_loader /opt/old/lib 1.2; user_env LD_LIBRARY_PATH=/opt/old/lib";
    link_and_run(setup, "opencl@2.0", "-DUSES=clSVMAlloc");
}

#[test]
fn the_target_is_the_level_that_the_loader_has() {
    let system = system("old_loader $LIB 1.2; link_name $LIB; headers; pocl");
    assert_eq!(printed(&system, "cargo oclenv flags opencl@1.1 --cflags"), "-DCL_TARGET_OPENCL_VERSION=120\n");
}

#[test]
fn cuda_changes_no_opencl_loader_and_no_stub_reaches_the_run_path() {
    let setup = "ocl_icd_dev; pocl; nvidia_driver 580.65.06; cuda_toolkit 12.9; nvidia_loader $CUDA_LIB; link_name $CUDA_LIB; app_source";
    let system = link_and_run(setup, "cuda", "-DNO_HEADERS -DUSES=clGetGLContextInfoKHR -lOpenCL");
    let dynamic = printed(&system, "readelf -d app");
    assert!(dynamic.contains("PATH") && !dynamic.contains("stubs"), "{dynamic}");
}

#[test]
fn a_wheel_gets_link_names_and_a_stub_of_the_driver() {
    let setup = r#"wheel=env/lib/python3.11/site-packages/nvidia/cuda_runtime; cudart 12.9 $wheel/lib $wheel/include
        write $wheel/include/cuda.h 'int cuInit(unsigned flags);'; user_env VIRTUAL_ENV=$HOME/env
        write app.c '#include <cuda.h>' 'int main(void) { return cuInit(0); }'"#;
    let system = builder().part("mold").build(&format!("mold_linker; {setup}"));
    for linker in ["bfd", "lld", "mold"] {
        printed(
            &system,
            &format!("eval \"cc app.c -o app-{linker} -fuse-ld={linker} $(cargo oclenv flags cuda-driver)\""),
        );
    }
    system.run_as_root("nvidia_driver 575.57.08; ldconfig").assert_success();
    printed(&system, "./app-bfd && ./app-lld && ./app-mold");
}

#[test]
fn a_driver_that_only_a_variable_finds_goes_on_the_run_path() {
    let setup = "nvidia_module 575.57.08; libcuda 575.57.08 /usr/local/nvidia/lib64; cuda_toolkit 12.9; cuda_source
        user_env LD_LIBRARY_PATH=/usr/local/nvidia/lib64";
    link_and_run(setup, "cuda", "-DSM=50 -DISA=80");
}

#[test]
fn static_linking_takes_the_archive_or_says_that_there_is_none() {
    let toolkit = "nvidia_driver 580.65.06; cuda_toolkit 12.9; cuda_source";
    assert_refuses(system(toolkit).run("cargo oclenv flags cudart --static"), 1, &["no static library", "libcudart"]);
    let archive =
        "cc -c $C_SOURCES/cudart.c -DRELEASE=12090 -DOLDEST_SM=50; ar rcs $CUDA_LIB/libcudart_static.a cudart.o";
    let system = link_and_run(&format!("{toolkit}; {archive}"), "cudart --static", "");
    assert!(!printed(&system, "readelf -d app").contains("libcudart"));
}

#[test]
fn sycl_with_cuda_gives_both_targets_or_names_the_adapter() {
    let system = system(
        "nvidia_driver 580.65.06; cuda_toolkit 12.9; ocl_icd; pocl; lib=/opt/intel/oneapi/compiler/2025.3/lib
        library $lib/libsycl.so.8 ''; ln -s libsycl.so.8 $lib/libsycl.so; library $lib/libur_adapter_opencl.so.0 ''",
    );
    assert_refuses(system.run("cargo oclenv flags oneapi cuda"), 1, &["libur_adapter_cuda.so.0", "unified-runtime"]);
    system.run_as_root("library /opt/intel/oneapi/compiler/2025.3/lib/libur_adapter_cuda.so.0 ''").assert_success();
    let flags = printed(&system, "cargo oclenv flags oneapi cuda");
    assert!(flags.starts_with("-fsycl -fsycl-targets=spir64,nvptx64-nvidia-cuda --cuda-path="), "{flags}");
}

#[test]
fn the_loader_that_sees_the_drivers_stays() {
    let setup = "ocl_icd_dev; cuda_loader; write /etc/ld.so.conf.d/000-cuda.conf $CUDA_LIB; pocl_library; app_source
        user_env OCL_ICD_FILENAMES=libpocl.so.2";
    printed(&system(setup), "eval \"cc app.c -o app $(cargo oclenv flags opencl)\" && ./app");
}

#[test]
fn flags_send_the_user_to_run_only_if_the_program_would_lack_a_driver() {
    let by_variable = "cuda_loader; write /etc/ld.so.conf.d/000-cuda.conf $CUDA_LIB; pocl_library
        user_env OCL_ICD_FILENAMES=libpocl.so.2";
    let off_the_path = "driver /opt/AMDAPPSDK-3.0/lib/x86_64/sdk/libamdocl64.so AMD; register amdocl64 libamdocl64.so";
    for (drivers, works) in [(by_variable, true), (off_the_path, false)] {
        let system = system(&format!("ocl_icd_dev; app_source; {drivers}"));
        let output = system.run("eval \"cc app.c -o app $(cargo oclenv flags opencl)\" && ./app");
        assert_eq!(
            (output.success(), output.stderr.contains("no flag can make")),
            (works, !works),
            "{}",
            output.stderr
        );
    }
}
