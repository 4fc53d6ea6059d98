# Builds, in the working directory, a system with OpenCL, CUDA, HIP and a program that uses them.
PATH=$PATH:/usr/sbin:/sbin
put() { mkdir -p "$(dirname "$1")" && printf "$2" >"$1"; }
# binary FILE SOURCE FLAG...: has no padding, where a change would show nothing.
binary() {
    put "$1" ''
    file=$1 source=$2
    shift 2
    printf '%s\n' "$source" | cc -xc - -xnone -o "$file" -fPIC -Os -s -nostdlib -fno-asynchronous-unwind-tables \
        -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16,-z,common-page-size=16,--no-as-needed "$@"
}
library() { binary "$@" -shared -Wl,-soname,"$(basename "$1")"; }

lib=usr/lib cuda=usr/local/cuda-12.4 interpreter=lib64/ld-linux-x86-64.so.2
library $interpreter 'const char dirs[] = "\0/lib/\0/usr/lib/\0\0/etc/ld.so.cache\0glibc-hwcaps/";'
put nodes 'OPENCL_1.0 { clGetPlatformIDs; }; OPENCL_2.0 { clSVMAlloc; count; } OPENCL_1.0;'
library $lib/libOpenCL.so.1 'int count; void clGetPlatformIDs() {} void clSVMAlloc() {}
    const char marks[] = "OCL Icd free software\0OCL_ICD_VENDORS\0/etc/OpenCL/vendors";' -Wl,--version-script=nodes
library $lib/glibc-hwcaps/x86-64-v2/libhelp.so.2 'void help() {}' -Wl,--hash-style=sysv
library opt/libpocl.so.2 'void help(); void clGetExtensionFunctionAddress() { help(); }' \
    $lib/glibc-hwcaps/*/libhelp.so.2 -Wl,-rpath,'$ORIGIN/../$LIB:/opt',--disable-new-dtags
library $lib/libcuda.so.1 'void cuInit() {}' -Wl,-z,now,--hash-style=both
library $cuda/lib64/libcudart.so.12 'void cudaMalloc() {}' -Wl,--default-symver
library $lib/libamdhip64.so.6 'void hipInit() {}'
library lib32/libold.so 'extern int far; int *near = &far;' -Wl,--hash-style=both $([ "$(uname -m)" != x86_64 ] || echo -m32)
binary bin/sh 'extern int count; void clSVMAlloc(), cudaMalloc(); void _start() { clSVMAlloc(count); cudaMalloc(); }
    __attribute__((section(".nv_fatbin"))) const unsigned fatbin[20] = {0xBA55ED50, 0x100001, 64, 0, 2, 64, [11] = 90};' \
    -fPIE -pie $lib/libOpenCL.so.1 $lib/libamdhip64.so.6 $cuda/lib64/libcudart.so.12 \
    -Wl,-rpath,/$cuda/lib64,--dynamic-linker=/$interpreter
echo 'void clFinish() {}' | cc -xc -c -o member.o - && ar rc $lib/libOpenCL.a member.o
ln -s libcudart.so.12 $cuda/lib64/libcudart.so

put $lib/libOpenCL.so '/* note */ GROUP ( libOpenCL.so.1 AS_NEEDED ( "-lOpenCL" ) )\n'
put etc/OpenCL/vendors/pocl.icd '/opt/libpocl.so.2\n'
put etc/OpenCL/vendors/saved.icd '\357\273\277# note\r\n "libgone.so"\r\n'
put etc/os-release 'ID=debian\nVERSION_ID="12"\n'
put etc/ld.so.conf 'include ld.so.conf.d/*.conf # all\n/opt\n'
put etc/ld.so.conf.d/cuda.conf "/$cuda/lib64\n"
put usr/include/CL/cl.h '#ifndef CL_H\n#define CL_H\n#include <CL/cl.h>\n#if CL_TARGET_OPENCL_VERSION >= 0x78L && \\
    !defined(OLD) /* new */\nextern int\nclSVMAlloc(int);\n#elif (1 + 2 * CL_H) // old\n#undef CL_H\n#else
extern int clGetPlatformIDs(void);\n#endif\n#endif\n'
put $cuda/include/cuda.h '#define CUDA_VERSION 12040\n#define cuMemcpy __CUDA_API_PTDS(cuMemcpy_v2)\nint cuInit(int);\n'
put $cuda/include/cuda_runtime_api.h '#define CUDART_VERSION 12040\n'
put $cuda/version.json '{"cuda": {"version": "12.4.1"}}'
put proc/driver/nvidia/version 'NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15\n'
put sys/class/kfd/kfd/topology/nodes/1/properties 'simd_count 4\ngfx_target_version 90010\ndrm_render_minor 128\n'
mv $lib/glibc-hwcaps .
for format in old compat; do ldconfig -X --ignore-aux-cache -r . --format $format -C /$format.cache; done
mv glibc-hwcaps $lib
ldconfig -X --ignore-aux-cache -r .
