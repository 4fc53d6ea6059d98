# Debian's hipcc 5.2 with its clang, and the libclang that bindgen loads. `bin/hipcc` runs it from the unpacked tree.
deb hipcc libamdhip64-{5,dev} libhsa-runtime{64-1,-dev} libhsakmt1 libamd-comgr2 rocm-device-libs \
    clang{,-tools}-15 lld-15 llvm-15 libclang{1-15,-cpp15,-common-15-dev} libllvm15 libz3-4 libedit2 libxml2 libicu72 \
    lib{file-which,uri-encode}-perl libdrm2 libdrm-amdgpu1 libnuma1 libelf1
mkdir bin
cat >bin/hipcc <<SCRIPT
#!/bin/sh
export LD_LIBRARY_PATH='$DIR/usr/lib/x86_64-linux-gnu' PERL5LIB='$DIR/usr/share/perl5' HIP_CLANG_PATH='$DIR/usr/bin'
exec '$DIR/usr/bin/hipcc' "\$@"
SCRIPT
chmod +x bin/hipcc
