//! Which copies a program really loads, by the run path that a script gives it.

use oclenv_testdata::{System, printed};

use crate::support::system;

const TOOLKIT: &str = "cuda_toolkit 12.9; nvidia_loader $CUDA_LIB; nvidia_driver 575.57.08; pocl";
const OF_TOOLKIT: &str = "/usr/local/cuda-12.9/targets/x86_64-linux/lib";
const OF_SYSTEM: &str = "/usr/lib/x86_64-linux-gnu";

/// A program that opens both libraries by name, as its run path leads it, and prints its mappings.
const PROGRAM: &str = r#"extern "C" { fn dlopen(name: *const u8, mode: i32) -> usize; }
fn main() {
    for name in ["libOpenCL.so.1\0", "libcudart.so.12\0"] { unsafe { dlopen(name.as_ptr(), 2) }; }
    print!("{}", std::fs::read_to_string("/proc/self/maps").unwrap());
}"#;

/// Builds that program with these needs, and gives the directories of the loader and of the runtime that it loads.
fn loaded(system: &System, needs: &str, afterwards: &str) -> [String; 2] {
    let build = format!("cargo oclenv init {needs} --path app --force; cd app; cat >src/main.rs <<'E'\n{PROGRAM}\nE");
    let maps = printed(
        system,
        &format!("{build}\ncargo build -q --offline && cp target/debug/app . && {afterwards} && ./app"),
    );
    ["/libOpenCL.so", "/libcudart.so"].map(|name| {
        let path = maps.lines().filter_map(|line| line.split_whitespace().nth(5)).find(|path| path.contains(name));
        path.map_or("nothing", |path| path.split_once(name).unwrap().0).to_owned()
    })
}

#[test]
fn a_toolkits_directory_does_not_bring_its_icd_loader() {
    let system = system(&format!("{TOOLKIT}; ocl_icd"));
    for needs in ["cudart opencl", "opencl cudart", "cudart"] {
        assert_eq!(loaded(&system, needs, "cargo clean -q"), [OF_SYSTEM, OF_TOOLKIT], "{needs}");
        system.run("cd app; cargo oclenv check --deny warnings").assert_success();
    }
}

#[test]
fn nor_does_it_where_the_system_has_a_runtime_of_its_own() {
    let system = system(&format!("{TOOLKIT}; ocl_icd; cudart 12.0 $LIB /usr/include; user_env CUDA_HOME=$CUDA"));
    for needs in ["cudart opencl", "cudart"] {
        assert_eq!(loaded(&system, needs, "true"), [OF_SYSTEM, OF_TOOLKIT], "{needs}");
        system.run("cd app; cargo oclenv check --deny warnings").assert_success();
    }
    // The run path must not name a directory that `cargo install` is about to remove.
    let install =
        "cd app; cargo install -q --offline --debug --path . --root /tmp/own --target-dir /tmp/cargo-install1";
    assert!(!printed(&system, &format!("{install} && readelf -d /tmp/own/bin/app")).contains("cargo-install"));
    let with_opencl = system.run(&format!("cargo oclenv init opencl --path app; {install}"));
    assert!(!with_opencl.success() && with_opencl.stderr.contains("pass --target-dir"), "{with_opencl}");
}

/// Another crate of the same program may link the loader that a variable chooses.
#[test]
fn a_crate_without_opencl_guards_the_loader_that_one_with_it_would_link() {
    let system = system(&format!("{TOOLKIT}; loader_copy $OCL_ICD /opt/cl/lib; user_env OPENCL_ROOT=/opt/cl"));
    assert_eq!(loaded(&system, "cudart", "true"), ["/opt/cl/lib", OF_TOOLKIT]);
}

#[test]
fn ld_so_conf_decides_which_loader_is_linked_unless_a_variable_does() {
    let system = system(&format!("{TOOLKIT}; ocl_icd; write /etc/ld.so.conf.d/000_cuda.conf $CUDA_LIB"));
    assert_eq!(loaded(&system, "opencl", "true")[0], OF_TOOLKIT);
    assert!(printed(&system, "cat app/target/debug/build/app-*/output").contains(&format!("lib_dir={OF_TOOLKIT}")));
    system.run_and_keep_variables("export OPENCL_ROOT=/usr").assert_success();
    assert_eq!(loaded(&system, "opencl", "true")[0], OF_SYSTEM);
}

#[test]
fn a_library_without_a_run_path_still_finds_its_neighbours() {
    let system = system(
        r#"library sdk/lib/libhelper.so "$(defines help)"; pocl
        unversioned_loader sdk/lib 1.2 sdk/lib/libhelper.so; user_env OPENCL_ROOT=$HOME/sdk"#,
    );
    assert_eq!(loaded(&system, "opencl", "true")[0], "/home/user/sdk/lib");
    assert!(!system.run("cd app; cargo oclenv check").stdout.contains("libhelper.so"));

    // A dependent gets only the directories from the metadata, so it must ask for that kind of run path itself.
    let relay = r#"println!("cargo:rustc-link-arg=-Wl,-rpath,{}", std::env::var("DEP_APP_RUN_PATH").unwrap());"#;
    for (more, starts) in [("", false), (r#"println!("cargo:rustc-link-arg=-Wl,--disable-new-dtags");"#, true)] {
        system.run_as_root(&format!(
            "package user user '[dependencies]' \"app.path = '../app'\"
            write user/build.rs 'fn main() {{ {relay} {more} }}'
            write user/src/main.rs 'fn main() {{ std::hint::black_box(app::clGetPlatformIDs as *const ()); }}'"
        ));
        let (ran, checked) = (system.run("cd user; cargo run --offline"), system.run("cd user; cargo oclenv check"));
        assert!(ran.success() == starts && checked.stdout.contains("libhelper.so") != starts, "{ran}\n{checked}");
    }
}
