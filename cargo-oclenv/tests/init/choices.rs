//! What a script chooses, for this machine and for others.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use oclenv_testdata::part;

use crate::support::{NATIVE, Scripts, prefix_with_loader, succeeded, write};

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const ARM: &str = "aarch64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";

#[test]
fn opencl() {
    let (scripts, scratch) = (Scripts::new(&["opencl@1.2"]), tempfile::tempdir().unwrap());
    let prefix = scratch.path().join("a prefix, 'quoted'");
    let (loader, lib) = (prefix_with_loader(&prefix), prefix.join("lib"));
    for variable in [("OPENCL_ROOT", &*prefix), ("LD_LIBRARY_PATH", &lib), ("OPENCL_LIBRARY", &loader)] {
        let told = scripts.agree(NATIVE, &[variable]);
        assert_eq!((&told.linked[..], told.version.as_deref()), (&[loader.clone()][..], Some("3.0")));
        assert_eq!((told.run_path.as_deref(), told.cfgs.last().unwrap().as_str()), (lib.to_str(), "opencl_3_0"));
    }
    scripts.refuse(NATIVE, &[("OPENCL_ROOT", scratch.path()), ("LD_LIBRARY_PATH", &lib)], "OPENCL_ROOT");
    write(scratch.path().join("junk.so"), "not a library");
    scripts.refuse(NATIVE, &[("OPENCL_LIBRARY", &scratch.path().join("junk.so"))], "junk.so is");
    for (name, cause) in [("a\nb", "plain line"), ("a:b", "run path cannot name")] {
        prefix_with_loader(&scratch.path().join(name));
        scripts.refuse(NATIVE, &[("OPENCL_ROOT", &scratch.path().join(name))], cause);
    }

    let on_docs_rs = scripts.agree(NATIVE, &[("DOCS_RS", "1".as_ref())]);
    assert!(on_docs_rs.linked.is_empty() && on_docs_rs.cfgs.contains(&"opencl_3_1".into()));
    assert_eq!(scripts.agree(MACOS, &[]).linked, [Path::new("framework=OpenCL")]);

    let wheels = part("wheel-cuda12-windows");
    let import_library = wheels.join("Lib/site-packages/nvidia/cuda_opencl/lib/x64/OpenCL.lib");
    let told = scripts.agree(WINDOWS, &[("VIRTUAL_ENV", &wheels), ("LD_LIBRARY_PATH", &lib)]);
    assert_eq!((told.linked, told.run_path), (vec![import_library.clone()], None));
    let in_vcpkg = scratch.path().join("installed/x64-windows/lib/OpenCL.lib");
    write(in_vcpkg.clone(), std::fs::read(import_library).unwrap());
    assert_eq!(scripts.agree(WINDOWS, &[("VCPKG_ROOT", scratch.path())]).linked, [in_vcpkg]);
}

#[test]
fn cuda_for_other_targets() {
    let scripts = Scripts::new(&["cuda@12"]);
    let (wheels, newer) = (part("wheel-cuda12-windows"), part("wheel-cuda13-windows"));
    let lib = wheels.join("Lib/site-packages/nvidia/cuda_runtime/lib/x64");
    let told = scripts.agree(WINDOWS, &[("VIRTUAL_ENV", &wheels)]);
    assert_eq!((told.linked, told.version.as_deref()), (vec![lib.join("cudart.lib")], Some("12.9")));
    let told = scripts.agree(WINDOWS, &[("VIRTUAL_ENV", &wheels), ("CUDART_STATIC", "1".as_ref())]);
    assert_eq!(told.linked, [lib.join("cudart_static.lib")]);
    scripts.refuse(WINDOWS, &[("CUDA_PATH", &newer.join("Lib/site-packages/nvidia/cu13"))], "is version 13.");
    scripts.refuse("aarch64-pc-windows-msvc", &[("VIRTUAL_ENV", &wheels)], "cannot find");
    scripts.refuse(MACOS, &[], "macOS has only OpenCL");

    let wheels = part("wheel-cuda12-aarch64");
    let toolkit = wheels.join("lib/python3/site-packages/nvidia/cuda_runtime");
    let own_name = "CUDA_PATH_aarch64_unknown_linux_gnu";
    for variables in [&[("VIRTUAL_ENV", &*wheels)][..], &[("CUDA_HOME", "/usr".as_ref()), (own_name, &toolkit)]] {
        let told = scripts.agree(ARM, variables);
        assert_eq!((told.linked, told.run_path), (vec![toolkit.join("lib/libcudart.so.12")], None));
        assert_eq!(told.cfgs, ["cudart_11_0", "cudart_12_0"]);
    }
    scripts.refuse(NATIVE, &[("CUDA_HOME", &toolkit)], "libcudart.so");
    scripts.refuse(NATIVE, &[("CUDA_HOME", "/absent".as_ref())], "in the SDK that CUDA_HOME names");

    let sysroot = tempfile::tempdir().unwrap();
    let inside = sysroot.path().join("usr/local/cuda-12.9/targets/sbsa-linux/lib/libcudart.so.12");
    write(inside.clone(), std::fs::read(toolkit.join("lib/libcudart.so.12")).unwrap());
    symlink("/absent/libcudart.so.12", inside.with_file_name("libcudart.so")).unwrap();
    let flag = format!("-Clink-arg=--sysroot={}", sysroot.path().display());
    for variable in [("OCLENV_SYSROOT", sysroot.path()), ("CARGO_ENCODED_RUSTFLAGS", flag.as_ref())] {
        assert_eq!(scripts.agree(ARM, &[variable, ("VIRTUAL_ENV", &wheels)]).linked, std::slice::from_ref(&inside));
    }
}

