# strace, with which file-system calls are counted.
deb strace libunwind8
