//! The commands that hand a consistent choice to whatever builds or runs.

use oclenv_testdata::part;

use super::{Contender, Machine, Row, row};

pub(super) const ROWS: &[Row] = &[
    row("`run opencl -- true`", "`clinfo -l`", |machine| {
        [machine.ours(&["run", "opencl", "--", "true"]), machine.clinfo(&["-l"])]
    }),
    row("`env opencl`", "CMake's FindOpenCL", |machine| {
        [machine.ours(&["env", "opencl", "--format", "json"]).prints("variables"), machine.cmake("OpenCL")]
    }),
    row("`env` of four stacks, every SDK", "CMake's FindOpenCL", |machine| {
        [
            machine.clone().with_every_sdk().ours(&["env"]).prints("CUDA_HOME").prints("ROCM_PATH"),
            machine.cmake("OpenCL"),
        ]
    }),
    row("`flags opencl`", "CMake's FindOpenCL", |machine| {
        [machine.ours(&["flags", "opencl"]).prints("-lOpenCL"), machine.cmake("OpenCL")]
    }),
    row("`flags cudart`, CUDA 13 wheels", "CMake's FindCUDAToolkit", |machine| {
        let machine = machine.with("VIRTUAL_ENV", part("wheel-cuda13"));
        [machine.ours(&["flags", "cudart"]).prints("-lcudart"), find_cuda_toolkit(&machine)]
    }),
    row("`link`, a line that works", "the line itself", |machine| against_compiler(&machine, &["-lOpenCL"])),
    row("`link`, a line that lacks `-l`", "the corrected line", |machine| against_compiler(&machine, &[])),
    row("`container`", "`clinfo -l`", |machine| {
        [machine.ours(&["container", "opencl", "--runtime", "apptainer"]).prints("libpocl"), machine.clinfo(&["-l"])]
    }),
];

/// CMake cannot find wheels by itself, so it is given the root that we make of them.
fn find_cuda_toolkit(machine: &Machine) -> Contender {
    let root = machine.ours(&["run", "cuda", "--", "printenv", "CUDA_HOME"]).output();
    machine.cmake("CUDAToolkit").env("CUDAToolkit_ROOT", root.trim_end())
}

fn against_compiler(machine: &Machine, libraries: &[&str]) -> [Contender; 2] {
    machine.write("app.c", "int clGetPlatformIDs(); int main(void) { return clGetPlatformIDs(0, 0, 0); }");
    let ours = machine.ours(&["link", "--", "cc", "app.c"]).args(libraries).prints("-lOpenCL").ends_with(&[0, 1]);
    [ours, machine.run("cc", &["app.c", "-lOpenCL"])]
}
