# No layout leads to the driver, so only the user can know that it is there.
setup() { ocl_icd; app; driver /opt/elsewhere/libamdocl64.so AMD; register amdocl64 libamdocl64.so; }
OUTCOME=fails
SAYS='returned -1001'
EXPECT=error:icd-library-not-found
NAMES='if you have libamdocl64.so somewhere'
BY_HAND='export LD_LIBRARY_PATH=/opt/elsewhere'
