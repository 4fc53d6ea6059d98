# The directory is spelt with a capital letter.
setup() { loader_copy $OCL_ICD /opt/Loader; pocl; app; user_env LD_LIBRARY_PATH=/opt/loader; }
OUTCOME=fails
SAYS='libOpenCL.so.1: cannot open shared object file'
EXPECT=error:loader-not-found
NAMES='LD_LIBRARY_PATH names what does not exist: /opt/loader'
BY_HAND='export LD_LIBRARY_PATH=/opt/Loader'
