//! Unmodified programs and build systems, on real SDKs that do not work as they are installed.

use oclenv_testdata::{System, SystemBuilder};

fn builder(parts: &[&str]) -> SystemBuilder {
    parts.iter().fold(System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")), |builder, name| builder.part(name))
}

/// `job` fails as things are, and works under `run`.
fn assert_repaired(system: &System, job: &str) {
    let plain = system.run(job);
    assert!(!plain.success(), "nothing is broken:\n{plain}");
    system.run(&format!("cargo oclenv run -- bash -c {}", oclenv::text::quote(job))).assert_success();
}

/// A loader with no link name, and a real driver that is not registered.
const OPENCL: &str = "ocl_icd; user_env CONDA_PREFIX=$(own_path conda-pocl)";
const CARGO_RUN: &str = "CARGO_PROFILE_DEV_DEBUG=0 cargo run";
const KERNEL: &str = "kernel void k(global int *a) { a[0] = 42; }";

fn runs_a_kernel(dependency: &str, main: &str) {
    let main = main.replace("KERNEL", &format!("{KERNEL:?}"));
    let system =
        builder(&["rust-crates", "conda-pocl"]).build(&format!("{OPENCL}; crate_user '{dependency}' '{main}'"));
    assert_repaired(&system, CARGO_RUN);
}

#[test]
fn ocl() {
    let main = r#"let queue = ocl::ProQue::builder().src(KERNEL).dims(1).build().unwrap();
        let buffer = queue.create_buffer::<i32>().unwrap();
        unsafe { queue.kernel_builder("k").arg(&buffer).build().unwrap().enq().unwrap() };
        let mut result = vec![0];
        buffer.read(&mut result).enq().unwrap();
        assert_eq!(result, [42]);"#;
    runs_a_kernel(r#"ocl = "0.19""#, main);
}

#[test]
fn opencl3() {
    let main = r#"use opencl3::{command_queue::*, context::*, device::*, kernel::*, memory::*, program::*};
        let context = Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0])).unwrap();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let kernel = Kernel::create(&Program::create_and_build_from_source(&context, KERNEL, "").unwrap(), "k").unwrap();
        let mut result = [0];
        unsafe {
            let buffer = Buffer::<i32>::create(&context, CL_MEM_WRITE_ONLY, 1, std::ptr::null_mut()).unwrap();
            ExecuteKernel::new(&kernel).set_arg(&buffer).set_global_work_size(1).enqueue_nd_range(&queue).unwrap();
            queue.enqueue_read_buffer(&buffer, 1, 0, &mut result, &[]).unwrap();
        }
        assert_eq!(result, [42]);"#;
    runs_a_kernel(r#"opencl3 = "0.12""#, main);
}

#[test]
fn opencl_sys() {
    let main = r#"use opencl_sys::*;
        use std::ptr::{null, null_mut};
        let (mut platform, mut device, mut result) = (null_mut(), null_mut(), 0i32);
        unsafe {
            clGetPlatformIDs(1, &mut platform, null_mut());
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut());
            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            let queue = clCreateCommandQueueWithProperties(context, device, null(), null_mut());
            let program = clCreateProgramWithSource(context, 1, &cKERNEL.as_ptr(), null(), null_mut());
            clBuildProgram(program, 1, &device, null(), None, null_mut());
            let kernel = clCreateKernel(program, c"k".as_ptr(), null_mut());
            let buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 4, null_mut(), null_mut());
            clSetKernelArg(kernel, 0, 8, (&raw const buffer).cast());
            clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, null(), 0, null(), null_mut());
            clEnqueueReadBuffer(queue, buffer, 1, 0, 4, (&raw mut result).cast(), 0, null(), null_mut());
        }
        assert_eq!(result, 42);"#;
    runs_a_kernel(r#"opencl-sys = { version = "0.6", features = ["static", "CL_VERSION_2_0"] }"#, main);
}

fn builds_on_conda_and_wheels(project: &str) {
    for (variable, part) in [("CONDA_PREFIX", "conda-cuda12"), ("VIRTUAL_ENV", "wheel-cuda13")] {
        let system =
            builder(&["rust-crates", part]).build(&format!("{project}; user_env {variable}=$(own_path {part})"));
        assert_repaired(&system, "CARGO_PROFILE_DEV_DEBUG=0 cargo build");
    }
}

#[test]
fn cudarc() {
    let features = "driver nvrtc dynamic-linking cuda-version-from-build-system";
    builds_on_conda_and_wheels(&format!("cudarc_user 0.19.10 '{features}' 'cudarc::driver::result::init().ok();'"));
}

#[test]
fn cust_raw() {
    builds_on_conda_and_wheels("crate_user 'cust_raw = \"0.11\"' 'unsafe { cust_raw::cuInit(0); }'");
}

