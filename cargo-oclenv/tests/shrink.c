// Preloaded, this cuts the file SHRINK to SHRINK_TO bytes just after it is mapped.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>

// The headers that declare these would declare the wrapped functions too.
int truncate(const char *, long);

__attribute__((constructor)) static void start(void) { unsetenv("LD_PRELOAD"); }

static void shrink(int descriptor) {
    struct stat victim, opened;
    if (stat(getenv("SHRINK"), &victim) || fstat(descriptor, &opened)) return;
    if (victim.st_dev == opened.st_dev && victim.st_ino == opened.st_ino) truncate(getenv("SHRINK"), atol(getenv("SHRINK_TO")));
}

#define WRAP(name, descriptor)                                                  \
    long name(long a, long b, long c, long d, long e, long f) {                 \
        long (*real)(long, long, long, long, long, long) = dlsym(RTLD_NEXT, #name); \
        long result = real(a, b, c, d, e, f);                                   \
        shrink(descriptor);                                                     \
        return result;                                                          \
    }

WRAP(mmap, e)
WRAP(mmap64, e)
