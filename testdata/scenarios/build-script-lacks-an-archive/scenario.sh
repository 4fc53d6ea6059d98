# A crate asks for a static link, and the toolkit has no archive.
setup() { rust_toolchain; cuda_toolkit 12.9; }
SYS='cargo oclenv init cudart --static --path sys 2>/dev/null; cd sys'
JOB="$SYS; cargo build --offline"
OUTCOME=fails
SAYS='cannot find cudart for'
ASK="$SYS; cargo oclenv check --for build --format json"
EXPECT=error:build-script-fails
NAMES=(libcudart_static.a CUDART_STATIC=0)
BY_HAND='export CUDART_STATIC=0'
