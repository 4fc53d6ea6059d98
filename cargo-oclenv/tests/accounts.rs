//! Device access for an account other than the caller's, and inside a root directory.
#![cfg(target_os = "linux")]

use std::ffi::CString;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use oclenv::Host;
use oclenv::formats::acl;
use oclenv_testdata::{Status, System};

const AMD: &str = "ocl_icd; amd_gpu 100300; amd_opencl; echo 'service:x:700:700::/:/bin/sh' >>/etc/passwd";

fn system(setup: &str) -> System {
    System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).build(&format!("{AMD}; {setup}"))
}

/// What `check` prints, and whether it passes.
fn check(system: &System, options: &str) -> (String, bool) {
    let output = system.run(&format!("cargo oclenv check opencl --for run {options}"));
    assert!(output.status != Status::Exited(2), "{output}");
    (output.stdout.clone(), output.success())
}

#[test]
fn a_service_account_needs_the_group_too() {
    let system = system("open_device /dev/kfd render; open_device $RENDER render");
    assert!(check(&system, "").1);
    let (said, passes) = check(&system, "--user service");
    assert!(!passes && said.contains("usermod -aG render service"), "{said}");
    system.run_as_root("name_group 1000 render user,service").assert_success();
    for account in ["service", "700", "root"] {
        let (said, passes) = check(&system, &format!("--user {account}"));
        assert!(passes, "{said}");
    }
    let unknown = system.run("cargo oclenv check --user nobody-here");
    assert!(unknown.status == Status::Exited(2) && unknown.stderr.contains("no user `nobody-here`"), "{unknown}");
}

#[test]
fn a_service_account_cannot_load_a_private_driver() {
    let system = system("amd_nodes; chmod 700 $ROCM");
    assert!(check(&system, "").1);
    let (said, passes) = check(&system, "--user service");
    assert!(!passes && said.contains("libamdocl64.so") && said.contains("icd-unreadable"), "{said}");
}

#[test]
fn for_root_only_a_fix_to_the_systems_files_takes_root() {
    let system = system("amd_nodes");
    for (vendors, needs_root) in
        [("/etc/OpenCL/vendors", true), ("/tmp/project/vendors", false), ("/home/user/vendors", false)]
    {
        let report = system.run_as_root(&format!(
            "mkdir -p {vendors}; echo $ROCM/lib/libamdocl64.so | tee {vendors}/a.icd >{vendors}/b.icd
            HOME=/root OCL_ICD_VENDORS={vendors} cargo oclenv check opencl --for run --format json"
        ));
        let report = report.json();
        let fixes =
            report["findings"].as_array().unwrap().iter().flat_map(|finding| finding["fixes"].as_array().unwrap());
        let mut removals =
            fixes.filter(|fix| fix["command"].as_str().is_some_and(|command| command.starts_with("rm ")));
        assert_eq!(removals.next().expect("a fix that removes a repeat")["needs_root"], needs_root, "{vendors}");
    }
}

#[test]
fn a_root_with_an_empty_dev_is_unknown() {
    let system = system(
        "mkdir -p /opt/image/{dev,opt,usr/lib64,$LIB}; cp -a /etc /sys /lib /lib64 /opt/image
        cp -a /opt/rocm* /opt/image/opt; cp -L $LIB/lib{c.so.6,OpenCL.so.1} /opt/image$LIB
        cp -L /lib64/ld-linux-x86-64.so.2 /opt/image/usr/lib64",
    );
    let (said, passes) = check(&system, "--root /opt/image");
    assert!(passes, "{said}");
    system.run_as_root("touch /opt/image/dev/null").assert_success();
    let (said, passes) = check(&system, "--root /opt/image");
    assert!(!passes && said.contains("/dev/kfd and /dev/dri/renderD128 are missing"), "{said}");
}

/// Has the kernel store a list for the owner, one named user, the file's group, one named group and the mask.
fn set_acl(file: &Path, named: u32, [user, own_group, group, mask]: [u16; 4]) {
    let entries = [(1u16, 6, !0), (2, user, named), (4, own_group, !0), (8, group, named), (16, mask, !0), (32, 0, !0)];
    let mut value = 2u32.to_le_bytes().to_vec();
    for (tag, bits, id) in entries {
        value.extend([&tag.to_le_bytes()[..], &bits.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let path = CString::new(file.as_os_str().as_encoded_bytes()).unwrap();
    // SAFETY: both names are C strings, and the value has that length.
    let status =
        unsafe { libc::setxattr(path.as_ptr(), acl::ATTRIBUTE.as_ptr(), value.as_ptr().cast(), value.len(), 0) };
    assert_eq!(status, 0, "{}", std::io::Error::last_os_error());
}

#[test]
fn access_control_lists_count() {
    let root = tempfile::tempdir().unwrap();
    let (etc, node) = (root.path().join("etc"), root.path().join("node"));
    fs::create_dir(&etc).unwrap();
    fs::write(&node, "").unwrap();
    fs::set_permissions(&node, fs::Permissions::from_mode(0o660)).unwrap();
    let own_group = node.metadata().unwrap().gid();
    let passwd = format!("seated:x:701:9::/:\nlisted:x:702:9::/:\nmember:x:703:{own_group}::/:\nother:x:704:9::/:\n");
    fs::write(etc.join("passwd"), passwd).unwrap();
    fs::write(etc.join("group"), "gpu:x:701:someone,listed\r\n").unwrap();
    let admitted = || {
        let host = Host::rooted(root.path()).unwrap();
        let mut names = vec!["seated", "listed", "member", "other"];
        names.retain(|name| host.with_user(name).unwrap().may_open(Path::new("/node")));
        names
    };
    assert_eq!(admitted(), ["member"]);
    set_acl(&node, 701, [6, 6, 0, 6]);
    assert_eq!(admitted(), ["seated", "member"]);
    set_acl(&node, 701, [4, 0, 6, 6]);
    assert_eq!(admitted(), ["listed"]);
    set_acl(&node, 701, [6, 6, 6, 4]);
    assert_eq!(admitted(), [""; 0]);
}
