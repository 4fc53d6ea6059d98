# glibc gives up the rest of LD_LIBRARY_PATH at a relative entry that is no directory.
setup() { loader_copy $OCL_ICD /opt/cl/lib; pocl; app; write notes; user_env LD_LIBRARY_PATH=notes:/opt/cl/lib; }
OUTCOME=fails
SAYS='libOpenCL.so.1: cannot open shared object file'
CHECK='--binary app'
EXPECT=error:loader-not-found
NAMES=('notes/libOpenCL.so.1 is not in a directory' /opt/cl/lib)
BY_HAND='export LD_LIBRARY_PATH=/opt/cl/lib'
REPAIR='cargo oclenv run -- ./app'
