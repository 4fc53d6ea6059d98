//! `snapshot`, `--snapshot` and `diff`. The scenarios show that a snapshot's verdict is the live one.

use std::fs;
use std::path::Path;
use std::process::Command;

use oclenv::snapshot::Snapshot;
use oclenv::{Report, Request};
use oclenv_testdata::{Status, System, directory};
use serde_json::Value;

const PRODUCT: &str = env!("CARGO_BIN_EXE_cargo-oclenv");

fn system(setup: &str) -> System {
    System::builder().program(PRODUCT).build(setup)
}

/// The exit status, stdout and stderr of the command, run among the real machine's snapshots.
fn run(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(PRODUCT).args(args).current_dir(directory().join("snapshots")).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn a_real_machine_on_which_kernels_run_is_judged_healthy() {
    let (status, report, _) = run(&["check", "opencl", "cuda@13", "--snapshot", "h100.json"]);
    assert!(status == 0 && report.contains("driver 580.178.04") && report.contains("[loader-mismatch]"), "{report}");
    let (_, scan, _) = run(&["scan", "--snapshot", "h100.json"]);
    assert!(scan.contains("NVIDIA H100"), "{scan}");
    let (status, why, _) = run(&["why", "libcuda.so.1", "--snapshot", "h100.json"]);
    assert!(status == 0 && why.contains("/usr/local/nvidia/lib64/libcuda.so.1 is found"), "{why}");
}

#[test]
fn diff_puts_the_real_missing_compiler_first() {
    let (_, report, _) = run(&["diff", "h100-container.json", "h100-container-without-nvvm.json"]);
    let first = report.lines().next().unwrap();
    assert!(first.contains("[nvidia-compiler-missing]") && first.contains("libnvidia-nvvm.so.4"), "{report}");
}

#[test]
fn diff_groups_many_machines_and_goes_on_past_a_bad_file() {
    let nodes = tempfile::tempdir().unwrap();
    for index in 0..12 {
        let name = if index == 7 { "h100-container-without-nvvm.json" } else { "h100-container.json" };
        fs::copy(directory().join("snapshots").join(name), nodes.path().join(format!("node{index}.json"))).unwrap();
    }
    fs::write(nodes.path().join("down.json"), "").unwrap();
    let (status, report, complaint) = run(&["diff", text(nodes.path()), "--format", "json"]);
    assert!(status == 2 && complaint.contains("down.json"), "{complaint}");
    let groups = &serde_json::from_str::<Value>(&report).unwrap()["groups"];
    let sizes: Vec<_> = groups.as_array().unwrap().iter().map(|it| it["snapshots"].as_array().unwrap().len()).collect();
    assert!(sizes == [11, 1] && groups[1]["snapshots"][0].as_str().unwrap().ends_with("node7.json"), "{report}");
}

#[test]
fn a_cut_or_newer_or_foreign_file_is_named_with_the_cause() {
    let whole = fs::read_to_string(directory().join("snapshots/h100-container.json")).unwrap();
    let mut random = fastrand::Rng::with_seed(8);
    let cuts = (0..10).map(|_| (whole.as_bytes()[..random.usize(..whole.len() - 1)].to_vec(), "truncated"));
    let others = [(whole.replacen("\"schema\":1", "\"schema\":2", 1).into(), "newer"), ("{}".into(), "not a snapshot")];
    let file = tempfile::NamedTempFile::new().unwrap();
    for (bytes, cause) in cuts.chain(others) {
        fs::write(&file, bytes).unwrap();
        let (status, _, complaint) = run(&["check", "--snapshot", text(file.path())]);
        assert!(status == 2 && complaint.contains(cause) && complaint.contains(text(file.path())), "{complaint}");
    }
}

#[test]
fn what_was_not_recorded_is_unknown_and_no_error() {
    let system = system("ocl_icd; pocl; app");
    let output = system.run("cargo oclenv snapshot >s.json; cargo oclenv check --binary app --snapshot s.json");
    assert!(output.status == Status::Exited(2) && !output.stdout.contains("error["), "{output}");
    assert!(output.stdout.contains("is not in the snapshot"), "{output}");
}

#[test]
fn a_file_that_is_replaced_stays_as_private_as_it_was_and_a_link_to_it_stays() {
    let system = system("");
    let job = "umask 022; cargo oclenv snapshot -o new.json; install -m 600 /dev/null old.json; ln -s old.json link
        cargo oclenv snapshot -o link; cargo oclenv snapshot -o old.json; stat -c '%a %F' new.json old.json link";
    assert_eq!(system.run(job).stdout, "644 regular file\n600 regular file\n777 symbolic link\n");
}

/// They were recorded before installs were looked for.
#[test]
fn the_real_snapshots_answer_though_later_releases_ask_more() {
    let (status, report, note) = run(&["check", "--snapshot", "h100-container-without-nvvm.json"]);
    assert!(status == 1 && report.contains("error[nvidia-compiler-missing]"), "{report}{note}");
    assert!(note.contains("OCLENV_HOME"), "{note}");
    for file in ["h100.json", "h100-container.json"] {
        let (status, report, note) = run(&["check", "--snapshot", file]);
        assert!(status == 0, "{report}{note}");
    }
}

/// The verdict on a snapshot that lacks one answer, as if the release that wrote it had not asked.
fn verdict_without(snapshot: &Value, kind: &str, key: &str, needs: &[&str]) -> Report {
    let mut older = snapshot.clone();
    older["answers"][kind].as_object_mut().unwrap().remove(key).unwrap_or_else(|| panic!("{key} is not recorded"));
    let host = Snapshot::from_json(older.to_string().as_bytes()).unwrap().into_host();
    oclenv::check(&host, &Request::new(needs.iter().map(|need| need.parse().unwrap())))
}

#[test]
fn an_error_stands_unless_it_may_rest_on_a_gap() {
    let snapshot = system("ocl_icd; pocl").run("cargo oclenv snapshot").json();
    for (kind, key, is_material) in [
        ("variables", "XDG_DATA_HOME", false),
        ("variables", "ROCM_HOME", false),
        ("stats", "/opt/amdgpu-pro", false),
        ("variables", "POCL_CACHE_DIR", false),
        ("variables", "LIBRARY_PATH", true),
        ("stats", "/usr/lib/x86_64-linux-gnu/libOpenCL.so", true),
    ] {
        let report = verdict_without(&snapshot, kind, key, &["opencl"]);
        assert!(report.is_unsure == is_material && report.has_errors() != is_material, "{key}: {report:#?}");
    }
}

/// Each need here works only because of a variable, or of an install that is on no search path.
#[test]
fn no_gap_makes_an_error_of_a_machine_that_works() {
    let system = system(
        "ocl_icd_dev; driver /opt/mine/libmine.so Mine; nvidia_driver 575.57.08; cuda_toolkit 12.4; hip
        ln -s libamdhip64.so.6 $ROCM/lib/libamdhip64.so; mv /usr/local/cuda-12.4 /opt/mine/cuda; rm -f /usr/local/cuda
        user_env CUDA_HOME=/opt/mine/cuda OCL_ICD_VENDORS=/opt/mine/libmine.so",
    );
    let snapshot =
        system.run("cargo oclenv check opencl cuda rocm >&2 && cargo oclenv snapshot").assert_success().json();
    let mut doubted = 0;
    for kind in ["variables", "stats", "globs"] {
        let answers = snapshot["answers"][kind].as_object().unwrap().iter();
        let says_something =
            |answer: &Value| !answer.is_null() && answer.get("error").is_none() && *answer != serde_json::json!([]);
        for (key, _) in
            answers.filter(|(key, answer)| says_something(answer) && (kind == "variables" || key.starts_with("/opt")))
        {
            let report = verdict_without(&snapshot, kind, key, &["opencl", "cuda", "rocm"]);
            assert!(!report.has_errors(), "{key}: {report:#?}");
            doubted += usize::from(report.is_unsure);
        }
    }
    assert!(doubted > 3, "only {doubted} gaps mattered");
}

/// The second account has the name of a directory that the rules look in.
#[test]
fn names_other_variables_and_contents_stay_out() {
    for name in ["marguerite", "nvidia"] {
        let system = system(&format!(
            "ocl_icd; nvidia_driver 575.57.08; sed -i 's/^user:/{name}:/' /etc/passwd /etc/group
            cover /proc/sys/kernel/hostname login7.example.org
            driver /home/{name}/login7/libmine.so 'UNSEEN STRING'; register mine /home/{name}/login7/libmine.so
            write /home/{name}/UNSEEN-FILE; write /usr/include/CL/cl.h '/* UNSEEN */' '#define UNSEEN_MACRO 1'
            write $LIB/libOpenCL.so 'UNSEEN TEXT'; echo 'HOME_URL=UNSEEN' >>/etc/os-release
            user_env HOME=/home/{name} USER={name} API_TOKEN=UNSEEN"
        ));
        let file = system.run("cargo oclenv snapshot | tee /tmp/s.json").assert_success().stdout;
        for hidden in ["UNSEEN", "API_TOKEN", "login7", "marguerite", "/home/nvidia", "\"name\":\"nvidia\""] {
            assert!(!file.contains(hidden), "{hidden} is in the snapshot of {name}");
        }
        assert!(file.contains("~/host/libmine.so"));
        let output = system.run("cargo oclenv check opencl cuda --for run --snapshot /tmp/s.json");
        assert!(output.success() && output.stderr.is_empty(), "{output}");
    }
}

#[test]
fn flags_that_steer_no_search_and_the_place_of_the_home_stay_out() {
    let system = system(
        "ocl_icd_dev; pocl; mkdir -p /opt/UNSEEN/me/lib; chmod 777 /opt/UNSEEN/me; user_env HOME=/opt/UNSEEN/me \\
        LD_LIBRARY_PATH=/opt/UNSEEN/me/lib 'CC=cc -DT=UNSEEN' 'CFLAGS=-DKEY=UNSEEN -I /opt/include' \\
        'CPPFLAGS=-D UNSEEN' NVCC_APPEND_FLAGS=-DUNSEEN",
    );
    let codes =
        |report: Value| Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["code"].clone()));
    for flags in ["-Wl,--defsym=k=UNSEEN,-rpath,/opt/run -Xlinker --UNSEEN -L/opt/lib", "-static", "--key=UNSEEN"] {
        let file = system.run(&format!("LDFLAGS='{flags}' cargo oclenv snapshot | tee /tmp/s.json")).stdout;
        let leaks = Vec::from_iter(file.split('"').filter(|text| text.contains("UNSEEN")));
        assert!(leaks.is_empty() && file.contains("/opt/include"), "{leaks:?}");
        let live = system.run(&format!("LDFLAGS='{flags}' cargo oclenv check opencl --format json"));
        let replayed = system.run("cargo oclenv check opencl --format json --snapshot /tmp/s.json");
        assert!(replayed.status == live.status && replayed.stderr.is_empty(), "{live}\n{replayed}");
        assert_eq!(codes(replayed.json()), codes(live.json()));
    }
}

#[test]
fn diff_names_a_pipe_and_a_snapshot_that_lacks_facts() {
    let nodes = tempfile::tempdir().unwrap();
    let whole = fs::read(directory().join("snapshots/h100-container.json")).unwrap();
    let mut partial: Value = serde_json::from_slice(&whole).unwrap();
    partial["answers"]["stats"] = serde_json::json!({});
    for (name, bytes) in [("a.json", &whole), ("b.json", &whole), ("partial.json", &partial.to_string().into())] {
        fs::write(nodes.path().join(name), bytes).unwrap();
    }
    assert!(Command::new("mkfifo").arg(nodes.path().join("pipe.json")).status().unwrap().success());
    let (status, report, complaint) = run(&["diff", text(nodes.path())]);
    assert!(status == 2 && report.contains("the 2 machines differ in nothing"), "{report}{complaint}");
    assert!(complaint.contains("pipe.json is not a regular") && complaint.contains("partial.json cannot be compared"));
}
