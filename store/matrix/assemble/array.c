#include "store/matrix/assemble/array.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORTH_HUGE_PAGES_BYTES = 4 << 20 };

/* The advice covers every page of the block. A mapping that it split could not grow without being copied. */
static void *advised(char *array)
{
    size_t bytes = array ? malloc_usable_size(array) : 0;
    if (bytes >= WORTH_HUGE_PAGES_BYTES) {
        size_t lead = (uintptr_t)array % (size_t)sysconf(_SC_PAGESIZE);
        madvise(array - lead, lead + bytes, MADV_HUGEPAGE);
    }
    return array;
}

void *array_of_zeros(int64_t count, size_t bytes_each)
{
    return advised(calloc((size_t)count, bytes_each));
}

bool array_resize(void **array, int64_t count, size_t bytes_each)
{
    void *resized = advised(reallocarray(*array, (size_t)count, bytes_each));
    if (resized)
        *array = resized;
    return resized != NULL;
}
