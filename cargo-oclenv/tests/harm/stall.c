// Preloaded, this makes every call about a path below /opt/gone wait for ever, as a lost network mount does.
#define _GNU_SOURCE
#include <dlfcn.h>

// The headers that declare these would declare the wrapped functions too.
int pause(void);
int strncmp(const char *, const char *, unsigned long);

// Each of these functions takes at most five integers or pointers.
#define PARAMETERS long a, long b, long c, long d, long e
#define WRAP(name, path)                                                   \
    long name(PARAMETERS) {                                                \
        while (path && !strncmp((char *)path, "/opt/gone/", 10)) pause();  \
        long (*real)(PARAMETERS) = dlsym(RTLD_NEXT, #name);                \
        return real(a, b, c, d, e);                                        \
    }

WRAP(statx, b)
WRAP(open64, a)
WRAP(opendir, a)
WRAP(readlink, a)
