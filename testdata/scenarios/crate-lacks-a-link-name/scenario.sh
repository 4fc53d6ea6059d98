# The run-time package is installed without the development one, and it is rustc that links.
LARGE_PARTS=rust-crates
setup() { ocl_icd; crate_user 'cl-sys = "0.4"' 'unsafe { cl_sys::clGetPlatformIDs(0, &mut std::ptr::null_mut(), &mut 0); }'; }
JOB='cargo build --quiet'
OUTCOME=fails
SAYS='unable to find library -lOpenCL'
CHECK='--for build'
EXPECT=error:link-name-missing
NAMES='cargo oclenv env'
BY_HAND='sudo apt-get install ocl-icd-opencl-dev'
REPAIR='cargo oclenv run --for build -- cargo build 2>said && ! grep "not repaired" said'
