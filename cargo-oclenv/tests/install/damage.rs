//! An install is whole when it is called ready, and what is left of one stands in nobody's way.

use crate::*;

const DAMAGE: &str = "printf junk | dd bs=1 seek=5000 conv=notrunc status=none of";

#[test]
fn a_library_that_is_damaged_in_place_is_repaired() {
    let (_server, system) = usual();
    let library = format!("{PREFIX}/lib/libze_loader.so.1.0.0");
    let job = format!("{INSTALL} && cp {library} whole && {DAMAGE}={library} && {INSTALL} && cmp whole {library}");
    let output = system.run(&job).assert_success();
    assert!(output.stderr.contains("Missing or changed: lib/libze_loader.so.1.0.0"), "{output}");
}

#[test]
fn damage_in_another_prefix_is_named_with_its_repair() {
    let (_server, system) = usual();
    let output = system.run(&format!("{INSTALL} --prefix sdk && {DAMAGE}=sdk/lib/libze_loader.so.1.0.0 && {INSTALL}"));
    assert!(output.status == Status::Exited(1) && output.stderr.contains("--prefix /home/user/sdk"), "{output}");
    system.run(&format!("{INSTALL} --prefix sdk && {INSTALL}")).assert_success();
}

#[test]
fn what_uninstall_has_left_survives_the_next_install() {
    let (_server, system) = usual();
    let meddle = format!("echo added >{PREFIX}/lib/mine; echo changed >{PREFIX}/share/where");
    system.run(&format!("{INSTALL} && {meddle} && cargo oclenv uninstall --all && {INSTALL}")).assert_success();
    assert_eq!(system.run(&format!("cd {PREFIX}; cat lib/mine changed-1/share/where")).stdout, "added\nchanged\n");
}

#[test]
fn an_install_without_headers_is_not_called_ready_to_build() {
    let (_server, system) = usual();
    let output = system.run(INSTALL).assert_success();
    assert!(!output.stderr.contains("ready") && output.stderr.contains("lacks level_zero/ze_api.h"), "{output}");
}

#[test]
fn uninstall_names_the_views_that_it_breaks_and_hides_no_driver() {
    let (_server, system) = usual();
    system.run(INSTALL).assert_success();
    let add_driver = format!("ocl_icd; app; driver {PREFIX}/lib/libpocl.so.2 Installed");
    system.run_as_root(&format!("{add_driver}; ldconfig")).assert_success();
    system.run_and_keep_variables("eval \"$(cargo oclenv env opencl --for run)\"").assert_success();
    system.run("cargo oclenv env ze_loader --for build").assert_success();
    assert_eq!(system.run("./app").stdout, "platform: Installed\n");

    let output = system.run("cargo oclenv uninstall level-zero").assert_success();
    assert!(output.stderr.contains("views/vendors-") && output.stderr.contains("views/oneapi-"), "{output}");
    system.run_as_root("driver $LIB/libsystem.so System; register system libsystem.so; ldconfig").assert_success();
    assert_eq!(system.run("./app").stdout, "platform: System\n");

    // The view is made again when it is next needed, and not through the link that stands in its place.
    system.run_as_root("rm $VENDORS/system.icd").assert_success();
    let again = format!("{INSTALL} >&2 && env -u OCL_ICD_VENDORS cargo oclenv run -- ./app; ls /etc/OpenCL/vendors");
    assert_eq!(system.run(&again).stdout, "platform: Installed\n");
}
