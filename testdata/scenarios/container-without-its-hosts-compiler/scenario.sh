# The inside of a container whose engine went by a list that lacks libnvidia-nvvm.
setup() { ocl_icd; app; nvidia_driver 530.30.02; nvidia_icd 530.30.02; rm $LIB/libnvidia-nvvm.*; mkdir /.singularity.d; }
OUTCOME=fails
SAYS='returns -11'
EXPECT=error:nvidia-compiler-missing
NAMES=(libnvidia-nvvm.so.4 'on the host.*eval .{1,2}apptainer exec ..cargo oclenv container opencl --runtime apptainer. IMAGE COMMAND')
BY_HAND="$ADMIN 'libcuda 530.30.02; ldconfig'"
