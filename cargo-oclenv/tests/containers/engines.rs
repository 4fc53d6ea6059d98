//! Real engines, started by an ordinary user, in an image that has no GPU software.

use oclenv_testdata::{System, part};

use crate::builder;

const BWRAP: &str = ". /run/testdata/system/lib/00-names.sh; contained app";

/// A host with the engines, these parts, and the image in `./image`.
fn host(parts: &[&str], setup: &str) -> System {
    let parts = ["apptainer", "bubblewrap", "debian-image"].iter().chain(parts);
    // PoCL counts processors and memory in sysfs, and Apptainer passes those files on.
    let builder = parts.fold(builder(), |it, name| it.part(name)).share("/sys/devices/system", "/sys/devices/system");
    builder.build(&format!("touch /etc/{{resolv.conf,hosts,localtime}}; debian_image; {setup}"))
}

/// A host whose only driver is in this part, at this path.
fn host_with(name: &str, driver: &str) -> System {
    host(&[name], &format!("ocl_icd; compute_app; register only {}", part(name).join(driver).display()))
}

fn apptainer(options: &str, command: &str) -> String {
    let apptainer = part("apptainer").join("bin/apptainer");
    format!(
        "arguments=$(cargo oclenv container opencl --runtime apptainer {options}) && \
         eval \"{} exec --no-mount tmp $arguments image \"'{command}'",
        apptainer.display()
    )
}

fn assert_kernel_runs(system: &System) {
    for command in [BWRAP, &apptainer("--image image", "./app")] {
        // A kernel in the cache would need no linker.
        let output = system.run(&format!("rm -rf .cache; {command}"));
        assert!(output.success() && output.stdout == "right result\n", "{output}");
    }
}

#[test]
fn conda_pocl_runs_a_kernel() {
    assert_kernel_runs(&host_with("conda-pocl", "lib/libpocl.so.2"));
}

#[test]
fn debian_pocl_runs_a_kernel() {
    let system = host_with("debian-pocl", "usr/lib/x86_64-linux-gnu/libpocl.so.2");
    let libraries = part("debian-pocl").join("usr/lib/x86_64-linux-gnu");
    system.run_and_keep_variables(&format!("export LD_LIBRARY_PATH={}", libraries.display())).assert_success();
    assert_kernel_runs(&system);
}

#[test]
fn intels_runtime_runs_a_kernel() {
    let system = host_with("conda-intel-opencl", "lib/intel-ocl-cpu/libintelocl.so");
    assert_kernel_runs(&system);
    let unseen = system.run(&apptainer("", "./app"));
    assert!(unseen.stdout == "right result\n", "{unseen}");
}

#[test]
fn the_images_own_library_path_stays() {
    // Apptainer sets our variables after the second script, which every image that it builds has.
    let script = "write image/.singularity.d/env/90-environment.sh 'export LD_LIBRARY_PATH=/opt/own'; \
        touch image/.singularity.d/env/99-base.sh";
    let own = "library image/opt/own/libown.so \"$(defines own)\"; app image/opt/own/libown.so";
    let system = host(&[], &format!("ocl_icd; nvidia_driver 575.57.08; nvidia_icd 575.57.08; {own}; {script}"));
    for command in [BWRAP, &apptainer("--image image", "./app"), &apptainer("", "./app")] {
        let output = system.run(command);
        assert!(output.stdout == "platform: NVIDIA CUDA\n", "{output}");
    }
}

/// The image's program needs a symbol that the host's copy of the library lacks, as an older `bash` does.
#[test]
fn an_unseen_image_keeps_its_own_general_libraries_and_gets_those_that_it_lacks() {
    let setup = r#"ocl_icd; app; library /opt/lib/libtinfo.so.6 ''; library /opt/lib/libextra.so ''
        pocl /opt/lib/libtinfo.so.6 /opt/lib/libextra.so -Wl,-rpath,/opt/lib
        library image/$LIB/libtinfo.so.6 "$(defines old)"; program shell "$(calls old)" image/$LIB/libtinfo.so.6"#;
    let system = host(&[], setup);
    let bwrap = format!(
        "eval \"{} --ro-bind image / --ro-bind /home /home $(cargo oclenv container opencl --runtime bwrap)\" \
         \"sh -c './shell && ./app'\"",
        part("bubblewrap").join("bin/bwrap").display()
    );
    for command in [bwrap, apptainer("", r#"sh -c "./shell && ./app""#)] {
        let output = system.run(&command);
        assert!(output.stdout == "platform: Portable Computing Language\n", "{output}");
    }
    let docker = system.run("cargo oclenv container opencl --runtime docker").assert_success();
    assert!(docker.stdout.contains("libextra.so") && !docker.stdout.contains("libtinfo"), "{docker}");
}

#[test]
fn apptainer_gets_the_same_variables_when_it_expands_none() {
    let system = host(&[], "ocl_icd; pocl; app; cp app image; user_env 'RUSTICL_ENABLE=$a `b`'");
    for mode in ["", "--no-eval", "--compat --no-mount dev,proc"] {
        let command = apptainer("--image image", r#"sh -c "/app && printenv RUSTICL_ENABLE""#);
        let output = system.run(&command.replace(" exec ", &format!(" exec {mode} ")));
        assert!(output.stdout == "platform: Portable Computing Language\n$a `b`\n", "{output}");
    }
}
