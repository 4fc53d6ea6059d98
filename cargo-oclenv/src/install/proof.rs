//! Shows that the needs are met: by a real link, and by a kernel's result.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use oclenv::host::Question;
use oclenv::resolve::{Linkage, Resolution, resolve};
use oclenv::rules::Survey;
use oclenv::rules::probe::Api;
use oclenv::sdk::catalog::{SYCL, Stack};
use oclenv::text::list;
use oclenv::{Host, Need, Report, Request, Stages};

use super::diagnosis::{self, Gap};
use super::prefix::Prefix;
use super::store::Store;
use crate::output::{BAD, GOOD, Page, findings, probes};
use crate::probe;

const LINKER_VERSION: Question = Question::for_compiler("linking", &["-Wl,--version"]);
const CUDA_SOURCE: &str = "__global__ void fill(int *data) { data[threadIdx.x] = 1; }\n\
                           int main() { int *data; cudaMalloc(&data, 4); fill<<<1, 1>>>(data); }\n";

/// Tries each stage of a request, and returns those that fail.
///
/// A success is noted in the receipts. Unless something `is_fresh`, files alone are then judged the next time.
pub fn prove(request: &Request, store: &Store, is_fresh: bool) -> Result<Vec<Stages>> {
    // What was learnt before the install is out of date.
    let host = Host::live();
    let mut receipts = store.receipts()?;
    receipts.retain(|(_, receipt)| request.needs.iter().any(|need| need.stack.name() == receipt.bundle.stack));
    let mut failed = Vec::new();
    for stages in [Stages::Build, Stages::Run] {
        let (is_asked, word) =
            if stages.builds() { (request.stages.builds(), "build") } else { (request.stages.runs(), "run") };
        if !is_asked || (stages.builds() && is_excused_from_linking(&host, request)) {
            continue;
        }
        let request = Request { stages, ..request.clone() };
        let claims: BTreeSet<_> = request.needs.iter().map(|need| format!("{need} for {word}")).collect();
        let resolution = resolve(&host, &request);
        let is_known = !receipts.is_empty() && receipts.iter().all(|(_, receipt)| receipt.proven.is_superset(&claims));
        if resolution.report.has_errors() {
            show(&resolution.report);
            failed.push(stages);
        } else if is_fresh || !is_known {
            let works = if stages.builds() { link(&resolution, &request) } else { run_kernels(&host, &request)? };
            // The note only saves time, and an install may well be read-only.
            for (prefix, _) in receipts.iter().filter(|_| works) {
                Prefix::lock(prefix).and_then(|prefix| prefix.record(claims.clone())).ok();
            }
            failed.extend((!works).then_some(stages));
        }
    }
    Ok(failed)
}

/// Why a request whose stages have all passed is not ready for every build.
pub fn shortfall(request: &Request) -> Option<String> {
    let (host, needs) = (Host::live(), list(request.needs.iter().map(Need::to_string)));
    if !request.stages.builds() {
        return None;
    }
    if is_excused_from_linking(&host, request) {
        return Some(format!("{needs} runs, but linking was not tried, since there is no C compiler with a linker"));
    }
    let lacks = diagnosis::lacks(&Survey::new(&host, &Request { stages: Stages::Build, ..request.clone() }), None);
    let lacks = list(lacks.iter().filter(|lack| lack.gaps.contains(&Gap::Headers)).map(ToString::to_string));
    (!lacks.is_empty()).then(|| format!("Rust crates can link {needs}, but C code has no headers: {lacks}"))
}

/// Unless building was asked for by name, a machine that can link nothing is only asked to run.
fn is_excused_from_linking(host: &Host, request: &Request) -> bool {
    request.stages.runs() && host.ask_compiler("LDFLAGS", &LINKER_VERSION).is_err()
}

fn link(resolution: &Resolution, request: &Request) -> bool {
    let attempt = || {
        let (flags, scratch) = (resolution.flags(Linkage::Dynamic)?, tempfile::tempdir()?);
        resolution.create_views()?;
        resolution.create_views_for(flags.paths())?;
        let host = resolution.repaired_host();
        let compiler = host.compiler().map_err(|error| anyhow::anyhow!("{error}"))?;
        let mut cc = Command::new(&compiler.path);
        // Nothing of the libraries is called, so the linker is told to take them all the same.
        cc.args(&compiler.args)
            .args(["main.c", "-Wl,--no-as-needed"])
            .args(flags.compile_args())
            .args(flags.link_args());
        build(&host, cc, scratch.path(), "main.c", "int main(void) { return 0; }\n")?;
        if request.needs.iter().any(|need| need.stack == Stack::Cuda && need.library.is_none()) {
            let mut nvcc = Command::new(host.which("nvcc").context("the toolkit has no nvcc")?);
            nvcc.arg("main.cu");
            build(&host, nvcc, scratch.path(), "main.cu", CUDA_SOURCE)?;
            return Ok("a C program, and a CUDA kernel with nvcc");
        }
        anyhow::Ok("a C program")
    };
    let (mut page, linked) = (Page::for_stderr(), attempt());
    match &linked {
        Ok(what) => _ = page.put(GOOD, "linked").line(format_args!(" {what}")),
        Err(error) => {
            page.put(BAD, "linking failed").line(":");
            format!("{error:#}").lines().for_each(|line| _ = page.line(format_args!("  {line}")));
        }
    }
    page.print_to_stderr();
    linked.is_ok()
}

fn build(host: &Host, mut compiler: Command, dir: &Path, file: &str, source: &str) -> Result<()> {
    fs_err::write(dir.join(file), source)?;
    let name = compiler.get_program().display().to_string();
    let output = compiler.current_dir(dir).env_clear().envs(host.variables()).output().context(name.clone())?;
    ensure!(output.status.success(), "{name} says:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn run_kernels(host: &Host, request: &Request) -> Result<bool> {
    let mut with_devices = request.clone();
    with_devices.needs.extend(request.needs.iter().any(is_sycl).then(|| Need::stack(Stack::OpenCl).implied()));
    let resolution = resolve(host, &with_devices);
    resolution.create_views()?;
    let (report, probed) = probe::judge(&Survey::new(&resolution.repaired_host(), &with_devices), probe::TIME_LIMIT)?;
    let mut page = Page::for_stderr();
    probes::write(&mut page, &probed);
    page.print_to_stderr();
    let has_device = |need: &Need| {
        let is_for_need = |api| api == Api::of(need.stack) || (is_sycl(need) && api == Api::OpenCl);
        let outcomes = probed.iter().filter(|probe| is_for_need(probe.trial.api));
        outcomes.flat_map(|probe| probe.outcome.working_devices()).next().is_some()
    };
    let works = !report.has_errors() && request.needs.iter().all(has_device);
    if !works {
        show(&report);
    }
    Ok(works)
}

/// SYCL reaches a processor through OpenCL, and a GPU through that or Level Zero.
fn is_sycl(need: &Need) -> bool {
    need.linked_library() == SYCL
}

fn show(report: &Report) {
    let mut page = Page::for_stderr();
    findings::write(&mut page, &report.findings);
    page.print_to_stderr();
}
