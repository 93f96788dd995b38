/* Files that the build links into a program. packaging/embed.mk makes the arrays. */
#ifndef SPMV_PROFILER_TEXT_EMBEDDED_H
#define SPMV_PROFILER_TEXT_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
    const char *name; /* its path in the repository; NULL ends an array */
    const char *text; /* followed by a zero byte */
    size_t bytes;
};

#endif