#[test]
fn hip_and_oneapi_on_windows() {
    let scratch = tempfile::tempdir().unwrap();
    let files = ["AMD/ROCm/6.10/lib/amdhip64.lib", "compiler/2025.1/lib/sycl.lib", "AMD/ROCm/6.4/lib/amdhip64.lib"];
    let files = files.map(|file| scratch.path().join(file));
    files.iter().for_each(|file| write(file.clone(), "!<arch>\n"));
    let variables = [("ProgramFiles", scratch.path()), ("ONEAPI_ROOT", scratch.path())];
    assert_eq!(Scripts::new(&["oneapi", "rocm"]).agree(WINDOWS, &variables).linked, [&*files[1], &files[0]]);
}

#[test]
fn archives_come_once_in_order_and_from_one_toolkit() {
    let scratch = tempfile::tempdir().unwrap();
    let place = |release: &str, name: &str| {
        let file = scratch.path().join(format!("NVIDIA GPU Computing Toolkit/CUDA/{release}/lib/x64/{name}.lib"));
        write(file.clone(), "!<arch>\n");
        file
    };
    let files = ["cufft_static", "cudart_static", "cufft", "cudart"].map(|name| place("v12.4", name));
    let (scripts, on) = (Scripts::new(&["cudart", "cufft"]), Path::new("1"));
    let variables = [("ProgramFiles", scratch.path()), ("CUDART_STATIC", on), ("CUFFT_STATIC", on)];
    assert_eq!(scripts.agree(WINDOWS, &variables).linked, files[..2]);
    place("v13.0", "cudart");
    assert_eq!(scripts.agree(WINDOWS, &variables[..1]).linked, files[2..]);
    std::fs::remove_file(&files[3]).unwrap();
    scripts.refuse(WINDOWS, &variables[..1], "v13.0 has cudart, but no fitting cufft");
}

/// A shared library with one function, and with this version script if there is one.
fn library(path: &Path, function: &str, version_script: &str, flags: &[&str]) {
    let (source, script) = (path.with_file_name("source.c"), path.with_file_name("versions"));
    write(source.clone(), format!("int {function}(void) {{ return 0; }}"));
    write(script.clone(), if version_script.is_empty() { "{ global: *; };" } else { version_script });
    let soname = format!("-Wl,-soname,{}", path.file_name().unwrap().display());
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-nostdlib", &soname, "-o"]).arg(path).arg(source).args(flags);
    succeeded(cc.arg(format!("-Wl,--version-script={}", script.display())).output().unwrap());
}

#[test]
fn a_library_of_another_processor_is_refused() {
    const ARMV7: &str = "armv7-unknown-linux-gnueabihf";
    let (scripts, scratch) = (Scripts::new(&["opencl"]), tempfile::tempdir().unwrap());
    let (of_x86_64, of_i386) = (prefix_with_loader(scratch.path()), scratch.path().join("i386/libOpenCL.so.1"));
    library(&of_i386, "clGetPlatformIDs", "", &["-m32"]);
    let of_arm = scratch.path().join("lib/arm-linux-gnueabihf/libOpenCL.so.1");
    let mut bytes = std::fs::read(&of_i386).unwrap();
    bytes[18..20].copy_from_slice(&40_u16.to_le_bytes());
    write(of_arm.clone(), bytes);

    let targets =
        [NATIVE, "i686-unknown-linux-gnu", ARMV7, ARM, "riscv64gc-unknown-linux-gnu", "mips-unknown-linux-gnu"];
    for (own, file) in [&of_x86_64, &of_i386, &of_arm].into_iter().enumerate() {
        for (index, target) in targets.into_iter().enumerate() {
            if index == own {
                assert_eq!(scripts.agree(target, &[("OPENCL_LIBRARY", file)]).linked, [file.as_path()]);
            } else {
                scripts.refuse(target, &[("OPENCL_LIBRARY", file)], "is for another processor");
            }
        }
    }
    assert_eq!(scripts.agree(ARMV7, &[("OPENCL_ROOT", scratch.path())]).linked, [of_arm]);
}

