#include "store/matrix/assemble/assemble.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool convert(void *to, enum value_type to_type, const void *from, enum value_type from_type,
                    int64_t count, struct error *error)
{
    for (int64_t i = 0; i < count; i++) {
        double _Complex value = value_get_complex(from, from_type, i);
        value_set_complex(to, to_type, i, value);
        double _Complex kept = value_get_complex(to, to_type, i);
        double parts[2][2] = {{__real__ value, __real__ kept}, {__imag__ value, __imag__ kept}};
        for (int part = 0; part < 2; part++)
            if (isfinite(parts[part][0]) && isinf(parts[part][1]))
                return FAIL(error, ERROR_INVALID, "%g is too large for %s", parts[part][0],
                            value_type_name(to_type));
    }
    return true;
}

bool matrix_retype(struct matrix *matrix, enum value_type type, int64_t max_bytes, struct error *error)
{
    struct csr *a = &matrix->csr;
    if (type == a->value_type)
        return true;
    if (matrix_is_complex(matrix) && !value_is_complex(type))
        return FAIL(error, ERROR_INVALID, "the matrix is complex, so its values cannot be %s",
                    value_type_name(type));
    void *values = a->nnz <= max_bytes / (int64_t)value_bytes(type)
                       ? array_of_zeros(a->nnz + 1, value_bytes(type))
                       : NULL;
    if (!values)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for %" PRId64 " values in %s", a->nnz,
                    value_type_name(type));
    if (!convert(values, type, a->values, a->value_type, a->nnz, error)) {
        free(values);
        return false;
    }
    free((void *)a->values);
    a->values = values;
    a->value_type = type;
    return true;
}
