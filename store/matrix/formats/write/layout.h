/* What a writer may leave out of a matrix with sorted rows, and the copies that it may need. */
#ifndef SPMV_STORE_MATRIX_FORMATS_WRITE_LAYOUT_H
#define SPMV_STORE_MATRIX_FORMATS_WRITE_LAYOUT_H

#include "kernels/base/arena.h"
#include "store/matrix/assemble/assemble.h"

static inline double _Complex entry_value(const struct csr *a, int64_t entry)
{
    return a->values ? value_get_complex(a->values, a->value_type, entry) : 1;
}

/* The values as one run of doubles, in which a complex value takes two places. */
static inline double value_part(const struct csr *a, int64_t place)
{
    bool is_complex = value_is_complex(a->value_type);
    double _Complex value = entry_value(a, place >> is_complex);
    return is_complex && place % 2 ? __imag__ value : __real__ value;
}

/* Whether there are entries, and each is a real 1. */
bool is_pattern(const struct csr *a);

/* Whether the entry facing this one exists, and has the very bits that `mirror` would give it. */
bool has_image(const struct csr *a, int64_t row, int64_t entry, enum mirror mirror);

/* The symmetry by which one triangle gives back the other, bit for bit. If there is one, sets how many
 * entries a triangle has, with the diagonal. */
enum mirror find_mirror(const struct csr *a, int threads, int64_t *triangle_entries);

/* A transposed copy in double precision, with duplicates summed. Its rows are sorted, even if those of `a`
 * are not. With `only_lower`, the entries of `a` above the diagonal are left out. */
bool transpose(const struct csr *a, bool only_lower, struct arena *arena, struct csr *copy,
               struct error *error);

#endif
