# The compiler is installed, so no package helps.
setup() { ocl_icd_dev; app_source; ln -s /usr/bin/{bash,env} /usr/local/bin; user_env PATH=/usr/local/bin; }
JOB='cc app.c -o app -lOpenCL'
OUTCOME=fails
SAYS='cc: command not found'
CHECK='opencl --for build'
EXPECT=error:compiler-not-found
NAMES=(/usr/bin/cc 'export PATH')
BY_HAND='export PATH=$PATH:/usr/bin'
