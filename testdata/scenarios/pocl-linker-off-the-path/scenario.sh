# Like PoCL's Clang, the stand-in has no default for PATH. A repair keeps the user's own entries first.
setup() {
    ocl_icd; compute_app
    driver_if $POCL pocl 1 '-DON_RUN=if ((!getenv("PATH") || system("ld -v")) && puts("/usr/lib/llvm-15/bin/clang")) return 0'
    ln -s /usr/bin/{bash,env} /usr/local/bin; user_env PATH=/usr/local/bin
}
OUTCOME=fails
SAYS='wrong result'
EXPECT=error:pocl-linker-missing
NAMES='export PATH'
BY_HAND='export PATH=$PATH:/usr/bin'
bare='/usr/bin/env -i /usr/local/bin/cargo-oclenv'
REPAIR="$bare run -- ./app && [[ \$(cargo oclenv run opencl --for run -- /usr/bin/printenv PATH) == /usr/local/bin:/usr/bin ]] &&
    [[ \$($bare container opencl --runtime bwrap 2>&1; echo \$?) == *HOME*2 ]]"