#[test]
fn the_level_comes_from_version_nodes_and_is_held_against_the_headers() {
    let (scripts, scratch) = (Scripts::new(&["opencl"]), tempfile::tempdir().unwrap());
    let (loader, root) = (scratch.path().join("lib/libOpenCL.so.1"), [("OPENCL_ROOT", scratch.path())]);
    symlink(part("opencl-headers").join("usr/include"), scratch.path().join("include")).unwrap();
    // The function came with 3.0, but programs bind to the node.
    library(&loader, "clCreateBufferWithProperties", "OPENCL_1.0 {}; OPENCL_1.2 { cl*; };", &[]);
    let told = scripts.agree(NATIVE, &root);
    assert_eq!(
        (told.version.as_deref(), &told.cfgs[..]),
        (Some("1.2"), &["opencl_1_1".into(), "opencl_1_2".into()][..])
    );
    assert_eq!(told.include.as_deref(), scratch.path().join("include").to_str());
    assert!(told.warnings[0].contains("declares OpenCL 3.0, and the loader stops at 1.2"), "{told:?}");
    Scripts::new(&["opencl@2.0"]).refuse(NATIVE, &root, "stops at OpenCL 1.2");

    library(&loader, "clCreateBufferWithProperties", "", &[]);
    let told = scripts.agree(NATIVE, &root);
    assert_eq!((told.version.as_deref(), told.warnings.len()), (Some("3.0"), 0));
}

#[test]
fn path_is_watched_only_where_it_decides() {
    let (scripts, scratch) = (Scripts::new(&["cudart"]), tempfile::tempdir().unwrap());
    let (in_home, on_path) =
        (scratch.path().join(".local/lib/python3/site-packages/nvidia/cu13"), scratch.path().join("sdk"));
    for root in [&in_home, &on_path] {
        library(&root.join("lib/libcudart.so.13"), "cudaMalloc", "", &[]);
        write(root.join("bin/nvcc"), "");
    }
    let (home, bin) = (("HOME", scratch.path()), on_path.join("bin"));
    for (variables, root, is_watched) in [
        (&[home][..], &in_home, false),
        (&[home, ("PATH", &bin)], &on_path, true),
        (&[("CUDA_HOME", &in_home), ("PATH", &bin)], &in_home, false),
    ] {
        let told = scripts.agree(NATIVE, variables);
        assert!(told.linked[0].starts_with(root) && told.watched.contains(&"PATH".into()) == is_watched, "{told:?}");
    }
}

#[test]
fn a_feature_can_turn_linking_off_or_add_a_need() {
    let settings = "features.dynamic.link = false\nfeatures.with-hip.needs = ['rocm']\n";
    let scripts = Scripts::new(&["opencl"]).with_settings(settings);
    let (absent, on) = (("OPENCL_ROOT", Path::new("/absent")), Path::new("1"));
    scripts.refuse(NATIVE, &[absent], "cannot find opencl");
    let told = scripts.agree(NATIVE, &[absent, ("CARGO_FEATURE_DYNAMIC", on)]);
    assert!(told.linked.is_empty() && told.cfgs.last().unwrap() == "opencl_3_1", "{told:?}");

    let scratch = tempfile::tempdir().unwrap();
    let loader = prefix_with_loader(scratch.path());
    let variables = [("OPENCL_LIBRARY", &*loader), ("ROCM_PATH", "/absent".as_ref()), ("CARGO_FEATURE_WITH_HIP", on)];
    scripts.agree(NATIVE, &variables[..2]);
    scripts.refuse(NATIVE, &variables, "cannot find rocm");
}

#[cfg(feature = "real-sdks")]
#[test]
fn real_layouts() {
    let sdks = [
        ("CONDA_PREFIX", "conda-cuda12"),
        ("CUDA_HOME", "conda-cuda13"),
        ("VIRTUAL_ENV", "wheel-cuda12"),
        ("VIRTUAL_ENV", "wheel-cuda13"),
    ];
    let scripts = Scripts::new(&["nvrtc", "cudart"]);
    for (variable, sdk) in sdks.map(|(variable, name)| (variable, part(name))) {
        let told = scripts.agree(NATIVE, &[(variable, &sdk)]);
        assert!(told.linked.len() == 2 && told.linked.iter().all(|file| file.starts_with(&sdk)), "{told:?}");
        let told = scripts.agree(NATIVE, &[(variable, &sdk), ("CUDART_STATIC", "1".as_ref())]);
        assert!(told.linked[1].ends_with("libcudart_static.a"), "{told:?}");
    }
    let sdk = part("conda-cuda12");
    let told = Scripts::new(&["cuda-driver"]).agree(NATIVE, &[("CUDA_HOME", &sdk)]);
    assert!(told.linked[0].ends_with("stubs/libcuda.so") && told.run_path.is_none(), "{told:?}");
    let sdk = part("conda-hip");
    assert!(Scripts::new(&["rocm"]).agree(NATIVE, &[("ROCM_PATH", &sdk)]).linked[0].starts_with(&sdk));
    let scripts = Scripts::new(&["opencl"]);
    for sdk in ["conda-pocl", "conda-intel-opencl", "conda-cuda12", "wheel-cuda12"].map(part) {
        scripts.agree(NATIVE, &[("CONDA_PREFIX", &sdk)]);
    }
}
