/* The value types, and access to arrays of them where speed is not the point. */
#ifndef SPMV_KERNELS_BASE_VALUE_H
#define SPMV_KERNELS_BASE_VALUE_H

#include "kernels/base/numbers.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum value_type { VALUE_F64, VALUE_F32, VALUE_C128, VALUE_C64, VALUE_TYPE_COUNT };

static inline bool value_is_complex(enum value_type type)
{
    return type == VALUE_C128 || type == VALUE_C64;
}

static inline bool value_is_single(enum value_type type)
{
    return type == VALUE_F32 || type == VALUE_C64;
}

static inline size_t value_bytes(enum value_type type)
{
    return (value_is_single(type) ? sizeof(float) : sizeof(double)) << value_is_complex(type);
}

static inline const char *value_type_name(enum value_type type)
{
    static const char *const names[VALUE_TYPE_COUNT] = {"float64", "float32", "complex128", "complex64"};
    return names[type];
}

/* Without <complex.h>, whose macros `I` and `complex` would reach every file. */
static inline double _Complex complex_of(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

/* Of a complex value, the real part. */
static inline double value_get(const void *array, enum value_type type, int64_t index)
{
    index <<= value_is_complex(type);
    return value_is_single(type) ? ((const float *)array)[index] : ((const double *)array)[index];
}

static inline double _Complex value_get_complex(const void *array, enum value_type type, int64_t index)
{
    enum value_type part = value_is_single(type) ? VALUE_F32 : VALUE_F64;
    return complex_of(value_get(array, type, index),
                      value_is_complex(type) ? value_get(array, part, 2 * index + 1) : 0);
}

/* A real type takes the real part. */
static inline void value_set_complex(void *array, enum value_type type, int64_t index, double _Complex value)
{
    const double parts[2] = {__real__ value, __imag__ value};
    for (int part = 0; part <= value_is_complex(type); part++) {
        int64_t place = (index << value_is_complex(type)) + part;
        if (value_is_single(type))
            ((float *)array)[place] = (float)parts[part];
        else
            ((double *)array)[place] = parts[part];
    }
}

static inline void value_set(void *array, enum value_type type, int64_t index, double value)
{
    value_set_complex(array, type, index, value);
}

TIGHT void value_copy(void *to, int64_t place, const void *from, int64_t index, enum value_type type)
{
    /* Constant sizes, so that each is one move. */
    if (value_bytes(type) == 8)
        memcpy((char *)to + 8 * place, (const char *)from + 8 * index, 8);
    else if (value_bytes(type) == 4)
        memcpy((char *)to + 4 * place, (const char *)from + 4 * index, 4);
    else
        memcpy((char *)to + 16 * place, (const char *)from + 16 * index, 16);
}

/* The same, but a zero keeps a bit set, as -0. */
TIGHT void value_copy_marking_zero(void *to, int64_t place, const void *from, int64_t index,
                                   enum value_type type)
{
    if (type == VALUE_F32) {
        uint32_t word = 0;
        memcpy(&word, (const float *)from + index, sizeof word);
        word = word ? word : UINT32_C(1) << 31;
        memcpy((float *)to + place, &word, sizeof word);
        return;
    }
    uint64_t word = 0;
    memcpy(&word, (const char *)from + index * value_bytes(type), sizeof word);
    word = word ? word : UINT64_C(1) << 63;
    value_copy(to, place, from, index, type);
    memcpy((char *)to + place * value_bytes(type), &word, sizeof word);
}

#endif
