/* Where a kernel's arrays lie and what each is for, so that an address can be given a name. */
#ifndef SPMV_KERNELS_RUN_ARRAY_MAP_H
#define SPMV_KERNELS_RUN_ARRAY_MAP_H

#include <stdint.h>

enum array_role {
    ARRAY_VALUES,         /* or their codes */
    ARRAY_VALUE_TABLE,    /* a dictionary, or one value per row, column or diagonal */
    ARRAY_COLUMN_INDICES, /* or their differences, or the offsets of diagonals */
    ARRAY_ROW_POINTERS,   /* whatever says where rows, chunks or tiles start and end */
    ARRAY_ROW_INDICES,
    ARRAY_MASKS,
    ARRAY_PERMUTATION,
    ARRAY_X,
    ARRAY_Y,
    /* These and y are written by a multiply. */
    ARRAY_STAGED_X,
    ARRAY_STAGED_Y,
    ARRAY_WORKSPACE,
    ARRAY_ROLE_COUNT
};

enum { MAPPED_ARRAYS_MAX = 48 };

struct mapped_array {
    const void *start;
    int64_t bytes;
    enum array_role role;
};

struct array_map {
    int count; /* more than MAPPED_ARRAYS_MAX if some were left out */
    struct mapped_array arrays[MAPPED_ARRAYS_MAX];
};

/* `map` may be NULL. */
static inline void array_map_add(struct array_map *map, enum array_role role, const void *start,
                                 int64_t bytes)
{
    if (map && start && bytes > 0 && map->count++ < MAPPED_ARRAYS_MAX)
        map->arrays[map->count - 1] = (struct mapped_array){start, bytes, role};
}

#endif
