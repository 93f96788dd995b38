/* Generated matrices: a structure, filled with a class of values, perhaps given a twist, and then sealed in
 * one of the layouts that a caller may use. */
#ifndef SPMV_TESTS_SUPPORT_SPECIMEN_H
#define SPMV_TESTS_SUPPORT_SPECIMEN_H

#include "kernels/base/csr.h"
#include "tests/support/guarded.h"

enum value_class {
    CLASS_ARBITRARY,
    CLASS_ABSENT,
    CLASS_ONE_VALUE,
    CLASS_PER_ROW,
    CLASS_PER_COLUMN,
    CLASS_PER_DIAGONAL,
    CLASS_16_VALUES,
    CLASS_256_VALUES,
    CLASS_65536_VALUES,
    CLASS_EXACT_IN_FLOAT,
    CLASS_MOSTLY_ONE_VALUE,
    CLASS_AS_ASSEMBLED,
    CLASS_COUNT
};

extern const char *const value_class_names[CLASS_COUNT];

struct specimen {
    int64_t rows, cols, nnz;
    int64_t *row_ptr, *col_idx;
    double _Complex *values; /* exact in value_type; NULL: all ones */
    enum value_type value_type;
    enum value_class value_class;   /* before any twist */
    int64_t marked_row, marked_col; /* of an entry that a twist changed, or else of any entry */
    uint64_t seed;
};

struct pattern;

struct structure {
    const char *name;
    void (*generate)(struct pattern *pattern, int size);
    int size;       /* what `generate` says that it is */
    bool symmetric; /* in pattern, and in values where their class allows */
    bool large;     /* more than 65536 rows, columns or entries */
};

extern const struct structure structure_table[];
extern const int structure_count;

/* The structure must exist. */
const struct structure *structure_named(const char *name);

/* Sets the shape and the pattern, sorted and without duplicates. */
void structure_generate(const struct structure *structure, struct specimen *specimen);

struct specimen specimen_generate(const struct structure *structure, enum value_class value_class,
                                  enum value_type value_type, uint64_t seed);

bool specimen_has_duplicates(const struct specimen *specimen);

void specimen_free(struct specimen *specimen);

/* A change that keeps the shape and the number of entries, and takes away something that a format may rely
 * on. `apply` needs at least one entry. */
struct twist {
    const char *name;
    void (*apply)(struct specimen *specimen);
    bool needs_values;
};

extern const struct twist twist_table[];
extern const int twist_count;

/* One that the specimen allows, or about half of the time NULL. */
const struct twist *twist_draw(uint64_t *seed, const struct specimen *specimen);

/* New, arbitrary values on the same pattern, even if there were none. */
void specimen_scramble_values(struct specimen *specimen);

struct array_layout {
    bool wide_ptr, wide_col;
    int base;
    bool guard_before; /* each array starts at a guard page, and does not end at one */
};

enum { SEALED_VALUES, SEALED_ROW_PTR, SEALED_COL_IDX, SEALED_ARRAYS };

/* A specimen as a caller's arrays: read-only, and each against a guard page. */
struct sealed {
    struct csr csr;
    struct guarded regions[SEALED_ARRAYS];
};

struct sealed specimen_seal(const struct specimen *specimen, struct array_layout layout);

/* One array of the same kind, in a region of its own. Without values the region is mapped, but NULL returned.
 */
const void *seal_indices(struct guarded *region, const int64_t *indices, int64_t count, bool wide,
                         struct array_layout layout);
const void *seal_values(struct guarded *region, const double _Complex *values, int64_t count,
                        enum value_type type, struct array_layout layout);

void sealed_protect(const struct sealed *sealed, int protection);

void sealed_free(struct sealed *sealed);

#endif