#[test]
fn nvcc_and_cmake_take_the_wheels_and_conda_for_a_toolkit() {
    for (variable, part) in [("VIRTUAL_ENV", "wheel-cuda13"), ("CONDA_PREFIX", "conda-cuda12")] {
        let setup = format!(
            r#"user_env {variable}=$(own_path {part}) PATH=$(own_path cmake)/cmake/bin:/usr/local/bin:/usr/bin:/bin
            write k.cu '#include <cuda_fp16.h>' '__global__ void k() {{}}' 'int main() {{ k<<<1, 1>>>(); }}'
            write app.c '#include <cuda_runtime_api.h>' 'int main() {{ int v; return cudaRuntimeGetVersion(&v) || v != CUDART_VERSION; }}'
            write CMakeLists.txt 'cmake_minimum_required(VERSION 3.24)' 'project(app C)' 'find_package(CUDAToolkit REQUIRED)' \
                'add_executable(app app.c)' 'target_link_libraries(app CUDA::cudart)'"#
        );
        let system = builder(&["cmake", part]).build(&setup);
        assert_repaired(&system, "nvcc k.cu -o k");
        system.run("cargo oclenv run -- sh -c 'cmake -B build && cmake --build build && build/app'").assert_success();
        for linkage in ["", "--static"] {
            system
                .run(&format!("eval \"cc app.c -o app $(cargo oclenv flags cuda {linkage})\" && env -i ./app"))
                .assert_success();
        }
    }
}

#[test]
fn cmake_reads_our_flags() {
    let setup = r#"dir="$HOME/a b,#c"; pocl; app_source; loader_copy $OCL_ICD "$dir/lib"; cp -r $PARTS/opencl-headers/usr/include "$dir"
        user_env "CONDA_PREFIX=$dir" PATH=$(own_path cmake)/cmake/bin:/usr/local/bin:/usr/bin:/bin
        write CMakeLists.txt 'cmake_minimum_required(VERSION 3.24)' 'project(app C)' 'include(./flags.cmake)' \
            'add_executable(app app.c)' 'target_link_libraries(app oclenv::flags)'"#;
    let job = "cargo oclenv flags opencl --format cmake >flags.cmake && cmake -B build && cmake --build build && env -i build/app";
    builder(&["cmake"]).build(setup).run(job).assert_success();
}

#[test]
fn intels_wheel_runs_a_kernel() {
    let system =
        builder(&["wheel-intel"]).build("cp $C_SOURCES/compute.c .; user_env VIRTUAL_ENV=$(own_path wheel-intel)");
    assert_repaired(&system, "cc -w compute.c -o compute -lOpenCL && ./compute 1.2");
    system.run("cargo oclenv run -- ./compute 1.2").assert_success();
}

#[test]
fn hip_links_and_starts() {
    let setup = "user_env CONDA_PREFIX=$(own_path conda-hip)
        write app.c 'int hipRuntimeGetVersion(int *);' 'int main(void) { int v; return hipRuntimeGetVersion(&v); }'";
    let job = "eval \"cc app.c -o app $(cargo oclenv flags amdhip64)\" && env -i ./app";
    builder(&["conda-hip"]).build(setup).run(job).assert_success();
}

#[test]
fn cmake_takes_a_path_with_a_comma_and_puts_no_stub_on_the_run_path() {
    let setup = r#"nvidia_driver 580.65.06; cuda_toolkit 12.9 /opt/a,b; cuda_source
        user_env CUDA_HOME=/opt/a,b PATH=$(own_path cmake)/cmake/bin:/usr/local/bin:/usr/bin:/bin
        write CMakeLists.txt 'cmake_minimum_required(VERSION 3.24)' 'project(app C)' 'include(./flags.cmake)' \
            'add_executable(app app.c)' 'target_link_libraries(app oclenv::flags)'"#;
    let job = "cargo oclenv flags cuda --format cmake >flags.cmake && cmake -B build && cmake --build build && \
        env -i build/app && ! readelf -d build/app | grep stubs";
    builder(&["cmake"]).build(setup).run(job).assert_success();
}

/// `inside` reaches conda's loader by its run path, and gets conda's PoCL. `app` gets the system's, if any.
#[test]
fn programs_keep_the_driver_that_their_own_loader_gives_them() {
    let programs = "conda=$(own_path conda-pocl); user_env CONDA_PREFIX=$conda; driver $POCL System
        register pocl libpocl.so.2; app -Wl,--disable-new-dtags,-rpath,$conda/lib; mv app inside; app";
    for rest in [
        "ocl_icd; old_loader /opt/other 1.2; user_env LD_LIBRARY_PATH=/opt/other",
        "ocl_icd_dev; register gone /opt/gone.so",
        "ocl_icd_dev; register gone /opt/gone.so; user_env CONDA_PREFIX=",
        "ocl_icd_dev; register twice libpocl.so.2",
        "",
    ] {
        let system = builder(&["conda-pocl"]).build(&format!("{programs}; {rest}"));
        assert_eq!(system.run("./inside").stdout, "platform: Portable Computing Language\n");
        for program in ["./inside", "env ./inside", "./app", "env ./app"] {
            let plain = system.run(program);
            let repaired = system.run(&format!("cargo oclenv run -- {program}")).assert_success();
            assert!(!plain.success() || repaired.stdout == plain.stdout, "{rest}\n{plain}\n{repaired}");
        }
    }
}
